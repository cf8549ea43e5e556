//! Fits the game into the room that the panel and the timeline leave, so that they hide none of it.

use bevy::{prelude::*, render::camera::Viewport, window::PrimaryWindow};
use bevy_egui::egui;

use crate::{survival::VIEW, view::WorldCamera};

/// Without `room`, which is in points from the top left, the game has the whole window.
pub(super) fn fit_game(world: &mut World, room: Option<egui::Vec2>) {
    let mut windows = world.query_filtered::<&Window, With<PrimaryWindow>>();
    let viewport = windows.get_single(world).ok().zip(room).and_then(|(window, room)| {
        // egui learns of a resize a frame late, and a viewport must never leave the window.
        let pixels = Vec2::new(room.x, room.y) * window.scale_factor();
        centred_in(pixels.as_uvec2().min(window.physical_size()))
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
    fn the_game_keeps_its_shape_and_never_gets_an_empty_viewport() {
        let viewport = centred_in(UVec2::new(640, 460)).unwrap();
        assert_eq!((viewport.physical_position, viewport.physical_size), (UVec2::new(0, 50), UVec2::new(640, 360)));
        assert!(centred_in(UVec2::new(0, 460)).is_none());
    }
}
