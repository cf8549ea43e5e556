//! The layout that the lessons share: a bar to leave by, words at the left, and a stage.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Sense, Stroke, StrokeKind, Ui};

use crate::{
    ai::{
        lab::kit::{Lens, code},
        overlay::palette::{self, Tint},
        sim::TICKS_PER_SECOND,
        world::{CELL, Grid},
    },
    game::view::{Lesson, Screen},
};

/// In points.
const WORDS_WIDTH: f32 = 350.0;
const FLOOR: Tint = Tint::hex(0x18162F);

pub(super) trait Page {
    fn advance(&mut self, seconds: f32);
    /// The explanation and the controls.
    fn words(&mut self, ui: &mut Ui);
    fn stage(&mut self, ui: &mut Ui);
}

/// Returns the screen to go to, if one was chosen.
pub(super) fn show(context: &egui::Context, lesson: Lesson, page: &mut dyn Page) -> Option<Screen> {
    let frame = |fill: Tint, x, y| egui::Frame::new().fill(fill.into()).inner_margin(egui::Margin::symmetric(x, y));
    let mut next = None;
    egui::TopBottomPanel::top("lessons").frame(frame(palette::PANEL, 16, 8)).show(context, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(30.0);
            ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
            ui.label(RichText::new(format!("{lesson:?}")).size(24.0).color(palette::MOON));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Back (Esc)").clicked() {
                    next = Some(Screen::Title);
                }
                ui.add_space(16.0);
                for other in [Lesson::Hide, Lesson::Chase, Lesson::Chance, Lesson::Vectors] {
                    if ui.selectable_label(other == lesson, format!("{other:?}")).clicked() && other != lesson {
                        next = Some(Screen::Lesson(other));
                    }
                }
            });
        });
    });
    let words = egui::SidePanel::left("words").exact_width(WORDS_WIDTH).resizable(false);
    words.frame(frame(palette::PANEL, 16, 12)).show(context, |ui| {
        egui::ScrollArea::vertical().id_salt(lesson).auto_shrink(false).show(ui, |ui| page.words(ui));
    });
    egui::CentralPanel::default().frame(frame(palette::NIGHT, 16, 12)).show(context, |ui| page.stage(ui));
    next
}

/// Names the code behind a lesson.
pub(super) fn source(ui: &mut Ui, lines: &str, file: &str) {
    ui.add_space(4.0);
    egui::Frame::new().fill(palette::NIGHT.into()).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(code(lines, palette::GOOD));
        ui.label(code(file, palette::DIM).size(11.0));
    });
}

/// Fills what is left of the stage with a floor of `size` centimetres, ruled in cells.
pub(super) fn floor(ui: &mut Ui, size: Vec2, walls: Option<&Grid>) -> Lens {
    let (frame, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let lens = Lens::fit(ui.painter_at(frame), Rect::from_corners(Vec2::ZERO, size), frame.shrink(2.0));
    let edge = lens.rect(lens.area);
    lens.painter.rect(edge, 4.0, FLOOR, Stroke::new(1.0, palette::EDGE), StrokeKind::Outside);
    let (cells, rule) = ((size / CELL).as_ivec2(), Stroke::new(1.0, palette::RAISED));
    for line in 1..cells.max_element() {
        let crossing = lens.to_screen(Vec2::splat(line as f32 * CELL));
        if line < cells.x {
            lens.painter.vline(crossing.x, edge.y_range(), rule);
        }
        if line < cells.y {
            lens.painter.hline(edge.x_range(), crossing.y, rule);
        }
    }
    let walls = walls.into_iter().flat_map(|grid| grid.cells().filter(|&cell| grid.is_wall(cell)));
    for cell in walls.filter(|cell| cell.cmplt(cells).all()) {
        lens.painter.rect_filled(lens.cell(cell).shrink(0.5), 2.0, Tint::hex(0x50508A));
    }
    lens
}

/// Turns the seconds that pass into whole ticks, and keeps the change.
#[derive(Default)]
pub(super) struct Metronome(f32);

impl Metronome {
    pub(super) fn ticks_in(&mut self, seconds: f32) -> u32 {
        let due = self.0 + seconds * TICKS_PER_SECOND as f32;
        self.0 = due.fract();
        due as u32
    }
}
