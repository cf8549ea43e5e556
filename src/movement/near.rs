//! Lists the bodies close enough to affect one body, four candidates at a time and without a
//! branch on any of them.

use wide::{CmpLt, f32x4};

use super::crowd::{Crowd, HEADWAY, LANES};

/// The search of a row of cells stops at this many bodies found, or tried. That is what keeps a
/// pile-up from costing its square.
const MOST_FOUND: usize = 12;
const MOST_TRIED: usize = 256;
const CAPACITY: usize = 64;

/// For each four-bit mask, the lanes that are set and how many they are.
const SET_LANES: [([u32; LANES], usize); 16] = {
    let mut table = [([0; LANES], 0); 16];
    let mut index = 0;
    while index < 16 * LANES {
        let (entry, lane) = (&mut table[index / LANES], index % LANES);
        if (index / LANES) >> lane & 1 == 1 {
            entry.0[entry.1] = lane as u32;
            entry.1 += 1;
        }
        index += 1;
    }
    table
};

/// The slots of a body's neighbours.
#[derive(Clone, Copy)]
pub(super) struct Near {
    slots: [u32; CAPACITY + LANES],
    count: usize,
}

impl Default for Near {
    fn default() -> Self {
        Self { slots: [0; CAPACITY + LANES], count: 0 }
    }
}

impl Near {
    /// `pairs` are those of [`large::pairs`](super::large::pairs) from this slot on. It takes its own off them.
    #[inline(always)]
    pub(super) fn find(&mut self, crowd: &Crowd, slot: usize, pairs: &mut &[[u32; 2]]) {
        let mut count =
            if crowd.desired[slot].radius > crowd.common_radius { 0 } else { self.find_common(crowd, slot) };
        while let Some(&[_, other]) = pairs.first().filter(|pair| pair[0] as usize == slot) {
            (self.slots[count], *pairs) = (other, &pairs[1..]);
            count = (count + 1).min(CAPACITY);
        }
        self.count = count;
        // The last group is filled up with the body itself, which has no effect on it.
        self.slots[count..][..LANES].fill(slot as u32);
    }

    #[inline(always)]
    fn find_common(&mut self, crowd: &Crowd, slot: usize) -> usize {
        let own = &crowd.desired[slot];
        let reach = own.radius + crowd.common_radius + HEADWAY;
        let mut count = 0;
        crowd.for_block(
            own.bucket,
            #[inline(always)]
            |slots| {
                // In an overfull row, those next to the body in the order are the likeliest to touch it.
                let is_overfull = slots.len() > MOST_TRIED;
                let mut first = if is_overfull {
                    slot.saturating_sub(LANES).clamp(slots.start, slots.end - MOST_TRIED)
                } else {
                    slots.start
                };
                let (end, enough) = (slots.end.min(first + MOST_TRIED), count + MOST_FOUND);
                loop {
                    let within = |column: &[f32], own: f32, first: usize| {
                        let offset = f32x4::from(column[first..first + LANES].try_into().unwrap_or([0.0; LANES])) - own;
                        offset * offset
                    };
                    let real = (1 << (end - first).min(2 * LANES)) - 1;
                    let others = real & !(1 << slot.wrapping_sub(first).min(2 * LANES));
                    for half in [0, LANES] {
                        let squared = within(&crowd.x, own.position.x, first + half)
                            + within(&crowd.y, own.position.y, first + half);
                        let mask = squared.cmp_lt(f32x4::splat(reach * reach)).move_mask() & (others >> half);
                        let (lanes, found) = SET_LANES[mask as usize % 16];
                        self.slots[count % CAPACITY..][..LANES]
                            .copy_from_slice(&lanes.map(|lane| lane + (first + half) as u32));
                        count += found;
                    }
                    first += 2 * LANES;
                    if first >= end || count >= enough {
                        break;
                    }
                }
            },
        );
        count.min(CAPACITY)
    }

    #[inline(always)]
    pub(super) fn groups(&self) -> &[[u32; LANES]] {
        &self.slots.as_chunks().0[..self.count.div_ceil(LANES)]
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.count
    }
}
