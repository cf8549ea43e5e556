//! Makes enemies, each with a random stream of its own.

use bevy::prelude::*;
use bevy_rand::prelude::ForkableRng;
use rand::Rng;
use serde::Serialize;

use super::{
    Brain, EnemyState, History, KindId, Kinds, Plan, PursuitMemory, Reason, Transition, TransitionLog,
    machine::{self, Facts, Next},
    senses::SensesOn,
    transitions::fear,
};
use crate::{
    grid::Grid,
    math::unit_at,
    movement::Body,
    nav::Route,
    sim::{Clock, Entropy, Health, NextId, Prey, Stream},
};

/// The most enemies in one run.
pub(crate) const MAX_ENEMIES: u32 = 200_000;

/// Marks an enemy. Spawn one with [`SpawnEnemy`].
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Enemy {
    pub(crate) kind: KindId,
    /// It always knows where the player is.
    pub(crate) alert: bool,
}

impl Enemy {
    /// The name of its kind.
    pub fn kind<'a>(&self, kinds: &'a Kinds) -> &'a str {
        kinds.name(self.kind)
    }
}

/// What an enemy knows when it appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arrival {
    Unaware,
    Alert,
    /// It knows only that the player was at this place.
    Wave(Vec2),
}

/// Spawns enemies from `Commands`. Each has a `Transform` that follows it; add your own sprite.
/// An unknown kind logs an error and spawns nothing.
pub trait SpawnEnemy {
    /// An enemy of the named kind that idles until it senses the player.
    fn spawn_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_>;

    /// An enemy of the named kind that always knows where the player is.
    fn spawn_alert_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_>;
}

impl SpawnEnemy for Commands<'_, '_> {
    fn spawn_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        queue_spawn(self, kind, at, Arrival::Unaware)
    }

    fn spawn_alert_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        queue_spawn(self, kind, at, Arrival::Alert)
    }
}

fn queue_spawn<'a>(commands: &'a mut Commands, name: &str, at: Vec2, arrival: Arrival) -> EntityCommands<'a> {
    let name = name.to_owned();
    let mut entity = commands.spawn(Transform::from_translation(at.extend(0.0)));
    entity.queue(move |entity: Entity, world: &mut World| {
        let Some(kinds) = world.get_resource::<Kinds>() else {
            return error!("enemies need PursuitPlugin or IdleBehaviorPlugin");
        };
        let Some(kind) = kinds.id(&name) else {
            return error!("there is no enemy kind `{name}`: add it with `Kinds::define`");
        };
        let enemy = build(world, kind, at, arrival);
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert(enemy);
        }
    });
    entity
}

pub(crate) fn spawn_enemy(world: &mut World, kind: KindId, at: Vec2, arrival: Arrival, extra: impl Bundle) -> Entity {
    let enemy = build(world, kind, at, arrival);
    world.spawn((enemy, extra)).id()
}

fn build(world: &mut World, kind_id: KindId, at: Vec2, arrival: Arrival) -> impl Bundle + use<> {
    let id = world.resource_mut::<NextId>().take();
    let mut stream: Stream = world.resource_mut::<Entropy>().fork_rng();
    let (tick, prey) = (world.resource::<Clock>().tick, *world.resource::<Prey>());
    let kind = &world.resource::<Kinds>()[kind_id];
    let at = world.get_resource::<Grid>().map_or(at, |grid| grid.nearest_floor(at));
    let body = Body { facing: unit_at(stream.gen_range(0.0..std::f32::consts::TAU)), ..Body::new(at, kind.radius) };
    let health = Health::full(kind.health);

    // An unaware enemy starts in a wait that is already over, so its first turn makes its first choice.
    let mut brain = Brain {
        state: EnemyState::Wait,
        reason: Reason::Spawned,
        since: tick,
        until: tick,
        last_known: at,
        known_at: tick,
        senses_player: false,
    };
    match arrival {
        Arrival::Wave(place) => {
            (brain.state, brain.reason, brain.last_known) = (EnemyState::Search, Reason::Wave, place)
        }
        Arrival::Alert if prey.present && world.contains_resource::<SensesOn>() => {
            let facts = Facts { clue: Some(Reason::Alert), ..fear(kind, &health) };
            if let Some((Next::State(state), reason)) = machine::next(brain.state, &facts) {
                (brain.state, brain.reason, brain.last_known, brain.senses_player) =
                    (state, reason, prey.position, true);
            }
        }
        _ => {}
    }
    let goal = matches!(brain.state, EnemyState::Pursue | EnemyState::Search).then_some(brain.last_known);
    let mut history = History::default();
    if !brain.state.is_idle() {
        let transition = Transition { tick, id, state: brain.state, reason: brain.reason, at, goal };
        history.note(&transition);
        if let Some(mut log) = world.get_resource_mut::<TransitionLog>() {
            log.0.push(transition);
        }
    }
    let enemy = Enemy { kind: kind_id, alert: arrival == Arrival::Alert };
    (
        id,
        enemy,
        body,
        health,
        brain,
        Plan::toward(goal, tick),
        Route::default(),
        PursuitMemory::default(),
        history,
        stream,
    )
}
