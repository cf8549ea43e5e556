//! One set of shortest routes to each target, shared by all who hunt it.
//!
//! The part near the target is redone whole every few ticks. The rest is rebuilt a slice at a time
//! behind the copy in use, so that no tick pays for all of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{NavMesh, Wavefront, mesh::whole};
use crate::sim::{Player, SimClock, SimId, SimTick, Stage, Targets, Track};

/// The near part covers routes up to this long: 20 m, and what the target covers between refreshes.
const NEAR_RANGE: f32 = 2100.0;
const NEAR_PERIOD: u32 = 6;
/// A far copy is built for this many ticks and then used for as many, so it is never 60 ticks old.
const FAR_PERIOD: u32 = 30;

/// So many targets get a field. Any others are reached by queued routes.
const MAX_FIELDS: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.track_search::<RouteFields>("route_fields");
    app.add_systems(SimTick, follow_targets.in_set(Stage::Field).run_if(resource_exists::<NavMesh>));
}

/// A point on a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) to: Vec2,
    /// The length of the route after `to`.
    pub(crate) beyond: f32,
    /// Whether `to` is the end of the route and not a corner.
    pub(crate) is_last: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Layer {
    wavefront: Wavefront,
    /// The last tick on which the target was where this layer leads.
    true_at: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RouteField {
    target: SimId,
    near: Layer,
    far: Layer,
    next_far: Layer,
    /// When `next_far` must be ready, if it is being built.
    due: Option<u32>,
}

/// The routes that hunters share, as a resource: one field for each of up to eight players and targets.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct RouteFields {
    /// The fingerprint of the grid that they were made for.
    pub(super) grid: u64,
    fields: Vec<RouteField>,
}

impl RouteFields {
    /// The length of the shortest route from a point to a player or target, in centimetres, without a
    /// search. It is up to a second old. `None` if there is no route, or no field for that target.
    pub fn distance(&self, mesh: &NavMesh, from: Vec2, target: SimId) -> Option<f32> {
        let waypoint = self.to(target)?.next_waypoint(mesh, from, 0.0)?;
        Some(from.distance(waypoint.to) + waypoint.beyond)
    }

    #[inline]
    pub(crate) fn to(&self, target: SimId) -> Option<&RouteField> {
        self.fields.iter().find(|field| field.target == target)
    }

    pub(crate) fn first(&self) -> Option<&RouteField> {
        self.fields.first()
    }

    /// How many ticks ago the first target was where its near and its far routes lead.
    pub(crate) fn ages(&self, tick: u32) -> [u32; 2] {
        self.first().map_or([0; 2], |field| [&field.near, &field.far].map(|layer| tick.saturating_sub(layer.true_at)))
    }

    pub(super) fn over(grid: u64) -> Self {
        Self { grid, fields: Vec::new() }
    }

    pub(super) fn redo_searches(&mut self, mesh: &NavMesh) {
        for field in &mut self.fields {
            field.near.wavefront.redo(mesh, Some(NEAR_RANGE));
            field.far.wavefront.redo(mesh, Some(f32::INFINITY));
            if field.due.is_some() {
                field.next_far.wavefront.redo(mesh, None);
            }
        }
    }
}

pub(crate) fn follow_targets(
    mut fields: ResMut<RouteFields>,
    players: Query<(), With<Player>>,
    (mesh, targets, clock): (Res<NavMesh>, Res<Targets>, Res<SimClock>),
) {
    // Players come first, because a field saves most for a target that moves.
    let those = |are_players: bool| {
        let players = &players;
        targets.iter().filter(move |target| players.contains(target.handle.entity) == are_players)
    };
    let chosen = || those(true).chain(those(false)).take(MAX_FIELDS);
    fields.fields.retain(|field| chosen().any(|target| target.handle.id == field.target));
    for target in chosen() {
        let at = whole(mesh.grid().nearest_floor(target.position)).as_vec2();
        match fields.fields.iter_mut().find(|field| field.target == target.handle.id) {
            Some(field) => field.follow(&mesh, at, clock.tick),
            None => fields.fields.push(RouteField::new(&mesh, target.handle.id, at, clock.tick)),
        }
    }
}

impl RouteField {
    fn new(mesh: &NavMesh, target: SimId, at: Vec2, tick: u32) -> Self {
        let [near, far] = [NEAR_RANGE, f32::INFINITY].map(|limit| {
            let mut layer = Layer::default();
            layer.start(mesh, at, tick);
            layer.wavefront.advance(mesh, limit, u32::MAX);
            layer
        });
        // The spare gets its memory now, not in the middle of a run.
        Self { target, near, next_far: far.clone(), far, due: None }
    }

    /// Does one tick's share of the work.
    fn follow(&mut self, mesh: &NavMesh, at: Vec2, tick: u32) {
        for layer in [&mut self.near, &mut self.far] {
            if layer.wavefront.source() == at {
                layer.true_at = tick;
            }
        }
        if tick.saturating_sub(self.near.true_at) >= NEAR_PERIOD {
            self.near.start(mesh, at, tick);
            self.near.wavefront.advance(mesh, NEAR_RANGE, u32::MAX);
        }
        if self.due.is_none() && self.far.true_at != tick {
            self.next_far.start(mesh, at, tick);
            self.due = Some(tick + FAR_PERIOD - 1);
        }
        if let Some(due) = self.due {
            self.build_slice(mesh, due.saturating_sub(tick));
        }
    }

    fn build_slice(&mut self, mesh: &NavMesh, ticks_to_spare: u32) {
        // The last copy's cost predicts this one's, unless the target has jumped to another region.
        let expected = self.far.wavefront.work().max(mesh.triangle_count() as u32);
        let budget = if ticks_to_spare == 0 { u32::MAX } else { expected / (FAR_PERIOD - 4) + 16 };
        if self.next_far.wavefront.advance(mesh, f32::INFINITY, budget) {
            std::mem::swap(&mut self.far, &mut self.next_far);
            self.due = None;
        }
    }

    /// The waypoints of the shortest route from `from` to the target; none if there is no way.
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
        let near_link = may_be_near.then(|| near.link_within(triangle, point)).flatten();
        let (wavefront, link) = match near_link.filter(|link| link.distance <= NEAR_RANGE) {
            Some(link) => (near, link),
            None => (far, far.link_within(triangle, point)?),
        };
        let turns =
            wavefront.turns(mesh, link).map(|turn| Waypoint { to: turn.at, beyond: turn.beyond, is_last: false });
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
    fn start(&mut self, mesh: &NavMesh, at: Vec2, tick: u32) {
        self.wavefront.start(mesh, at, None);
        self.true_at = tick;
    }
}
