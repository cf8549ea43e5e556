//! One set of shortest routes to the player, shared by every hunter.
//!
//! The part near the player is redone whole every few ticks. The rest is rebuilt a slice at a time
//! behind the copy in use, so that no tick pays for all of it.

use bevy::prelude::*;
use serde::Serialize;

use super::{NavMesh, Wavefront, mesh::whole};
use crate::sim::{Clock, Part, Prey, SimTick, Stage, TrackState};

/// The near part covers routes up to this long: 20 m, and what the player covers between refreshes.
const NEAR_RANGE: f32 = 2100.0;
const NEAR_PERIOD: u32 = 6;
/// A far copy is built for this many ticks and then used for as many, so it is never 60 ticks old.
const FAR_PERIOD: u32 = 30;

pub(super) fn plugin(app: &mut App) {
    app.init_for_each_run::<RouteField>().track_observed(Part::Routes, |_: &RouteField| ());
    app.add_systems(SimTick, follow_player.in_set(Stage::Field).run_if(resource_exists::<NavMesh>));
}

/// The next stretch of a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Waypoint {
    pub(crate) to: Vec2,
    /// The length of the route after `to`.
    pub(crate) beyond: f32,
    /// Whether `to` is the end of the route and not a corner.
    pub(crate) is_last: bool,
}

#[derive(Clone, Default, Serialize)]
struct Layer {
    wavefront: Wavefront,
    /// The last tick on which the player was where this layer leads.
    true_at: u32,
}

#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct RouteField {
    /// The fingerprint of the mesh that it was made for.
    pub(super) mesh: u64,
    near: Layer,
    far: Layer,
    next_far: Layer,
    /// When `next_far` must be ready, if it is being built.
    due: Option<u32>,
    built: bool,
}

fn follow_player(mut field: ResMut<RouteField>, mesh: Res<NavMesh>, prey: Res<Prey>, clock: Res<Clock>) {
    if prey.present {
        field.follow(&mesh, prey.position, clock.tick);
    }
}

impl RouteField {
    pub(super) fn over(mesh: u64) -> Self {
        Self { mesh, ..default() }
    }

    /// Does one tick's share of the work. The first call does all of it.
    pub(crate) fn follow(&mut self, mesh: &NavMesh, player: Vec2, tick: u32) {
        let player = whole(mesh.grid().nearest_floor(player)).as_vec2();
        let first = !std::mem::replace(&mut self.built, true);
        for layer in [&mut self.near, &mut self.far] {
            if layer.wavefront.source() == player {
                layer.true_at = tick;
            }
        }
        if first || tick - self.near.true_at >= NEAR_PERIOD {
            self.near.start(mesh, player, tick);
            self.near.wavefront.advance(mesh, NEAR_RANGE, u32::MAX);
        }
        if first {
            self.far.start(mesh, player, tick);
            self.far.wavefront.advance(mesh, f32::INFINITY, u32::MAX);
            // The spare gets its memory now, not in the middle of a run.
            self.next_far = self.far.clone();
        }
        if self.due.is_none() && self.far.true_at != tick {
            self.next_far.start(mesh, player, tick);
            self.due = Some(tick + FAR_PERIOD - 1);
        }
        if let Some(due) = self.due {
            self.build_slice(mesh, due - tick);
        }
    }

    fn build_slice(&mut self, mesh: &NavMesh, ticks_to_spare: u32) {
        // The last copy's cost predicts this one's, unless the player has jumped to another region.
        let expected = self.far.wavefront.work().max(mesh.triangle_count() as u32);
        let budget = if ticks_to_spare == 0 { u32::MAX } else { expected / (FAR_PERIOD - 4) + 16 };
        if self.next_far.wavefront.advance(mesh, f32::INFINITY, budget) {
            std::mem::swap(&mut self.far, &mut self.next_far);
            self.due = None;
        }
    }

    /// How many ticks ago the player was where the near and the far routes lead.
    pub(crate) fn ages(&self, tick: u32) -> [u32; 2] {
        [&self.near, &self.far].map(|layer| tick.saturating_sub(layer.true_at))
    }

    /// The waypoints of the shortest route from `from` to the player; none if there is no way.
    #[inline]
    pub(crate) fn waypoints<'a>(
        &'a self,
        mesh: &'a NavMesh,
        from: Vec2,
    ) -> Option<impl Iterator<Item = Waypoint> + 'a> {
        let point = whole(from);
        let triangle = mesh.triangles_holding(point).next()?;
        let (near, far) = (&self.near.wavefront, &self.far.wavefront);
        let may_be_near = from.distance_squared(near.source()) < NEAR_RANGE * NEAR_RANGE;
        let near_way = may_be_near.then(|| near.link_within(triangle, point)).flatten();
        let (wavefront, way) = match near_way.filter(|way| way.distance <= NEAR_RANGE) {
            Some(way) => (near, way),
            None => (far, far.link_within(triangle, point)?),
        };
        let turns =
            wavefront.turns(mesh, way).map(|turn| Waypoint { to: turn.at, beyond: turn.beyond, is_last: false });
        Some(turns.chain([Waypoint { to: wavefront.source(), beyond: 0.0, is_last: true }]))
    }

    /// The waypoint to walk now. A corner within `step` counts as reached.
    #[inline]
    pub(crate) fn next_waypoint(&self, mesh: &NavMesh, from: Vec2, step: f32) -> Option<Waypoint> {
        self.waypoints(mesh, from)?
            .find(|waypoint| waypoint.is_last || waypoint.to.distance_squared(from) > step * step)
    }
}

impl Layer {
    fn start(&mut self, mesh: &NavMesh, player: Vec2, tick: u32) {
        self.wavefront.start(mesh, player, None);
        self.true_at = tick;
    }
}
