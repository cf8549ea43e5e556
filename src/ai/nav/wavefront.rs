//! Exact any-angle distances from one point, spread over the mesh like light.
//!
//! A cone of straight lines leaves the source and crosses triangle after triangle, narrowing at
//! each. Where it grazes a wall's corner, that corner lights the shadow behind itself, at its own
//! distance. Each triangle keeps the cones that reached it, so the best way back from any point is
//! a scan of a short list. With a goal to aim for, the same spreading is an A* search.
//!
//! Its relative in the literature is Polyanya (Cui, Harabor and Grastien, 2017), whose search nodes
//! are such cones. Unlike it, this one also runs with no goal, to serve a whole crowd.

use bevy::prelude::*;

use super::{
    Waypoint,
    cone::{Cone, Gate, shadow, shortest_via},
    frontier::Frontier,
    landmarks::Bearings,
    mesh::{Placed, SizedMesh},
    tile::{SEAM, WALL, split},
    tiling::cross,
};
use crate::ai::math::prefetch;

/// In place of a cone: none. In place of a vertex: the source itself.
const NONE: u32 = u32::MAX;
/// Marks an entry of the frontier as a corner, by tile and vertex, and not a cone.
const CORNER: u32 = 1 << 31;

/// Few triangles are lit by more.
const USUAL_CONES: usize = 3;
/// A goal this many centimetres off is worth `SURVEY` work to place it among the landmarks.
const FAR: i32 = 2000;
const SURVEY: u32 = 48;

/// A way back to the source: straight to a corner, and on from there.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The length of the whole way.
    pub(super) distance: f32,
    root: u32,
    root_at: IVec2,
}

const UNREACHED: Link = Link { distance: f32::INFINITY, root: NONE, root_at: IVec2::ZERO };

/// What a search with a goal knows of it.
#[derive(Clone)]
struct Goal {
    at: IVec2,
    triangles: Vec<u32>,
    bearings: Option<Bearings>,
    link: Link,
    /// How far off the nearest corner so far is, and the way from it.
    nearest: (f32, Link),
}

#[derive(Clone, Default)]
pub(super) struct Wavefront {
    goal: Option<Goal>,
    cones: Vec<Cone>,
    /// For each triangle, the last cone that reached it.
    latest: Vec<u32>,
    /// For each vertex, the best way known.
    links: Vec<Link>,
    /// The rows of those two that are in use, so that a short search does not pay to clear a large mesh.
    lit: Vec<u32>,
    reached: Vec<u32>,
    pub(super) frontier: Frontier,
}

impl Wavefront {
    /// Forgets the last search and starts one from `source`.
    pub(super) fn start(&mut self, mesh: &SizedMesh, source: IVec2, goal: Option<IVec2>) {
        let is_far = |goal: &IVec2| (*goal - source).abs().max_element() > FAR && !mesh.landmarks.is_empty();
        let bearings = goal.filter(is_far).map(|goal| self.bearings_of(mesh, goal));
        self.lit.drain(..).for_each(|triangle| self.latest[triangle as usize] = NONE);
        self.reached.drain(..).for_each(|vertex| self.links[vertex as usize] = UNREACHED);
        self.latest.resize(mesh.triangle_count, NONE);
        self.links.resize(mesh.vertex_count, UNREACHED);
        self.cones.clear();
        self.frontier.clear();
        self.goal = goal.map(|at| {
            let row = |(tile, triangle): (u16, u16)| mesh.tiles[usize::from(tile)].first_triangle + u32::from(triangle);
            let triangles = mesh.triangles_holding(at).map(row).collect();
            Goal { at, triangles, bearings, link: UNREACHED, nearest: (f32::INFINITY, UNREACHED) }
        });
        for (tile, index) in mesh.triangles_holding(source) {
            // Two zero directions hold every point.
            let (right, left, entry) = (IVec2::ZERO, IVec2::ZERO, 4 * index);
            let all_round = Cone { origin: source, right, left, distance: 0.0, root: NONE, tile, entry, earlier: NONE };
            let placed = &mesh.tiles[usize::from(tile)];
            self.record(placed, &all_round);
            let triangle = &placed.tile.triangles[usize::from(index)];
            let offsets = triangle.corners.map(|corner| corner + placed.origin - source);
            for edge in 0..3 {
                self.reach(mesh, placed, triangle.vertices[edge], offsets[edge], &all_round);
                self.leave(mesh, Cone { right: offsets[edge], left: offsets[(edge + 1) % 3], ..all_round }, edge);
            }
        }
    }

    /// Places a goal among the landmarks, by a short search round it.
    fn bearings_of(&mut self, mesh: &SizedMesh, goal: IVec2) -> Bearings {
        self.start(mesh, goal, None);
        self.advance(mesh, f32::INFINITY, SURVEY);
        mesh.landmarks.bearings(self.reached.iter().map(|&row| {
            let tile = mesh.tiles.partition_point(|placed| placed.first_vertex <= row) - 1;
            (tile as u16, (row - mesh.tiles[tile].first_vertex) as u16, self.links[row as usize].distance)
        }))
    }

    /// Spreads until every way up to `limit` long is known, or the goal's is, and returns true;
    /// or until the frontier's work reaches `stop_at`, and returns false.
    pub(super) fn advance(&mut self, mesh: &SizedMesh, limit: f32, stop_at: u32) -> bool {
        while self.frontier.bound() <= limit.min(f32::MAX)
            && self.goal.as_ref().is_none_or(|goal| self.frontier.bound() < goal.link.distance)
        {
            match self.frontier.pop_within(stop_at) {
                None => return false,
                Some((bound, corner)) if corner & CORNER != 0 => {
                    self.light_shadow(mesh, ((corner & !CORNER) >> 16) as u16, corner as u16, bound);
                }
                Some((_, cone)) => self.cross_triangles(mesh, self.cones[cone as usize]),
            }
        }
        true
    }

    /// Follows a cone for as long as it has one way on, and queues its parts where it forks.
    fn cross_triangles(&mut self, mesh: &SizedMesh, cone: Cone) {
        let placed = &mesh.tiles[usize::from(cone.tile)];
        let Some(mut cone) = self.unbeaten(&Gate::of(placed, &cone), cone) else {
            return;
        };
        let (triangles, to_tile) = (&placed.tile.triangles[..], placed.origin - cone.origin);
        loop {
            self.record(placed, &cone);
            let (triangle, edge) = (&triangles[split(cone.entry).0], split(cone.entry).1);
            let (right_exit, apex) = [(1, 2), (2, 0), (0, 1)][edge];
            let to_apex = triangle.corners[apex] + to_tile;
            let (past_right, short_of_left) = (cross(cone.right, to_apex), cross(to_apex, cone.left));
            if past_right >= 0 && short_of_left >= 0 {
                self.reach(mesh, placed, triangle.vertices[apex], to_apex, &cone);
            }
            let right = Cone { left: if short_of_left > 0 { to_apex } else { cone.left }, ..cone };
            let left = Cone { right: if past_right > 0 { to_apex } else { cone.right }, ..cone };
            let is_open = |exit: usize, width: i64| width > 0 && triangle.across[exit] != WALL;
            let (part, exit) = match (is_open(right_exit, past_right), is_open(apex, short_of_left)) {
                (false, false) => return,
                (true, false) => (right, right_exit),
                (false, true) => (left, apex),
                (true, true) => {
                    self.leave(mesh, right, right_exit);
                    return self.leave(mesh, left, apex);
                }
            };
            if triangle.across[exit] >= SEAM {
                return self.leave(mesh, part, exit);
            }
            cone = Cone { entry: triangle.across[exit], ..part };
            self.frontier.work += 1;
        }
    }

    /// Sends cones from a corner into the wedge between the line that reached it and the wall.
    fn light_shadow(&mut self, mesh: &SizedMesh, tile: u16, vertex: u16, bound: f32) {
        let placed = &mesh.tiles[usize::from(tile)];
        let (corner, root) = (placed.tile.vertices[usize::from(vertex)], placed.first_vertex + u32::from(vertex));
        let (link, origin) = (self.links[root as usize], corner.at + placed.origin);
        // A shorter way to it has an entry of its own.
        let is_current = bound == link.distance + self.ahead(mesh, tile, vertex, origin);
        let Some((right, left)) = shadow(origin - link.root_at, corner.wall).filter(|_| is_current) else {
            return;
        };
        if let Some(goal) = self.goal.as_mut().filter(|goal| bound - link.distance < goal.nearest.0) {
            goal.nearest = (bound - link.distance, Link { root, root_at: origin, ..link });
        }
        for &index in placed.tile.triangles_at_vertex.get(usize::from(vertex)) {
            let triangle = &placed.tile.triangles[usize::from(index)];
            let own = triangle.vertices.iter().position(|&other| other == vertex).unwrap_or(0);
            let (first, second) = ((own + 1) % 3, (own + 2) % 3);
            let [to_first, to_second] = [first, second].map(|end| triangle.corners[end] - corner.at);
            // Two wedges overlap when one starts inside the other.
            let is_within = |ray, from, to| cross(from, ray) >= 0 && cross(ray, to) > 0;
            let right = match (is_within(right, to_first, to_second), is_within(to_first, right, left)) {
                (true, _) => right,
                (_, true) => to_first,
                _ => continue,
            };
            let left = if cross(to_second, left) > 0 { to_second } else { left };
            let cone =
                Cone { origin, right, left, distance: link.distance, root, tile, entry: 4 * index, earlier: NONE };
            self.record(placed, &cone);
            for (end, offset) in [(first, to_first), (second, to_second)] {
                if cone.holds(offset) {
                    self.reach(mesh, placed, triangle.vertices[end], offset, &cone);
                }
            }
            self.leave(mesh, cone, first);
        }
    }

    /// At least how much farther the goal is from a vertex.
    #[inline]
    fn ahead(&self, mesh: &SizedMesh, tile: u16, vertex: u16, at: IVec2) -> f32 {
        self.goal.as_ref().map_or(0.0, |goal| {
            let by_landmarks = goal.bearings.as_ref().map_or(0.0, |goal| mesh.landmarks.at_least(tile, vertex, goal));
            (goal.at - at).as_vec2().length().max(by_landmarks)
        })
    }

    /// Notes that `cone` sees a vertex of its tile, `offset` from its origin.
    #[inline]
    fn reach(&mut self, mesh: &SizedMesh, placed: &Placed, vertex: u16, offset: IVec2, cone: &Cone) {
        let (row, distance) = (placed.first_vertex + u32::from(vertex), cone.distance + offset.as_vec2().length());
        let link = &mut self.links[row as usize];
        // Ways that differ only by rounding would light the same shadow twice.
        if distance + 0.01 + distance * 1e-6 >= link.distance {
            return;
        } else if link.distance == f32::INFINITY {
            self.reached.push(row);
        }
        *link = Link { distance, root: cone.root, root_at: cone.origin };
        if shadow(offset, placed.tile.vertices[usize::from(vertex)].wall).is_some() {
            let corner = CORNER | u32::from(cone.tile) << 16 | u32::from(vertex);
            self.frontier.push(distance + self.ahead(mesh, cone.tile, vertex, cone.origin + offset), corner);
        }
    }

    /// Notes that a cone lights the triangle that it enters.
    #[inline(always)]
    fn record(&mut self, placed: &Placed, cone: &Cone) {
        let triangle = placed.first_triangle + u32::from(cone.entry / 4);
        let Some(goal) = &mut self.goal else {
            let earlier = std::mem::replace(&mut self.latest[triangle as usize], self.cones.len() as u32);
            if earlier == NONE {
                self.lit.push(triangle);
            }
            return self.cones.push(Cone { earlier, ..*cone });
        };
        if goal.triangles.contains(&triangle) {
            goal.link = shorter(goal.link, cone, goal.at);
        }
    }

    /// Queues a cone that leaves its triangle by an edge. Beyond a seam there may be several triangles.
    #[inline]
    fn leave(&mut self, mesh: &SizedMesh, cone: Cone, edge: usize) {
        let placed = &mesh.tiles[usize::from(cone.tile)];
        let entry = placed.tile.triangles[split(cone.entry).0].across[edge];
        if entry == WALL || cone.is_empty() {
            return;
        } else if entry < SEAM {
            let cone = Cone { entry, ..cone };
            return self.enqueue(&Gate::of(placed, &cone), cone);
        }
        let (tile, entries) = mesh.across_seam(cone.tile, cone.entry / 4 * 4 + edge as u16);
        let placed = &mesh.tiles[usize::from(tile)];
        for entry in entries {
            let cone = Cone { tile, entry, ..cone };
            let gate = Gate::of(placed, &cone);
            for (vertex, offset) in gate.vertices.into_iter().zip(gate.ends).filter(|(_, end)| cone.holds(*end)) {
                self.reach(mesh, placed, (vertex - placed.first_vertex) as u16, offset, &cone);
            }
            let part = cone.narrowed(gate.ends[1], gate.ends[0]);
            if !part.is_empty() {
                self.enqueue(&gate, part);
            }
        }
    }

    #[inline]
    fn enqueue(&mut self, gate: &Gate, cone: Cone) {
        let [left, right] = gate.lit(&cone);
        let ahead = match &self.goal {
            None => crate::ai::math::distance_to_segment(Vec2::ZERO, left, right),
            Some(goal) => shortest_via(left, right, (goal.at - cone.origin).as_vec2()),
        };
        self.frontier.push_loosely(cone.distance + ahead, self.cones.len() as u32);
        self.cones.push(cone);
    }

    /// The part of a cone that the ways to the ends of its gate do not beat. Without this, cones would
    /// run on across ground that is better reached another way.
    #[inline]
    fn unbeaten(&self, gate: &Gate, mut cone: Cone) -> Option<Cone> {
        let rounding = 0.5 + cone.distance * 1e-5;
        for end in 0..2 {
            let (link, at) = (self.links[gate.vertices[end] as usize], gate.ends[end]);
            if link.distance + rounding >= cone.distance + at.as_vec2().length() {
                continue;
            }
            // Shortest ways never cross, so lines that meet this one before the gate are lost.
            let root = link.root_at - cone.origin;
            if cross(gate.ends[1] - gate.ends[0], root - gate.ends[0]) < 0 {
                match end {
                    0 if cross(root, at) > 0 && cross(root, cone.left) > 0 => cone.left = root,
                    1 if cross(at, root) > 0 && cross(cone.right, root) > 0 => cone.right = root,
                    _ => {}
                }
            }
            let farthest = Some(&cone).filter(|cone| !cone.is_empty()).map(|cone| gate.lit(cone)[1 - end])?;
            if link.distance + at.as_vec2().distance(farthest) + rounding < cone.distance + farthest.length() {
                return None;
            }
        }
        Some(cone)
    }

    /// The shortest way from a point, once it is certain. For a search with no goal.
    #[inline]
    pub(super) fn link_from(&self, mesh: &SizedMesh, point: IVec2) -> Option<Link> {
        let (mut best, mut index) = (UNREACHED, *self.latest.get(mesh.locate(point)? as usize)?);
        while let Some(cone) = self.cones.get(index as usize) {
            (best, index) = (shorter(best, cone, point), cone.earlier);
        }
        (best.distance < self.frontier.bound()).then_some(best)
    }

    /// The first few that [`Self::link_from`] will read in a triangle.
    #[inline]
    pub(super) fn prefetch_cones(&self, triangle: u32) -> Option<()> {
        let (mut index, last) = (*self.latest.get(triangle as usize)?, self.cones.len().checked_sub(1)?);
        for _ in 0..USUAL_CONES {
            let cone = &self.cones[last.min(index as usize)];
            prefetch(cone);
            index = cone.earlier;
        }
        Some(())
    }

    /// The length of the way from each vertex, in the order of the tiles.
    pub(super) fn distances(&self) -> impl Iterator<Item = f32> {
        self.links.iter().map(|link| link.distance)
    }

    /// The way from the goal, if one has been found.
    pub(super) fn link_from_goal(&self) -> Option<Link> {
        self.goal.as_ref().map(|goal| goal.link).filter(|link| link.distance.is_finite())
    }

    /// The way from the corner that has come nearest to the goal.
    pub(super) fn link_from_nearest(&self) -> Option<Link> {
        self.goal.as_ref().map(|goal| goal.nearest.1).filter(|link| link.distance.is_finite())
    }

    /// The corners that a way turns at, and then the source.
    #[inline]
    pub(super) fn waypoints(&self, link: Link) -> impl Iterator<Item = Waypoint> {
        let next = |link: &Link| self.links.get(link.root as usize).copied();
        std::iter::successors(Some(link), next).map(move |link| Waypoint {
            to: link.root_at.as_vec2(),
            beyond: next(&link).map_or(0.0, |next| next.distance),
            is_last: link.root == NONE,
            link: None,
        })
    }
}

/// `best`, or the way from `point` through the cone if that is shorter.
#[inline(always)]
fn shorter(best: Link, cone: &Cone, point: IVec2) -> Link {
    let offset = point - cone.origin;
    let distance = cone.distance + offset.as_vec2().length();
    if cone.holds(offset) & (distance < best.distance) {
        Link { distance, root: cone.root, root_at: cone.origin }
    } else {
        best
    }
}
