//! Stuck detection for hunters and searchers. A walker in a queue waits its turn. At the head of a queue that does not
//! move, a searcher gives up, and a hunter follows a [`RecoveryPath`] with avoidance off.

use std::ops::ControlFlow;

use bevy::{ecs::query::QueryData, prelude::*};
use serde::{Deserialize, Serialize};

use super::PursuitMemory;
use crate::{
    ai::{
        decisions::{Brain, EnemyState, Plan, plan::PATIENCE},
        locomotion::{Body, Crowd, Intent, OUTWEIGHS},
        math::direction_2d,
        nav::{Firmness, NavMesh, Obstacle, RecoveryPath, RecoveryQuery, Route, RouteFields},
        perception::TargetIndex,
        sim::{Neighbour, SimClock, SimId, Targets},
        world::{Enemy, Grid, Kinds, TerrainSettings},
    },
    platform::engine::item,
};

/// On every `PERIOD`th tick, one in `SHIFTS` is looked at.
const PERIOD: u32 = 4;
const SHIFTS: u32 = 8;
/// It gets on if it goes what it could in a second, or `FAR_ENOUGH` centimetres if that is less.
const FAR_ENOUGH: f32 = 300.0;
/// One that makes less than `CRAWL` of its speed is wedged once it has not got on for `WEDGED` seconds. One that
/// has not gone twice as far in `LED_ROUND` seconds is being led round in circles, which comes to the same.
const WEDGED: f32 = 3.0;
const LED_ROUND: f32 = 11.0;
const CRAWL: f32 = 0.35;
/// It closes in if the cosine of its goal's bearing is above this.
const HEAD_ON: f32 = 0.7;
/// With less than this many centimetres to go, it is where it means to be.
const ON_THE_SPOT: f32 = 2.0;
/// How long it lies in wait then, in seconds.
const AMBUSH: f32 = 1.5;
/// A searcher that is in line has this many seconds of patience left, and a hunter `RESPITES[1]`.
const RESPITES: [f32; 2] = [1.0, 1.3];
/// A detour is given up by one who has stood within `STILL` centimetres for a respite, so many times running.
const STILL: f32 = 10.0;
const MOST_STILL: u8 = 2;
/// The one ahead is within `GAP`, has its front `AHEAD` nearer, and has a goal within `SAME_GOAL`. In centimetres.
const GAP: f32 = 25.0;
const AHEAD: f32 = 4.0;
const SAME_GOAL: f32 = 200.0;
/// A recovery path leads this much farther than counts as progress, and at least past a body of the walker's size. In
/// centimetres.
const SPARE: f32 = 60.0;
/// It ends this near to a target, which is within reach. In centimetres.
const ARMS_LENGTH: f32 = 12.0;
/// The most recovery searches in one tick, and the most corners of a route that each considers.
const MOST_SEARCHES: usize = 2;
const MOST_CORNERS: usize = 16;

/// Since when it has not got on, and from where.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wait {
    from: Vec2,
    since: u32,
    /// The same for going twice as far.
    circling: (Vec2, u32),
    /// Where it was when it was last found in line, and how often it has been found there.
    in_line_at: Vec2,
    still: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum HoldUp {
    /// A searcher that is about to give up.
    Restless,
    Wedged,
    LedRound,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Waiter {
    id: &'static SimId,
    enemy: &'static Enemy,
    brain: &'static Brain,
    body: &'static Body,
    intent: &'static Intent,
    plan: &'static mut Plan,
    memory: &'static mut PursuitMemory,
    route: &'static mut Route,
}

pub(super) fn is_due(clock: Res<SimClock>) -> bool {
    clock.tick % PERIOD == 1
}

pub(super) fn wait_or_recover(
    ids: Query<(Entity, &SimId), With<Enemy>>,
    mut enemies: Query<Waiter>,
    (mesh, fields, crowd, target_index): (Res<NavMesh>, Res<RouteFields>, Res<Crowd>, Res<TargetIndex>),
    (kinds, terrain, targets, clock): (Res<Kinds>, Res<TerrainSettings>, Res<Targets>, Res<SimClock>),
) {
    let (clock, grid, mut held_up) = (*clock, mesh.grid(), Vec::new());
    let speed_of = |body: &Body, intent: &Intent| intent.speed * body.pace_on(grid, &terrain);
    let is_on_shift = |id: &SimId| (clock.tick / PERIOD).wrapping_add(id.get()).is_multiple_of(SHIFTS);
    ids.iter().filter(|(_, id)| is_on_shift(id)).for_each(|(entity, _)| {
        if let Ok(mut it) = enemies.get_mut(entity) {
            held_up.extend(it.hold_up(speed_of(it.body, it.intent), clock).map(|hold_up| (entity, hold_up)));
        }
    });

    let is_in_line = |entity| enemies.get(entity).is_ok_and(|it| it.is_in_line(&enemies, &crowd, &kinds));
    let (in_line, mut heads): (Vec<_>, Vec<_>) = held_up.into_iter().partition(|&(entity, _)| is_in_line(entity));
    for (entity, hold_up) in in_line {
        enemies.get_mut(entity).into_iter().for_each(|mut it| it.wait_on(hold_up, clock));
    }
    // Those who cannot get to their goal are as near to it as they will be.
    let has_route = |entity| enemies.get(entity).is_ok_and(|it| !it.plan.is_cut_off);
    heads.retain(|&(entity, hold_up)| hold_up != HoldUp::Restless && has_route(entity));
    heads.sort_by_cached_key(|&(entity, _)| enemies.get(entity).ok().map(|it| (it.memory.wait.since, *it.id)));
    for (entity, hold_up) in heads.into_iter().take(MOST_SEARCHES) {
        let Ok(it) = enemies.get(entity) else { continue };
        let (body, speed, route) = (it.body, speed_of(it.body, it.intent), it.whole_route(grid, &fields));
        let target = it.brain.sensed_id().and_then(|target| target_index.get(target));
        let target = target.filter(|target| target.position.distance(route[route.len() - 1]) < SPARE);
        // One that is led round in circles steps onto its target's track, and waits there.
        let lies_in_wait = hold_up == HoldUp::LedRound && target.is_some_and(|target| target.velocity != Vec2::ZERO);
        let contact = target.filter(|_| !lies_in_wait).map(|target| body.radius + target.radius + ARMS_LENGTH);
        let (near_enough, obstacles) = (contact.unwrap_or(0.0), &it.obstacles(&enemies, &crowd, &targets));
        let gain = speed.clamp(2.0 * body.radius.min(FAR_ENOUGH / 2.0), FAR_ENOUGH) + SPARE;
        let recovery = RecoveryPath::find(
            &RecoveryQuery { grid, body: body.footprint(), speed, route: &route, near_enough, obstacles },
            gain,
            clock,
        )
        .map(|way| if lies_in_wait { way.lingering((AMBUSH / clock.dt) as u32) } else { way });
        let Ok(mut it) = enemies.get_mut(entity) else { continue };
        let (from, since) = (it.body.position, clock.tick);
        it.memory.wait = Wait { from, since, circling: (from, since), ..default() };
        it.route.begin_recovery(recovery);
        it.plan.wake(it.brain);
    }
}

/// Where a hunter or a searcher is bound in the end.
fn goal_of(brain: &Brain, plan: &Plan) -> Option<Vec2> {
    match brain.state {
        EnemyState::Pursue | EnemyState::Attack | EnemyState::Directed => Some(brain.last_known),
        EnemyState::Search => plan.goal.filter(|_| plan.arrived_at.is_none()),
        _ => None,
    }
}

impl item!(WaiterItem<'_>) {
    /// Notes how far it has got, and says what is wrong, if anything.
    fn hold_up(&mut self, speed: f32, clock: SimClock) -> Option<HoldUp> {
        let (Body { position: at, velocity, facing, .. }, state) = (*self.body, self.brain.state);
        // A style may keep its hunter at a place of its own, or have it circle.
        let is_trying = speed > 0.0 && !self.intent.ignores_avoidance && self.intent.remaining(at) > ON_THE_SPOT;
        let goal = goal_of(self.brain, &self.plan).filter(|_| is_trying && state != EnemyState::Attack);
        let closes_in = goal.is_some_and(|goal| direction_2d(at, goal).dot(facing) > HEAD_ON);
        let (wait, far_enough) = (&mut self.memory.bypass_change_detection().wait, speed.min(FAR_ENOUGH));
        // A moment without a goal in the middle of a hunt gets nobody out of a wedge: it only stops the clock.
        if goal.is_none() && matches!(state, EnemyState::Search | EnemyState::Pursue) && !self.intent.ignores_avoidance
        {
            wait.since = (wait.since + PERIOD * SHIFTS).min(clock.tick);
        } else if goal.is_none() || at.distance(wait.from) >= far_enough {
            (wait.from, wait.since) = (at, clock.tick);
        }
        if !closes_in || at.distance(wait.circling.0) >= 2.0 * far_enough {
            wait.circling = (at, clock.tick);
        }
        let is_crawling = velocity.dot(facing) < CRAWL * speed;
        let is_restless = || clock.seconds_since(self.plan.moved_at) > PATIENCE - RESPITES[0];
        if clock.seconds_since(wait.since) > WEDGED && is_crawling {
            Some(HoldUp::Wedged)
        } else if clock.seconds_since(wait.circling.1) > LED_ROUND {
            Some(HoldUp::LedRound)
        } else {
            (goal.is_some() && state == EnemyState::Search && is_restless()).then_some(HoldUp::Restless)
        }
    }

    fn wait_on(&mut self, hold_up: HoldUp, clock: SimClock) {
        if self.brain.state == EnemyState::Search {
            self.plan.moved_at = self.plan.moved_at.max(clock.ago(PATIENCE - RESPITES[0]));
        }
        if hold_up != HoldUp::Restless {
            let (wait, at) = (&mut self.memory.wait, self.body.position);
            let still = if at.distance(wait.in_line_at) < STILL { wait.still.saturating_add(1) } else { 0 };
            (wait.in_line_at, wait.still) = (at, still);
            wait.since = wait.since.max(clock.ago(WEDGED - RESPITES[1]));
            wait.circling.1 = wait.circling.1.max(clock.ago(LED_ROUND - WEDGED));
            if still >= MOST_STILL {
                self.route.leave_detour();
            }
        }
    }
}

impl item!(WaiterReadOnlyItem<'_>) {
    /// Whether a neighbour is ahead of it on the way to the same place, and no giant stands on it.
    fn is_in_line(&self, enemies: &Query<Waiter>, crowd: &Crowd, kinds: &Kinds) -> bool {
        let Some(goal) = goal_of(self.brain, self.plan) else { return false };
        let left = |it: &WaiterReadOnlyItem| match it.brain.state {
            EnemyState::Attack => it.body.position.distance(goal) - it.body.radius,
            _ => it.intent.remaining(it.body.position) - it.body.radius,
        };
        let range = if self.brain.senses_target { kinds[self.enemy.kind].range } else { 0.0 };
        let is_ahead = |other: WaiterReadOnlyItem| {
            // A shooter stops short, and then is only in the way.
            let theirs = kinds[other.enemy.kind].range;
            let stops_short = theirs > range && left(self) < theirs + 2.0 * SAME_GOAL;
            let goes_on = other.intent.speed > 0.0 && (self.plan.is_cut_off || !other.plan.is_cut_off);
            let goes_on = !stops_short && (goes_on || other.brain.state == EnemyState::Attack);
            let is_in_front = (other.body.position - self.body.position).dot(self.body.facing) > 0.0;
            let is_same_goal = goal_of(other.brain, other.plan).is_some_and(|theirs| theirs.distance(goal) < SAME_GOAL);
            goes_on && is_same_goal && is_in_front && !other.body.is_fixed && left(&other) < left(self) - AHEAD
        };
        let Body { position, radius, .. } = *self.body;
        let is_run_over = |other: &Neighbour| {
            other.radius > 2.0 * radius && position.distance(other.position) < other.radius - radius / 4.0
        };
        crowd.any_near(position, radius + GAP, |other| enemies.get(other.entity).is_ok_and(is_ahead))
            && !crowd.any_near(position, 0.0, is_run_over)
    }

    /// From where it is. A style may aim only a part of the way that it means to go.
    fn whole_route(&self, grid: &Grid, fields: &RouteFields) -> Vec<Vec2> {
        let (at, next) = (self.body.position, self.intent.target);
        let mut route = vec![at, next];
        route.extend(self.route.points_after(next, fields).take(MOST_CORNERS));
        let goes_on = route.len() == 2 && self.intent.beyond > 0.0;
        let is_in_view = |goal: &Vec2| grid.floor_for(self.body.size_class()).has_line(next, *goal);
        route.extend(goal_of(self.brain, self.plan).filter(|_| goes_on).filter(is_in_view));
        route
    }

    /// The neighbours that would not yield, even to a walker that ignores avoidance.
    fn obstacles(&self, enemies: &Query<Waiter>, crowd: &Crowd, targets: &Targets) -> Vec<Obstacle> {
        let (at, reach) = (self.body.position, RecoveryPath::reach(self.body.footprint()));
        let mut obstacles: Vec<_> = targets
            .iter()
            .filter(|it| Some(it.handle.id) != self.brain.sensed_id() && it.position.distance(at) < reach + it.radius)
            .map(|it| Obstacle { position: it.position, radius: it.radius, firmness: Firmness::Solid })
            .collect();
        crowd.visit_near(at, reach, |other| {
            let body = enemies.get(other.entity).ok().map(|other| other.body);
            let stays = |body: &&Body| body.is_fixed || body.mass >= OUTWEIGHS * self.body.mass;
            let obstacle = |&Body { position, radius, is_fixed, .. }| Obstacle {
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
