//! Shots in flight. Each tick's whole path is tested, so no speed tunnels through a wall or a body.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    ai::{api::*, math::distance_to_segment},
    game::rules::{
        GameEvent, Weapon,
        afflictions::Afflictions,
        build::Power,
        foe::{Foes, Hit},
        ledger,
        player::{PlayerBody, Wounds},
    },
};

/// In centimetres. The player's shots are generous, and the enemies' are not.
const FRIENDLY_RADIUS: f32 = 16.0;
const HOSTILE_RADIUS: f32 = 8.0;
/// One that is shot by an enemy knows only the direction, and looks this far along it. In centimetres.
const TRACED_BACK: f32 = 700.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shooter {
    /// The weapon in this slot of the build.
    Player {
        slot: usize,
    },
    Enemy(KindId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) shooter: Shooter,
    /// It hits those who are hostile to this.
    pub(crate) side: Faction,
    pub(in crate::game::rules) range_left: f32,
    pub(in crate::game::rules) damage: f32,
    pub(in crate::game::rules) knockback: f32,
    pub(in crate::game::rules) pierce: u32,
    pub(in crate::game::rules) struck: Vec<SimId>,
    #[serde(default)]
    pub(in crate::game::rules) afflictions: Afflictions,
}

impl Shot {
    pub(super) fn friendly(position: Vec2, velocity: Vec2, power: Power, weapon: &Weapon, slot: usize) -> Self {
        let (range_left, damage, pierce) = (power.range, power.damage, power.pierce);
        Self {
            position,
            velocity,
            shooter: Shooter::Player { slot },
            side: Faction::PLAYER,
            range_left,
            damage,
            knockback: weapon.knockback,
            afflictions: Afflictions::of_weapon(weapon),
            pierce,
            struck: Vec::new(),
        }
    }

    pub(in crate::game::rules) fn hostile(
        position: Vec2,
        velocity: Vec2,
        range_left: f32,
        damage: f32,
        by: KindId,
        side: Faction,
    ) -> Self {
        Self {
            position,
            velocity,
            shooter: Shooter::Enemy(by),
            side,
            range_left,
            damage,
            knockback: 0.0,
            afflictions: default(),
            pierce: 0,
            struck: Vec::new(),
        }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shots(pub(crate) Vec<Shot>);

pub(in crate::game::rules) fn fly_shots(
    mut shots: ResMut<Shots>,
    mut foes: Foes,
    mut wounds: Wounds,
    player: PlayerBody,
) {
    shots.0.retain_mut(|shot| {
        let (from, direction) = (shot.position, shot.velocity.normalize_or(Vec2::X));
        let wanted = (shot.velocity.length().max(1.0) * foes.clock.dt).min(shot.range_left);
        let flown = foes.grid.cast(from, direction, wanted);
        shot.position += direction * flown;
        shot.range_left -= wanted;

        let (mut is_spent, harm) = (strike_enemies(shot, from, direction, &mut foes), foes.take_harm());
        match shot.shooter {
            Shooter::Player { slot } => {
                if let Some(weapon) = wounds.build.weapons.get(slot) {
                    ledger::add(&mut wounds.ledger.dealt, &weapon.name, harm);
                }
            }
            Shooter::Enemy(kind) => {
                let hits = distance_to_segment(player.position, from, shot.position) < player.radius + HOSTILE_RADIUS;
                if hits && !is_spent && foes.are_hostile(shot.side, Faction::PLAYER) {
                    wounds.inflict(shot.damage, shot.afflictions, kind, &mut foes.game_events);
                    is_spent = true;
                }
            }
        }
        if !is_spent && flown < wanted {
            foes.game_events.note(GameEvent::ShotHitWall { at: shot.position });
        }
        !is_spent && flown >= wanted && shot.range_left > 0.0
    });
}

/// Returns whether the shot is used up.
fn strike_enemies(shot: &mut Shot, from: Vec2, direction: Vec2, foes: &mut Foes) -> bool {
    for target in foes.hostile_to(shot.side, from, from.distance(shot.position) + FRIENDLY_RADIUS) {
        if distance_to_segment(target.position, from, shot.position) <= target.radius + FRIENDLY_RADIUS
            && !shot.struck.contains(&target.id)
            && foes.grid.has_line_of_fire(from, target.position)
        {
            let Shot { damage, knockback, afflictions, .. } = *shot;
            let hit = Hit { damage, heading: direction, knockback, afflictions };
            match shot.shooter {
                Shooter::Player { .. } => foes.strike(&target, hit),
                Shooter::Enemy(_) => {
                    let source = foes.grid.farthest_toward(target.position, target.position - direction * TRACED_BACK);
                    foes.hit(target.entity, source, hit);
                }
            }
            shot.struck.push(target.id);
            if shot.struck.len() > shot.pierce as usize {
                return true;
            }
        }
    }
    false
}
