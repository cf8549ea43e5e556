//! Eight numbers at once, in the widest registers that the processor has.
//!
//! Only operations that every processor rounds alike are used on them: never a fused multiply-add or
//! an approximate reciprocal. Functions that take them are always inlined, or they would lose those registers.

use std::ops::{Add, Mul, Sub};

use bevy::math::Vec2;
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};

pub(crate) const LANES: usize = 8;

pub(crate) type Floats<S> = f32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

/// The value where the mask is set, and 0 elsewhere.
#[inline(always)]
pub(crate) fn only_if<S: Simd>(mask: Mask<S>, value: Floats<S>) -> Floats<S> {
    mask.select(value, Floats::splat(value.simd, 0.0))
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Eight rows of four, as four columns.
#[inline(always)]
pub(crate) fn columns<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: [[f32; 4]; LANES]) -> [Floats<S>; 4] {
    let (ab_even, ab_odd) = joined(simd, a, b).deinterleave(joined(simd, c, d));
    let (ef_even, ef_odd) = joined(simd, e, f).deinterleave(joined(simd, g, h));
    let ((first, third), (second, fourth)) = (ab_even.deinterleave(ef_even), ab_odd.deinterleave(ef_odd));
    [first, second, third, fourth]
}

#[inline(always)]
fn joined<S: Simd>(simd: S, low: [f32; 4], high: [f32; 4]) -> Floats<S> {
    f32x4::load_array(simd, low).combine(f32x4::load_array(simd, high))
}

/// Eight `Vec2`s.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub(crate) x: Floats<S>,
    pub(crate) y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, vector: Vec2) -> Self {
        Self { x: Floats::splat(simd, vector.x), y: Floats::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub(crate) fn from_array(simd: S, vectors: &[Vec2; LANES]) -> Self {
        Self { x: Floats::from_fn(simd, |lane| vectors[lane].x), y: Floats::from_fn(simd, |lane| vectors[lane].y) }
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [Vec2; LANES] {
        let (x, y) = (self.x.to_array(), self.y.to_array());
        std::array::from_fn(|lane| Vec2::new(x[lane], y[lane]))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    /// Turned a right angle to the left.
    #[inline(always)]
    pub(crate) fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// Zero where the mask is not set.
    #[inline(always)]
    pub(crate) fn only_if(self, mask: Mask<S>) -> Self {
        Self { x: only_if(mask, self.x), y: only_if(mask, self.y) }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
