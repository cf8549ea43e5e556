//! Gizmo lines that show what the AI is doing. They need the AI plugins and a camera, and no more.

mod enemies;
mod geometry;
mod ground;
pub(crate) mod palette;
mod pen;
mod projection;

use bevy::{gizmos::GizmoPlugin, prelude::*};

pub(crate) use enemies::SPOTLIGHT;
pub(crate) use geometry::{Subject, SubjectItem, believed_in, nearest_in, view_rim};
pub(crate) use projection::{Projection, main_camera};

use pen::{Bold, Fine};

use crate::{
    ai::{
        locomotion::DrawingLag,
        nav::{Mobility, NavMesh},
        sim::{SimId, require},
        world::{Clearance, GridScale, Kinds},
    },
    platform::engine::drawing::{PROPAGATION, lines_of_width},
};

/// In pixels.
const BOLD_WIDTH: f32 = 2.2;
const FINE_WIDTH: f32 = 1.2;

/// Draws debug overlays with gizmos. The [`Overlays`] resource chooses which.
///
/// Add it beside the AI plugins in an app that has Bevy's `DefaultPlugins`. It draws only what the
/// first active camera sees, and only the few hundred enemies nearest the middle of that.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use topdown_survival::prelude::*;
/// App::new()
///     .add_plugins((DefaultPlugins, PursuitPlugin, OverlayPlugin::default()))
///     .add_systems(Startup, |mut overlays: ResMut<Overlays>| overlays.navmesh = true)
///     .run();
/// ```
#[derive(Default)]
#[non_exhaustive]
pub struct OverlayPlugin;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Overlays>();
        require(app, Drawing);
    }
}

/// What the overlays and the lab share.
pub(crate) struct Drawing;

/// The set in `PostUpdate` that reads the camera and draws.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DrawOverlays;

impl Plugin for Drawing {
    fn build(&self, app: &mut App) {
        app.init_resource::<Framing>();
    }

    // By now every plugin is in, so the order in which the host lists them does not matter.
    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<GizmoPlugin>() {
            return error!("the overlays draw nothing without Bevy's GizmoPlugin, which is in DefaultPlugins");
        }
        app.insert_gizmo_config(Fine, lines_of_width(FINE_WIDTH));
        app.insert_gizmo_config(Bold, lines_of_width(BOLD_WIDTH));
        let of_enemies = (ground::draw_beliefs, enemies::draw).run_if(resource_exists::<Kinds>);
        let draw = (ground::draw_navmesh, ground::draw_route_field, of_enemies);
        let systems = (frame_view, draw).chain().in_set(DrawOverlays).after(PROPAGATION);
        app.add_systems(PostUpdate, systems.run_if(resource_exists::<NavMesh>));
    }
}

/// Which overlays [`OverlayPlugin`] draws. Arrows and intercept markers are on by default.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// Where each enemy is heading or looking, in the colour of its state.
    pub arrows: bool,
    /// The point that each interceptor aims at, and the learned forecast of its target.
    pub intercepts: bool,
    /// The way that each enemy means to go.
    pub routes: bool,
    /// View cones, cut short by walls.
    pub view_cones: bool,
    /// The triangles of the navmesh, the level's fixtures, and the graph round its obstacles.
    pub navmesh: bool,
    /// The first step of the quickest route to the first player, from each cell.
    pub route_field: bool,
    /// Where each side believes that a lost target may be.
    pub beliefs: bool,
    /// The body that `navmesh` and `route_field` are drawn for.
    pub mobility: Mobility,
}

impl Overlays {
    pub(crate) const NONE: Self = Self {
        arrows: false,
        intercepts: false,
        routes: false,
        view_cones: false,
        navmesh: false,
        route_field: false,
        beliefs: false,
        mobility: Mobility::of(Clearance::SMALL),
    };
}

impl Default for Overlays {
    fn default() -> Self {
        Self { arrows: true, intercepts: true, ..Self::NONE }
    }
}

/// Where and when this frame is drawn.
#[derive(Resource, Default)]
pub(crate) struct Framing {
    area: Option<Rect>,
    /// What is drawn in this frame, and what the lab would have in the next in place of the host's choice.
    overlays: Overlays,
    pub(crate) labs: Option<Overlays>,
    /// How far sprites are drawn behind the last tick, in seconds.
    pub(crate) lag: f32,
    /// An enemy that the others' overlays keep clear of.
    pub(crate) spotlight: Option<SimId>,
}

fn frame_view(
    mut framing: ResMut<Framing>,
    cameras: Query<(Entity, &Camera, Has<Camera2d>)>,
    places: Query<&GlobalTransform>,
    (scale, overlays, lag): (Res<GridScale>, Option<Res<Overlays>>, Option<Res<DrawingLag>>),
) {
    let seen = |(entity, camera): (_, &Camera)| {
        Projection::of(camera.clip_from_view(), places.get(entity).ok()?.affine(), &scale)
    };
    framing.area = main_camera(cameras.iter(), &scale).and_then(seen).map(|seen| seen.area);
    framing.overlays = framing.labs.take().or(overlays.as_deref().copied()).unwrap_or(Overlays::NONE);
    framing.lag = lag.map_or(framing.lag, |lag| lag.0);
}
