//! Each enemy's latest choice of a place, for the lab. No rule reads it.

use std::{collections::BTreeMap, sync::Mutex};

use bevy::prelude::*;

use super::{Candidate, PlaceWeights};
use crate::ai::sim::SimId;

/// So many enemies' choices are kept. The oldest makes way.
const MOST: usize = 256;

#[derive(Clone)]
pub(crate) struct LoggedChoice {
    pub(crate) name: &'static str,
    pub(crate) tick: u32,
    pub(crate) weights: PlaceWeights,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) best: Option<Candidate>,
}

/// Choices are logged only while this is present. Fleers choose on several threads.
#[derive(Resource, Default)]
pub(crate) struct PlaceLog(Mutex<BTreeMap<SimId, LoggedChoice>>);

impl PlaceLog {
    pub(crate) fn note(&self, id: SimId, choice: LoggedChoice) {
        let Ok(mut log) = self.0.lock() else { return };
        let tick = choice.tick;
        if log.insert(id, choice).is_none() && log.len() > MOST {
            // After a rewind, those of the future count as oldest.
            let oldest = log.iter().max_by_key(|(_, it)| tick.wrapping_sub(it.tick)).map(|(&id, _)| id);
            oldest.and_then(|id| log.remove(&id));
        }
    }

    pub(crate) fn of(&self, id: SimId) -> Option<LoggedChoice> {
        self.0.lock().ok()?.get(&id).cloned()
    }
}
