//! Plain functions that know nothing of the AI or the game.

mod chance;
pub(crate) mod lanes;
mod prefetch;
mod vectors;

pub(crate) use chance::{Roll, check_weights, weighted_choice};
pub(crate) use prefetch::prefetch;
pub use vectors::{direction_2d, step_toward};
pub(crate) use vectors::{
    distance_to_segment, keep_nearest, meeting_time, nearest_on_segment, scatter_direction, unit_at,
};
