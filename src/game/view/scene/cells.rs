//! Doors, weak walls, windows, pits, mud, water and tall grass, which lie over our stonework and a map's own art alike.

use bevy::prelude::*;

use super::{
    Canvas, Moment, banks,
    quads::{Quads, corners},
    stonework::{area_of, cells_in, dice},
};
use crate::{
    ai::{
        decisions::Breaches,
        world::{CELL, CellKind, Grid},
    },
    game::view::palette::{EDGE, EMBER, ICE, INK, IRON, MOSS, OAK, POOL},
};

/// How far the ground under grass fades in from its edge, and the width of a door's leaf. In centimetres.
const SHORE: f32 = 22.0;
const LEAF: f32 = 13.0;
const PLANKS: usize = 5;

pub(super) fn build(grid: &Grid, area: Rect) -> Quads {
    let mut quads = Quads::default();
    banks::build(&mut quads, grid, area);
    for cell in cells_in(area) {
        match grid.kind(cell) {
            CellKind::TallGrass => grass(&mut quads, grid, cell),
            CellKind::Window => window(&mut quads, cell, across(grid, cell)),
            CellKind::Pit => pit(&mut quads, grid, cell),
            CellKind::Door => shut_door(&mut quads, cell, across(grid, cell)),
            CellKind::OpenDoor => open_door(&mut quads, grid, cell),
            CellKind::WeakWall => {
                quads.fill(area_of(cell).inflate(-4.0), OAK.with_alpha(0.22));
                crack(&mut quads, cell, 0..4, INK);
            }
            _ => {}
        }
    }
    quads
}

/// What is being broken cracks further, and shows how far it has got.
pub(super) fn paint_breaches(mut canvas: ResMut<Canvas>, breaches: Res<Breaches>, moment: Res<Moment>) {
    for (cell, share) in breaches.iter().filter(|&(cell, _)| moment.shows(Grid::centre(cell), CELL)) {
        crack(&mut canvas, cell, 4..4 + (share * 5.0) as usize, INK);
        let bar = Rect::from_center_size(Grid::centre(cell) + Vec2::Y * 36.0, Vec2::new(76.0, 9.0));
        canvas.fill(bar.inflate(3.0), INK);
        canvas.fill(Rect { max: bar.max.with_x(bar.min.x + bar.width() * (1.0 - share)), ..bar }, EMBER);
    }
}

/// Fills a cell, fading out toward other floor.
fn flood(quads: &mut Quads, grid: &Grid, cell: IVec2, tint: Color) {
    let is_dry = |other: IVec2| grid.kind(other) != grid.kind(cell) && !grid.is_wall(other);
    let tint_at = |point: Vec2| {
        let is_shore = cells_in(Rect::from_center_size(point, Vec2::ONE)).any(is_dry);
        LinearRgba::from(if is_shore { tint.with_alpha(0.0) } else { tint })
    };
    let (cuts, low) = ([0.0, SHORE, CELL - SHORE, CELL], area_of(cell).min);
    for (x, y) in (0..9).map(|part| (part % 3, part / 3)) {
        let part =
            corners(Rect { min: low + Vec2::new(cuts[x], cuts[y]), max: low + Vec2::new(cuts[x + 1], cuts[y + 1]) });
        quads.shade(part, part.map(tint_at));
    }
}

/// Tufts on dark ground, from the back to the front.
fn grass(quads: &mut Quads, grid: &Grid, cell: IVec2) {
    flood(quads, grid, cell, MOSS.mix(&INK, 0.6).with_alpha(0.85));
    let dice = dice(cell).map(|roll| roll as f32 / 255.0 - 0.5);
    for tuft in (0..9).rev() {
        let offset = Vec2::new((tuft % 3) as f32 + dice[tuft % 8], (tuft / 3) as f32 + dice[(tuft + 3) % 8]);
        let root = area_of(cell).min + Vec2::new(18.0, 8.0) + offset * 31.0;
        for blade in [-1.0, 1.0, 0.0] {
            let tip = root
                + Vec2::from_angle(0.45 * blade + 0.4 * dice[(tuft + 5) % 8]).perp() * (46.0 - 10.0 * blade * blade);
            let (dark, light) = (MOSS.mix(&INK, 0.5).into(), MOSS.mix(&INK, 0.2 * dice[tuft % 8].abs()).into());
            quads.shade([tip, tip, root + Vec2::X * 5.0, root - Vec2::X * 5.0], [light, light, dark, dark]);
        }
    }
}

/// The way that the wall runs which a door is set in.
fn across(grid: &Grid, cell: IVec2) -> IVec2 {
    let frames = |side: IVec2| {
        [side, -side]
            .iter()
            .filter(|&&side| grid.is_wall(cell + side) || grid.kind(cell + side) == CellKind::OpenDoor)
            .count()
    };
    if frames(IVec2::Y) > frames(IVec2::X) { IVec2::Y } else { IVec2::X }
}

fn shut_door(quads: &mut Quads, cell: IVec2, across: IVec2) {
    let (middle, across) = (Grid::centre(cell), across.as_vec2());
    let (through, width) = (across.perp() * (CELL / 2.0 - 5.0), (CELL - 6.0) / PLANKS as f32);
    quads.fill(area_of(cell), INK);
    for (plank, roll) in dice(cell).into_iter().take(PLANKS).enumerate() {
        let at = middle + across * (plank as f32 - (PLANKS - 1) as f32 / 2.0) * width;
        let wood = OAK.mix(&INK, roll as f32 / 1000.0);
        quads.line(at + through, at - through, width - 2.5, [wood, wood.mix(&INK, 0.3)]);
    }
    for band in [middle + through * 0.55, middle - through * 0.55] {
        quads.line(band - across * 48.0, band + across * 48.0, 13.0, [INK; 2]);
        quads.line(band - across * 47.0, band + across * 47.0, 8.0, [IRON; 2]);
    }
    quads.ring(middle, 10.0, 5.0, EMBER);
}

/// Bars and a pane, over a stone sill.
fn window(quads: &mut Quads, cell: IVec2, across: IVec2) {
    let (middle, half) = (Grid::centre(cell), across.as_vec2() * CELL / 2.0);
    quads.line(middle - half, middle + half, 62.0, [INK; 2]);
    quads.line(middle - half, middle + half, 54.0, [IRON; 2]);
    quads.line(middle - half, middle + half, 30.0, [POOL.mix(&ICE, 0.55), POOL.mix(&ICE, 0.25)]);
    for bar in [-0.66, 0.0, 0.66] {
        let through = half.perp() * 0.36;
        quads.line(middle + half * bar - through, middle + half * bar + through, 6.0, [INK; 2]);
    }
}

/// Blackness, with a lip all round and the far side falling away into it.
fn pit(quads: &mut Quads, grid: &Grid, cell: IVec2) {
    let middle = Grid::centre(cell);
    quads.fill(area_of(cell), Color::BLACK);
    for side in [IVec2::Y, IVec2::X, IVec2::NEG_X, IVec2::NEG_Y]
        .into_iter()
        .filter(|&side| grid.kind(cell + side) != CellKind::Pit)
    {
        let (way, depth) = (side.as_vec2(), if side == IVec2::Y { 70.0 } else { 16.0 });
        let edge = middle + way * CELL / 2.0;
        quads.line(edge, edge - way * depth, CELL, [EDGE.mix(&INK, 0.3), Color::NONE]);
        quads.line(edge + way * 3.0, edge - way * 3.0, CELL + 6.0, [IRON; 2]);
    }
}

/// A sill, and a leaf swung back against each wall.
fn open_door(quads: &mut Quads, grid: &Grid, cell: IVec2) {
    let (middle, across) = (Grid::centre(cell), across(grid, cell));
    let (half, through) = (across.as_vec2() * CELL / 2.0, across.perp().as_vec2() * CELL * 0.46);
    quads.line(middle - half, middle + half, 26.0, [OAK.with_alpha(0.25); 2]);
    for side in [across, -across].into_iter().filter(|&side| grid.kind(cell + side) != CellKind::OpenDoor) {
        let at = middle + side.as_vec2() * (CELL - LEAF) / 2.0;
        quads.line(at + through * 1.06, at - through * 1.06, LEAF + 5.0, [INK; 2]);
        quads.line(at + through, at - through, LEAF, [OAK, OAK.mix(&INK, 0.3)]);
    }
}

/// Crooked lines from near the middle of a cell to its edge. A number is always the same line.
fn crack(quads: &mut Quads, cell: IVec2, lines: std::ops::Range<usize>, tint: Color) {
    let dice = dice(cell).map(|roll| roll as f32 / 255.0 - 0.5);
    let start = Grid::centre(cell) + Vec2::new(dice[0], dice[1]) * 16.0;
    for line in lines {
        let angle = line as f32 * 1.7 + dice[line % 8];
        let bend = start + Vec2::from_angle(angle) * 20.0;
        quads.line(start, bend, 6.0, [tint; 2]);
        quads.line(bend, bend + Vec2::from_angle(angle + 1.6 * dice[(line + 3) % 8]) * 24.0, 3.5, [tint; 2]);
    }
}
