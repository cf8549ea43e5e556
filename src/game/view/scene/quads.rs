//! Builds a mesh out of tinted, textured quads.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::mesh::{Indices, PrimitiveTopology},
};

use crate::game::view::atlas::{LETTER_ADVANCE, Slot};

const CIRCLE_SEGMENTS: u32 = 48;

/// Corners run clockwise from the top left.
pub(super) struct Quads {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    tints: Vec<[f32; 4]>,
    /// A white spot in the atlas, for plain shapes.
    white: Vec2,
}

impl Default for Quads {
    fn default() -> Self {
        Self { positions: Vec::new(), uvs: Vec::new(), tints: Vec::new(), white: Slot::named("solid").uv().center() }
    }
}

/// Of an area of the level, where y runs up.
pub(super) fn corners(area: Rect) -> [Vec2; 4] {
    [Vec2::new(area.min.x, area.max.y), area.max, Vec2::new(area.max.x, area.min.y), area.min]
}

/// Of an area of a picture, where y runs down.
pub(super) fn uv_corners(area: Rect) -> [Vec2; 4] {
    [area.min, Vec2::new(area.max.x, area.min.y), area.max, Vec2::new(area.min.x, area.max.y)]
}

impl Quads {
    pub(super) fn push(&mut self, corners: [Vec2; 4], uvs: [Vec2; 4], tints: [LinearRgba; 4]) {
        self.positions.extend(corners.map(|corner| [corner.x, corner.y, 0.0]));
        self.uvs.extend(uvs.map(|uv| uv.to_array()));
        self.tints.extend(tints.map(LinearRgba::to_f32_array));
    }

    /// A negative width mirrors it.
    pub(super) fn turned(&mut self, slot: Slot, centre: Vec2, size: Vec2, heading: Vec2, tint: impl Into<LinearRgba>) {
        let offsets = corners(Rect { min: -size / 2.0, max: size / 2.0 });
        self.push(offsets.map(|offset| centre + heading.rotate(offset)), uv_corners(slot.uv()), [tint.into(); 4]);
    }

    pub(super) fn sprite(&mut self, slot: Slot, centre: Vec2, side: f32, tint: impl Into<LinearRgba>) {
        self.turned(slot, centre, Vec2::splat(side), Vec2::X, tint);
    }

    pub(super) fn shade(&mut self, corners: [Vec2; 4], tints: [LinearRgba; 4]) {
        self.push(corners, [self.white; 4], tints);
    }

    pub(super) fn fill(&mut self, area: Rect, tint: impl Into<LinearRgba>) {
        self.shade(corners(area), [tint.into(); 4]);
    }

    /// It fades from `tints[0]` at `from` to `tints[1]` at `to`.
    pub(super) fn line(&mut self, from: Vec2, to: Vec2, width: f32, tints: [Color; 2]) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        let [start, end] = tints.map(LinearRgba::from);
        self.shade([from + side, to + side, to - side, from - side], [start, end, end, start]);
    }

    /// The space between two ellipses, each given as its radii and its tint.
    pub(super) fn band(&mut self, centre: Vec2, inner: (Vec2, Color), outer: (Vec2, Color)) {
        let spoke = |segment: u32| Vec2::from_angle(segment as f32 * TAU / CIRCLE_SEGMENTS as f32);
        let tints = [inner.1, outer.1, outer.1, inner.1].map(LinearRgba::from);
        for segment in 0..CIRCLE_SEGMENTS {
            let (this, next) = (spoke(segment), spoke((segment + 1) % CIRCLE_SEGMENTS));
            self.shade([this * inner.0, this * outer.0, next * outer.0, next * inner.0].map(|at| centre + at), tints);
        }
    }

    /// A circle that is `tint` at its rim and fades out over `width` inside it.
    pub(super) fn ring(&mut self, centre: Vec2, radius: f32, width: f32, tint: Color) {
        /// The soft outer edge that stands in for anti-aliasing, in centimetres.
        const FEATHER: f32 = 4.0;
        let (rim, clear) = ((Vec2::splat(radius), tint), tint.with_alpha(0.0));
        self.band(centre, (Vec2::splat((radius - width).max(0.0)), clear), rim);
        self.band(centre, rim, (Vec2::splat(radius + FEATHER), clear));
    }

    pub(super) fn lettering(&mut self, text: &str, centre: Vec2, side: f32, tint: Color) {
        let middle = (text.len() as f32 - 1.0) / 2.0;
        for (index, slot) in text.chars().filter_map(Slot::letter).enumerate() {
            self.sprite(slot, centre + Vec2::X * (index as f32 - middle) * side * LETTER_ADVANCE, side, tint);
        }
    }

    pub(super) fn into_mesh(mut self) -> Mesh {
        if self.positions.is_empty() {
            // The renderer cannot allocate an empty mesh.
            self.fill(Rect::default(), Color::NONE);
        }
        let firsts = (0..self.positions.len() as u32).step_by(4);
        let indices = firsts.flat_map(|first| [0, 2, 1, 0, 3, 2].map(|corner| first + corner)).collect();
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.tints)
            .with_inserted_indices(Indices::U32(indices))
    }
}
