//! The AI lab: a panel that shows why an enemy did something, in any game.
//!
//! It only reads the game, but for tuning and for the pause.

mod camera;
mod controls;
pub(crate) mod departed;
mod faults;
mod focus;
pub(crate) mod idle_log;
mod inspector;
pub(crate) mod kit;
mod layers;
mod level_view;
mod panel;
mod record;
mod recorder;
mod sections;
mod seed;
mod timing;
pub(crate) mod tuning;

use bevy::prelude::*;
/// The egui that a section of yours draws with.
pub use bevy_egui::egui;

pub(crate) use faults::list_faults;
pub use focus::{AiLab, LabPicking};
pub(crate) use inspector::{closing_terms, draw_belief, draw_closing};
pub(crate) use layers::Layers;
pub(crate) use level_view::camera_lens;
pub(crate) use panel::WIDTH;
pub(crate) use recorder::Recorder;
pub use sections::AddLabSection;

use crate::{
    ai::{
        nav::NavMesh,
        overlay::{DrawOverlays, Drawing},
        sim::{SimStage, SimTick, require},
        watchdogs::{WatchdogPlugin, Watching},
        world::{Enemy, Kinds},
    },
    platform::engine::{
        drawing::PROPAGATION,
        lab::{CULLING, EguiPass, context, egui_plugin},
    },
};

/// What is clicked on is shown from this many seconds before it happened.
pub(crate) const LEAD_IN: f32 = 2.0;
/// Watching more enemies than this would slow a game.
const MOST_WATCHED: usize = 20_000;

/// The AI lab. F1 opens it: an inspector, the overlays, live tuning, the watchdogs' faults, and a recording of the last
/// minute to scrub through.
///
/// It draws with your egui and through your camera, 2D or 3D, and adds `EguiPlugin` if you have none. [`AiLab`] is its state,
/// and [`AddLabSection`] adds tabs of your own.
///
/// ```no_run
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// App::new().add_plugins((DefaultPlugins, PursuitPlugin, AiLabPlugin::default())).run();
/// ```
#[must_use]
pub struct AiLabPlugin {
    key: KeyCode,
    seconds: f32,
    has_watchdogs: bool,
}

/// The set that draws the lab, in egui's schedule: `EguiPrimaryContextPass`, or `Update` on Bevy 0.15. Give it a run
/// condition to hide the lab.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AiLabSystems;

#[derive(Resource)]
struct LabKey(KeyCode);

impl Default for AiLabPlugin {
    fn default() -> Self {
        Self { key: KeyCode::F1, seconds: 60.0, has_watchdogs: true }
    }
}

impl AiLabPlugin {
    /// Another key opens it.
    pub fn with_key(self, key: KeyCode) -> Self {
        Self { key, ..self }
    }

    /// The recorder keeps so many seconds, in at most 64 MiB. With 0 it does not run.
    pub fn recording(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    /// It does not add [`WatchdogPlugin`], which takes time in every tick.
    pub fn without_watchdogs(self) -> Self {
        Self { has_watchdogs: false, ..self }
    }
}

impl Plugin for AiLabPlugin {
    fn build(&self, app: &mut App) {
        require(app, Drawing);
        app.insert_resource(LabKey(self.key)).insert_resource(Recorder::keeping(self.seconds));
        app.init_resource::<AiLab>().init_resource::<sections::Sections>().init_resource::<Layers>();
        app.init_resource::<idle_log::IdleLog>().init_resource::<timing::Timing>().init_resource::<camera::Shift>();
        app.add_plugins((departed::plugin, tuning::plugin));
        if self.seconds > 0.0 {
            app.add_systems(SimTick, recorder::record.after(SimStage::Finish).run_if(resource_exists::<Kinds>));
        }
        if self.has_watchdogs {
            app.add_plugins(WatchdogPlugin::default());
            app.configure_sets(
                SimTick,
                Watching.run_if(|all: Query<(), With<Enemy>>| all.iter().len() <= MOST_WATCHED),
            );
        }
        app.add_systems(First, (controls::pause, camera::unshift));
        app.add_systems(PostUpdate, camera::shift.after(PROPAGATION).before(CULLING).before(DrawOverlays));
        app.add_systems(
            EguiPass,
            (|world: &mut World| _ = context(world).map(|context| show(&context, world))).in_set(AiLabSystems),
        );
    }

    // Only now is it known whether the host has an egui of its own, and it is too late for `add_plugins`.
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<WindowPlugin>() && !app.is_plugin_added::<bevy_egui::EguiPlugin>() {
            egui_plugin().build(app);
            egui_plugin().finish(app);
        }
    }
}

pub(crate) fn show(context: &egui::Context, world: &mut World) {
    let is_pressed = |keys: &ButtonInput<KeyCode>| keys.just_pressed(world.resource::<LabKey>().0);
    // egui may lay one frame out twice.
    if context.output(|output| output.num_completed_passes) == 0 && world.get_resource().is_some_and(is_pressed) {
        world.resource_mut::<AiLab>().is_open ^= true;
    }
    let is_ready = world.contains_resource::<NavMesh>() && world.contains_resource::<Kinds>();
    let room = panel::show(context, world, is_ready);
    if is_ready {
        layers::apply(world);
        level_view::show(context, world, room);
    }
}
