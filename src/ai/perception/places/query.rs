//! The question: which points, which filters and which weights.

use bevy::prelude::*;

use super::{Choice, PlaceWeights, Room, judge::Judge};
use crate::ai::perception::Vicinity;

/// The most points on rings, or in a list.
const MOST_POINTS: usize = 1024;

#[derive(Clone, Debug)]
pub(super) enum Points {
    Reachable(f32),
    Rings { centre: Vec2, radii: Vec<f32>, count: u16 },
    Among(Vec<Vec2>),
}

/// A question about the places round an enemy, for a style, an idle action or a decision. Lengths are in centimetres.
///
/// Places are tried in the order of their cheap tests, and the costly ones are made only while a place could still win.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// App::new().add_decision("hide when hurt", |it, _: &mut ()| {
///     let target = it.target.filter(|_| it.health.fraction() < 0.5)?;
///     let hideout = PlaceQuery::reachable(800.0).against(target.position).hidden().or_staying();
///     hideout.best(&it.around).map(Verdict::MoveTo)
/// });
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PlaceQuery {
    pub(super) name: &'static str,
    pub(super) points: Points,
    pub(super) weights: PlaceWeights,
    pub(super) target: Option<Vec2>,
    pub(super) distances: [f32; 2],
    pub(super) wanted: Option<f32>,
    pub(super) must_hide: bool,
    pub(super) must_shoot: bool,
    pub(super) must_go_straight: bool,
    pub(super) may_stay: bool,
    pub(super) berth: f32,
    pub(super) out_of: Option<Room>,
    pub(super) claims: Vec<Vec2>,
    pub(super) elbow_room: f32,
    pub(super) most_tried: usize,
}

impl PlaceQuery {
    /// The middle of each cell that the enemy can walk to within so far each way, up to 20 m.
    pub fn reachable(within: f32) -> Self {
        Self::of(Points::Reachable(within))
    }

    /// `count` points on each ring round a centre. A wall in between draws a point in.
    pub fn rings(centre: Vec2, radii: impl IntoIterator<Item = f32>, count: u16) -> Self {
        let count = count.clamp(1, MOST_POINTS as u16);
        let radii = radii.into_iter().take(MOST_POINTS / usize::from(count)).collect();
        Self::of(Points::Rings { centre, radii, count })
    }

    /// Up to 1,024 points of your own. One that needs a way round walls must be within 20 m.
    pub fn among(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(Points::Among(points.into_iter().take(MOST_POINTS).collect()))
    }

    fn of(points: Points) -> Self {
        Self {
            name: "the host's query",
            points,
            weights: PlaceWeights { walk: -1.0, danger: -50.0, ..default() },
            target: None,
            distances: [0.0, f32::INFINITY],
            wanted: None,
            must_hide: false,
            must_shoot: false,
            must_go_straight: false,
            may_stay: false,
            berth: 0.0,
            out_of: None,
            claims: Vec::new(),
            elbow_room: 0.0,
            most_tried: 256,
        }
    }

    /// Without this, the nearest place that is out of danger wins.
    pub fn weighed_by(self, weights: PlaceWeights) -> Self {
        Self { weights, ..self }
    }

    /// Where the target is. The filters and tests that speak of a target do nothing without one.
    pub fn against(self, target: Vec2) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Only places between these distances from the target.
    pub fn between(self, nearest: f32, farthest: f32) -> Self {
        Self { distances: [nearest, farthest], ..self }
    }

    /// The distance from the target that `off_range` is measured from.
    pub fn at_range(self, distance: f32) -> Self {
        Self { wanted: Some(distance), ..self }
    }

    /// Only places where the target would see no part of the enemy.
    pub fn hidden(self) -> Self {
        Self { must_hide: true, ..self }
    }

    /// Only places with a line to the target that is clear of walls and allies.
    pub fn with_line_of_fire(self) -> Self {
        Self { must_shoot: true, ..self }
    }

    /// Only places that the enemy can walk straight to.
    pub fn straight(self) -> Self {
        Self { must_go_straight: true, ..self }
    }

    /// The way there comes no nearer to the target than this.
    pub fn keeping_clear(self, berth: f32) -> Self {
        Self { berth, ..self }
    }

    /// The enemy's own place is a candidate too, and wins a tie.
    pub fn or_staying(self) -> Self {
        Self { may_stay: true, ..self }
    }

    /// The spots that `crowding` counts, and the distance at which one counts no more.
    pub fn apart_from(self, claims: impl IntoIterator<Item = Vec2>, elbow_room: f32) -> Self {
        Self { claims: claims.into_iter().take(MOST_POINTS).collect(), elbow_room, ..self }
    }

    /// The budget: the costly tests are made for so many places at most. Without this, 256.
    pub fn trying(self, most: usize) -> Self {
        Self { most_tried: most, ..self }
    }

    /// Its name in the lab.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The way there does not lead through this room.
    pub(crate) fn keeping_out_of(self, room: Room) -> Self {
        Self { out_of: Some(room), ..self }
    }

    /// The best place, if any passes the filters. There is none on the empty plain of [`Chase::new`](crate::Chase::new).
    pub fn best(&self, around: &Vicinity) -> Option<Vec2> {
        self.best_where(around, |_| true)
    }

    /// With a filter of your own, which is asked last.
    pub fn best_where(&self, around: &Vicinity, is_fit: impl Fn(Vec2) -> bool) -> Option<Vec2> {
        self.choose(around, &is_fit).place()
    }

    pub(crate) fn choose(&self, around: &Vicinity, is_fit: &dyn Fn(Vec2) -> bool) -> Choice {
        Judge::of(self, around).map_or_else(default, |judge| judge.choose(is_fit))
    }
}
