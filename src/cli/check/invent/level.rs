//! Rooms, corridors and pockets, some with doors, weak walls, slow floor or tall grass.

use bevy::prelude::*;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::ai::world::{CellKind, Grid};

pub(super) fn level(rng: &mut ChaCha8Rng) -> Grid {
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
    // Half the levels have something in their doorways, a third have slow floor, and a sixth have grass.
    let fillings = [CellKind::Door, CellKind::OpenDoor, CellKind::WeakWall, CellKind::Mud];
    let filling = fillings.get(rng.gen_range(0..8_u8) as usize).copied().unwrap_or_default();
    let pool = |_| {
        let corner = IVec2::new(rng.gen_range(0..size.x), rng.gen_range(0..size.y));
        IRect::from_center_half_size(corner, IVec2::new(rng.gen_range(0..4), rng.gen_range(0..4)))
    };
    let pools: Vec<IRect> = (0..3).map(pool).collect();
    let slow = [CellKind::Mud, CellKind::Water, CellKind::TallGrass]
        .get(rng.gen_range(0..6_u8) as usize)
        .copied()
        .unwrap_or_default();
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
