//! The one way to choose a place: generate points, filter them, score them and take the best.
//!
//! After Unreal's Environment Query System (Zielinski, "Asking the Environment Smart Questions", Game AI Pro, 2013).

mod judge;
mod log;
mod query;
mod rooms;
mod ways;
mod weights;

pub(crate) use judge::{Candidate, Choice, Standing};
pub(crate) use log::{LoggedChoice, PlaceLog};
pub use query::PlaceQuery;
pub(crate) use rooms::{Room, is_doorway};
pub use weights::{PlaceSettings, PlaceWeights};
