//! What only the lab needs, from Bevy 0.15 and egui 0.31.

use bevy::{ecs::world::DeferredWorld, prelude::*, render::view::VisibilitySystems, window::PrimaryWindow};
use bevy_egui::{EguiContext, EguiPlugin, egui};

use super::Entropy;

/// The schedule in which egui is drawn.
pub(crate) use bevy::prelude::Update as EguiPass;

pub(crate) const CULLING: VisibilitySystems = VisibilitySystems::UpdateFrusta;

pub(crate) fn egui_plugin() -> EguiPlugin {
    EguiPlugin
}

pub(crate) fn context(world: &mut World) -> Option<egui::Context> {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryWindow>>();
    contexts.iter_mut(world).next().map(|mut context| context.get_mut().clone())
}

/// What the host's own panels leave, as far as egui tells.
pub(crate) fn free_room(context: &egui::Context) -> egui::Rect {
    context.available_rect()
}

pub(crate) fn scroll_area() -> egui::ScrollArea {
    egui::ScrollArea::vertical().drag_to_scroll(false)
}

pub(crate) fn seed_of(entropy: &Entropy) -> [u8; 32] {
    *entropy.get_seed()
}

pub(crate) fn observe_removal<C: Component>(app: &mut App, note: fn(DeferredWorld, Entity)) {
    app.add_observer(move |removal: Trigger<OnRemove, C>, world: DeferredWorld| note(world, removal.entity()));
}
