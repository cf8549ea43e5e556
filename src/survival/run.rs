//! A run's beginning, score and end.

use bevy::prelude::*;
use bevy_rand::prelude::{ChaCha8Rng, EntropyComponent, ForkableRng, GlobalEntropy};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::{
    Armory, Build, Foe, PlayerSettings, PlayerTimers, WaveSettings, armory::Stat, build::raise, player, spawn_foe,
    waves,
};
use crate::api::*;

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
    /// The player outlasted the waves.
    Won,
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
    /// Enemies that the game has spawned, living or dead.
    pub(super) spawned: u32,
    pub(crate) levels_gained: u32,
    /// Experience toward the next level.
    pub(crate) experience: u32,
    pub(crate) damage_taken: f32,
    pub(crate) last_hurt_by: Option<KindId>,
}

impl RunStatus {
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

type Stream = EntropyComponent<ChaCha8Rng>;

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

/// Enemies that are there from the start.
#[derive(Default)]
pub(crate) struct Placement<'a> {
    pub(crate) kind: &'a str,
    pub(crate) count: u32,
    /// The id of the first, if ids are to be skipped.
    pub(crate) id: Option<u32>,
    /// `None` spreads them over the floor that the player can reach.
    pub(crate) at: Option<Vec2>,
    pub(crate) alert: bool,
    pub(crate) facing: Option<Vec2>,
    pub(crate) order: Option<Order>,
}

/// Sets up tick 0 in a world that has been reset and given its settings and grid.
pub(crate) fn begin_run<'a>(
    world: &mut World,
    seed: u32,
    start: Vec2,
    placements: impl Iterator<Item = Placement<'a>>,
) {
    let mut entropy = GlobalEntropy::seed_from_u64(seed.into());
    let streams = Streams::forked_from(&mut entropy);
    let mut scatter: Stream = entropy.fork_rng();
    world.insert_resource(streams);
    world.insert_resource(entropy);

    let start = world.resource::<Grid>().nearest_floor(start);
    spawn_player(world, start);
    warm_up(world);

    let reachable = world.resource::<NavMesh>().reachable_cells(start);
    for placement in placements {
        let Some(kind) = world.resource::<Kinds>().id(placement.kind) else {
            continue;
        };
        for _ in world.resource::<RunStatus>().spawned + 1..placement.id.unwrap_or(0) {
            NewEnemy::skip(world);
            world.resource_mut::<RunStatus>().spawned += 1;
        }
        for _ in 0..placement.count {
            let at = placement.at.unwrap_or_else(|| {
                let centre = reachable.choose(&mut scatter).map_or(start, |&cell| Grid::centre(cell));
                centre + (Vec2::from(scatter.r#gen::<(f32, f32)>()) - 0.5) * SCATTER
            });
            let enemy = if placement.alert { NewEnemy::new(kind, at).alert() } else { NewEnemy::new(kind, at) };
            let mut foe =
                spawn_foe(world, placement.facing.map_or(enemy, |way| enemy.facing(way)), Foe::default(), 1.0);
            if let Some(order) = &placement.order {
                foe.insert(order.clone());
            }
        }
    }
    waves::pitch_camps(world, start, &reachable, &mut scatter);
    warm_up(world);
}

fn spawn_player(world: &mut World, at: Vec2) {
    let (armory, settings) = (world.resource::<Armory>(), world.resource::<PlayerSettings>());
    let mut build = Build::default();
    if let Some(loadout) = armory.loadouts.get(&settings.loadout) {
        loadout.weapon.iter().for_each(|name| raise(&mut build.weapons, name));
        loadout.upgrade.iter().for_each(|name| raise(&mut build.upgrades, name));
    }
    let health = Health::full(build.stat(Stat::Health, armory, settings));
    world.insert_resource(build);
    world.spawn((SimId::PLAYER, Player, PlayerTimers::default(), Body::new(at, player::RADIUS), health));
}

pub(super) fn judge(
    mut status: ResMut<RunStatus>,
    health: Single<&Health, With<PlayerTimers>>,
    waves: Res<WaveSettings>,
    clock: Res<SimClock>,
) {
    if health.current <= 0.0 {
        status.outcome = Outcome::Died;
    } else if waves.enabled && clock.seconds() + clock.dt / 2.0 >= waves.duration {
        status.outcome = Outcome::Won;
    }
}
