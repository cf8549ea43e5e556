//! Keeps living enemies in step with their kinds.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    locomotion::{Body, Handling},
    nav::NavMesh,
    sim::{Faction, Health},
    world::{Clearance, Enemy, Kind, KindId, Kinds},
};

/// What an enemy copies from its kind, and a host may then change for it alone.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Copied {
    radius: f32,
    clearance: Option<Clearance>,
    ignores_terrain: bool,
    flies: bool,
    health: f32,
    faction: Faction,
}

impl Copied {
    fn of(kind: &Kind) -> Self {
        let Kind { radius, ignores_terrain, flies, health, .. } = *kind;
        let (clearance, faction) = (kind.clearance.map(Clearance::of), Faction::named(&kind.faction));
        Self { radius, clearance, ignores_terrain, flies, health, faction }
    }
}

/// Each kind as its living enemies have it.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct KindsInForce(Arc<BTreeMap<KindId, Copied>>);

/// For a kind that is about to have an enemy, perhaps its first.
pub(super) fn note_kind(world: &mut World, kind: KindId) {
    if !world.resource::<KindsInForce>().0.contains_key(&kind) {
        let copied = Copied::of(&world.resource::<Kinds>()[kind]);
        Arc::make_mut(&mut world.resource_mut::<KindsInForce>().0).insert(kind, copied);
    }
}

/// A host may have removed a [`Handling`] of its own, and the kind's then comes back.
pub(super) fn may_differ_from_kinds(kinds: Res<Kinds>) -> bool {
    kinds.is_changed() || kinds.iter().any(|(.., kind)| Handling::for_kind(kind, None).is_some())
}

type Living<'a> = (Entity, &'a Enemy, &'a mut Body, &'a mut Health, &'a mut Faction, Option<&'a Handling>);

pub(super) fn follow_kinds(
    mut commands: Commands,
    mut enemies: Query<Living>,
    (kinds, mut in_force, mesh): (Res<Kinds>, ResMut<KindsInForce>, Res<NavMesh>),
) {
    let now: BTreeMap<_, _> = kinds.iter().map(|(id, _, kind)| (id, Copied::of(kind))).collect();
    let changed: BTreeMap<_, _> = in_force.0.iter().filter(|&(id, old)| now.get(id) != Some(old)).collect();
    for (entity, enemy, mut body, mut health, mut side, handling) in &mut enemies {
        body.weigh_as(&kinds[enemy.kind]);
        if let Some(old) = changed.get(&enemy.kind) {
            let new = now[&enemy.kind];
            follow(&mut body.radius, old.radius, new.radius);
            follow(&mut body.clearance, old.clearance, new.clearance);
            follow(&mut body.ignores_terrain, old.ignores_terrain, new.ignores_terrain);
            follow(&mut body.flies, old.flies, new.flies);
            follow(&mut *side, old.faction, new.faction);
            body.position = mesh.grid().floor_for(body.size_class()).nearest(body.position);
            if health.max == old.health && new.health != old.health {
                (health.current, health.max) = (health.fraction() * new.health, new.health);
            }
        }
        take_up_handling(&mut commands.entity(entity), &kinds[enemy.kind], handling);
    }
    in_force.0 = now.into();
}

/// A value of the enemy's own stays.
fn follow<T: PartialEq>(own: &mut T, old: T, new: T) {
    if *own == old {
        *own = new;
    }
}

pub(super) fn take_up_handling(enemy: &mut EntityCommands, kind: &Kind, old: Option<&Handling>) {
    match Handling::for_kind(kind, old) {
        new if new.as_ref() == old => {}
        Some(new) => _ = enemy.insert(new),
        None => _ = enemy.remove::<Handling>(),
    }
}
