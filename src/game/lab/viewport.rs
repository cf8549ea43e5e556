//! Scales the lab with the window, and fits the game into the room that the panel and the timeline leave.

use bevy::{prelude::*, render::camera::Viewport, window::PrimaryWindow};
use bevy_egui::{EguiContextSettings, EguiPreUpdateSet, egui};

use crate::game::{
    rules::VIEW,
    view::{DESIGN_SIZE, WorldCamera},
};

/// Any smaller, and the text could not be read.
const LEAST_SCALE: f32 = 0.75;
/// Each new scale has egui draw its glyphs again.
const SCALE_STEP: f32 = 1.0 / 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, scale_with_window.before(EguiPreUpdateSet::InitContexts));
}

fn scale_with_window(mut windows: Query<(&Window, &mut EguiContextSettings)>) {
    for (window, mut settings) in &mut windows {
        settings.scale_factor = scale_for(window.size());
    }
}

fn scale_for(window: Vec2) -> f32 {
    (((window / DESIGN_SIZE).min_element() / SCALE_STEP).floor() * SCALE_STEP).max(LEAST_SCALE)
}

/// Without `room`, which is in pixels from the top left, the game has the whole window.
pub(super) fn fit_game(world: &mut World, room: Option<egui::Vec2>) {
    let mut windows = world.query_filtered::<&Window, With<PrimaryWindow>>();
    let viewport = windows.get_single(world).ok().zip(room).and_then(|(window, room)| {
        // egui learns of a resize a frame late, and a viewport must never leave the window.
        centred_in(Vec2::new(room.x, room.y).as_uvec2().min(window.physical_size()))
    });
    for mut camera in world.query_filtered::<&mut Camera, With<WorldCamera>>().iter_mut(world) {
        let placing = |viewport: &Viewport| (viewport.physical_position, viewport.physical_size);
        if camera.viewport.as_ref().map(placing) != viewport.as_ref().map(placing) {
            camera.viewport.clone_from(&viewport);
        }
    }
}

/// The largest viewport of the game's shape.
fn centred_in(room: UVec2) -> Option<Viewport> {
    let size = (VIEW * (room.as_vec2() / VIEW).min_element()).round().as_uvec2().min(room);
    (size.min_element() > 0).then(|| Viewport {
        physical_position: (room - size) / 2,
        physical_size: size,
        ..default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lab_grows_with_the_tighter_side_and_never_shrinks_past_reading() {
        let windows = [(1280.0, 720.0), (3840.0, 2160.0), (3440.0, 1080.0), (640.0, 360.0), (0.0, 0.0)];
        assert_eq!(windows.map(|size| scale_for(size.into())), [1.0, 3.0, 1.5, 0.75, 0.75]);
    }

    #[test]
    fn the_game_keeps_its_shape_and_never_gets_an_empty_viewport() {
        let viewport = centred_in(UVec2::new(640, 460)).unwrap();
        assert_eq!((viewport.physical_position, viewport.physical_size), (UVec2::new(0, 50), UVec2::new(640, 360)));
        assert!(centred_in(UVec2::new(0, 460)).is_none());
    }
}
