//! Everything that happened to a run from outside, tick by tick.

use super::Edit;
use crate::{sim::Checksum, survival::Input};

/// The low half of each part's hash: plenty to notice a difference, and half the size.
pub(super) type Check = Vec<u32>;

pub(super) fn check_of(checksum: Checksum) -> Check {
    checksum.0.map(|part| part as u32).to_vec()
}

/// `edits` and `checks` are in order of tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tape {
    /// The input of tick 1 is first.
    pub(super) inputs: Vec<Input>,
    /// Each is applied just before its tick.
    pub(super) edits: Vec<(u32, Edit)>,
    /// Each was taken just after its tick.
    pub(super) checks: Vec<(u32, Check)>,
}

impl Tape {
    pub(super) fn ticks(&self) -> u32 {
        self.inputs.len() as u32
    }

    pub(super) fn truncate(&mut self, ticks: u32) {
        self.inputs.truncate(ticks as usize);
        self.edits.retain(|(tick, _)| *tick <= ticks);
        self.checks.retain(|(tick, _)| *tick <= ticks);
    }
}

/// The entries of a sorted list that belong to one tick.
pub(super) fn at_tick<T>(entries: &[(u32, T)], tick: u32) -> impl Iterator<Item = &T> {
    let first = entries.partition_point(|entry| entry.0 < tick);
    entries[first..].iter().take_while(move |entry| entry.0 == tick).map(|entry| &entry.1)
}
