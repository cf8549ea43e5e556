//! A run's beginning, score and end.

use bevy::prelude::*;
use bevy_rand::prelude::{ChaCha8Rng, EntropyComponent, ForkableRng, GlobalEntropy};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::{Moment, Objectives, Place, PlayerTimers, WaveSettings, waves};
use crate::ai::api::*;

/// How a run stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It goes on.
    #[default]
    Running,
    /// The player's health ran out.
    Died,
    /// The player met every objective, or with none, outlasted the waves.
    Won,
    /// An objective's time ran out.
    Lost,
}

/// The score of the current run, as a resource.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunStatus {
    /// Whether it has ended, and how. An ended run takes no more ticks.
    pub outcome: Outcome,
    /// Enemies alive now.
    pub enemies: u32,
    /// Enemies killed.
    pub kills: u32,
    /// How many objectives have been met.
    #[serde(default)]
    pub objectives_met: u32,
    /// Enemies that the game has spawned, living or dead.
    pub(super) spawned: u32,
    /// The ticks that the run's clock showed at tick 0.
    #[serde(default)]
    pub(super) head_start: u32,
    pub(crate) levels_gained: u32,
    /// Experience toward the next level.
    pub(crate) experience: u32,
    pub(crate) damage_taken: f32,
    pub(crate) last_hurt_by: Option<KindId>,
}

impl RunStatus {
    /// The run's clock, which the waves go by. It is ahead of `clock` in a scene that starts part-way.
    pub(crate) fn clock(&self, mut clock: SimClock) -> SimClock {
        clock.tick = clock.tick.saturating_add(self.head_start);
        clock
    }

    /// The player's level, from 1.
    pub(crate) fn level(&self) -> u32 {
        self.levels_gained + 1
    }

    pub(crate) fn experience_needed(&self) -> u32 {
        let gained = self.levels_gained;
        5 + 5 * gained + gained * gained / 3
    }

    /// Returns the number of levels gained.
    pub(super) fn gain_experience(&mut self, amount: u32) -> u32 {
        let before = self.levels_gained;
        self.experience = self.experience.saturating_add(amount);
        while self.experience >= self.experience_needed() {
            self.experience -= self.experience_needed();
            self.levels_gained += 1;
        }
        self.levels_gained - before
    }
}

pub(super) type Stream = EntropyComponent<ChaCha8Rng>;

/// The game's own streams, forked before any enemy's.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub(super) struct Streams {
    pub(super) waves: Stream,
    pub(super) loot: Stream,
    pub(super) upgrades: Stream,
}

impl Streams {
    fn forked_from(entropy: &mut GlobalEntropy<ChaCha8Rng>) -> Self {
        Self { waves: entropy.fork_rng(), loot: entropy.fork_rng(), upgrades: entropy.fork_rng() }
    }
}

/// Stands in until a run begins.
impl Default for Streams {
    fn default() -> Self {
        Self::forked_from(&mut GlobalEntropy::seed_from_u64(0))
    }
}

/// The side of the square round a cell's middle in which a scattered enemy stands, clear of walls. In centimetres.
const SCATTER: f32 = 60.0;

/// Sets up a moment in a world that has been reset and given its settings and grid. Returns those
/// placed, for the caller to give them their states and then [`warm_up`].
pub(crate) fn begin_run<'a>(
    world: &mut World,
    seed: u32,
    start: Vec2,
    moment: &Moment,
    places: impl IntoIterator<Item = &'a Place>,
) -> Vec<(Entity, &'a Place)> {
    let mut entropy = GlobalEntropy::seed_from_u64(seed.into());
    let streams = Streams::forked_from(&mut entropy);
    let mut scatter: Stream = entropy.fork_rng();
    world.insert_resource(streams);
    world.insert_resource(entropy);

    moment.restore_level(world);
    let start = world.resource::<Grid>().nearest_floor(start);
    moment.restore(world, start);
    warm_up(world);

    let (reachable, mut placed) = (world.resource::<NavMesh>().reachable_cells(start), Vec::new());
    let mut beats = default();
    for (entry, place) in (0..).zip(places) {
        let Some(kind) = world.resource::<Kinds>().id(&place.kind) else {
            continue;
        };
        use_up_ids(world, place.id.map_or(0, |id| id - 1));
        for _ in 0..place.count {
            let at = place.at.unwrap_or_else(|| {
                let centre = reachable.choose(&mut scatter).map_or(start, |&cell| Grid::centre(cell));
                centre + (Vec2::from(scatter.r#gen::<(f32, f32)>()) - 0.5) * SCATTER
            });
            placed.push((place.spawn(world, kind, at, place.order(&mut beats, entry)), place));
        }
    }
    match moment.spawned {
        Some(spawned) => use_up_ids(world, spawned),
        None => waves::pitch_camps(world, start, &reachable, &mut scatter),
    }
    placed
}

/// Skips the ids and streams of enemies that are not there, up to and including `last`.
fn use_up_ids(world: &mut World, last: u32) {
    for _ in world.resource::<RunStatus>().spawned..last {
        NewEnemy::skip(world);
        world.resource_mut::<RunStatus>().spawned += 1;
    }
}

pub(super) fn judge(
    mut status: ResMut<RunStatus>,
    health: Single<&Health, With<PlayerTimers>>,
    (waves, objectives, clock): (Res<WaveSettings>, Res<Objectives>, Res<SimClock>),
) {
    let now = status.clock(*clock).seconds() + clock.dt / 2.0;
    let is_won = match objectives.0.is_empty() {
        true => waves.enabled && !waves.endless && now >= waves.duration,
        false => objectives.current(&status).is_none(),
    };
    if health.current <= 0.0 {
        status.outcome = Outcome::Died;
    } else if is_won {
        status.outcome = Outcome::Won;
    } else if objectives.deadline(&status).is_some_and(|deadline| now >= deadline) {
        status.outcome = Outcome::Lost;
    }
}

/// A time on the run's clock as ticks. It is exact for times that are too long for an `f32`.
pub(super) fn ticks_in(seconds: f64, clock: SimClock) -> u32 {
    (seconds * f64::from(clock.dt.recip().round())).round() as u32
}
