//! Sends some of those who are held up round another way.
//!
//! One held-up walker is sampled at a time, so a jam gets attention in proportion to its size. Only a few walkers are
//! rerouted each time, so that the congestion costs can show a queue forming at the other door. Every other turn goes
//! to walkers behind a static blocker, because their jam never clears.

use std::{iter::once, ops::ControlFlow};

use bevy::{ecs::query::QueryData, prelude::*};

use super::{BlockedBy, MoveStatus, Navigation, Walk};
use crate::ai::{
    locomotion::{Body, Intent},
    nav::{CongestionCosts, Jam, Occupant, Route},
    sim::{SimClock, SimId, TargetSnapshot},
    world::Enemy,
};

/// A jam is looked at once in this many seconds.
const PERIOD: f32 = 0.2;
/// Candidates for a detour, cheapest first. One walker is rerouted, and one more for every `PER_LEAVER` in the jam.
const MOST_ASKED: usize = 24;
const PER_LEAVER: usize = 16;
/// A body is against a fixed one at this gap, in centimetres.
const AGAINST: f32 = 15.0;
/// A route is known by so many corners at most.
const MOST_CORNERS: usize = 64;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Queuer {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    body: &'static Body,
    intent: &'static Intent,
    walk: &'static mut Walk,
    route: &'static mut Route,
}

#[inline]
fn is_held_up(it: &QueuerReadOnlyItem) -> bool {
    it.intent.has_priority && matches!(it.walk.status(), MoveStatus::Waiting | MoveStatus::Blocked(BlockedBy::Bodies))
}

pub(super) fn is_due(clock: Res<SimClock>) -> bool {
    clock.tick.is_multiple_of(clock.period(PERIOD))
}

pub(super) fn find_detours(mut walkers: Query<Queuer>, navigation: Navigation) {
    let Navigation { mesh, fields, kinds, clock, mobilities, crowd, .. } = &navigation;
    let grid = mesh.grid();
    // An order that differs from time to time, and owes nothing to the query's.
    let lot = |id: &SimId| (id.get() ^ clock.tick.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B9);
    let mut behind_blockers = Vec::new();
    if clock.tick.is_multiple_of(2 * clock.period(PERIOD)) && kinds.iter().any(|(.., kind)| kind.speed <= 0.0) {
        for blocker in walkers.iter().map(|it| it.body).filter(|body| body.is_fixed) {
            crowd.visit_near(blocker.position, blocker.radius + AGAINST, |other| {
                behind_blockers.extend(walkers.get(other.entity).ok().filter(is_held_up));
                ControlFlow::Continue(())
            });
        }
    }
    let anyone = || walkers.iter().filter(is_held_up).min_by_key(|it| lot(it.id));
    let Some(first) = behind_blockers.into_iter().min_by_key(|it| lot(it.id)).or_else(anyone) else {
        return;
    };

    let (centre, mut occupants, mut queueing) = (first.body.position, Vec::new(), Vec::new());
    walkers.iter().for_each(|it| {
        let Body { position, radius, velocity, facing, is_fixed, .. } = *it.body;
        if CongestionCosts::would_cover(centre, position) && (it.intent.has_priority || is_fixed) {
            let speed = navigation.free_speed(it.body, it.intent);
            occupants.push(Occupant {
                position,
                radius,
                pace: (!is_fixed).then(|| velocity.dot(facing) / speed.max(1.0)),
            });
            queueing.extend(is_held_up(&it).then(|| (lot(it.id), it.entity, position)));
        }
    });
    // A target that stands is in the way of all who are not bound for it. They know of it once one has walked into it.
    let is_in_the_way = |it: &&TargetSnapshot| {
        it.velocity == Vec2::ZERO
            && crowd.any_near(it.position, it.radius + AGAINST, |other| other.id != it.handle.id)
            && first.walk.goal.is_some_and(|goal| goal.distance(it.position) > it.radius + AGAINST)
    };
    let standing = navigation.targets.iter().filter(is_in_the_way);
    occupants.extend(standing.map(|it| Occupant { position: it.position, radius: it.radius, pace: None }));
    let way_of = |it: &QueuerReadOnlyItem| {
        let corners = it.route.points_from(it.intent.target, fields).take(1 + MOST_CORNERS);
        let points: Vec<Vec2> = once(it.body.position).chain(corners).collect();
        (mobilities.of(&kinds[it.enemy.kind], it.body, it.walk.may_breach, grid), points)
    };
    let (congestion, (mobility, points)) = (CongestionCosts::around(centre, occupants.into_iter()), way_of(&first));
    let Some(jam) = Jam::on(mesh, mobility, &congestion, &points, first.intent.remaining(centre)) else {
        return;
    };

    let mut places = 1 + queueing.len() / PER_LEAVER;
    let leaver = |&(lot, entity, at): &(u32, Entity, Vec2)| {
        let is_free = walkers.get(entity).is_ok_and(|it| !it.route.is_on_detour());
        Some((jam.cost_of_leaving(at).filter(|_| is_free)?.to_bits(), lot, entity))
    };
    let mut leavers: Vec<_> = queueing.iter().filter_map(leaver).collect();
    leavers.sort_unstable_by_key(|&(cost, lot, _)| (cost, lot));
    for (.., entity) in leavers.into_iter().take(MOST_ASKED) {
        if places > 0
            && let Ok(it) = walkers.get(entity)
            && let (own, points) = way_of(&it)
            && own == mobility
            && it.route.may_turn_off(&points)
            && let Some(detour) = jam.detour(&points, it.intent.speed)
            && let Ok(mut it) = walkers.get_mut(entity)
        {
            it.route.turn_off(it.body.position, detour);
            it.walk.start_over(it.body.position, clock.tick);
            it.walk.has_turned_off = true;
            places -= 1;
        }
    }
}
