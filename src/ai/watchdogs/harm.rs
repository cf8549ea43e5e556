//! Harm to a player or target that nobody was in a place to do.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use super::{Watchdog, distance::is_clear, fault::Finding};
use crate::ai::{
    sim::{Alliances, Faction, SimId, TargetSnapshot},
    world::{Blocks, Grid, KindId},
};

/// Where everybody stood is remembered for so many rounds: time for a wind-up and a slow shot.
const KEPT_ROUNDS: usize = 10;

/// Where an enemy stood.
pub(super) struct EnemySample {
    pub(super) id: SimId,
    pub(super) kind: KindId,
    pub(super) faction: Faction,
    pub(super) at: Vec2,
}

#[derive(Default)]
pub(super) struct HarmRecord {
    /// The enemies, the targets and the level of each round, oldest first.
    rounds: VecDeque<(Vec<EnemySample>, BTreeMap<SimId, Vec2>, Grid)>,
    /// The enemies of the last tick, because one that explodes is gone before its harm shows.
    pub(super) last_tick: Vec<EnemySample>,
    health: BTreeMap<SimId, f32>,
    pub(super) blamed: Option<KindId>,
}

impl HarmRecord {
    pub(super) fn note_round(&mut self, enemies: Vec<EnemySample>, targets: &[TargetSnapshot], grid: &Grid) {
        if self.rounds.len() == KEPT_ROUNDS {
            self.rounds.pop_front();
        }
        self.rounds.push_back((
            enemies,
            targets.iter().map(|target| (target.handle.id, target.position)).collect(),
            grid.clone(),
        ));
    }

    /// `now` is asked where the enemies stand only if the target has lost health.
    pub(super) fn judge(
        &mut self,
        target: &TargetSnapshot,
        health: f32,
        now: impl Fn() -> Vec<EnemySample>,
        grid: &Grid,
        alliances: &Alliances,
    ) -> Option<Finding> {
        let id = target.handle.id;
        self.health.insert(id, health).filter(|&before| health < before)?;
        let now = now();
        let past = self.rounds.iter().rev().flat_map(|(enemies, targets, grid)| {
            enemies.iter().map(move |enemy| (enemy, (targets.get(&id).copied(), grid)))
        });
        let suspects =
            now.iter().chain(&self.last_tick).map(|enemy| (enemy, (None, grid))).chain(past).filter(|(enemy, _)| {
                alliances.are_hostile(enemy.faction, target.faction)
                    && self.blamed.is_none_or(|kind| kind == enemy.kind)
                    && enemy.at.is_finite()
            });
        let had_a_line = |(enemy, (then, grid)): (&EnemySample, (Option<Vec2>, &Grid))| {
            then.into_iter().chain([target.position]).any(|place| is_clear(grid, enemy.at, place, Blocks::Both))
        };
        if suspects.clone().any(had_a_line) {
            return None;
        }
        // With no suspect at all, the harm was the host's own doing.
        let (nearest, _) =
            suspects.min_by_key(|(enemy, _)| (enemy.at.distance(target.position).to_bits(), enemy.id))?;
        Some(Finding {
            rule: Watchdog::HurtThroughWall,
            culprit: nearest.id,
            other: Some(id),
            seconds: 2.0,
            at: nearest.at,
        })
    }
}
