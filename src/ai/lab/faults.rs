//! What the watchdogs have found.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{
    AiLab, LEAD_IN, Recorder,
    kit::{clock_time, code, heading, note},
};
use crate::ai::{
    overlay::palette,
    sim::SimClock,
    watchdogs::{AiFault, Watchdogs},
};

const MOST_LISTED: usize = 8;

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let Some(watchdogs) = world.get_resource::<Watchdogs>() else { return };
    if let Some((tick, mut lab)) = list_faults(ui, watchdogs.faults(), world.resource(), *world.resource()) {
        // One that is older than the recording is shown where its culprit is now.
        let first = world.resource::<Recorder>().first_tick().filter(|&first| first <= tick);
        (lab.past, lab.follows) = (first.and(lab.past), true);
        *world.resource_mut() = lab;
    }
}

/// The latest, newest first. If one is clicked, returns its tick, and the lab on its culprit just before that.
pub(crate) fn list_faults(ui: &mut Ui, faults: &[AiFault], clock: &SimClock, mut lab: AiLab) -> Option<(u32, AiLab)> {
    heading(ui, "Faults");
    if faults.is_empty() {
        note(ui, "The watchdogs have found none.");
    }
    let mut clicked = None;
    for fault in faults.iter().rev().take(MOST_LISTED) {
        ui.horizontal(|ui| {
            ui.label(code(clock_time(fault.tick, clock), palette::DIM));
            let words = format!("{} {}", fault.ids.first().map_or(0, |id| id.get()), fault.rule.complaint());
            let link =
                egui::Label::new(RichText::new(words).color(palette::BAD)).truncate().sense(egui::Sense::click());
            if ui.add(link).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                clicked = Some(fault);
            }
        });
    }
    if faults.len() > MOST_LISTED {
        note(ui, format!("And {} earlier.", faults.len() - MOST_LISTED));
    }
    lab.select(*clicked?.ids.first()?);
    lab.past = Some(clicked?.tick.saturating_sub(clock.period(LEAD_IN)));
    Some((clicked?.tick, lab))
}
