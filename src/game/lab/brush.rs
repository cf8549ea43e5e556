//! Painting cells of the level with the pointer.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, Stroke, StrokeKind, Ui, vec2};

use super::editing::{edit_cells, is_live};
use crate::{
    ai::{
        lab::kit::{Lens, heading, note, tag},
        overlay::palette,
        world::{CellKind, Grid, cells_along},
    },
    game::replay::Edit,
};

const NAMES: [&str; CellKind::ALL.len()] =
    ["floor", "wall", "door", "open door", "weak wall", "mud", "water", "tall grass", "window", "pit", "smoke"];

#[derive(Resource, Default)]
pub(super) struct Brush {
    /// What a drag paints, in place of selecting.
    pub(super) kind: Option<CellKind>,
    /// Where the pointer was in the last frame of a stroke.
    last: Option<Vec2>,
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let mut chosen = world.resource::<Brush>().kind;
    heading(ui, "Paint");
    ui.add_enabled_ui(is_live(world), |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (kind, name) in CellKind::ALL.into_iter().zip(NAMES) {
                if ui.add(egui::Button::new(name).selected(chosen == Some(kind))).clicked() {
                    chosen = Some(kind).filter(|_| chosen != Some(kind));
                }
            }
        });
    });
    note(ui, if chosen.is_some() { "Drag over the level. Right-click to stop." } else { "Choose what to paint." });
    world.resource_mut::<Brush>().kind = chosen;
}

/// For a pointer that is over the level, `at` a point.
pub(super) fn offer(context: &egui::Context, lens: &Lens, world: &mut World, kind: CellKind, at: Vec2) {
    let is_inside = world.resource::<Grid>().index(Grid::cell_at(at)).is_some();
    let (tint, frame) = (if is_inside { palette::GOOD } else { palette::BAD }, lens.cell(Grid::cell_at(at)));
    context.set_cursor_icon(CursorIcon::Crosshair);
    lens.painter.rect_stroke(frame, 2.0, Stroke::new(1.5, tint), StrokeKind::Inside);
    tag(&lens.painter, frame.center_top() - vec2(0.0, 12.0), NAMES[kind as usize], tint);

    let (begins, goes_on, stops) = context.input(|input| {
        let pointer = &input.pointer;
        (pointer.primary_pressed(), pointer.primary_down(), pointer.secondary_clicked())
    });
    let mut brush = world.resource_mut::<Brush>();
    let from = if begins { Some(at) } else { brush.last.filter(|_| goes_on) };
    *brush = Brush { kind: (!stops).then_some(kind), last: from.and(Some(at)) };
    if let Some(from) = from {
        paint(world, kind, from, at);
    }
}

/// A quick stroke leaves no gaps.
fn paint(world: &mut World, kind: CellKind, from: Vec2, to: Vec2) {
    let along = cells_along(from, (to - from).normalize_or(Vec2::X));
    let crossed = along.take_while(|&(_, entered)| entered <= from.distance(to)).map(|(cell, _)| cell);
    let grid = world.resource::<Grid>();
    let changed = Vec::from_iter(crossed.filter(|&cell| grid.index(cell).is_some() && grid.kind(cell) != kind));
    edit_cells(world, changed.into_iter().map(|cell| Edit::Cell { cell, kind }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ai::nav::NavMesh, game::replay::Scenario};

    #[test]
    fn a_stroke_paints_every_cell_that_it_crosses_and_stops_at_the_edge() {
        let mut app = Scenario::on_grid(Grid::from_fn(5, 3, |_, _| false), "").unwrap().into_app();
        paint(app.world_mut(), CellKind::Mud, Vec2::new(150.0, 50.0), Vec2::new(950.0, 250.0));
        assert_eq!(app.world().resource::<Grid>().rows(), [".....", "...~~", ".~~~."]);
        assert!(app.world().resource::<NavMesh>().grid() == app.world().resource::<Grid>());
    }
}
