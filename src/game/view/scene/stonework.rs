//! Our own look for a grid: flagstones, walls with a face and a shadow, and torchlight.

use bevy::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    quads::{Quads, corners, uv_corners},
    theme::{Theme, Themes},
};
use crate::{
    ai::{
        level::Decor,
        world::{Blocks, CELL, CellKind, Grid},
    },
    game::view::{atlas::Slot, palette::INK},
};

/// In centimetres.
const FACE_HEIGHT: f32 = 55.0;
const OUTLINE: f32 = 5.0;
pub(super) const TORCH_REACH: f32 = 520.0;
/// A prop's picture has a margin, and is this much larger than its footprint. A tree's crown is larger still.
const PROP: f32 = 1.35;
const CROWN: f32 = 2.8;
/// What the stone's colour is multiplied by far from any torch, and what a torch adds beside it.
const MOONLIGHT: Vec3 = Vec3::new(1.2, 1.25, 1.3);
const TORCHLIGHT: Vec3 = Vec3::new(6.5, 2.6, 0.1);

/// The foot of every torch whose light could reach `area`.
pub(super) fn torches(grid: &Grid, area: Rect, themes: &Themes) -> Vec<Vec2> {
    let has_torch = |&cell: &IVec2| {
        grid.kind(cell) == CellKind::Wall
            && has_face(grid, cell)
            && (cell.x + 3 * cell.y).rem_euclid(themes.at(Grid::centre(cell - IVec2::Y)).torch_spacing) == 0
    };
    cells_in(area.inflate(TORCH_REACH))
        .filter(has_torch)
        .map(|cell| Grid::centre(cell) - Vec2::Y * CELL / 2.0)
        .collect()
}

/// `flames` are where light comes from.
pub(super) fn build(grid: &Grid, cells: impl Iterator<Item = IVec2>, flames: &[Vec2], themes: &Themes) -> Quads {
    let mut mason = Mason { grid, flames, themes, quads: Quads::default() };
    let (walls, floors): (Vec<IVec2>, Vec<IVec2>) = cells.partition(|&cell| is_masonry(grid, cell));
    floors.into_iter().for_each(|cell| mason.lay_floor(cell));
    walls.into_iter().for_each(|cell| mason.raise_wall(cell));
    mason.quads
}

/// A long one lies along its footprint.
pub(super) fn furnish<'a>(props: impl Iterator<Item = &'a Decor>) -> Quads {
    let mut quads = Quads::default();
    for Decor { look, area, .. } in props {
        let size = area.size() * if look == "tree" { CROWN } else { PROP };
        let (size, heading) = if size.y > 1.3 * size.x { (size.yx(), Vec2::Y) } else { (size, Vec2::X) };
        quads.turned(Slot::named("glow"), area.center() - Vec2::Y * 22.0, size * 1.5, heading, INK.with_alpha(0.8));
        quads.turned(Slot::named(look), area.center(), size, heading, Color::WHITE);
    }
    quads
}

pub(super) fn cells_in(area: Rect) -> impl Iterator<Item = IVec2> {
    crate::ai::world::cells_in(area.min, area.max)
}

fn is_masonry(grid: &Grid, cell: IVec2) -> bool {
    grid.kind(cell).blocks() == Some(Blocks::Both)
}

fn has_face(grid: &Grid, cell: IVec2) -> bool {
    is_masonry(grid, cell) && !is_masonry(grid, cell - IVec2::Y)
}

pub(super) fn area_of(cell: IVec2) -> Rect {
    Rect::from_center_size(Grid::centre(cell), Vec2::splat(CELL))
}

/// Random bytes that are always the same for one cell.
pub(super) fn dice(cell: IVec2) -> [usize; 8] {
    xxh3_64(cell.to_array().map(i32::to_le_bytes).as_flattened()).to_le_bytes().map(usize::from)
}

struct Mason<'a> {
    grid: &'a Grid,
    flames: &'a [Vec2],
    themes: &'a Themes,
    quads: Quads,
}

impl Mason<'_> {
    fn lay_floor(&mut self, cell: IVec2) {
        let (area, dice) = (area_of(cell), dice(cell));
        let theme = self.themes.at(area.center());
        let wear = 0.93 + 0.14 * dice[1] as f32 / 255.0;
        // Light is sampled just inside the cell, as a corner may belong to a wall.
        let light =
            corners(area.inflate(-1.0)).map(|corner| LinearRgba::from_vec3(self.light_at(corner) * theme.floor * wear));
        let Theme { tile, tiles, decals, cells_per_decal, .. } = *theme;
        let slot = Slot::named(tile).variant(tiles[dice[0] % tiles.len()]);
        self.quads.push(corners(area), uv_corners(slot.tile_uv()), light);
        if !decals.is_empty() && dice[2].is_multiple_of(cells_per_decal) {
            let slot = Slot::named(decals[dice[3] % decals.len()]);
            self.quads.sprite(slot, area.center(), 0.8 * CELL, Color::WHITE.with_alpha(0.6));
        }
        for (side, length) in [(IVec2::Y, 60.0), (IVec2::X, 40.0), (IVec2::NEG_X, 18.0), (IVec2::NEG_Y, 12.0)] {
            if is_masonry(self.grid, cell + side) {
                let foot = area.center() + side.as_vec2() * CELL / 2.0;
                self.quads.line(foot, foot - side.as_vec2() * length, CELL, [INK.with_alpha(0.8), INK.with_alpha(0.0)]);
            }
        }
    }

    fn raise_wall(&mut self, cell: IVec2) {
        let (area, variant) = (area_of(cell), u32::from(dice(cell)[0].is_multiple_of(6)));
        let colour = self.themes.at(area.center()).wall;
        // Solid rock falls away into the dark, which keeps the eye on the floor.
        let light = corners(area).map(|corner| {
            let is_exposed = cells_in(Rect::from_center_size(corner, Vec2::splat(3.0 * CELL)))
                .any(|cell| !is_masonry(self.grid, cell));
            LinearRgba::from_vec3(colour * if is_exposed { 1.0 } else { 0.16 })
        });
        self.quads.push(corners(area), uv_corners(Slot::named("wall_top_0").variant(variant).tile_uv()), light);
        if has_face(self.grid, cell) {
            let face = Rect { max: Vec2::new(area.max.x, area.min.y + FACE_HEIGHT), ..area };
            let lit = |corner: Vec2| self.light_at(Vec2::new(corner.x, area.min.y - 1.0)).lerp(Vec3::ONE, 0.45);
            let light = corners(face.inflate(-1.0)).map(|corner| LinearRgba::from_vec3(lit(corner) * colour));
            self.quads.push(corners(face), uv_corners(Slot::named("wall_face_0").variant(variant).tile_uv()), light);
        }
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X] {
            if !is_masonry(self.grid, cell + side) {
                let edge = area.center() + side.as_vec2() * CELL / 2.0;
                self.quads.line(edge, edge - side.as_vec2() * OUTLINE, CELL, [INK; 2]);
            }
        }
    }

    fn light_at(&self, point: Vec2) -> Vec3 {
        let flames = self.flames.iter().copied();
        let in_reach = flames.filter(|flame| flame.distance(point) < TORCH_REACH && self.grid.sees(*flame, point));
        let warmth: f32 = in_reach.map(|flame| (1.0 - flame.distance(point) / TORCH_REACH).powi(2)).sum();
        MOONLIGHT * self.themes.at(point).moonlight + TORCHLIGHT * warmth.min(1.0)
    }
}
