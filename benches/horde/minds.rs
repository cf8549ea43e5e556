//! What senses, the choice of a target and searches cost, each beside 10,000 plain hunters on the same map.

use bevy::prelude::*;
use topdown_survival::prelude::*;

use crate::{
    arena::{Arena, Ticks},
    living::{Map, TICKS, against, still},
    row,
};

/// The armies' field is this many cells square. They stand so many centimetres apart, each in ranks of 100.
const FIELD: u32 = 200;
const NO_MANS_LAND: f32 = 1000.0;
const SPACING: f32 = 60.0;

pub fn run(cave: &Map) {
    row("Senses, against 10,000 plain hunters:", "", "");
    let guards = |count: usize, each: fn(NewEnemy, Vec2) -> NewEnemy| {
        let mut arena = cave.arena().with_runner();
        let mut kind = Kind::default();
        (kind.notice_seconds, kind.muffle, kind.search_for) = (1.5, 0.5, 60.0);
        let (guard, last_known) = (arena.define("guard", kind), arena.next_place());
        for _ in 0..count {
            each(NewEnemy::new(guard, arena.next_place()), last_known).spawn(arena.app.world_mut());
        }
        arena
    };
    row("  10,000 unaware guards", cave.compare(|| guards(10_000, |new, _| new).run(TICKS, still)).mean, "at most 2×");
    // The first ten seconds are a march to the last known place. By a minute most are combing.
    let search = |from: u32| {
        let mut arena = guards(1000, NewEnemy::searching);
        arena.run(from, still);
        arena.run(TICKS, still)
    };
    row("  1,000 set off to search", cave.compare(|| search(0)).mean, "at most 2×");
    row("  1,000 have searched for 30 s", cave.compare(|| search(3 * TICKS)).mean, "at most 2×");

    for (name, way, gate) in [
        ("east and west", Vec2::X, None),
        ("north and south", Vec2::Y, None),
        ("an open gate", Vec2::X, Some(CellKind::OpenDoor)),
        ("a shut gate", Vec2::X, Some(CellKind::Door)),
    ] {
        let grid = Grid::from_kinds(FIELD, FIELD, |x, y| match gate.filter(|_| x == FIELD / 2) {
            Some(gate) if y.abs_diff(FIELD / 2) < 2 => gate,
            Some(_) => CellKind::Wall,
            None => CellKind::Floor,
        });
        let mesh = NavMesh::bake(&grid);
        let battle = |each: usize| armies(Arena::new(&grid, &mesh), each, way).run(TICKS / 2, still);
        row(&format!("  5,000 against 5,000, {name}"), cave.compare(|| battle(5000)).mean, "at most 5×");
        let [single, double] = Ticks::in_turn(|| battle(5000), || battle(10_000));
        row("    twice the numbers", against(double.mean, single.mean), "at most 2.5×");
    }
}

/// Two alert armies of `each`, that face each other along `way`.
fn armies(mut arena: Arena, each: usize, way: Vec2) -> Arena {
    for (side, way) in [("red", way), ("blue", -way)] {
        let mut kind = Kind::default();
        kind.faction = side.into();
        let kind = arena.define(side, kind);
        for index in 0..each {
            let place = Vec2::new(NO_MANS_LAND / 2.0, 0.0)
                + Vec2::new((index / 100) as f32, (index % 100) as f32 - 49.5) * SPACING;
            NewEnemy::new(kind, FIELD as f32 * CELL / 2.0 + way.rotate(place)).alert().spawn(arena.app.world_mut());
        }
    }
    arena
}
