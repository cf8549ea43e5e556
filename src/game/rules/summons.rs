//! Those whom a summoner calls up. They join its side, and go to look where its target is.

use bevy::{ecs::system::SystemState, prelude::*};

use super::{Foe, GameEvent, GameEvents, RunStatus, WaveSettings, spawn_foe};
use crate::ai::{api::*, math::scatter_direction};

/// The gap between a summoner and the nearest of them, in centimetres.
const GAP: f32 = 40.0;
/// So many spots are tried for each, ever farther out. With none free it does not come.
const TRIES: u32 = 16;
/// Each keeps clear of so many that came before it in this tick.
const REMEMBERED: usize = 256;

pub(super) struct Call {
    pub(super) event: AbilityEvent,
    pub(super) kind: KindId,
    pub(super) count: u32,
    pub(super) side: Faction,
}

/// For all the calls of a tick, because [`Nearby`] knows of new bodies only in the next.
pub(super) fn summon(world: &mut World, calls: &[Call]) {
    let (mut nearby, mut taken) = (SystemState::<Nearby>::new(world), Vec::<(Vec2, f32)>::new());
    for &Call { ref event, kind, count, side } in calls {
        let room = world.resource::<WaveSettings>().max_alive.saturating_sub(world.resource::<RunStatus>().enemies);
        let [radius, callers] = [kind, event.kind].map(|kind| world.resource::<Kinds>()[kind].radius);
        let clearance = world.resource::<Kinds>()[kind].size_class();
        let target = world.get::<Brain>(event.entity).and_then(Brain::target).and_then(|it| world.get::<Body>(it));
        let place = target.map_or(event.at, |target| target.position);
        for _ in 0..count.min(room) {
            let (nearby, first) = (nearby.get(world), world.resource::<RunStatus>().spawned + 1);
            let spot = |turn: u32| {
                let distance = (radius + callers + GAP) * (1.0 + turn as f32 / 3.0);
                nearby.slide(event.at, scatter_direction(first + turn) * distance)
            };
            let is_free = |&at: &Vec2| {
                world.resource::<Grid>().floor_for(clearance).fits(at)
                    && nearby.within(at, radius).is_empty()
                    && taken.iter().rev().take(REMEMBERED).all(|&(other, size)| other.distance(at) >= radius + size)
            };
            // The next would try the same spots.
            let Some(at) = (0..TRIES).map(spot).find(is_free) else {
                break;
            };
            taken.push((at, radius));
            let enemy = NewEnemy::new(kind, at).searching(place);
            spawn_foe(world, enemy, Foe { transient: true, ..default() }, 1.0).insert(side);
            world.resource_mut::<GameEvents>().note(GameEvent::Summoned { at });
        }
    }
}
