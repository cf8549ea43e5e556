//! Draws the level and everything in it. The terrain is built when the camera nears it; all that
//! moves is painted afresh each frame, back to front, into one mesh.

mod banks;
mod camera;
mod cells;
mod creatures;
mod effects;
mod figure;
mod fixtures;
mod hero;
mod items;
mod objectives;
mod particles;
mod quads;
mod speech;
mod spotlight;
mod stealth;
mod stonework;
mod tableau;
mod terrain;
mod theme;
mod tileset;
mod warnings;

use bevy::{prelude::*, render::view::NoFrustumCulling};

pub(super) use objectives::way_to;
pub(super) use tableau::Tableau;

use super::{
    Pace, Screen, TickSet, Viewpoint,
    atlas::ATLAS,
    palette::INK,
    play::{Overlay, Playing, in_run},
};
use crate::ai::sim::SimClock;
use camera::Shake;
use quads::Quads;

/// Above every layer of terrain.
const CANVAS_DEPTH: f32 = 0.0;

pub(super) fn plugin(app: &mut App) {
    let run = (
        effects::stage_happenings,
        particles::paint_stains,
        (cells::paint_breaches, fixtures::paint, objectives::paint_goals).chain(),
        (stealth::paint_fallen, stealth::paint_cones, stealth::paint_aims, stealth::paint_signs, stealth::paint_noise)
            .chain(),
        (warnings::paint_hazards, warnings::paint).chain(),
        items::paint_drops,
        creatures::paint,
        items::paint_shots,
        items::paint_blades,
        (particles::paint_airborne, fixtures::paint_smoke).chain(),
        hero::paint,
        (speech::paint, objectives::paint_pointers).chain(),
    );
    let paint = (
        (terrain::follow_camera, terrain::paint_torches).chain(),
        speech::stage_lines,
        run.chain().run_if(in_run),
        tableau::paint.run_if(in_title),
        camera::paint_frame.run_if(in_run.or(in_title)),
        show_canvas,
    );
    let aim = (keep_time.run_if(in_run), camera::aim.run_if(in_run), tableau::aim.run_if(in_title));
    app.insert_resource(ClearColor(INK))
        .init_resource::<Moment>()
        .init_resource::<Shake>()
        .init_resource::<Viewpoint>()
        .init_resource::<Canvas>()
        .init_resource::<terrain::Terrain>()
        .init_resource::<particles::Particles>()
        .add_systems(Startup, (camera::spawn, spawn_canvas))
        .add_systems(OnExit(Screen::Title), |mut commands: Commands| commands.remove_resource::<Tableau>())
        .add_systems(Update, (aim.chain().after(Playing).in_set(TickSet), paint.chain().after(TickSet)));
}

fn in_title(screen: Res<State<Screen>>, tableau: Option<Res<Tableau>>) -> bool {
    *screen.get() == Screen::Title && tableau.is_some()
}

/// This frame's quads from the atlas. Later ones cover earlier ones.
#[derive(Resource, Default, Deref, DerefMut)]
struct Canvas(Quads);

#[derive(Component)]
struct CanvasMesh;

/// When and where this frame is drawn.
#[derive(Resource, Default)]
struct Moment {
    /// Game time, between ticks. It runs on after the run ends, so that the last effects play out.
    seconds: f32,
    /// How far drawing is behind the last tick, in seconds.
    lag: f32,
    seconds_since_end: f32,
    /// The part of the level that is on screen.
    view: Rect,
}

impl Moment {
    fn place(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position - velocity * self.lag
    }

    fn seconds_since(&self, tick: u32) -> f32 {
        (self.seconds - tick as f32 * SimClock::default().dt).max(0.0)
    }

    /// Whether anything within `reach` of `point` could be on screen.
    fn shows(&self, point: Vec2, reach: f32) -> bool {
        (point - self.view.center()).abs().cmplt(self.view.half_size() + reach).all()
    }
}

fn keep_time(
    mut moment: ResMut<Moment>,
    clock: Res<SimClock>,
    pace: Res<Pace>,
    overlay: Res<Overlay>,
    time: Res<Time>,
) {
    moment.seconds_since_end =
        if *overlay == Overlay::Ended { moment.seconds_since_end + time.delta_secs() } else { 0.0 };
    moment.lag = clock.dt * (1.0 - pace.blend);
    moment.seconds = clock.seconds() - moment.lag + moment.seconds_since_end;
}

fn spawn_canvas(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    commands.spawn((
        CanvasMesh,
        Mesh2d(meshes.add(Quads::default().into_mesh())),
        MeshMaterial2d(materials.add(ATLAS)),
        Transform::from_xyz(0.0, 0.0, CANVAS_DEPTH),
        // Bevy measures a mesh's bounds only once.
        NoFrustumCulling,
    ));
}

fn show_canvas(mut canvas: ResMut<Canvas>, mut meshes: ResMut<Assets<Mesh>>, mesh: Single<&Mesh2d, With<CanvasMesh>>) {
    meshes.insert(&mesh.0, std::mem::take(&mut canvas.0).into_mesh());
}
