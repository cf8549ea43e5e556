//! What an enemy can find out: who there is to hunt, what it sees and hears, and what is round it.

mod senses;
mod settings;
mod target_index;
mod vicinity;

pub(crate) use senses::{Contact, Perceiver, Percept, Ranges, SENSING_PERIOD, Senses, SensesOn, Stimulus};
pub use settings::SenseSettings;
pub(crate) use target_index::{TargetIndex, index_targets};
pub(crate) use vicinity::Surroundings;
pub use vicinity::Vicinity;
