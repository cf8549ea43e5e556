//! The panel at the right, and its tabs.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::{
    AiLab, LabKey,
    kit::{add_symbols, note, restyle},
    sections::Sections,
    timing,
};
use crate::{
    ai::{overlay::palette, world::Enemy},
    platform::engine::lab::{free_room, scroll_area},
};

/// In points.
pub(crate) const WIDTH: f32 = 340.0;
const MARGIN: egui::Vec2 = vec2(12.0, 8.0);

/// It floats over a host's own panels, and styles only itself. Returns the room that it leaves.
pub(super) fn show(context: &egui::Context, world: &mut World, is_ready: bool) -> egui::Rect {
    let (id, room) = (egui::Id::new("AI lab"), free_room(context));
    if context.data_mut(|data| !std::mem::replace(data.get_temp_mut_or(id, false), true)) {
        add_symbols(context);
    }
    if !world.resource::<AiLab>().is_open {
        return room;
    }
    let (left, frame) = room.split_left_right_at_x((room.right() - WIDTH).max(room.left()));
    egui::Area::new(id).fixed_pos(frame.min).fade_in(false).constrain(false).show(context, |ui| {
        restyle(ui.style_mut());
        ui.painter().rect_filled(frame, 0.0, palette::PANEL);
        ui.expand_to_include_rect(frame);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(frame.shrink2(MARGIN)));
        if !is_ready {
            return drop(note(ui, "The AI lab is waiting for the AI's plugins and a level."));
        }
        timing::sample(world);
        title(ui, world);
        let sections = world.resource::<Sections>().clone();
        let tab = tabs(ui, &sections.tabs(), &mut world.resource_mut());
        sections.show(AiLab::HEADER, ui, world);
        scroll_area().id_salt(tab).auto_shrink(false).show(ui, |ui| sections.show(tab, ui, world));
    });
    left
}

fn title(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("AI lab").size(18.0).color(palette::MOON));
        let enemies = world.query_filtered::<(), With<Enemy>>().iter(world).len();
        let (noun, share) = (if enemies == 1 { "enemy" } else { "enemies" }, timing::share(world));
        note(ui, format!("{enemies} {noun} · {:.1}% of the time", share * 100.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.small_button(format!("{:?}", world.resource::<LabKey>().0)).on_hover_text("Close the panel").clicked()
            {
                world.resource_mut::<AiLab>().is_open = false;
            }
        });
    });
}

fn tabs(ui: &mut Ui, tabs: &[&'static str], lab: &mut AiLab) -> &'static str {
    /// More letters than this in a row would not fit.
    const MOST_LETTERS: usize = 48;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        // Each gets a share of the width by its letters, with two more for its margins.
        let letters = |tab: &str| tab.chars().count() + 2;
        let letter = ui.available_width() / tabs.iter().map(|tab| letters(tab)).sum::<usize>().min(MOST_LETTERS) as f32;
        for &tab in tabs {
            let size = vec2((letter * letters(tab) as f32 - 2.0).floor(), 24.0);
            if ui.add_sized(size, egui::Button::new(tab).selected(lab.tab == tab)).clicked() {
                lab.tab = tab;
            }
        }
    });
    lab.tab
}
