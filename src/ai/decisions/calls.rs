//! An enemy that has just spotted a target tells the unaware allies near it. They pass nothing on.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::{
    Brain, GroupSettings, Order, Reason,
    custom::{Behaviours, Verdict, Verdicts},
    decide::{Change, Pending, circumstances, is_hurt},
    machine::{self, Facts},
};
use crate::ai::{
    locomotion::{Body, Crowd},
    perception::TargetIndex,
    sim::{Alliances, Faction, Health, SimClock},
    world::{Enemy, Kinds},
};

/// The most bodies that one call reaches, so that a pile-up does not cost its square.
const MAX_CALLED: usize = 48;

type Listener<'a> = (&'a Enemy, &'a Faction, &'a Body, &'a Health, Option<&'a Order>, &'a mut Brain);

pub(super) fn call_allies(
    mut pending: ResMut<Pending>,
    mut enemies: Query<Listener>,
    (crowd, target_index, alliances, clock): (Res<Crowd>, Res<TargetIndex>, Res<Alliances>, Res<SimClock>),
    (kinds, groups, behaviours, verdicts): (Res<Kinds>, Res<GroupSettings>, Res<Behaviours>, Res<Verdicts>),
) {
    let changes = pending.in_id_order();
    for index in 0..changes.len() {
        if changes[index].reason != Reason::SawPlayer || groups.alert_radius <= 0.0 {
            continue;
        }
        let Ok((_, &side, &Body { position, .. }, .., brain)) = enemies.get(changes[index].entity) else {
            continue;
        };
        let Some(target) = brain.target.and_then(|target| target_index.get(target.id)) else {
            continue;
        };
        let mut reached = 0;
        crowd.visit_near(position, groups.alert_radius, |ally| {
            if let Ok((enemy, &faction, _, health, order, mut brain)) = enemies.get_mut(ally.entity)
                && let kind = &kinds[enemy.kind]
                && kind.hearing > 0.0
                && !brain.state.is_aware()
                && brain.known_at != clock.tick
                && !alliances.are_hostile(faction, side)
                && alliances.are_hostile(faction, target.faction)
                && let verdict = verdicts.of(ally.id)
                && let facts = circumstances(&brain, health, order, verdict, clock.tick)
                && !facts.stunned
                && facts.heedless.is_none()
            {
                (brain.last_known, brain.known_at, brain.target) = (target.position, clock.tick, Some(target.handle));
                let may_fear = verdict != Some(Verdict::Fight);
                let (timid, hurt) = (may_fear && behaviours.style_of(kind).flees, may_fear && is_hurt(kind, health));
                let change = machine::next(brain.state, &Facts { clue: Some(Reason::Called), timid, hurt, ..facts });
                changes.extend(change.map(|(next, reason)| Change { id: ally.id, entity: ally.entity, next, reason }));
            }
            reached += 1;
            if reached < MAX_CALLED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    // A call outranks the idle choice that the same enemy was about to make.
    changes.sort_unstable_by_key(|change| (change.id, change.reason != Reason::Called));
    changes.dedup_by_key(|change| change.id);
}
