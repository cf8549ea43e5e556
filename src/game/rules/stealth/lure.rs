//! A thrown bell, which draws whoever hears it and does not sense the player.

use bevy::prelude::*;

use super::{Stealth, StealthSettings};
use crate::{
    ai::api::*,
    game::rules::{GameEvent, GameEvents, Input, PlayerBody, PlayerTimers},
};

/// It is seen and heard to ring once in this many ticks.
pub(in crate::game::rules) const PEAL: u32 = 45;
/// It lands this far short of what stops it, in centimetres.
const SHORT: f32 = 25.0;

/// This comes after the weapons, because a listener minds the newest noise.
pub(in crate::game::rules) fn use_lure(
    (mut stealth, mut noises, mut game_events): (ResMut<Stealth>, ResMut<Noises>, ResMut<GameEvents>),
    (input, settings, grid, clock): (Res<Input>, Res<StealthSettings>, Res<Grid>, Res<SimClock>),
    (player, timers): (PlayerBody, Single<&PlayerTimers>),
) {
    if input.lure() && clock.tick >= stealth.lure_ready_at && timers.is_awake(&clock) {
        let (from, heading) = (player.position, input.heading().unwrap_or(player.facing));
        stealth.lure_at = landing(&grid, from, heading, settings.lure_distance);
        stealth.lure_ends_at = clock.after(settings.lure_seconds);
        stealth.lure_ready_at = clock.after(settings.lure_cooldown);
        game_events.note(GameEvent::LureThrown { from, to: stealth.lure_at });
    }
    if let Some(at) = stealth.lure(&clock) {
        noises.make_as(Faction::PLAYER, at, settings.lure_loudness);
        if (stealth.lure_ends_at - clock.tick).is_multiple_of(PEAL) {
            game_events.note(GameEvent::LureRang { at, loudness: settings.lure_loudness });
        }
    }
}

/// It flies as a shot does, over pits and through windows, to the farthest floor on its way.
fn landing(grid: &Grid, from: Vec2, heading: Vec2, distance: f32) -> Vec2 {
    let flight = grid.cast(from, heading, distance + SHORT) - SHORT;
    let mut places = (0..(flight / SHORT).ceil() as u32).map(|back| from + heading * (flight - back as f32 * SHORT));
    grid.nearest_floor(places.find(|&at| !grid.is_wall(Grid::cell_at(at))).unwrap_or(from))
}
