//! Exact any-angle distances from one point, spread over the mesh like light.
//!
//! A cone of straight lines leaves the source and crosses triangle after triangle, narrowing at
//! each. Where it grazes a wall's corner, that corner lights the shadow behind itself, at its own
//! distance. Each triangle keeps the cones that reached it, so the best way back from any point is
//! a scan of a short list. With a goal to aim for, the same spreading is an A* search.
//!
//! Its relative in the literature is Polyanya (Cui, Harabor and Grastien, 2017), whose search nodes
//! are such cones. Unlike it, this one also runs with no goal, to serve a whole crowd.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    NavMesh,
    cone::{Cone, Gate, shadow, shortest_via},
    mesh::{NONE, Tables, whole},
    tiling::cross,
};

/// In place of a vertex: the source itself.
const SOURCE: u32 = NONE;
/// Marks a queue entry as a corner, not a cone.
const CORNER: u32 = 1 << 31;

/// The best known way from a vertex back to the source.
#[derive(Clone, Copy)]
struct Mark {
    distance: f32,
    next: u32,
    spread: bool,
}

const UNREACHED: Mark = Mark { distance: f32::INFINITY, next: SOURCE, spread: false };

/// The first stretch of the shortest way from a point back to the source.
#[derive(Clone, Copy)]
pub(super) struct Link {
    root: u32,
    /// The length of the whole way.
    pub(super) distance: f32,
}

/// A corner on a way back, with the length that remains from it.
pub(super) struct Turn {
    pub(super) at: Vec2,
    pub(super) beyond: f32,
}

/// Only what it was asked and how far it got are stored: [`Self::redo`] gives the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Wavefront {
    source: IVec2,
    goal: Option<IVec2>,
    #[serde(skip)]
    link_from_goal: Option<Link>,
    #[serde(skip)]
    cones: Vec<Cone>,
    /// For each triangle, the last cone that reached it.
    #[serde(skip)]
    latest: Vec<u32>,
    #[serde(skip)]
    marks: Vec<Mark>,
    /// The bits of a lower bound on length, then a cone or a corner.
    #[serde(skip)]
    queue: BinaryHeap<Reverse<u64>>,
    /// Triangles crossed and corners spread since the start.
    work: u32,
}

impl NavMesh {
    /// The shortest route for a body, as points that include both ends, or `None` if there is no
    /// way. An end that is in a wall's margin moves out of it; one inside a wall has no route.
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        Wavefront::default().shortest_route(self, from, to)
    }
}

impl Wavefront {
    /// Forgets the last search and starts one from `source`, which must be a legal place.
    pub(super) fn start(&mut self, mesh: &NavMesh, source: Vec2, goal: Option<Vec2>) {
        self.clear(&mesh.0);
        (self.source, self.goal) = (whole(source), goal.map(whole));
        let origin = self.source;
        for index in mesh.triangles_holding(origin) {
            let triangle = &mesh.0.triangles[index as usize];
            // Two zero directions hold every point.
            let all_round = Cone {
                origin,
                right: IVec2::ZERO,
                left: IVec2::ZERO,
                distance: 0.0,
                root: SOURCE,
                entry: 4 * index,
                earlier: NONE,
            };
            self.record_new(&mesh.0, all_round);
            for edge in 0..3 {
                let (right, left) = (triangle.corners[edge] - origin, triangle.corners[(edge + 1) % 3] - origin);
                self.reach(&mesh.0, triangle.vertices[edge], right, &all_round);
                self.enqueue(&mesh.0, Cone { right, left, entry: triangle.across[edge], ..all_round });
            }
        }
    }

    /// Repeats a stored search: as far as it had got, or to its `limit` if it had finished.
    pub(super) fn redo(&mut self, mesh: &NavMesh, limit: Option<f32>) {
        let budget = if limit.is_some() { u32::MAX } else { self.work };
        self.start(mesh, self.source(), self.goal.map(|goal| goal.as_vec2()));
        self.advance(mesh, limit.unwrap_or(f32::INFINITY), budget);
    }

    /// A short search must not pay for clearing a large mesh, so it undoes only what it touched.
    fn clear(&mut self, mesh: &Tables) {
        let same_mesh = (self.latest.len(), self.marks.len()) == (mesh.triangles.len(), mesh.vertices.len());
        if same_mesh && self.cones.len() < self.latest.len() / 8 {
            for index in self.cones.iter().map(|cone| cone.entry as usize / 4) {
                self.latest[index] = NONE;
                for vertex in mesh.triangles[index].vertices {
                    self.marks[vertex as usize] = UNREACHED;
                }
            }
        } else {
            self.latest.clear();
            self.latest.resize(mesh.triangles.len(), NONE);
            self.marks.clear();
            self.marks.resize(mesh.vertices.len(), UNREACHED);
        }
        self.cones.clear();
        self.queue.clear();
        (self.work, self.link_from_goal) = (0, None);
    }

    pub(super) fn source(&self) -> Vec2 {
        self.source.as_vec2()
    }

    pub(super) fn work(&self) -> u32 {
        self.work
    }

    /// Spreads until every way up to `limit` long is known, or the goal's is, and returns true;
    /// or until about `budget` more work is done, and returns false.
    pub(super) fn advance(&mut self, mesh: &NavMesh, limit: f32, budget: u32) -> bool {
        let stop_at = self.work.saturating_add(budget);
        while let Some(&Reverse(entry)) = self.queue.peek() {
            let at_least = f32::from_bits((entry >> 32) as u32);
            if at_least > limit || self.link_from_goal.is_some_and(|link| link.distance <= at_least) {
                break;
            }
            if self.work >= stop_at {
                return false;
            }
            self.queue.pop();
            match entry as u32 {
                corner if corner & CORNER != 0 => self.light_shadow(&mesh.0, corner & !CORNER),
                cone => self.cross_triangles(&mesh.0, cone),
            }
        }
        true
    }

    /// Follows a cone for as long as it has one way on, and queues its halves where it forks.
    fn cross_triangles(&mut self, mesh: &Tables, mut index: u32) {
        if self.is_beaten(mesh, &self.cones[index as usize]) {
            self.work += 1;
            return;
        }
        loop {
            self.work += 1;
            let cone = self.cones[index as usize];
            self.record(mesh, index);
            let (triangle, edge) = (&mesh.triangles[cone.entry as usize / 4], cone.entry as usize % 4);
            let (right_exit, apex) = ((edge + 1) % 3, (edge + 2) % 3);
            let to_apex = triangle.corners[apex] - cone.origin;
            let (past_right, short_of_left) = (cross(cone.right, to_apex), cross(to_apex, cone.left));
            if past_right >= 0 && short_of_left >= 0 {
                self.reach(mesh, triangle.vertices[apex], to_apex, &cone);
            }
            let right = Cone {
                left: if short_of_left > 0 { to_apex } else { cone.left },
                entry: if past_right > 0 { triangle.across[right_exit] } else { NONE },
                ..cone
            };
            let left = Cone {
                right: if past_right > 0 { to_apex } else { cone.right },
                entry: if short_of_left > 0 { triangle.across[apex] } else { NONE },
                ..cone
            };
            match (right.entry, left.entry) {
                (NONE, NONE) => return,
                (_, NONE) => index = self.store(right),
                (NONE, _) => index = self.store(left),
                _ => {
                    self.enqueue(mesh, right);
                    return self.enqueue(mesh, left);
                }
            }
        }
    }

    /// Sends cones from a corner into the wedge between the line that reached it and the wall.
    fn light_shadow(&mut self, mesh: &Tables, root: u32) {
        let mark = self.marks[root as usize];
        if std::mem::replace(&mut self.marks[root as usize].spread, true) {
            return;
        }
        self.work += 1;
        let corner = mesh.vertices[root as usize];
        let Some((right, left)) = shadow(corner.at - self.place_of(mesh, mark.next), corner.wall) else {
            return;
        };
        for &index in mesh.triangles_at_vertex.get(root as usize) {
            let triangle = &mesh.triangles[index as usize];
            let own = triangle.vertices.iter().position(|&vertex| vertex == root).unwrap_or(0);
            let (first, second) = ((own + 1) % 3, (own + 2) % 3);
            let [to_first, to_second] = [first, second].map(|end| triangle.corners[end] - corner.at);
            // Two wedges overlap when one starts inside the other.
            let is_within = |ray, from, to| cross(from, ray) >= 0 && cross(ray, to) > 0;
            let start = match (is_within(right, to_first, to_second), is_within(to_first, right, left)) {
                (true, _) => right,
                (_, true) => to_first,
                _ => continue,
            };
            let cone = Cone {
                origin: corner.at,
                right: start,
                left: if cross(to_second, left) > 0 { to_second } else { left },
                distance: mark.distance,
                root,
                entry: 4 * index,
                earlier: NONE,
            };
            self.record_new(mesh, cone);
            for (end, offset) in [(first, to_first), (second, to_second)] {
                if cone.holds(offset) {
                    self.reach(mesh, triangle.vertices[end], offset, &cone);
                }
            }
            self.enqueue(mesh, Cone { entry: triangle.across[first], ..cone });
        }
    }

    /// Notes that `cone` sees a vertex, `offset` from its origin.
    #[inline]
    fn reach(&mut self, mesh: &Tables, vertex: u32, offset: IVec2, cone: &Cone) {
        let distance = cone.distance + offset.as_vec2().length();
        let mark = &mut self.marks[vertex as usize];
        if distance >= mark.distance || mark.spread {
            return;
        }
        (mark.distance, mark.next) = (distance, cone.root);
        let corner = mesh.vertices[vertex as usize];
        if shadow(offset, corner.wall).is_some() {
            let ahead = self.goal.map_or(0.0, |goal| (goal - corner.at).as_vec2().length());
            self.push(distance + ahead, vertex | CORNER);
        }
    }

    fn store(&mut self, cone: Cone) -> u32 {
        self.cones.push(cone);
        self.cones.len() as u32 - 1
    }

    fn record_new(&mut self, mesh: &Tables, cone: Cone) {
        let index = self.store(cone);
        self.record(mesh, index);
    }

    /// Adds a stored cone to its triangle's list.
    #[inline]
    fn record(&mut self, mesh: &Tables, index: u32) {
        let cone = &mut self.cones[index as usize];
        let triangle = cone.entry as usize / 4;
        cone.earlier = std::mem::replace(&mut self.latest[triangle], index);
        if let Some(goal) = self.goal
            && mesh.triangles[triangle].holds(goal)
            && cone.holds(goal - cone.origin)
        {
            let distance = cone.distance + (goal - cone.origin).as_vec2().length();
            if self.link_from_goal.is_none_or(|link| distance < link.distance) {
                self.link_from_goal = Some(Link { root: cone.root, distance });
            }
        }
    }

    fn enqueue(&mut self, mesh: &Tables, cone: Cone) {
        if cone.entry == NONE || cross(cone.right, cone.left) <= 0 {
            return;
        }
        let [left, right] = Gate::of(mesh, &cone).lit;
        let ahead = match self.goal {
            None => crate::math::distance_to_segment(Vec2::ZERO, left, right),
            Some(goal) => shortest_via(left, right, (goal - cone.origin).as_vec2()),
        };
        let index = self.store(cone);
        self.push(cone.distance + ahead, index);
    }

    fn push(&mut self, at_least: f32, item: u32) {
        // Floats that are not negative sort as their bits do.
        self.queue.push(Reverse(u64::from(at_least.to_bits()) << 32 | u64::from(item)));
    }

    /// Whether an end of the entry edge offers a shorter way to all that the cone lights on it.
    /// Without this, cones would run on across ground that is better reached another way.
    #[inline]
    fn is_beaten(&self, mesh: &Tables, cone: &Cone) -> bool {
        let gate = Gate::of(mesh, cone);
        let rounding = 0.5 + cone.distance * 1e-5;
        let beats = |end: usize| {
            let farthest = gate.lit[1 - end];
            let by_end = self.marks[gate.vertices[end] as usize].distance + gate.ends[end].distance(farthest);
            by_end + rounding < cone.distance + farthest.length()
        };
        beats(0) | beats(1)
    }

    fn place_of(&self, mesh: &Tables, root: u32) -> IVec2 {
        mesh.vertices.get(root as usize).map_or(self.source, |vertex| vertex.at)
    }

    /// The shortest way found from `point`, which lies in `triangle`.
    #[inline]
    pub(super) fn link_within(&self, triangle: u32, point: IVec2) -> Option<Link> {
        let mut best = Link { root: SOURCE, distance: f32::INFINITY };
        let mut index = *self.latest.get(triangle as usize)?;
        while let Some(cone) = self.cones.get(index as usize) {
            let offset = point - cone.origin;
            let distance = cone.distance + offset.as_vec2().length();
            if cone.holds(offset) & (distance < best.distance) {
                best = Link { root: cone.root, distance };
            }
            index = cone.earlier;
        }
        best.distance.is_finite().then_some(best)
    }

    /// The corners that a way turns at, in order toward the source.
    #[inline]
    pub(super) fn turns<'a>(&'a self, mesh: &'a NavMesh, link: Link) -> impl Iterator<Item = Turn> + 'a {
        let mut root = link.root;
        std::iter::from_fn(move || {
            let mark = self.marks.get(root as usize)?;
            let at = mesh.0.vertices[std::mem::replace(&mut root, mark.next) as usize].at.as_vec2();
            Some(Turn { at, beyond: mark.distance })
        })
    }

    /// The corners from the goal back to the source, once a search for a goal has finished.
    pub(super) fn turns_from_goal<'a>(&'a self, mesh: &'a NavMesh) -> Option<impl Iterator<Item = Turn> + 'a> {
        Some(self.turns(mesh, self.link_from_goal?))
    }

    /// The triangles that cones have reached, each once.
    pub(super) fn lit_triangles(&self) -> impl Iterator<Item = u32> {
        let entered = (0..).zip(&self.cones).map(|(index, cone)| (index, cone.entry / 4));
        entered.filter(|&(index, triangle)| self.latest[triangle as usize] == index).map(|(_, triangle)| triangle)
    }

    /// As [`NavMesh::route`], reusing this wavefront's memory.
    pub(crate) fn shortest_route(&mut self, mesh: &NavMesh, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if !from.is_finite() || !to.is_finite() || !mesh.connects(from, to) {
            return None;
        }
        let [from, to] = [from, to].map(|end| mesh.grid().nearest_floor(end));
        self.start(mesh, to, Some(from));
        self.advance(mesh, f32::INFINITY, u32::MAX);
        let turns = self.turns_from_goal(mesh)?.map(|turn| turn.at);
        Some([from].into_iter().chain(turns).chain([to]).collect())
    }
}
