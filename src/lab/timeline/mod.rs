//! The strip along the bottom: pause, step, speed, seek and take over.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{
    faults::FaultMarks,
    focus::select,
    kit::{chip, clock_time, code, key_line, note},
};
use crate::{
    lab::focus::Panel,
    overlay::palette,
    replay::Session,
    sim::{SimClock, TICKS_PER_SECOND},
    view::Pace,
    watch::AiFault,
};

const SPEEDS: [(f32, &str); 6] = [(0.1, "0.1×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];

/// A fault is shown from this many ticks before it was sure.
pub(crate) const LEAD_IN: u32 = 2 * TICKS_PER_SECOND;
/// How near its mark the pointer picks a fault, in points.
const MARK_REACH: f32 = 6.0;

pub(super) fn show(context: &egui::Context, world: &mut World) {
    let (tick, is_open) = (world.resource::<SimClock>().tick, world.resource::<Panel>().open);
    let mut culprit = None;
    world.resource_scope(|world, mut pace: Mut<Pace>| {
        let session = world.resource::<Session>();
        // With the panel closed, the strip stays for as long as it explains why time is not as usual.
        if !is_open && session.is_live(tick) && !pace.frozen && pace.speed == 1.0 {
            return;
        }
        let frame = egui::Frame::new().fill(palette::PANEL.into()).inner_margin(egui::Margin::symmetric(12, 6));
        egui::TopBottomPanel::bottom("timeline").frame(frame).show(context, |ui| {
            let picked = track(ui, session, &world.resource::<FaultMarks>().faults, &mut pace, tick);
            culprit = picked.and_then(|fault| fault.ids.first().copied());
            ui.horizontal(|ui| {
                transport(ui, session, &mut pace, tick);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, session, &mut pace, tick));
            });
        });
    });
    culprit.into_iter().for_each(|id| select(world, id));
}

/// Pauses at a tick.
pub(super) fn seek(pace: &mut Pace, tick: u32) {
    (pace.seek, pace.frozen) = (Some(tick), true);
}

/// Returns the fault whose mark was clicked.
fn track<'a>(ui: &mut Ui, session: &Session, faults: &'a [AiFault], pace: &mut Pace, tick: u32) -> Option<&'a AiFault> {
    let (frame, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::click_and_drag());
    let (rail, end) = (frame.shrink2(vec2(6.0, 8.0)), session.end().max(1) as f32);
    let x_at = |tick: u32| rail.left() + rail.width() * (tick as f32 / end).min(1.0);
    let tick_at = |x: f32| (((x - rail.left()) / rail.width()).clamp(0.0, 1.0) * end).round() as u32;
    let pointed_at = response.hover_pos().and_then(|pointer| {
        let gap = |fault: &&AiFault| (x_at(fault.tick) - pointer.x).abs();
        faults.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|fault| gap(fault) <= MARK_REACH)
    });
    let picked = pointed_at.filter(|_| response.clicked());
    if let Some(fault) = picked {
        seek(pace, fault.tick.saturating_sub(LEAD_IN));
    } else if let Some(pointer) = response.interact_pointer_pos() {
        seek(pace, tick_at(pointer.x).min(session.end()));
    }

    let painter = ui.painter();
    painter.rect_filled(rail, 3.0, palette::EDGE);
    painter.rect_filled(rail.with_max_x(x_at(tick)), 3.0, palette::MOON.faded(0.7));
    let (snapshots, bytes) = session.snapshot_summary();
    for &snapshot in &snapshots {
        painter.vline(x_at(snapshot), rail.bottom() + 1.0..=frame.bottom(), Stroke::new(1.5, palette::DIM));
    }
    for x in session.edit_ticks().map(x_at) {
        let pin = vec![pos2(x, rail.top() - 1.0), pos2(x - 3.5, frame.top()), pos2(x + 3.5, frame.top())];
        painter.add(Shape::convex_polygon(pin, palette::CAUTION, Stroke::NONE));
    }
    for at in faults.iter().map(|fault| pos2(x_at(fault.tick), rail.center().y)) {
        let diamond = [vec2(0.0, -7.0), vec2(5.0, 0.0), vec2(0.0, 7.0), vec2(-5.0, 0.0)].map(|corner| at + corner);
        painter.add(Shape::convex_polygon(diamond.into(), palette::BAD, Stroke::new(1.0, palette::NIGHT)));
    }
    if let Some(mismatch) = &session.mismatch {
        painter.vline(x_at(mismatch.tick), frame.y_range(), Stroke::new(2.0, palette::BAD));
    }
    let handle = pos2(x_at(pace.seek.unwrap_or(tick)), rail.center().y);
    painter.circle(handle, 6.5, palette::TEXT, Stroke::new(1.5, palette::NIGHT));

    if let Some(target) = response.hover_pos().map(|pointer| tick_at(pointer.x)) {
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!("{}, tick {target}", clock_time(target)));
            if let Some(fault) = pointed_at {
                ui.label(RichText::new(format!("{fault}. Click to see it.")).color(palette::BAD));
            }
            key_line(ui, palette::BAD, &format!("{} watchdog faults", faults.len()));
            key_line(ui, palette::CAUTION, "edits");
            key_line(ui, palette::DIM, &format!("{} snapshots, {:.1} MB", snapshots.len(), bytes as f32 / 1e6));
        });
    }
    picked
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
    ui.label(code(clock_time(tick), palette::TEXT));
    ui.label(code(format!("/ {}  tick {tick}", clock_time(session.end())), palette::DIM));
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
