//! Which cells a shape blocks.

use bevy::math::{DVec2, IVec2};

use super::{frame::Frame, outline::Outline};
use crate::grid::Grid;

/// Less than this, in cells, is rounding and not overlap.
const SLACK: f64 = 1e-4;
/// The most points, crossings and cells that one map's shapes may visit: about a second's work.
const MAX_WORK: usize = 1 << 29;

/// The walls found so far, with y down.
pub(super) struct WallRaster {
    frame: Frame,
    walls: Vec<bool>,
    work: usize,
}

impl WallRaster {
    pub(super) fn new(frame: Frame) -> Self {
        Self { frame, walls: vec![false; frame.size.element_product() as usize], work: 0 }
    }

    pub(super) fn into_grid(self) -> Grid {
        let size = self.frame.size.as_uvec2();
        Grid::from_fn(size.x, size.y, |x, y| self.walls[((size.y - 1 - y) * size.x + x) as usize])
    }

    pub(super) fn block_cell(&mut self, cell: IVec2) {
        let cell = cell.saturating_sub(self.frame.corner);
        if cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.frame.size).all() {
            self.walls[(cell.y * self.frame.size.x + cell.x) as usize] = true;
        }
    }

    /// Blocks the cells whose centres the shape covers and, if it is thin enough to slip between
    /// centres, every cell that it passes through.
    pub(super) fn block_shape(&mut self, shape: &Outline) -> Result<(), String> {
        let covers_a_centre = shape.closed && self.fill(shape);
        let (area, (least, most)) = (shape.signed_area(), shape.bounds());
        // A wall drawn freehand is often a little under a cell thick. If it is upright, the
        // centres that it covers leave no gap, and its edges would only double it.
        let upright = area.abs() > 0.75 * (most - least).element_product();
        if !covers_a_centre || shape.thickness() < if upright { 0.5 } else { 1.0 - 10.0 * SLACK } {
            let inward = if area.abs() < SLACK * SLACK { 0.0 } else { area.signum() };
            shape.edges().for_each(|(from, to)| self.trace(from, to, inward));
        }
        self.work += 32 * shape.points.len();
        if self.work > MAX_WORK {
            Err("the wall shapes are too many and too large; paint walls as tiles".into())
        } else {
            Ok(())
        }
    }

    /// Gives whether any centre was covered.
    fn fill(&mut self, shape: &Outline) -> bool {
        let (corner, size) = (self.frame.corner.as_dvec2(), self.frame.size);
        let centres_between = |from: f64, to: f64, axis: usize| {
            let first_after = |at: f64| (at - corner[axis] - 0.5 - SLACK).ceil().clamp(0.0, size[axis].into()) as usize;
            first_after(from)..first_after(to)
        };
        let (least, most) = shape.bounds();
        let mut covered = false;
        for row in centres_between(least.y, most.y, 1) {
            let y = corner.y + row as f64 + 0.5 + SLACK;
            let crossing = |(a, b): (DVec2, DVec2)| {
                ((a.y <= y) != (b.y <= y)).then(|| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
            };
            let mut crossings: Vec<f64> = shape.edges().filter_map(crossing).collect();
            crossings.sort_by(f64::total_cmp);
            self.work += shape.points.len() + 32 * crossings.len();
            for &[enter, leave] in crossings.as_chunks().0 {
                let run = &mut self.walls[row * size.x as usize..][centres_between(enter, leave, 0)];
                run.fill(true);
                covered |= !run.is_empty();
            }
        }
        covered
    }

    /// Blocks the cells along a segment. One that runs on a grid line blocks the `inward` side
    /// (1 or -1, as [`Outline::signed_area`]) or, given 0, the cells below or to its right.
    fn trace(&mut self, from: DVec2, to: DVec2, inward: f64) {
        let (corner, size, step) = (self.frame.corner.as_dvec2(), self.frame.size.as_dvec2(), to - from);
        let mut cuts = vec![0.0, 1.0];
        for axis in (0..2).filter(|&axis| step[axis] != 0.0) {
            let first = from[axis].min(to[axis]).max(corner[axis]).ceil() as i64;
            let last = from[axis].max(to[axis]).min(corner[axis] + size[axis]).floor() as i64;
            cuts.extend((first..=last).map(|line| (line as f64 - from[axis]) / step[axis]));
        }
        cuts.sort_by(f64::total_cmp);
        self.work += 16 * cuts.len();
        let nudge = if inward == 0.0 { DVec2::ONE } else { step.normalize_or_zero().perp() * inward } * SLACK;
        for piece in cuts.windows(2).filter(|piece| (piece[1] - piece[0]) * step.length() > 4.0 * SLACK) {
            self.block_cell((from + step * (piece[0] + piece[1]) / 2.0 + nudge).floor().as_ivec2());
        }
    }
}
