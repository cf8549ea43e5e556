//! Who is near whom: every body but a player's or a target's, sorted into a flat grid at the start of a tick.
//!
//! The grid's rows are laid end to end and wrapped into a table about as large as the crowd, so its
//! cost follows the number of bodies and not the size of the level. Far-off bodies may share a
//! bucket, and a distance test drops them.

use std::ops::{ControlFlow, Range};

use bevy::prelude::*;
use fearless_simd::{dispatch, i32x8, prelude::*, u32x8};

use super::{Body, CrowdRow, Intent, large::common_radius};
use crate::ai::{
    math::lanes::{Floats, LANES, Mask, Vectors},
    sim::{Neighbour, Player, SimId, Target, Targets, Workers},
    world::floor,
};

/// The gap in which a follower slows from full speed to a stop, in centimetres.
pub(super) const FOLLOWING_GAP: f32 = 10.0;
/// Up to this many large bodies are tested one by one in a search, in place of widening it for them.
const FEW_LARGE: usize = 16;

pub(crate) type InCrowd = (With<SimId>, With<Intent>, Without<Player>, Without<Target>);

/// Rebuilt every tick from the bodies alone, so it is no part of the saved state.
#[derive(Resource, Default)]
pub(crate) struct Crowd {
    layout: Layout,
    /// Where each bucket starts among the slots.
    starts: Vec<u32>,
    /// By [`CrowdRow`]: each body, its id alone, its bucket, and its slot.
    pub(super) rows: Vec<Neighbour>,
    ids: Vec<SimId>,
    buckets: Vec<[u32; LANES]>,
    pub(super) slots: Vec<u32>,
    /// Each body's row, in slot order, which is by bucket and then by id.
    pub(super) order: Vec<u32>,
    largest_radius: f32,
    /// The largest radius that the grid's cells are sized for, and the slots of the bodies above it.
    pub(super) common_radius: f32,
    pub(super) large: Vec<u32>,
    /// The farthest that any body has moved along an axis since it was sorted.
    pub(super) drift: f32,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    cells_per_cm: f32,
    row_stride: i32,
    mask: u32,
}

impl Layout {
    #[inline]
    fn cell(self, point: Vec2) -> IVec2 {
        IVec2::new(floor(point.x * self.cells_per_cm), floor(point.y * self.cells_per_cm))
    }

    #[inline]
    fn bucket(self, column: i32, row: i32) -> u32 {
        column.wrapping_add(row.wrapping_mul(self.row_stride)) as u32 & self.mask
    }
}

pub(crate) fn index_bodies(
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(Entity, &SimId, &Body, &mut CrowdRow), InCrowd>,
    workers: Res<Workers>,
) {
    let (crowd, count) = (&mut *crowd, bodies.iter().len());
    crowd.rows.resize(count, nobody());
    crowd.ids.resize(count, SimId::default());
    let (mut places, mut radii) = ((0..).zip(crowd.rows.iter_mut().zip(&mut crowd.ids)), [f32::MAX, 0.0]);
    bodies.iter_mut().for_each(|(entity, &id, &Body { position, velocity, radius, .. }, mut row)| {
        if let Some((index, place)) = places.next() {
            row.bypass_change_detection().0 = index;
            (*place.0, *place.1) = (Neighbour { entity, id, position, velocity, radius }, id);
        }
        if radius < radii[0] || radius > radii[1] {
            radii = [radii[0].min(radius), radii[1].max(radius)];
        }
    });
    crowd.common_radius = if radii[0] < radii[1] { common_radius(&crowd.rows) } else { radii[1] };
    crowd.largest_radius = radii[1];
    crowd.sort_rows(*workers);
}

impl Crowd {
    /// Files every row by where it now is.
    pub(super) fn sort_rows(&mut self, workers: Workers) {
        self.drift = 0.0;
        dispatch!(workers.level, simd => self.sort(simd));
    }

    /// A counting sort by bucket, then by id, so that the order owes nothing to the query's.
    #[inline(always)]
    fn sort<S: Simd>(&mut self, simd: S) {
        let count = self.rows.len();
        let size = (2 * count).next_power_of_two().max(1024);
        let layout = Layout {
            // One cell spans the farthest that two common bodies affect each other.
            cells_per_cm: 1.0 / (2.0 * self.common_radius + FOLLOWING_GAP),
            row_stride: size.isqrt() as i32 | 1,
            mask: size as u32 - 1,
        };
        self.layout = layout;
        self.starts.clear();
        self.starts.resize(size + 1, 0);
        self.order.resize(count, 0);
        self.slots.resize(count, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.resize(count.div_ceil(LANES), [0; LANES]);
        let (eights, rest) = self.rows.as_chunks::<LANES>();
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_else(nobody));
        for (buckets, eight) in buckets.iter_mut().zip(eights.iter().chain([&last])) {
            let x = Floats::from_fn(simd, |lane| eight[lane].position.x);
            let y = Floats::from_fn(simd, |lane| eight[lane].position.y);
            *buckets = self.buckets_at(Vectors { x, y }).to_array();
        }
        self.buckets = buckets;
        let (starts, order, buckets) = (&mut self.starts[..], &mut self.order[..], self.buckets.as_flattened());
        // Each body's place within its bucket comes first, so that no later step waits for the one before.
        for (slot, &bucket) in self.slots.iter_mut().zip(buckets) {
            *slot = starts[bucket as usize];
            starts[bucket as usize] += 1;
        }
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        for (row, (slot, &bucket)) in (0..).zip(self.slots.iter_mut().zip(buckets)) {
            *slot += starts[bucket as usize];
            order[*slot as usize] = row;
        }
        // Rows stay in order of id until something is despawned.
        if self.ids.iter().zip(self.ids.iter().skip(1)).fold(false, |is_mixed, (a, b)| is_mixed | (a.get() > b.get())) {
            let key = |row: &u32| (buckets[*row as usize], self.ids[*row as usize]);
            self.order.chunk_by_mut(|a, b| key(a).0 == key(b).0).for_each(|rows| rows.sort_unstable_by_key(key));
            for (slot, &row) in (0..).zip(&self.order) {
                self.slots[row as usize] = slot;
            }
        }

        self.large.clear();
        if self.common_radius < self.largest_radius {
            let large = self.rows.iter().zip(&self.slots).filter(|(body, _)| body.radius > self.common_radius);
            self.large.extend(large.map(|(_, &slot)| slot));
            self.large.sort_unstable();
        }
    }

    /// The bucket of each of eight points.
    #[inline(always)]
    pub(super) fn buckets_at<S: Simd>(&self, points: Vectors<S>) -> u32x8<S> {
        let Layout { cells_per_cm, row_stride, mask } = self.layout;
        let (x, y) = (points.x * cells_per_cm, points.y * cells_per_cm);
        let [x, y]: [i32x8<S>; 2] = [x.max(-4e6).min(4e6).floor().to_int(), y.max(-4e6).min(4e6).floor().to_int()];
        (x + y * row_stride).cast_unsigned() & mask
    }

    /// Whether a body was there when the crowd was sorted.
    #[inline(always)]
    pub(super) fn holds(&self, id: SimId, row: CrowdRow) -> bool {
        self.ids.get(row.0 as usize) == Some(&id)
    }

    /// Notes where a body has moved to, for searches between ticks.
    pub(super) fn note_move(&mut self, row: CrowdRow, body: &Body) {
        self.drift = self.drift.max(refile(&mut self.rows[row.0 as usize], body.position, body.velocity));
    }

    #[inline]
    pub(super) fn member(&self, slot: usize) -> &Neighbour {
        &self.rows[self.order[slot] as usize]
    }

    /// The slots of `width` buckets from `first`. The second range is empty unless the table wraps.
    #[inline(always)]
    fn run(&self, first: u32, width: usize) -> [Range<usize>; 2] {
        let (first, size) = (first as usize, self.starts.len() - 1);
        let start = |bucket: usize| self.starts[bucket] as usize;
        match (first + width).checked_sub(size) {
            None => [start(first)..start(first + width), 0..0],
            Some(wrapped) => [start(first)..start(size), 0..start(wrapped)],
        }
    }

    /// For each of eight buckets, the first slot and the number of slots in each row of the 3×3 cells round it.
    /// They hold only where the mask is set, which is where the table does not wrap among them.
    #[inline(always)]
    pub(super) fn rows_round<S: Simd>(&self, buckets: u32x8<S>) -> ([[u32x8<S>; 2]; 3], Mask<S>) {
        let (simd, stride) = (buckets.simd, self.layout.row_stride as u32);
        let inner = buckets.max(stride + 1).min(self.layout.mask - stride - 1);
        let mut rows = [[buckets; 2]; 3];
        for (row, [first, count]) in (0..).zip(&mut rows) {
            let (lefts, mut ends) = ((inner + row * stride - (stride + 1)).to_array(), [[0; 2]; LANES]);
            for (left, ends) in lefts.into_iter().zip(&mut ends) {
                let starts = &self.starts[left as usize..left as usize + 4];
                *ends = [starts[0], starts[3]];
            }
            *first = u32x8::from_fn(simd, |lane| ends[lane][0]);
            *count = u32x8::from_fn(simd, |lane| ends[lane][1]) - *first;
        }
        (rows, inner.simd_eq(buckets))
    }

    /// The same slots for one bucket, wherever it is.
    #[inline(always)]
    pub(super) fn runs_round(&self, bucket: u32) -> [[Range<usize>; 2]; 3] {
        [-1, 0, 1].map(|row| self.run(self.layout.bucket(bucket as i32 - 1, row), 3))
    }

    /// Visits the bodies that overlap a circle, in a repeatable order, until `visit` breaks.
    pub(crate) fn visit_near(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(&Neighbour) -> ControlFlow<()>) {
        let mut visit_slot = |slot: usize| match self.member(slot) {
            body if overlaps(body, centre, radius) => visit(body),
            _ => ControlFlow::Continue(()),
        };
        if self.large.len() > FEW_LARGE {
            return self.visit_slots(centre, radius + self.largest_radius, visit_slot);
        }
        if self.large.iter().try_for_each(|&slot| visit_slot(slot as usize)).is_continue() {
            self.visit_slots(centre, radius + self.common_radius, |slot| {
                match self.member(slot).radius > self.common_radius {
                    true => ControlFlow::Continue(()),
                    false => visit_slot(slot),
                }
            });
        }
    }

    /// Whether any body that overlaps a circle passes a test.
    pub(crate) fn any_near(&self, centre: Vec2, radius: f32, mut test: impl FnMut(&Neighbour) -> bool) -> bool {
        let mut has_passed = false;
        self.visit_near(centre, radius, |body| {
            has_passed = test(body);
            if has_passed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        has_passed
    }

    /// Visits at least the bodies whose centres are within `reach` of a point, until `visit` breaks.
    #[inline]
    pub(super) fn visit_slots(&self, centre: Vec2, reach: f32, mut visit: impl FnMut(usize) -> ControlFlow<()>) {
        let reach = reach + self.drift;
        let (low, high) = (self.layout.cell(centre - reach), self.layout.cell(centre + reach));
        let span = high - low + 1;
        // Rows of cells that wrap onto the same buckets would give their bodies twice.
        let wraps =
            i64::from(span.y - 1) * i64::from(self.layout.row_stride) + i64::from(span.x) > i64::from(self.layout.mask);
        if wraps || span.x > self.layout.row_stride {
            let _ = (0..self.order.len()).try_for_each(visit);
            return;
        }
        // Rows go outward from the middle, so that a caller who stops early has met near bodies.
        let middle = low.y + span.y / 2;
        let _ = (0..span.y).try_for_each(|turn| {
            let row = if turn % 2 == 0 { middle + turn / 2 } else { middle - 1 - turn / 2 };
            self.run(self.layout.bucket(low.x, row), span.x as usize).into_iter().flatten().try_for_each(&mut visit)
        });
    }

    /// The bodies and targets that overlap a circle, nearest first.
    pub(crate) fn within(&self, targets: &Targets, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        if !centre.is_finite() || radius.is_nan() || radius < 0.0 {
            return Vec::new();
        }
        let mut found: Vec<_> =
            targets.iter().map(Neighbour::from).filter(|target| overlaps(target, centre, radius)).collect();
        self.visit_near(centre, radius, |body| {
            found.push(*body);
            ControlFlow::Continue(())
        });
        found.sort_unstable_by_key(|body| (body.position.distance_squared(centre).to_bits(), body.id));
        found
    }
}

fn nobody() -> Neighbour {
    let (position, velocity) = (Vec2::ZERO, Vec2::ZERO);
    Neighbour { entity: Entity::PLACEHOLDER, id: SimId::default(), position, velocity, radius: 0.0 }
}

/// Brings a row up with its body, and returns how far that has moved along an axis.
#[inline(always)]
pub(super) fn refile(row: &mut Neighbour, position: Vec2, velocity: Vec2) -> f32 {
    let moved = (position - row.position).abs();
    (row.position, row.velocity) = (position, velocity);
    if moved.x > moved.y { moved.x } else { moved.y }
}

#[inline(always)]
fn overlaps(body: &Neighbour, centre: Vec2, radius: f32) -> bool {
    body.position.distance_squared(centre) <= (radius + body.radius) * (radius + body.radius)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::ai::sim::NextId;

    #[test]
    fn a_query_finds_what_testing_every_body_finds() {
        let mut rng = ChaCha8Rng::seed_from_u64(4);
        let mut point = move || Vec2::new(rng.gen_range(-4000.0..4000.0), rng.gen_range(-4000.0..4000.0));
        let mut ids = NextId::default();
        let body = |index| Neighbour {
            entity: Entity::PLACEHOLDER,
            id: ids.take(),
            position: point(),
            velocity: Vec2::ZERO,
            radius: if index % 100 == 0 { 300.0 } else { 20.0 },
        };
        let mut crowd =
            Crowd { rows: (0..500).map(body).collect(), largest_radius: 300.0, common_radius: 20.0, ..default() };
        crowd.ids = crowd.rows.iter().map(|body| body.id).collect();
        dispatch!(fearless_simd::Level::new(), simd => crowd.sort(simd));
        for radius in (0..300).map(|step| step as f32 * 5.0) {
            let centre = point();
            let mut found: Vec<_> = crowd.within(&default(), centre, radius).iter().map(|body| body.id).collect();
            found.sort();
            let near = crowd.rows.iter().filter(|body| body.position.distance(centre) <= radius + body.radius);
            assert_eq!(found, near.map(|body| body.id).collect::<Vec<_>>());
        }
    }
}
