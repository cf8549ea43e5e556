//! One loop in three layers. The calm one always plays, and the others come in as the player is hunted.

use super::synth::{Note, Wave::*, render};

pub(super) const LAYERS: usize = 3;
/// In seconds.
const BEAT: f32 = 0.56;
const BAR: f32 = 4.0 * BEAT;
/// One for each bar, in semitones above A: Am, F, Dm, E, Am, C, Dm, E.
const CHORDS: [[i8; 3]; 8] =
    [[0, 3, 7], [-4, 0, 3], [-7, -4, 0], [-5, -1, 2], [0, 3, 7], [3, 7, 10], [5, 8, 12], [-5, -1, 2]];
/// Two notes for each bar.
const TUNE: [[i8; 2]; 8] = [[12, 7], [8, 12], [5, 8], [7, 11], [12, 15], [19, 15], [17, 12], [14, 11]];

/// In hertz, with octave 0 at 220.
fn pitch(semitones: i8, octave: i8) -> f32 {
    220.0 * (f32::from(semitones) / 12.0 + f32::from(octave)).exp2()
}

pub(super) fn render_layers() -> [Vec<f32>; LAYERS] {
    let [mut calm, mut wary, mut hunted]: [Vec<Note>; LAYERS] = Default::default();
    for (bar, (chord, tune)) in CHORDS.into_iter().zip(TUNE).enumerate() {
        let beat = |beat: f32| bar as f32 * BAR + beat * BEAT;
        calm.extend(chord.map(|note| Sine.note(pitch(note, 0), 1.6 * BAR, 0.05).swelling(0.5 * BAR).at(beat(0.0))));
        calm.extend([(0, 0.0), (1, 2.5)].map(|(note, at)| Bell.note(pitch(tune[note], 0), 1.8, 0.06).at(beat(at))));
        for at in [0.0, 0.4, 2.0, 2.4] {
            wary.push(Sine.note(90.0, 0.2, 0.24).to(45.0).at(beat(at)));
        }
        wary.extend([0.0, 1.5, 3.0].map(|at| Reed.note(pitch(chord[0], -1), 0.6, 0.12).at(beat(at))));
        for step in 0..16 {
            let at = beat(step as f32 / 4.0);
            hunted.push(Reed.note(pitch(chord[[0, 2, 1, 2][step % 4]], (step / 8) as i8), 0.16, 0.06).at(at));
            hunted.push(match step % 8 {
                0 | 3 => Sine.note(140.0, 0.16, 0.24).to(45.0).at(at),
                4 => Noise.note(2500.0, 0.16, 0.12).at(at),
                _ => Noise.note(9000.0, 0.03, 0.035).at(at),
            });
        }
    }
    [calm, wary, hunted].map(|notes| render(&notes, CHORDS.len() as f32 * BAR))
}
