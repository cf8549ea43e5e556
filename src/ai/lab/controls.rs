//! Pausing, and scrubbing through the recording.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, Ui, vec2};

use super::{
    AiLab, Recorder,
    kit::{chip, clock_time, code, note},
};
use crate::ai::{overlay::palette, sim::SimClock};

/// It ends only a pause of its own, and closing the panel does.
pub(super) fn pause(mut lab: ResMut<AiLab>, time: Option<ResMut<Time<Virtual>>>, mut has_paused: Local<bool>) {
    if !lab.is_open && (lab.is_paused || lab.past.is_some() || lab.follows) {
        (lab.is_paused, lab.past, lab.follows) = (false, None, false);
    }
    let Some(mut time) = time else { return };
    if !lab.is_paused && lab.past.is_none() {
        std::mem::take(&mut *has_paused).then(|| time.unpause());
    } else if !time.is_paused() {
        time.pause();
        *has_paused = true;
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let (mut lab, clock, recorder) =
        (*world.resource::<AiLab>(), world.resource::<SimClock>(), world.resource::<Recorder>());
    let (mut tick, first) =
        (lab.past.unwrap_or(clock.tick), recorder.first_tick().unwrap_or(clock.tick).min(clock.tick));
    let (is_stopped, step) = (lab.is_paused || lab.past.is_some(), clock.period(0.1));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let mut button = |sign: &str, help: &str| {
            ui.add(egui::Button::new(sign).min_size(vec2(26.0, 20.0))).on_hover_text(help).clicked()
        };
        if button(if is_stopped { "▶" } else { "⏸" }, if is_stopped { "Play on from the present" } else { "Pause" })
        {
            (lab.is_paused, tick) = (!is_stopped, clock.tick);
        }
        if button("−", "A tenth of a second back") {
            tick = (tick.saturating_sub(1) / step * step).max(first);
        }
        if button("+", "A tenth of a second on") {
            tick += step;
        }
        ui.spacing_mut().slider_width = ui.available_width();
        let help = format!(
            "The recording: {:.0} s, in {:.1} MiB",
            clock.seconds_since(first),
            recorder.bytes() as f32 / 1_048_576.0
        );
        let slider =
            egui::Slider::new(&mut tick, first..=clock.tick).show_value(false).clamping(egui::SliderClamping::Never);
        ui.add_enabled(first < clock.tick, slider).on_hover_text(help);
    });
    lab.past = recorder.frame_at(tick).map(|(tick, _)| tick).filter(|_| tick < clock.tick);
    lab.is_paused |= lab.past.is_some();
    ui.horizontal(|ui| {
        match lab.past {
            Some(_) => chip(ui, "RECORDED", palette::FORECAST, 74.0),
            None if lab.is_paused => chip(ui, "PAUSED", palette::CAUTION, 74.0),
            None => chip(ui, "LIVE", palette::GOOD, 74.0),
        }
        ui.label(code(clock_time(lab.past.unwrap_or(clock.tick), clock), palette::TEXT));
        lab.past.into_iter().for_each(|past| _ = note(ui, format!("{:.1} s ago", clock.seconds_since(past))));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let follow =
                ui.add_enabled(lab.selected.is_some(), egui::Button::new("Follow enemy").selected(lab.follows));
            lab.follows ^= follow.on_disabled_hover_text("Click an enemy first").clicked();
        });
    });
    *world.resource_mut() = lab;
}
