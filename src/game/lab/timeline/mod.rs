//! The strip along the bottom: pause, step, speed, seek and take over.

mod foresight;
mod marks;
mod track;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

pub(super) use foresight::plugin as foresight_plugin;
pub(super) use marks::plugin;

use crate::ai::lab::kit::{chip, clock_time, code, note};

use crate::{
    ai::{
        lab::{self, AiLab},
        overlay::palette,
        sim::{SimClock, TICKS_PER_SECOND},
    },
    game::{replay::Session, view::Pace},
};

const SPEEDS: [(f32, &str); 6] = [(0.1, "0.1×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];

/// What is clicked on is shown from this many ticks before it happened.
pub(crate) const LEAD_IN: u32 = lab::LEAD_IN as u32 * TICKS_PER_SECOND;

pub(super) fn show(context: &egui::Context, world: &mut World) {
    let (tick, is_open) = (world.resource::<SimClock>().tick, world.resource::<AiLab>().is_open);
    let mut culprit = None;
    world.resource_scope(|world, mut pace: Mut<Pace>| {
        let session = world.resource::<Session>();
        // With the panel closed, the strip stays for as long as it explains why time is not as usual.
        if !is_open && session.is_live(tick) && !pace.frozen && pace.speed == 1.0 {
            return;
        }
        let frame = egui::Frame::new().fill(palette::PANEL.into()).inner_margin(egui::Margin::symmetric(12, 6));
        egui::TopBottomPanel::bottom("timeline").frame(frame).show(context, |ui| {
            culprit = track::show(ui, world, &mut pace);
            ui.horizontal(|ui| {
                transport(ui, session, &mut pace, tick);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, session, &mut pace, tick));
            });
        });
    });
    culprit.into_iter().for_each(|id| world.resource_mut::<AiLab>().select(id));
}

/// Pauses at a tick.
pub(super) fn seek(pace: &mut Pace, tick: u32) {
    (pace.seek, pace.frozen) = (Some(tick), true);
}

fn transport(ui: &mut Ui, session: &Session, pace: &mut Pace, tick: u32) {
    let mut button = |sign: &str, help: &str| {
        ui.add(egui::Button::new(sign).min_size(vec2(30.0, 20.0))).on_hover_text(help).clicked()
    };
    if button("⏮", "Go to the start") {
        seek(pace, 0);
    }
    if button("−1", "Step one tick back") {
        seek(pace, pace.seek.unwrap_or(tick).saturating_sub(1));
    }
    let (sign, help) = if pace.frozen { ("▶", "Play") } else { ("⏸", "Pause") };
    if button(sign, help) {
        pace.frozen = !pace.frozen;
    }
    if button("+1", "Step one tick forward") {
        (pace.frozen, pace.steps) = (true, pace.steps + 1);
    }
    if button("⏭", "Go to the end") {
        seek(pace, session.end());
    }
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().button_padding.x = 5.0;
    for (speed, name) in SPEEDS {
        ui.selectable_value(&mut pace.speed, speed, name).on_hover_text("Game speed");
    }
    ui.add_space(10.0);
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.label(code(clock_time(tick, &default()), palette::TEXT));
    ui.label(code(format!("/ {}  tick {tick}", clock_time(session.end(), &default())), palette::DIM));
}

fn status(ui: &mut Ui, session: &Session, pace: &mut Pace, tick: u32) {
    if session.is_live(tick) && pace.seek.is_none() {
        let (word, tint) = if pace.frozen { ("PAUSED", palette::CAUTION) } else { ("LIVE", palette::GOOD) };
        return chip(ui, word, tint, 64.0);
    }
    ui.add_enabled_ui(pace.seek.is_none(), |ui| take_over_button(ui, pace));
    if let Some(target) = pace.seek {
        note(ui, format!("Seeking: {} ticks to go", target.abs_diff(tick)));
    } else if let Some(mismatch) = &session.mismatch {
        let text = RichText::new(format!("Differs from tick {}", mismatch.tick)).color(palette::BAD);
        ui.label(text).on_hover_text(mismatch.to_string());
    } else {
        note(ui, "Playback. To play or edit:");
    }
}

pub(super) fn take_over_button(ui: &mut Ui, pace: &mut Pace) {
    let button = egui::Button::new(RichText::new("Take over here").color(palette::NIGHT)).fill(palette::CAUTION);
    let help = "Play on from this tick, in a new recording. The old one stays as it is.";
    pace.take_over |= ui.add(button).on_hover_text(help).clicked();
}
