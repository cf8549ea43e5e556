//! From the moves that bodies want to where they end: neighbours, then targets, then walls.
//!
//! Each of eight lanes works on one body and takes nothing from the others, so the result is the same
//! on any processor.

use bevy::prelude::*;
use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    Crowd,
    avoidance_lanes::avoid_eight,
    desired::{DesiredMove, DesiredMoves, FIXED, REST},
    near::Near,
    solids::Solids,
};
use crate::ai::{
    math::lanes::{LANES, Vectors, set_lanes},
    world::{CellKind, Clearance, Grid},
};

/// Neighbours are listed for this many eights at a time, which keeps the lists in the fastest cache.
const BLOCK: usize = 8;

/// All that a move may depend on. Its columns are by slot, and filled up to whole eights and one more.
pub(super) struct SolverInput<'a> {
    pub(super) crowd: &'a Crowd,
    pub(super) desired: &'a [DesiredMove],
    /// A large body has an x that is near nobody.
    pub(super) x: &'a [f32],
    pub(super) y: &'a [f32],
    /// From [`large::pairs`](super::large::pairs).
    pub(super) pairs: &'a [u64],
    pub(super) clearance_by_row: &'a (dyn Fn(usize) -> Clearance + Sync),
    pub(super) solids: &'a Solids,
    pub(super) grid: Option<&'a Grid>,
    /// Differs from step to step, so that bodies on one point in a corner try new ways out.
    pub(super) salt: u32,
    /// The length of this step, in seconds.
    pub(super) dt: f32,
}

impl SolverInput<'_> {
    pub(super) fn clearance(&self, slot: usize) -> Clearance {
        (self.clearance_by_row)(self.crowd.order[slot] as usize)
    }

    /// Where the bodies from slot `first` end, with walls as they meet a small body.
    pub(super) fn find_ends(&self, level: Level, first: usize, ends: &mut [[Vec2; LANES]]) {
        dispatch!(level, simd => self.find_ends_with(simd, first, ends));
    }

    #[inline(always)]
    fn find_ends_with<S: Simd>(&self, simd: S, first: usize, ends: &mut [[Vec2; LANES]]) {
        let mut near = [Near::default(); BLOCK];
        let mut pairs = &self.pairs[self.pairs.partition_point(|pair| (pair >> 32) < first as u64)..];
        let mut awkward = Vec::with_capacity(BLOCK * LANES);
        // Short loops run faster than one long one: the processor overlaps more of their turns.
        for (block, ends) in ends.chunks_mut(BLOCK).enumerate() {
            let first = first + block * BLOCK * LANES;
            for (group, near) in near[..ends.len()].iter_mut().enumerate() {
                let first = first + group * LANES;
                near.find(simd, self, first, &self.eight(simd, first), &mut pairs);
            }
            for (group, (ends, near)) in ends.iter_mut().zip(&near).enumerate() {
                let first = first + group * LANES;
                let own = self.eight(simd, first);
                let step = avoid_eight(simd, self, first, &own, near);
                #[cfg(test)]
                super::avoidance_lanes::assert_same_as_scalar(self, first, near, step.to_array());
                let step = step * own.share;
                let rest = REST * self.dt;
                let end = own.position + step.only_if(step.length_squared().simd_ge(rest * rest));
                *ends = end.to_array();
                let mut lanes = self.may_be_stopped(&own, step, end);
                if let Some(grid) = self.grid.filter(|grid| grid.has_barriers()) {
                    for (lane, (step, end)) in step.to_array().into_iter().zip(*ends).enumerate() {
                        lanes |= u64::from(grid.may_meet_shape(step, end)) << lane;
                    }
                }
                if lanes != 0 {
                    awkward.push((group, lanes, step.to_array()));
                }
            }
            for (group, lanes, steps) in awkward.drain(..) {
                for lane in set_lanes(lanes) {
                    ends[group][lane] = self.stopped(first + group * LANES + lane, steps[lane]);
                }
            }
        }
    }

    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, first: usize) -> DesiredMoves<S> {
        DesiredMoves::of(simd, self.desired[first..].first_chunk().unwrap_or(&[DesiredMove::ABSENT; LANES]).each_ref())
    }

    /// A bit for at least each body that meets a target or a wall.
    #[inline(always)]
    fn may_be_stopped<S: Simd>(&self, own: &DesiredMoves<S>, step: Vectors<S>, end: Vectors<S>) -> u64 {
        let mut stopped = self.solids.may_touch(own.position + step, own.radius);
        if let Some(grid) = self.grid {
            stopped |= grid.may_stop(step, end);
        }
        (stopped & own.share.simd_gt(0.0)).to_bitmask()
    }

    #[inline(always)]
    fn stopped(&self, slot: usize, mut step: Vec2) -> Vec2 {
        let DesiredMove { position, weight, .. } = self.desired[slot];
        if weight != FIXED {
            step = self.solids.hold_off(&self.desired[slot], step, self.dt, || self.crowd.member(slot).id);
        }
        let step = if step.length_squared() < (REST * self.dt) * (REST * self.dt) { Vec2::ZERO } else { step };
        let size = |grid: &Grid| {
            if grid.count(CellKind::Pit) > 0 { self.clearance(slot).as_small() } else { Clearance::SMALL }
        };
        self.grid.map_or(position + step, |grid| grid.floor_for(size(grid)).slide(position, step))
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::ai::{
        locomotion::{Body, Intent, MovementPlugin, index_bodies, step::move_crowd},
        sim::{SimId, Workers},
    };

    /// Each body's position, in order of id, after a second of a crush of all sorts among pillars.
    fn crush(level: Level) -> Vec<[u32; 2]> {
        let (mut app, mut rng) = (App::new(), ChaCha8Rng::seed_from_u64(6));
        let grid = Grid::from_fn(12, 12, |x, y| x % 4 == 1 && y % 3 == 1);
        app.add_plugins(MovementPlugin).insert_resource(grid.clone()).insert_resource(Workers { inline: true, level });
        let world = app.world_mut();
        for index in 0..300 {
            let [at, goal] =
                [(); 2].map(|()| Vec2::new(rng.gen_range(0..24) as f32, rng.gen_range(0..24) as f32) * 50.0);
            let mut body = Body::new(grid.nearest_floor(at), [14.0, 20.0, 25.0, 20.0, 70.0, 20.0, 30.0][index % 7]);
            (body.mass, body.is_fixed) = (rng.gen_range(1..9) as f32, index % 2 == 0);
            world.spawn((body, Intent::toward(goal, rng.gen_range(0..5) as f32 * 150.0)));
        }
        for _ in 0..60 {
            world.run_system_once(index_bodies).and(world.run_system_once(move_crowd)).unwrap();
        }
        let mut bodies: Vec<_> = world.query::<(&SimId, &Body)>().iter(world).collect();
        bodies.sort_by_key(|(id, _)| **id);
        assert!(bodies.iter().filter(|(_, body)| body.velocity != Vec2::ZERO).count() > 100);
        bodies.into_iter().map(|(_, body)| body.position.to_array().map(f32::to_bits)).collect()
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits_as_scalar_code() {
        let (best, levels) = (Level::new(), [Some(Level::baseline())]);
        #[cfg(target_arch = "x86_64")]
        let levels = [levels[0], best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        let expected = crush(best);
        assert!(levels.into_iter().flatten().all(|level| crush(level) == expected));
    }
}
