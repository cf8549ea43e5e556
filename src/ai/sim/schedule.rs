//! One tick of the rules, as stages in a fixed order.

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use super::SimClock;
use crate::platform::engine::{Instant, run_on_one_thread};

pub(super) fn plugin(app: &mut App) {
    // A host may have added systems to it already.
    let mut schedules = app.world_mut().resource_mut::<Schedules>();
    let schedule = schedules.entry(SimTick);
    // Stages spread their own loops over threads; running systems side by side would gain nothing.
    run_on_one_thread(schedule);
    schedule.configure_sets({
        use SimStage::*;
        (Prepare, Decide, Steer, Act, Move, Finish).chain()
    });
    for (index, &stage) in Stage::ALL.iter().enumerate() {
        let lap = (move |mut times: ResMut<StageTimes>| times.finish(stage)).after(stage);
        schedule.configure_sets(stage.in_set(stage.public()));
        match Stage::ALL.get(index + 1) {
            Some(&next) if next.public() == stage.public() => schedule.add_systems(lap.before(next)),
            Some(&next) => schedule.add_systems(lap.after(stage.public()).before(next.public())),
            None => schedule.add_systems(lap.after(stage.public())),
        };
    }
    app.init_resource::<StageTimes>();
    app.add_systems(FixedUpdate, tick_at_host_rate.in_set(SimSystems).run_if(not(resource_exists::<ManualTicks>)));
}

/// The set in `FixedUpdate` in which enemies sense, decide and move. Order your own systems
/// before or after it, or give it a run condition to pause them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SimSystems;

/// The schedule of one tick, which [`SimSystems`] runs. Add systems to it, in or between the [`SimStage`]s.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SimTick;

/// The stages of [`SimTick`], in order. A system may spawn and despawn between any two of them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimStage {
    /// The level is baked, and targets and bodies are located. Move or spawn things before it to have
    /// them count in this tick.
    Prepare,
    /// Enemies sense and change state. After it, [`Brain`](crate::Brain) is this tick's.
    Decide,
    /// Each state becomes an [`Intent`](crate::Intent). After it, you may overrule those.
    Steer,
    /// Left to the host: attack, push and make noises here.
    Act,
    /// Bodies move. After it, positions and [`OwnPhysics`](crate::OwnPhysics) are this tick's.
    Move,
    /// Left to the host: remove the dead and spawn here.
    Finish,
}

/// While this resource is there, the AI does not follow `FixedUpdate`, and moves only by [`step_ai`].
#[derive(Resource, Default)]
#[non_exhaustive]
pub struct ManualTicks;

/// The steps of a tick, in order, as they are timed. Each lies within a [`SimStage`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// Time advances and the level is brought up to date.
    Begin,
    /// Bodies are sorted into the neighbour grid.
    Index,
    /// Route fields follow their targets.
    Field,
    /// Enemies sense and change state.
    Decide,
    /// Unaware enemies idle, or follow their orders.
    Idle,
    /// Aware enemies choose where to head.
    Steer,
    /// Queued routes are searched.
    Routes,
    Act,
    Move,
    Finish,
}

impl Stage {
    pub(crate) const ALL: [Self; 10] = [
        Self::Begin,
        Self::Index,
        Self::Field,
        Self::Decide,
        Self::Idle,
        Self::Steer,
        Self::Routes,
        Self::Act,
        Self::Move,
        Self::Finish,
    ];

    /// As `sim --json` has it. `Act` and `Finish` are named for the game's use of them.
    pub(crate) fn name(self) -> &'static str {
        ["begin", "index", "field", "decide", "idle", "steer", "routes", "combat", "move", "spawn"][self as usize]
    }

    fn public(self) -> SimStage {
        match self {
            Self::Begin | Self::Index | Self::Field => SimStage::Prepare,
            Self::Decide => SimStage::Decide,
            Self::Idle | Self::Steer | Self::Routes => SimStage::Steer,
            Self::Act => SimStage::Act,
            Self::Move => SimStage::Move,
            Self::Finish => SimStage::Finish,
        }
    }
}

/// How long each stage of the last tick took. For display only: no rule reads it.
#[derive(Resource)]
pub(crate) struct StageTimes {
    lap_began: Instant,
    took: [Duration; Stage::ALL.len()],
}

impl Default for StageTimes {
    fn default() -> Self {
        Self { lap_began: Instant::now(), took: default() }
    }
}

impl StageTimes {
    pub(crate) fn millis(&self, stage: Stage) -> f64 {
        self.took[stage as usize].as_secs_f64() * 1000.0
    }

    fn finish(&mut self, stage: Stage) {
        let now = Instant::now();
        self.took[stage as usize] = now - std::mem::replace(&mut self.lap_began, now);
    }
}

/// Advances the rules by one tick.
pub(crate) fn run_tick(world: &mut World) {
    world.resource_mut::<SimClock>().tick += 1;
    world.resource_mut::<StageTimes>().lap_began = Instant::now();
    world.run_schedule(SimTick);
}

/// Runs one tick of so many seconds now, as a rollback's schedule must. Insert [`ManualTicks`] to have no others.
///
/// # Panics
/// If the world has none of the plugins, or `seconds` is not a finite number above zero.
pub fn step_ai(world: &mut World, seconds: f32) {
    assert!(seconds.is_finite() && seconds > 0.0, "a tick lasts a finite time above zero, not {seconds}");
    world.resource_mut::<SimClock>().dt = seconds;
    run_tick(world);
}

fn tick_at_host_rate(world: &mut World) {
    step_ai(world, world.resource::<Time<Fixed>>().timestep().as_secs_f32());
}
