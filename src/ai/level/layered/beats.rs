//! Which line each guard walks. Points are in cells, with y down.

use std::collections::{HashMap, HashSet};

use bevy::math::DVec2;

use super::{
    Layer, Map, Object, Shape,
    cells::Effect,
    markers::describe,
    outline::Outline,
    placement::object_to_cells,
    roles::{Role, Roles},
};
use crate::ai::files::excerpt;

/// A guard this near a line that has none walks it, in cells.
const REACH: f64 = 1.5;
/// A polyline whose ends are this near is a loop, in cells.
const CLOSING: f64 = 0.5;
/// In all the beats of a map.
const MAX_STOPS: usize = 1_000_000;
/// The most guards and edges that are weighed for lines with no guard: under a second's work.
const MAX_WORK: usize = 1 << 27;

/// An object that places an enemy.
pub(super) struct Guard<'a> {
    pub kind: &'a str,
    pub layer: &'a Layer,
    pub object: &'a Object,
    pub at: DVec2,
    pub beat: Vec<DVec2>,
}

/// Gives each guard the line that it is, has or names, or else one that passes by it.
pub(super) fn find_beats(
    map: &Map,
    roles: &Roles,
    guards: &mut [Guard],
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let line_of =
        |layer, object: &Object, shape: &Shape| Outline::of(shape, DVec2::ZERO, object_to_cells(map, layer, object));
    let mut by_name = HashMap::new();
    for (layer, object) in map.objects().filter(|(_, object)| !object.line().points().is_empty()) {
        for name in object.references() {
            by_name.entry(name).or_insert((layer, object));
        }
    }
    let (mut stops, mut claimed) = (0, HashSet::new());
    let mut walk = |guard: &mut Guard, line: &Outline| {
        guard.beat = round_of(line, guard.at);
        stops += guard.beat.len();
        if stops > MAX_STOPS { Err(format!("the beats pass the limit of {MAX_STOPS} stops")) } else { Ok(()) }
    };

    for guard in guards.iter_mut() {
        let (layer, object) = (guard.layer, guard.object);
        // Tiled writes 0 for a link to no object.
        let named = object.labels.properties.get("beat").filter(|name| !matches!(*name, "" | "0"));
        if let Some(line) = line_of(layer, object, &object.shape) {
            guard.at = line.points[0];
            walk(guard, &line)?;
        } else if let Some(line) = object.path.as_ref().and_then(|path| line_of(layer, object, path)) {
            walk(guard, &line)?;
        } else if let Some(&(layer, other)) = named.and_then(|name| by_name.get(&name.to_lowercase())) {
            claimed.insert(std::ptr::from_ref(other));
            line_of(layer, other, other.line()).map_or(Ok(()), |line| walk(guard, &line))?;
        } else if let Some(name) = named {
            let (guard, name) = (describe(object, guard.at), excerpt(name));
            warnings.push(format!("{guard} has the beat `{name}`, but no polyline has that name or id"));
        }
    }

    let mut work = 0;
    for layer in &map.layers {
        let whole = Effect::of_layer(layer, roles);
        for object in layer.objects.iter().filter(|&object| !claimed.contains(&std::ptr::from_ref(object))) {
            let role = roles.of_object(&object.labels);
            let is_spare = matches!(object.shape, Shape::Polyline(_))
                && role.is_none()
                && Effect::of_object(object, whole, roles).is_none();
            if role != Some(Role::Beat) && !is_spare {
                continue;
            } else if work > MAX_WORK {
                warnings
                    .push("there are too many lines to match with guards; give each guard a `beat` property".into());
                return Ok(());
            }
            let line = line_of(layer, object, object.line());
            match line.as_ref().and_then(|line| Some((nearest_guard(guards, line, &mut work)?, line))) {
                Some((index, line)) => walk(&mut guards[index], line)?,
                None if is_spare => {}
                None => {
                    let cause = if line.is_some() { "has no guard; put an enemy on it" } else { "is not a polyline" };
                    warnings
                        .push(format!("{} {cause}", describe(object, object_to_cells(map, layer, object).translation)));
                }
            }
        }
    }
    Ok(())
}

/// Of those that have no beat and are within reach.
fn nearest_guard(guards: &[Guard], line: &Outline, work: &mut usize) -> Option<usize> {
    let (least, most) = line.bounds();
    *work += guards.len();
    let free = guards.iter().enumerate().filter(|(_, guard)| guard.beat.is_empty());
    let near = free.filter(|(_, guard)| guard.at.clamp(least - REACH, most + REACH) == guard.at);
    let distances = near.map_while(|(index, guard)| {
        *work += line.points.len();
        let to_edge = |(from, to): (DVec2, DVec2)| {
            let along = (guard.at - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            guard.at.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        };
        (*work <= MAX_WORK).then(|| (line.edges().map(to_edge).fold(f64::INFINITY, f64::min), index))
    });
    distances.filter(|&(distance, _)| distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

/// The stops of one round, from the one nearest to `start`. An open line is walked there and back.
fn round_of(line: &Outline, start: DVec2) -> Vec<DVec2> {
    let mut stops = line.points.clone();
    match line.points[..] {
        [first, _, .., last] if first.distance(last) < CLOSING => _ = stops.pop(),
        [_, ref between @ .., _] if !line.closed => stops.extend(between.iter().rev()),
        _ => {}
    }
    let nearest = (0..stops.len()).min_by(|&a, &b| stops[a].distance(start).total_cmp(&stops[b].distance(start)));
    stops.rotate_left(nearest.unwrap_or(0));
    stops
}
