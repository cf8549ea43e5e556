//! The names that mean something to the game.

use std::collections::BTreeMap;

use super::{Labels, Layer, raster::is_fixture, walls::WallRule};
use crate::ai::{
    files::{excerpt, nearest_name},
    level::LevelRequest,
    world::CellKind,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role<'a> {
    Start,
    Enemy(&'a str),
    Chest,
    Entrance,
    /// A line for a guard to walk.
    Beat,
    Cell(CellKind),
}

const START_NAME: &str = "player";
/// A user's kind of the same name comes before any of these.
const NAMES: [(&str, Role); 15] = [
    ("player_start", Role::Start),
    ("player_spawn", Role::Start),
    ("chest", Role::Chest),
    ("entrance", Role::Entrance),
    ("wave_entrance", Role::Entrance),
    ("beat", Role::Beat),
    ("patrol", Role::Beat),
    ("door", Role::Cell(CellKind::Door)),
    ("open_door", Role::Cell(CellKind::OpenDoor)),
    ("weak_wall", Role::Cell(CellKind::WeakWall)),
    ("breakable_wall", Role::Cell(CellKind::WeakWall)),
    ("breakable", Role::Cell(CellKind::WeakWall)),
    ("mud", Role::Cell(CellKind::Mud)),
    ("water", Role::Cell(CellKind::Water)),
    ("bridge", Role::Cell(CellKind::Floor)),
];
/// Maps had layers called `Grass` before it hid anybody, so it counts only as the value of a `marker` property.
const TALL_GRASS: &str = "tall_grass";
/// Too common to mean anything as the name of a layer or an object.
const FLOOR_NAMES: [&str; 2] = ["floor", "ground"];

pub(super) struct Roles<'a> {
    pub walls: WallRule<'a>,
    /// Whether objects place what they are named after.
    pub has_markers: bool,
    /// By name, and by its [`key`].
    known: BTreeMap<String, (&'a str, Role<'a>)>,
}

impl<'a> Roles<'a> {
    pub(super) fn new(request: &LevelRequest<'a>) -> Self {
        let kinds = request.kinds.iter().map(|&kind| (kind, Role::Enemy(kind)));
        let loose = NAMES.into_iter().chain(kinds.clone()).chain([(START_NAME, Role::Start)]);
        let known = loose.map(|entry| (key(entry.0), entry)).chain(kinds.map(|entry| (entry.0.to_owned(), entry)));
        Self { walls: WallRule::of(request.walls), has_markers: request.markers, known: known.collect() }
    }

    pub(super) fn named(&self, name: &str) -> Option<Role<'a>> {
        self.known.get(name).or_else(|| self.known.get(&key(name))).map(|&(_, role)| role)
    }

    /// What an object stands for: by its name, its class, or a `kind` or `type` property.
    pub(super) fn of_object(&self, labels: &Labels) -> Option<Role<'a>> {
        if !self.has_markers || self.walls.chooses(labels).is_some() {
            return None;
        }
        let stated = ["kind", "type"].into_iter().filter_map(|name| labels.properties.get(name));
        match labels.words().chain(stated).find_map(|word| self.named(word))? {
            Role::Cell(CellKind::Door) if labels.properties.is_true("open") => Some(Role::Cell(CellKind::OpenDoor)),
            role => Some(role),
        }
    }

    /// What a tile makes of its cell. An IntGrid's value may also say that it is plain floor.
    pub(super) fn of_tile(&self, labels: &Labels, is_value: bool) -> Option<CellKind> {
        let by_name = |word| if is_value { self.terrain_named(word) } else { self.cell_named(word) };
        self.terrain_property(labels).or_else(|| labels.words().find_map(by_name))
    }

    /// What a layer makes of the cells under its tiles and shapes.
    pub(super) fn of_layer(&self, layer: &Layer) -> Option<CellKind> {
        let mut words = layer.labels.words().chain(layer.names().rev()).filter(|_| !layer.is_generated);
        self.terrain_property(&layer.labels).or_else(|| words.find_map(|word| self.cell_named(word)))
    }

    pub(super) fn terrain_property(&self, labels: &Labels) -> Option<CellKind> {
        let flagged = || ["mud", "water"].into_iter().find(|name| labels.properties.is_true(name));
        let stated = labels.properties.get("terrain").and_then(|name| self.terrain_named(name));
        let marked = labels.properties.get("marker").filter(|name| key(name) == key(TALL_GRASS));
        marked.map(|_| CellKind::TallGrass).or(stated).or_else(|| self.cell_named(flagged()?))
    }

    /// Advice for something that has only the name of what needs a `marker` property.
    pub(super) fn hint_for(&self, labels: &Labels) -> Option<String> {
        let name = labels.words().find(|word| matches!(&*key(word), "grass" | "tallgrass"))?;
        let hint = format!(
            "`{}` is only a name; if it should hide people, give it the property marker = {TALL_GRASS}",
            excerpt(name)
        );
        labels.properties.get("marker").is_none().then_some(hint)
    }

    fn terrain_named(&self, name: &str) -> Option<CellKind> {
        self.cell_named(name).or_else(|| FLOOR_NAMES.contains(&&*key(name)).then_some(CellKind::Floor))
    }

    /// A layer's name is often a plural.
    fn cell_named(&self, name: &str) -> Option<CellKind> {
        let name = key(name);
        let singular = name.strip_suffix('s').unwrap_or(&name);
        match NAMES.iter().find(|(known, _)| key(known) == singular)? {
            &(_, Role::Cell(kind)) if self.has_markers || !is_fixture(kind) => Some(kind),
            _ => None,
        }
    }

    /// The known name that this one is a slip of the hand for, or a numbered form of.
    pub(super) fn nearly_named(&self, name: &str) -> Option<&'a str> {
        let typed = key(name);
        let stem = typed.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some(self.known[nearest_name(stem, self.known.keys().map(String::as_str))?].0)
    }
}

/// `Weak wall`, `weak_wall` and `WeakWall` are one name.
fn key(name: &str) -> String {
    name.chars()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}
