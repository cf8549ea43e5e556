//! One enemy with nothing to notice, under the game's own rules, and every roll that it makes.

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::{History, Plan},
        math::Roll,
        world::Grid,
    },
    game::{
        replay::{Rewind, Scenario, Session, headless_app},
        rules::PlayerInput,
    },
};

/// In cells.
pub(super) const ROOM: UVec2 = UVec2::new(22, 12);

pub(super) struct Idler {
    app: App,
    /// Oldest first, each with the patrol point that came of it.
    pub(super) rolls: Vec<(Roll, Option<Vec2>)>,
}

impl Idler {
    pub(super) fn new(seed: u32, weights: [f32; 3]) -> Self {
        let mut idler = Self { app: headless_app(), rolls: Vec::new() };
        idler.restart(seed, weights);
        idler
    }

    pub(super) fn restart(&mut self, seed: u32, [wait, look_around, short_patrol]: [f32; 3]) {
        // A run needs a player, who waits out of the way in a cell behind the right-hand wall.
        let is_pillar = |x, y| matches!((x, y), (6..=7, 7..=8) | (14, 2..=5) | (8..=9, 2) | (16..=17, 9));
        let grid = Grid::from_fn(ROOM.x + 2, ROOM.y, |x, y| x == ROOM.x || is_pillar(x, y));
        let cell = Grid::centre(IVec2::new(ROOM.x as i32 + 1, 0));
        let settings = format!(
            "seed = {seed}\nwaves.enabled = false\nplayer = {{ at = {cell}, armed = false }}\n\
             idle = {{ wait = {wait:?}, look_around = {look_around:?}, short_patrol = {short_patrol:?} }}\n\
             kinds.idler = {{ sight = 350, hearing = 0 }}\nplace = [{{ kind = 'idler', at = [1100, 600] }}]"
        );
        let scenario = Scenario::on_grid(grid, &settings).expect("the lesson's settings are valid");
        Session::start(self.app.world_mut(), scenario, Rewind::FromStart);
        self.rolls.clear();
    }

    pub(super) fn tick(&mut self) {
        let world = self.app.world_mut();
        Session::step(world, PlayerInput::default());
        let (history, plan) = world.query::<(&History, &Plan)>().single(world);
        if history.choice_counts.iter().sum::<u32>() as usize > self.rolls.len() {
            self.rolls.extend(history.last_roll.map(|(roll, _)| (roll, plan.goal)));
        }
    }

    pub(super) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_rolls(idler: &mut Idler) -> Vec<(Roll, Option<Vec2>)> {
        while idler.rolls.len() < 5 {
            idler.tick();
        }
        idler.rolls.clone()
    }

    #[test]
    fn a_seed_repeats_its_rolls_and_another_does_not() {
        let weights = [6.0, 3.0, 1.0];
        let mut idler = Idler::new(12345, weights);
        let first = first_rolls(&mut idler);
        idler.restart(12345, weights);
        assert_eq!(first_rolls(&mut idler), first);
        idler.restart(7, weights);
        assert_ne!(first_rolls(&mut idler), first);
    }

    #[test]
    fn every_patrol_is_logged_with_its_point() {
        assert!(first_rolls(&mut Idler::new(1, [0.0, 0.0, 1.0])).iter().all(|(_, point)| point.is_some()));
    }
}
