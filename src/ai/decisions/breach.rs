//! Enemies open or batter the doors, and break the weak walls, that they walk into.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Breached;
use crate::{
    ai::{
        locomotion::{Body, BreachSettings, Intent, Walk},
        sim::{SimClock, SimId},
        world::{AtDoors, CellKind, Enemy, Grid, Kinds, cells_in},
    },
    platform::engine::{self, Messages},
};

/// A body works on what it would overlap by more than `SLACK` if it went `REACH` farther. In centimetres.
const REACH: f32 = 10.0;
const SLACK: f32 = 2.0;

/// How far the work on each door and weak wall has got, as a resource.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Breaches(BTreeMap<[i32; 2], f32>);

impl Breaches {
    /// Each cell that has been worked on and still stands, and the share of the work that is done.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, f32)> {
        self.0.iter().map(|(&cell, &share)| (cell.into(), share))
    }

    /// Sets the share that is done, from 0 to 1.
    pub fn set(&mut self, cell: IVec2, share: f32) {
        self.0.insert(cell.to_array(), if share > 0.0 { share.min(1.0) } else { 0.0 });
    }
}

pub(super) fn has_work(grid: Option<Res<Grid>>, breaches: Res<Breaches>) -> bool {
    grid.is_some_and(|grid| !breaches.0.is_empty() || grid.count(CellKind::Door) + grid.count(CellKind::WeakWall) > 0)
}

pub(super) fn breach(
    mut enemies: Query<(Entity, &SimId, &Enemy, &Body, &Intent, &mut Walk)>,
    (mut grid, mut breaches, mut messages): (ResMut<Grid>, ResMut<Breaches>, ResMut<Messages<Breached>>),
    (kinds, settings, clock): (Res<Kinds>, Res<BreachSettings>, Res<SimClock>),
) {
    breaches.0.retain(|&cell, _| matches!(grid.kind(cell.into()), CellKind::Door | CellKind::WeakWall));
    let mut blows = Vec::new();
    for (entity, &id, enemy, body, intent, mut walk) in &mut enemies {
        let kind = &kinds[enemy.kind];
        let is_strolling = intent.is_requested && !walk.may_breach;
        if (kind.doors == AtDoors::Stop && !kind.breaks_walls && kind.keys.is_empty())
            || is_strolling
            || intent.speed <= 0.0
        {
            continue;
        }
        let ahead = body.position + (intent.target - body.position).clamp_length_max(REACH);
        let reach = body.size_class().cm() - SLACK;
        for cell in cells_in(ahead - reach, ahead + reach) {
            if let Some((seconds, leaves)) = settings.task_at(kind, &grid, cell) {
                blows.push((cell.to_array(), id, entity, seconds, leaves));
                walk.note_work(body.position);
            }
        }
    }
    blows.sort_unstable_by_key(|&(cell, id, ..)| (cell, id));
    for blows in blows.chunk_by(|a, b| a.0 == b.0) {
        // A second hand on the latch is no help.
        let opener = blows.iter().find(|(.., leaves)| *leaves == CellKind::OpenDoor);
        let (cell, _, entity, _, now) = *opener.unwrap_or(&blows[0]);
        let counted = opener.map_or(blows, std::slice::from_ref);
        let share = breaches.0.entry(cell).or_default();
        *share += counted.iter().map(|&(.., seconds, _)| clock.dt / seconds.max(clock.dt)).sum::<f32>();
        if *share >= 0.9999 {
            breaches.0.remove(&cell);
            engine::write(&mut messages, Breached { entity, cell: cell.into(), was: grid.kind(cell.into()), now });
            grid.set(cell.into(), now);
        }
    }
}
