//! The ground that every rule stands on: the tick and its order, ids, randomness, saved state.

mod clock;
mod health;
mod ids;
mod noise;
mod player;
mod random;
mod schedule;
mod state;
mod workers;

use bevy::prelude::*;

pub(crate) use clock::{Clock, TICKS_PER_SECOND};
pub use health::Health;
pub(crate) use ids::NextId;
pub use ids::SimId;
pub(crate) use noise::Noises;
pub use player::Player;
pub(crate) use player::Prey;
pub(crate) use random::{DEFAULT_SEED, Entropy, Stream};
pub use schedule::SimSystems;
pub(crate) use schedule::{ManualTicks, SimTick, Stage, StageTimes, run_tick};
pub(crate) use state::{Checksum, Part, Snapshot, StateRegistry, TrackState};
pub(crate) use workers::Workers;

/// What every other plugin needs.
pub(crate) struct SimPlugin;

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Workers>();
        app.add_plugins((schedule::plugin, clock::plugin, ids::plugin, random::plugin, noise::plugin));
        app.init_tracked::<Prey>(Part::Bodies);
        app.track_component::<Player>(Part::Bodies);
        app.track_component::<Health>(Part::Run);
    }
}

/// Adds `plugin` unless the app has it, so that each plugin can bring in what it needs.
pub(crate) fn require<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}
