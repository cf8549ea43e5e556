//! What a rollback and the lab's recorder cost, each beside the ticks of the same scene.

use std::{collections::VecDeque, time::Instant};

use topdown_survival::prelude::*;

use crate::{
    arena::{Arena, Ticks},
    living::{Map, TICKS, against, still},
    row,
};

pub fn run(cave: &Map) {
    row("In a host, against the plain tick:", "", "");
    let large = Map::bake(Grid::from_fn(1024, 1024, |x, y| x % 32 == 16 && y % 32 < 8));
    for (name, map) in [("here", cave), ("on 1,024²", &large)] {
        let hunt = || map.arena().with_runner().with_hunters(200, 20.0);
        let [plain, calls] = Ticks::in_turn(|| hunt().run(TICKS, still), || rolled_back(hunt()).0);
        row(&format!("  200 hunters {name}: a snapshot and a restore"), against(calls.mean, plain.mean), "at most 2×");
        let [plain, whole] = Ticks::in_turn(|| hunt().run(TICKS, still), || rolled_back(hunt()).1);
        row("    with what they add to the next tick", against(whole.mean - plain.mean, plain.mean), "");
    }
    let with_lab = |lab: AiLabPlugin| {
        let mut arena = cave.arena();
        arena.app.add_plugins(lab);
        arena.with_runner().with_hunters(1000, 20.0).run(TICKS, still)
    };
    let recorder = || AiLabPlugin::default().without_watchdogs();
    for (name, lab, target) in [
        ("the lab with its recorder off", &(|| recorder().recording(0.0)) as &dyn Fn() -> AiLabPlugin, "1×"),
        ("with its recorder", &recorder, "at most 1.2×"),
        ("with its watchdogs too", &AiLabPlugin::default, ""),
    ] {
        let plain = || cave.arena().with_runner().with_hunters(1000, 20.0).run(TICKS, still);
        let [plain, own] = Ticks::in_turn(plain, || with_lab(lab()));
        row(&format!("  1,000 hunters, {name}"), against(own.mean, plain.mean), target);
    }
}

/// Before each tick a snapshot is taken, restored, and kept for eight. Times the two calls, and those with the tick.
fn rolled_back(mut arena: Arena) -> (Vec<f64>, Vec<f64>) {
    let (mut kept, mut calls) = (VecDeque::new(), Vec::new());
    let whole = arena.run(TICKS, |world, _| {
        let began = Instant::now();
        kept.truncate(7);
        kept.push_front(AiSnapshot::take(world));
        kept[0].restore(world);
        calls.push(began.elapsed().as_secs_f64() * 1000.0);
    });
    (calls, whole)
}
