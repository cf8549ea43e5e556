//! egui in the lab's moonlit colours.

use bevy_egui::egui::{
    self, Color32, FontFamily, FontId, Stroke, TextStyle,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    vec2,
};

use crate::ai::overlay::palette::{self, Tint};

impl From<Tint> for Color32 {
    fn from(Tint([red, green, blue, alpha]): Tint) -> Self {
        Self::from_rgb(red, green, blue).gamma_multiply_u8(alpha)
    }
}

/// Of egui's own fonts, only the monospaced one has arrows and mathematical signs. It goes last, after a host's own.
pub(crate) fn add_symbols(context: &egui::Context) {
    if let Some(font) = egui::FontDefinitions::default().font_data.get("Hack") {
        let last = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
        context.add_font(FontInsert::new("AI lab symbols", egui::FontData::clone(font), vec![last]));
    }
}

pub(crate) fn restyle(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.2;
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.interact_size.y = 20.0;
    style.spacing.indent = 14.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.tooltip_width = 280.0;
    style.spacing.scroll = egui::style::ScrollStyle { bar_width: 5.0, ..egui::style::ScrollStyle::solid() };

    style.visuals = egui::Visuals::dark();
    let visuals = &mut style.visuals;
    visuals.panel_fill = palette::PANEL.into();
    visuals.window_fill = palette::PANEL.into();
    visuals.window_stroke = Stroke::new(1.0, palette::EDGE);
    visuals.extreme_bg_color = palette::NIGHT.into();
    visuals.selection.bg_fill = Tint::hex(0x4A5CB0).into();
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette::EDGE);
    for (widget, fill) in [
        (&mut widgets.noninteractive, palette::PANEL),
        (&mut widgets.inactive, Tint::hex(0x2E2B58)),
        (&mut widgets.open, palette::EDGE),
        (&mut widgets.hovered, palette::EDGE),
        (&mut widgets.active, Tint::hex(0x56569A)),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill.into(), fill.into());
        widget.fg_stroke.color = palette::TEXT.into();
        widget.corner_radius = 3.into();
    }
}
