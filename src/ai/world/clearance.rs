//! The size classes of bodies.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CELL, CellKind, Grid};

const HALF_CELL: u16 = CELL as u16 / 2;
/// Set in the class of a body that flies.
const FLIES: u16 = 1 << 15;
/// Classes are this many centimetres apart.
const STEP: u16 = 5;
/// A gap that a body passes leaves its centre a lane, and a move is cut into steps shorter than the margin.
const MARGINS: [u16; 2] = [10, 45];

/// The largest radius of each class that radii choose from, and its clearance. They are as few as
/// keep every body out of narrower gaps, and at least four fifths of its radius off the walls.
const BY_RADIUS: [(f32, u16); 11] = [
    (25.0, 20),
    (50.0, 40),
    (75.0, 60),
    (100.0, 80),
    (150.0, 120),
    (200.0, 160),
    (250.0, 210),
    (300.0, 260),
    (350.0, 310),
    (400.0, 360),
    (450.0, 410),
];

/// How far walls and obstacles hold a body's centre off, and whether pits do. Bodies of one clearance share a navmesh.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Clearance(u16);

#[derive(Deserialize)]
#[serde(transparent)]
struct Stored(u16);

impl From<Stored> for Clearance {
    fn from(Stored(bits): Stored) -> Self {
        Self::from(bits & !FLIES).flying(bits & FLIES != 0)
    }
}

impl Default for Clearance {
    fn default() -> Self {
        Self::SMALL
    }
}

impl From<u16> for Clearance {
    fn from(centimetres: u16) -> Self {
        Self::of(f32::from(centimetres))
    }
}

impl Clearance {
    /// 20 cm, for radii up to 25.
    pub const SMALL: Self = Self(20);
    pub(crate) const LARGEST_SMALL_RADIUS: f32 = BY_RADIUS[0].0;
    const LARGEST: Self = Self(510);

    /// The class of a body that never passes a gap narrower than itself, and passes every wider one. In centimetres.
    #[inline]
    pub fn for_radius(radius: f32) -> Self {
        Self(BY_RADIUS.iter().find(|(largest, _)| radius <= *largest).map_or(460, |(_, clearance)| *clearance))
    }

    /// The class nearest to a clearance from 20 to 500 cm that passes the same gaps. It is at most 10 cm off.
    pub fn of(centimetres: f32) -> Self {
        let wanted = (centimetres as u16).clamp(Self::SMALL.0, Self::LARGEST.0);
        let margin = ((wanted % HALF_CELL + STEP / 2) / STEP * STEP).clamp(MARGINS[0], MARGINS[1]);
        Self(wanted / HALF_CELL * HALF_CELL + margin)
    }

    /// In centimetres.
    #[inline]
    pub fn cm(self) -> f32 {
        f32::from(self.size())
    }

    #[inline(always)]
    const fn size(self) -> u16 {
        self.0 & !FLIES
    }

    /// For a body that crosses pits, or one that does not.
    #[inline]
    #[must_use]
    pub fn flying(self, flies: bool) -> Self {
        Self(self.size() | (FLIES * u16::from(flies)))
    }

    /// Whether it crosses pits.
    #[inline]
    pub const fn flies(self) -> bool {
        self.0 & FLIES != 0
    }

    /// On a level with no pits, those who fly share the others' routes.
    #[inline]
    pub(crate) fn on(self, grid: &Grid) -> Self {
        self.flying(self.flies() && grid.count(CellKind::Pit) > 0)
    }

    /// A small body that flies if this one does.
    #[inline]
    pub(crate) fn as_small(self) -> Self {
        Self::SMALL.flying(self.flies())
    }

    /// The width of the narrowest gap that it passes, in cells.
    #[inline]
    pub const fn span(self) -> i32 {
        (self.size() / HALF_CELL) as i32 + 1
    }

    /// What is left of it after [`Self::shift`].
    #[inline]
    pub(crate) fn margin(self) -> i32 {
        i32::from(self.size() % HALF_CELL)
    }

    /// How far the middle of a block of `span` cells square is from that of its bottom-left cell, along each axis.
    #[inline]
    pub(crate) fn shift(self) -> i32 {
        i32::from(self.size()) - self.margin()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_radius_passes_just_the_gaps_wider_than_itself_and_overlaps_by_at_most_a_fifth() {
        for radius in (2..=1000).map(|half| half as f32 / 2.0) {
            let clearance = Clearance::for_radius(radius);
            assert!(clearance.cm() >= 0.8 * radius, "{radius}");
            assert_eq!(clearance.cm() == 20.0, radius <= 25.0);
            for gap in (1..12).filter(|&cells| cells as f32 * CELL != 2.0 * radius) {
                assert_eq!(2.0 * clearance.cm() < gap as f32 * CELL, 2.0 * radius < gap as f32 * CELL, "{radius}");
                assert_eq!(clearance.span() <= gap, 2.0 * radius < gap as f32 * CELL, "{radius}");
            }
        }
    }

    #[test]
    fn a_stated_clearance_is_kept_to_ten_centimetres_and_passes_the_same_gaps() {
        for wanted in (20..=500).map(|cm| cm as f32) {
            let clearance = Clearance::of(wanted);
            assert!((clearance.cm() - wanted).abs() <= 10.0);
            assert_eq!(clearance.span(), (2.0 * wanted / CELL) as i32 + 1);
            assert_eq!(Clearance::of(clearance.cm()), clearance);
        }
        assert_eq!([f32::NAN, -1.0, 1e9].map(|cm| Clearance::of(cm).cm()), [20.0, 20.0, 510.0]);
    }
}
