//! Changes made to a run from outside it. They are commands, so a replay holds them too.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    ai::{
        decisions::NewEnemy,
        world::{CellKind, Grid, Kinds},
    },
    game::{
        rules::{Foe, MAX_ENEMIES, RunStatus, spawn_foe},
        settings::Tuning,
    },
};

/// Replay files store these as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// A merge patch for the settings. Keys that only shape the start take effect at a restart.
    Settings(Value),
    Spawn {
        kind: String,
        at: Vec2,
        alert: bool,
    },
    /// A painted cell. The mesh follows once, in the next tick.
    Cell {
        cell: IVec2,
        kind: CellKind,
    },
    /// The cells that changed in the level's file.
    Reload(Vec<(IVec2, CellKind)>),
}

impl Edit {
    /// Changes nothing if it returns an error.
    pub(super) fn apply(&self, world: &mut World) -> Result<(), String> {
        match self {
            Self::Settings(patch) => {
                let settings = world.resource::<Tuning>().patched(patch).map_err(|fault| fault.to_string())?;
                let old = world.resource::<Tuning>().fixtures().map_err(|fault| fault.to_string())?;
                if settings.fixtures().as_ref() != Ok(&old) {
                    let mut grid = world.resource::<Grid>().clone();
                    grid.retain_fixtures(|fixture| !old.contains(fixture));
                    world.insert_resource(settings.furnished(&grid).map_err(|fault| fault.to_string())?);
                }
                Arc::new(settings).apply(world);
            }
            Self::Spawn { kind, at, alert } => {
                let kind = world.resource::<Kinds>().id(kind).ok_or_else(|| format!("there is no kind `{kind}`"))?;
                if !at.is_finite() || world.resource::<Grid>().is_wall(Grid::cell_at(*at)) {
                    return Err("an enemy cannot be placed in a wall".into());
                } else if world.resource::<RunStatus>().enemies >= MAX_ENEMIES {
                    return Err(format!("a run holds at most {MAX_ENEMIES} enemies"));
                }
                let enemy = NewEnemy::new(kind, *at);
                spawn_foe(world, if *alert { enemy.alert() } else { enemy }, Foe::default(), 1.0);
            }
            &Self::Cell { cell, kind } => {
                world.resource::<Grid>().index(cell).ok_or("that cell is outside the level")?;
                world.resource_mut::<Grid>().set(cell, kind);
            }
            Self::Reload(cells) => {
                let mut grid = world.resource_mut::<Grid>();
                cells.iter().for_each(|&(cell, kind)| _ = grid.set(cell, kind));
            }
        }
        Ok(())
    }
}
