//! What a host may do to an enemy.

use bevy::prelude::*;

use super::{
    Brain, EnemyState, StateChanged,
    enter::Entrant,
    machine::{self, Facts, Next},
};
use crate::{
    ai::{
        locomotion::{Body, Intent, Walk},
        sim::{SimClock, sealed::Sealed},
        world::GridScale,
    },
    platform::engine::{self, Messages},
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

    /// Has it stand still for this long, as for the wind-up of an attack. It still senses, and changes state.
    fn halt(&mut self, seconds: f32) -> &mut Self;

    /// Sends it to search a place, in world units, unless it is hunting, fleeing or stunned. Afterwards it goes
    /// back to its order or its idling.
    fn search(&mut self, place: Vec2) -> &mut Self;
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

    fn halt(&mut self, seconds: f32) -> &mut Self {
        queue(self, move |world, entity| (seconds > 0.0).then(|| halt(world, entity, seconds))?)
    }

    fn search(&mut self, place: Vec2) -> &mut Self {
        queue(self, move |world, entity| place.is_finite().then(|| search(world, entity, place))?)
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

fn stun(world: &mut World, entity: Entity, seconds: f32) -> Option<()> {
    let (clock, scale) = (*world.get_resource::<SimClock>()?, *world.get_resource::<GridScale>()?);
    let mut query = world.query::<Entrant>();
    let mut enemy = query.get_mut(world, entity).ok()?;
    let brain = enemy.brain.bypass_change_detection();
    let earlier = if brain.state == EnemyState::Stunned { brain.until } else { 0 };
    brain.until = earlier.max(clock.after(seconds));
    if let Some((Next::State(state), reason)) = machine::next(brain.state, &Facts { stunned: true, ..default() }) {
        let change = enemy.enter(state, reason, None, clock.tick, &scale);
        engine::write(&mut world.resource_mut::<Messages<StateChanged>>(), change);
    }
    Some(())
}

fn search(world: &mut World, entity: Entity, place: Vec2) -> Option<()> {
    let (tick, scale) = (world.get_resource::<SimClock>()?.tick, *world.get_resource::<GridScale>()?);
    let mut query = world.query::<Entrant>();
    let mut enemy = query.get_mut(world, entity).ok()?;
    if let Some((Next::State(state), reason)) = machine::next(enemy.brain.state, &Facts { sent: true, ..default() }) {
        enemy.brain.last_known = scale.to_cm(place);
        let change = enemy.enter(state, reason, Some(scale.to_cm(place)), tick, &scale);
        engine::write(&mut world.resource_mut::<Messages<StateChanged>>(), change);
    }
    Some(())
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
