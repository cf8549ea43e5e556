//! A run's beginning, score and end.

use bevy::prelude::*;
use bevy_rand::prelude::ForkableRng;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use serde::Serialize;

use super::{Armory, Build, Foe, PlayerSettings, WaveSettings, armory::Stat, build::raise, player, spawn_foe, waves};
use crate::{
    ai::{Arrival, KindId, Kinds, plan_ahead},
    grid::{CELL, CLEARANCE, Grid},
    movement::Body,
    nav::{NavMesh, RouteField, follow_grid},
    sim::{Clock, Entropy, Health, Player, Prey, SimId, Stream},
};

/// How a run stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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
#[derive(Resource, Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RunStatus {
    /// Whether it has ended, and how. An ended run takes no more ticks.
    pub outcome: Outcome,
    /// Enemies alive now.
    pub enemies: u32,
    /// Enemies killed.
    pub kills: u32,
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

/// The game's own streams, forked before any enemy's.
#[derive(Resource, Clone, Serialize)]
pub(super) struct Streams {
    pub(super) waves: Stream,
    pub(super) loot: Stream,
    pub(super) upgrades: Stream,
}

/// Enemies that are there from the start.
pub(crate) struct Placement<'a> {
    pub(crate) kind: &'a str,
    pub(crate) count: u32,
    /// `None` spreads them over the floor that the player can reach.
    pub(crate) at: Option<Vec2>,
    pub(crate) alert: bool,
}

/// Sets up tick 0 in a world that has been reset and given its settings, grid and mesh.
pub(crate) fn begin_run<'a>(
    world: &mut World,
    seed: u32,
    start: Vec2,
    placements: impl Iterator<Item = Placement<'a>>,
) {
    let mut entropy = Entropy::seed_from_u64(seed.into());
    let streams = Streams { waves: entropy.fork_rng(), loot: entropy.fork_rng(), upgrades: entropy.fork_rng() };
    let mut scatter: Stream = entropy.fork_rng();
    world.insert_resource(streams);
    world.insert_resource(entropy);

    follow_grid(world);
    let mesh = world.resource::<NavMesh>().clone();
    let start = mesh.grid().nearest_floor(start);
    spawn_player(world, start);
    world.resource_mut::<RouteField>().follow(&mesh, start, 0);

    let region = mesh.regions().label(Grid::cell_at(start));
    let reachable: Vec<IVec2> = region.map(|region| mesh.regions().cells_of(region).collect()).unwrap_or_default();
    for placement in placements {
        let Some(kind) = world.resource::<Kinds>().id(placement.kind) else {
            continue;
        };
        let arrival = if placement.alert { Arrival::Alert } else { Arrival::Unaware };
        for _ in 0..placement.count {
            let at = placement.at.unwrap_or_else(|| {
                let centre = reachable.choose(&mut scatter).map_or(start, |&cell| Grid::centre(cell));
                centre + (Vec2::from(scatter.r#gen::<(f32, f32)>()) - 0.5) * (CELL - 2.0 * CLEARANCE)
            });
            spawn_foe(world, kind, at, arrival, Foe::default(), 1.0);
        }
    }
    waves::pitch_camps(world, start, &reachable, &mut scatter);
    plan_ahead(world);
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
    world.spawn((SimId::PLAYER, Player, Body::new(at, player::RADIUS), health));
    world.insert_resource(Prey { present: true, position: at, velocity: Vec2::ZERO, radius: player::RADIUS });
}

pub(super) fn judge(
    mut status: ResMut<RunStatus>,
    health: Single<&Health, With<Player>>,
    waves: Res<WaveSettings>,
    clock: Res<Clock>,
) {
    if health.current <= 0.0 {
        status.outcome = Outcome::Died;
    } else if waves.enabled && clock.seconds() + clock.dt / 2.0 >= waves.duration {
        status.outcome = Outcome::Won;
    }
}
