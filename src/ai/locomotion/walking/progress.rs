//! The one measure of being stuck: how far a walker has fallen behind a free walk.
//!
//! It is taken from where the walker began its present stride, and not from its speed. So a body that shakes, slides to
//! and fro or runs in small circles falls behind just as one that stands does.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A stride is what it walks in so many seconds, up to `LONGEST_STRIDE` centimetres.
const STRIDE_SECONDS: f32 = 2.0;
const LONGEST_STRIDE: f32 = 600.0;
/// A walker crawls below this share of its speed.
const CRAWL: f32 = 0.35;
/// A shorter delay is only the jostling of a crowd, in seconds.
const JOSTLE: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Where the stride began, and how far a free walk would have gone since, in centimetres.
    from: Option<Vec2>,
    due: f32,
    /// The time that it has lost in this stride, in seconds.
    pub(super) delay: f32,
    pub(super) is_crawling: bool,
    /// The monitor has tried everything.
    pub(super) has_failed: bool,
}

impl Progress {
    pub(super) fn from(at: Vec2) -> Self {
        Self { from: Some(at), ..default() }
    }

    /// After it has tried for `seconds` to walk at `speed`. `headway` is the speed that it makes toward its aim.
    #[inline]
    pub(super) fn note(&mut self, at: Vec2, headway: f32, speed: f32, seconds: f32) {
        if self.from.is_none() {
            return *self = Self::from(at);
        }
        let gone = self.gone(at);
        self.due = (self.due + speed * seconds).max(gone);
        if gone >= (speed * STRIDE_SECONDS).min(LONGEST_STRIDE) {
            *self = Self::from(at);
        }
        self.delay = (self.due - self.gone(at)) / speed;
        self.is_crawling = headway < CRAWL * speed;
        self.has_failed &= self.is_crawling;
    }

    /// How far it is from where the stride began, in centimetres.
    #[inline]
    pub(super) fn gone(&self, at: Vec2) -> f32 {
        self.from.map_or(0.0, |from| from.distance(at))
    }

    #[inline]
    pub(super) fn is_held_up(&self, seconds: f32) -> bool {
        self.is_crawling && self.delay > seconds.max(JOSTLE)
    }

    /// Begins a stride that is already `delay` seconds behind.
    pub(super) fn begin_late(&mut self, at: Vec2, speed: f32, delay: f32) {
        *self = Self { from: Some(at), due: delay * speed, delay, ..*self };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The longest delay in ten seconds along a path, for a walker of 100 cm/s.
    fn worst_delay(place: impl Fn(f32) -> Vec2) -> f32 {
        let mut progress = Progress::from(place(0.0));
        let delay_at = |tenth: u16| {
            progress.note(place(f32::from(tenth) / 10.0), 100.0, 100.0, 0.1);
            progress.delay
        };
        (1..=100).map(delay_at).fold(0.0, f32::max)
    }

    #[test]
    fn a_free_walk_loses_no_time_and_half_pace_loses_half_of_a_stride() {
        assert!(worst_delay(|time| Vec2::X * 100.0 * time) < 0.01);
        assert!((worst_delay(|time| Vec2::X * 50.0 * time) - 2.0).abs() < 0.06);
    }

    #[test]
    fn running_in_a_small_circle_is_nearly_as_bad_as_standing() {
        assert!((worst_delay(|_| Vec2::ZERO) - 10.0).abs() < 0.01);
        assert!(worst_delay(|time| Vec2::from_angle(2.0 * time) * 50.0) > 9.0);
    }
}
