//! Carries orders out.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::order::{Order, Task};
use crate::{
    ai::{
        decisions::{
            Arrived,
            plan::{Navigation, REPLAN_PERIOD, Walker, WalkerItem},
        },
        locomotion::{Body, Crowd},
        nav::Destination,
        sim::{SimId, Targets, identify},
        world::{GridScale, Kinds},
    },
    platform::engine::{self, Messages},
};

/// One that has got near enough sets off again only when it is this much farther, in centimetres.
const SLACK: f32 = 40.0;
/// It looks for a crowd between it and its point after this long without progress, in seconds.
const HELD_UP: f32 = 0.5;

pub(super) fn has_unknown_leader(orders: Query<&Order>) -> bool {
    orders.iter().any(|order| order.leader().is_some_and(|leader| leader.id == SimId::default()))
}

/// Gives each leader an id, so that an order to follow can be stored.
pub(super) fn identify_leaders(world: &mut World) {
    let mut query = world.query::<(&SimId, Entity, &Order)>();
    let mut followers: Vec<_> =
        query.iter(world).filter_map(|(&id, entity, order)| Some((id, entity, order.leader()?))).collect();
    followers.sort_unstable_by_key(|(id, ..)| *id);
    for (_, follower, leader) in followers {
        if let Some(id) = identify(world, leader.entity)
            && let Some(mut order) = world.get_mut::<Order>(follower)
        {
            order.bypass_change_detection().leader_mut().into_iter().for_each(|leader| leader.id = id);
        }
    }
}

pub(super) fn locate_leaders(
    mut orders: Query<&mut Order>,
    places: Query<AnyOf<(&Body, &Transform)>>,
    scale: Res<GridScale>,
) {
    for mut order in &mut orders {
        if let Task::Follow { leader, leader_at } = &mut order.bypass_change_detection().task {
            *leader_at = places.get(leader.entity).ok().and_then(|(body, transform)| {
                body.map(|body| body.position)
                    .or(transform.map(|transform| scale.to_cm(transform.translation.truncate())))
            });
        }
    }
}

pub(super) fn obey(
    mut commands: Commands,
    mut enemies: Query<(Walker, &mut Order)>,
    mut messages: ResMut<Messages<Arrived>>,
    navigation: Navigation,
    (kinds, crowd, targets, scale): (Res<Kinds>, Res<Crowd>, Res<Targets>, Res<GridScale>),
) {
    let ground = Ground { navigation: &navigation, crowd: &crowd, targets: &targets, scale: &scale };
    let (tick, mut arrivals) = (navigation.clock.tick, Vec::new());
    for (mut walker, mut order) in &mut enemies {
        // How far it has got is no change to what it was told.
        let order = order.bypass_change_detection();
        if order.given_at.is_none() {
            order.given_at = Some(tick);
            if let Task::Hold(post) = &mut order.task {
                *post = Some((walker.body.position, walker.body.facing));
            }
            if walker.brain.state.is_ordered() {
                walker.plan.replan_at = tick.max(walker.brain.halted_until);
            }
        }
        if walker.brain.state != order.state() || walker.plan.replan_at > tick {
            continue;
        }
        let speed = kinds[walker.enemy.kind].speed * order.pace();
        let outcome = ground.carry_out(order, &mut walker, speed);
        arrivals.extend(outcome.reached.map(|goal| (*walker.id, Arrived { entity: walker.entity, goal })));
        if outcome.is_over {
            commands.entity(walker.entity).remove::<Order>();
        }
    }
    arrivals.sort_unstable_by_key(|(id, _)| *id);
    arrivals.into_iter().for_each(|(_, arrival)| engine::write(&mut messages, arrival));
}

#[derive(Default)]
struct Outcome {
    /// In world units.
    reached: Option<Vec2>,
    is_over: bool,
}

#[derive(PartialEq)]
enum Progress {
    UnderWay,
    There,
    NoRoute,
}

struct Ground<'a> {
    navigation: &'a Navigation<'a>,
    crowd: &'a Crowd,
    targets: &'a Targets,
    scale: &'a GridScale,
}

impl Ground<'_> {
    fn carry_out(&self, order: &mut Order, walker: &mut WalkerItem, speed: f32) -> Outcome {
        let clock = *self.navigation.clock;
        let near_enough = order.near_enough(self.scale.units_per_cm());
        let slack = if walker.plan.arrived_at.is_some() { SLACK } else { 0.0 };
        match &mut order.task {
            Task::GoTo(point) => {
                let is_there = self.approach(walker, self.scale.to_cm(*point), near_enough, speed) == Progress::There;
                return Outcome { reached: is_there.then_some(*point), is_over: is_there };
            }
            Task::Follow { leader_at: Some(at), .. } => _ = self.approach(walker, *at, near_enough + slack, speed),
            Task::Hold(Some((post, facing))) => {
                if self.approach(walker, *post, near_enough + slack, speed) == Progress::There {
                    walker.body.facing = *facing;
                }
            }
            Task::Beat { stops, next } if !stops.is_empty() => {
                let (stop, count) = (stops[*next as usize % stops.len()], stops.len() as u32);
                let was_there = walker.plan.arrived_at.is_some();
                let progress = self.approach(walker, self.scale.to_cm(stop), near_enough, speed);
                if progress == Progress::NoRoute {
                    // It skips the stop, and does not set off for the nearest place to it.
                    walker.route.cancel();
                    walker.walk(None, 0.0, REPLAN_PERIOD, clock);
                }
                if progress != Progress::UnderWay {
                    *next = (*next + 1) % count;
                }
                // It arrives once however many stops in a row are on the spot.
                if progress == Progress::There && !was_there {
                    walker.plan.replan_at = clock.after(order.pause_seconds).max(clock.tick + 1);
                    return Outcome { reached: Some(stop), is_over: false };
                }
            }
            Task::Follow { .. } | Task::Hold(_) | Task::Beat { .. } => {
                walker.walk(None, 0.0, 1, clock);
                return Outcome { reached: None, is_over: true };
            }
        }
        Outcome::default()
    }

    /// Walks toward a point, or the nearest place to it that it can reach, and stands when it is there.
    fn approach(&self, walker: &mut WalkerItem, point: Vec2, near_enough: f32, speed: f32) -> Progress {
        let (navigation, clock) = (self.navigation, *self.navigation.clock);
        let (query, grid) = (navigation.query(walker, speed), navigation.mesh.grid());
        let Destination { at: goal, is_cut_off } = navigation.mesh.destination(query.mobility, query.from, point);
        // One that stopped behind a crowd stays for as long as the crowd does.
        let has_stopped = walker.intent.speed == 0.0 && walker.plan.goal == Some(goal);
        let is_held_up = walker.seconds_without_progress(navigation) > HELD_UP || has_stopped;
        let is_near = query.from.distance(goal) <= near_enough || (is_held_up && self.is_packed(walker, goal));
        let stops = is_near && grid.sees(query.from, goal);
        let is_there = stops && !is_cut_off;
        let can_go = is_there || (!is_cut_off && speed > 0.0);
        walker.plan.goal = Some(goal);
        walker.plan.arrived_at = walker.plan.arrived_at.or(Some(clock.tick)).filter(|_| is_there);
        walker.note_route(can_go, if point.is_finite() { grid.nearest_floor(point) } else { point }, navigation);
        if stops || speed <= 0.0 {
            walker.route.cancel();
            walker.walk(None, 0.0, REPLAN_PERIOD, clock);
        } else {
            walker.travel(goal, speed, REPLAN_PERIOD, &query, navigation);
        }
        match (is_there, can_go) {
            (true, _) => Progress::There,
            (_, true) => Progress::UnderWay,
            _ => Progress::NoRoute,
        }
    }

    /// Whether bodies or a target fill the line to `goal`, as a crowd and not as a queue: half as wide
    /// as it is long, or as wide as the walls allow.
    fn is_packed(&self, walker: &WalkerItem, goal: Vec2) -> bool {
        let Body { position, radius, .. } = *walker.body;
        let is_taken = |spot: Vec2| {
            let mut is_taken =
                self.targets.iter().any(|target| target.position.distance(spot) < target.radius + radius);
            self.crowd.visit_near(spot, radius, |other| {
                is_taken |= other.id != *walker.id;
                if is_taken { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            is_taken
        };
        let (middle, aside) = (position.midpoint(goal), (goal - position).perp() / 4.0);
        let floor = self.navigation.mesh.grid().floor_for(walker.body.size_class());
        let flanks = [aside, -aside].map(|aside| floor.farthest_toward(middle, middle + aside));
        let steps = (position.distance(goal) / (2.0 * radius)) as u32 + 1;
        // From the goal backward, so that a jam far from an empty goal is told at once.
        (0..steps).map(|step| goal.lerp(position, step as f32 / steps as f32)).chain(flanks).all(is_taken)
    }
}
