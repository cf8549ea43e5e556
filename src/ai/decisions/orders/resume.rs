//! Reads what an enemy is in the middle of, orders included, and has a new one take that up.

use bevy::prelude::*;

use super::Order;
use crate::{
    ai::{
        decisions::{Asleep, Brain, EnemyState, History, Plan, StateChanged, enter::first_goal},
        locomotion::{Body, Walk},
        sim::{Handle, SimClock, SimId},
        world::{Enemy, GridScale},
    },
    platform::engine::{self, Messages},
};

/// The gist of a mind, which means the same under any rules. Routes and flanks are planned afresh.
pub(crate) struct Mind {
    pub(crate) state: EnemyState,
    pub(crate) alert: bool,
    pub(crate) target: Option<Handle>,
    /// Where it strolls, stares or searches, or last knew a target that it no longer senses to be.
    pub(crate) goal: Option<Vec2>,
    /// The tick on which its idle action or stun ends.
    pub(crate) until: u32,
    pub(crate) halted_until: u32,
    pub(crate) is_asleep: bool,
}

impl Mind {
    pub(crate) fn of(enemy: EntityRef) -> Option<Self> {
        let brain = enemy.get::<Brain>()?;
        let goal = match brain.state {
            EnemyState::ShortPatrol | EnemyState::Return => enemy.get::<Plan>()?.goal,
            state if state.is_inquiring() => Some(brain.last_known),
            state => (state.is_aware() && !brain.senses_target).then_some(brain.last_known),
        };
        let is_timed = brain.state.is_idle() || brain.state == EnemyState::Stunned;
        Some(Self {
            state: brain.state,
            alert: enemy.get::<Enemy>()?.alert,
            target: brain.target.filter(|_| brain.state.is_aware()),
            goal,
            until: if is_timed { brain.until } else { 0 },
            halted_until: brain.halted_until,
            is_asleep: enemy.contains::<Asleep>(),
        })
    }

    /// For an enemy that has just appeared, unaware.
    pub(crate) fn resume(self, world: &mut World, entity: Entity) -> Option<()> {
        let (tick, scale) = (world.resource::<SimClock>().tick, *world.resource::<GridScale>());
        let (id, at) = (*world.get::<SimId>(entity)?, world.get::<Body>(entity)?.position);
        let target_at = self.target.and_then(|target| world.get::<Body>(target.entity)).map(|body| body.position);
        let target = self.target.filter(|_| self.state.is_aware());
        let brain = Brain {
            state: self.state,
            until: self.until,
            halted_until: self.halted_until,
            target,
            senses_target: target.is_some() && self.goal.is_none(),
            ..Brain::new(self.goal.or(target_at).unwrap_or(at), tick)
        };
        let goal = if matches!(self.state, EnemyState::ShortPatrol | EnemyState::Return) {
            self.goal
        } else {
            first_goal(self.state, &brain)
        };
        let mut enemy = world.entity_mut(entity);
        enemy.get_mut::<Enemy>()?.alert = self.alert;
        enemy.get_mut::<History>()?.note(&brain);
        if self.is_asleep {
            enemy.insert(Asleep::with(enemy.get()?));
        }
        // A new order would call off a search.
        if let Some(mut order) = enemy.get_mut::<Order>() {
            order.given_at = Some(tick);
        }
        enemy.insert((brain, Plan::toward(goal), Walk::from_tick(tick.max(self.halted_until))));
        let change = StateChanged::of(entity, id, EnemyState::Wait, &brain, at, goal, &scale);
        engine::write(&mut world.resource_mut::<Messages<StateChanged>>(), change);
        Some(())
    }
}
