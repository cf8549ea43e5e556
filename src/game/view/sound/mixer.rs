//! Adds the voices and the music into stereo that never clips.

use bevy::math::FloatExt;

use super::{
    effects::{self, Effect},
    music::{self, LAYERS},
    synth::RATE,
};

const MOST_VOICES: usize = 16;
const MOST_ALIKE: usize = 3;
/// An effect does not start again within this many samples.
const LEAST_GAP: f32 = 0.07 * RATE as f32;
/// How far a layer of music can fade in one sample.
const FADE: f32 = 1.0 / RATE as f32;
/// No sample is louder than this.
const CEILING: f32 = 0.9;

/// What a device plays.
#[derive(Clone, Copy)]
pub(super) struct Format {
    /// Samples a second, in each channel.
    pub(super) rate: u32,
    pub(super) channels: usize,
}

impl Format {
    #[cfg_attr(any(windows, target_os = "macos"), allow(dead_code))]
    pub(super) fn stereo(rate: u32) -> Self {
        Self { rate, channels: 2 }
    }
}

struct Voice {
    effect: Effect,
    /// In samples of its clip.
    position: f32,
    speed: f32,
    /// Left and right.
    gains: [f32; 2],
}

pub(super) struct Mixer {
    clips: Vec<Vec<f32>>,
    voices: Vec<Voice>,
    layers: [Vec<f32>; LAYERS],
    /// In samples of the layers.
    music_position: f64,
    layer_gains: [f32; LAYERS],
    /// What the layers fade toward.
    pub(super) music: [f32; LAYERS],
    pub(super) volume: f32,
}

impl Mixer {
    pub(super) fn new() -> Self {
        Self {
            clips: effects::render_all(),
            voices: Vec::with_capacity(MOST_VOICES),
            layers: music::render_layers(),
            music_position: 0.0,
            layer_gains: [0.0; LAYERS],
            music: [0.0; LAYERS],
            volume: 0.0,
        }
    }

    /// `pan` runs from −1 on the left to 1 on the right. With no voice free, it takes that of a lesser effect.
    pub(super) fn play(&mut self, effect: Effect, gain: f32, pan: f32, speed: f32) {
        let alike = || self.voices.iter().filter(|voice| voice.effect == effect);
        if alike().count() >= MOST_ALIKE || alike().any(|voice| voice.position < LEAST_GAP) {
            return;
        }
        let voice =
            Voice { effect, position: 0.0, speed, gains: [-pan, pan].map(|side| gain * (0.5 + side / 2.0).sqrt()) };
        if self.voices.len() < MOST_VOICES {
            self.voices.push(voice);
        } else if let Some(least) = self.voices.iter_mut().filter(|it| it.effect > effect).max_by_key(|it| it.effect) {
            *least = voice;
        }
    }

    pub(super) fn silence(&mut self) {
        self.voices.clear();
        (self.music, self.layer_gains) = Default::default();
    }

    /// The channels take turns in `output`. Any after the first two are left as they are.
    pub(super) fn fill(&mut self, output: &mut [f32], format: Format) {
        let step = RATE as f32 / format.rate as f32;
        let loop_length = self.layers[0].len();
        for frame in output.chunks_exact_mut(format.channels) {
            let (index, mut music) = (self.music_position as usize, 0.0);
            for ((layer, gain), wanted) in self.layers.iter().zip(&mut self.layer_gains).zip(self.music) {
                *gain += (wanted - *gain).clamp(-FADE * step, FADE * step);
                music +=
                    layer[index].lerp(layer[(index + 1) % loop_length], self.music_position.fract() as f32) * *gain;
            }
            self.music_position = (self.music_position + f64::from(step)) % loop_length as f64;
            let mut sum = [music; 2];
            self.voices.retain_mut(|voice| {
                let index = voice.position as usize;
                let Some(&[this, next]) = self.clips[voice.effect as usize].get(index..index + 2) else {
                    return false;
                };
                let sample = this.lerp(next, voice.position.fract());
                sum = [0, 1].map(|side| sum[side] + sample * voice.gains[side]);
                voice.position += voice.speed * step;
                true
            });
            let [left, right] = sum.map(|sample| CEILING * (sample * self.volume).tanh());
            match frame {
                [mono] => *mono = left.midpoint(right),
                _ => frame[..2].copy_from_slice(&[left, right]),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudest sample on each side in a sixtieth of a second.
    fn peaks(mixer: &mut Mixer) -> [f32; 2] {
        let mut output = [0.0; 2 * RATE as usize / 60];
        mixer.fill(&mut output, Format::stereo(RATE));
        [0, 1].map(|side| output.iter().skip(side).step_by(2).fold(0.0, |peak, sample| sample.abs().max(peak)))
    }

    #[test]
    fn a_horde_keeps_to_the_voices_and_under_the_ceiling_and_a_sound_is_on_its_own_side() {
        let mut mixer = Mixer { volume: 1.0, music: [1.0; LAYERS], ..Mixer::new() };
        for _ in 0..60 {
            effects::all().into_iter().rev().cycle().take(900).for_each(|effect| mixer.play(effect, 1.0, 0.0, 1.0));
            assert!(mixer.voices.len() <= MOST_VOICES && mixer.voices.iter().any(|voice| voice.effect == Effect::Hurt));
            assert!(peaks(&mut mixer).iter().all(|peak| (0.1..=CEILING).contains(peak)));
        }
        mixer.silence();
        assert_eq!(peaks(&mut mixer), [0.0; 2]);
        mixer.play(Effect::Slam, 1.0, -0.8, 1.0);
        let [left, right] = peaks(&mut mixer);
        assert!(left > 2.0 * right && right > 0.0);
    }

    #[test]
    fn a_device_with_another_rate_and_more_channels_plays_the_same_sound() {
        let [usual, surround] = [Format::stereo(RATE), Format { rate: 2 * RATE, channels: 6 }].map(|format| {
            let mut mixer = Mixer { volume: 1.0, music: [1.0; LAYERS], layer_gains: [1.0; LAYERS], ..Mixer::new() };
            let mut output = vec![0.0; format.rate as usize / 10 * format.channels];
            mixer.play(Effect::Slam, 1.0, -0.8, 1.0);
            mixer.fill(&mut output, format);
            output
        });
        assert!(usual.iter().any(|sample| sample.abs() > 0.1));
        for (stereo, two_frames) in usual.chunks(2).zip(surround.chunks(12)) {
            assert_eq!((&two_frames[..2], &two_frames[2..6]), (stereo, &[0.0; 4][..]));
        }
    }
}
