//! Lists the bodies close enough to affect each of eight, trying eight candidates at a time and without a
//! branch on any of them.

use std::ops::Range;

use bevy::math::Vec2;
use fearless_simd::{prelude::*, u32x8};

use super::{crowd::FOLLOWING_GAP, desired::DesiredMoves, resolve::SolverInput};
use crate::ai::math::lanes::{Floats, LANES, Vectors, set_lanes};

/// The search of a row of cells stops at this many bodies found, or tried. That is what keeps a
/// pile-up from costing its square.
const MOST_FOUND: usize = 12;
const MOST_TRIED: usize = 256;
const CAPACITY: usize = 64;
/// Few bodies have more neighbours.
const USUAL: usize = 4;
/// A search that had to stop is made again over this share of the area, at most so many times.
const CLOSER: f32 = 0.5;
const MOST_RETRIES: usize = 4;
/// More bodies than this in the 3×3 cells round one are a pile-up.
const PILE: usize = 128;
/// Among more than this, the nearest cost too much to find.
const HEAP: usize = 512;

/// For each byte, the bits that are set.
static SET_BITS: [[u32; LANES]; 256] = {
    let (mut table, mut index) = ([[0; LANES]; 256], 0);
    while index < 256 * LANES {
        let (byte, bit) = (index / LANES, index % LANES);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u32;
        }
        index += 1;
    }
    table
};

type List = [u32; CAPACITY + LANES];

/// The slots of each body's neighbours. Shorter lists are filled up with the body itself.
#[derive(Clone, Copy)]
pub(super) struct Near {
    ranks: [[u32; LANES]; CAPACITY],
    counts: [u32; LANES],
    /// The length of the longest list.
    most: usize,
    /// A bit for each body that is in a pile-up.
    piled: u64,
}

impl Default for Near {
    fn default() -> Self {
        Self { ranks: [[0; LANES]; CAPACITY], counts: [0; LANES], most: 0, piled: 0 }
    }
}

/// One body's search.
struct Probe<'a> {
    at: Vec2,
    reach_squared: f32,
    /// The x and the y of each slot.
    places: [&'a [f32]; 2],
}

impl Near {
    /// For the bodies from slot `first`. `pairs` are those of [`large::pairs`](super::large::pairs) from there on,
    /// and it takes its own off them.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &mut self,
        simd: S,
        input: &SolverInput,
        first: usize,
        own: &DesiredMoves<S>,
        pairs: &mut &[u64],
    ) {
        let (crowd, buckets) = (input.crowd, input.crowd.buckets_at(own.position));
        let reach = own.radius + (crowd.common_radius + FOLLOWING_GAP);
        let is_common = own.radius.simd_le(crowd.common_radius);
        let reach_squared = is_common.select(reach * reach, Floats::splat(simd, -1.0)).to_array();
        let (places, (rows, mut is_plain)) = ([input.x, &input.y[..input.x.len()]], crowd.rows_round(buckets));
        let desired = &input.desired[first..first + LANES];
        let probe = |lane: usize| Probe { at: desired[lane].position, reach_squared: reach_squared[lane], places };

        // Plainly, each row has at most eight slots, and the body is in the middle one. So a byte holds a row.
        let (one, own_slots) = (u32x8::splat(simd, 1), u32x8::load_array(simd, SET_BITS[255]) + first as u32);
        let own_bit = own_slots - rows[1][0];
        is_plain &= own_bit.simd_lt(rows[1][1]) & rows[0][1].max(rows[1][1]).max(rows[2][1]).simd_le(LANES as u32);
        let (mut starts, mut others, mut near) = ([own_slots; 3], u32x8::splat(simd, 0), [0; LANES]);
        for (row, [start, count]) in rows.into_iter().enumerate() {
            starts[row] = start;
            others |= ((one << count.min(LANES as u32)) - 1) << (8 * row as u32);
        }
        others &= !(one << (own_bit.min(LANES as u32) + 8));
        let firsts = [starts[0].to_array(), starts[1].to_array(), starts[2].to_array()];
        for (lane, near) in near.iter_mut().enumerate() {
            for (row, firsts) in firsts.iter().enumerate() {
                *near |= u32::from(probe(lane).try_eight(simd, firsts[lane])) << (8 * row);
            }
        }
        let near = is_plain.select(u32x8::load_array(simd, near) & others, u32x8::splat(simd, 0));
        self.list_bits(near, starts, own_slots);

        for lane in set_lanes((!is_plain).to_bitmask()) {
            let (runs, list) = (crowd.runs_round(buckets[lane]), &mut [0; CAPACITY + LANES]);
            let (mut probe, around) = (probe(lane), runs.as_flattened().iter().map(Range::len).sum::<usize>());
            let (mut count, mut is_whole) = probe.search_all(simd, first + lane, runs.as_flattened(), list);
            // A list that is cut short can miss the very ones that overlap the body, tick after tick.
            for _ in 0..MOST_RETRIES {
                if is_whole || around > HEAP {
                    break;
                }
                probe.reach_squared *= CLOSER;
                let mut closer = [0; CAPACITY + LANES];
                match probe.search_all(simd, first + lane, runs.as_flattened(), &mut closer) {
                    // With no list at all, it would walk into a stack of bodies.
                    (0, _) => break,
                    found => ((count, is_whole), *list) = (found, closer),
                }
            }
            self.piled |= u64::from(around > PILE) << lane;
            self.extend(lane, &list[..count.min(CAPACITY)], own_slots.to_array());
        }
        while let Some(&pair) = pairs.first().filter(|&pair| (pair >> 32) < (first + LANES) as u64) {
            self.extend((pair >> 32) as usize % LANES, &[pair as u32], own_slots.to_array());
            *pairs = &pairs[1..];
        }
    }

    /// Starts all eight lists afresh, from a byte of bits for each row of slots.
    #[inline(always)]
    fn list_bits<S: Simd>(&mut self, mut bits: u32x8<S>, starts: [u32x8<S>; 3], own: u32x8<S>) {
        let counts = bits.count_ones();
        (self.counts, self.most, self.piled) = (counts.to_array(), counts.reduce_max() as usize, 0);
        for ranks in self.ranks.as_chunks_mut::<USUAL>().0 {
            for rank in ranks {
                let rest = bits & (bits - 1);
                // A power of two has its logarithm for an exponent.
                let lowest: Floats<S> = (bits ^ rest).cast_signed().to_float();
                let bit = (lowest.bitcast::<u32x8<S>>() >> 23) - 127;
                let start = bit.simd_lt(8).select(starts[0], bit.simd_lt(16).select(starts[1], starts[2]));
                (*rank, bits) = (bits.simd_eq(0).select(own, start + (bit & 7)).to_array(), rest);
            }
            if bits.simd_eq(0).all_true() {
                break;
            }
        }
    }

    /// Adds as many to one list as it has room for.
    #[inline(always)]
    fn extend(&mut self, lane: usize, slots: &[u32], own: [u32; LANES]) {
        let count = self.counts[lane] as usize;
        let end = (count + slots.len()).min(CAPACITY);
        self.ranks[self.most..end.max(self.most)].fill(own);
        self.ranks[count..end].iter_mut().zip(slots).for_each(|(rank, &slot)| rank[lane] = slot);
        (self.counts[lane], self.most) = (end as u32, self.most.max(end));
    }

    /// The first neighbour of each body, then the second, and so on.
    #[inline(always)]
    pub(super) fn ranks(&self) -> &[[u32; LANES]] {
        &self.ranks[..self.most]
    }

    #[inline(always)]
    pub(super) fn counts<S: Simd>(&self, simd: S) -> Floats<S> {
        u32x8::load_array(simd, self.counts).cast_signed().to_float()
    }

    /// The value, or 0 for a body in a pile-up.
    #[inline(always)]
    pub(super) fn unless_piled<S: Simd>(&self, simd: S, value: f32) -> Floats<S> {
        match self.piled {
            0 => Floats::splat(simd, value),
            _ => Floats::from_fn(simd, |lane| if self.is_piled(lane) { 0.0 } else { value }),
        }
    }

    pub(super) fn is_piled(&self, lane: usize) -> bool {
        self.piled >> lane & 1 == 1
    }

    pub(super) fn slots(&self, lane: usize) -> impl Iterator<Item = usize> + Clone {
        self.ranks[..self.counts[lane] as usize].iter().map(move |rank| rank[lane] as usize)
    }
}

impl Probe<'_> {
    /// Lists those among `runs` that are near the body in slot `own`. Returns how many, and whether that is all of them.
    #[inline(always)]
    fn search_all<S: Simd>(&self, simd: S, own: usize, runs: &[Range<usize>], list: &mut List) -> (usize, bool) {
        let (mut count, mut is_whole) = (0, true);
        for slots in runs {
            let found = self.search(simd, own, slots.clone(), list, count);
            (count, is_whole) = (found, is_whole && found < count + MOST_FOUND);
        }
        (count, is_whole)
    }

    /// Adds those among `slots` that are near the body in slot `own` to a list of `count`, and returns the new count.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, own: usize, slots: Range<usize>, list: &mut List, count: usize) -> usize {
        // In an overfull row, those next to the body in the order are the likeliest to touch it.
        let mut first = own.saturating_sub(LANES / 2).min(slots.end.saturating_sub(MOST_TRIED)).max(slots.start);
        let (end, mut found) = (slots.end.min(first + MOST_TRIED), count);
        while first < end && found < count + MOST_FOUND {
            let others = ((1_u32 << (end - first).min(LANES)) - 1) & !(1 << own.wrapping_sub(first).min(LANES));
            found = add_to(simd, list, found, first as u32, self.try_eight(simd, first as u32) & others as u8);
            first += LANES;
        }
        found
    }

    /// A bit for each of the eight slots from `first` that is near.
    #[inline(always)]
    fn try_eight<S: Simd>(&self, simd: S, first: u32) -> u8 {
        let ([x, y], tried) = (self.places, first as usize..first as usize + LANES);
        let others = Vectors { x: Floats::from_slice(simd, &x[tried.clone()]), y: Floats::from_slice(simd, &y[tried]) };
        (others - Vectors::splat(simd, self.at)).length_squared().simd_lt(self.reach_squared).to_bitmask() as u8
    }
}

/// Adds the slots from `first` whose bits are set to a list of `count`, and returns the new count.
#[inline(always)]
fn add_to<S: Simd>(simd: S, list: &mut List, count: usize, first: u32, bits: u8) -> usize {
    let slots = u32x8::load_array_ref(simd, &SET_BITS[usize::from(bits)]) + first;
    slots.store_slice(&mut list[count % CAPACITY..][..LANES]);
    count + bits.count_ones() as usize
}
