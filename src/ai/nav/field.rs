//! A flow field: the routes to one goal, shared by all who are bound for it.
//!
//! It spreads only as far as somebody asks. If the goal moves or the level changes, the part near
//! the goal is redone whole, and the rest is rebuilt a slice at a time behind the copy in use, so
//! that no tick pays for all of it.

use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Mobility, NavMesh, Search, Waypoint, lookup::Lookup, navmesh::is_at};
use crate::ai::world::{CELL, Grid};

/// The near part covers routes up to this long: 20 m, and what a target covers between refreshes.
const NEAR_RANGE: f32 = 2100.0;
const NEAR_PERIOD: u32 = 6;
/// A far copy is built over about this many ticks, if the budget allows, and then used for as many.
const FAR_TICKS: u32 = 28;
/// A roadmap takes some thirty times as long to cover as triangles do.
const NEAR_PERIOD_ON_ROADMAP: u32 = 12;
const FAR_TICKS_ON_ROADMAP: u32 = 90;
/// On a vast level it takes longer, as an old copy serves well enough far from the goal.
const LARGEST_SLICE: u32 = 7000;
/// The longest route asked for is remembered for one to two times this many ticks.
const WINDOW: u32 = 32;
/// Work that is not worth spreading over ticks.
const TRIFLE: u32 = 4000;
/// A goal where the body does not fit is traded for a place within this many cells of floor.
const ROOM_SEARCH: usize = 512;
/// Whoever walks on a guess asks again after this many ticks.
pub(crate) const GUESS_PERIOD: u32 = 2;

/// The highest number that any walker has noted. Walkers plan on several threads, and this does not
/// depend on their order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct AtomicMax(AtomicU32);

impl AtomicMax {
    #[inline]
    pub(super) fn raise(&self, to: u32) {
        if to > self.get() {
            self.0.fetch_max(to, Ordering::Relaxed);
        }
    }

    #[inline]
    pub(super) fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for AtomicMax {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Layer {
    search: Search,
    /// Where the goal was, and the last tick on which it still was there.
    goal: Vec2,
    true_at: u32,
    /// The level has changed within its reach.
    is_touched: bool,
    /// The level has links, so a short route may lead far.
    #[serde(default)]
    has_links: bool,
}

impl Layer {
    fn start(&mut self, mesh: &NavMesh, mobility: Mobility, goal: Vec2, tick: u32) {
        let room = mesh.grid().floor_for(mobility.clearance()).find_room(goal, ROOM_SEARCH);
        self.search.start(mesh, mobility, room.unwrap_or(goal), None);
        (self.goal, self.true_at, self.is_touched) = (goal, tick, false);
        self.has_links = !mesh.grid().links().is_empty();
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RouteField {
    mobility: Mobility,
    near: Layer,
    far: Layer,
    /// Its search runs while a new far copy is being built.
    next_far: Layer,
    used_at: AtomicMax,
    /// The far part keeps spreading until this tick.
    wanted_until: AtomicMax,
    /// The longest route that was asked for in this window and in the last, in centimetres.
    longest: [AtomicMax; 2],
}

impl RouteField {
    pub(super) fn new(mesh: &NavMesh, mobility: Mobility, goal: Vec2, tick: u32) -> Self {
        let mut field = Self { mobility, ..default() };
        field.far.start(mesh, mobility, goal, tick);
        field.redo_near(mesh, goal, tick);
        field.used_at.raise(tick);
        field
    }

    fn redo_near(&mut self, mesh: &NavMesh, goal: Vec2, tick: u32) {
        self.near.start(mesh, self.mobility, goal, tick);
        self.near.search.advance(NEAR_RANGE, u32::MAX);
    }

    /// Spreads now over all that it can reach.
    pub(super) fn complete(&mut self) {
        self.far.search.advance(f32::INFINITY, u32::MAX);
    }

    pub(super) fn redo_searches(&mut self, mesh: &NavMesh) {
        [&mut self.near, &mut self.far, &mut self.next_far].into_iter().for_each(|layer| layer.search.redo(mesh));
    }

    pub(super) fn note_changes(&mut self, cells: &[IVec2], grid: &Grid) {
        let reach = self.mobility.clearance().cm() * 1.5 + CELL;
        for layer in [&mut self.near, &mut self.far, &mut self.next_far] {
            let is_near = |&cell: &IVec2| Grid::centre(cell).distance(layer.goal) < layer.search.bound() + reach;
            layer.is_touched |= layer.has_links || !grid.links().is_empty() || cells.iter().any(is_near);
        }
    }

    /// Whether the far part has work to do.
    pub(super) fn is_busy(&self, tick: u32) -> bool {
        tick <= self.wanted_until.get() || self.next_far.search.is_running()
    }

    /// Does one tick's share of the work, which for the far part is at most about `budget`.
    pub(super) fn follow(&mut self, mesh: &NavMesh, goal: Vec2, tick: u32, budget: u32) {
        for layer in [&mut self.near, &mut self.far].into_iter().filter(|layer| layer.goal == goal) {
            layer.true_at = tick;
        }
        let period = if mesh.grid().needs_roadmap() { NEAR_PERIOD_ON_ROADMAP } else { NEAR_PERIOD };
        if self.near.is_touched || tick.saturating_sub(self.near.true_at) >= period {
            self.redo_near(mesh, goal, tick);
        }
        if tick.is_multiple_of(WINDOW) {
            self.longest = [default(), self.longest[0].clone()];
        }
        if tick <= self.wanted_until.get() {
            // Doubling wastes at most half, and reaches anybody soon.
            self.far.search.advance(f32::INFINITY, self.far.search.work().max(TRIFLE).min(budget));
            // The search goes on over the level as it was, which may have changed out there.
            self.far.is_touched |= !self.far.search.is_current(mesh);
            return self.next_far.search.stop();
        }
        if !self.next_far.search.is_running() && (self.far.is_touched || self.far.true_at != tick) {
            self.next_far.start(mesh, self.mobility, goal, tick);
        }
        if self.next_far.search.is_running() {
            self.build_slice(mesh, budget);
        }
    }

    fn build_slice(&mut self, mesh: &NavMesh, budget: u32) {
        let (search, longest) = (&mut self.next_far.search, self.longest[0].get().max(self.longest[1].get()));
        // The last copy's cost predicts this one's, until this one has cost more.
        let expected = self.far.search.work().max(search.work().saturating_mul(9) / 8).max(TRIFLE);
        let ticks = if mesh.grid().needs_roadmap() { FAR_TICKS_ON_ROADMAP } else { FAR_TICKS };
        let (reach, slice) = (longest as f32 * 1.1 + NEAR_RANGE, (expected / ticks).min(budget).min(LARGEST_SLICE));
        if search.advance(reach, slice) {
            self.next_far.is_touched |= !search.is_current(mesh);
            std::mem::swap(&mut self.far, &mut self.next_far);
            self.next_far.search.stop();
        }
    }

    /// The waypoint to walk now, if the field has got as far as `from`. A corner within `reach` is passed.
    #[inline]
    pub(crate) fn next_waypoint(&self, from: Vec2, reach: f32, tick: u32) -> Option<Waypoint> {
        self.used_at.raise(tick);
        let waypoint = self.peek(from, reach)?;
        self.longest[0].raise(waypoint.remaining(from) as u32);
        Some(waypoint)
    }

    /// As [`Self::next_waypoint`], but it records no use, so that drawing a route cannot change the run.
    #[inline]
    pub(super) fn peek(&self, from: Vec2, reach: f32) -> Option<Waypoint> {
        let may_be_near = self.near.has_links || from.distance_squared(self.near.goal) < NEAR_RANGE * NEAR_RANGE;
        let near = may_be_near.then(|| self.near.search.next_waypoint(from, reach)).flatten();
        near.or_else(|| self.far.search.next_waypoint(from, reach))
    }

    /// The one that a far walker will make. The near part is small enough to stay in the cache.
    #[inline]
    pub(super) fn lookup(&self, from: Vec2) -> Option<Lookup<'_>> {
        let is_far = from.distance_squared(self.near.goal) >= NEAR_RANGE * NEAR_RANGE;
        is_far.then(|| self.far.search.lookup(from)).flatten()
    }

    /// Has it spread farther, and returns false if it cannot.
    pub(super) fn ask_for_more(&self, tick: u32) -> bool {
        let can_spread = self.far.search.bound().is_finite();
        if can_spread {
            self.wanted_until.raise(tick + GUESS_PERIOD);
        }
        can_spread
    }

    /// Where its routes end: the goal, or the nearest place to it where the body fits.
    pub(super) fn end(&self) -> Vec2 {
        self.near.search.source()
    }

    /// Whether the goal is somewhere too narrow for the body.
    #[inline]
    pub(super) fn falls_short(&self) -> bool {
        !is_at(self.mobility.clearance(), self.end(), self.near.goal)
    }

    pub(super) fn goal(&self) -> Vec2 {
        self.near.goal
    }

    pub(super) fn ticks_unused(&self, tick: u32) -> u32 {
        tick.saturating_sub(self.used_at.get())
    }

    /// How many ticks ago the goal was where its near and its far routes lead.
    pub(super) fn ages(&self, tick: u32) -> [u32; 2] {
        [&self.near, &self.far].map(|layer| tick.saturating_sub(layer.true_at))
    }
}
