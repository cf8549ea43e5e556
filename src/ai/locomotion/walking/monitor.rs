//! The progress monitor. As a walker's [`Progress`] falls behind, it:
//!
//! 1. waits its turn;
//! 2. plans again: by route if it went blindly, and round the jam if that is sooner ([`jams`](super::jams));
//! 3. at the head of its queue, pushes through along a [`RecoveryPath`], with avoidance off;
//! 4. reports that it is blocked, and keeps trying.

use std::ops::ControlFlow;

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Navigation, Walk, progress::Progress, walker::AT_POINT};
use crate::{
    ai::{
        locomotion::{Body, Handling, Intent, desired::OUTWEIGHS},
        math::direction_2d,
        nav::{Bystander, Firmness, RecoveryPath, RecoveryQuery, Route},
        sim::{Neighbour, SimClock, SimId, TargetSnapshot},
    },
    platform::engine::item,
};

/// The time between two looks at every walker, in seconds.
const PERIOD: f32 = 0.1;
/// The delays at which a walker gives up a blind line, and at which it pushes through. In seconds.
pub(super) const TRY_ROUTE_AFTER: f32 = 1.0;
const PUSH_AFTER: f32 = 3.0;
/// One that falls this far behind at a run is being led round in circles. In seconds.
const LED_ROUND_AFTER: f32 = 9.0;
/// It then steps onto its goal's track, and waits there for so many seconds.
const AMBUSH: f32 = 1.5;
/// It heads for its goal, and is not circling on purpose, if the cosine of the goal's bearing is above this.
const HEAD_ON: f32 = 0.7;
/// One that is in a queue is looked at again after so many seconds.
const RESPITE: f32 = 1.3;
/// One that loses so many seconds before it has walked as many of a detour is hemmed in, and goes to the next step.
const GETAWAY: f32 = 0.5;
/// A detour is also given up by one that has not gone this far in a respite, in centimetres.
const STILL: f32 = 10.0;
/// The one ahead is within `GAP`, has its front `AHEAD` nearer, and has a goal within `SAME_GOAL`. In centimetres.
const GAP: f32 = 25.0;
const AHEAD: f32 = 4.0;
const SAME_GOAL: f32 = 200.0;
/// A recovery path leads a second's walk on, and at least past a body of the walker's size, up to `LONGEST_PUSH`. Then
/// it goes `SPARE` more. In centimetres.
const LONGEST_PUSH: f32 = 300.0;
const SPARE: f32 = 60.0;
/// The most recovery searches in one look, and the most corners of a route that each considers.
const MOST_SEARCHES: usize = 3;
const MOST_CORNERS: usize = 16;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Monitored {
    entity: Entity,
    id: &'static SimId,
    body: &'static Body,
    intent: &'static Intent,
    handling: Option<&'static Handling>,
    walk: &'static mut Walk,
    route: &'static mut Route,
}

pub(super) fn is_due(clock: Res<SimClock>) -> bool {
    clock.tick.is_multiple_of(clock.period(PERIOD))
}

pub(super) fn monitor(mut walkers: Query<Monitored>, navigation: Navigation) {
    let (clock, mut overdue) = (*navigation.clock, Vec::new());
    let seconds = clock.period(PERIOD) as f32 * clock.dt;
    walkers.iter_mut().for_each(|mut it| {
        if it.is_overdue(navigation.free_speed(it.body, it.intent), seconds) {
            overdue.push((it.walk.progress.delay, *it.id, it.entity));
        }
    });
    overdue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

    let mut searches = 0..MOST_SEARCHES;
    for (.., entity) in overdue {
        let Ok(it) = walkers.get(entity) else { continue };
        let (at, speed) = (it.body.position, navigation.free_speed(it.body, it.intent));
        let is_in_line = it.is_in_line(&walkers, &navigation);
        let pushes = !is_in_line && it.walk.may_push;
        if pushes && searches.next().is_none() {
            continue;
        }
        let recovery = pushes.then(|| it.find_recovery(speed, &walkers, &navigation)).flatten();
        let Ok(mut it) = walkers.get_mut(entity) else { continue };
        if is_in_line {
            if it.walk.progress.gone(at) < STILL {
                it.route.leave_detour();
            }
            it.walk.progress.begin_late(at, speed, PUSH_AFTER - RESPITE);
        } else {
            it.walk.start_over(at, clock.tick);
            it.walk.progress.has_failed = recovery.is_none();
            it.route.begin_recovery(recovery);
        }
    }
}

impl item!(MonitoredItem<'_>) {
    /// Notes its progress, and returns whether it has waited long enough.
    #[inline]
    fn is_overdue(&mut self, speed: f32, seconds: f32) -> bool {
        let (Body { position: at, velocity, facing, .. }, walk) = (*self.body, self.walk.bypass_change_detection());
        let Some(goal) = walk.goal else { return false };
        if walk.has_arrived || self.intent.ignores_avoidance || self.intent.remaining(at) <= AT_POINT {
            walk.progress = Progress::from(at);
            return false;
        } else if speed <= 0.0 {
            return false;
        }
        // Time that it spends turning or gathering speed is no delay.
        let throttle = self.handling.map_or(1.0, |handling| handling.throttle(speed));
        walk.progress.note(at, velocity.dot(facing) / throttle, speed, seconds * throttle);
        let is_hemmed_in = walk.progress.delay > GETAWAY
            && std::mem::take(&mut walk.has_turned_off)
            && self.route.turn_back(at, speed * GETAWAY);
        is_hemmed_in
            || walk.progress.is_held_up(PUSH_AFTER)
            || (walk.progress.delay > LED_ROUND_AFTER && direction_2d(at, goal).dot(facing) > HEAD_ON)
    }
}

impl item!(MonitoredReadOnlyItem<'_>) {
    /// Whether a neighbour is ahead of it on the way to the same place, and no giant stands on it.
    fn is_in_line(&self, walkers: &Query<Monitored>, navigation: &Navigation) -> bool {
        let Body { position, radius, facing, .. } = *self.body;
        let left = |it: &MonitoredReadOnlyItem, goal: Vec2| {
            let is_under_way = it.intent.speed > 0.0 && !it.walk.has_arrived;
            let at = it.body.position;
            (if is_under_way { it.intent.remaining(at) } else { at.distance(goal) }) - it.body.radius
        };
        let is_ahead = |other: MonitoredReadOnlyItem| {
            let has_claim = other.intent.has_priority || (other.intent.speed > 0.0 && !self.intent.has_priority);
            let is_in_front = (other.body.position - position).dot(facing) > 0.0;
            let is_nearer = |(own, theirs): (Vec2, Vec2)| {
                own.distance(theirs) < SAME_GOAL && left(&other, own) < left(self, own) - AHEAD
            };
            has_claim
                && is_in_front
                && !other.body.is_fixed
                && self.walk.goal.zip(other.walk.goal).is_some_and(is_nearer)
        };
        let is_run_over = |other: &Neighbour| {
            other.radius > 2.0 * radius && position.distance(other.position) < other.radius - radius / 4.0
        };
        navigation.crowd.any_near(position, radius + GAP, |other| walkers.get(other.entity).is_ok_and(is_ahead))
            && !navigation.crowd.any_near(position, 0.0, is_run_over)
    }

    fn find_recovery(&self, speed: f32, walkers: &Query<Monitored>, navigation: &Navigation) -> Option<RecoveryPath> {
        let (body, goal, grid, clock) = (self.body, self.walk.goal?, navigation.mesh.grid(), *navigation.clock);
        let next = self.intent.target;
        let mut route = vec![body.position];
        route.extend(self.route.points_from(next, &navigation.fields).take(1 + MOST_CORNERS));
        // A style may aim only a part of the way that it means to go.
        if route.len() == 2 && self.intent.beyond > 0.0 && grid.floor_for(body.size_class()).has_line(next, goal) {
            route.push(goal);
        }
        let is_led_round = !self.walk.progress.is_crawling;
        let ends_at_goal = route[route.len() - 1].distance(goal) < SPARE;
        let near_enough = if ends_at_goal && !is_led_round { self.walk.near_enough } else { 0.0 };
        let obstacles = &self.obstacles(goal, walkers, navigation);
        let query = RecoveryQuery { grid, body: body.footprint(), speed, route: &route, near_enough, obstacles };
        let gain = speed.clamp((2.0 * body.radius).min(LONGEST_PUSH), LONGEST_PUSH) + SPARE;
        let path = RecoveryPath::find(&query, gain, clock)?;
        Some(if is_led_round { path.lingering((AMBUSH / clock.dt) as u32) } else { path })
    }

    /// The neighbours that would not yield, even to a walker that ignores avoidance.
    fn obstacles(&self, goal: Vec2, walkers: &Query<Monitored>, navigation: &Navigation) -> Vec<Bystander> {
        let (at, reach) = (self.body.position, RecoveryPath::reach(self.body.footprint()));
        let is_goal = |it: &TargetSnapshot| it.position.distance(goal) < it.radius + it.velocity.length() * PERIOD;
        let mut obstacles: Vec<_> = (navigation.targets.iter())
            .filter(|it| !is_goal(it) && it.position.distance(at) < reach + it.radius)
            .map(|it| Bystander { position: it.position, radius: it.radius, firmness: Firmness::Solid })
            .collect();
        navigation.crowd.visit_near(at, reach, |other| {
            let body = walkers.get(other.entity).ok().map(|other| other.body);
            let stays = |body: &&Body| body.is_fixed || body.mass >= OUTWEIGHS * self.body.mass;
            let obstacle = |&Body { position, radius, is_fixed, .. }| Bystander {
                position,
                radius,
                firmness: if is_fixed { Firmness::Fixed } else { Firmness::Heavy },
            };
            obstacles.extend(body.filter(|_| other.id != *self.id).filter(stays).map(obstacle));
            ControlFlow::Continue(())
        });
        obstacles
    }
}
