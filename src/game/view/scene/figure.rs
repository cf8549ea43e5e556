//! How one creature is drawn: its size, gait, flinch and shadow.

use bevy::prelude::*;

use super::quads::Quads;
use crate::{
    ai::world::Kind,
    game::{rules::FoeKind, view::atlas::Slot},
};

/// The side of the sprite of a body of ordinary radius, and that radius, in centimetres.
pub(super) const USUAL_SIDE: f32 = 125.0;
const USUAL_RADIUS: f32 = 20.0;
const BOSS_SCALE: f32 = 1.5;
/// How far below a slot's middle the feet are, and below the body's centre, as shares of its side.
const FEET_IN_SLOT: f32 = 44.0 / 128.0;
const FEET_BELOW_CENTRE: f32 = 0.15;
const STEPS_PER_SECOND: f32 = 6.5;

/// Sprites grow more slowly than bodies, so that small kinds stay readable.
pub(super) fn side_of(kind: &Kind) -> f32 {
    USUAL_SIDE * (kind.radius / USUAL_RADIUS).powf(0.75) * if FoeKind::of(kind).boss { BOSS_SCALE } else { 1.0 }
}

#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) slot: Slot,
    /// The body's centre.
    pub(super) at: Vec2,
    pub(super) side: f32,
    pub(super) faces_left: bool,
    pub(super) is_walking: bool,
    /// The time by its own clock, so that a crowd is out of step.
    pub(super) seconds: f32,
    /// 1 as it is hit, falling to 0.
    pub(super) flinch: f32,
    pub(super) tint: LinearRgba,
}

impl Figure {
    pub(super) fn standing(slot: Slot, at: Vec2, side: f32, seconds: f32) -> Self {
        Self { slot, at, side, faces_left: false, is_walking: false, seconds, flinch: 0.0, tint: LinearRgba::WHITE }
    }

    pub(super) fn feet(&self) -> Vec2 {
        self.at - Vec2::Y * self.side * FEET_BELOW_CENTRE
    }

    pub(super) fn head(&self) -> Vec2 {
        self.feet() + Vec2::Y * self.side * 0.8
    }

    fn paint(&self, quads: &mut Quads) {
        let steps = self.seconds * STEPS_PER_SECOND;
        let (frame, stride) =
            if self.is_walking { (steps as u32 % 2, (steps * std::f32::consts::PI).sin()) } else { (0, 0.0) };
        let stretch = 0.02 * (self.seconds * 3.0).sin() - 0.16 * self.flinch;
        let forward = if self.faces_left { -1.0 } else { 1.0 };
        let size = self.side * Vec2::new(forward * (1.0 - stretch), 1.0 + stretch);
        // It rocks as it walks, and reels back from a hit.
        let heading = Vec2::from_angle(0.05 * stride + 0.25 * self.flinch * forward);
        let centre = self.feet() + heading.perp() * size.y * (FEET_IN_SLOT + 0.035 * stride.abs());
        // A tint far above 1 burns all but the outline to white.
        let glare = 1.0 + 24.0 * self.flinch * self.flinch;
        quads.turned(self.slot.variant(frame), centre, size, heading, (self.tint * glare).with_alpha(self.tint.alpha));
    }
}

/// Shadows first, then bodies from the back to the front.
pub(super) fn paint_figures(figures: &mut [Figure], quads: &mut Quads) {
    figures.sort_unstable_by(|a, b| b.feet().y.total_cmp(&a.feet().y));
    let shadow = Slot::named("shadow");
    for figure in figures.iter() {
        quads.sprite(shadow, figure.feet(), figure.side * 0.8, LinearRgba::BLACK.with_alpha(0.6));
    }
    figures.iter().for_each(|figure| figure.paint(quads));
}
