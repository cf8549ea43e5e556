//! What the player asks for in one tick.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::ai::math::unit_at;

/// The controls, as a resource. All but `movement`, `hold_fire` and `sneak` are cleared once a tick has used them.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerInput {
    /// The direction to run in, of any length; zero to stand.
    pub movement: Vec2,
    /// Dash, if the cooldown allows.
    pub dash: bool,
    /// Keep every weapon quiet.
    pub hold_fire: bool,
    /// Move slowly and quietly. The key that holds fire sets this too.
    pub sneak: bool,
    /// Which of the upgrades on offer to take, from 0.
    pub pick: Option<u8>,
    /// Throw a lure the way that the player runs or faces, if the cooldown allows.
    pub lure: bool,
    /// Shut or open the nearest door within reach.
    pub door: bool,
    /// Have the cards on offer dealt again, if any rerolls are left.
    pub reroll: bool,
}

impl PlayerInput {
    /// The controls for one tick. Only those that are held stay.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(
            self,
            Self { movement: self.movement, hold_fire: self.hold_fire, sneak: self.sneak, ..default() },
        )
    }
}

/// [`PlayerInput`] in the three bytes that a replay stores. Live play runs on these too, so the two agree.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Input(pub(crate) [u8; 3]);

const MOVING: u8 = 1;
const DASH: u8 = 2;
const HOLD_FIRE: u8 = 4;
const PICK_SHIFT: u8 = 3;
const LURE: u8 = 32;
const DOOR: u8 = 64;
const REROLL: u8 = 128;
/// In the third byte.
const SNEAK: u8 = 1;

impl From<PlayerInput> for Input {
    fn from(input: PlayerInput) -> Self {
        let moving = input.movement.is_finite() && input.movement != Vec2::ZERO;
        let turns = if moving { libm::atan2f(input.movement.y, input.movement.x) / TAU } else { 0.0 };
        let pick = input.pick.filter(|&pick| pick < 3).map_or(0, |pick| pick + 1);
        let flags = [
            (moving, MOVING),
            (input.dash, DASH),
            (input.hold_fire, HOLD_FIRE),
            (input.lure, LURE),
            (input.door, DOOR),
            (input.reroll, REROLL),
        ];
        let flags: u8 = flags.into_iter().map(|(set, bit)| if set { bit } else { 0 }).sum();
        Self([(turns * 256.0).round() as i32 as u8, flags | pick << PICK_SHIFT, if input.sneak { SNEAK } else { 0 }])
    }
}

impl Input {
    pub(super) fn heading(self) -> Option<Vec2> {
        // Turning by whole quarters keeps the four straight directions exact.
        let quarter = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][usize::from(self.0[0] / 64)];
        (self.0[1] & MOVING != 0).then(|| quarter.rotate(unit_at(f32::from(self.0[0] % 64) * TAU / 256.0)))
    }

    pub(super) fn dash(self) -> bool {
        self.0[1] & DASH != 0
    }

    pub(crate) fn hold_fire(self) -> bool {
        self.0[1] & HOLD_FIRE != 0
    }

    pub(super) fn sneak(self) -> bool {
        self.0[2] & SNEAK != 0
    }

    pub(super) fn lure(self) -> bool {
        self.0[1] & LURE != 0
    }

    pub(super) fn door(self) -> bool {
        self.0[1] & DOOR != 0
    }

    pub(super) fn reroll(self) -> bool {
        self.0[1] & REROLL != 0
    }

    pub(super) fn pick(self) -> Option<usize> {
        usize::from(self.0[1] >> PICK_SHIFT & 3).checked_sub(1)
    }
}
