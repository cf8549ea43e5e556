//! Carries orders out.

use bevy::prelude::*;

use super::{
    order::{Order, Task},
    squads::{Duties, Duty, Marches},
};
use crate::{
    ai::{
        decisions::{Arrived, Brain, Plan, plan::Unbidden},
        locomotion::{Body, MoveRequest, MoveStatus, Navigation, REPLAN_PERIOD, Walker, WalkerItem},
        sim::{SimClock, SimId, identify},
        world::{GridScale, Hierarchy, Kinds, Placing},
    },
    platform::engine::{self, Messages},
};

/// One that has got near enough sets off again only when it is this much farther, in centimetres.
const SLACK: f32 = 40.0;
/// A leader's speed is averaged over about this many seconds, and below `LEADER_STANDS` cm/s it stands.
const SMOOTHING: f32 = 0.15;
const LEADER_STANDS: f32 = 5.0;
/// Behind a walking leader, a follower keeps to this share of its distance, and makes up a gap in `CATCH_UP` seconds.
const TRAIL: f32 = 0.8;
const CATCH_UP: f32 = 0.5;
/// A member of a squad is at its slot from this near, in centimetres.
const AT_SLOT: f32 = 10.0;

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
    bodies: Query<&Body>,
    (placing, clock): (Placing, Res<SimClock>),
) {
    for mut order in &mut orders {
        if let Task::Follow { leader, leader_at, leader_speed } = &mut order.bypass_change_detection().task {
            let now =
                bodies.get(leader.entity).ok().map(|body| body.position).or_else(|| placing.position_of(leader.entity));
            let moved = std::mem::replace(leader_at, now).zip(now).map(|(was, now)| was.distance(now));
            let speed = moved.filter(|moved| moved.is_finite()).unwrap_or(0.0) / clock.dt;
            *leader_speed += (speed - *leader_speed) * (clock.dt / SMOOTHING).min(1.0);
        }
    }
}

pub(super) fn obey(
    mut commands: Commands,
    mut enemies: Query<(Walker, &Brain, &mut Plan, &mut Order), Unbidden>,
    (duties, mut marches): (Res<Duties>, ResMut<Marches>),
    mut messages: ResMut<Messages<Arrived>>,
    navigation: Navigation,
    (kinds, scale): (Res<Kinds>, Res<GridScale>),
) {
    let (tick, mut arrivals) = (navigation.clock.tick, Vec::new());
    for (mut walker, brain, mut plan, mut order) in &mut enemies {
        // How far it has got is no change to what it was told.
        let order = order.bypass_change_detection();
        if order.given_at.is_none() {
            order.given_at = Some(tick);
            if let Task::Hold(post) = &mut order.task {
                *post = Some((walker.body.position, walker.body.facing));
            }
            if brain.state.is_ordered() {
                walker.walk.replan_at = tick.max(brain.halted_until);
            }
        }
        if brain.state != order.state() || walker.walk.replan_at > tick {
            continue;
        }
        let was_there = walker.walk.status() == MoveStatus::Arrived;
        let (full_speed, duty) = (kinds[walker.enemy.kind].speed, duties.0.get(walker.id).copied());
        let Some(request) = request_of(order, duty, &walker, full_speed, &scale) else {
            walker.stand(1, *navigation.clock);
            commands.entity(walker.entity).remove::<Order>();
            continue;
        };
        let status = walker.go(request, REPLAN_PERIOD, &navigation);
        plan.goal = walker.walk.heading;
        match duty.zip(order.squad) {
            Some((Duty::Follow { is_last: false, .. }, _)) => continue,
            Some((Duty::Lead { .. }, (squad, _)))
                if status == MoveStatus::Arrived && matches!(order.task, Task::GoTo(_)) =>
            {
                marches.note_arrival(squad, walker.body.position);
            }
            _ => {}
        }
        // It arrives once however many stops in a row are on the spot.
        let is_news = status == MoveStatus::Arrived && !(was_there && order.stops().is_some());
        let reached = order.point_ahead().filter(|_| is_news);
        arrivals.extend(reached.map(|goal| (*walker.id, Arrived { entity: walker.entity, goal })));
        match (&mut order.task, status) {
            (Task::GoTo(_), MoveStatus::Arrived) => _ = commands.entity(walker.entity).remove::<Order>(),
            (Task::Beat { stops, next }, MoveStatus::Arrived | MoveStatus::Blocked(_)) => {
                *next = (*next + 1) % stops.len() as u32;
                if is_news {
                    walker.walk.replan_at = navigation.clock.after(order.pause_seconds).max(tick + 1);
                } else if status != MoveStatus::Arrived {
                    // It skips the stop, and does not set off for the nearest place to it.
                    walker.wait(REPLAN_PERIOD, *navigation.clock);
                    plan.goal = None;
                }
            }
            _ => {}
        }
    }
    arrivals.sort_unstable_by_key(|(id, _)| *id);
    arrivals.into_iter().for_each(|(_, arrival)| engine::write(&mut messages, arrival));
}

/// `None` if the order has nowhere to send it.
fn request_of(
    order: &Order,
    duty: Option<Duty>,
    walker: &WalkerItem,
    full_speed: f32,
    scale: &GridScale,
) -> Option<MoveRequest> {
    let near_enough = order.near_enough(scale.units_per_cm());
    let share_of =
        |speed: f32| order.pace().min(speed / (full_speed * walker.body.speed_factor).max(f32::MIN_POSITIVE));
    let most_pace = match duty {
        Some(Duty::Follow { to, speed, facing, is_last }) => {
            let request = MoveRequest::to(to).at_pace(share_of(speed)).within(AT_SLOT).facing(facing);
            return Some(if is_last { request } else { request.through_crowds() });
        }
        Some(Duty::Lead { speed }) => share_of(speed),
        None => order.pace(),
    };
    let to = |point: Vec2| MoveRequest::to(point).at_pace(most_pace).within(near_enough);
    let slack = if walker.walk.status() == MoveStatus::Arrived { SLACK } else { 0.0 };
    Some(match order.task {
        Task::GoTo(_) | Task::Beat { .. } => to(scale.to_cm(order.point_ahead()?)),
        Task::Hold(post) => post.map(|(post, facing)| to(post).within(near_enough + slack).facing(facing))?,
        Task::Follow { leader_at, leader_speed, .. } if leader_speed < LEADER_STANDS => {
            to(leader_at?).within(near_enough + slack)
        }
        Task::Follow { leader_at, leader_speed, .. } => {
            let gap = walker.body.position.distance(leader_at?) - TRAIL * near_enough;
            let pace = (leader_speed + gap / CATCH_UP) / full_speed;
            // It stops where that pace comes to nothing.
            let nearest = TRAIL * near_enough - CATCH_UP * (leader_speed - LEADER_STANDS / 2.0);
            to(leader_at?).at_pace(pace.min(most_pace)).within(nearest.max(near_enough / 2.0))
        }
    })
}
