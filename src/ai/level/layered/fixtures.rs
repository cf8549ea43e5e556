//! The objects that a `marker` property makes obstacles, links, storeys, locks, keys and route costs.

use std::collections::HashMap;

use bevy::math::{DVec2, Rect, Vec2};

use super::{
    Layer, Map, Object, Shape,
    frame::Frame,
    markers::{describe, settle},
    outline::Outline,
    placement::{middle_of, object_to_cells, outline_of},
    roles::{Mark, Roles},
};
use crate::ai::{
    files::excerpt,
    level::Level,
    world::{Blocks, CellKind, Fixture, Grid, Link, Lock, MOST_OBSTACLES, Obstacle, RouteCost, Storey},
};

/// An object that is amiss is left out, with a warning.
pub(super) fn place_fixtures(level: &mut Level, map: &Map, frame: Frame, roles: &Roles) -> Result<(), String> {
    let (mut fixtures, mut places) = (Vec::new(), HashMap::new());
    if map.objects().any(|(_, object)| roles.mark_of(&object.labels) == Some(Mark::Link)) {
        for (layer, object) in map.objects() {
            object.references().for_each(|name| _ = places.entry(name).or_insert(middle_of(map, layer, object)));
        }
    }
    for (layer, object) in map.objects() {
        let Some(mark) = roles.mark_of(&object.labels) else { continue };
        let marked = Marked { map, layer, object, frame, places: &places };
        match marked.fixtures(mark, level) {
            Ok(more) => fixtures.extend(more),
            Err(cause) => level.warnings.push(format!("{} is left out: {cause}", marked.described())),
        }
        if fixtures.len() > 2 * MOST_OBSTACLES {
            break;
        }
    }
    // A pair of stairs that name each other are one link.
    let links: Vec<Link> = fixtures.iter().filter_map(as_link).collect();
    let is_second = |link: Link| {
        links.iter().take_while(|it| **it != link).any(|it| (it.from, it.to) == (link.to, link.from) && !it.is_one_way)
    };
    fixtures.retain(|fixture| !as_link(fixture).is_some_and(is_second));
    level.grid.add_fixtures(fixtures).map_err(|error| error.cause().to_owned())
}

fn as_link(fixture: &Fixture) -> Option<Link> {
    if let Fixture::Link(link) = fixture { Some(*link) } else { None }
}

struct Marked<'a> {
    map: &'a Map,
    layer: &'a Layer,
    object: &'a Object,
    frame: Frame,
    /// The middle of each object, by what a property may call it.
    places: &'a HashMap<String, DVec2>,
}

impl Marked<'_> {
    fn middle(&self) -> DVec2 {
        middle_of(self.map, self.layer, self.object)
    }

    fn described(&self) -> String {
        describe(self.object, self.middle())
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.object.labels.properties.get(name).filter(|text| !text.is_empty())
    }

    fn number(&self, name: &str) -> Result<Option<f32>, String> {
        let parse = |text: &str| {
            text.parse().map_err(|_| format!("its `{name}` is `{}`, which is not a number", excerpt(text)))
        };
        self.text(name).map(parse).transpose()
    }

    /// Its list of points if it has one, and else its shape.
    fn outline(&self) -> Option<Outline> {
        match &self.object.path {
            Some(path) => Outline::of(path, DVec2::ZERO, object_to_cells(self.map, self.layer, self.object)),
            None => outline_of(self.map, self.layer, self.object),
        }
    }

    fn area(&self) -> Result<Rect, String> {
        let (least, most) = self.outline().ok_or("it has no size; draw a rectangle")?.bounds();
        Ok(Rect::from_corners(self.frame.to_world(least), self.frame.to_world(most)))
    }

    fn fixtures(&self, mark: Mark, level: &mut Level) -> Result<Vec<Fixture>, String> {
        let at = self.frame.to_world(self.middle());
        let fixtures = match mark {
            Mark::Obstacle => self.obstacles(at)?.into_iter().map(Into::into).collect(),
            Mark::Link => vec![self.link(level)?.into()],
            Mark::Objective | Mark::Decor => Vec::new(),
            Mark::Storey => vec![Storey { area: self.area()? }.into()],
            Mark::RouteCost => vec![
                RouteCost { area: self.area()?, factor: self.number("factor")?.ok_or("it has no `factor`")? }.into(),
            ],
            Mark::Lock if !matches!(level.grid.kind(Grid::cell_at(at)), CellKind::Door | CellKind::OpenDoor) => {
                return Err("there is no door there to lock".into());
            }
            Mark::Lock => vec![Lock::new(at, self.text("key").ok_or("it has no `key`")?).into()],
            Mark::Key => {
                let name = self
                    .text("name")
                    .or(self.text("key"))
                    .or(self.object.labels.words().next())
                    .ok_or("it has no `name`")?;
                let at = settle(level, self.frame, self.middle(), || self.described());
                level.keys.extend(at.map(|at| (name.to_owned(), at)));
                Vec::new()
            }
        };
        fixtures.iter().try_for_each(Fixture::check)?;
        Ok(fixtures)
    }

    fn obstacles(&self, at: Vec2) -> Result<Vec<Obstacle>, String> {
        let said = self.text("blocks").unwrap_or("feet sight").to_lowercase();
        let blocks = match (said.contains("feet"), said.contains("sight")) {
            (true, true) => Blocks::Both,
            (true, false) => Blocks::Feet,
            (false, true) => Blocks::Sight,
            (false, false) => {
                return Err(format!("its `blocks` is `{}`; say feet, sight, or `feet, sight`", excerpt(&said)));
            }
        };
        let obstacles = match (self.outline(), self.number("radius")?) {
            (Some(outline), radius) => outline.obstacles(self.frame, radius),
            (None, radius) => vec![Obstacle::new([at], radius.ok_or("a point needs a `radius`, in centimetres")?)],
        };
        Ok(obstacles.into_iter().map(|obstacle| obstacle.blocking(blocks)).collect())
    }

    /// From the first point of a line to its last, or from the object to the one that its `to` names.
    fn link(&self, level: &mut Level) -> Result<Link, String> {
        let line = self.outline().filter(|_| matches!(self.object.line(), Shape::Polyline(_)));
        let ends = match (line, self.text("to")) {
            (Some(line), _) => [line.points[0], line.points[line.points.len() - 1]],
            (None, Some(name)) => {
                let unknown = || format!("no object has the name or id `{}`", excerpt(name));
                [self.middle(), *self.places.get(&name.to_lowercase()).ok_or_else(unknown)?]
            }
            (None, None) => return Err("it leads nowhere; draw a polyline, or give it a `to`".into()),
        };
        let [from, to] = ends.map(|end| settle(level, self.frame, end, || format!("an end of {}", self.described())));
        let (from, to) = from.zip(to).ok_or("an end has no floor")?;
        let link = Link { is_one_way: self.object.labels.properties.is_true("one_way"), ..Link::new(from, to) };
        Ok(self.number("seconds")?.map_or(link, |seconds| link.taking(seconds)))
    }
}
