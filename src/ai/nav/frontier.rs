//! What a search has yet to look at, and how much it has done.

use std::{cmp::Reverse, collections::BinaryHeap};

#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// The bits of a lower bound on length, then an item. Floats that are not negative sort as their bits do.
    heap: BinaryHeap<Reverse<u64>>,
    /// Items whose turn has come already, which need no sorting, and the highest bound taken so far.
    overdue: Vec<u32>,
    reached: f32,
    /// Every item taken counts, so that a search can be repeated to the very same point.
    pub(super) work: u32,
}

impl Frontier {
    pub(super) fn clear(&mut self) {
        self.heap.clear();
        self.overdue.clear();
        (self.reached, self.work) = (0.0, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, bound: f32, item: u32) {
        self.heap.push(Reverse(u64::from(bound.to_bits()) << 32 | u64::from(item)));
    }

    /// As [`Self::push`], for an item that does not need its bound back.
    #[inline]
    pub(super) fn push_loosely(&mut self, bound: f32, item: u32) {
        if bound <= self.reached { self.overdue.push(item) } else { self.push(bound, item) }
    }

    /// Every way that is shorter than this is known.
    #[inline]
    pub(super) fn bound(&self) -> f32 {
        if !self.overdue.is_empty() {
            return self.reached;
        }
        self.heap.peek().map_or(f32::INFINITY, |entry| f32::from_bits((entry.0 >> 32) as u32))
    }

    /// The item with the lowest bound, unless the work has reached `stop_at`.
    #[inline]
    pub(super) fn pop_within(&mut self, stop_at: u32) -> Option<(f32, u32)> {
        if self.work >= stop_at {
            return None;
        }
        self.work += 1;
        if let Some(item) = self.overdue.pop() {
            return Some((self.reached, item));
        }
        let Reverse(entry) = self.heap.pop()?;
        let bound = f32::from_bits((entry >> 32) as u32);
        self.reached = self.reached.max(bound);
        Some((bound, entry as u32))
    }
}
