//! What a host may do to an enemy.

use bevy::{ecs::system::RunSystemOnce, prelude::*};

use super::{
    Asleep, Brain, EnemyState, NewEnemy,
    enter::{Entrant, EntrantItem, Occasion},
    machine::{self, Facts, Next},
};
use crate::ai::{
    locomotion::{Body, Crossing, Intent, Walk, enter_nearest},
    perception::{Awareness, Sense, Stimulus},
    sim::{Handle, SimClock, identify, sealed::Sealed},
    world::{GridScale, Hierarchy},
};

/// Acts on an enemy from `commands.entity(enemy)`. Each does nothing to an entity that is gone, or
/// that is not an enemy.
pub trait AiCommands: Sealed {
    /// Throws it by `offset`, in world units, over about a fifth of a second. Walls stop it. Pushes
    /// add up, to ten cells at most. This also works on any other [`Body`].
    fn push(&mut self, offset: Vec2) -> &mut Self;

    /// Puts it in [`EnemyState::Stunned`] at once, for at least this long. Then it goes back to its
    /// hunt, its order or its idling. A shorter stun never ends a longer one.
    fn stun(&mut self, seconds: f32) -> &mut Self;

    /// As [`Self::stun`], but it is [`Asleep`]: it wakes when it loses health or is hit, and knows nothing of a hit
    /// that was reported before.
    fn sleep(&mut self, seconds: f32) -> &mut Self;

    /// Has it stand still for this long, as for the wind-up of an attack. It still senses, and changes state.
    fn halt(&mut self, seconds: f32) -> &mut Self;

    /// Sends it to search a place, in world units, unless it is hunting, fleeing or stunned. Afterwards it goes
    /// back to its order or its idling.
    fn search(&mut self, place: Vec2) -> &mut Self;

    /// Reports a hit that came from a place, in world units. Unless it senses a target, it searches there from its
    /// next look, or flees from there if it is afraid. Its [`Health`](crate::Health) is yours to lower.
    fn hit_from(&mut self, place: Vec2) -> &mut Self;

    /// Tells it where a hostile target is now. Unless it senses one, it hunts that from its next look, as if called.
    fn tell(&mut self, target: Entity) -> &mut Self;

    /// Sends a player, a target or any [`Body`] through the [`Link`](crate::Link) whose end it stands at, if there is
    /// one. Hunters who sense it follow. Enemies cross by themselves.
    fn cross_link(&mut self) -> &mut Self;

    /// Ends its [`Crossing`] in the next tick.
    fn finish_crossing(&mut self) -> &mut Self;

    /// Makes it a new enemy of its kind, at a point in world units, so that a pool can use its entity again. It has a new
    /// id, full health, and no memory or order. Your own components and its children stay.
    fn reset_enemy(&mut self, at: Vec2) -> &mut Self;
}

impl AiCommands for EntityCommands<'_> {
    fn push(&mut self, offset: Vec2) -> &mut Self {
        queue(self, move |world, entity| {
            let unit = world.get_resource::<GridScale>()?.units_per_cm();
            world.get_mut::<Body>(entity).map(|mut body| body.push(offset / unit))
        })
    }

    fn stun(&mut self, seconds: f32) -> &mut Self {
        queue(self, move |world, entity| (seconds > 0.0).then(|| stun(world, entity, seconds))?)
    }

    fn sleep(&mut self, seconds: f32) -> &mut Self {
        queue(self, move |world, entity| (seconds > 0.0).then(|| sleep(world, entity, seconds))?)
    }

    fn halt(&mut self, seconds: f32) -> &mut Self {
        queue(self, move |world, entity| (seconds > 0.0).then(|| halt(world, entity, seconds))?)
    }

    fn search(&mut self, place: Vec2) -> &mut Self {
        queue(self, move |world, entity| place.is_finite().then(|| search(world, entity, place))?)
    }

    fn hit_from(&mut self, place: Vec2) -> &mut Self {
        queue(self, move |world, entity| place.is_finite().then(|| hit_from(world, entity, place))?)
    }

    fn tell(&mut self, target: Entity) -> &mut Self {
        queue(self, move |world, entity| tell(world, entity, target))
    }

    fn cross_link(&mut self) -> &mut Self {
        queue(self, enter_nearest)
    }

    fn reset_enemy(&mut self, at: Vec2) -> &mut Self {
        queue(self, move |world, entity| NewEnemy::like(world.get(entity)?, at).respawn(world, entity))
    }

    fn finish_crossing(&mut self) -> &mut Self {
        queue(self, |world, entity| {
            let tick = world.get_resource::<SimClock>()?.tick;
            world.get_mut::<Crossing>(entity).map(|mut crossing| crossing.ends_at = Some(tick))
        })
    }
}

fn queue<'a, 'b>(
    commands: &'a mut EntityCommands<'b>,
    act: impl FnOnce(&mut World, Entity) -> Option<()> + Send + 'static,
) -> &'a mut EntityCommands<'b> {
    let entity = commands.id();
    commands.commands().queue(move |world: &mut World| _ = act(world, entity));
    commands
}

/// Acts on an enemy that may change state at once.
fn with_entrant(
    world: &mut World,
    entity: Entity,
    act: impl Fn(&mut EntrantItem, &mut Occasion) + Send + Sync + 'static,
) -> Option<()> {
    // Only an app with the plugins has brains, and all that an occasion needs.
    world.get::<Brain>(entity)?;
    let system = move |mut enemies: Query<Entrant>, mut occasion: Occasion| {
        enemies.get_mut(entity).into_iter().for_each(|mut enemy| act(&mut enemy, &mut occasion));
    };
    world.run_system_once(system).ok()
}

fn stun(world: &mut World, entity: Entity, seconds: f32) -> Option<()> {
    let until = world.get_resource::<SimClock>()?.after(seconds);
    world.get_mut::<Asleep>(entity).into_iter().for_each(|mut it| it.stunned_until = it.stunned_until.max(until));
    knock_out(world, entity, seconds)
}

fn sleep(world: &mut World, entity: Entity, seconds: f32) -> Option<()> {
    let (brain, mut asleep) = (world.get::<Brain>(entity)?, Asleep::with(world.get(entity)?));
    if brain.state == EnemyState::Stunned {
        asleep.stunned_until = world.get::<Asleep>(entity).map_or(brain.until, |old| old.stunned_until);
    }
    world.entity_mut(entity).insert(asleep).get_mut::<Awareness>()?.drop_report();
    knock_out(world, entity, seconds)
}

fn knock_out(world: &mut World, entity: Entity, seconds: f32) -> Option<()> {
    with_entrant(world, entity, move |enemy, occasion| {
        let brain = enemy.brain.bypass_change_detection();
        let earlier = if brain.state == EnemyState::Stunned { brain.until } else { 0 };
        brain.until = earlier.max(occasion.clock.after(seconds));
        if let Some((Next::State(state), reason)) = machine::next(brain.state, &Facts { stunned: true, ..default() }) {
            enemy.enter(state, reason, None, occasion);
        }
    })
}

fn search(world: &mut World, entity: Entity, place: Vec2) -> Option<()> {
    with_entrant(world, entity, move |enemy, occasion| {
        if let Some((Next::State(state), reason)) = machine::next(enemy.brain.state, &Facts { sent: true, ..default() })
        {
            let place = occasion.scale.to_cm(place);
            enemy.brain.last_known = place;
            enemy.enter(state, reason, Some(place), occasion);
        }
    })
}

fn hit_from(world: &mut World, entity: Entity, place: Vec2) -> Option<()> {
    let (tick, at) = (world.get_resource::<SimClock>()?.tick, world.get_resource::<GridScale>()?.to_cm(place));
    world.get_mut::<Asleep>(entity).into_iter().for_each(|mut asleep| asleep.health = f32::MAX);
    world.get_mut::<Awareness>(entity).map(|mut awareness| awareness.report(Stimulus::new(Sense::Harm, at, tick)))
}

fn tell(world: &mut World, entity: Entity, target: Entity) -> Option<()> {
    let (tick, placed) = (world.get_resource::<SimClock>()?.tick, || world.position_of(target));
    let at = world.get::<Body>(target).map(|body| body.position).or_else(placed).filter(|at| at.is_finite())?;
    let source = Some(Handle { id: identify(world, target)?, entity: target });
    let told = Stimulus { source, ..Stimulus::new(Sense::Told, at, tick) };
    world.get_mut::<Awareness>(entity).map(|mut awareness| awareness.report(told))
}

fn halt(world: &mut World, entity: Entity, seconds: f32) -> Option<()> {
    let until = world.get_resource::<SimClock>()?.after(seconds);
    let until = {
        let mut brain = world.get_mut::<Brain>(entity)?;
        let brain = brain.bypass_change_detection();
        brain.halted_until = brain.halted_until.max(until);
        brain.halted_until
    };
    world.get_mut::<Walk>(entity)?.replan_at = until;
    *world.get_mut::<Intent>(entity)? = Intent::HALTED;
    Some(())
}
