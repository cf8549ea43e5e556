//! Everything that somebody may hunt in this tick, by id and by faction.
//!
//! Enemies are listed only while they are not all on one side, so a plain horde pays nothing.

use bevy::prelude::*;

use super::{Cost, PointTree, Seeker};
use crate::ai::{
    locomotion::Body,
    nav::NavMesh,
    sim::{Conspicuous, Faction, Handle, Player, SimId, Target, TargetSnapshot, Targets},
    world::Enemy,
};

/// Rebuilt every tick, so it is no part of the saved state.
#[derive(Resource, Default)]
pub(crate) struct TargetIndex {
    by_id: Vec<TargetSnapshot>,
    /// Each faction's players and targets have a tree apart from its enemies, so that no crowd hides them.
    trees: Vec<(Faction, PointTree)>,
    /// The most that any is, to the eye and to the ear.
    pub(super) most_conspicuous: Conspicuous,
}

pub(crate) type OnlyEnemy = (With<Enemy>, Without<Player>, Without<Target>);
type Listed<'a> = (Entity, &'a SimId, &'a Faction, &'a Body, Option<&'a Conspicuous>);

pub(crate) fn index_targets(
    mut target_index: ResMut<TargetIndex>,
    (targets, mesh): (Res<Targets>, Res<NavMesh>),
    sides: Query<&Faction, With<Enemy>>,
    enemies: Query<Listed, OnlyEnemy>,
) {
    let TargetIndex { by_id, trees, most_conspicuous } = &mut *target_index;
    by_id.clone_from(&targets.0);
    let first = sides.iter().next();
    if sides.iter().fold(false, |is_mixed, side| is_mixed | (Some(side) != first)) {
        by_id.extend(enemies.iter().map(|(entity, &id, &faction, &Body { position, velocity, radius, .. }, shows)| {
            let (handle, conspicuous) = (Handle { id, entity }, shows.copied().unwrap_or_default());
            TargetSnapshot { handle, faction, position, velocity, radius, conspicuous }
        }));
        by_id.sort_by_key(|target| target.handle.id);
    }
    by_id.dedup_by_key(|target| target.handle.id);
    *most_conspicuous = by_id.iter().fold(Conspicuous::new(0.0, 0.0), |most, TargetSnapshot { conspicuous, .. }| {
        Conspicuous::new(most.to_eye.max(conspicuous.to_eye), most.to_ear.max(conspicuous.to_ear))
    });

    let group_of = |target: &TargetSnapshot| (targets.index_of(target.handle.id).is_none(), target.faction);
    let mut grouped: Vec<_> = by_id.iter().map(group_of).zip(0..).collect();
    grouped.sort_by_key(|(group, _)| *group);
    let point = |&(_, index): &(_, u32)| {
        let at = by_id[index as usize].position;
        (index, at, mesh.regions().at(at))
    };
    let groups = grouped.chunk_by(|(a, _), (b, _)| a == b);
    *trees = groups.map(|group| (group[0].0.1, PointTree::of(group.iter().map(point)))).collect();
}

impl TargetIndex {
    #[inline]
    pub(crate) fn get(&self, id: SimId) -> Option<&TargetSnapshot> {
        // Ids rise by at least one, so the two ends bound its place. An army's ids leave little to search.
        let ([first, last], top) =
            ([self.by_id.first()?, self.by_id.last()?].map(|it| it.handle.id.get()), self.len() - 1);
        let (below, above) = (id.get().checked_sub(first)? as usize, last.checked_sub(id.get())? as usize);
        let range = self.by_id.get(top.saturating_sub(above)..=top.min(below))?;
        range.binary_search_by_key(&id, |target| target.handle.id).ok().map(|index| &range[index])
    }

    /// By the index that a [`Cost`] has.
    #[inline]
    pub(super) fn nth(&self, index: u32) -> &TargetSnapshot {
        &self.by_id[index as usize]
    }

    pub(crate) fn only(&self) -> Option<&TargetSnapshot> {
        self.by_id.first().filter(|_| self.len() == 1)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// The best of those in the wanted factions, if it beats `to_beat`. A tie goes to the lower id.
    #[inline]
    pub(super) fn best(
        &self,
        is_wanted: impl Fn(Faction) -> bool,
        seeker: &Seeker<impl Fn(Vec2) -> u8, impl Fn(u32) -> Option<u8>>,
        to_beat: Cost,
    ) -> Option<&TargetSnapshot> {
        let wanted = self.trees.iter().filter(|(faction, _)| is_wanted(*faction));
        let best = wanted.fold(None, |best, (_, tree)| tree.best(seeker, best.unwrap_or(to_beat)).or(best));
        best.map(|cost| self.nth(cost.index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_id_is_found_and_no_other_whatever_the_gaps() {
        let id_of = |id: u32| serde_json::from_value::<SimId>(id.into()).unwrap();
        for listed in 0..256_u32 {
            let is_listed = |id: u32| listed >> id & 1 == 1;
            let snapshot = |id| TargetSnapshot {
                handle: Handle { id: id_of(id), entity: Entity::PLACEHOLDER },
                faction: Faction::PLAYER,
                position: Vec2::ZERO,
                velocity: Vec2::ZERO,
                radius: 0.0,
                conspicuous: default(),
            };
            let index = TargetIndex { by_id: (0..8).filter(|&id| is_listed(id)).map(snapshot).collect(), ..default() };
            for id in 0..10 {
                assert_eq!(index.get(id_of(id)).map(|it| it.handle.id.get()), is_listed(id).then_some(id));
            }
        }
    }
}
