//! Spreads a loop over Bevy's task pool. Each item is worked on alone, so the result is the same
//! on any number of threads.

use std::sync::Mutex;

use bevy::{prelude::*, tasks::ComputeTaskPool};
use fearless_simd::Level;

/// Items for one task: enough to outweigh the cost of waking a thread.
const CHUNK: usize = 2048;
const HEAVY: usize = 8;

#[derive(Resource, Clone, Copy)]
pub(crate) struct Workers {
    /// Keeps every loop on the calling thread.
    pub(crate) inline: bool,
    /// The vector instructions to use.
    pub(crate) level: Level,
}

impl Default for Workers {
    fn default() -> Self {
        Self { inline: false, level: Level::new() }
    }
}

impl Workers {
    fn pool(self, items: usize) -> Option<&'static ComputeTaskPool> {
        ComputeTaskPool::try_get().filter(|_| !self.inline && items >= 2 * CHUNK)
    }

    /// How many of so many items go into each part for [`Self::share`]. It is a multiple of eight.
    pub(crate) fn chunk_size(self, items: usize) -> usize {
        if self.pool(items).is_some() { CHUNK } else { (items + 1).next_multiple_of(CHUNK) }
    }

    /// As [`Self::chunk_size`], for items that each take several times as long.
    pub(crate) fn batch_size(self, items: usize) -> usize {
        self.chunk_size(items * HEAVY) / HEAVY
    }

    /// Calls `work` on each part, and returns the results in any order.
    pub(crate) fn share<T: Send, R: Send + 'static>(
        self,
        parts: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let Some(pool) = self.pool(parts.len() * CHUNK) else {
            return parts.map(work).collect();
        };
        // One task for each thread, which takes parts for as long as there are any.
        let parts = Mutex::new(parts);
        let take = || std::iter::from_fn(|| parts.lock().ok()?.next()).map(&work).collect::<Vec<R>>();
        let mut own = Vec::new();
        let others = pool.scope(|scope| {
            (0..pool.thread_num()).for_each(|_| scope.spawn(async { take() }));
            own = take();
        });
        own.into_iter().chain(others.into_iter().flatten()).collect()
    }
}
