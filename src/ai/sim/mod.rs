//! The ground that every rule stands on: the tick and its order, ids, randomness, targets, saved state.

mod clock;
mod faction;
mod hazards;
mod health;
mod ids;
mod noise;
mod random;
mod schedule;
mod state;
mod targets;
mod workers;

use bevy::prelude::*;

pub use clock::SimClock;
pub(crate) use clock::TICKS_PER_SECOND;
pub use faction::{Alliances, Faction};
pub use hazards::Hazards;
pub(crate) use hazards::{Danger, Dangers};
pub use health::Health;
pub use ids::SimId;
pub(crate) use ids::{Entities, Handle, NextId, identify};
pub use noise::Noises;
pub(crate) use random::{DEFAULT_SEED, fork_stream};
pub use schedule::{ManualTicks, SimStage, SimSystems, SimTick, step_ai};
pub(crate) use schedule::{Stage, StageTimes, run_tick};
pub use state::{AiSnapshot, SavedAi, TrackState, checksum};
pub(crate) use state::{Checksum, Part, StateRegistry, Track};
pub use targets::{Conspicuous, Neighbour, Player, Target};
pub(crate) use targets::{IsTarget, TargetSnapshot, Targets};
pub(crate) use workers::Workers;

/// What every other plugin needs.
pub(crate) struct SimPlugin;

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Workers>().init_resource::<ids::Owners>();
        app.add_plugins((schedule::plugin, random::plugin, noise::plugin, targets::plugin));
        app.track_fresh::<SimClock>(Part::Run, "clock").track_fresh::<NextId>(Part::Run, "next_id");
        app.track_fresh::<Alliances>(Part::Settings, "alliances");
        app.track_each::<Health>(Part::Run, "health").track_each::<Faction>(Part::Minds, "faction");
        app.register_type::<SimId>().register_type::<Health>().register_type::<Faction>().register_type::<SimClock>();
    }
}

/// Adds `plugin` unless the app has it, so that each plugin can bring in what it needs.
pub(crate) fn require<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}

/// Keeps hosts from implementing our extension traits, so that those can gain methods.
pub(crate) mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::App {}
    impl Sealed for bevy::prelude::EntityCommands<'_> {}
}
