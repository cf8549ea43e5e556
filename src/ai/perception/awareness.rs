//! How sure an enemy is of each target, from 0 to 1. Stimuli fill it, and it drains when they end.
//!
//! The stages follow Leonard, "Building an AI Sensory System: Examining the Design of Thief" (GDC 2003).

use bevy::{ecs::world::DeferredWorld, prelude::*};
use serde::{Deserialize, Serialize};

use super::{SENSING_PERIOD, SenseSettings, Signs, Stimulus};
use crate::{
    ai::{
        locomotion::Body,
        sim::{Entities, Faction, Health, SimClock},
    },
    platform::engine::{OnRemove, on_remove},
};

/// An enemy keeps so many things in mind. The faintest makes way for a new one.
const MOST_TRACES: usize = 4;
/// A keen enemy's awareness fills this many times as fast.
const KEENNESS: f32 = 2.0;

/// What the stimuli from one source have added up to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    /// The latest of them.
    pub(crate) stimulus: Stimulus,
    /// As of that one.
    pub(crate) level: f32,
}

impl Trace {
    /// From this level an enemy stops and stares.
    pub(crate) const SUSPICIOUS: f32 = 0.25;
    /// From this level it walks over to look.
    pub(crate) const CURIOUS: f32 = 0.5;
    /// At this level it hunts the source, or searches for one that it does not know.
    pub(crate) const SURE: f32 = 1.0;

    /// The level is drained when it is read, so a calm enemy costs nothing.
    pub(crate) fn level_now(&self, clock: &SimClock, settings: &SenseSettings) -> f32 {
        let ended_for = clock.seconds_since(self.stimulus.tick.saturating_add(SENSING_PERIOD));
        (self.level - ended_for / settings.calm_seconds.max(clock.dt)).max(0.0)
    }
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[component(on_remove = on_remove::<Awareness>)]
#[serde(default)]
pub(crate) struct Awareness {
    pub(crate) traces: Vec<Trace>,
    /// What the host has reported since the last look.
    pub(super) reported: Option<Box<Stimulus>>,
    pub(crate) keen_until: u32,
    /// How its target was moving when last sensed, in centimetres a second.
    pub(crate) target_velocity: Vec2,
    /// The serial numbers of the latest body and the latest sign that it has noticed.
    pub(super) noticed: [u32; 2],
    /// Its own fall is among the [`Signs`] already.
    pub(crate) has_fallen: bool,
}

impl Awareness {
    /// Adds a stimulus to its source's trace. With no `notice_seconds`, the enemy is sure of whatever it senses.
    pub(crate) fn take_in(
        &mut self,
        stimulus: Stimulus,
        notice_seconds: f32,
        clock: &SimClock,
        settings: &SenseSettings,
    ) -> Trace {
        let source_of = |stimulus: &Stimulus| stimulus.source.map(|source| source.id);
        let level_of = |trace: &Trace| trace.level_now(clock, settings);
        let old = self.traces.iter().position(|trace| source_of(&trace.stimulus) == source_of(&stimulus));
        let before = old.map_or(0.0, |index| level_of(&self.traces.remove(index)));
        let level = if !stimulus.sense.is_gradual() {
            before.max(stimulus.strength)
        } else if notice_seconds > 0.0 {
            let keenness = if clock.tick < self.keen_until { KEENNESS } else { 1.0 };
            before + stimulus.strength * keenness * SENSING_PERIOD as f32 * clock.dt / notice_seconds
        } else {
            Trace::SURE
        };
        let trace = Trace { stimulus, level: level.min(Trace::SURE) };
        self.traces.retain(|trace| level_of(trace) > 0.0);
        self.traces.sort_by(|a, b| level_of(b).total_cmp(&level_of(a)));
        self.traces.truncate(MOST_TRACES - 1);
        self.traces.insert(0, trace);
        trace
    }

    /// The highest level that any trace has reached, of those that are still suspicious.
    pub(crate) fn peak(&self, clock: &SimClock, settings: &SenseSettings) -> f32 {
        let suspicious = self.traces.iter().filter(|trace| trace.level_now(clock, settings) >= Trace::SUSPICIOUS);
        suspicious.map(|trace| trace.level).fold(0.0, f32::max)
    }

    /// Keeps a stimulus for the next look. One that tells of a target outranks one that does not.
    pub(crate) fn report(&mut self, stimulus: Stimulus) {
        if stimulus.source.is_some() || self.reported.as_ref().is_none_or(|old| old.source.is_none()) {
            self.reported = Some(Box::new(stimulus));
        }
    }

    /// For an enemy that heeds nothing just now.
    pub(crate) fn drop_report(&mut self) {
        self.reported = None;
    }

    /// The alarm is over, and leaves the enemy keener for a while.
    pub(crate) fn stand_down(&mut self, clock: &SimClock, settings: &SenseSettings) {
        self.traces.clear();
        self.keen_until = clock.after(settings.keen_seconds);
    }

    pub(super) fn relink(&mut self, entities: &Entities) {
        let stimuli = self.traces.iter_mut().map(|trace| &mut trace.stimulus).chain(self.reported.as_deref_mut());
        stimuli.filter_map(|stimulus| stimulus.source.as_mut()).for_each(|source| source.relink(entities));
    }
}

/// Most hosts despawn an enemy in the tick in which it dies, before its next look.
impl OnRemove for Awareness {
    fn on_remove(mut world: DeferredWorld, entity: Entity) {
        if world.get::<Health>(entity).is_some_and(|health| health.current <= 0.0)
            && world.get::<Self>(entity).is_some_and(|awareness| !awareness.has_fallen)
            && let Some((&side, &Body { position, .. })) = world.get::<Faction>(entity).zip(world.get::<Body>(entity))
            && let Some(mut signs) = world.get_resource_mut::<Signs>()
        {
            signs.add_body(side, position);
        }
    }
}
