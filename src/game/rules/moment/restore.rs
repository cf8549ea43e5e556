//! Puts a moment into a run that is being set up. What names an unknown kind is left out.

use bevy::prelude::*;

use super::*;
use crate::{
    ai::{api::*, math::unit_at},
    game::rules::{
        Armory, Build, Director, Drops, Held, Keyring, Ledger, Offers, PlayerSettings, PlayerTimers, Reward, RunStatus,
        Shooter, Shot, Shots, Slowed, Stat, Waves,
        afflictions::Afflictions,
        drops::Drop,
        player::RADIUS,
        run::{Streams, ticks_in},
        waves::{Party, Record, SpawnTelegraph},
    },
};

impl Moment {
    /// Spawns the player at `at`, and sets all that is not an enemy.
    pub(in crate::game::rules) fn restore(&self, world: &mut World, at: Vec2) {
        let (clock, kinds) = (*world.resource::<SimClock>(), world.resource::<Kinds>().clone());
        self.spawn_player(world, at, clock);
        let tick = ticks_in(self.time, clock);
        world.insert_resource(RunStatus {
            head_start: tick.saturating_sub(clock.tick),
            kills: self.kills,
            objectives_met: self.objectives.met,
            levels_gained: self.level.map_or(0, |level| level - 1),
            experience: self.experience,
            damage_taken: self.harm.total,
            last_hurt_by: self.harm.last_by.as_ref().and_then(|name| kinds.id(name)),
            ..default()
        });
        world.insert_resource(Ledger { taken: self.harm.taken.clone(), dealt: self.harm.dealt.clone() });
        let mut streams = world.resource_mut::<Streams>();
        wind_to(&mut streams.waves, self.draws.waves);
        wind_to(&mut streams.loot, self.draws.loot);
        wind_to(&mut streams.upgrades, self.draws.upgrades);
        let cards: Vec<Reward> = self.cards.iter().map(DealtCard::reward).collect();
        world.insert_resource(Offers {
            owed: self.picks.max(u32::from(!cards.is_empty())),
            cards,
            rerolled: self.rerolled,
        });
        world.insert_resource(self.stealth.restored(at, world.resource(), clock));
        world.insert_resource(self.objectives.restored(clock));
        world.insert_resource(self.devices.restored(clock));
        let drops = self.drops.iter().map(|&LyingDrop { kind, at, value, flying, stays }| Drop {
            kind,
            at,
            value,
            flying,
            stays,
        });
        world.insert_resource(Drops(drops.collect()));
        self.restore_shots(world, &kinds);
        self.restore_waves(world, &kinds, clock);
    }

    pub(super) fn build(&self, armory: &Armory, player: &PlayerSettings) -> Build {
        let list = |ranks: &Option<Ranks>, from_loadout: Option<&String>| {
            let held = |name: &String, rank| Held { name: name.clone(), rank, ready_at: 0 };
            match ranks {
                Some(ranks) => ranks.iter().map(|(name, rank)| held(name, rank.as_u64().unwrap_or(1) as u32)).collect(),
                None => Vec::from_iter(from_loadout.map(|name| held(name, 1))),
            }
        };
        let loadout = armory.loadouts.get(&player.loadout);
        Build {
            weapons: list(&self.weapons, loadout.and_then(|loadout| loadout.weapon.as_ref())),
            upgrades: list(&self.upgrades, loadout.and_then(|loadout| loadout.upgrade.as_ref())),
        }
    }

    fn spawn_player(&self, world: &mut World, at: Vec2, clock: SimClock) {
        world.insert_resource(Keyring::holding(self.keys.clone()));
        let (armory, settings, player) = (world.resource(), world.resource(), &self.player);
        let mut build = self.build(armory, settings);
        for held in &mut build.weapons {
            held.ready_at = player.ready_in.get(&held.name).map_or(0, |&seconds| clock.after(seconds));
        }
        let mut health = Health::full(build.stat(Stat::Health, armory, settings));
        health.current = self.health.unwrap_or(health.max).min(health.max);
        let mut body = Body::new(at, RADIUS);
        body.facing = unit_at(player.facing.to_radians());
        let timers = PlayerTimers {
            dashed_at: clock.tick,
            dash_ends_at: clock.after(player.dashing_for),
            dash_ready_at: clock.after(player.dash_in),
            dash_heading: unit_at(player.dash_heading.to_radians()),
            safe_until: clock.after(player.safe_for),
            hurt_at: None,
            stunned_until: clock.after(player.stunned_for),
            asleep_until: clock.after(player.asleep_for),
            is_off_links: false,
        };
        world.insert_resource(build);
        let entity = world.spawn((SimId::PLAYER, Player, timers, body, health)).id();
        player.slow.into_iter().for_each(|share| Slowed::begin(world, entity, share, player.slow_for));
    }

    fn restore_shots(&self, world: &mut World, kinds: &Kinds) {
        let weapons = &world.resource::<Build>().weapons;
        let shots = self.shots.iter().filter_map(|shot| {
            let slot = weapons.iter().position(|held| Some(&held.name) == shot.weapon.as_ref());
            let (shooter, side) = match shot.kind.as_ref().map(|name| kinds.id(name)) {
                Some(kind) => {
                    (Shooter::Enemy(kind?), Faction::named(shot.faction.as_ref().unwrap_or(&kinds[kind?].faction)))
                }
                None => (Shooter::Player { slot: slot.unwrap_or(0) }, Faction::PLAYER),
            };
            Some(Shot {
                shooter,
                side,
                position: shot.at,
                velocity: shot.velocity,
                range_left: shot.range,
                damage: shot.damage,
                knockback: shot.knockback,
                pierce: shot.pierce,
                struck: Vec::new(),
                afflictions: Afflictions::new(shot.stun, shot.sleep, shot.slow.unwrap_or(1.0), shot.slow_for),
            })
        });
        let shots = Shots(shots.collect());
        world.insert_resource(shots);
    }

    fn restore_waves(&self, world: &mut World, kinds: &Kinds, clock: SimClock) {
        let WaveProgress { owed, review_in, respite_for, nearly_died, favour, sent, damage, .. } = &self.waves;
        let mut waves = Waves { owed: *owed, ..default() };
        for coming in &self.parties {
            let Some(kind) = kinds.id(&coming.kind) else {
                continue;
            };
            let party = Party { kind, count: coming.count, elite: coming.elite, is_event: coming.event };
            match coming.at {
                Some(at) => waves.telegraphs.push(SpawnTelegraph { at, lands_at: clock.after(coming.lands_in), party }),
                None => waves.waiting.push_back(party),
            }
        }
        let records = favour.keys().chain(sent.keys()).chain(damage.keys()).filter_map(|name| {
            let or = |amounts: &Amounts, usual| amounts.get(name).copied().unwrap_or(usual);
            Some((kinds.id(name)?, Record { sent: or(sent, 0.0), damage: or(damage, 0.0), favour: or(favour, 1.0) }))
        });
        world.insert_resource(waves);
        world.insert_resource(Director {
            records: records.collect(),
            review_at: review_in.map(|seconds| clock.after(seconds)),
            respite_until: clock.after(*respite_for),
            nearly_died: *nearly_died,
        });
    }
}

impl DealtCard {
    fn reward(&self) -> Reward {
        match self.clone() {
            Self { weapon: Some(to), from: Some(from), .. } => Reward::Evolution { from, to },
            Self { weapon: Some(name), .. } => Reward::Weapon(name),
            Self { upgrade: Some(name), .. } => Reward::Upgrade(name),
            _ => Reward::Rations,
        }
    }
}
