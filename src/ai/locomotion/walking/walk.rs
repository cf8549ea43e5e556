//! What locomotion knows of one enemy's walk.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{BlockedBy, MoveRequest, MoveStatus, progress::Progress, separation::LateralSeparation};
use crate::ai::{
    locomotion::Intent,
    nav::{Route, RouteFields},
    world::{GridScale, LinkEnd},
};

/// The most corners of a route that a host is given.
const MOST_CORNERS: usize = 1024;

/// Every enemy has one. It says how its last [`MoveRequest`] is going, whoever made that.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Walk {
    /// The tick on which it next needs a request.
    pub(crate) replan_at: u32,
    /// The point that it is making for: the nearest place to its goal, a style's aim, or a chase's next corner.
    pub(crate) heading: Option<Vec2>,
    /// From its last request.
    pub(crate) goal: Option<Vec2>,
    pub(super) near_enough: f32,
    pub(crate) may_breach: bool,
    pub(super) may_push: bool,
    pub(super) has_arrived: bool,
    pub(super) has_no_speed: bool,
    pub(super) is_cut_off: bool,
    /// It has been sent round a jam, and the monitor has yet to see whether it got away.
    pub(super) has_turned_off: bool,
    /// When it gave up a blind line for the route.
    pub(super) routed_since: Option<u32>,
    pub(super) progress: Progress,
    pub(super) separation: LateralSeparation,
    /// The link at the end of its present stretch.
    pub(in crate::ai::locomotion) link: Option<LinkEnd>,
}

impl Walk {
    /// With no request, and the first due on `tick`.
    pub(crate) fn from_tick(tick: u32) -> Self {
        Self { replan_at: tick, ..default() }
    }

    /// As of the last tick.
    #[inline]
    pub fn status(&self) -> MoveStatus {
        match self.goal {
            None => MoveStatus::Idle,
            _ if self.has_arrived => MoveStatus::Arrived,
            _ if self.has_no_speed => MoveStatus::Blocked(BlockedBy::NoSpeed),
            _ if self.is_cut_off => MoveStatus::Blocked(BlockedBy::Walls),
            _ if self.progress.has_failed => MoveStatus::Blocked(BlockedBy::Bodies),
            _ if self.progress.is_held_up(0.0) => MoveStatus::Waiting,
            _ => MoveStatus::Moving,
        }
    }

    pub(crate) fn is_for(&self, request: &MoveRequest) -> bool {
        self.goal == Some(request.goal)
    }

    /// Whether it has been held up for so many seconds, and still is.
    pub(crate) fn is_held_up(&self, seconds: f32) -> bool {
        self.goal.is_some() && self.progress.is_held_up(seconds)
    }

    /// Whether a blind line got it nowhere, so that it now takes the route.
    pub(crate) fn has_left_its_line(&self) -> bool {
        self.routed_since.is_some()
    }

    /// Ends the request, with the next due on `tick`. Lost time still counts: a new errand frees nobody from a wedge.
    pub(crate) fn call_off(&mut self, tick: u32) {
        *self = Self { progress: self.progress, ..Self::from_tick(tick) };
        self.progress.has_failed = false;
    }

    /// For a walker whose way has changed: lost time is forgotten, and the next request is due on `tick`.
    pub(super) fn start_over(&mut self, at: Vec2, tick: u32) {
        (self.progress, self.replan_at) = (Progress::from(at), tick);
    }

    pub(in crate::ai::locomotion) fn pass_link(&mut self, at: Vec2, tick: u32) {
        self.start_over(at, tick);
        self.link = None;
    }

    /// Work on a door counts as progress, although the body stands still.
    pub(crate) fn note_work(&mut self, at: Vec2) {
        self.progress = Progress::from(at);
    }
}

/// A system parameter that reads the routes that enemies are walking.
#[derive(SystemParam)]
pub struct WalkRoutes<'w, 's> {
    walkers: Query<'w, 's, (&'static Intent, &'static Route)>,
    fields: Res<'w, RouteFields>,
    scale: Res<'w, GridScale>,
}

impl WalkRoutes<'_, '_> {
    /// The points that an enemy means to pass through, in world units, as far as its next link: up to 1,024, and
    /// none if it stands.
    pub fn of(&self, enemy: Entity) -> Vec<Vec2> {
        let Some((intent, route)) = self.walkers.get(enemy).ok().filter(|(intent, _)| intent.speed > 0.0) else {
            return Vec::new();
        };
        let points = route.points_from(intent.target, &self.fields);
        points.take(MOST_CORNERS).map(|point| self.scale.to_world(point)).collect()
    }
}
