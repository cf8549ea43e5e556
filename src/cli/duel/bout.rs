//! The arenas and runners of a duel, and one race among them.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{math::unit_at, sim::TICKS_PER_SECOND, world::Grid},
    game::race::{Lineup, Script},
};

pub(super) const SEEDS: u32 = 8;
/// In seconds.
pub(super) const TIME_LIMIT: f32 = 30.0;
/// In centimetres, and centimetres a second.
const HUNTER_SPEED: f32 = 400.0;
const PREY_SPEED: f32 = 320.0;
const START_GAP: f32 = 1000.0;
const SIDE: u32 = 240;
pub(super) const START: Vec2 = Vec2::splat(12_050.0);

#[derive(Clone, Copy)]
pub(super) enum Arena {
    Open,
    Pillars,
}

impl Arena {
    pub(super) const ALL: [Self; 2] = [Self::Open, Self::Pillars];

    pub(super) fn name(self) -> &'static str {
        ["open", "pillars"][self as usize]
    }

    pub(super) fn grid(self) -> Grid {
        Grid::from_fn(SIDE, SIDE, |x, y| matches!(self, Self::Pillars) && x % 6 / 2 == 1 && y % 6 / 2 == 1)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Runner {
    Straight,
    Circling,
    Zigzag,
    Fleeing,
}

impl Runner {
    pub(super) const ALL: [Self; 4] = [Self::Straight, Self::Circling, Self::Zigzag, Self::Fleeing];

    pub(super) fn name(self) -> &'static str {
        ["straight", "circling", "zigzag", "fleeing"][self as usize]
    }

    fn script(self) -> Script {
        match self {
            Self::Straight => Script::Straight,
            Self::Circling => Script::Circle { centre: START + Vec2::new(-300.0, 300.0), radius: 425.0 },
            Self::Zigzag => Script::Zigzag { ticks: TICKS_PER_SECOND, slope: 1.5 },
            Self::Fleeing => Script::AwayFromHunter,
        }
    }
}

pub(super) struct Bout {
    pub(super) arena: Arena,
    pub(super) style: &'static str,
    pub(super) prey: Runner,
    /// Sets where the hunter starts, on a circle round the prey.
    pub(super) seed: u32,
}

impl Bout {
    /// The seconds to catch, if it does. `watch` gets the hunter's and the prey's place each tick.
    pub(super) fn fight(&self, app: &mut App, mut watch: impl FnMut(Vec2, Vec2)) -> Option<f32> {
        let grid = self.arena.grid();
        let turn = (self.seed as f32 + ChaCha8Rng::seed_from_u64(self.seed.into()).r#gen::<f32>()) / SEEDS as f32;
        let lineup = Lineup {
            grid: &grid,
            seed: self.seed,
            style: self.style,
            hunter_at: grid.nearest_floor(START + unit_at(turn * TAU) * START_GAP),
            hunter_speed: HUNTER_SPEED,
            runner_at: START,
            runner_speed: PREY_SPEED,
        };
        let mut standing = lineup.start(app.world_mut());
        for tick in 0..(TIME_LIMIT as u32 * TICKS_PER_SECOND) {
            watch(standing.hunter.position, standing.runner.position);
            if standing.is_caught() {
                return Some(tick as f32 / TICKS_PER_SECOND as f32);
            }
            standing.advance(app.world_mut(), self.prey.script());
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_chase_takes_the_gap_over_the_difference_in_speed() {
        let bout = Bout { arena: Arena::Open, style: "direct", prey: Runner::Fleeing, seed: 0 };
        let seconds = bout.fight(&mut crate::game::replay::headless_app(), |_, _| {}).unwrap();
        // The two bodies touch 40 cm apart.
        assert!((seconds - (START_GAP - 40.0) / (HUNTER_SPEED - PREY_SPEED)).abs() < 0.1, "{seconds}");
    }
}
