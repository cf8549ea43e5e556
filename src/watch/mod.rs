//! Watchdogs that notice when the AI misbehaves.
//!
//! They take an enemy's word only for what it is trying to do: its state and its goal. Whether it gets
//! on is judged from positions and the grid, with routes and lines of sight of their own.

mod bodies;
mod distance;
mod dossier;
mod expectations;
mod fault;
mod harm;
mod headway;
mod pen;
mod watchdogs;

use bevy::prelude::*;

pub use fault::{AiFault, Watchdog};
pub use watchdogs::Watchdogs;

use crate::{
    ai::Kinds,
    grid::Grid,
    sim::{SimStage, SimTick},
};

/// Watches every enemy at the end of each tick, and notes what is wrong in [`Watchdogs`]. It changes nothing.
///
/// ```
/// # use topdown_survival::prelude::*;
/// let mut app = Scenario::with(WatchdogPlugin::default()).parse("waves.enabled = false\nplace = [{ kind = 'bat' }]")?;
/// (0..600).for_each(|_| app.update());
/// assert_eq!(app.world().resource::<Watchdogs>().faults(), []);
/// # Ok::<(), InputError>(())
/// ```
#[derive(Default)]
#[non_exhaustive]
pub struct WatchdogPlugin;

/// The set in `SimTick` in which the watchdogs look, after every stage.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Watching;

impl Plugin for WatchdogPlugin {
    fn build(&self, app: &mut App) {
        let watch = watchdogs::watch.run_if(resource_exists::<Grid>).run_if(resource_exists::<Kinds>);
        app.init_resource::<Watchdogs>().add_systems(SimTick, watch.in_set(Watching).after(SimStage::Finish));
    }
}
