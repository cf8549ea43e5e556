//! Small, awkward scenes, each from one seed.

use bevy::prelude::*;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{
        files::InputError,
        level::Level,
        sim::TICKS_PER_SECOND,
        world::{Ability, AbilityAction, AtDoors, CellKind, Grid, Passage, Regions},
    },
    game::{
        replay::Scenario,
        rules::Change,
        settings::{Place, Settings},
    },
};

const TICKS: u32 = 45 * TICKS_PER_SECOND;
/// Bodies cover at most this share of the floor that they are put on, so that they have room to come apart.
const MOST_COVER: f32 = 0.2;
/// What a summoned body of the usual size covers, in square centimetres.
const SUMMONED_AREA: f32 = 1600.0;

/// A scene with the kinds and other settings of `settings`, from its seed.
pub(super) fn scene(mut settings: Settings) -> Result<Scenario, InputError> {
    let rng = &mut ChaCha8Rng::seed_from_u64(settings.seed.unwrap_or_default().into());
    let grid = level(rng);
    let regions = Regions::of(&grid);
    let floor: Vec<Vec2> = grid.floor_cells().map(Grid::centre).collect();
    let anywhere = |rng: &mut ChaCha8Rng| *floor.choose(rng).expect("a level has floor");

    let start = anywhere(rng);
    let player = &mut settings.player;
    (player.at, player.armed, player.invulnerable, player.health) = (Some(start), false, false, 100_000.0);
    player.route = match rng.gen_range(0..4_u8) {
        0 | 1 => Vec::new(),
        2 => vec![grid.slide(start, *[Vec2::X, Vec2::Y].choose(rng).unwrap_or(&Vec2::X) * 300.0), start],
        _ => (0..3).map(|_| anywhere(rng)).collect(),
    };
    // Against a wall, pacing would be no more than a shiver.
    if player.route.iter().all(|stop| stop.distance(start) < 100.0) {
        player.route.clear();
    }
    settings.check.bot = if player.route.is_empty() { "still" } else { "route" }.into();
    (settings.check.ticks, settings.waves.enabled) = (TICKS, false);

    let mut room: Vec<f32> = regions.sizes.iter().map(|&cells| cells as f32 * 1e4 * MOST_COVER).collect();
    let (usual, mut places): (Vec<String>, Vec<Place>) = (settings.kinds.keys().cloned().collect(), Vec::new());
    for group in 0..rng.gen_range(1..=4_u8) {
        let mut name = usual.choose(rng).cloned().unwrap_or_default();
        let mut kind = settings.kinds[&name].clone();
        if rng.gen_ratio(1, 3) {
            kind.doors = *[AtDoors::Stop, AtDoors::Open, AtDoors::Batter].choose(rng).unwrap_or(&AtDoors::Stop);
            kind.breaks_walls = rng.gen_ratio(1, 2);
            match rng.gen_range(0..4_u8) {
                0 => kind.speed = *[0.0, 8.0, 60.0, 700.0, 2500.0].choose(rng).unwrap_or(&0.0),
                1 => kind.radius = *[8.0, 35.0, 60.0, 90.0, 130.0].choose(rng).unwrap_or(&20.0),
                2 => (kind.sight, kind.hearing) = (0.0, 0.0),
                _ => (kind.sight, kind.hearing) = (0.0, 1500.0),
            }
            name = format!("{}_{group}", name.replace('-', "_"));
            settings.kinds.insert(name.clone(), kind.clone());
        }
        // Exactly in line with the player or the group before, or anywhere.
        let anchor = places.last().and_then(|place| place.at).unwrap_or(start);
        let in_line = floor.iter().filter(|at| at.x == anchor.x || at.y == anchor.y).collect::<Vec<_>>();
        let at = if rng.gen_ratio(1, 2) { in_line.choose(rng).map_or(anchor, |at| **at) } else { anywhere(rng) };
        let is_spread = rng.gen_ratio(1, 4);
        let region = regions.label(Grid::cell_at(if is_spread { start } else { at })).unwrap_or_default();
        let (room, area) = (&mut room[region as usize], 4.0 * kind.radius * kind.radius);
        let sized = grid.floor_for(kind.size_class());
        let Some(stand) = sized.find_room(if is_spread { start } else { at }, usize::MAX) else {
            continue;
        };
        // A large body may be shut in a nook of the room.
        let nooks = Regions::through(&grid, Passage::of(kind.size_class()));
        let nook = nooks.label(sized.block_at(stand)).map_or(0, |nook| nooks.sizes[nook as usize]);
        let most = (*room / area).min((nook as f32 * 1e4 / area).max(1.0));
        let count = (*[1, 1, 1, 2, 3, 6, 12, 30].choose(rng).unwrap_or(&1)).min(most as u32);
        *room -= count as f32 * area;
        places.push(Place {
            kind: name,
            count,
            at: (!is_spread).then_some(at),
            alert: rng.gen_ratio(2, 3),
            ..default()
        });
    }
    // Those who are summoned must have room too.
    let spare = room[regions.label(Grid::cell_at(start)).unwrap_or_default() as usize] / SUMMONED_AREA;
    settings.waves.max_alive = places.iter().map(|place| place.count).sum::<u32>() + spare as u32;
    settings.place = places;
    let doors = grid.cells().filter(|&cell| matches!(grid.kind(cell), CellKind::Door | CellKind::OpenDoor));
    let swing = |cell: IVec2| {
        let (time, period) = (rng.gen_range(1..10).into(), *[None, Some(0.5), Some(4.0)].choose(rng)?);
        rng.gen_ratio(1, 3).then(|| Change { time, at: Some(Grid::centre(cell)), wall: !grid.is_wall(cell), period })
    };
    settings.change = doors.filter_map(swing).collect();
    if let Some(kind) = settings.place.choose(rng).and_then(|place| settings.kinds.get_mut(&place.kind)) {
        kind.abilities.extend(ability(rng).map(|ability| ("trick".into(), ability)));
    }
    Scenario::new(&settings.into(), Level::bare("a random scene", grid))
}

/// One time in four.
fn ability(rng: &mut ChaCha8Rng) -> Option<Ability> {
    use AbilityAction::*;
    let action = *[Charge, Charge, Shoot, Slam, Explode].get(rng.gen_range(0..20_u8) as usize)?;
    let (windup, cooldown) = (*[0.0, 0.4, 1.5].choose(rng)?, *[None, Some(1.0), Some(6.0)].choose(rng)?);
    Some(Ability { action, windup, cooldown, speed: *[None, Some(3000.0)].choose(rng)?, ..default() })
}

fn level(rng: &mut ChaCha8Rng) -> Grid {
    let size = IVec2::new(rng.gen_range(10..=30), rng.gen_range(7..=18));
    let mut walls: Vec<IRect> = Vec::new();
    let mut doors: Vec<IRect> = Vec::new();
    for _ in 0..rng.gen_range(0..=3_u8) {
        // Each piece is drawn along x, and then perhaps turned.
        let is_turned = rng.gen_ratio(1, 3);
        let room = if is_turned { size.yx() } else { size };
        let area = |x, y, width, height| {
            let [corner, extent] =
                [IVec2::new(x, y), IVec2::new(width, height)].map(|pair| if is_turned { pair.yx() } else { pair });
            IRect::from_corners(corner, corner + extent - 1)
        };
        let (x, y) = (rng.gen_range(2..room.x - 2), rng.gen_range(1..room.y - 2));
        match rng.gen_range(0..6_u8) {
            // A wall from side to side, with doors.
            0 => {
                walls.push(area(x, 0, 1, room.y));
                doors.extend(
                    (0..rng.gen_range(1..=2_u8)).map(|_| area(x, rng.gen_range(0..room.y), 1, rng.gen_range(1..=2))),
                );
            }
            // A corridor.
            1 => {
                let length = rng.gen_range(3..=10);
                walls.push(area(x, 0, length, room.y));
                doors.push(area(x, y, length, rng.gen_range(1..=2)));
            }
            // A pocket, which is sometimes sealed.
            2 => {
                walls.push(area(x - 1, y - 1, 5, 4));
                doors.push(area(x, y, if rng.gen_ratio(1, 4) { 3 } else { 4 }, 2));
            }
            3 => walls.push(area(x, y, 1, rng.gen_range(3..=room.y - 2))),
            // Walls that touch only at their corners.
            4 => walls.extend((0..4).map(|step| area(x + step, y + step, 1, 1))),
            _ => walls.extend((0..6).map(|_| area(rng.gen_range(0..room.x), rng.gen_range(0..room.y), 1, 1))),
        }
    }
    // Half the levels have something in their doorways, and a third have slow floor.
    let fillings = [CellKind::Door, CellKind::OpenDoor, CellKind::WeakWall, CellKind::Mud];
    let filling = fillings.get(rng.gen_range(0..8_u8) as usize).copied().unwrap_or_default();
    let pool = |_| {
        let corner = IVec2::new(rng.gen_range(0..size.x), rng.gen_range(0..size.y));
        IRect::from_center_half_size(corner, IVec2::new(rng.gen_range(0..4), rng.gen_range(0..4)))
    };
    let pools: Vec<IRect> = (0..3).map(pool).collect();
    let slow = [CellKind::Mud, CellKind::Water].get(rng.gen_range(0..6_u8) as usize).copied().unwrap_or_default();
    let is_in = |areas: &[IRect], cell: IVec2| cell != IVec2::ZERO && areas.iter().any(|area| area.contains(cell));
    Grid::from_kinds(size.x as u32, size.y as u32, |x, y| {
        let cell = UVec2::new(x, y).as_ivec2();
        // A corridor or a pocket is filled only where it begins.
        let is_mouth = |door: &IRect| {
            let along = usize::from(door.height() > door.width());
            door.contains(cell) && (door.size()[along] < 2 || door.min[along] == cell[along])
        };
        match (is_in(&walls, cell), is_in(&doors, cell)) {
            (true, false) => CellKind::Wall,
            (true, true) if doors.iter().any(is_mouth) => filling,
            _ if is_in(&pools, cell) => slow,
            _ => CellKind::Floor,
        }
    })
}
