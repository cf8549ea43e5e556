//! Fits the UI to the window, and rebuilds each part of it when what it shows has changed.

use bevy::{prelude::*, text::FontAtlasSets, ui::Val::Px};

use super::widget::{Widget, column};
use crate::game::view::{Screen, TickSet, WorldCamera};

/// The window that everything is laid out for, in points.
pub(crate) const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, Showing.after(TickSet))
        .add_systems(Update, (fit_to_viewport, drop_old_glyphs).chain().after(Showing));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Showing;

/// From the back to the front.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    Hud,
    Menu,
    Notices,
}

/// Covers the part of the window that shows the level.
#[derive(Component)]
struct Stage;

/// Centres `children` on the stage, over a `backdrop` that fills the window.
pub(super) fn staged(layer: Layer, backdrop: Color, children: impl IntoIterator<Item = Widget>) -> Widget {
    let stage = column(18.0, children).justified(JustifyContent::Center).pinned(UiRect::ZERO).with(Stage);
    column(0.0, [stage])
        .style(|node| (node.width, node.height) = (Val::Percent(100.0), Val::Percent(100.0)))
        .with((GlobalZIndex(layer as i32), BackgroundColor(backdrop)))
}

pub(super) trait AddPart {
    /// Shows `build`'s widget while `watch` returns something, and builds it anew whenever that changes.
    fn add_part<Model: PartialEq + Send + Sync + 'static>(
        &mut self,
        watch: fn(&mut World) -> Option<Model>,
        build: fn(&World, &Model) -> Widget,
    ) -> &mut Self;
}

impl AddPart for App {
    fn add_part<Model: PartialEq + Send + Sync + 'static>(
        &mut self,
        watch: fn(&mut World) -> Option<Model>,
        build: fn(&World, &Model) -> Widget,
    ) -> &mut Self {
        let mut shown: Option<(Model, Entity)> = None;
        let refresh = move |world: &mut World| {
            let model = watch(world);
            if model.as_ref() != shown.as_ref().map(|(model, _)| model) {
                if let Some((_, root)) = shown.take() {
                    world.entity_mut(root).despawn_recursive();
                }
                shown = model.map(|model| {
                    let root = build(world, &model).spawn(world);
                    (model, root)
                });
            }
        };
        self.add_systems(Update, refresh.in_set(Showing))
    }
}

pub(super) fn is_on(world: &World, screen: Screen) -> bool {
    *world.resource::<State<Screen>>() == screen
}

/// The UI lives in the camera's viewport, which the lab narrows to make room for itself.
fn fit_to_viewport(
    mut stages: Query<&mut Node, With<Stage>>,
    mut ui_scale: ResMut<UiScale>,
    camera: Query<&Camera, With<WorldCamera>>,
) {
    let Some(size) = camera.iter().filter_map(Camera::logical_viewport_size).find(|size| size.min_element() >= 1.0)
    else {
        return;
    };
    let scale = (size / DESIGN_SIZE).min_element();
    if ui_scale.0 != scale {
        ui_scale.0 = scale;
    }
    let [across, down] = ((size / scale - DESIGN_SIZE) / 2.0).to_array().map(Px);
    for mut node in &mut stages {
        let fitted = Node { left: across, right: across, top: down, bottom: down, ..node.clone() };
        node.set_if_neq(fitted);
    }
}

/// Bevy 0.15 keeps an atlas for every scaled font size for ever. At a new scale it lays all text out again, so none
/// of the old ones is needed.
fn drop_old_glyphs(
    (mut atlases, mut last_scale): (ResMut<FontAtlasSets>, Local<f32>),
    ui_scale: Res<UiScale>,
    camera: Single<&Camera, With<WorldCamera>>,
    mut fonts: Query<&mut TextFont>,
) {
    let scale = ui_scale.0 * camera.target_scaling_factor().unwrap_or(1.0);
    if std::mem::replace(&mut *last_scale, scale) != scale {
        *atlases = default();
        fonts.iter_mut().for_each(|mut font| font.set_changed());
    }
}
