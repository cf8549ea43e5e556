//! Which cells a shape covers.

use bevy::math::{DVec2, IVec2};

use super::{frame::Frame, outline::Outline};
use crate::ai::world::{CellKind, Grid, MOST_OBSTACLES, Obstacle, SIDES};

/// Less than this, in cells, is rounding and not overlap.
const SLACK: f64 = 1e-4;
/// A line this near a cell's side, in cells, was meant to be on it.
const SNAP: f64 = 0.1;
/// The most points, crossings and cells that one map's shapes may visit: about a second's work.
const MAX_WORK: usize = 1 << 29;

/// What a tile or a shape makes of a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint {
    pub kind: CellKind,
    /// Whether the map's own art shows it.
    pub is_drawn: bool,
}

impl Paint {
    /// Walls stand on any ground, and doors, windows and the like are set into walls. Among equals the upper layer wins.
    fn cover(&mut self, above: Self) {
        let rank = |kind| if is_set_into_walls(kind) { 2 } else { u8::from(kind == CellKind::Wall) };
        if rank(above.kind) >= rank(self.kind) {
            *self = above;
        }
    }
}

pub(super) fn is_set_into_walls(kind: CellKind) -> bool {
    matches!(kind, CellKind::Door | CellKind::OpenDoor | CellKind::WeakWall | CellKind::Window | CellKind::Pit)
}

/// The cells painted so far, with y down.
pub(super) struct Raster {
    frame: Frame,
    /// Row by row from the bottom, as a grid has them.
    cells: Vec<Paint>,
    /// The cells on either side of each piece of a wall line that runs between two.
    borders: Vec<[IVec2; 2]>,
    work: usize,
    /// The walls that are kept exact, if any are.
    pub(super) obstacles: Option<Vec<Obstacle>>,
}

impl Raster {
    pub(super) fn new(frame: Frame, has_exact_shapes: bool) -> Self {
        let cells = vec![Paint::default(); frame.size.element_product() as usize];
        Self { frame, cells, borders: Vec::new(), work: 0, obstacles: has_exact_shapes.then(Vec::new) }
    }

    /// The grid, and for each of its cells whether the map's own art shows what it is.
    pub(super) fn finish(mut self) -> (Grid, Vec<bool>) {
        // A line that only traces the edge of a wall, or of the map, takes no floor.
        for sides in std::mem::take(&mut self.borders) {
            if sides.iter().all(|&cell| self.index(cell).is_some_and(|index| self.cells[index].kind != CellKind::Wall))
            {
                self.paint_cell(sides[0], Paint { kind: CellKind::Wall, is_drawn: false });
            }
        }
        let size = self.frame.size.as_uvec2();
        let grid = Grid::from_kinds(size.x, size.y, |x, y| self.cells[(y * size.x + x) as usize].kind);
        (grid, self.cells.iter().map(|paint| paint.is_drawn).collect())
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let (cell, size) = (cell.saturating_sub(self.frame.corner), self.frame.size);
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
        is_inside.then(|| ((size.y - 1 - cell.y) * size.x + cell.x) as usize)
    }

    pub(super) fn paint_cell(&mut self, cell: IVec2, paint: Paint) {
        if let Some(index) = self.index(cell) {
            self.cells[index].cover(paint);
        }
    }

    /// Paints the cells whose centres the shape covers and, if it is thin enough to slip between
    /// centres, every cell that it passes through.
    pub(super) fn paint_shape(&mut self, shape: &Outline, paint: Paint) -> Result<(), String> {
        if let Some(obstacles) =
            self.obstacles.as_mut().filter(|_| paint.kind == CellKind::Wall && !shape.is_whole_cells())
        {
            obstacles.extend(shape.obstacles(self.frame, None));
            return match obstacles.len() {
                ..=MOST_OBSTACLES => Ok(()),
                _ => Err(format!("the shapes pass the limit of {MOST_OBSTACLES} obstacles; leave out --exact-shapes")),
            };
        }
        let covers_a_centre = shape.closed && self.fill(shape, paint);
        let (area, (least, most)) = (shape.signed_area(), shape.bounds());
        // A wall drawn freehand is often a little under a cell thick. If it is upright, the
        // centres that it covers leave no gap, and its edges would only double it.
        let upright = area.abs() > 0.75 * (most - least).element_product();
        if !covers_a_centre || shape.thickness() < if upright { 0.5 } else { 1.0 - 10.0 * SLACK } {
            let inward = if area.abs() < SLACK * SLACK { 0.0 } else { area.signum() };
            for (from, to) in shape.edges() {
                self.trace(from, to, inward, paint);
            }
        }
        self.work += 32 * shape.points.len();
        if self.work > MAX_WORK {
            Err("the shapes are too many and too large; paint walls and terrain as tiles".into())
        } else {
            Ok(())
        }
    }

    /// Gives whether any centre was covered.
    fn fill(&mut self, shape: &Outline, paint: Paint) -> bool {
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
                let run =
                    &mut self.cells[(size.y as usize - 1 - row) * size.x as usize..][centres_between(enter, leave, 0)];
                run.iter_mut().for_each(|cell| cell.cover(paint));
                self.work += run.len() / 2;
                covered |= !run.is_empty();
            }
        }
        covered
    }

    /// Paints the cells along a segment. One that runs on a grid line paints the `inward` side
    /// (1 or -1, as [`Outline::signed_area`]) or, given 0, the cells below or to its right.
    fn trace(&mut self, from: DVec2, to: DVec2, inward: f64, paint: Paint) {
        let (corner, size, step) = (self.frame.corner.as_dvec2(), self.frame.size.as_dvec2(), to - from);
        let mut cuts = vec![0.0, 1.0];
        for axis in (0..2).filter(|&axis| step[axis] != 0.0) {
            let first = from[axis].min(to[axis]).max(corner[axis]).ceil() as i64;
            let last = from[axis].max(to[axis]).min(corner[axis] + size[axis]).floor() as i64;
            cuts.extend((first..=last).map(|line| (line as f64 - from[axis]) / step[axis]));
        }
        cuts.sort_by(f64::total_cmp);
        self.work += 32 * cuts.len();
        let nudge = if inward == 0.0 { DVec2::ONE } else { step.normalize_or_zero().perp() * inward } * SLACK;
        for piece in cuts.windows(2).filter(|piece| (piece[1] - piece[0]) * step.length() > 4.0 * SLACK) {
            let ends = [piece[0], piece[1]].map(|along| from + step * along);
            let cell = (ends[0].midpoint(ends[1]) + nudge).floor().as_ivec2();
            match side_followed(cell, ends).filter(|_| inward == 0.0 && paint.kind == CellKind::Wall) {
                Some(side) => self.borders.push([cell, cell.saturating_add(side)]),
                None => self.paint_cell(cell, paint),
            }
        }
    }
}

/// The side of a cell that a piece of line in it runs along, if it does.
fn side_followed(cell: IVec2, ends: [DVec2; 2]) -> Option<IVec2> {
    let (centre, run) = (cell.as_dvec2() + 0.5, ends[1] - ends[0]);
    SIDES.into_iter().find(|side| {
        let outward = side.as_dvec2();
        run.dot(outward).abs() < run.perp_dot(outward).abs()
            && ends.iter().all(|&end| (end - centre).dot(outward) > 0.5 - SNAP)
    })
}
