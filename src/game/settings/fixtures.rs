//! `[[obstacle]]`, `[[link]]`, `[[storey]]`, `[[lock]]` and `[[route_cost]]`: the fixtures that settings add to a level.

use bevy::prelude::*;

use super::{Fault, Settings};
use crate::ai::{
    schema::settings_section,
    world::{Blocks, Fixture, Grid, Link, Lock, MOST_OBSTACLES, MOST_OTHERS, Obstacle, RouteCost, Storey},
};

settings_section! {
    #[serde(default)]
    pub(crate) struct ObstacleEntry {
        /// One is the middle of a circle, two are the ends of a thin wall, and more are the corners of a polygon.
        pub(crate) points: Vec<Vec2> => Points,
        /// How far it reaches beyond those: a circle's radius, or half a wall's thickness.
        radius: f32 => Number(0.0, 5000.0, "cm"),
        /// `feet`, `sight` or both. Shots and blows stop only at what blocks both.
        blocks: Vec<String> => Texts,
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct LinkEntry {
        /// One end.
        pub(crate) from: Option<Vec2> => Point,
        /// The other.
        pub(crate) to: Option<Vec2> => Point,
        /// Whether it leads only from `from` to `to`.
        one_way: bool => Flag,
        /// The time that a crossing takes.
        seconds: f32 => Number(0.0, 600.0, "s"),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct StoreyEntry {
        /// Two opposite corners.
        corners: Vec<Vec2> => Points,
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct LockEntry {
        /// A point of the door.
        pub(crate) at: Option<Vec2> => Point,
        /// The name of its key.
        key: String => Text,
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct RouteCostEntry {
        /// Two opposite corners.
        corners: Vec<Vec2> => Points,
        /// A walk there counts as so many times as long.
        factor: f32 => Number(1.0, 100.0, "×"),
    }
}

impl Default for ObstacleEntry {
    fn default() -> Self {
        Self { points: Vec::new(), radius: 0.0, blocks: words_of(Blocks::Both) }
    }
}

impl Default for LinkEntry {
    fn default() -> Self {
        Self { from: None, to: None, one_way: false, seconds: 0.5 }
    }
}

impl Default for RouteCostEntry {
    fn default() -> Self {
        Self { corners: Vec::new(), factor: 3.0 }
    }
}

fn words_of(blocks: Blocks) -> Vec<String> {
    let words = [(Blocks::Feet, "feet"), (Blocks::Sight, "sight")];
    words.into_iter().filter(|(part, _)| blocks.includes(*part)).map(|(_, word)| word.into()).collect()
}

/// The key of an entry that is amiss, if it is one key, and the cause.
type Amiss = (Option<&'static str>, &'static str);

impl ObstacleEntry {
    fn fixture(&self) -> Result<Fixture, Amiss> {
        let has = |word: &str| self.blocks.iter().any(|own| own == word);
        let blocks = match (has("feet"), has("sight")) {
            _ if self.blocks.iter().any(|word| word != "feet" && word != "sight") => None,
            (true, true) => Some(Blocks::Both),
            (true, false) => Some(Blocks::Feet),
            (false, has_sight) => has_sight.then_some(Blocks::Sight),
        };
        let blocks = blocks.ok_or((Some("blocks"), r#"must be ["feet"], ["sight"] or ["feet", "sight"]"#))?;
        match self.points.len() {
            0 => Err((None, "needs `points`")),
            1 if self.radius == 0.0 => Err((None, "is one point, and needs a `radius` to be a circle")),
            _ => Ok(Obstacle::new(self.points.iter().copied(), self.radius).blocking(blocks).into()),
        }
    }
}

fn area_of(corners: &[Vec2]) -> Result<Rect, Amiss> {
    let &[corner, opposite] = corners else { return Err((Some("corners"), "must be two points, [[x, y], [x, y]]")) };
    Ok(Rect::from_corners(corner, opposite))
}

impl Settings {
    pub(crate) fn fixtures(&self) -> Result<Vec<Fixture>, Fault> {
        let link = |it: &LinkEntry| {
            let (from, to) = it.from.zip(it.to).ok_or((None, "needs a `from` and a `to`"))?;
            Ok(Link { is_one_way: it.one_way, ..Link::new(from, to).taking(it.seconds) }.into())
        };
        let lock = |it: &LockEntry| {
            let at = it.at.filter(|_| !it.key.is_empty()).ok_or((None, "needs an `at` and a `key`"))?;
            Ok(Lock::new(at, &it.key).into())
        };
        let lists = [
            listed("obstacle", &self.obstacle, MOST_OBSTACLES, ObstacleEntry::fixture)?,
            listed("link", &self.link, MOST_OTHERS, link)?,
            listed("storey", &self.storey, MOST_OTHERS, |it| Ok(Storey { area: area_of(&it.corners)? }.into()))?,
            listed("lock", &self.lock, MOST_OTHERS, lock)?,
            listed("route_cost", &self.route_cost, MOST_OTHERS, |it| {
                Ok(RouteCost { area: area_of(&it.corners)?, factor: it.factor }.into())
            })?,
        ];
        Ok(lists.concat())
    }

    /// A level with these fixtures after its own.
    pub(crate) fn furnished(&self, level: &Grid) -> Result<Grid, Fault> {
        let mut grid = level.clone();
        grid.add_fixtures(self.fixtures()?)
            .map_err(|error| Fault::new(&["level"], format!("is too full: {}", error.cause())))?;
        Ok(grid)
    }

    /// Lists fixtures ahead of those that it has.
    pub(crate) fn take_in<'a>(&mut self, fixtures: impl DoubleEndedIterator<Item = &'a Fixture>) {
        for fixture in fixtures.rev() {
            let corners = fixture.points();
            match fixture {
                Fixture::Obstacle(it) => self
                    .obstacle
                    .insert(0, ObstacleEntry { points: corners, radius: it.radius, blocks: words_of(it.blocks) }),
                Fixture::Link(it) => self.link.insert(
                    0,
                    LinkEntry { from: Some(it.from), to: Some(it.to), one_way: it.is_one_way, seconds: it.seconds },
                ),
                Fixture::Storey(_) => self.storey.insert(0, StoreyEntry { corners }),
                Fixture::Lock(it) => self.lock.insert(0, LockEntry { at: Some(it.at), key: it.key.clone() }),
                Fixture::RouteCost(it) => self.route_cost.insert(0, RouteCostEntry { corners, factor: it.factor }),
            }
        }
    }

    /// Each point of each fixture, key and objective.
    pub(crate) fn fixture_points(&mut self) -> impl Iterator<Item = &mut Vec2> {
        let lists =
            self.obstacle.iter_mut().map(|it| &mut it.points).chain(self.storey.iter_mut().map(|it| &mut it.corners));
        let lists = lists.chain(self.route_cost.iter_mut().map(|it| &mut it.corners));
        let (goals, places): (Vec<_>, Vec<_>) =
            self.objective.iter_mut().map(|it| (&mut it.points, &mut it.at)).unzip();
        let points = self
            .link
            .iter_mut()
            .flat_map(|it| [&mut it.from, &mut it.to])
            .chain(self.lock.iter_mut().map(|it| &mut it.at));
        lists
            .chain(goals)
            .flatten()
            .chain(points.chain(places).chain(self.key.iter_mut().map(|it| &mut it.at)).flatten())
    }
}

fn listed<T>(
    list: &str,
    entries: &[T],
    most: usize,
    fixture: impl Fn(&T) -> Result<Fixture, Amiss>,
) -> Result<Vec<Fixture>, Fault> {
    if entries.len() > most {
        return Err(Fault::new(&[list, &most.to_string()], format!("is past the limit of {most}")));
    }
    let checked = |(index, entry): (usize, &T)| {
        let fault = |key: Option<&str>, cause: String| Fault::new(key.as_slice(), cause).under(index).under(list);
        let fixture = fixture(entry).map_err(|(key, cause)| fault(key, cause.into()))?;
        fixture.check().map_err(|cause| fault(None, format!("cannot be used: {cause}")))?;
        Ok(fixture)
    };
    entries.iter().enumerate().map(checked).collect()
}
