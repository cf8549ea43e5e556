//! Questions that a host may ask about who is where.

use bevy::{
    ecs::{entity::Entities, system::SystemParam},
    prelude::*,
};

use super::Crowd;
use crate::{
    ai::{
        sim::{Neighbour, Targets},
        world::{Grid, GridScale},
    },
    platform::engine::exists,
};

/// A system parameter that says who is near and what can be seen, all in world units.
///
/// It knows bodies and targets as they were last located or moved, so one that was spawned since is
/// found from the next tick. It borrows no component, and so goes with any query.
#[derive(SystemParam)]
pub struct Nearby<'w> {
    crowd: Res<'w, Crowd>,
    targets: Res<'w, Targets>,
    grid: Option<Res<'w, Grid>>,
    scale: Res<'w, GridScale>,
    entities: &'w Entities,
}

impl Nearby<'_> {
    /// Every enemy, body, player and target that overlaps a circle, nearest first.
    pub fn within(&self, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        let unit = self.scale.units_per_cm();
        let mut found = self.crowd.within(&self.targets, self.scale.to_cm(centre), radius / unit);
        found.retain(|body| exists(self.entities, body.entity));
        for body in &mut found {
            (body.position, body.velocity, body.radius) =
                (self.scale.to_world(body.position), body.velocity * unit, body.radius * unit);
        }
        found
    }

    /// Those of [`Self::within`] whose centre no wall hides from `eye`.
    pub fn visible(&self, eye: Vec2, radius: f32) -> impl Iterator<Item = Neighbour> {
        self.within(eye, radius).into_iter().filter(move |body| self.sees(eye, body.position))
    }

    /// Whether the line between two points touches no wall.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.grid.as_ref().is_none_or(|grid| grid.sees(self.scale.to_cm(from), self.scale.to_cm(to)))
    }

    /// Where something ends up that tries to move by `offset`, sliding along any wall that it meets.
    pub fn slide(&self, from: Vec2, offset: Vec2) -> Vec2 {
        let slid = |grid: &Grid| grid.slide(self.scale.to_cm(from), offset / self.scale.units_per_cm());
        self.grid.as_deref().map_or(from + offset, |grid| self.scale.to_world(slid(grid)))
    }
}
