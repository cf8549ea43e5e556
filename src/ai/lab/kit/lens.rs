//! Draws things that are measured in centimetres, with y up, onto the screen.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::{self, Painter, Pos2, Shape, Stroke, pos2};

use crate::ai::{
    overlay::{
        Projection,
        palette::{self, Tint},
    },
    world::{CELL, Grid},
};

pub(crate) struct Lens {
    pub(crate) painter: Painter,
    /// The part of the world that is shown.
    pub(crate) area: Rect,
    /// A homography, from the middle of `area`.
    to_screen: Mat3,
    /// Points on the screen for each centimetre, in the middle of the view.
    scale: f32,
}

impl Lens {
    /// Shows all of `area`, as large as fits in the middle of `frame`.
    pub(crate) fn fit(painter: Painter, area: Rect, frame: egui::Rect) -> Self {
        let scale = (frame.width() / area.width()).min(frame.height() / area.height()).max(1e-3);
        let to_screen = Mat3::from_scale_angle_translation(
            Vec2::new(scale, -scale),
            0.0,
            Vec2::new(frame.center().x, frame.center().y),
        );
        Self { painter, area, to_screen, scale }
    }

    /// Shows what a camera does, whose viewport is `frame`.
    pub(crate) fn through(painter: Painter, seen: Projection, frame: egui::Rect) -> Self {
        let (half, middle) = (frame.size() / 2.0, frame.center());
        let from_ndc =
            Mat3::from_scale_angle_translation(Vec2::new(half.x, -half.y), 0.0, Vec2::new(middle.x, middle.y));
        let to_screen = from_ndc * seen.from_ground * Mat3::from_translation(seen.area.center());
        let lens = Self { painter, area: seen.area, to_screen, scale: 1.0 };
        let step = |way: Vec2| lens.to_screen(seen.centre + way * CELL).distance(lens.to_screen(seen.centre)) / CELL;
        Self { scale: step(Vec2::X).max(step(Vec2::Y)).max(1e-3), ..lens }
    }

    pub(crate) fn to_screen(&self, point: Vec2) -> Pos2 {
        let point = self.to_screen * (point - self.area.center()).extend(1.0);
        // What is behind the camera goes far off the screen.
        pos2(point.x, point.y) / point.z.max(1e-3)
    }

    pub(crate) fn to_world(&self, point: Pos2) -> Vec2 {
        let point = self.to_screen.inverse() * Vec3::new(point.x, point.y, 1.0);
        self.area.center() + point.xy() / point.z.max(1e-9)
    }

    pub(crate) fn length(&self, centimetres: f32) -> f32 {
        centimetres * self.scale
    }

    pub(crate) fn rect(&self, area: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.to_screen(area.min), self.to_screen(area.max))
    }

    pub(crate) fn cell(&self, cell: IVec2) -> egui::Rect {
        self.rect(Rect::from_center_size(Grid::centre(cell), Vec2::splat(CELL)))
    }

    /// An area of the ground, which at a slant is no rectangle on the screen.
    pub(crate) fn patch(&self, Rect { min, max }: Rect, fill: Tint, outline: Tint) {
        let corners = [min, min.with_y(max.y), max, min.with_x(max.x)].map(|corner| self.to_screen(corner));
        self.painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, outline)));
    }

    /// Segment by segment, because egui's joins spike where a path doubles back.
    pub(crate) fn path(&self, points: impl IntoIterator<Item = Vec2>, width: f32, tint: Tint) {
        let points: Vec<Pos2> = points.into_iter().map(|point| self.to_screen(point)).collect();
        let stroke = Stroke::new(width, tint);
        self.painter.extend(points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], stroke)));
    }

    pub(crate) fn dashes(&self, from: Vec2, to: Vec2, tint: Tint) {
        let ends = [self.to_screen(from), self.to_screen(to)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, tint), 6.0, 5.0));
    }

    pub(crate) fn arrow(&self, from: Vec2, to: Vec2, width: f32, tint: Tint) {
        arrow(&self.painter, self.to_screen(from), self.to_screen(to), width, tint);
    }

    pub(crate) fn ring(&self, centre: Vec2, radius: f32, width: f32, tint: Tint) {
        const SIDES: u32 = 64;
        let point = |side: u32| self.to_screen(centre + Vec2::from_angle(TAU * side as f32 / SIDES as f32) * radius);
        self.painter.add(Shape::closed_line((0..SIDES).map(point).collect(), Stroke::new(width, tint)));
    }

    pub(crate) fn dashed_ring(&self, centre: Vec2, radius: f32, tint: Tint) {
        const DASHES: u32 = 40;
        let point = |dashes: f32| centre + Vec2::from_angle(TAU * dashes / DASHES as f32) * radius;
        (0..DASHES).for_each(|dash| self.path([point(dash as f32), point(dash as f32 + 0.5)], 2.0, tint));
    }

    /// A glowing disc. Its radius is in points, so that it reads at any scale.
    pub(crate) fn token(&self, centre: Vec2, radius: f32, tint: Tint) {
        let centre = self.to_screen(centre);
        self.painter.circle_filled(centre, radius * 1.8, tint.faded(0.16));
        self.painter.circle(centre, radius, tint, Stroke::new(1.5, palette::NIGHT));
    }

    /// Fills a shape of which every edge can be seen from `hub`, fading toward the rim.
    pub(crate) fn fan(&self, hub: Vec2, rim: &[Vec2], tint: Tint) {
        let mut mesh = egui::Mesh::default();
        mesh.colored_vertex(self.to_screen(hub), tint.into());
        for (index, &point) in (1..).zip(rim) {
            mesh.colored_vertex(self.to_screen(point), tint.faded(0.45).into());
            if index > 1 {
                mesh.add_triangle(0, index - 1, index);
            }
        }
        self.painter.add(mesh);
    }
}

/// The head keeps its size however long the arrow is.
pub(crate) fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, tint: Tint) {
    let length = from.distance(to);
    if length < 1.0 {
        return;
    }
    let head = (to - from) / length * (4.0 + 2.5 * width).min(length);
    let (neck, wing) = (to - head, head.rot90() * 0.45);
    painter.line_segment([from, neck], Stroke::new(width, tint));
    painter.add(Shape::convex_polygon(vec![to, neck - wing, neck + wing], tint, Stroke::NONE));
}
