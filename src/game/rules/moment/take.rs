//! Reads a moment from a run.

use bevy::prelude::*;

use super::*;
use crate::{
    ai::api::*,
    game::rules::{
        Armory, Build, Director, Drops, Held, Keyring, Ledger, Offers, PlayerTimers, Reward, RunStatus, Shooter, Shots,
        Slowed, Stat, Waves, run::Streams, waves::Party,
    },
};

impl Moment {
    /// Weapons and upgrades that an edit has removed do nothing, and are left out.
    pub(crate) fn of(world: &mut World) -> Self {
        let last_id = world.query_filtered::<&SimId, With<Enemy>>().iter(world).map(|id| id.get()).max();
        let mut players = world.query::<(&Body, &Health, &PlayerTimers, Option<&Slowed>)>();
        let Some((body, health, timers, slowed)) = players.iter(world).next() else {
            return default();
        };
        let (status, build, armory) = (world.resource::<RunStatus>(), world.resource::<Build>(), world.resource());
        let (clock, streams) = (world.resource::<SimClock>(), world.resource::<Streams>());
        let Armory { weapons, upgrades, .. } = armory;
        let rank = |held: &Held, top: u32| (held.name.clone(), held.rank.min(top).into());
        let held_weapons = build.weapons.iter().filter(|held| weapons.contains_key(&held.name));
        let held_upgrades = build.upgrades.iter().filter(|held| upgrades.contains_key(&held.name));
        let reloading = held_weapons.clone().filter(|held| held.ready_at > clock.tick);
        Self {
            time: (f64::from(status.clock(*clock).tick) / f64::from(clock.dt.recip().round()) * 100.0).round() / 100.0,
            level: Some(status.level()),
            experience: status.experience,
            health: Some(health.current.min(build.stat(Stat::Health, armory, world.resource()))),
            weapons: Some(held_weapons.map(|held| rank(held, weapons[&held.name].ranks)).collect()),
            upgrades: Some(held_upgrades.map(|held| rank(held, upgrades[&held.name].ranks)).collect()),
            picks: world.resource::<Offers>().owed,
            rerolled: world.resource::<Offers>().rerolled,
            kills: status.kills,
            keys: world.resource::<Keyring>().held.clone(),
            spawned: Some(status.spawned.max(last_id.unwrap_or(0))),
            player: PlayerMoment {
                facing: degrees_of(body.facing),
                dashing_for: seconds_until(timers.dash_ends_at, clock),
                dash_heading: if timers.dash_ends_at > clock.tick { degrees_of(timers.dash_heading) } else { 0.0 },
                dash_in: seconds_until(timers.dash_ready_at, clock),
                safe_for: seconds_until(timers.safe_until, clock),
                stunned_for: seconds_until(timers.stunned_until, clock),
                asleep_for: seconds_until(timers.asleep_until, clock),
                slow: slowed.map(|slowed| slowed.share),
                slow_for: slowed.map_or(0.0, |slowed| seconds_until(slowed.until, clock)),
                ready_in: reloading.map(|held| (held.name.clone(), seconds_until(held.ready_at, clock))).collect(),
            },
            stealth: StealthMoment::of(world.resource(), clock),
            objectives: ObjectivesMoment::of(status.objectives_met, world.resource(), clock),
            devices: DevicesMoment::of(world.resource(), clock),
            harm: harm(world),
            waves: wave_progress(world),
            draws: Draws {
                waves: draws_of(&streams.waves),
                loot: draws_of(&streams.loot),
                upgrades: draws_of(&streams.upgrades),
            },
            cards: world.resource::<Offers>().cards.iter().filter_map(|card| dealt(card, armory)).collect(),
            cells: ChangedCell::all_in(world),
            drops: drops(world),
            shots: shots(world),
            parties: parties(world),
        }
    }
}

fn name_of(kind: KindId, world: &World) -> String {
    world.resource::<Kinds>().name(kind).into()
}

fn harm(world: &World) -> Harm {
    let (status, Ledger { taken, mut dealt }) = (world.resource::<RunStatus>(), world.resource::<Ledger>().clone());
    dealt.retain(|name, _| world.resource::<Armory>().weapons.contains_key(name));
    Harm { total: status.damage_taken, last_by: status.last_hurt_by.map(|kind| name_of(kind, world)), taken, dealt }
}

fn wave_progress(world: &World) -> WaveProgress {
    let (director, clock) = (world.resource::<Director>(), world.resource::<SimClock>());
    let records = || director.records.iter().map(|(&kind, record)| (name_of(kind, world), record));
    WaveProgress {
        owed: world.resource::<Waves>().owed,
        review_in: director.review_at.map(|tick| seconds_until(tick, clock)),
        respite_for: seconds_until(director.respite_until, clock),
        nearly_died: director.nearly_died,
        favour: records().map(|(name, record)| (name, record.favour)).collect(),
        sent: records().map(|(name, record)| (name, record.sent)).collect(),
        damage: records().map(|(name, record)| (name, record.damage)).collect(),
    }
}

fn dealt(reward: &Reward, armory: &Armory) -> Option<DealtCard> {
    let card = match reward.clone() {
        Reward::Weapon(name) => DealtCard { weapon: Some(name), ..default() },
        Reward::Evolution { from, to } => DealtCard { weapon: Some(to), from: Some(from), upgrade: None },
        Reward::Upgrade(name) => DealtCard { upgrade: Some(name), ..default() },
        Reward::Rations => default(),
    };
    let is_known = card.weapon.iter().chain(&card.from).all(|name| armory.weapons.contains_key(name))
        && card.upgrade.iter().all(|name| armory.upgrades.contains_key(name));
    is_known.then_some(card)
}

fn drops(world: &World) -> Vec<LyingDrop> {
    let drops = world.resource::<Drops>().0.iter();
    drops
        .map(|drop| LyingDrop {
            kind: drop.kind,
            at: if drop.flying { drop.at.round() } else { on_floor(world, drop.at) },
            value: drop.value,
            flying: drop.flying,
            stays: drop.stays,
        })
        .collect()
}

fn shots(world: &World) -> Vec<FlyingShot> {
    let weapon_in = |slot: usize| {
        let name = &world.resource::<Build>().weapons.get(slot)?.name;
        world.resource::<Armory>().weapons.contains_key(name).then(|| name.clone())
    };
    let shots = world.resource::<Shots>().0.iter().map(|shot| {
        let (kind, faction, weapon) = match shot.shooter {
            Shooter::Enemy(kind) => (Some(name_of(kind, world)), changed_side(shot.side, kind, world.resource()), None),
            Shooter::Player { slot } => (None, None, weapon_in(slot)),
        };
        FlyingShot {
            kind,
            faction,
            weapon,
            at: shot.position.round(),
            velocity: shot.velocity.round(),
            range: shot.range_left.round(),
            damage: shot.damage,
            knockback: shot.knockback,
            pierce: shot.pierce.saturating_sub(shot.struck.len() as u32),
            stun: shot.afflictions.stun,
            sleep: shot.afflictions.sleep,
            slow: shot.afflictions.slow.map(|(share, _)| share),
            slow_for: shot.afflictions.slow.map_or(0.0, |(_, seconds)| seconds),
        }
    });
    shots.collect()
}

fn parties(world: &World) -> Vec<ComingParty> {
    let waves = world.resource::<Waves>();
    let coming = |party: &Party| ComingParty {
        kind: name_of(party.kind, world),
        count: party.count,
        elite: party.elite,
        event: party.is_event,
        ..default()
    };
    let announced = waves.telegraphs.iter().map(|telegraph| ComingParty {
        at: Some(on_floor(world, telegraph.at)),
        lands_in: seconds_until(telegraph.lands_at, world.resource()),
        ..coming(&telegraph.party)
    });
    waves.waiting.iter().map(coming).chain(announced).collect()
}
