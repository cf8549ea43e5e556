//! Turns each aware enemy's state and style into the next stretch to walk.

use std::cell::Cell;

use bevy::{
    ecs::{entity::Entities, system::SystemParam},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    Studies,
    blind::{STUCK_SECONDS, Sliding},
    flank::Flank,
    patience::Wait,
    shooting::better_spot,
};
use crate::{
    ai::{
        decisions::{
            Aim, Behaviours, Chase, EnemyState, GroupSettings, Style,
            chase::LineWalk,
            custom::Memories,
            plan::{Navigation, PlanQuery, REPLAN_PERIOD, SELDOM, Walker, WalkerItem, due_walkers},
            styles,
        },
        math::prefetch,
        nav::{PathQuery, Waypoint},
        perception::{SenseSettings, Surroundings, TargetIndex, Vicinity},
        sim::{TargetSnapshot, Targets, Workers},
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
/// This near the end of its route, a large body leans toward its target. In centimetres.
const AT_END: f32 = 20.0;
/// A searcher this near the place has seen enough of it, in centimetres.
const SEARCHED: f32 = 50.0;

/// What a hunter remembers between plans.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PursuitMemory {
    /// When a naive hunter gave up and took the route.
    pub(crate) detour_since: Option<u32>,
    pub(crate) line: Option<LineWalk>,
    sliding: Option<Sliding>,
    flank: Flank,
    #[serde(default)]
    pub(super) wait: Wait,
}

impl PursuitMemory {
    /// What is left after a change of state. A hunt has one flank and one wait, however often the target is lost and found.
    pub(in crate::ai::decisions) fn on_entering(&self, state: EnemyState) -> Self {
        let hunts_on = state.is_aware() || matches!(state, EnemyState::Search | EnemyState::Stunned);
        if hunts_on { Self { flank: self.flank.broken_off(), wait: self.wait, ..default() } } else { default() }
    }

    pub(crate) fn is_flanking(&self, tick: u32) -> bool {
        self.flank.is_under_way(tick)
    }
}

#[derive(SystemParam)]
pub(in crate::ai::decisions) struct Steering<'w, 's> {
    surroundings: Surroundings<'w, 's>,
    navigation: Navigation<'w>,
    targets: Res<'w, Targets>,
    target_index: Res<'w, TargetIndex>,
    studies: Res<'w, Studies>,
    groups: Res<'w, GroupSettings>,
    senses: Res<'w, SenseSettings>,
}

type Hunter = (Walker, &'static mut PursuitMemory, &'static mut Memories);

pub(in crate::ai::decisions) fn steer(
    mut hunters: ParamSet<(PlanQuery, Query<Hunter>)>,
    steering: Steering,
    (behaviours, workers, entities): (Res<Behaviours>, Res<Workers>, &Entities),
) {
    let styles: Vec<(&Kind, &Style)> =
        steering.surroundings.kinds.iter().map(|(.., kind)| (kind, behaviours.style_of(kind))).collect();
    let clock = *steering.navigation.clock;
    let is_steered = |state: EnemyState| state.is_aware() || matches!(state, EnemyState::Search | EnemyState::Directed);
    let due = due_walkers(&hunters.p0(), |brain, plan| plan.replan_at <= clock.tick && is_steered(brain.state));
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
                    prefetch(&*hunter.1);
                    few.push(hunter);
                }
            }
            let fields = &*steering.navigation.fields;
            lookups.extend(few.iter().filter_map(|(walker, ..)| walker.route.lookup(walker.body.position, fields)));
            lookups.drain(..).for_each(|lookup| _ = lookup.prefetch());
            for (walker, memory, memories) in &mut few {
                let (kind, style) = styles[walker.enemy.kind.index()];
                steering.plan(walker, memory, kind, style.flees, |chase| style.aim(chase, memories, &kind.pursuit));
            }
        }
    });
}

impl Steering<'_, '_> {
    #[inline]
    fn plan(
        &self,
        walker: &mut WalkerItem,
        memory: &mut Mut<PursuitMemory>,
        kind: &Kind,
        flees: bool,
        style: impl FnOnce(&Chase) -> Aim,
    ) {
        let (brain, clock, position) = (walker.brain, *self.navigation.clock, walker.body.position);
        if let Some(turn) = walker.route.along_recovery(position, clock.tick) {
            // A shooter that stopped at its first glimpse round a corner would be pushed back behind it.
            let is_glimpse = || kind.range > 0.0 && !self.navigation.mesh.grid().can_walk(position, brain.last_known);
            if brain.state != EnemyState::Attack || is_glimpse() {
                return walker.push_through(turn, kind.speed, clock);
            }
            walker.route.leave_recovery();
        }
        // An enemy that does not sense its target is never told where that really is.
        let sensed = brain.sensed_id().and_then(|target| self.target_index.get(target));
        let query = self.navigation.query(walker, kind.speed);
        let chase = Chase {
            position,
            velocity: walker.body.velocity,
            speed: kind.speed,
            prey_position: sensed.map_or(brain.last_known, |target| target.position),
            prey_velocity: sensed.map_or(Vec2::ZERO, |target| target.velocity),
            around: Vicinity::of(Some(&self.surroundings), walker.entity, *walker.id, &walker.body),
            clock,
            line: Cell::new(memory.line),
            query: Some(query),
            // Enemies that fight each other are too many to have a field each.
            target: sensed.map(|target| target.handle.id).filter(|&id| self.targets.index_of(id).is_some()),
            habits: sensed.and_then(|target| self.studies.habits.get(&target.handle.id)),
        };
        let distance = chase.position.distance(chase.prey_position);
        let flanks = brain.state == EnemyState::Pursue && kind.pack && self.groups.surround;
        if flanks && memory.is_flanking(clock.tick) && walker.seconds_without_progress(&self.navigation) > STUCK_SECONDS
        {
            memory.flank = memory.flank.broken_off();
        }
        let flank_point = if flanks { memory.flank.next_point(*walker.id, &chase, &query) } else { None };
        let is_touching = |target: &TargetSnapshot| distance <= walker.body.radius + target.radius;
        let aim = match (brain.state, flank_point) {
            (EnemyState::Search, _) if walker.plan.arrived_at.is_some() => {
                return walker.sweep_view(self.senses.search_seconds, clock);
            }
            (EnemyState::Search, _) => return walker.walk_to_goal(SEARCHED, kind.speed, &self.navigation),
            (EnemyState::Flee, _) if flees => style(&chase),
            (EnemyState::Flee, _) => styles::evade(&chase),
            (EnemyState::Attack, _) if kind.range > 0.0 => return self.hold_range(walker, &chase, kind.range),
            // Only players and targets hold a body off, so it would walk on into another enemy.
            (EnemyState::Attack, _) if chase.target.is_none() && sensed.is_some_and(is_touching) => {
                walker.body.facing = (chase.prey_position - position).normalize_or(walker.body.facing);
                return walker.walk(Some(Waypoint::last(position)), kind.speed, 1, clock);
            }
            (_, Some(point)) => Aim::GoTo(point),
            _ if sensed.is_none() => Aim::GoTo(brain.last_known),
            // A timid kind that a decision has made bold has no style for pursuing.
            _ if flees => Aim::Route,
            _ => style(&chase),
        };
        if chase.line.get() != memory.line {
            memory.line = chase.line.get();
        }
        let period = match brain.state {
            EnemyState::Flee => 2 * REPLAN_PERIOD,
            _ => PERIODS.into_iter().find(|(within, _)| distance < *within).map_or(1, |(_, ticks)| ticks),
        };
        self.follow(aim, walker, memory, (&chase, &query), period);
    }

    /// A shooter finishes the step back that it has begun, and makes room meanwhile.
    fn hold_range(&self, walker: &mut WalkerItem, chase: &Chase, range: f32) {
        let (from, target) = (chase.position, chase.prey_position);
        let is_held_up = walker.seconds_without_progress(&self.navigation) > 0.0;
        let is_still_good = |spot: &Vec2| spot.distance(from) > 1.0 && spot.distance(target) > from.distance(target);
        let begun = walker.plan.goal.filter(|_| walker.intent.speed > 0.0).filter(is_still_good);
        let spot = if is_held_up { None } else { begun.or_else(|| better_spot(chase, range)) };
        if spot.is_none() {
            walker.body.facing = (target - from).normalize_or(walker.body.facing);
        }
        walker.plan.goal = spot;
        // Behind a crowd, it does not try again at once.
        walker.walk(
            spot.map(Waypoint::last),
            chase.speed,
            if is_held_up { 30 } else { 2 } * REPLAN_PERIOD,
            chase.clock,
        );
        walker.intent.has_priority = false;
    }

    #[inline]
    fn follow(
        &self,
        aim: Aim,
        walker: &mut WalkerItem,
        memory: &mut Mut<PursuitMemory>,
        (chase, query): (&Chase, &PathQuery),
        period: u32,
    ) {
        let (clock, from) = (chase.clock, chase.position);
        // However far ahead it aims, its claim to the way in a crowd is its distance from the target.
        let straight =
            |to: Vec2| Waypoint { to, beyond: from.distance(chase.prey_position) - from.distance(to), is_last: true };
        let go_straight = |walker: &mut WalkerItem, point: Vec2, period: u32| {
            walker.route.cancel();
            walker.plan.goal = Some(point);
            // A style that aims elsewhere has its own way of spreading out.
            if point == chase.prey_position {
                walker.walk_route(straight(point), chase.speed, period, &self.navigation);
            } else {
                walker.walk(Some(straight(point)), chase.speed, period, clock);
            }
        };
        match aim {
            Aim::GoTo(point) if point.is_finite() => {
                walker.plan.goal = Some(point);
                let place = walker.destination(point, query, &self.navigation).at;
                walker.travel(place, chase.speed, period.max(REPLAN_PERIOD), query, &self.navigation);
            }
            Aim::Toward(point) if point.is_finite() => {
                if !walker.route.is_on_detour() && query.mobility.goes_straight(query.mesh.grid(), from, point) {
                    return go_straight(walker, point, period);
                }
                self.take_route(walker, chase, query, period);
                walker.plan.goal = Some(point);
            }
            Aim::Blindly(point) if point.is_finite() => {
                let held_up = walker.seconds_without_progress(&self.navigation);
                if memory.detour_since.is_none() {
                    memory.sliding = Sliding::updated(memory.sliding, chase, query, point);
                    let is_stuck = held_up > STUCK_SECONDS
                        || walker.route.is_on_detour()
                        || memory.sliding.is_some_and(|it| it.is_stuck(chase));
                    memory.detour_since = is_stuck.then_some(clock.tick);
                }
                let Some(since) = memory.detour_since else {
                    return go_straight(walker, point, 1);
                };
                let is_last = self.take_route(walker, chase, query, period).is_last;
                let is_clear = is_last && !walker.plan.is_cut_off && !walker.route.is_guessing();
                // In a crowd that holds it up, going back to its own way would only set it jostling.
                if is_clear && held_up <= 0.0 && clock.seconds_since(since) > STUCK_SECONDS {
                    (memory.detour_since, memory.line, memory.sliding) = (None, None, None);
                }
            }
            // Its route comes from a field, which is not redone any sooner.
            Aim::Route if period < SELDOM && from.distance(chase.prey_position) > CLOSE => {
                _ = self.take_route(walker, chase, query, 2 * period);
            }
            Aim::Route => _ = self.take_route(walker, chase, query, period),
            _ => {
                walker.route.cancel();
                walker.plan.goal = None;
                walker.walk(None, 0.0, period, clock);
            }
        }
    }

    /// Walks to the next waypoint on the quickest route to the target, and returns it.
    #[inline]
    fn take_route(&self, walker: &mut WalkerItem, chase: &Chase, query: &PathQuery, period: u32) -> Waypoint {
        let goal = chase.prey_position;
        let waypoint = match chase.target.and_then(|target| walker.route.toward_target(query, target, goal)) {
            Some((waypoint, falls_short)) => {
                walker.note_route(!falls_short, goal, &self.navigation);
                // The field is a few ticks old, which matters only when the last waypoint is near.
                let sees_end = waypoint.is_last && !falls_short && waypoint.to.distance_squared(query.from) < FAR * FAR;
                if sees_end { last_stretch(query, goal, waypoint) } else { waypoint }
            }
            None => {
                let place = walker.destination(goal, query, &self.navigation).at;
                walker.route.toward_place(query, place)
            }
        };
        walker.plan.goal = Some(waypoint.to);
        walker.walk_route(waypoint, chase.speed, period, &self.navigation);
        waypoint
    }
}

/// To a target that is in view. Where a large body does not fit, making straight for it could lead along a wall.
#[inline]
fn last_stretch(query: &PathQuery, goal: Vec2, by_field: Waypoint) -> Waypoint {
    let floor = query.mesh.grid().floor_for(query.mobility.clearance());
    if query.mobility.clearance().span() == 1 || floor.fits(goal) || query.from.distance(by_field.to) < AT_END {
        return Waypoint::last(goal);
    }
    Waypoint { beyond: by_field.to.distance(goal), ..by_field }
}
