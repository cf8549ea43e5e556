//! What a host may read of an enemy's awareness.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::Brain;
use crate::ai::{
    perception::{Awareness, OwnSenses, Sense, SenseSettings, Stimulus, Trace},
    sim::SimClock,
    world::GridScale,
};

/// An enemy's awareness of one target, and the latest stimulus behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suspicion<'a> {
    /// The target. There is none for a noise, a hit or a sign.
    pub target: Option<Entity>,
    /// From 0 to 1. It stares from 0.25, walks over to look from 0.5, and is sure at 1.
    pub level: f32,
    /// What caused it.
    pub sense: Sense,
    /// For [`Sense::Own`], the name that you gave it.
    pub own_sense: Option<&'a str>,
    /// Where that came from, in world units.
    pub at: Vec2,
    /// How strong it was. 1 is a still target dead ahead at the edge of sight.
    pub strength: f32,
    /// How long ago it was, in seconds.
    pub age: f32,
}

/// A system parameter that reads how aware enemies are, and of what.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn danger(suspicions: Suspicions, guard: Entity, player: Entity) -> f32 {
///     suspicions.about(guard, player).map_or(0.0, |suspicion| suspicion.level)
/// }
/// ```
#[derive(SystemParam)]
pub struct Suspicions<'w, 's> {
    minds: Query<'w, 's, (&'static Brain, &'static Awareness)>,
    own: Res<'w, OwnSenses>,
    settings: Res<'w, SenseSettings>,
    clock: Res<'w, SimClock>,
    scale: Res<'w, GridScale>,
}

impl Suspicions<'_, '_> {
    /// All that an enemy has in mind, the highest level first. That is its target, and up to four other things.
    pub fn of(&self, enemy: Entity) -> Vec<Suspicion<'_>> {
        let Ok((brain, awareness)) = self.minds.get(enemy) else {
            return Vec::new();
        };
        let traces = traces_of(brain, awareness, &self.clock, &self.settings).into_iter();
        let suspicion = |Trace { stimulus, level }| Suspicion {
            target: stimulus.source.map(|source| source.entity),
            level,
            sense: stimulus.sense,
            own_sense: self.own.name_of(stimulus.own_sense).filter(|_| stimulus.sense == Sense::Own),
            at: self.scale.to_world(stimulus.at),
            strength: stimulus.strength,
            age: self.clock.seconds_since(stimulus.tick),
        };
        traces.map(suspicion).collect()
    }

    /// An enemy's awareness of one target, if it has any.
    pub fn about(&self, enemy: Entity, target: Entity) -> Option<Suspicion<'_>> {
        self.of(enemy).into_iter().find(|suspicion| suspicion.target == Some(target))
    }
}

/// Each with its level as it is now, the highest first. A hunter is sure of its target for as long as it hunts.
pub(crate) fn traces_of(
    brain: &Brain,
    awareness: &Awareness,
    clock: &SimClock,
    settings: &SenseSettings,
) -> Vec<Trace> {
    let mut traces: Vec<Trace> =
        awareness.traces.iter().map(|trace| Trace { level: trace.level_now(clock, settings), ..*trace }).collect();
    if brain.state.is_aware() {
        let source = brain.target.filter(|_| brain.sense != Sense::Noise);
        let kept = traces.iter().position(|trace| trace.stimulus.source == source).map(|index| traces.remove(index));
        let latest = Stimulus { source, ..Stimulus::new(brain.sense, brain.last_known, brain.known_at) };
        traces.insert(0, Trace { stimulus: kept.map_or(latest, |kept| kept.stimulus), level: Trace::SURE });
    }
    traces.retain(|trace| trace.level > 0.0);
    traces.sort_by(|a, b| b.level.total_cmp(&a.level));
    traces
}
