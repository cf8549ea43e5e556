//! Experience, hearts and chests on the floor.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Armory, Build, Exposure, GameEvent, GameEvents, Offers, PlayerSettings, PlayerTimers, RunStatus, Stat, Stealth,
    StealthSettings,
    player::{PlayerBody, heal},
};
use crate::ai::{api::*, math::step_toward};

/// Past this many, drops of a kind merge.
const MAX_DROPS: usize = 300;
/// How near is picked up, in centimetres, and how much faster than the player a drop flies, in cm/s.
const PICK_UP: f32 = 55.0;
const FLIGHT_SPEED: f32 = 700.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DropKind {
    Experience,
    Heart,
    /// Worth a free pick of upgrades.
    Chest,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Drop {
    pub(crate) kind: DropKind,
    pub(crate) at: Vec2,
    /// Experience, hit points or picks.
    pub(crate) value: u32,
    /// Whether the magnet has caught it.
    pub(crate) flying: bool,
    /// Whether it waits where the level put it, and is never merged into another.
    #[serde(default)]
    pub(crate) stays: bool,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Drops(pub(crate) Vec<Drop>);

impl Drops {
    pub(crate) fn add(&mut self, kind: DropKind, at: Vec2, mut value: u32) {
        if value == 0 {
            return;
        }
        // The oldest is folded into the new one, so its value comes to where the player now fights.
        if self.0.len() >= MAX_DROPS
            && let Some(oldest) = self.0.iter().position(|drop| drop.kind == kind && !drop.flying && !drop.stays)
        {
            value = value.saturating_add(self.0.remove(oldest).value);
        }
        self.0.push(Drop { kind, at, value, flying: false, stays: false });
    }
}

pub(super) fn collect(
    mut drops: ResMut<Drops>,
    mut health: Single<&mut Health, With<PlayerTimers>>,
    (mut status, mut offers, mut game_events): (ResMut<RunStatus>, ResMut<Offers>, ResMut<GameEvents>),
    (player, grid, clock): (PlayerBody, Res<Grid>, Res<SimClock>),
    (build, armory, settings): (Res<Build>, Res<Armory>, Res<PlayerSettings>),
    (mut stealth, stealth_settings): (ResMut<Stealth>, Res<StealthSettings>),
) {
    let magnet = build.stat(Stat::Magnet, &armory, &settings);
    drops.0.retain_mut(|drop| {
        let distance = drop.at.distance(player.position);
        let pull = match drop.kind {
            DropKind::Experience => magnet.max(PICK_UP),
            // A heart is left for later while it would do nothing, and none revives the dead.
            DropKind::Heart if health.current >= health.max || health.current <= 0.0 => return true,
            DropKind::Heart | DropKind::Chest => 2.0 * PICK_UP,
        };
        drop.flying |= distance < pull && grid.has_line_of_fire(drop.at, player.position);
        if !drop.flying {
            return true;
        }
        drop.at = step_toward(drop.at, player.position, FLIGHT_SPEED + player.velocity.length(), clock.dt);
        if distance > PICK_UP {
            return true;
        }
        match drop.kind {
            DropKind::Experience => offers.owed = offers.owed.saturating_add(status.gain_experience(drop.value)),
            DropKind::Heart => heal(&mut health, drop.value as f32),
            DropKind::Chest if stealth.exposure(&clock) < Exposure::Seen && stealth_settings.unseen_picks > 0 => {
                offers.owed = offers.owed.saturating_add(drop.value).saturating_add(stealth_settings.unseen_picks);
                stealth.unseen_chests += 1;
                game_events.note(GameEvent::News("Taken unseen: the chest holds more".into()));
            }
            DropKind::Chest => offers.owed = offers.owed.saturating_add(drop.value),
        }
        game_events.note(GameEvent::PickedUp { at: drop.at, kind: drop.kind });
        false
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chest_that_the_level_placed_is_never_merged_away() {
        let mut drops =
            Drops(vec![Drop { kind: DropKind::Chest, at: Vec2::ZERO, value: 1, flying: false, stays: true }]);
        (0..2 * MAX_DROPS).for_each(|_| drops.add(DropKind::Chest, Vec2::ONE, 1));
        assert_eq!((drops.0.len(), drops.0[0].at, drops.0[0].value), (MAX_DROPS, Vec2::ZERO, 1));
    }

    #[test]
    fn thousands_of_drops_merge_and_keep_their_value() {
        let mut drops = Drops::default();
        for index in 0..5000 {
            let kind = if index % 10 == 0 { DropKind::Heart } else { DropKind::Experience };
            drops.add(kind, Vec2::splat(index as f32), 3);
        }
        let total = |kind| drops.0.iter().filter(|drop| drop.kind == kind).map(|drop| drop.value).sum::<u32>();
        assert_eq!(drops.0.len(), MAX_DROPS);
        assert_eq!((total(DropKind::Experience), total(DropKind::Heart)), (4500 * 3, 500 * 3));
    }
}
