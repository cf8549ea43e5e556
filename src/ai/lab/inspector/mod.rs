//! One enemy, explained: in the panel, and drawn over the level.

mod awareness;
mod belief;
mod closing;
mod drawing;
mod intentions;
mod machine;
mod places;
mod report;

pub(crate) use belief::draw_belief;
pub(crate) use closing::{closing_terms, draw_closing};
pub(super) use drawing::{RING_GAP, draw};
pub(super) use report::show;
