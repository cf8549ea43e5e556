//! An arena of ruins drawn from a seed.
//!
//! Each ruin encloses no floor and has a lane all round it, so the arena is connected by
//! construction and every ruin is a loop to run round. Only 32-bit integers are drawn, so a seed
//! gives the same arena on every platform.

use bevy::math::{IRect, IVec2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::ai::world::Grid;

const SIZE: IVec2 = IVec2::new(80, 56);
/// The least floor between two ruins, in cells.
const LANE: i32 = 3;
/// Half the size of the open ground round the start, without its lane.
const CLEARING: IVec2 = IVec2::new(3, 2);
/// How many spots a ruin tries before it is left out.
const TRIES: u32 = 40;

/// Some wall cells, within a box that starts at the origin.
struct Ruin {
    size: IVec2,
    walls: Vec<IVec2>,
}

type Design = fn(&mut ChaCha8Rng) -> Ruin;

/// How many of each ruin to try. Large ones go first, while there is room.
const PLAN: [(Design, u32); 5] = [(hall, 6), (colonnade, 3), (corner, 7), (screen, 8), (pillar, 22)];

/// The arena and the start's cell.
pub(super) fn generate(seed: u32) -> (Grid, IVec2) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed.into());
    let start = SIZE / 2;
    let mut taken = vec![IRect::from_center_half_size(start, CLEARING)];
    let mut walls = [[false; SIZE.x as usize]; SIZE.y as usize];
    for (design, count) in PLAN {
        for _ in 0..count {
            let ruin = design(rng);
            let Some(plot) = find_plot(rng, ruin.size, &taken) else { continue };
            taken.push(plot);
            for cell in ruin.walls.iter().map(|&cell| plot.min + cell) {
                walls[cell.y as usize][cell.x as usize] = true;
            }
        }
    }
    let (width, height) = (SIZE.x as u32, SIZE.y as u32);
    let on_rim = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
    (Grid::from_fn(width, height, |x, y| on_rim(x, y) || walls[y as usize][x as usize]), start)
}

fn find_plot(rng: &mut ChaCha8Rng, size: IVec2, taken: &[IRect]) -> Option<IRect> {
    let margin = 1 + LANE;
    let last = SIZE - size - margin;
    (0..TRIES)
        .map(|_| IVec2::new(rng.gen_range(margin..=last.x), rng.gen_range(margin..=last.y)))
        .map(|corner| IRect::from_corners(corner, corner + size))
        .find(|plot| taken.iter().all(|other| other.inflate(LANE).intersect(*plot).is_empty()))
}

impl Ruin {
    fn from_fn(width: i32, height: i32, is_wall: impl Fn(i32, i32) -> bool) -> Self {
        let cells = (0..width * height).map(|index| IVec2::new(index % width, index / width));
        Self { size: IVec2::new(width, height), walls: cells.filter(|cell| is_wall(cell.x, cell.y)).collect() }
    }
}

/// A room with doors in three or four sides, so that it is never a trap.
fn hall(rng: &mut ChaCha8Rng) -> Ruin {
    let (width, height) = (rng.gen_range(10..=16), rng.gen_range(8..=12));
    let mut doors = [width, width, height, height].map(|side| {
        let span = rng.gen_range(2..=3);
        let from = rng.gen_range(2..=side - 2 - span);
        from..from + span
    });
    if let Some(door) = doors.get_mut(rng.gen_range(0..6u32) as usize) {
        *door = 0..0;
    }
    Ruin::from_fn(width, height, |x, y| {
        let sides = [(y == 0, x), (y == height - 1, x), (x == 0, y), (x == width - 1, y)];
        sides.iter().zip(&doors).any(|((on_side, along), door)| *on_side && !door.contains(along))
    })
}

fn colonnade(rng: &mut ChaCha8Rng) -> Ruin {
    let length = 3 * rng.gen_range(2..=4) + 1;
    let (width, height) = if rng.gen_ratio(1, 2) { (length, 4) } else { (4, length) };
    Ruin::from_fn(width, height, |x, y| x % 3 == 0 && y % 3 == 0)
}

fn corner(rng: &mut ChaCha8Rng) -> Ruin {
    let (width, height) = (rng.gen_range(4..=7), rng.gen_range(3..=6));
    let (column, row) = (rng.gen_range(0..=1) * (width - 1), rng.gen_range(0..=1) * (height - 1));
    Ruin::from_fn(width, height, |x, y| x == column || y == row)
}

/// A straight wall to break sight behind.
fn screen(rng: &mut ChaCha8Rng) -> Ruin {
    let length = rng.gen_range(4..=8);
    let (width, height) = if rng.gen_ratio(1, 2) { (length, 1) } else { (1, length) };
    Ruin::from_fn(width, height, |_, _| true)
}

fn pillar(rng: &mut ChaCha8Rng) -> Ruin {
    let side = rng.gen_range(1..=2);
    Ruin::from_fn(side, side, |_, _| true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::world::Regions;

    #[test]
    fn every_arena_is_connected_and_has_cover_and_an_open_start() {
        for seed in (0..100).chain([u32::MAX]) {
            let (grid, start) = generate(seed);
            let sizes = Regions::of(&grid).sizes;
            assert_eq!(sizes.len(), 1, "seed {seed}");
            let cover = (SIZE - 2).element_product() - sizes[0] as i32;
            assert!(cover > 150, "seed {seed} has {cover} cells of cover");
            assert!(grid.cells().all(|cell| cell.distance_squared(start) > 16 || !grid.is_wall(cell)), "seed {seed}");
        }
    }

    #[test]
    fn the_seed_alone_decides_the_arena() {
        assert_eq!(generate(7), generate(7));
        assert_ne!(generate(7), generate(8));
    }
}
