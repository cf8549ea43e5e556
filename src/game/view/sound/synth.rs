//! A small synthesiser. Every sound in the game is a sum of these notes.

use std::f32::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Samples a second.
pub(super) const RATE: u32 = 44_100;
/// The shortest rise, in seconds. Any quicker would click.
const SHARP: f32 = 0.003;

#[derive(Clone, Copy)]
pub(super) enum Wave {
    Sine,
    /// The first few harmonics of a sawtooth.
    Reed,
    /// A fundamental with the overtones of struck metal.
    Bell,
    /// The pitch is where a low-pass filter cuts it.
    Noise,
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    wave: Wave,
    /// In hertz. It glides from the first to the second.
    pitch: [f32; 2],
    seconds: f32,
    gain: f32,
    start: f32,
    rise: f32,
}

impl Wave {
    pub(super) const fn note(self, pitch: f32, seconds: f32, gain: f32) -> Note {
        Note { wave: self, pitch: [pitch; 2], seconds, gain, start: 0.0, rise: SHARP }
    }
}

impl Note {
    pub(super) const fn to(self, pitch: f32) -> Self {
        Self { pitch: [self.pitch[0], pitch], ..self }
    }

    pub(super) const fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    pub(super) const fn swelling(self, rise: f32) -> Self {
        Self { rise, ..self }
    }

    pub(super) fn end(&self) -> f32 {
        self.start + self.seconds
    }
}

/// A note that runs past the end comes in again at the start, so that a loop has no seam.
pub(super) fn render(notes: &[Note], seconds: f32) -> Vec<f32> {
    let samples = |seconds: f32| (seconds * RATE as f32) as usize;
    let (mut track, mut rng) = (vec![0.0; samples(seconds) + 1], ChaCha8Rng::seed_from_u64(0));
    for note in notes {
        let (count, length) = (samples(note.seconds), track.len());
        let glide = (note.pitch[1] / note.pitch[0]).powf(1.0 / count as f32);
        let (mut step, mut phase, mut filtered) = (TAU * note.pitch[0] / RATE as f32, 0.0_f32, 0.0);
        for index in 0..count {
            let time = index as f32 / RATE as f32;
            let left = ((note.seconds - time) / (note.seconds - note.rise)).min(1.0);
            let sample = match note.wave {
                Wave::Sine => phase.sin(),
                Wave::Reed => {
                    let (sine, cosine) = phase.sin_cos();
                    // sin x + sin 2x / 2 + sin 3x / 3 + sin 4x / 4
                    0.6 * sine * (2.0 / 3.0 + cosine * cosine * (4.0 / 3.0 + 2.0 * cosine))
                }
                Wave::Bell => 0.6 * phase.sin() + left * (0.3 * (phase * 2.75).sin() + 0.15 * (phase * 5.25).sin()),
                Wave::Noise => {
                    filtered += (rng.gen_range(-1.0..1.0) - filtered) * step.min(1.0);
                    filtered / step.min(1.0).sqrt()
                }
            };
            track[(samples(note.start) + index) % length] += sample * note.gain * (time / note.rise).min(left * left);
            // The overtones are in quarters, so they repeat after four turns.
            (phase, step) = ((phase + step) % (4.0 * TAU), step * glide);
        }
    }
    track
}
