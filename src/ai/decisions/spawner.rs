//! Makes enemies, each with a random stream of its own.

use bevy::prelude::*;
use rand::Rng;

use super::{
    AbilityUse, Asleep, Brain, Cooldowns, EnemyState, History, Manoeuvre, Order, Plan, PursuitMemory, Reason,
    StateChanged, Turn,
    custom::{Behaviours, Memories, Rulings},
    enter::first_goal,
    inquiry::Inquiry,
    machine::{self, Facts, Next},
    requests::Asked,
    retuning::note_kind,
};
use crate::{
    ai::{
        locomotion::{Body, Carrier, Crossing, Handling, Intent, MoveRequest, OwnPhysics, Walk},
        math::unit_at,
        nav::Route,
        perception::{Awareness, SensesOn},
        sim::{Alliances, Faction, Health, NextId, SimClock, SimId, Targets, fork_stream},
        world::{Enemy, Grid, GridScale, KindId, Kinds, put_at},
    },
    platform::engine::{self, Messages},
};

/// Spawns enemies from `Commands`, at a point in world units. Each has a `Transform` that follows
/// it; add your own sprite. An unknown kind logs an error, and its entity is gone by the end of the frame.
pub trait SpawnEnemy {
    /// An enemy of the named kind that idles until it senses a target.
    fn spawn_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_>;

    /// An enemy of the named kind that always knows where its targets are.
    fn spawn_alert_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_>;
}

impl SpawnEnemy for Commands<'_, '_> {
    fn spawn_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        queue_spawn(self, kind, at, Knowledge::Unaware)
    }

    fn spawn_alert_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        queue_spawn(self, kind, at, Knowledge::Alert)
    }
}

/// What an enemy knows when it appears.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Knowledge {
    Unaware,
    Alert,
    Searching(Vec2),
}

/// An enemy to spawn straight into a `World`, with more choices than [`SpawnEnemy`] has and no
/// `Transform` unless you add one. Points are in world units.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewEnemy {
    kind: KindId,
    at: Vec2,
    knowledge: Knowledge,
    facing: Option<Vec2>,
}

impl NewEnemy {
    /// One that idles until it senses a target, and faces a random way.
    pub fn new(kind: KindId, at: Vec2) -> Self {
        Self { kind, at, knowledge: Knowledge::Unaware, facing: None }
    }

    /// It always knows where its targets are.
    pub fn alert(self) -> Self {
        Self { knowledge: Knowledge::Alert, ..self }
    }

    /// It sets off to search a place.
    pub fn searching(self, place: Vec2) -> Self {
        Self { knowledge: Knowledge::Searching(place), ..self }
    }

    /// It looks along `direction`.
    pub fn facing(self, direction: Vec2) -> Self {
        Self { facing: direction.try_normalize(), ..self }
    }

    /// Spawns it, at the nearest place where it fits.
    ///
    /// # Panics
    /// If the world has neither `PursuitPlugin` nor `IdleBehaviorPlugin`, or the kind is from another world.
    pub fn spawn(self, world: &mut World) -> EntityWorldMut<'_> {
        let entity = world.spawn_empty().id();
        self.build(world, entity);
        world.entity_mut(entity)
    }

    pub(super) fn like(enemy: &Enemy, at: Vec2) -> Self {
        let knowledge = if enemy.alert { Knowledge::Alert } else { Knowledge::Unaware };
        Self { knowledge, ..Self::new(enemy.kind, at) }
    }

    /// In place of the enemy that an entity is.
    pub(super) fn respawn(self, world: &mut World, entity: Entity) -> Option<()> {
        let mut enemy = world.entity_mut(entity);
        enemy.remove::<(SimId, Order, MoveRequest, Asked, Crossing, Carrier, Asleep)>().insert(Intent::default());
        enemy.remove::<(Manoeuvre, Turn, AbilityUse, Cooldowns, Rulings)>();
        enemy.get_mut::<OwnPhysics>().into_iter().for_each(|mut physics| *physics = default());
        self.build(world, entity);
        put_at(world, entity, world.get::<Body>(entity)?.position);
        Some(())
    }

    /// Uses up the id and the random stream that the next enemy would get. So a scene can leave one
    /// out, and the others stay as they were.
    pub fn skip(world: &mut World) {
        world.resource_mut::<NextId>().take();
        fork_stream(world);
    }

    fn build(self, world: &mut World, entity: Entity) {
        let (id, mut stream) = (world.resource_mut::<NextId>().take(), fork_stream(world));
        let (tick, scale) = (world.resource::<SimClock>().tick, *world.resource::<GridScale>());
        note_kind(world, self.kind);
        let kind = &world.resource::<Kinds>()[self.kind];
        let at = scale.to_cm(self.at);
        let at = world.get_resource::<Grid>().map_or(at, |grid| grid.floor_for(kind.size_class()).nearest(at));
        let facing = self.facing.unwrap_or(unit_at(stream.gen_range(0.0..std::f32::consts::TAU)));
        let (faction, mut brain) = (Faction::named(&kind.faction), Brain::new(at, tick));
        match self.knowledge {
            Knowledge::Searching(place) => {
                (brain.state, brain.reason, brain.last_known) = (EnemyState::Search, Reason::Wave, scale.to_cm(place));
            }
            Knowledge::Alert if world.contains_resource::<SensesOn>() => {
                let timid = world.resource::<Behaviours>().style_of(kind).flees;
                set_off_at_once(world, &mut brain, faction, timid);
            }
            _ => {}
        }
        let (goal, mut history) = (first_goal(brain.state, &brain), History::default());
        let mut body = Body { facing, ..Body::new(at, kind.radius) };
        body.shape_as(kind);
        let handling = Handling::for_kind(kind, world.get(entity));
        let body = (body, Health::full(kind.health), faction);
        if !brain.state.is_idle() {
            history.note(&brain);
            let change = StateChanged::of(entity, id, EnemyState::Wait, &brain, at, goal, &scale);
            engine::write(&mut world.resource_mut::<Messages<StateChanged>>(), change);
        }
        let enemy = Enemy { kind: self.kind, alert: self.knowledge == Knowledge::Alert };
        let mind = (
            brain,
            Plan::toward(goal),
            Walk::from_tick(tick),
            Route::default(),
            PursuitMemory::default(),
            Memories::default(),
            Awareness::default(),
            Inquiry::default(),
        );
        world.entity_mut(entity).insert((id, enemy, body, mind, history, stream));
        handling.into_iter().for_each(|handling| _ = world.entity_mut(entity).insert(handling));
    }
}

/// An alert enemy goes for the nearest hostile player or target without waiting for its first look.
fn set_off_at_once(world: &World, brain: &mut Brain, faction: Faction, timid: bool) {
    let (alliances, at) = (world.resource::<Alliances>(), brain.last_known);
    let hostile = world.resource::<Targets>().iter().filter(|target| alliances.are_hostile(faction, target.faction));
    if let Some(target) = hostile.min_by(|a, b| at.distance(a.position).total_cmp(&at.distance(b.position)))
        && let Some((Next::State(state), reason)) =
            machine::next(brain.state, &Facts { clue: Some(Reason::Alert), timid, ..default() })
    {
        (brain.state, brain.reason) = (state, reason);
        (brain.target, brain.last_known, brain.senses_target) = (Some(target.handle), target.position, true);
    }
}

/// Marks a spawn of an unknown kind. The entity lasts to the end of the frame, because the host's own commands on it
/// are still queued, and would panic if it were gone.
#[derive(Component)]
pub(super) struct Refused;

pub(super) fn despawn_refused(mut commands: Commands, refused: Query<Entity, With<Refused>>) {
    for entity in &refused {
        commands.queue(move |world: &mut World| engine::despawn_with_children(world, entity));
    }
}

fn queue_spawn<'a>(commands: &'a mut Commands, name: &str, at: Vec2, knowledge: Knowledge) -> EntityCommands<'a> {
    let (name, entity) = (name.to_owned(), commands.spawn_empty().id());
    commands.queue(move |world: &mut World| {
        let Some(kinds) = world.get_resource::<Kinds>() else {
            return error!("enemies need PursuitPlugin or IdleBehaviorPlugin");
        };
        match kinds.id(&name) {
            _ if world.get_entity(entity).is_err() => {}
            Some(kind) => {
                let place = world.resource::<GridScale>().lift(at, 0.0);
                world.entity_mut(entity).insert(Transform::from_translation(place));
                NewEnemy { kind, at, knowledge, facing: None }.build(world, entity);
            }
            None => {
                error!("there is no enemy kind `{name}`: add it with `Kinds::define`");
                world.entity_mut(entity).insert(Refused);
            }
        }
    });
    commands.entity(entity)
}
