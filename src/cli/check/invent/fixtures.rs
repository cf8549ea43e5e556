//! Obstacles, windows, pits, smoke, links, storeys, locks and route costs, added to a scene that is otherwise whole.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{
        math::unit_at,
        world::{Blocks, CellKind, Fixture, Grid, Link, Lock, Obstacle, RouteCost, Storey},
    },
    game::settings::Settings,
};

/// An obstacle keeps this far from where anybody starts or is sent, in centimetres.
const BERTH: f32 = 80.0;

pub(super) fn furnish(settings: &mut Settings, grid: &mut Grid, floor: &[Vec2], rng: &mut ChaCha8Rng) {
    let anywhere = |rng: &mut ChaCha8Rng| *floor.choose(rng).expect("a level has floor");
    let stops = settings.place.iter().flat_map(|it| it.at.iter().chain(&it.go_to).chain(&*it.beat));
    let mut kept_clear: Vec<Vec2> = stops.chain(&settings.player.at).chain(&settings.player.route).copied().collect();
    let mut fixtures: Vec<Fixture> = Vec::new();
    while rng.gen_ratio(1, 3) {
        let link = Link::new(anywhere(rng), anywhere(rng)).taking(*[0.0, 0.5, 3.0].choose(rng).unwrap_or(&0.0));
        kept_clear.extend([link.from, link.to]);
        fixtures.push(if rng.gen_ratio(1, 3) { link.one_way() } else { link }.into());
    }
    for _ in 0..rng.gen_range(1..=8_u8) {
        let obstacle = obstacle(anywhere(rng), rng);
        if !kept_clear.iter().any(|&at| obstacle.is_across(at, at, BERTH)) {
            fixtures.push(obstacle.into());
        }
    }
    if rng.gen_ratio(1, 6) {
        fixtures.push(RouteCost::new(anywhere(rng), anywhere(rng), 4.0).into());
    }
    if rng.gen_ratio(1, 10) {
        fixtures.push(Storey::new(Vec2::ZERO, anywhere(rng).with_y(grid.extent().y)).into());
    }
    let door = grid.cells().find(|&cell| grid.kind(cell) == CellKind::Door).filter(|_| rng.gen_ratio(1, 2));
    fixtures.extend(door.map(|cell| Lock::new(Grid::centre(cell), "iron").into()));
    settings.take_in(fixtures.iter());

    let kinds: Vec<String> = settings.place.iter().map(|place| place.kind.clone()).collect();
    for kind in settings.kinds.iter_mut().filter(|(name, _)| kinds.contains(name)).map(|(_, kind)| kind) {
        kind.flies |= rng.gen_ratio(1, 4);
        kind.keys.extend(rng.gen_ratio(1, 3).then(|| "iron".into()));
    }
    let gap = [CellKind::Window, CellKind::Pit].get(rng.gen_range(0..4_u8) as usize).copied();
    let (cloud, is_smoky) = (Rect::from_corners(anywhere(rng), anywhere(rng)), rng.gen_ratio(1, 6));
    for cell in grid.cells() {
        match (grid.kind(cell), gap) {
            (CellKind::Wall, Some(gap)) if rng.gen_ratio(1, 2) => grid.set(cell, gap),
            (CellKind::Floor, _) if is_smoky && cloud.contains(Grid::centre(cell)) => grid.set(cell, CellKind::Smoke),
            _ => false,
        };
    }
}

fn obstacle(near: Vec2, rng: &mut ChaCha8Rng) -> Obstacle {
    let (middle, turn) =
        (near + Vec2::from(rng.r#gen::<(f32, f32)>()) * 100.0 - 50.0, unit_at(rng.gen_range(0.0..TAU)));
    let shape = match rng.gen_range(0..3_u8) {
        0 => Obstacle::circle(rng.gen_range(10..120_u8).into()),
        1 => Obstacle::rectangle(rng.gen_range(40.0..300.0), rng.gen_range(40.0..160.0)),
        _ => Obstacle::wall(Vec2::ZERO, Vec2::X * rng.gen_range(150.0..800.0), 10.0),
    };
    let blocks = [Blocks::Feet, Blocks::Sight].get(rng.gen_range(0..6_u8) as usize).copied().unwrap_or_default();
    Obstacle::new(shape.points.iter().map(|&point| (middle + turn.rotate(point)).round()), shape.radius)
        .blocking(blocks)
}
