//! Watchdogs that notice when the AI misbehaves.
//!
//! They take an enemy's word only for what it is trying to do: its state and its goal. Whether it gets
//! on is judged from positions and the grid, with routes and lines of sight of their own.

mod agent;
mod arrival;
mod bodies;
mod distance;
mod enclosure;
mod expectations;
mod fault;
mod harm;
mod progress;
mod watch;

use bevy::prelude::*;

pub use fault::{AiFault, Watchdog};
pub use watch::Watchdogs;

use crate::ai::{
    sim::{SimStage, SimTick},
    world::{Grid, Kinds},
};

/// Watches every enemy at the end of each tick, and notes what is wrong in [`Watchdogs`]. It changes nothing.
///
/// ```
/// # use {bevy::{prelude::*, time::{TimePlugin, TimeUpdateStrategy}}, topdown_survival::prelude::*};
/// let mut app = App::new();
/// app.add_plugins((TimePlugin, PursuitPlugin, WatchdogPlugin::default()))
///     .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
///     .insert_resource(Grid::from_fn(12, 8, |x, y| x == 6 && y > 2))
///     .add_systems(Startup, |mut commands: Commands| {
///         commands.spawn((Player, Transform::from_xyz(1050.0, 650.0, 0.0)));
///         commands.spawn_alert_enemy("hound", Vec2::new(150.0, 650.0));
///     });
/// (0..600).for_each(|_| app.update());
/// assert_eq!(app.world().resource::<Watchdogs>().faults(), []);
/// ```
#[derive(Default)]
#[non_exhaustive]
pub struct WatchdogPlugin;

/// The set in `SimTick` in which the watchdogs look, after every stage.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Watching;

impl Plugin for WatchdogPlugin {
    // The lab brings this one in, and a host may list it too.
    fn is_unique(&self) -> bool {
        false
    }

    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        let watch = watch::watch.run_if(resource_exists::<Grid>).run_if(resource_exists::<Kinds>);
        app.init_resource::<Watchdogs>().add_systems(SimTick, watch.in_set(Watching).after(SimStage::Finish));
    }
}
