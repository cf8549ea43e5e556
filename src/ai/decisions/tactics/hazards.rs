//! Enemies leave danger at once, go round a hazard on their route, and wait at its edge for a goal that lies in it.

use std::{iter::once, ops::ControlFlow};

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Manoeuvre, Purpose, manoeuvre::legs};
use crate::{
    ai::{
        decisions::{AbilityUse, Brain, EnemyState},
        locomotion::{Body, MoveRequest, Navigation, Walker},
        math::scatter_direction,
        nav::Skirting,
        perception::{PlaceQuery, Surroundings, Vicinity},
        sim::{Danger, Dangers, Faction, Hazards, SimClock, SimId},
        world::{AbilityAction, CELL, Enemy, GridScale, Kinds},
    },
    platform::engine::item,
};

/// So many blows count as dangers at once.
const MOST_BLOWS: usize = 64;
/// A walker stops this far from danger, and one that leaves it goes this far. In centimetres.
const EDGE: f32 = 15.0;
const CLEAR: f32 = 50.0;
/// One that waits at the edge tries again after so many seconds.
const RETRY: f32 = 0.25;
/// Each walker looks along its route once in so many ticks, for hazards within so many centimetres.
const PERIOD: u32 = 16;
const LOOK: f32 = 2000.0;
const MOST_CORNERS: usize = 16;
/// The most searches in a tick, for a way round or out. Others wait at the edge, or make straight for it.
const MOST_SEARCHES: usize = 6;

pub(super) fn gather(
    (mut dangers, mut hazards): (ResMut<Dangers>, ResMut<Hazards>),
    users: Query<(&SimId, &Enemy, &Faction, &AbilityUse)>,
    (kinds, scale, clock): (Res<Kinds>, Res<GridScale>, Res<SimClock>),
) {
    dangers.clear();
    dangers.extend(users.iter().filter_map(|(&id, enemy, &side, using)| {
        let blow = using.ability(&kinds[enemy.kind])?;
        let is_area = matches!(blow.action, AbilityAction::Slam | AbilityAction::Explode);
        is_area.then_some(Danger { at: using.aim, radius: blow.radius, striker: Some((id, side)) })
    }));
    dangers.sort_unstable_by_key(|danger| danger.striker);
    dangers.truncate(MOST_BLOWS);
    let in_cm = |(at, radius)| Danger { at: scale.to_cm(at), radius: radius / scale.units_per_cm(), striker: None };
    dangers.extend(hazards.circles().map(in_cm));
    hazards.age(clock.dt);
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Wary {
    walker: Walker,
    brain: &'static Brain,
    manoeuvre: Option<&'static Manoeuvre>,
}

pub(super) fn keep_out(
    mut commands: Commands,
    mut enemies: Query<Wary, Without<MoveRequest>>,
    (surroundings, navigation): (Surroundings, Navigation),
) {
    let (clock, dangers, mut due) = (*navigation.clock, &surroundings.dangers, Vec::new());
    for danger in dangers.iter() {
        surroundings.crowd.visit_near(danger.at, danger.radius + CELL, |body| {
            due.push((body.id, body.entity));
            ControlFlow::Continue(())
        });
    }
    if dangers.iter().any(|danger| danger.striker.is_none()) {
        for it in &enemies {
            let is_looking = clock.is_turn_of(*it.walker.id, PERIOD) && it.walker.intent.speed > 0.0;
            due.extend(is_looking.then_some((*it.walker.id, it.walker.entity)));
        }
    }
    // An order that differs from tick to tick, so that the budget starves nobody.
    due.sort_unstable_by_key(|(id, _)| (id.get() ^ clock.tick.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B9));
    due.dedup();

    let mut searches = 0..MOST_SEARCHES;
    for (id, entity) in due {
        let Some(mut it) = enemies.get_mut(entity).ok().filter(|it| it.is_free(&surroundings.kinds, clock)) else {
            continue;
        };
        let around = Vicinity::of(Some(&surroundings), entity, id, &it.walker.body);
        let mut may_search = || searches.next().is_some();
        if let Some(manoeuvre) = it.response(&around.dangers(LOOK), &around, &navigation, &mut may_search) {
            if !matches!(manoeuvre.purpose, Purpose::GoRound { .. }) {
                it.walker.wait(1, clock);
            }
            it.walker.walk.replan_at = clock.tick + 1;
            commands.entity(entity).insert(manoeuvre);
        }
    }
}

impl item!(WaryItem<'_>) {
    fn purpose(&self) -> Option<Purpose> {
        self.manoeuvre.map(|manoeuvre| manoeuvre.purpose)
    }

    fn is_free(&self, kinds: &Kinds, clock: SimClock) -> bool {
        let is_under_way =
            matches!(self.purpose(), Some(Purpose::LeaveHazard | Purpose::GoRound { crosses: true, .. }));
        let can_move = kinds[self.walker.enemy.kind].speed * self.walker.body.speed_factor > 0.0;
        can_move && !is_under_way && self.brain.state != EnemyState::Stunned && !self.brain.is_halted(clock.tick)
    }

    fn response(
        &self,
        dangers: &[Danger],
        around: &Vicinity,
        navigation: &Navigation,
        may_search: &mut dyn FnMut() -> bool,
    ) -> Option<Manoeuvre> {
        let (Body { position: at, radius, .. }, intent, clock) =
            (*self.walker.body, *self.walker.intent, around.clock());
        let full_speed = around.surroundings?.kinds[self.walker.enemy.kind].speed;
        let begin = |purpose, way, speed: f32| {
            Manoeuvre::new(purpose, self.brain, 0.0, clock).by(way, at, speed * self.walker.body.speed_factor, clock)
        };
        if let Some(danger) = dangers.iter().find(|danger| danger.touches(at, radius)) {
            let way = way_out(danger, dangers, &self.walker.body, around, may_search)?;
            return Some(begin(Purpose::LeaveHazard, way, full_speed));
        }
        let next = at.move_towards(intent.target, EDGE + intent.speed * clock.dt);
        let is_at_edge = intent.speed > 0.0 && dangers.iter().any(|danger| danger.touches(next, radius));
        let is_looking = intent.speed > 0.0
            && clock.is_turn_of(*self.walker.id, PERIOD)
            && !matches!(self.purpose(), Some(Purpose::GoRound { .. }));
        // A blow is soon over, so nobody goes round one.
        let hazards = dangers.iter().copied().filter(|danger| danger.striker.is_none());
        let hazards: Vec<Danger> = if is_at_edge || is_looking { hazards.collect() } else { Vec::new() };
        if !hazards.is_empty() {
            let corners = self.walker.route.points_from(intent.target, &navigation.fields).take(MOST_CORNERS);
            let route: Vec<Vec2> = once(at).chain(corners).chain(self.walker.walk.goal).collect();
            let skirting = Skirting::of(&route, radius, &hazards).filter(|_| may_search());
            let query = navigation.query(&self.walker, intent.speed, self.walker.walk.may_breach);
            let way = skirting.map_or_else(Vec::new, |it| it.way(query.mesh, query.mobility));
            let crosses =
                legs(&way, at).any(|(from, to)| hazards.iter().any(|hazard| hazard.is_across(from, to, radius)));
            if !way.is_empty() {
                let (goal, pace) = (route[route.len() - 1], intent.speed / full_speed);
                return Some(begin(Purpose::GoRound { goal, pace, crosses }, way, intent.speed));
            }
        }
        is_at_edge.then(|| Manoeuvre::new(Purpose::WaitForHazard, self.brain, RETRY, clock))
    }
}

/// Straight out if that is clear, and otherwise to the best safe place.
fn way_out(
    danger: &Danger,
    dangers: &[Danger],
    body: &Body,
    around: &Vicinity,
    may_search: &mut dyn FnMut() -> bool,
) -> Option<Vec<Vec2>> {
    let is_safe = |spot: Vec2| !dangers.iter().any(|danger| danger.touches(spot, body.radius + CLEAR - EDGE));
    let away = (body.position - danger.at).try_normalize().unwrap_or(scatter_direction(around.id.get()));
    let reach = danger.radius + body.radius + CLEAR;
    let rim = danger.at + away * reach;
    if is_safe(rim) && around.can_walk_to(rim) {
        return Some(vec![rim]);
    }
    let safety = PlaceQuery::reachable(2.0 * reach + CELL).named("safety").weighed_by(around.places()?.safety);
    may_search().then(|| safety.choose(around, &is_safe).way).filter(|way| !way.is_empty())
}
