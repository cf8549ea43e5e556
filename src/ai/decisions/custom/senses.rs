//! Senses targets ahead of the state machine, when a host's senses or vetoes have a say in that.

use bevy::prelude::*;

use crate::ai::{
    decisions::{Brain, decide::perceiver},
    locomotion::Body,
    perception::{SENSING_PERIOD, SensedAhead, Senses},
    sim::{Faction, SimId},
    world::Enemy,
};

pub(crate) fn sense_ahead(
    mut commands: Commands,
    world: &World,
    enemies: Query<(Entity, &SimId, &Enemy, &Faction, &Body, &Brain)>,
    senses: Senses,
) {
    let lookers = enemies.iter().filter(|(_, id, ..)| senses.clock.is_turn_of(**id, SENSING_PERIOD));
    let sensed = lookers.map(|(entity, id, enemy, faction, body, brain)| {
        let who = perceiver(entity, (id, enemy, faction), &senses.kinds[enemy.kind], body, brain);
        (*id, senses.sense_targets(who, Some(world)))
    });
    commands.insert_resource(SensedAhead(sensed.collect()));
}
