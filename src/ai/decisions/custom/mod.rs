//! Behaviour that a host adds: pursuit styles, idle actions, and decisions ahead of the state machine.

mod behaviours;
mod decisions;
mod idler;
mod memory;
mod senses;

pub(crate) use behaviours::BUILT_IN_STYLES;
pub use behaviours::{AddBehaviour, AddPursuitStyle, Behaviours, Style};
pub(crate) use decisions::Rulings;
pub use decisions::{Situation, Verdict};
pub(super) use decisions::{Verdicts, ask_decisions};
pub use idler::{IdleStep, Idler};
pub(super) use memory::Memories;
pub use memory::Memory;
pub(super) use senses::sense_ahead;
