//! A host's app with the AI alone, ticked by hand on one thread.

use std::time::Instant;

use bevy::{ecs::schedule::ExecutorKind, prelude::*};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use topdown_survival::prelude::*;

const RUNS: usize = 5;
/// In centimetres a second.
const RUNNER_SPEED: f32 = 400.0;

pub struct Arena {
    pub app: App,
    /// The middles of the cells of the largest region, shuffled.
    pub places: Vec<Vec2>,
    /// The index of the next place to give out.
    taken: usize,
}

/// The corners that a player runs round, to and fro.
#[derive(Component)]
struct Lap(Vec<Vec2>, usize);

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub mean: f64,
    pub worst: f64,
}

impl Arena {
    pub fn new(grid: &Grid, mesh: &NavMesh) -> Self {
        let mut app = App::new();
        app.add_plugins((AbilityPlugin, IdleBehaviorPlugin)).insert_resource(Time::<Fixed>::from_hz(60.0));
        app.insert_resource(grid.clone()).insert_resource(mesh.updated(grid));
        app.add_systems(SimTick, run_laps.in_set(SimStage::Act));
        app.edit_schedule(FixedUpdate, |schedule| _ = schedule.set_executor_kind(ExecutorKind::SingleThreaded));
        let regions =
            (1..8).map(|eighth| mesh.reachable_cells(grid.nearest_floor(grid.extent() * eighth as f32 / 8.0)));
        let mut places: Vec<_> = regions.max_by_key(Vec::len).into_iter().flatten().map(Grid::centre).collect();
        places.shuffle(&mut ChaCha8Rng::seed_from_u64(3));
        Self { app, places, taken: 0 }
    }

    pub fn next_place(&mut self) -> Vec2 {
        self.taken += 1;
        self.places[(self.taken - 1) % self.places.len()]
    }

    /// Adds a player who runs between two random places.
    pub fn with_runner(mut self) -> Self {
        let (from, to) = (self.next_place(), self.next_place());
        let way = self.app.world().resource::<NavMesh>().route(from, to).expect("the places connect");
        let lap = Lap(way.iter().chain(way.iter().rev()).copied().collect(), 0);
        self.app.world_mut().spawn((Player, Body::new(from, 20.0), lap));
        warm_up(self.app.world_mut());
        self
    }

    /// Spreads `path` enemies of a radius over the floor. `each` finishes one off.
    pub fn add(&mut self, count: usize, radius: f32, each: impl Fn(NewEnemy) -> NewEnemy) -> Vec<Entity> {
        let (mut kind, name) = (Kind::default(), format!("probe_{radius}"));
        kind.radius = radius;
        let kind = self.define(&name, kind);
        (0..count).map(|_| each(NewEnemy::new(kind, self.next_place())).spawn(self.app.world_mut()).id()).collect()
    }

    pub fn define(&mut self, name: &str, kind: Kind) -> KindId {
        let mut kinds = self.app.world_mut().resource_mut::<Kinds>();
        kinds.define(name, kind);
        kinds.id(name).expect("it was just defined")
    }

    pub fn with_hunters(mut self, count: usize, radius: f32) -> Self {
        self.add(count, radius, NewEnemy::alert);
        self
    }

    /// Times each tick. `before` is called ahead of each, with its number from 1, and is timed with it.
    pub fn run(&mut self, ticks: u32, mut before: impl FnMut(&mut World, u32)) -> Vec<f64> {
        let world = self.app.world_mut();
        if world.resource::<SimClock>().tick == 0 {
            warm_up(world);
            world.schedule_scope(SimTick, |world, schedule| schedule.initialize(world).expect("it has an order"));
        }
        let time = |_| {
            let began = Instant::now();
            before(world, world.resource::<SimClock>().tick + 1);
            world.run_schedule(FixedUpdate);
            began.elapsed().as_secs_f64() * 1000.0
        };
        (0..ticks).map(time).collect()
    }
}

impl Ticks {
    /// Two scenes take turns, as the machine's speed drifts.
    pub fn in_turn(first: impl Fn() -> Vec<f64>, second: impl Fn() -> Vec<f64>) -> [Self; 2] {
        let (firsts, seconds) = (0..RUNS).map(|_| (first(), second())).unzip();
        [firsts, seconds].map(Self::of)
    }

    /// Runs repeat exactly, so each tick counts at its fastest, which leaves out the machine's hiccups.
    fn of(runs: Vec<Vec<f64>>) -> Self {
        let fastest = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
        let ticks = runs.into_iter().reduce(fastest).unwrap_or_default();
        Self { mean: ticks.iter().sum::<f64>() / ticks.len() as f64, worst: ticks.into_iter().fold(0.0, f64::max) }
    }
}

fn run_laps(mut runners: Query<(&Body, &mut Intent, &mut Lap)>) {
    for (body, mut intent, mut lap) in &mut runners {
        if body.position.distance(lap.0[lap.1]) < 1.0 {
            lap.1 = (lap.1 + 1) % lap.0.len();
        }
        *intent = Intent::toward(lap.0[lap.1], RUNNER_SPEED);
    }
}
