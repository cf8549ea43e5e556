//! The objects that place the player, enemies, chests and entrances.

use bevy::math::{DVec2, IVec2, Vec2};

use super::{
    Map, Object,
    beats::{Guard, find_beats},
    cells::Effect,
    frame::Frame,
    placement::middle_of,
    roles::{Role, Roles},
};
use crate::ai::{
    files::excerpt,
    level::{Level, Marker},
    world::Grid,
};

/// In centimetres: just enough to step off a grid line on the largest map.
const HAIR: f32 = 0.1;
/// How far a marker that is not on floor is moved at most, in cells.
const REACH: i32 = 3;
/// How many different names of ignored objects are kept.
const MAX_IGNORED: usize = 1000;
/// Anticlockwise from +x, a quarter turn apart.
const COMPASS: [[&str; 2]; 4] = [["east", "right"], ["north", "up"], ["west", "left"], ["south", "down"]];

/// Adds the start, markers, chests and entrances to a level, with warnings about any that are amiss.
pub(super) fn place_markers(level: &mut Level, map: &Map, frame: Frame, roles: &Roles) -> Result<(), String> {
    if !roles.has_markers {
        return Ok(());
    }
    let (mut guards, mut starts) = (Vec::new(), 0);
    for layer in &map.layers {
        let whole = Effect::of_layer(layer, roles);
        for object in &layer.objects {
            let middle = middle_of(map, layer, object);
            let described = || describe(object, middle);
            match roles.of_object(&object.labels) {
                Some(Role::Start) => {
                    starts += 1;
                    level.start = level.start.or_else(|| settle(level, frame, middle, described));
                }
                Some(Role::Chest) => {
                    settle(level, frame, middle, described).into_iter().for_each(|at| level.chests.push(at))
                }
                Some(Role::Entrance) => {
                    settle(level, frame, middle, described).into_iter().for_each(|at| level.entrances.push(at))
                }
                Some(Role::Enemy(kind)) => guards.push(Guard { kind, layer, object, at: middle, beat: Vec::new() }),
                Some(Role::Cell(_)) if !frame.holds(middle) => {
                    level.warnings.push(format!("{} is outside the map", described()));
                }
                None if Effect::of_object(object, whole, roles).is_none() => note_ignored(level, object, middle, roles),
                _ => {}
            }
        }
    }
    if starts > 1 {
        level.warnings.push(format!("{starts} objects are called `player`; the first is the start"));
    }
    find_beats(map, roles, &mut guards, &mut level.warnings)?;
    for guard in guards {
        let marker = marker_of(level, frame, &guard);
        level.markers.extend(marker);
    }
    Ok(())
}

fn marker_of(level: &mut Level, frame: Frame, guard: &Guard) -> Option<Marker> {
    let (described, properties) = (|| describe(guard.object, guard.at), &guard.object.labels.properties);
    let at = settle(level, frame, guard.at, described)?;
    let spots: Vec<Spot> = guard.beat.iter().map(|&stop| Spot::near(&level.grid, frame.to_world(stop))).collect();
    if spots.iter().any(|spot| !matches!(spot, Spot::There(_))) {
        level.warnings.push(format!("{} has stops that are not on floor, so they are moved or left out", described()));
    }
    let facing = facing_of(guard.object).unwrap_or_else(|cause| {
        level.warnings.push(format!("{} {cause}", described()));
        None
    });
    Some(Marker {
        kind: guard.kind.to_owned(),
        at,
        facing,
        beat: spots.into_iter().filter_map(Spot::floor).collect(),
        alert: properties.is_true("alert"),
        elite: properties.is_true("elite"),
        one_of: properties.get("one_of").filter(|name| !name.is_empty()).map(str::to_owned),
    })
}

/// In degrees anticlockwise from +x: its `facing` property, or else its rotation.
fn facing_of(object: &Object) -> Result<Option<f32>, String> {
    let degrees = match object.labels.properties.get("facing").filter(|facing| !facing.is_empty()) {
        Some(facing) => {
            let quarter = COMPASS.iter().position(|words| words.iter().any(|word| facing.eq_ignore_ascii_case(word)));
            let degrees = quarter.map(|quarter| 90.0 * quarter as f64).or(facing.parse().ok());
            let unknown =
                || format!("has facing `{}`, which is neither degrees nor a word such as north", excerpt(facing));
            Some(degrees.filter(|degrees| degrees.is_finite()).ok_or_else(unknown)?)
        }
        // A line's rotation only moves its points.
        None if !object.shape.points().is_empty() => None,
        // A point shows no direction in the editor, so its rotation of zero is nobody's choice.
        None => {
            let shows_direction = object.tile.is_some() || object.shape.covers_something(object.size);
            object.rotation.filter(|&turn| shows_direction || turn != 0.0).map(|turn| 360.0 - turn)
        }
    };
    Ok(degrees.map(|degrees| degrees.rem_euclid(360.0) as f32))
}

/// Where something that was marked at a point can stand.
enum Spot {
    There(Vec2),
    Moved(Vec2),
    Nowhere,
}

impl Spot {
    fn near(grid: &Grid, exact: Vec2) -> Self {
        // A point on a grid line belongs to the cell below it in an editor, but above it in the game.
        if let Some(at) = [exact, exact - Vec2::Y * HAIR].into_iter().find(|&at| !grid.is_wall(Grid::cell_at(at))) {
            return Self::There(at);
        }
        let around =
            (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Grid::cell_at(exact) + IVec2::new(x, y)));
        let floor = around.filter(|&cell| !grid.is_wall(cell)).map(Grid::centre);
        floor.min_by(|a, b| a.distance(exact).total_cmp(&b.distance(exact))).map_or(Self::Nowhere, Self::Moved)
    }

    fn floor(self) -> Option<Vec2> {
        match self {
            Self::There(at) | Self::Moved(at) => Some(at),
            Self::Nowhere => None,
        }
    }
}

/// The floor for what is marked at `point`, with a warning if that is elsewhere or nowhere.
pub(super) fn settle(level: &mut Level, frame: Frame, point: DVec2, described: impl Fn() -> String) -> Option<Vec2> {
    let spot = Spot::near(&level.grid, frame.to_world(point));
    let outcome = match spot {
        Spot::There(at) => return Some(at),
        Spot::Moved(_) => "moved to the nearest floor",
        Spot::Nowhere => "left out",
    };
    let fault = if frame.holds(point) { "inside a wall" } else { "outside the map" };
    level.warnings.push(format!("{} is {fault}, so it is {outcome}", described()));
    spot.floor()
}

fn note_ignored(level: &mut Level, object: &Object, middle: DVec2, roles: &Roles) {
    for word in object.labels.words() {
        if let Some(count) = level.ignored.get_mut(word) {
            *count += 1;
        } else if level.ignored.len() < MAX_IGNORED {
            level.ignored.insert(word.to_owned(), 1);
            if let Some(known) = roles.nearly_named(word) {
                let (object, word) = (describe(object, middle), excerpt(word));
                level.warnings.push(format!("{object} places nothing; did you mean `{known}` for `{word}`?"));
            }
        }
    }
}

/// Enough to find it in the editor. `at` is in cells.
pub(super) fn describe(object: &Object, at: DVec2) -> String {
    let name = object.labels.words().next().map_or(String::new(), |name| format!("`{}` ", excerpt(name)));
    let id = object.id.map_or(String::new(), |id| format!(" (id {id})"));
    let tile = at.floor().as_ivec2();
    format!("the {name}object{id} at tile {}, {}", tile.x, tile.y)
}
