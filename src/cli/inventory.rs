//! What a level places, for `inspect` to list.

use std::fmt;

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::ai::{
    level::{Level, Marker, listed},
    world::{CellKind, Grid},
};

/// How many of each thing the text lists. JSON has them all.
const MAX_LISTED: usize = 20;

pub(super) struct Inventory<'a> {
    level: &'a Level,
    /// Each with its key in JSON.
    places: [(&'static str, Vec<Vec2>); 5],
    /// How many cells there are of each.
    terrain: [(&'static str, u32); 3],
}

impl<'a> Inventory<'a> {
    pub(super) fn of(level: &'a Level) -> Self {
        let grid = &level.grid;
        let cells_of = |kind| grid.cells().filter(|&cell| grid.kind(cell) == kind).map(Grid::centre).collect();
        let places = [
            ("doors", cells_of(CellKind::Door)),
            ("open_doors", cells_of(CellKind::OpenDoor)),
            ("weak_walls", cells_of(CellKind::WeakWall)),
            ("chests", level.chests.clone()),
            ("entrances", level.entrances.clone()),
        ];
        let terrain = [("mud", CellKind::Mud), ("water", CellKind::Water), ("tall_grass", CellKind::TallGrass)];
        Self { level, places, terrain: terrain.map(|(key, kind)| (key, grid.count(kind))) }
    }

    pub(super) fn add_to(&self, result: &mut Value) {
        let level = self.level;
        let walls = level.wall_sources.iter().map(|(layer, rule)| json!({ "layer": layer, "rule": rule }));
        (result["walls"], result["start"]) = (walls.collect(), json!(level.start));
        (result["enemies"], result["ignored"]) = (json!(level.markers), json!(level.ignored));
        result["hints"] = json!(level.hints);
        self.places.iter().for_each(|(key, places)| result[key] = json!(places));
        self.terrain.iter().for_each(|(key, cells)| result[format!("{key}_cells")] = json!(cells));
    }
}

/// Whole lines. What the level lacks is left out.
impl fmt::Display for Inventory<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let level = self.level;
        let mut line = |label: &str, text: String| match text.is_empty() {
            true => Ok(()),
            false => writeln!(formatter, "{:<10} {text}", label.replace('_', " ")),
        };
        let walls = level.wall_sources.iter().map(|(layer, rule)| format!("`{layer}` (by {rule})"));
        line("walls", listed(walls.collect(), MAX_LISTED))?;
        line("start", points(level.start.as_slice()))?;
        line("enemies", level.markers.len().to_string())?;
        level.markers.iter().take(MAX_LISTED).try_for_each(|marker| line("", describe(marker)))?;
        if level.markers.len() > MAX_LISTED {
            line("", format!("and {} more", level.markers.len() - MAX_LISTED))?;
        }
        for (key, places) in self.places.iter().filter(|(_, places)| !places.is_empty()) {
            line(key, format!("{} at {}", places.len(), points(places)))?;
        }
        for (key, cells) in self.terrain.iter().filter(|(_, cells)| *cells > 0) {
            line(key, format!("{cells} m²"))?;
        }
        level.hints.iter().try_for_each(|hint| line("hint", hint.clone()))?;
        let ignored = level.ignored.iter().map(|(name, count)| format!("`{name}` ×{count}"));
        line("ignored", listed(ignored.collect(), MAX_LISTED))
    }
}

fn describe(marker: &Marker) -> String {
    let notes = [
        Some(format!("{} at {}", marker.kind, points(&[marker.at]))),
        marker.facing.map(|degrees| format!("facing {degrees:.0}°")),
        marker.alert.then(|| "alert".into()),
        marker.elite.then(|| "elite".into()),
        (!marker.beat.is_empty()).then(|| format!("on a beat of {}", points(&marker.beat))),
    ];
    Vec::from_iter(notes.into_iter().flatten()).join(", ")
}

/// As a settings file writes them.
fn points(points: &[Vec2]) -> String {
    listed(points.iter().map(|point| format!("[{:.0}, {:.0}]", point.x, point.y)).collect(), MAX_LISTED)
}
