//! A Tiled shape as a list of points, in cells.

use std::f64::consts::TAU;

use bevy::math::{DAffine2, DVec2};
use tiled::ObjectShape;

/// Keeps an ellipse within a ten-thousandth of its radius.
const ELLIPSE_POINTS: u32 = 256;

pub(super) struct Outline {
    /// Never empty.
    pub points: Vec<DVec2>,
    pub closed: bool,
}

impl Outline {
    /// `None` for points, text and boxes of no size, which cover nothing.
    pub(super) fn of(shape: &ObjectShape, to_cells: DAffine2) -> Option<Self> {
        let vector = |x: f32, y: f32| DVec2::new(x.into(), y.into());
        let points: Vec<DVec2> = match *shape {
            ObjectShape::Point(..) | ObjectShape::Text { .. } => return None,
            ObjectShape::Rect { width: 0.0, height: 0.0 } | ObjectShape::Ellipse { width: 0.0, height: 0.0 } => {
                return None;
            }
            ObjectShape::Rect { width, height } => {
                vec![DVec2::ZERO, vector(width, 0.0), vector(width, height), vector(0.0, height)]
            }
            ObjectShape::Ellipse { width, height } => (0..ELLIPSE_POINTS)
                .map(|step| libm::sincos(TAU * f64::from(step) / f64::from(ELLIPSE_POINTS)))
                .map(|(sin, cos)| (DVec2::new(cos, sin) + 1.0) * vector(width, height) / 2.0)
                .collect(),
            ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => {
                points.iter().map(|&(x, y)| vector(x, y)).collect()
            }
        };
        let points: Vec<DVec2> = points.into_iter().map(|point| to_cells.transform_point2(point)).collect();
        (!points.is_empty()).then_some(Self { points, closed: !matches!(shape, ObjectShape::Polyline { .. }) })
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().copied().zip(ends.copied())
    }

    /// The least and greatest coordinates.
    pub(super) fn bounds(&self) -> (DVec2, DVec2) {
        let nothing = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        self.points.iter().fold(nothing, |(least, most), &point| (least.min(point), most.max(point)))
    }

    /// Positive when the inside lies on the `perp` side of each edge.
    pub(super) fn signed_area(&self) -> f64 {
        let first = self.points[0];
        if self.closed { self.edges().map(|(a, b)| (a - first).perp_dot(b - first)).sum::<f64>() / 2.0 } else { 0.0 }
    }

    /// How wide the shape is at its narrowest or, if it bends, on average.
    pub(super) fn thickness(&self) -> f64 {
        let area = self.signed_area();
        let sides = self.edges().map(|(a, b)| b - a);
        let mut corners = sides.clone().zip(sides.clone().cycle().skip(1));
        if !self.closed {
            0.0
        } else if corners.all(|(into, out)| into.perp_dot(out) * area >= 0.0) {
            let width_across = |(a, b): (DVec2, DVec2)| {
                let along = (b - a).try_normalize()?;
                self.points.iter().map(|&point| along.perp_dot(point - a).abs()).reduce(f64::max)
            };
            // A sample of the edges is plenty for a round shape.
            let sample = self.edges().step_by(self.points.len().div_ceil(16));
            sample.filter_map(width_across).reduce(f64::min).unwrap_or(0.0)
        } else {
            // The short side of the rectangle with the same area and perimeter.
            let half = sides.map(DVec2::length).sum::<f64>() / 2.0;
            (half - (half * half - 4.0 * area.abs()).max(0.0).sqrt()) / 2.0
        }
    }
}
