//! Short-lived shapes. Each is a function of its age, so they slow and stop with the game.

use bevy::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Canvas, Moment, quads::Quads};
use crate::game::view::{atlas::Slot, palette::ICE};

/// Past this many in the air, or on the floor, the oldest go.
const MAX_AIRBORNE: usize = 900;
const MAX_STAINS: usize = 160;

pub(super) enum Shape {
    /// It goes from the first side to the second, in centimetres.
    Sprite {
        slot: Slot,
        sides: [f32; 2],
        heading: Vec2,
    },
    /// It spreads out to `radius`.
    Wave {
        radius: f32,
        width: f32,
    },
    /// A stroke of lightning.
    Bolt {
        to: Vec2,
    },
    Number {
        value: u32,
        side: f32,
    },
}

pub(super) struct Particle {
    pub(super) shape: Shape,
    pub(super) at: Vec2,
    /// How far it moves in its life.
    pub(super) drift: Vec2,
    pub(super) tint: Color,
    /// In game seconds.
    pub(super) born: f32,
    pub(super) life: f32,
}

#[derive(Resource)]
pub(super) struct Particles {
    pub(super) airborne: Vec<Particle>,
    pub(super) stains: Vec<Particle>,
    /// A stream of its own, so that what is drawn never shifts the rules.
    pub(super) rng: ChaCha8Rng,
}

impl Default for Particles {
    fn default() -> Self {
        Self { airborne: Vec::new(), stains: Vec::new(), rng: ChaCha8Rng::seed_from_u64(0) }
    }
}

pub(super) fn paint_stains(mut canvas: ResMut<Canvas>, mut particles: ResMut<Particles>, moment: Res<Moment>) {
    paint_living(&mut particles.stains, MAX_STAINS, moment.seconds, &mut canvas);
}

pub(super) fn paint_airborne(mut canvas: ResMut<Canvas>, mut particles: ResMut<Particles>, moment: Res<Moment>) {
    paint_living(&mut particles.airborne, MAX_AIRBORNE, moment.seconds, &mut canvas);
}

fn paint_living(particles: &mut Vec<Particle>, limit: usize, now: f32, quads: &mut Quads) {
    particles.retain(|particle| now < particle.born + particle.life);
    particles.drain(..particles.len().saturating_sub(limit));
    for particle in particles {
        particle.paint(((now - particle.born) / particle.life).max(0.0), quads);
    }
}

impl Particle {
    /// `age` runs from 0 to 1.
    fn paint(&self, age: f32, quads: &mut Quads) {
        let eased = 1.0 - (1.0 - age).powi(3);
        let at = self.at + self.drift * eased;
        let tint = self.tint.with_alpha(self.tint.alpha() * (1.0 - age * age));
        match self.shape {
            Shape::Sprite { slot, sides: [first, last], heading } => {
                quads.turned(slot, at, Vec2::splat(first.lerp(last, age)), heading, tint);
            }
            Shape::Wave { radius, width } => quads.ring(at, radius * (0.3 + 0.7 * eased), width, tint),
            Shape::Bolt { to } => {
                quads.line(at, to, 22.0, [ICE.with_alpha(0.3 * tint.alpha()); 2]);
                quads.line(at, to, 7.0, [tint; 2]);
            }
            Shape::Number { value, side } => quads.lettering(&value.to_string(), at, side * (1.2 - 0.2 * eased), tint),
        }
    }
}
