//! The player opens a door by walking into it, and shuts or opens one within reach on request.

use bevy::prelude::*;

use super::{Devices, GameEvent, GameEvents, Input, Keyring, PlayerBody, Stat, tricks::Tricks};
use crate::ai::api::*;

/// Walking opens a door that is this near ahead of the player's middle, in centimetres.
const ARMS_LENGTH: f32 = 45.0;
/// A door whose middle is this near can be worked, in centimetres.
const REACH: f32 = 190.0;
/// The most cells that move as one door.
const WIDEST: usize = 8;

pub(super) fn work_doors(
    (mut grid, mut game_events): (ResMut<Grid>, ResMut<GameEvents>),
    mut breached: EventReader<Breached>,
    (input, clock, mut keyring): (Res<Input>, Res<SimClock>, ResMut<Keyring>),
    (player, tricks, mut devices): (PlayerBody, Res<Tricks>, ResMut<Devices>),
) {
    for &Breached { cell, now, .. } in breached.read() {
        let at = Grid::centre(cell);
        game_events.note(if now == CellKind::Floor { GameEvent::Smashed { at } } else { GameEvent::Door { at } });
    }
    let cells = match input.heading() {
        _ if input.door() => door_in_reach(&grid, &player),
        // Each axis is tried by itself, so that a door is never reached past a wall's corner.
        Some(heading) => [heading.with_y(0.0), heading.with_x(0.0)]
            .map(|ahead| Grid::cell_at(player.position + ahead * ARMS_LENGTH))
            .into_iter()
            .filter(|&cell| grid.kind(cell) == CellKind::Door)
            .collect(),
        None => return,
    };
    if let Some(key) = cells.iter().find_map(|&cell| keyring.lacks_for(&grid, cell)) {
        keyring.remind(key, &clock, &mut game_events);
    } else if let Some(&first) = cells.first() {
        let now = if grid.kind(first) == CellKind::Door { CellKind::OpenDoor } else { CellKind::Door };
        cells.iter().for_each(|&cell| _ = grid.set(cell, now));
        devices.traps.retain(|cell| !cells.contains(cell));
        devices.traps.extend(cells.iter().filter(|_| now == CellKind::Door && tricks[Stat::DoorTrap] > 0.0));
        game_events.note(GameEvent::Door { at: Grid::centre(first) });
    }
}

/// The cells of the nearest door that the player can work, the nearest first. They are all open or all shut.
pub(crate) fn door_in_reach(grid: &Grid, player: &Body) -> Vec<IVec2> {
    let at = player.position;
    let gap_to = |cell: IVec2| (at - Grid::centre(cell)).abs().max_element() - CELL / 2.0;
    let is_workable = |&cell: &IVec2| {
        let face = at.clamp(Grid::centre(cell) - CELL / 2.0 - 1.0, Grid::centre(cell) + CELL / 2.0 + 1.0);
        matches!(grid.kind(cell), CellKind::Door | CellKind::OpenDoor)
            && Grid::centre(cell).distance(at) <= REACH
            && grid.has_line_of_fire(at, face)
    };
    let around = (0..25).map(|index| Grid::cell_at(at) + IVec2::new(index % 5 - 2, index / 5 - 2));
    let mut cells =
        Vec::from_iter(around.filter(is_workable).min_by_key(|&cell| Grid::centre(cell).distance(at) as u32));
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        for beside in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side) {
            if grid.kind(beside) == grid.kind(cell) && !cells.contains(&beside) && cells.len() < WIDEST {
                cells.push(beside);
            }
        }
        next += 1;
    }
    let stands_in_it = cells.iter().any(|&cell| grid.kind(cell) == CellKind::OpenDoor && gap_to(cell) < 0.0);
    if stands_in_it { Vec::new() } else { cells }
}
