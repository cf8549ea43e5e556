//! Everything that happened to a run from outside, tick by tick.

use std::ops::RangeInclusive;

use super::Edit;
use crate::{
    ai::sim::{Checksum, TICKS_PER_SECOND},
    game::rules::Input,
};

/// The least time between keyframes, in ticks.
const KEYFRAME_GAP: u32 = 5 * TICKS_PER_SECOND;
/// A larger horde widens the gap, so that a minute takes about the same room.
const ENEMIES_PER_TICK: u32 = 3;
/// The gap doubles with each this many bytes, so that a run of a whole day stays within the limit on a file.
const BYTES_PER_DOUBLING: usize = 4_000_000;

/// The low half of each part's hash: plenty to notice a difference, and half the size.
pub(super) type Check = Vec<u32>;

pub(super) fn check_of(checksum: Checksum) -> Check {
    checksum.0.map(|part| part as u32).to_vec()
}

/// `edits`, `checks` and `keyframes` are in order of tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tape {
    /// The input of tick 1 is first.
    pub(super) inputs: Vec<Input>,
    /// Each is applied just before its tick.
    pub(super) edits: Vec<(u32, Edit)>,
    /// Each was taken just after its tick.
    pub(super) checks: Vec<(u32, Check)>,
    /// Each is packed, and was taken just after its tick.
    pub(super) keyframes: Vec<(u32, Vec<u8>)>,
    /// The ticks in which play is held to the keyframes, because the inputs alone no longer give the run.
    pub(super) followed: Vec<RangeInclusive<u32>>,
}

impl Tape {
    pub(super) fn ticks(&self) -> u32 {
        self.inputs.len() as u32
    }

    pub(super) fn truncate(&mut self, ticks: u32) {
        self.inputs.truncate(ticks as usize);
        self.edits.retain(|(tick, _)| *tick <= ticks);
        self.checks.retain(|(tick, _)| *tick <= ticks);
        self.keyframes.retain(|(tick, _)| *tick <= ticks);
        self.followed.retain(|span| *span.start() <= ticks);
        self.followed.iter_mut().for_each(|span| *span = *span.start()..=ticks.min(*span.end()));
    }

    pub(super) fn is_followed(&self, tick: u32) -> bool {
        self.followed.iter().any(|span| span.contains(&tick))
    }

    pub(super) fn ticks_since_keyframe(&self) -> u32 {
        self.ticks().saturating_sub(self.keyframes.last().map_or(0, |(tick, _)| *tick))
    }

    pub(super) fn is_keyframe_due(&self, enemies: u32) -> bool {
        let bytes: usize = self.keyframes.iter().map(|(_, packed)| packed.len()).sum();
        let gap = KEYFRAME_GAP.max(enemies / ENEMIES_PER_TICK);
        u64::from(self.ticks_since_keyframe()) >= u64::from(gap) << (bytes / BYTES_PER_DOUBLING).min(31)
    }
}

/// The entries of a sorted list that belong to one tick.
pub(super) fn at_tick<T>(entries: &[(u32, T)], tick: u32) -> impl Iterator<Item = &T> {
    let first = entries.partition_point(|entry| entry.0 < tick);
    entries[first..].iter().take_while(move |entry| entry.0 == tick).map(|entry| &entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keyframes_thin_out_with_the_horde_and_with_the_room_that_they_have_taken() {
        let gap = |enemies, bytes| {
            let mut tape = Tape { keyframes: vec![(0, vec![0; bytes])], ..Tape::default() };
            while !tape.is_keyframe_due(enemies) {
                tape.inputs.push(Input::default());
            }
            tape.ticks()
        };
        assert_eq!([gap(0, 0), gap(900, 2_000_000), gap(30_000, 0), gap(900, 8_000_000)], [300, 300, 10_000, 1200]);
    }
}
