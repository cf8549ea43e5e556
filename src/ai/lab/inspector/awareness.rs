//! The selected enemy's awareness: a plot of the last seconds, and each stimulus that it has in mind.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Shape, Stroke, Ui, pos2, vec2};

use crate::ai::{
    decisions::EnemyState,
    lab::{
        kit::{heading, meter, note},
        recorder::Recorder,
    },
    overlay::palette::{self, Tint},
    perception::{OwnSenses, Sense, Trace},
    sim::{SimClock, SimId},
};

/// In points.
const HEIGHT: f32 = 64.0;
const STRIP: f32 = 6.0;
const LABELS: f32 = 72.0;

const PLOT_SAMPLES: usize = 120;

/// As of `clock`, which may be in the past.
pub(super) fn show(ui: &mut Ui, world: &World, id: SimId, traces: &[Trace], clock: &SimClock) {
    heading(ui, "Awareness, over the last 12 s");
    let samples = world.resource::<Recorder>().past_of(id, clock.tick).take(PLOT_SAMPLES).map(|(tick, record)| {
        let highest = record.traces().next();
        let is_fed = |trace: &Trace| SimClock { tick, ..*clock }.seconds_since(trace.stimulus.tick) < 0.1;
        (highest.map_or(0.0, |it| it.level), highest.filter(is_fed).map(|it| it.stimulus.sense))
    });
    plot(ui, samples);
    for Trace { stimulus, level } in traces {
        let own = world.resource::<OwnSenses>().name_of(stimulus.own_sense).filter(|_| stimulus.sense == Sense::Own);
        let figure = format!("×{:.1} {:.1}s", stimulus.strength, clock.seconds_since(stimulus.tick));
        meter(ui, own.unwrap_or(&stimulus.sense.to_string()), *level, None, &figure, tint_of(stimulus.sense));
    }
    note(ui, if traces.is_empty() { "It has nothing in mind." } else { "Each stimulus, with its strength and age." });
}

/// The strip under the curve has the colour of the sense that fed it just then.
fn plot(ui: &mut Ui, newest_first: impl Iterator<Item = (f32, Option<Sense>)>) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT + STRIP + 8.0), egui::Sense::hover());
    let area = egui::Rect::from_min_size(frame.min + vec2(LABELS, 6.0), vec2(frame.width() - LABELS, HEIGHT));
    let (painter, step) = (ui.painter(), area.width() / PLOT_SAMPLES as f32);
    let height_of = |level: f32| area.bottom() - area.height() * level;
    painter.rect_filled(area, 2.0, palette::NIGHT);
    for (level, state) in [
        (Trace::SUSPICIOUS, EnemyState::Suspicious),
        (Trace::CURIOUS, EnemyState::Investigate),
        (Trace::SURE, EnemyState::Pursue),
    ] {
        let (y, tint) = (height_of(level), palette::of_state(state));
        painter.hline(area.x_range(), y, Stroke::new(1.0, tint.faded(0.3)));
        painter.text(pos2(frame.left(), y), Align2::LEFT_CENTER, state, FontId::proportional(11.0), tint.into());
    }
    let mut curve = Vec::new();
    for (age, (level, sense)) in newest_first.enumerate() {
        let x = area.right() - step * age as f32;
        curve.push(pos2(x, height_of(level)));
        if let Some(sense) = sense {
            let strip = egui::Rect::from_min_size(pos2(x - step, area.bottom() + 2.0), vec2(step, STRIP));
            painter.rect_filled(strip, 0.0, tint_of(sense));
        }
    }
    painter
        .extend(curve.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], Stroke::new(1.8, palette::TEXT))));
}

pub(super) fn tint_of(sense: Sense) -> Tint {
    match sense {
        Sense::Sight => palette::SIGHT,
        Sense::Sound | Sense::Noise | Sense::Call => palette::HEARING,
        Sense::Touch | Sense::Harm | Sense::Fallen => palette::BAD,
        Sense::Own | Sense::Known | Sense::Sign | Sense::Told => palette::FORECAST,
    }
}
