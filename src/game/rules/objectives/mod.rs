//! A run with objectives is won by meeting them in order.

mod settings;

use std::collections::BTreeMap;

use bevy::prelude::*;
use rand::{SeedableRng, seq::SliceRandom};
use serde::{Deserialize, Serialize};
pub(crate) use settings::{MOST as MOST_OBJECTIVES, Objective, Task};

use super::{
    Exposure, GameEvent, GameEvents, Keyring, Offers, PlayerBody, RunStatus, Stealth, StealthSettings, WaveSettings,
    run::Stream,
};
use crate::ai::api::*;

/// Enemies hear an alarm begin from this many times their hearing.
const ALARM_LOUDNESS: f32 = 14.0;

/// The objectives of this run, with only the points that its seed chose. They stay the same all through it.
#[derive(Resource, Default)]
pub(crate) struct Objectives(pub(crate) Vec<Objective>);

impl Objectives {
    pub(crate) fn chosen_by(seed: u32, mut all: Vec<Objective>) -> Self {
        // The high half keeps this stream apart from the run's own.
        let mut rng = Stream::seed_from_u64(u64::from(seed) | 1 << 32);
        for objective in &mut all {
            objective.points.shuffle(&mut rng);
            objective.points.truncate(objective.count.map_or(usize::MAX, |count| count as usize));
        }
        Self(all)
    }

    pub(crate) fn current(&self, status: &RunStatus) -> Option<&Objective> {
        self.0.get(status.objectives_met as usize)
    }

    /// The time on the run's clock at which the run is lost, as things stand.
    pub(crate) fn deadline(&self, status: &RunStatus) -> Option<f32> {
        self.0.iter().skip(status.objectives_met as usize).filter_map(|objective| objective.within).reduce(f32::min)
    }
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ObjectiveProgress {
    /// The current objective's points that have been collected.
    pub(crate) collected: Vec<Vec2>,
    /// The point or place that the player last stayed by, and the ticks spent there or surviving.
    pub(crate) spot: Option<Vec2>,
    pub(crate) ticks_spent: u32,
    /// Whether the player has been seen while there.
    pub(crate) was_seen: bool,
    pub(crate) alarm_ends_at: u32,
    /// All of these are for the whole run. Kills are by the name of the kind.
    pub(crate) alarms: u32,
    pub(crate) unseen: u32,
    pub(crate) kills: BTreeMap<String, u32>,
}

impl ObjectiveProgress {
    /// The points that are still to be collected, or the place to reach.
    pub(crate) fn goals<'a>(&'a self, objective: &'a Objective) -> impl Iterator<Item = Vec2> {
        objective.points.iter().chain(&objective.at).copied().filter(|point| !self.collected.contains(point))
    }

    pub(crate) fn kills_for(&self, objective: &Objective, status: &RunStatus) -> u32 {
        objective.kind.as_ref().map_or(status.kills, |kind| self.kills.get(kind).copied().unwrap_or(0))
    }

    pub(crate) fn is_alarm_ringing(&self, clock: &SimClock) -> bool {
        clock.tick < self.alarm_ends_at
    }

    pub(super) fn note_kill(&mut self, kind: &str) {
        match self.kills.get_mut(kind) {
            Some(count) => *count = count.saturating_add(1),
            None => drop(self.kills.insert(kind.to_owned(), 1)),
        }
    }

    /// Counts one more tick. Returns whether that makes up the objective's `seconds`.
    fn spend_tick(&mut self, objective: &Objective, clock: &SimClock) -> bool {
        self.ticks_spent = self.ticks_spent.saturating_add(1);
        (self.ticks_spent as f32 + 0.5) * clock.dt >= objective.seconds
    }

    /// The goal that the player is by, if it counts now. To come to another is to start again.
    fn visit(&mut self, objective: &Objective, player: Vec2, grid: &Grid, clock: &SimClock) -> Option<Vec2> {
        let is_beside = |&goal: &Vec2| goal.distance(player) <= objective.radius && grid.has_line_of_fire(goal, player);
        let goal = self.goals(objective).find(is_beside).filter(|_| !self.is_alarm_ringing(clock))?;
        if self.spot.replace(goal) != Some(goal) {
            (self.ticks_spent, self.was_seen) = (0, false);
        }
        Some(goal)
    }
}

/// What the objectives multiply the rate of waves by.
pub(super) fn wave_pace(world: &World) -> f32 {
    let (progress, waves) = (world.resource::<ObjectiveProgress>(), world.resource::<WaveSettings>());
    let own = world.resource::<Objectives>().current(world.resource()).map_or(1.0, |objective| objective.waves);
    let ringing = if progress.is_alarm_ringing(world.resource()) { waves.alarm_pace } else { 1.0 };
    own * ringing * (1.0 + waves.alarm_growth * progress.alarms as f32)
}

/// This comes after the horde has pooled its contact, so that an alarm is the newest.
pub(super) fn collect(
    (mut progress, mut offers, mut stealth): (ResMut<ObjectiveProgress>, ResMut<Offers>, ResMut<Stealth>),
    (mut noises, mut game_events): (ResMut<Noises>, ResMut<GameEvents>),
    (objectives, status, settings): (Res<Objectives>, Res<RunStatus>, Res<StealthSettings>),
    (player, grid, clock): (PlayerBody, Res<Grid>, Res<SimClock>),
) {
    let Some(objective) = objectives.current(&status).filter(|it| it.r#do == Some(Task::Collect)) else { return };
    let Some(at) = progress.visit(objective, player.position, &grid, &clock) else { return };
    progress.was_seen |= stealth.exposure(&clock) == Exposure::Seen;
    if !progress.spend_tick(objective, &clock) {
        return;
    }
    let is_unseen = !progress.was_seen;
    progress.collected.push(at);
    progress.unseen += u32::from(is_unseen);
    game_events.note(GameEvent::Collected { at });
    if objective.alarm > 0.0 {
        // A theft is worth a chest.
        offers.owed = offers.owed.saturating_add(1 + if is_unseen { settings.unseen_picks } else { 0 });
        (progress.alarm_ends_at, progress.alarms) = (clock.after(objective.alarm), progress.alarms + 1);
        (stealth.contact, stealth.contact_age) = (at, 0);
        noises.make_as(Faction::PLAYER, at, ALARM_LOUDNESS);
        let how = if is_unseen { "Taken unseen" } else { "Taken" };
        game_events.note(GameEvent::News(format!("{how}. The alarm rings: get away from here")));
    }
}

pub(super) fn advance(
    (mut progress, mut status, mut game_events): (ResMut<ObjectiveProgress>, ResMut<RunStatus>, ResMut<GameEvents>),
    mut keyring: ResMut<Keyring>,
    (objectives, player, grid, clock): (Res<Objectives>, PlayerBody, Res<Grid>, Res<SimClock>),
) {
    let Some(objective) = objectives.current(&status) else { return };
    if clock.tick + 1 == progress.alarm_ends_at {
        game_events.note(GameEvent::News("The alarm has stopped".into()));
    }
    let is_met = match objective.r#do {
        Some(Task::Collect) => progress.goals(objective).next().is_none(),
        Some(Task::Kill) => progress.kills_for(objective, &status) >= objective.count.unwrap_or(1),
        Some(Task::Reach) => {
            progress.visit(objective, player.position, &grid, &clock).is_some()
                && progress.spend_tick(objective, &clock)
        }
        Some(Task::Survive) | None => progress.spend_tick(objective, &clock),
    };
    if is_met {
        status.objectives_met += 1;
        if !objective.key.is_empty() {
            keyring.gain(objective.key.clone(), &mut game_events);
        }
        (progress.collected, progress.spot, progress.ticks_spent) = default();
    }
}
