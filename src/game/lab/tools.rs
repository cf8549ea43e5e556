//! The pointer on the level: it pans and zooms, spawns or paints, or else is the lab's to select with.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, vec2};

use super::{
    brush::{self, Brush},
    camera::{follow_pointer, is_studying},
    editing::{edit_run, is_live},
    spawner::Spawner,
};
use crate::{
    ai::{
        lab::{
            AiLab, LabPicking, camera_lens,
            kit::{Lens, tag},
        },
        overlay::palette,
        world::Grid,
    },
    game::view::Overlay,
};

pub(super) fn share_the_level(world: &mut World) {
    let mut lab = *world.resource::<AiLab>();
    let editing_tab = Some(lab.tab).filter(|_| lab.is_open && is_live(world));
    world.resource_mut::<Spawner>().armed &= editing_tab == Some("Run");
    world.resource_mut::<Brush>().kind.take_if(|_| editing_tab != Some("Level"));
    // egui paints above the game's menus, and a click on one of those is not meant for the level.
    lab.marks_level = *world.resource::<Overlay>() == Overlay::None;
    lab.picking = if is_studying(world) && !has_tool(world) { LabPicking::Always } else { LabPicking::Never };
    *world.resource_mut() = lab;
}

fn has_tool(world: &World) -> bool {
    world.resource::<Spawner>().armed || world.resource::<Brush>().kind.is_some()
}

pub(super) fn use_on_level(context: &egui::Context, world: &mut World) {
    let is_usable = world.resource::<AiLab>().marks_level && is_studying(world);
    let Some(lens) = is_usable.then(|| camera_lens(context, world, context.available_rect())).flatten() else { return };
    follow_pointer(context, &lens, world, has_tool(world));
    let pointer = context.pointer_hover_pos().filter(|_| !context.is_pointer_over_area()).map(|at| lens.to_world(at));
    match (pointer.filter(|at| lens.area.contains(*at)), world.resource::<Brush>().kind) {
        (Some(at), _) if world.resource::<Spawner>().armed => offer_spawn(context, &lens, world, at),
        (Some(at), Some(kind)) => brush::offer(context, &lens, world, kind, at),
        _ => {}
    }
}

fn offer_spawn(context: &egui::Context, lens: &Lens, world: &mut World, at: Vec2) {
    let tint = if world.resource::<Grid>().is_wall(Grid::cell_at(at)) { palette::BAD } else { palette::GOOD };
    let mut spawner = world.resource_mut::<Spawner>();
    context.set_cursor_icon(CursorIcon::Crosshair);
    lens.ring(at, 30.0, 1.5, tint);
    tag(&lens.painter, lens.to_screen(at) - vec2(0.0, 26.0), &spawner.kind, tint);
    spawner.armed = !context.input(|input| input.pointer.secondary_clicked());
    if context.input(|input| input.pointer.primary_pressed()) {
        let edit = spawner.edit_at(at);
        edit_run(world, edit);
    }
}
