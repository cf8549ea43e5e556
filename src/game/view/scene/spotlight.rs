//! Draws the lab's selected enemy clear of the crowd round it.

use bevy::prelude::*;

use super::{
    figure::{Figure, paint_figures},
    quads::Quads,
};
use crate::game::view::palette::{EDGE, INK};

/// The radius within which neighbours are veiled, and at which the veil has faded, in sides of the sprite.
const VEILED: f32 = 0.55;
const FADED: f32 = 1.1;

/// Call it after the rest of the crowd.
pub(super) fn paint(figure: Figure, quads: &mut Quads) {
    let (middle, veil) = (figure.feet().midpoint(figure.head()), INK.mix(&EDGE, 0.5));
    let [hub, rim, edge] = [(0.0, 0.92), (VEILED, 0.88), (FADED, 0.0)]
        .map(|(radius, opacity)| (Vec2::splat(figure.side * radius), veil.with_alpha(opacity)));
    quads.band(middle, hub, rim);
    quads.band(middle, rim, edge);
    paint_figures(&mut [figure], quads);
}
