//! What a moment's keys must agree on with the other settings and the level.

use bevy::prelude::*;

use super::Moment;
use crate::game::rules::{Armory, MAX_ENEMIES, PlayerSettings, Stat, WaveSettings, offers::CARDS};

/// A run ends on the tick nearest its duration, which may be this much later. In seconds.
const OVERRUN: f64 = 0.02;

impl Moment {
    /// An error is a dotted key under `[moment]`, and the cause.
    pub(crate) fn check(
        &self,
        armory: &Armory,
        player: &PlayerSettings,
        waves: &WaveSettings,
        objectives: usize,
    ) -> Result<(), (String, String)> {
        let build = self.build(armory, player);
        let most_health = build.stat(Stat::Health, armory, player);
        let weapons =
            build.weapons.iter().map(|held| ("weapons", held, armory.weapons.get(&held.name).map(|it| it.ranks)));
        let upgrades =
            build.upgrades.iter().map(|held| ("upgrades", held, armory.upgrades.get(&held.name).map(|it| it.ranks)));
        let past_top = weapons.chain(upgrades).find(|(_, held, top)| top.is_some_and(|top| held.rank > top));
        let announced: u64 = self.parties.iter().filter_map(|party| party.at.and(Some(u64::from(party.count)))).sum();

        Err(if let Some((table, held, Some(top))) = past_top {
            (format!("{table}.{}", held.name), format!("is {}, but its top rank is {top}", held.rank))
        } else if build.weapons.len() > player.weapon_slots as usize {
            (
                "weapons".into(),
                format!("has {}, but the player holds up to {}", build.weapons.len(), player.weapon_slots),
            )
        } else if let Some(health) = self.health.filter(|&health| health > most_health) {
            ("health".into(), format!("is {health}, but this build has at most {most_health}; raise `player.health`"))
        } else if self.objectives.met as usize > objectives {
            ("objectives.met".into(), format!("is {}, but the run has {objectives}", self.objectives.met))
        } else if objectives == 0 && waves.enabled && !waves.endless && self.time > f64::from(waves.duration) + OVERRUN
        {
            ("time".into(), format!("is {}, but the run is won at {} s (`waves.duration`)", self.time, waves.duration))
        } else if self.cards.len() > CARDS {
            ("cards".into(), format!("has {}, but an offer is of up to {CARDS}", self.cards.len()))
        } else if let Some(index) = self.parties.iter().position(|party| party.kind.is_empty()) {
            (format!("parties.{index}"), "needs a `kind`".into())
        } else if announced > MAX_ENEMIES.into() {
            ("parties".into(), format!("announces {announced} enemies, and the limit is {MAX_ENEMIES}"))
        } else {
            return Ok(());
        })
    }

    /// Each point by its list and its position there, and whether it must be on floor. What flies may clip a wall.
    pub(crate) fn points(&self) -> impl Iterator<Item = (&'static str, usize, Vec2, bool)> {
        let drops = self.drops.iter().enumerate().map(|(index, drop)| ("drops", index, drop.at, !drop.flying));
        let shots = self.shots.iter().enumerate().map(|(index, shot)| ("shots", index, shot.at, false));
        let parties = self.parties.iter().enumerate();
        let parties = parties.filter_map(|(index, party)| Some(("parties", index, party.at?, true)));
        let cells = self.cells.iter().enumerate().map(|(index, cell)| ("cells", index, cell.at(), false));
        cells.chain(drops).chain(shots).chain(parties)
    }
}
