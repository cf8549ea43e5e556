//! Mud and water, inside a ragged bank of earth and pebbles.

use bevy::prelude::*;

use super::{
    quads::Quads,
    stonework::{area_of, cells_in, dice},
};
use crate::{
    ai::world::{CELL, CellKind, Grid},
    game::view::{
        atlas::Slot,
        palette::{ICE, INK, IRON, MIRE, POOL},
    },
};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// A shore is a row of discs, so many to a cell, whose middles lie this far inside it. In centimetres.
const DISCS: usize = 4;
const INSET: f32 = 26.0;

/// Coat by coat, so that the cells of a pool run together.
pub(super) fn build(quads: &mut Quads, grid: &Grid, area: Rect) {
    let earth = MIRE.mix(&INK, 0.45);
    // Each coat is how far it reaches past the last, in centimetres, and its colour.
    let pools = [
        (
            CellKind::Mud,
            [(15.0, earth), (5.0, MIRE.mix(&IRON, 0.2)), (0.0, MIRE.mix(&INK, 0.15))],
            INK.with_alpha(0.45),
        ),
        (
            CellKind::Water,
            [(20.0, earth), (6.0, POOL.mix(&ICE, 0.22)), (0.0, POOL.mix(&INK, 0.3))],
            ICE.with_alpha(0.2),
        ),
    ];
    for (kind, coats, ripple) in pools {
        let cells: Vec<IVec2> = cells_in(area).filter(|&cell| grid.kind(cell) == kind).collect();
        for (reach, colour) in coats {
            cells.iter().for_each(|&cell| coat(quads, grid, cell, reach, colour));
        }
        cells.iter().for_each(|&cell| dapple(quads, grid, cell, ripple));
    }
}

fn is_dry(grid: &Grid, cell: IVec2, side: IVec2) -> bool {
    grid.kind(cell + side) != grid.kind(cell) && !grid.is_wall(cell + side)
}

fn coat(quads: &mut Quads, grid: &Grid, cell: IVec2, reach: f32, colour: Color) {
    let ([right, top, left, bottom], area) =
        (SIDES.map(|side| INSET * f32::from(is_dry(grid, cell, side))), area_of(cell));
    let inner = Rect { min: area.min + Vec2::new(left, bottom), max: area.max - Vec2::new(right, top) };
    quads.fill(inner, colour);
    for (index, side) in SIDES.into_iter().enumerate().filter(|&(_, side)| is_dry(grid, cell, side)) {
        for disc in 0..DISCS {
            let along = side.perp().as_vec2() * ((disc as f32 + 0.5) / DISCS as f32 - 0.5) * CELL;
            let at = (area.center() + side.as_vec2() * CELL + along).clamp(inner.min, inner.max);
            let radius = INSET - 6.0 + dice(cell)[(2 * index + disc) % 8] as f32 / 20.0 + reach;
            quads.sprite(Slot::named("disc"), at, 2.2 * radius, colour);
        }
    }
}

fn dapple(quads: &mut Quads, grid: &Grid, cell: IVec2, ripple: Color) {
    let (dice, middle) = (dice(cell).map(|roll| roll as f32 / 255.0 - 0.5), Grid::centre(cell));
    for roll in dice.chunks(4) {
        let at = middle + Vec2::new(roll[0], roll[1]) * (CELL - 2.0 * INSET);
        quads.turned(Slot::named("glow"), at, Vec2::new(62.0 + 32.0 * roll[2], 15.0), Vec2::X, ripple);
    }
    for (side, roll) in SIDES.into_iter().zip(dice).filter(|&(side, roll)| roll > 0.1 && is_dry(grid, cell, side)) {
        let at = middle + side.as_vec2() * 0.62 * CELL + side.perp().as_vec2() * dice[5] * CELL * 0.6;
        quads.sprite(Slot::named(if roll > 0.3 { "grass" } else { "rubble" }), at, 60.0, Color::WHITE);
    }
}
