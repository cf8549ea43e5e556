//! What obstacles cost, beside 10,000 plain hunters on the same map.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdown_survival::prelude::*;

use crate::{
    arena::{Arena, Ticks},
    living::{HORDE, Map, TICKS, against, still},
    row,
};

const SHAPES: usize = 500;
const MOVED: u32 = 20;

pub fn run(cave: &Map) {
    row("Obstacles, against 10,000 plain hunters:", "", "");
    row("  500 shapes", cave.compare(|| furnished(cave).0.run(TICKS, still)).mean, "at most 2×");
    // Each slides at 2 m/s for half a second, and then rests.
    let moving = |ticks_apart: u32| {
        let (mut arena, shapes) = furnished(cave);
        arena.run(TICKS, |world, tick| {
            for turn in (0..MOVED * (tick / 60 + 1))
                .filter(|turn| tick.wrapping_sub(turn / MOVED * 60 + turn % MOVED * ticks_apart) < 30)
            {
                let mut transform = world.get_mut::<Transform>(shapes[turn as usize]).expect("it was placed");
                let step = transform.right() * 200.0 / 60.0;
                transform.translation += step;
            }
        })
    };
    let [in_turn, at_once] = Ticks::in_turn(|| moving(60 / MOVED), || moving(0));
    row("    20 moved each second: worst against mean", against(in_turn.worst, in_turn.mean), "at most 4×");
    row("    the same, all 20 at once", against(at_once.worst, at_once.mean), "at most 4×");
}

/// Posts, thin walls and boxes at any angle. They are in the mesh before the first tick, as a level's are.
fn furnished(cave: &Map) -> (Arena, Vec<Entity>) {
    let (mut arena, mut rng) = (cave.arena(), ChaCha8Rng::seed_from_u64(5));
    let put = |index: usize| {
        let obstacle = match index % 3 {
            0 => Obstacle::circle(rng.gen_range(30.0..150.0)),
            1 => Obstacle::wall(Vec2::ZERO, Vec2::X * rng.gen_range(200.0..600.0), 10.0),
            _ => Obstacle::rectangle(rng.gen_range(100.0..300.0), rng.gen_range(60.0..200.0)),
        };
        let (place, turn) = (arena.next_place().extend(0.0), Quat::from_rotation_z(rng.gen_range(0.0..TAU)));
        arena.app.world_mut().spawn((obstacle, Transform::from_translation(place).with_rotation(turn))).id()
    };
    let shapes = (0..SHAPES).map(put).collect();
    warm_up(arena.app.world_mut());
    let grid = arena.app.world().resource::<Grid>();
    arena.places.retain(|&place| grid.nearest_floor(place) == place);
    (arena.with_runner().with_hunters(HORDE, 20.0), shapes)
}
