//! One tick of the rules, as stages in a fixed order.

use std::time::{Duration, Instant};

use bevy::{
    ecs::schedule::{ExecutorKind, LogLevel, ScheduleBuildSettings, ScheduleLabel},
    prelude::*,
};

use super::Clock;

pub(super) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(SimTick);
    // Stages spread their own loops over threads; running systems side by side would gain nothing.
    schedule.set_executor_kind(ExecutorKind::SingleThreaded);
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
    for (index, &stage) in Stage::ALL.iter().enumerate() {
        let lap = (move |mut times: ResMut<StageTimes>| times.finish(stage)).after(stage);
        match Stage::ALL.get(index + 1) {
            Some(&next) => schedule.add_systems(lap.before(next)),
            None => schedule.add_systems(lap),
        };
    }
    app.add_schedule(schedule).init_resource::<StageTimes>();
    app.add_systems(FixedUpdate, tick_at_host_rate.in_set(SimSystems).run_if(not(resource_exists::<ManualTicks>)));
}

/// The set in `FixedUpdate` in which enemies sense, decide and move. Order your own systems
/// before or after it, or give it a run condition to pause them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SimSystems;

/// The schedule that holds every rule. Ambiguous order in it is an error.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SimTick;

/// Present when the app calls [`run_tick`] itself instead of following `FixedUpdate`.
#[derive(Resource)]
pub(crate) struct ManualTicks;

/// The steps of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// Time advances and the level is brought up to date.
    Begin,
    /// Bodies are sorted into the neighbour grid.
    Index,
    /// The route field follows the player.
    Field,
    /// Enemies sense and change state.
    Decide,
    /// Idle enemies act.
    Idle,
    /// Aware enemies choose where to head.
    Steer,
    /// Queued routes are searched.
    Routes,
    /// The player acts, and weapons and attacks strike.
    Combat,
    /// Bodies move.
    Move,
    /// The dead leave and waves arrive.
    Spawn,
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
        Self::Combat,
        Self::Move,
        Self::Spawn,
    ];

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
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
    world.resource_mut::<Clock>().tick += 1;
    world.resource_mut::<StageTimes>().lap_began = Instant::now();
    world.run_schedule(SimTick);
}

fn tick_at_host_rate(world: &mut World) {
    world.resource_mut::<Clock>().dt = world.resource::<Time<Fixed>>().timestep().as_secs_f32();
    run_tick(world);
}
