//! Everything that somebody may hunt in this tick, by id and by faction.
//!
//! Enemies are listed only while they are not all on one side, so a plain horde pays nothing.

use bevy::prelude::*;

use crate::ai::{
    locomotion::Body,
    sim::{Faction, Handle, Player, SimId, Target, TargetSnapshot, Targets},
    world::Enemy,
};

/// Rebuilt every tick, so it is no part of the saved state.
#[derive(Resource, Default)]
pub(crate) struct TargetIndex {
    by_id: Vec<TargetSnapshot>,
    /// By faction, then x, then id.
    by_faction: Vec<TargetSnapshot>,
    /// Each faction, and where it ends in `by_faction`.
    factions: Vec<(Faction, usize)>,
}

pub(crate) type OnlyEnemy = (With<Enemy>, Without<Player>, Without<Target>);

pub(crate) fn index_targets(
    mut target_index: ResMut<TargetIndex>,
    targets: Res<Targets>,
    sides: Query<&Faction, With<Enemy>>,
    enemies: Query<(Entity, &SimId, &Faction, &Body), OnlyEnemy>,
) {
    let TargetIndex { by_id, by_faction, factions } = &mut *target_index;
    by_id.clone_from(&targets.0);
    let first = sides.iter().next();
    if sides.iter().fold(false, |is_mixed, side| is_mixed | (Some(side) != first)) {
        by_id.extend(enemies.iter().map(|(entity, &id, &faction, &Body { position, velocity, radius, .. })| {
            TargetSnapshot { handle: Handle { id, entity }, faction, position, velocity, radius }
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

impl TargetIndex {
    #[inline]
    pub(crate) fn get(&self, id: SimId) -> Option<&TargetSnapshot> {
        self.by_id.binary_search_by_key(&id, |target| target.handle.id).ok().map(|index| &self.by_id[index])
    }

    pub(crate) fn only(&self) -> Option<&TargetSnapshot> {
        self.by_id.first().filter(|_| self.len() == 1)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Of those in the wanted factions, the one within `range` with the lowest `cost` under `limit`; a tie
    /// goes to the lower id. `cost` gets the cost to beat. A cost is never less than the distance from `from`, which is what lets the sweep
    /// along x stop early.
    #[inline]
    pub(crate) fn cheapest(
        &self,
        from: Vec2,
        (range, limit): (f32, f32),
        is_wanted: impl Fn(Faction) -> bool,
        cost: impl Fn(&TargetSnapshot, f32) -> Option<f32>,
    ) -> Option<&TargetSnapshot> {
        let (mut best, mut lowest, mut start): (Option<&TargetSnapshot>, _, _) = (None, limit, 0);
        for &(faction, end) in &self.factions {
            let side = &self.by_faction[std::mem::replace(&mut start, end)..end];
            if !is_wanted(faction) {
                continue;
            }
            let (mut left, mut right) = side.split_at(side.partition_point(|other| other.position.x < from.x));
            loop {
                let gap = |other: Option<&TargetSnapshot>| {
                    other.map_or(f32::INFINITY, |other| (other.position.x - from.x).abs())
                };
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
