//! Headings, notes and labels.

use bevy_egui::egui::{self, Align2, FontId, Painter, Pos2, RichText, Sense, Stroke, Ui, vec2};

use crate::ai::{
    decisions::EnemyState,
    overlay::palette::{self, Tint},
    sim::SimClock,
};

pub(crate) fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    let text = ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.2).color(palette::MOON));
    let rest = text.rect.right() + 8.0..=ui.max_rect().right();
    ui.painter().hline(rest, text.rect.center().y, Stroke::new(1.0, palette::RAISED));
}

pub(crate) fn note(ui: &mut Ui, text: impl Into<String>) -> egui::Response {
    ui.label(RichText::new(text).small().color(palette::DIM))
}

pub(crate) fn code(text: impl Into<String>, tint: Tint) -> RichText {
    RichText::new(text).monospace().color(tint)
}

/// A word on a coloured tile.
pub(crate) fn chip(ui: &mut Ui, text: &str, tint: Tint, width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 17.0), Sense::hover());
    ui.painter().rect_filled(rect, 3.0, tint.faded(0.2));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), tint.into());
}

pub(crate) fn state_chip(ui: &mut Ui, state: EnemyState) {
    chip(ui, &state.to_string(), palette::of_state(state), 78.0);
}

/// An entry of a legend: a stroke of colour, and what it means.
pub(crate) fn key_line(ui: &mut Ui, tint: Tint, meaning: &str) {
    const SWATCH: f32 = 16.0;
    let text = ui.painter().layout_no_wrap(meaning.into(), FontId::proportional(12.0), palette::DIM.into());
    let (rect, _) = ui.allocate_exact_size(text.size() + vec2(SWATCH + 2.0, 0.0), Sense::hover());
    ui.painter().hline(rect.left()..=rect.left() + SWATCH - 4.0, rect.center().y, Stroke::new(3.0, tint));
    ui.painter().galley(rect.min + vec2(SWATCH, 0.0), text, palette::DIM.into());
}

/// A field and a button. Returns the path if the button was clicked.
pub(crate) fn path_row(ui: &mut Ui, path: &mut String, action: &str, help: &str) -> Option<String> {
    const BUTTON_WIDTH: f32 = 104.0;
    let row = ui.horizontal(|ui| {
        let width = ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x;
        // By name, or a message that appears above it would take the keyboard away.
        ui.add_sized(vec2(width, 20.0), egui::TextEdit::singleline(path).id(egui::Id::new(action)));
        let button = egui::Button::new(action).min_size(vec2(BUTTON_WIDTH, 20.0));
        ui.add_enabled(!path.trim().is_empty(), button).on_hover_text(help).clicked()
    });
    row.inner.then(|| path.trim().into())
}

/// Text on a dark plate, which stays readable over anything.
pub(crate) fn tag(painter: &Painter, centre: Pos2, text: impl ToString, tint: Tint) {
    let text = painter.layout_no_wrap(text.to_string(), FontId::proportional(12.0), tint.into());
    let rect = egui::Rect::from_center_size(centre, text.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3.0, palette::NIGHT.faded(0.9));
    painter.galley(rect.min, text, tint.into());
}

/// Minutes, seconds and tenths.
pub(crate) fn clock_time(tick: u32, clock: &SimClock) -> String {
    // The length of a tick is rounded, and may fall a hair short.
    let tenths = (f64::from(tick) * f64::from(clock.dt) * 10.000_002) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_tick_of_a_minute_does_not_round_up_to_sixty_seconds() {
        assert_eq!([0, 3599, 3630].map(|tick| clock_time(tick, &SimClock::default())), ["0:00.0", "0:59.9", "1:00.5"]);
    }
}
