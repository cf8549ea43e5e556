//! One hunter against one scripted prey, under the game's own rules.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::Enemy,
    cli::bots::round_circle,
    level::Grid,
    movement::Body,
    replay::{Keeping, Scenario, Session},
    sim::{Player, TICKS_PER_SECOND, direction_2d, unit_at},
    survival::PlayerInput,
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
pub(super) enum Prey {
    Straight,
    Circling,
    Zigzag,
    Fleeing,
}

impl Prey {
    pub(super) const ALL: [Self; 4] = [Self::Straight, Self::Circling, Self::Zigzag, Self::Fleeing];

    pub(super) fn name(self) -> &'static str {
        ["straight", "circling", "zigzag", "fleeing"][self as usize]
    }

    fn heading(self, tick: u32, at: Vec2, hunter: Vec2) -> Vec2 {
        match self {
            Self::Straight => Vec2::X,
            Self::Circling => round_circle(at, START + Vec2::new(-300.0, 300.0), 425.0),
            Self::Zigzag => Vec2::new(1.0, if (tick / TICKS_PER_SECOND).is_multiple_of(2) { 1.5 } else { -1.5 }),
            Self::Fleeing => direction_2d(hunter, at),
        }
    }
}

pub(super) struct Bout {
    pub(super) arena: Arena,
    pub(super) style: &'static str,
    pub(super) prey: Prey,
    /// Sets where the hunter starts, on a circle round the prey.
    pub(super) seed: u32,
}

impl Bout {
    /// The seconds to catch, if it does. `watch` gets the hunter's and the prey's place each tick.
    pub(super) fn fight(&self, app: &mut App, mut watch: impl FnMut(Vec2, Vec2)) -> Option<f32> {
        let grid = self.arena.grid();
        let turn = (self.seed as f32 + ChaCha8Rng::seed_from_u64(self.seed.into()).r#gen::<f32>()) / SEEDS as f32;
        let from = grid.nearest_floor(START + unit_at(turn * TAU) * START_GAP);
        let settings = format!(
            "seed = {}\nwaves.enabled = false\nplayer = {{ at = {START}, speed = {PREY_SPEED}, invulnerable = true, armed = false }}\n\
             kinds.hunter = {{ pursuit = '{}', speed = {HUNTER_SPEED} }}\nplace = [{{ kind = 'hunter', at = {from}, alert = true }}]",
            self.seed, self.style,
        );
        let world = app.world_mut();
        Session::start(
            world,
            Scenario::on_grid(grid.clone(), &settings).expect("a duel's settings are valid"),
            Keeping::Nothing,
        );
        let (mut hunters, mut players) =
            (world.query_filtered::<&Body, With<Enemy>>(), world.query_filtered::<&Body, With<Player>>());
        for tick in 0..(TIME_LIMIT as u32 * TICKS_PER_SECOND) {
            let (hunter, prey) = (*hunters.single(world), *players.single(world));
            watch(hunter.position, prey.position);
            if hunter.touches(&prey) {
                return Some(tick as f32 / TICKS_PER_SECOND as f32);
            }
            // Prey swerves as little as it must to miss a pillar.
            let wanted = self.prey.heading(tick, prey.position, hunter.position).normalize_or_zero();
            let mut swerves =
                [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6].into_iter().map(|angle| wanted.rotate(unit_at(angle)));
            let movement =
                swerves.find(|&heading| grid.can_walk(prey.position, prey.position + heading * 90.0)).unwrap_or(wanted);
            Session::step(world, PlayerInput { movement, ..default() });
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_chase_takes_the_gap_over_the_difference_in_speed() {
        let bout = Bout { arena: Arena::Open, style: "direct", prey: Prey::Fleeing, seed: 0 };
        let seconds = bout.fight(&mut crate::replay::headless_app(), |_, _| {}).unwrap();
        // The two bodies touch 40 cm apart.
        assert!((seconds - (START_GAP - 40.0) / (HUNTER_SPEED - PREY_SPEED)).abs() < 0.1, "{seconds}");
    }
}
