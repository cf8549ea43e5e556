//! Three styles that head for where the player will be.

use bevy::prelude::*;

use super::{Aim, Chase};
use crate::ai::math::meeting_time;

/// The estimate looks ahead at most this many times as long as a walk to the player would take.
const MAX_LOOKAHEAD: f32 = 3.0;

/// Aims at `Pprey + Vprey·Tc`, where the time to close is `Tc = |Sc| / |Vc|`. When the range is
/// not closing, it is plain pursuit.
pub fn intercept(chase: &Chase) -> Aim {
    lead_by(chase, Closing::of(chase).time)
}

/// Aims at the earliest point where the two can truly meet, or plainly pursues if there is none.
pub fn intercept_exact(chase: &Chase) -> Aim {
    lead_by(chase, meeting_time(chase.prey_position - chase.position, chase.prey_velocity, chase.speed))
}

/// As [`intercept_exact`], but against whichever habit has lately predicted the player best:
/// straight on, a steady turn, or doubling back.
pub fn intercept_learned(chase: &Chase) -> Aim {
    let learned = chase.habits.and_then(|habits| habits.meeting_point(chase.position, chase.speed, chase.clock));
    learned.map_or_else(|| intercept_exact(chase), Aim::Toward)
}

fn lead_by(chase: &Chase, seconds: Option<f32>) -> Aim {
    let lead = chase.prey_after(seconds.unwrap_or(0.0));
    // A wall can cut the lead short right where the hunter stands, and it must not wait there.
    Aim::Toward(if lead.distance(chase.position) > chase.step() { lead } else { chase.prey_position })
}

/// The terms of the closing-velocity estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Closing {
    /// `Vc = Vprey − Vhunter`.
    pub(crate) velocity: Vec2,
    /// `Sc = Pprey − Phunter`.
    pub(crate) range: Vec2,
    /// `Tc`, if the range is closing.
    pub(crate) time: Option<f32>,
}

impl Closing {
    pub(crate) fn of(chase: &Chase) -> Self {
        let range = chase.prey_position - chase.position;
        // With its measured velocity, a hunter at rest would never start.
        let velocity = chase.prey_velocity - range.normalize_or_zero() * chase.speed;
        let slowest = chase.speed / MAX_LOOKAHEAD;
        let is_closing = velocity.normalize_or_zero().dot(range) < 0.0 && velocity.length() > chase.speed * 1e-3;
        let time = is_closing.then(|| range.length() / velocity.length().max(slowest));
        Self { velocity, range, time }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PREY: Vec2 = Vec2::new(100.0, 0.0);

    fn aims(prey_velocity: Vec2) -> [Vec2; 2] {
        [intercept, intercept_exact].map(|style| match style(&Chase::new(Vec2::ZERO, 5.0, PREY, prey_velocity)) {
            Aim::Toward(point) => point,
            other => panic!("{other:?}"),
        })
    }

    #[test]
    fn head_on_at_equal_speeds_they_meet_midway_at_time_ten() {
        let velocity = Vec2::new(-5.0, 0.0);
        assert_eq!(Closing::of(&Chase::new(Vec2::ZERO, 5.0, PREY, velocity)).time, Some(10.0));
        assert_eq!(meeting_time(PREY, velocity, 5.0), Some(10.0));
        assert_eq!(aims(velocity), [Vec2::new(50.0, 0.0); 2]);
    }

    #[test]
    fn prey_that_cannot_be_caught_is_plainly_pursued() {
        for speed in [5.0, 9.0] {
            assert_eq!(aims(Vec2::new(speed, 0.0)), [PREY; 2]);
        }
        assert_eq!(meeting_time(PREY, Vec2::new(0.0, 6.0), 5.0), None);
    }

    #[test]
    fn the_hunter_never_turns_its_back_on_prey_that_rushes_it() {
        for velocity in [(-6.0, 0.0), (-50.0, 0.0), (-50.0, 3.0), (-500.0, 0.0)] {
            assert!(aims(velocity.into()).iter().all(|aim| aim.x > 0.0), "{velocity:?}");
        }
    }

    #[test]
    fn the_exact_time_solves_the_three_four_five_triangle() {
        assert_eq!(meeting_time(PREY, Vec2::new(0.0, 3.0), 5.0), Some(25.0));
    }

    #[test]
    fn the_estimate_is_bounded_when_the_range_barely_closes() {
        let chase = Chase::new(Vec2::ZERO, 5.0, PREY, Vec2::new(4.9, 0.0));
        assert!((Closing::of(&chase).time.unwrap() - 60.0).abs() < 1e-3);
    }
}
