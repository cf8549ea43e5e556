//! The sound effects, each as its notes.

use super::synth::{Note, Wave::*, render};

/// From the most important to the least, which is the order in which they keep their voices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Won,
    Died,
    Hurt,
    Seen,
    Heard,
    WindUp,
    Cards,
    Chest,
    Heart,
    Slam,
    Smash,
    Door,
    Batter,
    Lure,
    Dash,
    Magic,
    Ambush,
    Blast,
    Pulse,
    Zap,
    Bolt,
    Spit,
    Gem,
    Kill,
    Hit,
}

const SCORES: [(Effect, &[Note]); 25] = [
    (
        Effect::Won,
        &[
            Reed.note(440.0, 0.4, 0.3),
            Reed.note(554.4, 0.4, 0.3).at(0.15),
            Reed.note(659.3, 1.6, 0.25).at(0.3),
            Bell.note(880.0, 1.8, 0.35).at(0.45),
        ],
    ),
    (Effect::Died, &[Reed.note(220.0, 1.4, 0.45).to(55.0), Bell.note(110.0, 2.2, 0.5).at(0.2)]),
    (Effect::Hurt, &[Reed.note(240.0, 0.25, 0.6).to(80.0), Noise.note(1800.0, 0.15, 0.5).to(300.0)]),
    (
        Effect::Seen,
        &[Reed.note(622.3, 0.12, 0.35), Reed.note(880.0, 0.4, 0.35).at(0.08), Reed.note(932.3, 0.4, 0.2).at(0.08)],
    ),
    (Effect::Heard, &[Sine.note(392.0, 0.25, 0.3).to(523.3).swelling(0.05)]),
    (Effect::WindUp, &[Reed.note(110.0, 0.55, 0.3).to(330.0).swelling(0.4)]),
    (Effect::Cards, &[Bell.note(659.3, 0.3, 0.25), Bell.note(880.0, 0.5, 0.25).at(0.09)]),
    (
        Effect::Chest,
        &[Bell.note(523.3, 0.3, 0.3), Bell.note(784.0, 0.3, 0.3).at(0.07), Bell.note(1046.5, 0.7, 0.3).at(0.14)],
    ),
    (Effect::Heart, &[Sine.note(440.0, 0.15, 0.35), Sine.note(659.3, 0.35, 0.35).at(0.1)]),
    (Effect::Slam, &[Sine.note(110.0, 0.55, 0.8).to(35.0), Noise.note(900.0, 0.45, 0.5).to(80.0)]),
    (Effect::Smash, &[Noise.note(3000.0, 0.4, 0.55).to(200.0), Sine.note(130.0, 0.2, 0.5).to(60.0)]),
    (
        Effect::Door,
        &[Reed.note(150.0, 0.14, 0.2).to(230.0).swelling(0.08), Sine.note(140.0, 0.14, 0.6).to(70.0).at(0.12)],
    ),
    (Effect::Batter, &[Sine.note(160.0, 0.13, 0.5).to(80.0), Noise.note(700.0, 0.08, 0.35)]),
    (Effect::Lure, &[Bell.note(1318.5, 0.6, 0.3), Bell.note(1318.5, 0.5, 0.18).at(0.14)]),
    (Effect::Dash, &[Noise.note(500.0, 0.24, 0.3).to(4000.0).swelling(0.08)]),
    (Effect::Magic, &[Sine.note(500.0, 0.35, 0.2).to(1400.0), Sine.note(750.0, 0.35, 0.12).to(2100.0).at(0.04)]),
    (Effect::Ambush, &[Bell.note(1760.0, 0.16, 0.16), Sine.note(200.0, 0.1, 0.3).to(70.0)]),
    (Effect::Blast, &[Noise.note(3500.0, 0.26, 0.45).to(200.0), Sine.note(120.0, 0.16, 0.45).to(50.0)]),
    (Effect::Pulse, &[Sine.note(320.0, 0.36, 0.4).to(55.0), Noise.note(1200.0, 0.3, 0.12).to(200.0)]),
    (Effect::Zap, &[Reed.note(1900.0, 0.13, 0.13).to(320.0), Noise.note(7000.0, 0.1, 0.15)]),
    (Effect::Bolt, &[Reed.note(520.0, 0.09, 0.2).to(190.0), Noise.note(4000.0, 0.03, 0.14)]),
    (Effect::Spit, &[Sine.note(260.0, 0.12, 0.3).to(760.0)]),
    (Effect::Gem, &[Sine.note(1318.5, 0.09, 0.1).to(1760.0)]),
    (Effect::Kill, &[Sine.note(330.0, 0.1, 0.2).to(90.0), Noise.note(1400.0, 0.07, 0.12)]),
    (Effect::Hit, &[Noise.note(2200.0, 0.04, 0.16).to(700.0)]),
];

/// In the order of the enum.
pub(super) fn render_all() -> Vec<Vec<f32>> {
    SCORES.iter().map(|(_, notes)| render(notes, notes.iter().map(Note::end).fold(0.0, f32::max))).collect()
}

#[cfg(test)]
pub(super) fn all() -> [Effect; 25] {
    SCORES.map(|(effect, _)| effect)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_effect_is_in_its_place_is_audible_and_ends_without_a_click() {
        for (index, (effect, clip)) in all().into_iter().zip(render_all()).enumerate() {
            let peak = clip.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
            assert!(effect as usize == index && (0.05..1.5).contains(&peak), "{effect:?} {peak}");
            assert!(clip[0].abs() < 0.01 && clip[clip.len() - 1].abs() < 0.01, "{effect:?}");
        }
    }
}
