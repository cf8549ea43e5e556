//! The built-in pursuit styles. Each is a function from a [`Chase`] to an [`Aim`], like the ones
//! that you can add with [`AddBehaviour`](crate::AddBehaviour).

mod evade;
mod flock;
mod intercept;
mod naive;

pub use evade::evade;
pub use flock::flock;
pub(crate) use intercept::Closing;
pub use intercept::{intercept, intercept_exact, intercept_learned};
pub use naive::{axis, direct, line};

use super::{Aim, Chase};

/// The quickest route, always.
pub fn path(_: &Chase) -> Aim {
    Aim::Route
}
