//! The colours of the overlays and the lab. A thing has the same one on the level, in the panel and in the legend.

use bevy::prelude::*;

use crate::ai::decisions::EnemyState;

/// sRGB and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tint(pub(crate) [u8; 4]);

impl Tint {
    pub(crate) const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xFF).to_be_bytes())
    }

    pub(crate) const fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (alpha as f32 * opacity) as u8])
    }
}

impl From<Tint> for Color {
    fn from(Tint([red, green, blue, alpha]): Tint) -> Self {
        Self::srgba_u8(red, green, blue, alpha)
    }
}

pub(crate) const NIGHT: Tint = Tint::hex(0x0D0A17);
pub(crate) const PANEL: Tint = Tint::hex(0x161329);
pub(crate) const RAISED: Tint = Tint::hex(0x242145);
pub(crate) const EDGE: Tint = Tint::hex(0x3E3E6E);
pub(crate) const DIM: Tint = Tint::hex(0xA3A7CC);
pub(crate) const TEXT: Tint = Tint::hex(0xF0EEFB);
pub(crate) const MOON: Tint = Tint::hex(0x8FD8FF);
pub(crate) const GOOD: Tint = Tint::hex(0x7BE0A0);
pub(crate) const CAUTION: Tint = Tint::hex(0xFFC861);
pub(crate) const BAD: Tint = Tint::hex(0xFF7A7A);

pub(crate) const INTERCEPT: Tint = Tint::hex(0xFF7BE0);
pub(crate) const FORECAST: Tint = Tint::hex(0xC9A7FF);
pub(crate) const ROUTE: Tint = Tint::hex(0x5FE3E0);
pub(crate) const NAVMESH: Tint = Tint::hex(0x6E9BE6);
pub(crate) const FIELD_NEAR: Tint = Tint::hex(0xFFD98A);
pub(crate) const FIELD_FAR: Tint = Tint::hex(0x5C86E0);
pub(crate) const SIGHT: Tint = Tint::hex(0xFFF0B0);
pub(crate) const HEARING: Tint = Tint::hex(0x8EC5FF);
pub(crate) const BELIEF: Tint = Tint::hex(0xFF5C8A);
pub(crate) const TRAIL: Tint = TEXT;
pub(crate) const CELLS: Tint = Tint::hex(0xC9A7FF);
pub(crate) const WANTED: Tint = GOOD;
pub(crate) const ACTUAL: Tint = Tint::hex(0xFF9D57);

/// Unaware states are cool, and aware ones warm.
pub(crate) const fn of_state(state: EnemyState) -> Tint {
    Tint::hex(match state {
        EnemyState::Wait | EnemyState::IdleAction => 0x8FA8D8,
        EnemyState::LookAround => 0x62D0E8,
        EnemyState::ShortPatrol => 0x86DB8F,
        EnemyState::Pursue => 0xFF9D57,
        EnemyState::Attack => 0xFF6363,
        EnemyState::Suspicious => 0xDDEFA8,
        EnemyState::Investigate => 0xD8E85A,
        EnemyState::Search => 0xF5DC62,
        EnemyState::Return => 0x9FC4A8,
        EnemyState::Flee => 0xCE9BFF,
        EnemyState::GoTo | EnemyState::Follow | EnemyState::Beat | EnemyState::Hold | EnemyState::Directed => 0x4FE0BC,
        EnemyState::Stunned => 0xF0EEFB,
    })
}
