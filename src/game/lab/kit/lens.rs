//! Draws things that are measured in centimetres, with y up, onto the screen.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::{self, Painter, Pos2, Shape, Stroke, vec2};

use crate::ai::{
    overlay::palette::{self, Tint},
    world::{CELL, Grid},
};

pub(in crate::game::lab) struct Lens {
    pub(in crate::game::lab) painter: Painter,
    /// The part of the world that is shown.
    pub(in crate::game::lab) area: Rect,
    centre: Pos2,
    /// Points on the screen for each centimetre.
    scale: f32,
}

impl Lens {
    /// Shows all of `area`, as large as fits in the middle of `frame`.
    pub(in crate::game::lab) fn fit(painter: Painter, area: Rect, frame: egui::Rect) -> Self {
        let scale = (frame.width() / area.width()).min(frame.height() / area.height()).max(1e-3);
        Self { painter, area, centre: frame.center(), scale }
    }

    pub(in crate::game::lab) fn to_screen(&self, point: Vec2) -> Pos2 {
        let offset = (point - self.area.center()) * self.scale;
        self.centre + vec2(offset.x, -offset.y)
    }

    pub(in crate::game::lab) fn to_world(&self, point: Pos2) -> Vec2 {
        let offset = (point - self.centre) / self.scale;
        self.area.center() + Vec2::new(offset.x, -offset.y)
    }

    pub(in crate::game::lab) fn length(&self, centimetres: f32) -> f32 {
        centimetres * self.scale
    }

    pub(in crate::game::lab) fn rect(&self, area: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.to_screen(area.min), self.to_screen(area.max))
    }

    pub(in crate::game::lab) fn cell(&self, cell: IVec2) -> egui::Rect {
        self.rect(Rect::from_center_size(Grid::centre(cell), Vec2::splat(CELL)))
    }

    /// Segment by segment, because egui's joins spike where a path doubles back.
    pub(in crate::game::lab) fn path(&self, points: impl IntoIterator<Item = Vec2>, width: f32, tint: Tint) {
        let points: Vec<Pos2> = points.into_iter().map(|point| self.to_screen(point)).collect();
        let stroke = Stroke::new(width, tint);
        self.painter.extend(points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], stroke)));
    }

    pub(in crate::game::lab) fn dashes(&self, from: Vec2, to: Vec2, tint: Tint) {
        let ends = [self.to_screen(from), self.to_screen(to)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, tint), 6.0, 5.0));
    }

    pub(in crate::game::lab) fn arrow(&self, from: Vec2, to: Vec2, width: f32, tint: Tint) {
        arrow(&self.painter, self.to_screen(from), self.to_screen(to), width, tint);
    }

    pub(in crate::game::lab) fn ring(&self, centre: Vec2, radius: f32, width: f32, tint: Tint) {
        self.painter.circle_stroke(self.to_screen(centre), self.length(radius), Stroke::new(width, tint));
    }

    pub(in crate::game::lab) fn dashed_ring(&self, centre: Vec2, radius: f32, tint: Tint) {
        const DASHES: u32 = 40;
        let point = |dashes: f32| centre + Vec2::from_angle(TAU * dashes / DASHES as f32) * radius;
        (0..DASHES).for_each(|dash| self.path([point(dash as f32), point(dash as f32 + 0.5)], 2.0, tint));
    }

    /// A glowing disc. Its radius is in points, so that it reads at any scale.
    pub(in crate::game::lab) fn token(&self, centre: Vec2, radius: f32, tint: Tint) {
        let centre = self.to_screen(centre);
        self.painter.circle_filled(centre, radius * 1.8, tint.faded(0.16));
        self.painter.circle(centre, radius, tint, Stroke::new(1.5, palette::NIGHT));
    }

    /// Fills a shape of which every edge can be seen from `hub`, fading toward the rim.
    pub(in crate::game::lab) fn fan(&self, hub: Vec2, rim: &[Vec2], tint: Tint) {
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
pub(in crate::game::lab) fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, tint: Tint) {
    let length = from.distance(to);
    if length < 1.0 {
        return;
    }
    let head = (to - from) / length * (4.0 + 2.5 * width).min(length);
    let (neck, wing) = (to - head, head.rot90() * 0.45);
    painter.line_segment([from, neck], Stroke::new(width, tint));
    painter.add(Shape::convex_polygon(vec![to, neck - wing, neck + wing], tint, Stroke::NONE));
}
