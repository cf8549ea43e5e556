//! All learners share one record of each target's habits, which grows only while one of them senses it.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    decisions::{Behaviours, Brain, Habits, LearningSettings},
    nav::NavMesh,
    perception::TargetIndex,
    sim::{SimClock, SimId},
    world::{Enemy, Kinds},
};

/// The habits of each target that a learner has watched.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Studies {
    pub(crate) habits: BTreeMap<SimId, Habits>,
    next_at: u32,
}

pub(super) fn study_targets(
    mut studies: ResMut<Studies>,
    enemies: Query<(&Enemy, &Brain)>,
    (kinds, behaviours, settings): (Res<Kinds>, Res<Behaviours>, Res<LearningSettings>),
    (target_index, mesh, clock): (Res<TargetIndex>, Res<NavMesh>, Res<SimClock>),
) {
    if clock.tick < studies.next_at {
        return;
    }
    studies.next_at = clock.after(Habits::INTERVAL);
    let learns: Vec<bool> =
        kinds.iter().map(|(.., kind)| settings.prediction && behaviours.style_of(kind).learns).collect();
    let mut watched = BTreeSet::new();
    let watchers = enemies.iter().filter(|(enemy, brain)| learns[enemy.kind.index()] && brain.senses_target);
    watchers.for_each(|(_, brain)| watched.extend(brain.target.map(|target| target.id)));
    for target in watched.iter().filter_map(|&id| target_index.get(id)) {
        studies.habits.entry(target.handle.id).or_default().observe(*target, mesh.grid(), clock.tick);
    }
    studies.habits.retain(|&id, habits| {
        if !watched.contains(&id) {
            habits.lose_track();
        }
        target_index.get(id).is_some()
    });
}
