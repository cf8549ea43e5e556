//! Spreads a loop over Bevy's task pool. Each item is worked on alone, so the result is the same
//! on any number of threads.

use bevy::{prelude::*, tasks::ComputeTaskPool};

/// Items for one task: enough to outweigh the cost of waking a thread.
const CHUNK: usize = 2048;
const BATCH: usize = 384;

#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Workers {
    /// Keeps every loop on the calling thread.
    pub(crate) inline: bool,
}

impl Workers {
    fn pool(self, items: usize) -> Option<&'static ComputeTaskPool> {
        ComputeTaskPool::try_get().filter(|_| !self.inline && items >= 2 * CHUNK)
    }

    /// Calls `work` with each run of `items` and the index at which the run starts.
    pub(crate) fn for_chunks<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut [T]) + Sync) {
        let Some(pool) = self.pool(items.len()) else {
            return work(0, items);
        };
        let work = &work;
        pool.scope(|scope| {
            for (index, chunk) in items.chunks_mut(CHUNK).enumerate() {
                scope.spawn(async move { work(index * CHUNK, chunk) });
            }
        });
    }

    /// Calls `work` on each item of a filtered query, on this thread.
    #[inline]
    pub(crate) fn for_each_here<T>(items: impl Iterator<Item = T>, mut work: impl FnMut(T)) {
        items.for_each(|item| out_of_line(&mut work, item));
    }

    /// Calls `work` on each item. `Query::par_iter` would not do: it runs inline on a pool of one
    /// thread, although the caller makes a second.
    #[inline]
    pub(crate) fn for_each<T: Send>(self, items: impl Iterator<Item = T>, work: impl Fn(&mut T) + Sync) {
        let Some(pool) = self.pool(items.size_hint().1.unwrap_or(0) / 4) else {
            return items.for_each(|mut item| out_of_line(&work, &mut item));
        };
        let work = &work;
        pool.scope(|scope| {
            let mut batch = Vec::with_capacity(BATCH);
            let mut add = |item| {
                batch.push(item);
                if batch.len() == BATCH {
                    let mut full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH));
                    scope.spawn(async move { full.iter_mut().for_each(work) });
                }
            };
            items.for_each(|item| out_of_line(&mut add, item));
            batch.iter_mut().for_each(work);
        });
    }
}

/// Keeps the work out of the loop that picks items, so that the loop stays small enough to inline
/// and an item that a filter skips costs next to nothing.
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce(T), item: T) {
    work(item);
}
