//! Learns how a target tends to move, by scoring several predictions against what it then did.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    math::unit_at,
    sim::{SimClock, TargetSnapshot},
    world::Grid,
};

/// Predictions are judged this many intervals ahead, and the trusted one is drawn this far.
const JUDGED_AFTER: usize = 7;
const FORECAST_POINTS: usize = 40;
/// How much the newest miss counts in a score, and the newest turn in the turn rate.
const SCORE_RATE: f32 = 0.08;
const TURN_RATE: f32 = 0.3;
/// A habit must miss by this much less than running straight on to be trusted, in centimetres.
const MARGIN: f32 = 5.0;
/// A change of heading above this many radians within an interval is a switch, not a turn.
const SWITCH: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Habit {
    #[default]
    StraightOn,
    SteadyTurn,
    /// Swapping between the last two headings at a regular beat.
    DoublingBack,
}

impl Habit {
    pub(crate) const ALL: [Self; 3] = [Self::StraightOn, Self::SteadyTurn, Self::DoublingBack];
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Habits {
    /// Each habit's recent mean miss, in centimetres, in the order of [`Habit::ALL`].
    pub(crate) misses: [f32; 3],
    pub(crate) trusted: Habit,
    /// Where the trusted habit puts the target at each interval from `observed_at`.
    pub(crate) forecast: Vec<Vec2>,
    observed_at: u32,
    /// What each habit said, oldest first, until it can be judged.
    predictions: VecDeque<[Vec2; 3]>,
    velocity: Vec2,
    /// In radians an interval.
    turn: f32,
    /// The velocity before the last switch, the intervals that it lasted, and those since.
    earlier_velocity: Vec2,
    earlier_beat: u32,
    beat: u32,
}

impl Habits {
    /// The time between observations, and between the points of a forecast, in seconds.
    pub(in crate::ai::decisions) const INTERVAL: f32 = 0.1;

    /// Drops the predictions that nobody will be there to judge. The scores stay.
    pub(in crate::ai::decisions) fn lose_track(&mut self) {
        self.predictions.clear();
        self.forecast.clear();
        self.velocity = Vec2::ZERO;
    }

    pub(in crate::ai::decisions) fn observe(&mut self, target: TargetSnapshot, grid: &Grid, tick: u32) {
        if self.predictions.len() == JUDGED_AFTER
            && let Some(said) = self.predictions.pop_front()
        {
            for (miss, point) in self.misses.iter_mut().zip(said) {
                *miss += (point.distance(target.position) - *miss) * SCORE_RATE;
            }
        }
        let handicapped =
            |habit: &Habit| self.misses[*habit as usize] + if *habit == Habit::StraightOn { 0.0 } else { MARGIN };
        self.trusted =
            Habit::ALL.into_iter().min_by(|a, b| handicapped(a).total_cmp(&handicapped(b))).unwrap_or_default();

        self.beat += 1;
        if self.velocity != Vec2::ZERO && target.velocity != Vec2::ZERO {
            let turned = libm::atan2f(self.velocity.perp_dot(target.velocity), self.velocity.dot(target.velocity));
            if turned.abs() > SWITCH {
                (self.earlier_velocity, self.earlier_beat, self.beat) = (self.velocity, self.beat, 0);
            } else {
                self.turn += (turned - self.turn) * TURN_RATE;
            }
        }
        // A reversal often passes through a moment's standstill, which must not hide it.
        if target.velocity != Vec2::ZERO {
            self.velocity = target.velocity;
        }

        let said =
            Habit::ALL.map(|habit| self.predict(habit, target, grid).nth(JUDGED_AFTER).unwrap_or(target.position));
        self.predictions.push_back(said);
        let mut forecast = std::mem::take(&mut self.forecast);
        forecast.clear();
        forecast.extend(self.predict(self.trusted, target, grid).take(FORECAST_POINTS));
        (self.forecast, self.observed_at) = (forecast, tick);
    }

    /// The target's position now and after each interval, if it keeps to a habit.
    fn predict(&self, habit: Habit, target: TargetSnapshot, grid: &Grid) -> impl Iterator<Item = Vec2> {
        let is_overdue = self.beat > 2 * self.earlier_beat;
        (0_u32..).scan(target.position, move |at, step| {
            let velocity = match habit {
                Habit::SteadyTurn => target.velocity.rotate(unit_at(self.turn * (step as f32 + 0.5))),
                Habit::DoublingBack
                    if !is_overdue && (self.beat.min(self.earlier_beat) + step) / self.earlier_beat.max(1) % 2 == 1 =>
                {
                    self.earlier_velocity
                }
                _ => target.velocity,
            };
            Some(std::mem::replace(at, grid.slide(*at, velocity * Self::INTERVAL)))
        })
    }

    /// The first point of the forecast that a hunter can be at in time, if a habit beats straight on.
    pub(in crate::ai::decisions) fn meeting_point(&self, hunter: Vec2, speed: f32, clock: SimClock) -> Option<Vec2> {
        if self.trusted == Habit::StraightOn {
            return None;
        }
        let age = clock.seconds_since(self.observed_at);
        let shortfall =
            |index: usize| self.forecast[index].distance(hunter) - speed * (index as f32 * Self::INTERVAL - age);
        let index = (1..self.forecast.len()).find(|&index| shortfall(index) <= 0.0)?;
        let (before, after) = (shortfall(index - 1).max(0.0), shortfall(index));
        Some(self.forecast[index - 1].lerp(self.forecast[index], before / (before - after + 1e-3)))
    }
}
