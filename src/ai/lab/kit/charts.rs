//! Bars: one figure against a limit, rolls on the idle weights, and observed beside expected shares.

use bevy_egui::egui::{Align2, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::ai::{
    decisions::EnemyState,
    overlay::palette::{self, Tint},
};

const SMALL: FontId = FontId::proportional(12.0);

/// A named bar that is filled to `share`, with an optional line across it at another share.
pub(crate) fn meter(ui: &mut Ui, name: &str, share: f32, line: Option<f32>, figure: &str, tint: Tint) {
    const NAME_WIDTH: f32 = 88.0;
    const FIGURE_WIDTH: f32 = 68.0;
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    let track = Rect::from_x_y_ranges(row.left() + NAME_WIDTH..=row.right() - FIGURE_WIDTH, row.shrink(3.0).y_range());
    let x_at = |share: f32| track.left() + track.width() * share.clamp(0.0, 1.0);
    let painter = ui.painter();
    painter.text(row.left_center(), Align2::LEFT_CENTER, name, SMALL, palette::TEXT.into());
    painter.rect_filled(track, 2.0, palette::RAISED);
    painter.rect_filled(track.with_max_x(x_at(share)), 2.0, tint);
    if let Some(line) = line {
        painter.vline(x_at(line), row.y_range(), Stroke::new(1.5, palette::TEXT));
    }
    painter.text(row.right_center(), Align2::RIGHT_CENTER, figure, FontId::monospace(11.5), palette::TEXT.into());
}

/// The idle weights end to end. Each roll is a value and a label, which may be empty; the last is lit.
/// Labels stack in up to `rows` rows above the bar.
pub(crate) fn weight_bar(ui: &mut Ui, weights: [f32; 3], rolls: &[(f32, String)], rows: usize) {
    const ROW: f32 = 15.0;
    const BAR: f32 = 24.0;
    let above = rows as f32 * ROW + 8.0;
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), above + BAR + ROW), Sense::hover());
    let bar = Rect::from_min_size(frame.min + vec2(10.0, above), vec2(frame.width() - 20.0, BAR));
    let weights = weights.map(|weight| weight.max(0.0));
    let total: f32 = weights.iter().sum();
    let x_at = |value: f32| bar.left() + bar.width() * value / total.max(f32::MIN_POSITIVE);
    let painter = ui.painter();
    let number_under = |value: f32| {
        let text = format!("{}", (f64::from(value) * 100.0).round() / 100.0);
        painter.text(pos2(x_at(value), bar.bottom() + 2.0), Align2::CENTER_TOP, text, SMALL, palette::DIM.into());
    };

    painter.rect_filled(bar, 3.0, palette::RAISED);
    number_under(0.0);
    let mut start = 0.0;
    for (state, weight) in EnemyState::IDLE.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
        let interval = Rect::from_x_y_ranges(x_at(start)..=x_at(start + weight) - 1.0, bar.y_range());
        painter.rect_filled(interval, 3.0, palette::of_state(state));
        let name = state.to_string();
        let names = [name.clone(), name.replace("short_", "").replace("_around", "")];
        let texts = names.map(|name| painter.layout_no_wrap(name, FontId::monospace(11.0), palette::NIGHT.into()));
        if let Some(text) = texts.into_iter().find(|text| text.size().x < interval.width()) {
            painter.galley(interval.center() - text.size() / 2.0, text, palette::NIGHT.into());
        }
        start += weight;
        number_under(start);
    }

    // Newest first, each label takes the lowest row in which it has room.
    let mut taken: Vec<Rect> = Vec::new();
    for (age, (value, label)) in rolls.iter().rev().enumerate() {
        let (x, tint) = (x_at(*value), if age == 0 { palette::CAUTION } else { palette::DIM });
        let pin = vec![pos2(x, bar.top()), pos2(x - 3.5, bar.top() - 7.0), pos2(x + 3.5, bar.top() - 7.0)];
        painter.add(Shape::convex_polygon(pin, tint.faded(if label.is_empty() { 0.4 } else { 1.0 }), Stroke::NONE));
        let text = painter.layout_no_wrap(label.clone(), SMALL, tint.into());
        let left = (x - text.size().x / 2.0).min(frame.right() - text.size().x).max(frame.left());
        let place = |row| Rect::from_min_size(pos2(left, bar.top() - 8.0 - row as f32 * ROW), text.size());
        let is_free = |place: &Rect| !taken.iter().any(|other| other.expand2(vec2(3.0, -2.0)).intersects(*place));
        if let Some(place) = (1..=rows).map(place).find(is_free).filter(|_| !label.is_empty()) {
            taken.push(place);
            painter.galley(place.min, text, tint.into());
        }
    }
}

/// For each idle action, a solid bar for how often it was chosen and a faint one for its weight's share.
pub(crate) fn share_chart(ui: &mut Ui, counts: [u32; 3], weights: [f32; 3]) {
    const HEIGHT: f32 = 84.0;
    const CAPTION: f32 = 15.0;
    const BAR_WIDTH: f32 = 34.0;
    let (observed, expected) = (shares(counts.map(|count| count as f32)), shares(weights));
    let tallest = observed.into_iter().chain(expected).fold(0.01, f32::max);
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let (painter, base) = (ui.painter(), frame.bottom() - CAPTION);
    painter.hline(frame.x_range(), base, Stroke::new(1.0, palette::EDGE));
    for (index, state) in EnemyState::IDLE.into_iter().enumerate() {
        let (middle, tint) = (frame.left() + frame.width() * (index as f32 + 0.5) / 3.0, palette::of_state(state));
        painter.text(pos2(middle, base + 2.0), Align2::CENTER_TOP, state, SMALL, tint.into());
        for (left, share, fill, ink) in [
            (middle - BAR_WIDTH - 1.0, observed[index], tint, palette::TEXT),
            (middle + 1.0, expected[index], tint.faded(0.28), palette::DIM),
        ] {
            let top = base - (HEIGHT - 2.0 * CAPTION) * share / tallest;
            let bar = Rect::from_x_y_ranges(left..=left + BAR_WIDTH, top..=base);
            painter.rect_filled(bar, 2.0, fill);
            painter.text(bar.center_top(), Align2::CENTER_BOTTOM, format!("{:.0}%", share * 100.0), SMALL, ink.into());
        }
    }
}

fn shares(amounts: [f32; 3]) -> [f32; 3] {
    let amounts = amounts.map(|amount| amount.max(0.0));
    amounts.map(|amount| amount / amounts.iter().sum::<f32>().max(f32::MIN_POSITIVE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_drop_negative_weights_and_survive_having_none() {
        assert_eq!(shares([-1.0, 3.0, 1.0]), [0.0, 0.75, 0.25]);
        assert_eq!(shares([0.0; 3]), [0.0; 3]);
    }
}
