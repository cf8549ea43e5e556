//! Finds whose turn it is to look. Most of a horde is in plain pursuit, which is far quicker to see than every fact is
//! to gather, so those are dealt with here.

use bevy::prelude::*;

use super::{
    Brain, EnemyState, Order,
    custom::{Behaviours, Verdict, Verdicts},
    decide::{is_hurt, learn, perceiver},
    tactics::{Fighting, has_tactics},
};
use crate::ai::{
    locomotion::{Body, Walk},
    perception::{SENSING_PERIOD, Senses},
    sim::{Faction, Health, SimId},
    world::Enemy,
};

/// Those who need every fact gathered in this tick. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Due(pub(super) Vec<Entity>);

type Looker<'a> = (Entity, &'a Enemy, &'a Faction, &'a Body, &'a Health, Has<Order>, &'a mut Brain, &'a mut Walk);

pub(super) fn find_due(
    mut enemies: Query<(&SimId, Looker)>,
    (mut due, mut fighting): (ResMut<Due>, ResMut<Fighting>),
    senses: Senses,
    (behaviours, verdicts): (Res<Behaviours>, Res<Verdicts>),
) {
    let (kinds, clock, only_target) = (&*senses.kinds, *senses.clock, senses.only_target());
    let traits: Vec<_> =
        kinds.iter().map(|(.., kind)| (kind, behaviours.style_of(kind).flees, has_tactics(kind))).collect();
    // A closure would be handed every component of every enemy, where a loop fetches only what it reads.
    for (id, (entity, enemy, side, body, health, has_order, mut brain, mut walk)) in &mut enemies {
        if !clock.is_turn_of(*id, SENSING_PERIOD) {
            continue;
        }
        let ((kind, is_timid, is_tactical), verdict) = (traits[enemy.kind.index()], verdicts.of(*id));
        if (is_tactical && brain.state.is_hunting()) || verdict.is_some_and(Verdict::is_manoeuvre) {
            fighting.0.push((*id, entity));
        }
        let is_plain = brain.state == EnemyState::Pursue
            && (enemy.alert || !kind.inquires())
            && health.current > 0.0
            && !(is_timid || is_hurt(kind, health) || has_order || verdict.is_some());
        if is_plain
            && let Some(target) = only_target
            && let Some(sense) = senses.on_trail(perceiver(entity, (id, enemy, side), kind, body, &brain), target)
        {
            learn(&mut brain, &mut walk, sense, target.position, clock.tick);
        } else {
            due.0.push(entity);
        }
    }
}
