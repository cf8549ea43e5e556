//! Searchers bring their leads to their side's map, clear what they see, and divide the rest among them.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Brain, EnemyState, Plan, Reason,
    callouts::{Remark, Voices},
    inquiry::Inquiry,
};
use crate::ai::{
    locomotion::{Body, Mobilities, MoveStatus, Walk},
    nav::NavMesh,
    perception::{Awareness, Beliefs, Lead, Ranges, SENSING_PERIOD, Scout, SenseSettings, SpotFinder, View},
    sim::{Faction, SimClock, SimId},
    world::{Enemy, Grid, Kinds},
};

/// A searcher works on the map once in this many ticks.
const PERIOD: u32 = 3 * SENSING_PERIOD;
/// Once spots have cost this much work in a tick, other searchers choose at their next turn.
const BUDGET: usize = 20_000;
/// A spot this far off is worth telling the others of, in centimetres.
const WORTH_SAYING: f32 = 900.0;

/// The searchers who have looked in this tick. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Searching(pub(super) Vec<(SimId, Entity)>);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Searcher {
    id: &'static SimId,
    enemy: &'static Enemy,
    side: &'static Faction,
    body: &'static Body,
    brain: &'static Brain,
    awareness: &'static Awareness,
    inquiry: &'static mut Inquiry,
    plan: &'static mut Plan,
    walk: &'static mut Walk,
}

pub(super) fn search(
    (mut searching, mut beliefs, mut voices): (ResMut<Searching>, ResMut<Beliefs>, Voices),
    mut searchers: Query<Searcher>,
    mut finder: Local<SpotFinder>,
    (mesh, kinds, mobilities): (Res<NavMesh>, Res<Kinds>, Mobilities),
    (settings, clock): (Res<SenseSettings>, Res<SimClock>),
) {
    let (grid, mut choosers) = (mesh.grid(), Vec::new());
    searching.0.sort_unstable_by_key(|(id, _)| *id);
    for (id, entity) in searching.0.drain(..) {
        let Some(mut it) = searchers.get_mut(entity).ok().filter(|it| it.brain.state == EnemyState::Search) else {
            continue;
        };
        let kind = &kinds[it.enemy.kind];
        let combs = kind.search_for > 0.0;
        if combs && it.inquiry.lead != Some(it.brain.last_known) {
            let (lead, is_errand) = lead_of(it.brain, it.awareness, &clock);
            beliefs.follow(*it.side, lead, is_errand, grid, &clock);
            (it.inquiry.lead, it.inquiry.is_combing) = (Some(lead.at), false);
        }
        let has_stopped = it.plan.arrived_at.is_some();
        let Some(map) = beliefs.map_mut(*it.side).filter(|_| clock.is_turn_of(id, PERIOD)) else {
            // Its map goes with a change of level or side.
            it.inquiry.lead.take_if(|_| !beliefs.has_lead(*it.side));
            continue;
        };
        let view = View::of(it.body, Ranges::of(kind, false, &settings));
        map.clear_seen(view, grid);
        if !combs {
            continue;
        }
        map.used_at = clock.tick;
        let spot = it.plan.goal.map(Grid::cell_at);
        // A spot that it is at or cannot get to would be chosen again and again.
        spot.into_iter().filter(|_| has_stopped).for_each(|spot| map.clear(spot));
        it.inquiry.is_combing |= has_stopped || spot.is_none_or(|spot| map.is_cleared(spot));
        if it.inquiry.is_combing && (has_stopped || !spot.is_some_and(|spot| map.is_believed(spot))) {
            choosers.push((id, entity, view));
        }
    }
    if choosers.is_empty() {
        return;
    }

    let others = searchers.iter().filter(|it| it.brain.state == EnemyState::Search);
    let mut claims: Vec<_> = others.map(|it| (*it.id, *it.side, it.body.position, it.plan.goal)).collect();
    clock.rotate(&mut choosers);
    finder.work = 0;
    for (id, entity, view) in choosers {
        let Some(mut it) = searchers.get_mut(entity).ok().filter(|_| finder.work < BUDGET) else {
            break;
        };
        let allies = claims.iter().filter(|(other, side, ..)| *other != id && side == it.side);
        let scout = Scout {
            view,
            mobility: mobilities.of(&kinds[it.enemy.kind], it.body, true, grid),
            claims: allies.flat_map(|&(.., at, spot)| [Some(at), spot]).flatten().collect(),
        };
        let spot = beliefs.map_mut(*it.side).and_then(|map| finder.find(scout, map, &mesh));
        if spot.is_some() || it.walk.status() != MoveStatus::Idle {
            (*it.plan, it.walk.replan_at) = (Plan::toward(spot), clock.tick.max(it.brain.halted_until));
        }
        claims.iter_mut().filter(|(other, ..)| *other == id).for_each(|claim| claim.3 = spot);
        if let Some(spot) = spot.filter(|spot| spot.distance(view.eye) > WORTH_SAYING) {
            voices.say(entity, Remark::WillCheck, view.eye, spot);
        }
    }
}

/// Also whether the place is only one that it was sent to.
fn lead_of(brain: &Brain, awareness: &Awareness, clock: &SimClock) -> (Lead, bool) {
    let has_lost = matches!(brain.reason, Reason::LostPlayer | Reason::Recovered);
    let is_errand =
        matches!(brain.reason, Reason::Ordered | Reason::Wave | Reason::Spawned) && brain.known_at <= brain.since;
    let tick = if has_lost { brain.known_at } else { brain.known_at.max(brain.since) };
    let velocity = if has_lost { awareness.target_velocity } else { Vec2::ZERO };
    (Lead { at: brain.last_known, velocity, age: clock.seconds_since(tick) }, is_errand)
}
