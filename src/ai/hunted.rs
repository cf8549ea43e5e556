//! Everything that somebody may hunt in this tick, by id and by faction.
//!
//! Enemies are listed only while they are not all on one side, so a plain horde pays nothing.

use bevy::prelude::*;

use super::Enemy;
use crate::{
    movement::Body,
    sim::{Faction, Handle, Huntable, Player, SimId, Target, Targets},
};

/// Rebuilt every tick, so it is no part of the saved state.
#[derive(Resource, Default)]
pub(super) struct Hunted {
    by_id: Vec<Huntable>,
    /// By faction, then x, then id.
    by_faction: Vec<Huntable>,
    /// Each faction, and where it ends in `by_faction`.
    factions: Vec<(Faction, usize)>,
}

type OnlyEnemy = (With<Enemy>, Without<Player>, Without<Target>);

pub(super) fn list_hunted(
    mut hunted: ResMut<Hunted>,
    targets: Res<Targets>,
    sides: Query<&Faction, With<Enemy>>,
    enemies: Query<(Entity, &SimId, &Faction, &Body), OnlyEnemy>,
) {
    let Hunted { by_id, by_faction, factions } = &mut *hunted;
    by_id.clone_from(&targets.0);
    let first = sides.iter().next();
    if sides.iter().fold(false, |is_mixed, side| is_mixed | (Some(side) != first)) {
        by_id.extend(enemies.iter().map(|(entity, &id, &faction, &Body { position, velocity, radius, .. })| {
            Huntable { handle: Handle { id, entity }, faction, position, velocity, radius }
        }));
        by_id.sort_by_key(|target| target.handle.id);
    }
    by_faction.clone_from(by_id);
    by_faction.sort_by(|a, b| a.faction.cmp(&b.faction).then(a.position.x.total_cmp(&b.position.x)));
    factions.clear();
    for side in by_faction.chunk_by(|a, b| a.faction == b.faction) {
        factions.push((side[0].faction, factions.last().map_or(0, |(_, end)| *end) + side.len()));
    }
}

impl Hunted {
    #[inline]
    pub(super) fn get(&self, id: SimId) -> Option<&Huntable> {
        self.by_id.binary_search_by_key(&id, |target| target.handle.id).ok().map(|index| &self.by_id[index])
    }

    pub(super) fn only(&self) -> Option<&Huntable> {
        self.by_id.first().filter(|_| self.len() == 1)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Of those in the wanted factions, the one within `range` with the lowest `cost` under `limit`; a tie
    /// goes to the lower id. `cost` gets the cost to beat. A cost is never less than the distance from `from`, which is what lets the sweep
    /// along x stop early.
    #[inline]
    pub(super) fn cheapest(
        &self,
        from: Vec2,
        (range, limit): (f32, f32),
        is_wanted: impl Fn(Faction) -> bool,
        cost: impl Fn(&Huntable, f32) -> Option<f32>,
    ) -> Option<&Huntable> {
        let (mut best, mut lowest, mut start): (Option<&Huntable>, _, _) = (None, limit, 0);
        for &(faction, end) in &self.factions {
            let side = &self.by_faction[std::mem::replace(&mut start, end)..end];
            if !is_wanted(faction) {
                continue;
            }
            let (mut left, mut right) = side.split_at(side.partition_point(|other| other.position.x < from.x));
            loop {
                let gap =
                    |other: Option<&Huntable>| other.map_or(f32::INFINITY, |other| (other.position.x - from.x).abs());
                let nearer =
                    if gap(left.last()) < gap(right.first()) { left.split_off_last() } else { right.split_off_first() };
                let Some(other) = nearer.filter(|_| gap(nearer) <= lowest.min(range)) else {
                    break;
                };
                if let Some(cost) = cost(other, lowest)
                    && (cost < lowest || (cost == lowest && best.is_some_and(|best| other.handle.id < best.handle.id)))
                {
                    (best, lowest) = (Some(other), cost);
                }
            }
        }
        best
    }
}
