//! A thrown bell, which draws whoever hears it and does not sense the player.

use bevy::prelude::*;

use super::{Stealth, StealthSettings};
use crate::{
    api::*,
    survival::{Happening, Happenings, Input, PlayerBody},
};

/// It is seen and heard to ring once in this many ticks.
const PEAL: u32 = 45;

/// This comes after the weapons, because a listener minds the newest noise.
pub(in crate::survival) fn use_lure(
    (mut stealth, mut noises, mut happenings): (ResMut<Stealth>, ResMut<Noises>, ResMut<Happenings>),
    (input, settings, grid, clock): (Res<Input>, Res<StealthSettings>, Res<Grid>, Res<SimClock>),
    player: PlayerBody,
) {
    if input.lure() && clock.tick >= stealth.lure_ready_at {
        let (from, heading) = (player.position, input.heading().unwrap_or(player.facing));
        stealth.lure_at = grid.farthest_toward(from, from + heading * settings.lure_distance);
        stealth.lure_ends_at = clock.after(settings.lure_seconds);
        stealth.lure_ready_at = clock.after(settings.lure_cooldown);
        happenings.note(Happening::LureThrown { from, to: stealth.lure_at });
    }
    if let Some(at) = stealth.lure(&clock) {
        noises.make_as(Faction::PLAYER, at, settings.lure_loudness);
        if (stealth.lure_ends_at - clock.tick).is_multiple_of(PEAL) {
            happenings.note(Happening::LureRang { at, loudness: settings.lure_loudness });
        }
    }
}
