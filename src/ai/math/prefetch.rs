//! Asks the processor for memory ahead of its use. It changes no result.

const CACHE_LINE: usize = 64;

/// Starts to fetch each of a value's cache lines.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let may_straddle = size_of::<T>() > align_of::<T>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE).chain(may_straddle.then(|| size_of::<T>() - 1)) {
        prefetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, and it faults on no address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
