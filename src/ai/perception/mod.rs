//! What an enemy can find out: who there is to hunt, what it senses, how sure it is, where a lost target may
//! be, and which place is best.

mod awareness;
mod belief;
mod choice;
mod look;
mod own_senses;
mod places;
mod point_tree;
mod senses;
mod settings;
mod signs;
mod stimulus;
mod target_index;
mod vicinity;

use bevy::prelude::*;

pub(crate) use awareness::{Awareness, Trace};
pub use belief::Beliefs;
pub(crate) use belief::{BeliefMap, Lead, Scout, SpotFinder};
pub(crate) use choice::Sensed;
pub(crate) use look::Percept;
pub use own_senses::{AddSense, Sensing};
pub(crate) use own_senses::{OwnSenses, SensedAhead};
pub(crate) use places::{Candidate, LoggedChoice, PlaceLog, Room, Standing, is_doorway};
pub use places::{PlaceQuery, PlaceSettings, PlaceWeights};
pub(crate) use point_tree::{Cost, PointTree, Seeker};
pub(crate) use senses::{Contact, Perceiver, Ranges, SENSING_PERIOD, Senses, SensesOn, View, loudness_of_steps};
pub use settings::SenseSettings;
pub use signs::Signs;
pub use stimulus::Sense;
pub(crate) use stimulus::Stimulus;
pub(crate) use target_index::{TargetIndex, index_targets};
pub(crate) use vicinity::Surroundings;
pub use vicinity::Vicinity;

use crate::ai::sim::{Part, Track};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((signs::plugin, belief::plugin));
    app.track_fresh::<SenseSettings>(Part::Settings, "senses")
        .track_fresh::<PlaceSettings>(Part::Settings, "places")
        .track_each::<Awareness>(Part::Minds, "awareness")
        .after_restore(|world, entities| {
            world.query::<&mut Awareness>().iter_mut(world).for_each(|mut awareness| awareness.relink(entities));
        });
    app.register_type::<SenseSettings>().register_type::<PlaceSettings>();
    app.init_resource::<TargetIndex>().init_resource::<OwnSenses>().init_resource::<SensedAhead>();
}
