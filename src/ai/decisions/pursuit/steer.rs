//! Turns each aware enemy's state and style into a move request.

use std::cell::Cell;

use bevy::{
    ecs::{entity::Entities, system::SystemParam},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    Studies,
    shooting::{better_spot, spot_across},
};
use crate::{
    ai::{
        decisions::{
            Behaviours, Brain, Chase, EnemyState, Plan, Style,
            chase::{Components, LineWalk},
            custom::Memories,
            inquiry,
            plan::{DueQuery, due_walkers},
            styles,
        },
        locomotion::{Aim, MoveRequest, Navigation, REPLAN_PERIOD, SELDOM, Walker, WalkerItem},
        math::prefetch,
        perception::{SenseSettings, Surroundings, TargetIndex, Vicinity},
        sim::{TargetSnapshot, Workers},
        world::Kind,
    },
    platform::engine,
};

/// Within so many centimetres of its target, a hunter plans again once in so many ticks. It does at each waypoint too.
const PERIODS: [(f32, u32); 5] =
    [(200.0, 1), (1200.0, REPLAN_PERIOD), (FAR, 8), (2.0 * FAR, SELDOM), (f32::INFINITY, 96)];
const FAR: f32 = 2000.0;
/// Farther off than this, one that only takes the route plans half as often. In centimetres.
const CLOSE: f32 = 400.0;
/// So many hunters are fetched together.
const FEW: usize = 32;
/// A target this near is within reach, in centimetres.
const ARMS_LENGTH: f32 = 12.0;

/// What a hunter remembers between plans.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PursuitMemory {
    pub(crate) line: Option<LineWalk>,
    /// It has chosen its part in its pack's attack.
    #[serde(default)]
    pub(in crate::ai::decisions) has_flanked: bool,
}

impl PursuitMemory {
    /// What is left after a change of state. A hunt has one flank, however often the target is lost and found.
    pub(in crate::ai::decisions) fn on_entering(&self, state: EnemyState) -> Self {
        let hunts_on = state.is_aware() || matches!(state, EnemyState::Search | EnemyState::Stunned);
        Self { has_flanked: self.has_flanked && hunts_on, line: None }
    }
}

#[derive(SystemParam)]
pub(in crate::ai::decisions) struct Steering<'w, 's> {
    surroundings: Surroundings<'w, 's>,
    navigation: Navigation<'w>,
    target_index: Res<'w, TargetIndex>,
    studies: Res<'w, Studies>,
    components: Components<'w, 's>,
    senses: Res<'w, SenseSettings>,
}

type Hunter = (Walker, &'static Brain, &'static mut Plan, &'static mut PursuitMemory, &'static mut Memories);

pub(in crate::ai::decisions) fn steer(
    mut hunters: ParamSet<(DueQuery, Query<Hunter>)>,
    steering: Steering,
    (behaviours, workers, entities): (Res<Behaviours>, Res<Workers>, &Entities),
) {
    let styles: Vec<(&Kind, &Style)> =
        steering.surroundings.kinds.iter().map(|(.., kind)| (kind, behaviours.style_of(kind))).collect();
    let clock = *steering.navigation.clock;
    let is_steered = |state: EnemyState| !state.is_idle() && !state.is_ordered() && state != EnemyState::Stunned;
    let due = due_walkers(&hunters.p0(), clock.tick, |brain| is_steered(brain.state));
    let hunters = hunters.p1();
    workers.share(due.chunks(workers.batch_size(due.len())), |batch| {
        // Those who are due lie scattered in memory, so all that a few of them need is asked for at once.
        let (mut few, mut lookups) = (Vec::with_capacity(FEW), Vec::with_capacity(FEW));
        for batch in batch.chunks(FEW) {
            std::hint::black_box(batch.iter().filter(|&&entity| engine::exists(entities, entity)).count());
            few.clear();
            for &entity in batch {
                // SAFETY: `due` names each entity once, so nothing else has it.
                if let Ok(hunter) = unsafe { hunters.get_unchecked(entity) } {
                    hunter.0.prefetch();
                    prefetch(hunter.1);
                    prefetch(&*hunter.2);
                    prefetch(&*hunter.3);
                    few.push(hunter);
                }
            }
            let fields = &*steering.navigation.fields;
            lookups.extend(few.iter().filter_map(|(walker, ..)| walker.route.lookup(walker.body.position, fields)));
            lookups.drain(..).for_each(|lookup| _ = lookup.prefetch());
            for (walker, brain, plan, memory, memories) in &mut few {
                let (kind, style) = styles[walker.enemy.kind.index()];
                steering.plan(walker, (brain, plan, memory), kind, style, |chase| {
                    style.aim(chase, memories, &kind.pursuit)
                });
            }
        }
    });
}

impl Steering<'_, '_> {
    #[inline]
    fn plan(
        &self,
        walker: &mut WalkerItem,
        (brain, plan, memory): (&Brain, &mut Plan, &mut Mut<PursuitMemory>),
        kind: &Kind,
        &Style { flees, is_own, .. }: &Style,
        style: impl FnOnce(&Chase) -> Aim,
    ) {
        if !brain.state.is_aware() && brain.state != EnemyState::Directed {
            return inquiry::steer(walker, (brain, plan), &self.senses, &self.navigation);
        }
        let (clock, position) = (*self.navigation.clock, walker.body.position);
        // An enemy that does not sense its target is never told where that really is.
        let sensed = brain.sensed_id().and_then(|target| self.target_index.get(target));
        let query = self.navigation.query(walker, kind.speed, true);
        let chase = Chase {
            position,
            velocity: walker.body.velocity,
            speed: kind.speed * walker.body.speed_factor.max(0.0),
            prey_position: sensed.map_or(brain.last_known, |target| target.position),
            prey_velocity: sensed.map_or(Vec2::ZERO, |target| target.velocity),
            around: Vicinity::of(Some(&self.surroundings), walker.entity, *walker.id, &walker.body),
            clock,
            line: Cell::new(memory.line),
            query: Some(query),
            // Enemies that fight each other are too many to have a field each.
            target: sensed.map(|target| target.handle.id).filter(|&id| self.navigation.targets.index_of(id).is_some()),
            habits: sensed.and_then(|target| self.studies.habits.get(&target.handle.id)),
            prey: brain.target(),
            components: Some(&self.components),
        };
        let distance = chase.position.distance(chase.prey_position);
        let is_touching = |target: &TargetSnapshot| distance <= walker.body.radius + target.radius;
        let aim = match brain.state {
            EnemyState::Flee if flees => style(&chase),
            EnemyState::Flee => styles::evade(&chase),
            EnemyState::Attack if kind.range > 0.0 && (flees || !is_own) => {
                return self.hold_range(walker, plan, &chase, kind.range);
            }
            // Only players and targets hold a body off, so it would walk on into another enemy.
            EnemyState::Attack if chase.target.is_none() && sensed.is_some_and(is_touching) => {
                walker.body.facing = (chase.prey_position - position).normalize_or(walker.body.facing);
                Aim::Toward(position)
            }
            _ if sensed.is_none() => Aim::GoTo(brain.last_known),
            // A timid kind that a decision has made bold has no style for pursuing.
            _ if flees => Aim::Route,
            _ => {
                let across = (kind.range > 0.0 && !is_own).then(|| spot_across(&chase, kind.range)).flatten();
                across.map_or_else(|| style(&chase), Aim::Toward)
            }
        };
        let mut request = MoveRequest::to(chase.prey_position).chasing(aim, chase.target);
        request = match (brain.state, sensed) {
            (EnemyState::Flee, _) => request.yielding(),
            (EnemyState::Attack, _) => request.within(f32::MAX),
            (_, target) => request.within(target.map_or(0.0, |it| walker.body.radius + it.radius + ARMS_LENGTH)),
        };
        let period = match brain.state {
            EnemyState::Flee => 2 * REPLAN_PERIOD,
            _ => PERIODS.into_iter().find(|(within, _)| distance < *within).map_or(1, |(_, ticks)| ticks),
        };
        let period = match aim {
            Aim::GoTo(_) => period.max(REPLAN_PERIOD),
            Aim::Blindly(_) if !walker.walk.has_left_its_line() => 1,
            // Its route comes from a field, which is not redone any sooner.
            Aim::Route if period < SELDOM && distance > CLOSE => 2 * period,
            _ => period,
        };
        walker.go(request, period, &self.navigation);
        plan.goal = walker.walk.heading;
        let line = chase.line.get().filter(|_| !walker.walk.has_left_its_line());
        if line != memory.line {
            memory.line = line;
        }
    }

    /// A shooter finishes the step back that it has begun, and makes room meanwhile.
    fn hold_range(&self, walker: &mut WalkerItem, plan: &mut Plan, chase: &Chase, range: f32) {
        let (from, target, is_held_up) = (chase.position, chase.prey_position, walker.walk.is_held_up(0.0));
        let is_still_good = |spot: &Vec2| spot.distance(from) > 1.0 && spot.distance(target) > from.distance(target);
        let begun = plan.goal.filter(|_| walker.intent.speed > 0.0).filter(is_still_good);
        plan.goal = if is_held_up { None } else { begun.or_else(|| better_spot(chase, range)) };
        if let Some(spot) = plan.goal {
            walker.go(MoveRequest::to(spot).yielding(), 2 * REPLAN_PERIOD, &self.navigation);
        } else {
            walker.body.facing = (target - from).normalize_or(walker.body.facing);
            // Behind a crowd, it does not try again at once.
            walker.stand(if is_held_up { 30 } else { 2 } * REPLAN_PERIOD, chase.clock);
        }
    }
}
