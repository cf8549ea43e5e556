//! The names that mean something to the game.

use std::collections::{BTreeMap, BTreeSet};

use super::{Labels, Layer, raster::is_set_into_walls, walls::WallRule};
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
    Marked(Mark),
}

/// What an object with a `marker` property is, other than a kind of cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Obstacle,
    Link,
    Storey,
    Lock,
    Key,
    RouteCost,
    Objective,
    Decor,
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
/// Maps had layers called `Grass` and objects called `key` before those meant anything, so these count only as the value
/// of a `marker` property. Each has the bare names that get a hint.
const MARKERS: [(&str, Role, &[&str]); 12] = [
    ("tall_grass", Role::Cell(CellKind::TallGrass), &["grass", "tallgrass"]),
    ("window", Role::Cell(CellKind::Window), &["window"]),
    ("pit", Role::Cell(CellKind::Pit), &["pit", "hole", "chasm"]),
    ("smoke", Role::Cell(CellKind::Smoke), &["smoke"]),
    ("obstacle", Role::Marked(Mark::Obstacle), &["fence"]),
    ("link", Role::Marked(Mark::Link), &["link", "stair", "teleporter", "teleport", "ledge", "warp"]),
    ("storey", Role::Marked(Mark::Storey), &["storey"]),
    ("lock", Role::Marked(Mark::Lock), &["lock"]),
    ("key", Role::Marked(Mark::Key), &["key"]),
    ("route_cost", Role::Marked(Mark::RouteCost), &["routecost"]),
    ("objective", Role::Marked(Mark::Objective), &["objective", "relic"]),
    ("decor", Role::Marked(Mark::Decor), &[]),
];
/// Most words this short are one letter from another.
const SHORT: usize = 5;
/// Too common to mean anything as the name of a layer or an object.
const FLOOR_NAMES: [&str; 2] = ["floor", "ground"];

pub(super) struct Roles<'a> {
    pub walls: WallRule<'a>,
    /// Whether objects place what they are named after.
    pub has_markers: bool,
    pub has_exact_shapes: bool,
    /// By name, and by its [`key`].
    known: BTreeMap<String, (&'a str, Role<'a>)>,
}

impl<'a> Roles<'a> {
    pub(super) fn new(request: &LevelRequest<'a>) -> Self {
        let kinds = request.kinds.iter().map(|&kind| (kind, Role::Enemy(kind)));
        let loose = NAMES.into_iter().chain(kinds.clone()).chain([(START_NAME, Role::Start)]);
        let known = loose.map(|entry| (key(entry.0), entry)).chain(kinds.map(|entry| (entry.0.to_owned(), entry)));
        Self {
            walls: WallRule::of(request.walls),
            has_markers: request.markers,
            has_exact_shapes: request.exact_shapes,
            known: known.collect(),
        }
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
        let named = labels.words().chain(stated).find_map(|word| self.named(word));
        // A door with a lock is still a door.
        let mark = self.mark_of(labels).filter(|&mark| mark != Mark::Lock || !matches!(named, Some(Role::Cell(_))));
        match mark.map(Role::Marked).or(named)? {
            Role::Cell(CellKind::Door) if labels.properties.is_true("open") => Some(Role::Cell(CellKind::OpenDoor)),
            role => Some(role),
        }
    }

    pub(super) fn mark_of(&self, labels: &Labels) -> Option<Mark> {
        match marked(labels.properties.get("marker").filter(|_| self.has_markers)?)? {
            Role::Marked(mark) => Some(mark),
            _ => None,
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
        // An IntGrid's value has no properties, so it is called `marker_pit`.
        let by_name = || labels.words().find_map(|word| marked(key(word).strip_prefix("marker")?));
        match labels.properties.get("marker").and_then(marked).or_else(by_name) {
            Some(Role::Cell(kind)) => Some(kind),
            _ => stated.or_else(|| self.cell_named(flagged()?)),
        }
    }

    /// The marker that something has only the name of, and advice for that.
    pub(super) fn hint_for(&self, labels: &Labels) -> Option<(&'static str, String)> {
        let marker_for = |word: &str| {
            let word = key(word);
            MARKERS
                .iter()
                .find(|(.., names)| names.contains(&word.strip_suffix('s').unwrap_or(&word)) || names.contains(&&*word))
        };
        let mut words =
            labels.words().filter(|word| labels.properties.get("marker").is_none() && self.named(word).is_none());
        let (name, &(marker, ..)) = words.find_map(|word| Some((word, marker_for(word)?)))?;
        Some((
            marker,
            format!("`{}` is only a name; for it to count, give it the property marker = {marker}", excerpt(name)),
        ))
    }

    /// Why a `marker` property does nothing, if it is a slip for one that would.
    pub(super) fn misspelt_marker(&self, labels: &Labels) -> Option<String> {
        let typed = labels.properties.get("marker").filter(|typed| marked(typed).is_none())?;
        let known = nearest_name(typed, MARKERS.map(|(name, ..)| name))?;
        Some(format!("the marker `{}` is unknown; did you mean `{known}`?", excerpt(typed)))
    }

    fn terrain_named(&self, name: &str) -> Option<CellKind> {
        self.cell_named(name).or_else(|| FLOOR_NAMES.contains(&&*key(name)).then_some(CellKind::Floor))
    }

    /// A layer's name is often a plural.
    fn cell_named(&self, name: &str) -> Option<CellKind> {
        let name = key(name);
        let singular = name.strip_suffix('s').unwrap_or(&name);
        match NAMES.iter().find(|(known, _)| key(known) == singular)? {
            &(_, Role::Cell(kind)) if self.has_markers || !is_set_into_walls(kind) => Some(kind),
            _ => None,
        }
    }

    /// The known name that this one is a slip of the hand for, or a numbered form of.
    pub(super) fn nearly_named(&self, name: &str) -> Option<&'a str> {
        let typed = key(name);
        let stem = typed.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let sorted = |word: &str| word.chars().collect::<BTreeSet<_>>();
        // A short name with another letter in it is more likely another word: `rat` is no slip for `bat`.
        let could_be = |known: &&str| {
            stem.len() > SHORT
                || known.starts_with(stem)
                || sorted(known).is_superset(&sorted(stem))
                || stem.strip_suffix('s') == Some(known)
        };
        Some(self.known[nearest_name(stem, self.known.keys().map(String::as_str).filter(could_be))?].0)
    }
}

fn marked(value: &str) -> Option<Role<'static>> {
    let value = key(value);
    MARKERS.iter().find(|(name, ..)| key(name) == value).map(|&(_, role, _)| role)
}

/// `Weak wall`, `weak_wall` and `WeakWall` are one name.
fn key(name: &str) -> String {
    name.chars()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}
