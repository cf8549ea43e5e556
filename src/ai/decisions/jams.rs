//! Sends some of those who are held up round another way.
//!
//! One held-up walker is sampled at a time, so a jam gets attention in proportion to its size. Only a few walkers are
//! rerouted each time, so that the congestion costs can show a queue forming at the other door. Every other turn goes
//! to walkers behind a static blocker, because their jam never clears.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::{Brain, Plan};
use crate::ai::{
    locomotion::{Body, Crowd, Intent, Mobilities},
    nav::{CongestionCosts, Jam, NavMesh, Occupant, Route, RouteFields},
    sim::{SimClock, SimId},
    world::{Enemy, Kinds},
};

/// A jam is looked at once in this many ticks.
const PERIOD: u32 = 12;
/// A walker that makes less than this share of its speed is held up.
const HELD_UP: f32 = 0.35;
/// Candidates for a detour, cheapest first. One walker is rerouted, and one more for every `PER_LEAVER` in the jam.
const MOST_ASKED: usize = 24;
const PER_LEAVER: usize = 16;
/// A body is against a fixed one at this gap, in centimetres.
const AGAINST: f32 = 15.0;
/// A route is known by so many corners at most.
const MOST_CORNERS: usize = 64;

pub(super) fn is_due(clock: Res<SimClock>) -> bool {
    clock.tick.is_multiple_of(PERIOD)
}

pub(super) fn find_detours(
    bodies: Query<(Entity, &SimId, &Body, &Intent), With<Enemy>>,
    mut walkers: Query<(&Enemy, &Brain, &Body, &Intent, &mut Route)>,
    mut plans: Query<&mut Plan>,
    (mesh, fields, kinds, clock): (Res<NavMesh>, Res<RouteFields>, Res<Kinds>, Res<SimClock>),
    (mobilities, crowd): (Mobilities, Res<Crowd>),
) {
    let grid = mesh.grid();
    let pace = |body: &Body, intent: &Intent| {
        body.velocity.dot(body.facing) / (intent.speed * body.pace_on(grid, &mobilities.terrain)).max(1.0)
    };
    let is_held_up = |body: &Body, intent: &Intent| {
        intent.has_priority && body.velocity.dot(body.facing) < HELD_UP * intent.speed && pace(body, intent) < HELD_UP
    };
    // An order that differs from time to time, and owes nothing to the query's.
    let lot = |id: &SimId| (id.get() ^ clock.tick.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B9);
    let mut behind_blockers = Vec::new();
    if clock.tick.is_multiple_of(2 * PERIOD) && kinds.iter().any(|(.., kind)| kind.speed <= 0.0) {
        for (.., blocker, _) in bodies.iter().filter(|(.., body, _)| body.is_fixed) {
            crowd.visit_near(blocker.position, blocker.radius + AGAINST, |other| {
                behind_blockers
                    .extend(bodies.get(other.entity).ok().filter(|(.., body, intent)| is_held_up(body, intent)));
                ControlFlow::Continue(())
            });
        }
    }
    let anyone = || bodies.iter().filter(|(.., body, intent)| is_held_up(body, intent)).min_by_key(|it| lot(it.1));
    let picked = behind_blockers.into_iter().min_by_key(|it| lot(it.1)).or_else(anyone);
    let Some((first, _, &Body { position: centre, .. }, intent)) = picked else {
        return;
    };

    let (mut occupants, mut queueing) = (Vec::new(), Vec::new());
    bodies.iter().for_each(|(entity, id, body, intent)| {
        if CongestionCosts::would_cover(centre, body.position) && (intent.has_priority || body.is_fixed) {
            let pace = (!body.is_fixed).then(|| pace(body, intent));
            occupants.push(Occupant { position: body.position, radius: body.radius, pace });
            queueing.extend(is_held_up(body, intent).then_some((lot(id), entity, body.position)));
        }
    });
    let way_of = |(enemy, brain, body, intent, route): (&Enemy, &Brain, &Body, &Intent, &Route)| {
        let corners = route.points_after(intent.target, &fields).take(MOST_CORNERS);
        let points: Vec<Vec2> = [body.position, intent.target].into_iter().chain(corners).collect();
        (mobilities.of(&kinds[enemy.kind], body, brain.state.may_breach(), grid), points)
    };
    let (congestion, length) = (CongestionCosts::around(centre, occupants.into_iter()), intent.remaining(centre));
    let Some((mobility, jam)) = walkers
        .get(first)
        .ok()
        .map(way_of)
        .and_then(|(mobility, points)| Some((mobility, Jam::on(grid, mobility, &congestion, &points, length)?)))
    else {
        return;
    };

    let mut places = 1 + queueing.len() / PER_LEAVER;
    let leaver = |&(lot, entity, at): &(u32, Entity, Vec2)| {
        let is_free = walkers.get(entity).is_ok_and(|(.., route)| !route.is_on_detour());
        Some((jam.cost_of_leaving(at).filter(|_| is_free)?.to_bits(), lot, entity))
    };
    let mut leavers: Vec<_> = queueing.iter().filter_map(leaver).collect();
    leavers.sort_unstable_by_key(|&(cost, lot, _)| (cost, lot));
    for (.., entity) in leavers.into_iter().take(MOST_ASKED) {
        if places > 0
            && let Ok((enemy, brain, body, intent, mut route)) = walkers.get_mut(entity)
            && let (own, points) = way_of((enemy, brain, body, intent, &route))
            && own == mobility
            && route.may_turn_off(&points)
            && let Some(detour) = jam.detour(&points, intent.speed, clock.tick)
        {
            route.turn_off(body.position, detour);
            plans.get_mut(entity).into_iter().for_each(|mut plan| plan.wake(brain));
            places -= 1;
        }
    }
}
