//! An enemy that is hurt enough turns into the kind that its own names.

use bevy::prelude::*;

use super::retuning::take_up_handling;
use crate::{
    ai::{
        locomotion::{Body, Handling},
        nav::NavMesh,
        sim::{Faction, Health, SimId},
        world::{Enemy, KindId, Kinds},
    },
    platform::engine::{self, Message, Messages},
};

/// An enemy has turned into another kind, by its kind's [`becomes`](crate::Kind::becomes). Change its sprite then.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Became {
    /// The enemy.
    pub entity: Entity,
    /// The kind that it was.
    pub from: KindId,
    /// The kind that it is now.
    pub to: KindId,
}

pub(super) fn has_phases(kinds: Res<Kinds>) -> bool {
    kinds.iter().any(|(.., kind)| kind.becomes.is_some())
}

/// One blow may take it through several phases. Each must begin at a lower health than the last, so a circle ends.
fn phase_at(share: f32, mut kind: KindId, kinds: &Kinds) -> KindId {
    let mut passed = f32::INFINITY;
    while let Some(next) = kinds[kind].becomes.as_ref().filter(|next| (share..passed).contains(&next.health_below))
        && let Some(id) = next.kind.as_ref().and_then(|name| kinds.id(name))
    {
        (kind, passed) = (id, next.health_below);
    }
    kind
}

type Changer<'a> = (Entity, &'a SimId, &'a mut Enemy, &'a mut Health, &'a mut Body, &'a mut Faction);

pub(super) fn change_phase(
    mut commands: Commands,
    mut enemies: Query<(Changer, Option<&Handling>)>,
    mut messages: ResMut<Messages<Became>>,
    (kinds, mesh): (Res<Kinds>, Res<NavMesh>),
) {
    let mut changes = Vec::new();
    for ((entity, &id, mut enemy, mut health, mut body, mut side), handling) in &mut enemies {
        let (from, share) = (enemy.kind, health.fraction());
        let to = if share > 0.0 { phase_at(share, from, &kinds) } else { from };
        if to == from {
            continue;
        }
        let (old, new) = (&kinds[from], &kinds[to]);
        // One that was made tougher than its kind stays so.
        let max = new.health * (health.max / old.health);
        (enemy.kind, health.max, health.current) = (to, max, share * max);
        body.shape_as(new);
        body.position = mesh.grid().floor_for(body.size_class()).nearest(body.position);
        if *side == Faction::named(&old.faction) {
            side.set_if_neq(Faction::named(&new.faction));
        }
        take_up_handling(&mut commands.entity(entity), new, handling);
        changes.push((id, Became { entity, from, to }));
    }
    changes.sort_unstable_by_key(|(id, _)| *id);
    changes.into_iter().for_each(|(_, change)| engine::write(&mut messages, change));
}
