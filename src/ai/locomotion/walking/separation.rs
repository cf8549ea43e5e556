//! Lateral separation, which keeps a crowd from walking in single file. On its last stretch, a walker veers away from
//! the neighbours beside and ahead of it, so that in the open a horde comes on as a front. A lone walker goes straight.

use std::ops::ControlFlow;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    locomotion::{Body, Crowd},
    nav::Waypoint,
    sim::{SimClock, SimId},
    world::Grid,
};

/// A walker looks round once in this many seconds, at up to `MOST_SEEN` bodies within `ELBOW_ROOM` centimetres.
const PERIOD: f32 = 0.4;
const MOST_SEEN: u32 = 8;
const ELBOW_ROOM: f32 = 110.0;
/// The sharpest veer, as a slope.
const VEER: f32 = 0.8;
/// A walker veers between these distances from its goal, ever less toward the nearer. In centimetres.
const OPEN: [f32; 2] = [200.0, 2000.0];
/// How far ahead it aims when it veers, in centimetres.
const STRIDE: f32 = 200.0;

/// What a walker saw when it last looked round.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct LateralSeparation {
    stale_at: u32,
    /// Which way there is more room, from -100 on the right to 100 on the left.
    leftward: i8,
}

/// A walker and what is round it.
#[derive(Clone, Copy)]
pub(super) struct Among<'a> {
    pub(super) id: SimId,
    pub(super) body: &'a Body,
    pub(super) crowd: &'a Crowd,
    pub(super) grid: &'a Grid,
    pub(super) clock: SimClock,
}

impl LateralSeparation {
    /// Where to aim in place of a waypoint. Its claim to the way stays the same.
    #[inline]
    pub(super) fn spread(&mut self, waypoint: Waypoint, among: Among) -> Waypoint {
        let (from, distance) = (among.body.position, among.body.position.distance(waypoint.to));
        if !waypoint.is_last || !(OPEN[0]..OPEN[1]).contains(&distance) {
            return waypoint;
        }
        let heading = (waypoint.to - from) / distance;
        if among.clock.tick >= self.stale_at {
            *self = Self::seen(among, heading);
        }
        let slope = f32::from(self.leftward) / 100.0 * VEER * (distance / OPEN[0] - 1.0).min(1.0);
        let to = from + (heading + heading.perp() * slope).normalize() * STRIDE;
        // It keeps to where it has a clear line, or it would miss a door.
        let floor = among.grid.floor_for(among.body.size_class());
        if self.leftward == 0 || !floor.can_walk(from, to) || !floor.has_line(to, waypoint.to) {
            return waypoint;
        }
        Waypoint { to, beyond: waypoint.remaining(from) - STRIDE, ..waypoint }
    }

    #[inline(never)]
    fn seen(Among { id, body, crowd, clock, .. }: Among, heading: Vec2) -> Self {
        let (mut seen, mut leftward, reach) = (0, 0.0, body.radius + ELBOW_ROOM);
        crowd.visit_near(body.position, reach, |other| {
            let offset = other.position - body.position;
            // Those that stand are no part of a file, and nor are those that it has left behind.
            if other.id != id && other.velocity.dot(heading) > 0.0 {
                seen += 1;
                let aside = heading.perp_dot(offset);
                let is_on_left = if aside.abs() < body.radius / 2.0 { id.get().is_multiple_of(2) } else { aside > 0.0 };
                let nearness = (1.0 - aside.abs() / reach).max(0.0);
                if offset.dot(heading) > -body.radius {
                    leftward += if is_on_left { -nearness } else { nearness };
                }
            }
            if seen < MOST_SEEN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let is_under_way = body.velocity.dot(heading) > 0.5 * body.velocity.length();
        let leftward = if is_under_way { (leftward.clamp(-1.0, 1.0) * 100.0) as i8 } else { 0 };
        Self { stale_at: clock.tick + clock.ticks_to_turn_of(id, clock.period(PERIOD)), leftward }
    }
}
