//! Routes in a level that changes, for mixed sizes, over mud and to many goals. Each figure is a ratio
//! of two scenes that take turns. "Calm" is 10,000 hunters on the map of rooms.

use std::time::Instant;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdown_survival::prelude::*;

use crate::{
    arena::{Arena, Ticks},
    row,
};

pub const HORDE: usize = 10_000;
pub const TICKS: u32 = 600;
/// How long walkers get to reach their goals.
const LONGEST_WALK: u32 = 600 * 60;

/// A level, baked.
pub struct Map {
    grid: Grid,
    pub mesh: NavMesh,
    bake_ms: f64,
}

pub struct Compared {
    pub mean: String,
    worst: String,
}

impl Map {
    pub fn bake(grid: Grid) -> Self {
        let began = Instant::now();
        Self { mesh: NavMesh::bake(&grid), bake_ms: began.elapsed().as_secs_f64() * 1000.0, grid }
    }

    pub fn arena(&self) -> Arena {
        Arena::new(&self.grid, &self.mesh)
    }

    fn hunt(&self) -> Arena {
        self.arena().with_runner().with_hunters(HORDE, 20.0)
    }

    /// A scene's mean and worst ticks, each against the mean of a plain hunt here.
    pub fn compare(&self, scene: impl Fn() -> Vec<f64>) -> Compared {
        let [plain, own] = Ticks::in_turn(|| self.hunt().run(TICKS, still), scene);
        Compared { mean: against(own.mean, plain.mean), worst: against(own.worst, plain.mean) }
    }
}

pub fn still(_: &mut World, _: u32) {}

pub fn against(millis: f64, base: f64) -> String {
    format!("{millis:.3} ms, {:.2}×", millis / base)
}

/// `far` is a map with long walks.
pub fn run(rooms: &Map, cave: &Map, far: &Map) {
    edits(rooms);
    mixtures(cave);
    listeners(far, rooms);
    marchers(far, rooms);
    patrols(rooms);
    sparse(rooms);
    empty(rooms);
}

fn edits(rooms: &Map) {
    let is_doorway = |&cell: &IVec2| {
        [IVec2::X, IVec2::Y].iter().any(|&side| rooms.grid.is_wall(cell + side) && rooms.grid.is_wall(cell - side))
    };
    let cells: Vec<IVec2> = rooms.arena().places.into_iter().map(Grid::cell_at).collect();
    let doors: Vec<IVec2> = cells.iter().copied().filter(is_doorway).chain(cells.iter().copied()).take(50).collect();
    let flipping = |doors: &[IVec2], period: u32| {
        rooms.compare(|| {
            rooms.hunt().run(TICKS, |world, tick| {
                for (_, &door) in (tick..).zip(doors).filter(|(turn, _)| turn.is_multiple_of(period)) {
                    let mut grid = world.resource_mut::<Grid>();
                    let kind = if grid.is_wall(door) { CellKind::OpenDoor } else { CellKind::Door };
                    grid.set(door, kind);
                }
            })
        })
    };
    row("A cell flips twice a second: worst tick", flipping(&doors[..1], 30).worst, "at most 4× calm");
    row("50 doors flip every second: mean", flipping(&doors, 60).mean, "at most 2× calm");
}

fn mixtures(cave: &Map) {
    row("10,000 in the cave, against plain ones:", "", "");
    let compare = |name: &str, arena: &dyn Fn() -> Arena| {
        row(name, cave.compare(|| arena().run(TICKS, still)).mean, "at most 2× plain");
    };
    compare("  radii of 20, 70 and 130", &|| {
        cave.arena().with_runner().with_hunters(9000, 20.0).with_hunters(900, 70.0).with_hunters(100, 130.0)
    });
    let (mut muddy, places) = (cave.grid.clone(), cave.arena().places);
    let patches =
        places.iter().flat_map(|&at| (0..25).map(move |index| Grid::cell_at(at) + IVec2::new(index % 5, index / 5)));
    for cell in patches.filter(|&cell| !cave.grid.is_wall(cell)) {
        if (muddy.count(CellKind::Mud) as usize) < places.len() / 10 {
            muddy.set(cell, CellKind::Mud);
        }
    }
    compare("  a tenth of the floor mud", &|| Arena::new(&muddy, &cave.mesh).with_runner().with_hunters(HORDE, 20.0));
    compare("  four targets", &|| (0..4).fold(cave.arena(), |arena, _| arena.with_runner()).with_hunters(HORDE, 20.0));
}

fn listeners(map: &Map, rooms: &Map) {
    journeys("10,000 hear one shot", map, rooms, |arena| {
        let shot = arena.next_place();
        let listeners = arena.add(HORDE, 20.0, |enemy| enemy);
        arena.app.world_mut().resource_mut::<Noises>().make(shot, 1000.0);
        // They stay at the place, so that the crowd round it can be seen.
        arena.app.world_mut().resource_mut::<SenseSettings>().search_seconds = f32::MAX;
        listeners.into_iter().map(|listener| (listener, shot)).collect()
    });
}

fn marchers(map: &Map, rooms: &Map) {
    journeys("1,000 with a far goal each", map, rooms, |arena| {
        arena.app.world_mut().resource_mut::<IdleSettings>().short_patrol = 0.0;
        let marchers = arena.add(1000, 20.0, |enemy| enemy);
        let send = |marcher: Entity| {
            let from = position(arena, marcher);
            let goal = (0..4).map(|_| arena.next_place()).max_by_key(|goal| goal.distance(from) as u32).unwrap_or(from);
            arena.app.world_mut().entity_mut(marcher).insert(Order::go_to(goal));
            (marcher, goal)
        };
        marchers.into_iter().map(send).collect()
    });
}

fn position(arena: &Arena, entity: Entity) -> Vec2 {
    arena.app.world().get::<Body>(entity).map_or(Vec2::NAN, |body| body.position)
}

/// `send` gives each walker and its goal.
fn journeys(name: &str, map: &Map, rooms: &Map, send: impl Fn(&mut Arena) -> Vec<(Entity, Vec2)>) {
    let ticks = rooms.compare(|| {
        let mut arena = map.arena();
        send(&mut arena);
        arena.run(TICKS, still)
    });
    row(&format!("{name}: worst tick"), ticks.worst, "at most 4× calm");

    let mut arena = map.arena();
    let walkers = send(&mut arena);
    let left = |arena: &Arena| -> Vec<f32> {
        let from_each = |group: &[(Entity, Vec2)]| {
            let routes = map.mesh.routes_to(Mobility::default(), group[0].1, f32::INFINITY);
            Vec::from_iter(
                group.iter().map(|&(walker, _)| routes.distance(position(arena, walker)).unwrap_or(f32::NAN)),
            )
        };
        walkers.chunk_by(|a, b| a.1 == b.1).flat_map(from_each).collect()
    };
    let share = |count: usize| format!("{:.1}%", 100.0 * count as f32 / walkers.len() as f32);
    arena.run(90, still);
    let before = left(&arena);
    arena.run(30, still);
    // A guess that leads nowhere does not count.
    let gains = left(&arena).into_iter().zip(before).filter(|&(now, before)| now < before - 30.0 || now < 500.0);
    row("  closing in by route at 2 s", share(gains.count()), "at least 98%");

    let is_walking = |arena: &Arena, walker: Entity| arena.app.world().get(walker) != Some(&Intent::default());
    while arena.app.world().resource::<SimClock>().tick < LONGEST_WALK
        && walkers.iter().any(|it| is_walking(&arena, it.0))
    {
        arena.run(TICKS, still);
    }
    row("  at the goal or in the crowd round it", share(gathered(&arena, &walkers)), "all");
}

/// How many have got to their goal and gone back to idling, or are joined to it by a chain of others who are each within a metre of the next.
fn gathered(arena: &Arena, walkers: &[(Entity, Vec2)]) -> usize {
    let in_group = |group: &[(Entity, Vec2)]| {
        let is_busy = |walker: Entity| arena.app.world().get::<Brain>(walker).is_some_and(|it| !it.state().is_idle());
        let mut rest: Vec<Vec2> =
            group.iter().filter(|it| is_busy(it.0)).map(|&(walker, _)| position(arena, walker)).collect();
        let mut crowd = vec![group[0].1];
        while let Some(member) = crowd.pop() {
            crowd.extend(rest.extract_if(.., |other| other.distance(member) < 140.0));
        }
        group.len() - rest.len()
    };
    walkers.chunk_by(|a, b| a.1 == b.1).map(in_group).sum()
}

fn patrols(rooms: &Map) {
    let ticks = rooms.compare(|| {
        let mut arena = rooms.arena().with_runner();
        arena.app.world_mut().resource_mut::<IdleSettings>().patrol_radius = 10_000.0;
        arena.add(HORDE, 20.0, |enemy| enemy);
        arena.run(TICKS, still)
    });
    row("10,000 patrol within 100 m: worst tick", ticks.worst, "at most 4× calm");
}

fn pillars(share: f64) -> Map {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    Map::bake(Grid::from_fn(1024, 1024, |_, _| rng.gen_bool(share)))
}

fn sparse(rooms: &Map) {
    let sparse = pillars(0.001);
    let hunted = rooms.compare(|| sparse.hunt().run(TICKS, still));
    row("10,000 on 1,024², 0.1% pillars: mean", hunted.mean, "at most 3× calm");
}

fn empty(rooms: &Map) {
    let wood = pillars(0.02);
    let empty = rooms.compare(|| wood.arena().with_runner().run(TICKS, still));
    row("Nobody on 1,024², 2% pillars: mean", empty.mean, "under 1× calm");
    row("Baking an open 1,024²", against(pillars(0.0).bake_ms, rooms.bake_ms), "under 1× the rooms");
}
