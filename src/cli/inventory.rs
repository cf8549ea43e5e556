//! What a level places, for `inspect` to list.

use std::fmt;

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::{
    ai::{
        files::excerpt,
        level::{Level, Marker, listed},
        world::{CellKind, Fixture, Grid},
    },
    game::settings::Place,
};

/// How many of each thing the text lists. JSON has them all.
const MAX_LISTED: usize = 20;

pub(super) struct Inventory<'a> {
    level: &'a Level,
    /// The enemies that settings place.
    placed: &'a [Place],
    /// Each with its key in JSON.
    places: [(&'static str, Vec<Vec2>); 5],
    /// How many cells there are of each.
    terrain: [(&'static str, u32); 6],
}

impl<'a> Inventory<'a> {
    pub(super) fn of(level: &'a Level, placed: &'a [Place]) -> Self {
        let grid = &level.grid;
        let cells_of = |kind| grid.cells().filter(|&cell| grid.kind(cell) == kind).map(Grid::centre).collect();
        let places = [
            ("doors", cells_of(CellKind::Door)),
            ("open_doors", cells_of(CellKind::OpenDoor)),
            ("weak_walls", cells_of(CellKind::WeakWall)),
            ("chests", level.chests.clone()),
            ("entrances", level.entrances.clone()),
        ];
        let terrain = [
            ("mud", CellKind::Mud),
            ("water", CellKind::Water),
            ("tall_grass", CellKind::TallGrass),
            ("window", CellKind::Window),
            ("pit", CellKind::Pit),
            ("smoke", CellKind::Smoke),
        ];
        Self { level, placed, places, terrain: terrain.map(|(key, kind)| (key, grid.count(kind))) }
    }

    fn enemy_count(&self) -> usize {
        self.level.markers_for(self.level.seed).count()
            + self.placed.iter().map(|place| place.count as usize).sum::<usize>()
    }

    /// Each kind of fixture, with its key in JSON.
    fn fixtures(&self) -> [(&'static str, Vec<&Fixture>); 5] {
        let mut lists = ["obstacles", "links", "storeys", "locks", "route_costs"].map(|key| (key, Vec::new()));
        for fixture in self.level.grid.fixtures() {
            let list = match fixture {
                Fixture::Obstacle(_) => 0,
                Fixture::Link(_) => 1,
                Fixture::Storey(_) => 2,
                Fixture::Lock(_) => 3,
                Fixture::RouteCost(_) => 4,
            };
            lists[list].1.push(fixture);
        }
        lists
    }

    pub(super) fn add_to(&self, result: &mut Value) {
        let level = self.level;
        let walls = level.wall_sources.iter().map(|(layer, rule)| json!({ "layer": layer, "rule": rule }));
        (result["walls"], result["start"]) = (walls.collect(), json!(level.start));
        (result["enemies"], result["ignored"]) = (json!(level.markers), json!(level.ignored));
        result["hints"] = json!(level.hints);
        result["objectives"] = json!(level.objectives);
        result["enemy_count"] = json!(self.enemy_count());
        result["placed"] =
            self.placed.iter().map(|it| json!({ "kind": it.kind, "count": it.count, "at": it.at })).collect();
        result["keys"] = level.keys.iter().map(|(name, at)| json!({ "name": name, "at": at })).collect();
        for (key, fixtures) in self.fixtures() {
            let untagged = |fixture| json!(fixture).as_object().and_then(|tagged| tagged.values().next().cloned());
            result[key] = fixtures.into_iter().filter_map(untagged).collect();
        }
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
        line("enemies", self.enemy_count().to_string())?;
        level.markers.iter().take(MAX_LISTED).try_for_each(|marker| line("", describe(marker)))?;
        if level.markers.len() > MAX_LISTED {
            line("", format!("and {} more", level.markers.len() - MAX_LISTED))?;
        }
        let placed = self.placed.iter().map(|place| format!("{} ×{}", place.kind, place.count));
        line("settings", listed(placed.collect(), MAX_LISTED))?;
        let tasks = level.objectives.iter().map(|keys| keys["do"].as_str().unwrap_or("?").to_owned());
        line("objectives", listed(tasks.collect(), MAX_LISTED))?;
        for (key, fixtures) in self.fixtures().iter().filter(|(_, fixtures)| !fixtures.is_empty()) {
            let firsts: Vec<Vec2> = fixtures.iter().map(|fixture| fixture.points()[0]).collect();
            line(key, format!("{} at {}", fixtures.len(), points(&firsts)))?;
        }
        line(
            "keys",
            listed(level.keys.iter().map(|(name, at)| format!("`{name}` at {}", points(&[*at]))).collect(), MAX_LISTED),
        )?;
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
        marker.one_of.as_ref().map(|name| format!("one of `{}`", excerpt(name))),
    ];
    Vec::from_iter(notes.into_iter().flatten()).join(", ")
}

/// As a settings file writes them.
fn points(points: &[Vec2]) -> String {
    listed(points.iter().map(|point| format!("[{:.0}, {:.0}]", point.x, point.y)).collect(), MAX_LISTED)
}
