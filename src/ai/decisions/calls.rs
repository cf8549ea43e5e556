//! An enemy that has just spotted a target, or raised the alarm, tells the unaware allies near it. They pass nothing on.
//!
//! Each listener looks for its nearest caller. The other way round, a pile-up of callers would cost its square.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Brain, EnemyState, GroupSettings, Order, Reason,
    custom::{Behaviours, Verdict, Verdicts},
    decide::{Change, Pending, circumstances, is_hurt},
    machine::{self, Facts},
};
use crate::ai::{
    locomotion::Body,
    nav::NavMesh,
    perception::{Awareness, Cost, PointTree, Seeker, Sense, SenseSettings, Stimulus, TargetIndex},
    sim::{Alliances, Faction, Health, SimClock, SimId, TargetSnapshot},
    world::{Enemy, Kinds},
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Listener {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    side: &'static Faction,
    body: &'static Body,
    health: &'static Health,
    order: Option<&'static Order>,
    brain: &'static mut Brain,
    awareness: &'static mut Awareness,
}

struct Call {
    from: Vec2,
    side: Faction,
    /// There is none in an alarm.
    target: Option<TargetSnapshot>,
    place: Vec2,
}

pub(super) fn call_allies(
    mut pending: ResMut<Pending>,
    mut enemies: Query<Listener>,
    (mesh, target_index, alliances, clock): (Res<NavMesh>, Res<TargetIndex>, Res<Alliances>, Res<SimClock>),
    (kinds, groups, behaviours, verdicts): (Res<Kinds>, Res<GroupSettings>, Res<Behaviours>, Res<Verdicts>),
    settings: Res<SenseSettings>,
) {
    let changes = pending.in_id_order();
    let call_of = |change: &Change| {
        let is_alarm = matches!(change.reason, Reason::WasHit | Reason::SawFallen | Reason::SawSign);
        let is_call = change.is_to(|to| to.is_aware() || to == EnemyState::Search)
            && (is_alarm || change.reason == Reason::SawPlayer);
        let caller = is_call.then(|| enemies.get(change.entity).ok())??;
        let target = match is_alarm {
            true => kinds[caller.enemy.kind].is_gradual().then_some(None)?,
            false => Some(*target_index.get(caller.brain.target?.id)?),
        };
        let place = target.map_or(caller.brain.last_known, |target| target.position);
        Some(Call { from: caller.body.position, side: *caller.side, target, place })
    };
    let calls: Vec<Call> = changes.iter().filter(|_| groups.alert_radius > 0.0).filter_map(call_of).collect();
    if calls.is_empty() {
        return;
    }
    let callers = PointTree::of((0..).zip(&calls).map(|(index, call)| (index, call.from, None)));
    let mut called = Vec::new();
    for mut it in &mut enemies {
        let (kind, state) = (&kinds[it.enemy.kind], it.brain.state);
        let has_changed = |test: fn(EnemyState) -> bool| {
            let change = changes.binary_search_by_key(it.id, |change| change.id).map(|index| &changes[index]);
            change.is_ok_and(|change| change.is_to(test))
        };
        if state.is_aware() || kind.hearing <= 0.0 {
            continue;
        }
        let range = groups.alert_radius + it.body.radius;
        let rank = |index: u32| {
            let call = &calls[index as usize];
            let is_news = match call.target {
                Some(target) => alliances.are_hostile(*it.side, target.faction),
                None => state != EnemyState::Search && !has_changed(|to| to == EnemyState::Search),
            };
            let is_heard = || mesh.grid().carries(call.from, it.body.position, range, kind.muffle);
            (is_news && !alliances.are_hostile(*it.side, call.side) && is_heard())
                .then_some(call.target.is_none().into())
        };
        let seeker = Seeker { from: it.body.position, range, lot: it.id.get(), least_rank: |_| 0, rank };
        let Some(call) = callers.best(&seeker, Cost::WORST).map(|cost| &calls[cost.index as usize]) else {
            continue;
        };
        let verdict = verdicts.of(*it.id);
        let facts = circumstances(&it.brain, it.health, it.order, verdict, clock.tick);
        if facts.stunned || facts.heedless.is_some() || has_changed(EnemyState::is_aware) {
            continue;
        }
        let source = call.target.map(|target| target.handle);
        let stimulus = Stimulus { source, ..Stimulus::new(Sense::Call, call.place, clock.tick) };
        if kind.is_gradual() {
            it.awareness.take_in(stimulus, 0.0, &clock, &settings);
        }
        it.awareness.target_velocity = call.target.map_or(Vec2::ZERO, |target| target.velocity);
        it.brain.learn(Sense::Call, call.place, clock.tick);
        it.brain.target = source;
        let may_fear = verdict != Some(Verdict::Fight);
        let facts = Facts {
            clue: source.map(|_| Reason::Called),
            alarm: Some(Reason::Called),
            timid: may_fear && behaviours.style_of(kind).flees,
            hurt: may_fear && is_hurt(kind, it.health),
            ..facts
        };
        called.extend(machine::next(state, &facts).map(|(next, reason)| Change {
            id: *it.id,
            entity: it.entity,
            next,
            reason,
        }));
    }
    // A call outranks the idle choice that the same enemy was about to make.
    changes.append(&mut called);
    changes.sort_unstable_by_key(|change| (change.id, change.reason != Reason::Called));
    changes.dedup_by_key(|change| change.id);
}
