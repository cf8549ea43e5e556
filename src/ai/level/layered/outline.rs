//! A shape as a list of points, in cells.

use std::f64::consts::TAU;

use bevy::math::{DAffine2, DVec2};

use super::{Shape, frame::Frame};
use crate::ai::world::{MOST_POINTS, Obstacle};

/// Keeps a round shape within a ten-thousandth of its radius.
const ROUND_POINTS: u32 = 256;

/// As an obstacle it keeps one in so many of those, and a line is twice so many centimetres thick.
const THINNED: usize = 8;
const LINE_RADIUS: f32 = 5.0;
/// A corner this near a grid line is on it, in cells.
const ON_LINE: f64 = 0.01;

pub(super) struct Outline {
    /// Never empty.
    pub points: Vec<DVec2>,
    pub closed: bool,
    is_round: bool,
}

impl Outline {
    /// `None` for points, text and boxes of no size, which cover nothing.
    pub(super) fn of(shape: &Shape, size: DVec2, to_cells: DAffine2) -> Option<Self> {
        let points: Vec<DVec2> = match shape {
            _ if !shape.covers_something(size) => return None,
            Shape::Ellipse => rounded(size, size / 2.0),
            Shape::Capsule => rounded(size, DVec2::splat(size.min_element() / 2.0)),
            Shape::Polygon(points) | Shape::Polyline(points) => points.to_vec(),
            _ => vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
        };
        let points = points.into_iter().map(|point| to_cells.transform_point2(point)).collect();
        Some(Self {
            points,
            closed: !matches!(shape, Shape::Polyline(_)),
            is_round: matches!(shape, Shape::Ellipse | Shape::Capsule),
        })
    }

    /// The box that `to_cells` makes of the unit square.
    pub(super) fn of_box(to_cells: DAffine2) -> Self {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        Self { points: corners.map(|corner| to_cells.transform_point2(corner)).into(), closed: true, is_round: false }
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().copied().zip(ends.copied())
    }

    /// Whether each side runs along a grid line.
    pub(super) fn is_whole_cells(&self) -> bool {
        let is_on_line = |(a, b): (DVec2, DVec2)| {
            (a - a.round()).abs().max_element() < ON_LINE && (a.round() - b.round()).abs().min_element() == 0.0
        };
        self.closed && self.signed_area().abs() > 0.5 && self.edges().all(is_on_line)
    }

    /// In centimetres. A line gives one for each of its stretches.
    pub(super) fn obstacles(&self, frame: Frame, radius: Option<f32>) -> Vec<Obstacle> {
        let ((least, most), step) = (self.bounds(), if self.is_round { THINNED } else { 1 });
        let (middle, first) = (frame.to_world(least.midpoint(most)), frame.to_world(self.points[0]));
        let points: Vec<_> = self.points.iter().step_by(step).map(|&point| frame.to_world(point)).collect();
        if self.is_round && points.iter().all(|point| (point.distance(middle) - first.distance(middle)).abs() < 0.5) {
            vec![Obstacle::new([middle], first.distance(middle) + radius.unwrap_or(0.0))]
        } else if self.closed && (3..=MOST_POINTS).contains(&points.len()) {
            vec![Obstacle::new(points, radius.unwrap_or(0.0))]
        } else {
            let wall = |(a, b)| Obstacle::new([a, b].map(|end| frame.to_world(end)), radius.unwrap_or(LINE_RADIUS));
            self.edges().map(wall).collect()
        }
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

/// A box whose corners are quarters of an ellipse with these radii.
fn rounded(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    let point = |step: u32| {
        let (sin, cos) = libm::sincos(TAU * (f64::from(step) + 0.5) / f64::from(ROUND_POINTS));
        let outward = DVec2::new(cos, sin);
        size / 2.0 + outward * radii + outward.signum() * (size / 2.0 - radii)
    };
    (0..ROUND_POINTS).map(point).collect()
}
