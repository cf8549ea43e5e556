//! What tactics cost, beside 10,000 plain hunters on the same map.

use topdown_survival::prelude::*;

use crate::{
    arena::Arena,
    living::{Map, TICKS, still},
    row,
};

const FIGHTERS: usize = 1000;
const HAZARDS: usize = 20;

pub fn run(cave: &Map) {
    row("Tactics, against 10,000 plain hunters:", "", "");
    for (name, parties) in [("  1,000 fighters in 25 fights", 25), ("  1,000 fighters in one", 1)] {
        row(name, cave.compare(|| fights(cave.arena(), parties).run(TICKS, still)).mean, "at most 1×");
    }
}

/// Swordsmen who take turns, archers who use cover, snipers who relocate, a pack and ogres who slam.
fn cast(arena: &mut Arena) -> [KindId; 5] {
    let able = |actions: &[AbilityAction]| {
        let mut kind = Kind::default();
        for &action in actions {
            let mut ability = Ability::default();
            (ability.action, ability.cooldown) = (action, Some(4.0));
            kind.abilities.insert(action.to_string(), ability);
        }
        kind
    };
    let (mut swordsman, mut wolf, ogre) = (able(&[]), able(&[]), able(&[AbilityAction::Slam]));
    let (mut archer, mut sniper) =
        (able(&[AbilityAction::Shoot]), able(&[AbilityAction::Shoot, AbilityAction::Reposition]));
    (swordsman.attackers, swordsman.becomes, wolf.pack) = (2, Some(Becomes::new("wolf", 0.5)), true);
    (archer.range, archer.cover, sniper.range) = (800.0, true, 900.0);
    let kinds = [("swordsman", swordsman), ("archer", archer), ("sniper", sniper), ("wolf", wolf), ("ogre", ogre)];
    kinds.map(|(name, kind)| arena.define(name, kind))
}

/// Each party stands on the floor that is nearest to a player of its own, so that all fight from the start.
fn fights(mut arena: Arena, parties: usize) -> Arena {
    let kinds = cast(&mut arena);
    for _ in 0..parties {
        let (middle, mut near) = (arena.next_place(), arena.places.clone());
        near.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let world = arena.app.world_mut();
        world.spawn((Player, Body::new(middle, 20.0)));
        for (&at, &kind) in near.iter().skip(50).step_by(2).zip(kinds.iter().cycle()).take(FIGHTERS / parties) {
            NewEnemy::new(kind, at).alert().spawn(world);
        }
        for &at in near.iter().skip(30).step_by(60).take(HAZARDS.div_ceil(parties)) {
            world.resource_mut::<Hazards>().mark(at, 120.0, f32::INFINITY);
        }
    }
    arena
}
