//! Enemies that are there from the start: fresh ones, or those of a saved moment.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

use super::{
    Foe, MAX_ENEMIES, Slowed, WaveSettings,
    moment::{LONGEST, MOST_HEALTH, changed_side, degrees_of, draws_of, on_floor, seconds_until, wind_to},
    run::Stream,
    spawn_foe,
};
use crate::ai::{api::*, math::unit_at, schema::settings_section};

pub(super) const MAX_ID: u32 = 10_000_000;
const LEAST_HEALTH: f64 = 0.001;
/// The states that a settings file may name. The rest need a host's code.
pub(crate) const STATES: [&str; 13] = [
    "wait",
    "look_around",
    "short_patrol",
    "pursue",
    "attack",
    "search",
    "flee",
    "go_to",
    "beat",
    "stunned",
    "suspicious",
    "investigate",
    "return",
];

type BeatKey = usize;

settings_section! {
    #[serde(default)]
    pub(crate) struct Place {
        /// Their kind.
        pub(crate) kind: String => EntryOf("kinds"),
        /// How many.
        pub(crate) count: u32 => Whole(0, MAX_ENEMIES, ""),
        /// The id of the first, which also decides its random stream. Omitted: the next.
        pub(crate) id: Option<u32> => Whole(1, MAX_ID, ""),
        /// Omitted: spread at random over the floor that the player can reach.
        pub(crate) at: Option<Vec2> => Point,
        /// Whether they always know where the player is.
        pub(crate) alert: bool => Flag,
        /// The way that they look, anticlockwise from +x. Omitted: at random.
        pub(crate) facing: Option<f32> => Number(-360.0, 360.0, "°"),
        /// A point that they are ordered to.
        pub(crate) go_to: Option<Vec2> => Point,
        /// The stops of a beat that they are ordered to walk.
        pub(crate) beat: Arc<[Vec2]> => Points,
        /// The stop of the beat that they walk to first, counting from 0.
        pub(crate) next_stop: u32 => Whole(0, u32::MAX, ""),
        /// The shape in which they march under that order. Omitted: each goes by itself.
        pub(crate) formation: Option<Formation> => Choice(&["line", "column", "wedge"]),
        /// Entries with a `formation` and the same number here march as one squad. Omitted: this entry is one.
        pub(crate) squad: Option<u32> => Whole(0, u32::MAX, ""),
        /// Whether they are elites: much tougher, and each drops a chest.
        pub(crate) elite: bool => Flag,
        /// The hit points that they have left. Omitted: all.
        pub(crate) health: Option<f32> => Number(LEAST_HEALTH, MOST_HEALTH, "hp"),
        /// Their hit points when unhurt. Omitted: their kind's, or an elite's.
        pub(crate) max_health: Option<f32> => Number(LEAST_HEALTH, MOST_HEALTH, "hp"),
        /// What they are doing. Omitted: they have just appeared.
        pub(crate) state: Option<EnemyState> => Choice(&STATES),
        /// The id of whom they hunt or flee. Omitted: the player.
        pub(crate) target: Option<u32> => Whole(0, MAX_ID, ""),
        /// Where they stroll, stare or search, or last knew a target that they no longer sense to be.
        pub(crate) goal: Option<Vec2> => Point,
        /// The time left of their idle action or stun.
        pub(crate) busy_for: f32 => Number(0.0, LONGEST, "s"),
        /// Whether that stun is a sleep, which harm ends.
        pub(crate) asleep: bool => Flag,
        /// The share of their speed that a slow has left them.
        pub(crate) slow: Option<f32> => Number(0.0, 1.0, "share"),
        /// The time left of that.
        pub(crate) slow_for: f32 => Number(0.0, LONGEST, "s"),
        /// How much longer they stand still.
        pub(crate) halted_for: f32 => Number(0.0, LONGEST, "s"),
        /// The ability that they are winding up, or charging with.
        pub(crate) using: Option<String> => Text,
        /// Where that is aimed. Omitted: at their target.
        pub(crate) aim: Option<Vec2> => Point,
        /// The time left of its wind-up.
        pub(crate) lands_in: f32 => Number(0.0, LONGEST, "s"),
        /// The time until each ability is ready.
        pub(crate) cooldowns: BTreeMap<String, f32> => PerEntry("abilities", &Number(0.0, LONGEST, "s")),
        /// Their side. Omitted: their kind's.
        pub(crate) faction: Option<String> => Text,
        /// The time until they can next strike another enemy.
        pub(crate) ready_in: f32 => Number(0.0, LONGEST, "s"),
        /// Whether they came with a wave, and so are withdrawn once they idle far from the player.
        pub(crate) from_wave: bool => Flag,
        /// How many numbers they have drawn from their random streams.
        pub(crate) draws: Option<u32> => Whole(0, u32::MAX, ""),
    }
}

impl Default for Place {
    fn default() -> Self {
        Self {
            kind: String::new(),
            count: 1,
            id: None,
            at: None,
            alert: false,
            facing: None,
            go_to: None,
            beat: default(),
            next_stop: 0,
            formation: None,
            squad: None,
            elite: false,
            health: None,
            max_health: None,
            state: None,
            target: None,
            goal: None,
            busy_for: 0.0,
            asleep: false,
            slow: None,
            slow_for: 0.0,
            halted_for: 0.0,
            using: None,
            aim: None,
            lands_in: 0.0,
            cooldowns: BTreeMap::new(),
            faction: None,
            ready_in: 0.0,
            from_wave: false,
            draws: None,
        }
    }
}

impl Place {
    /// A living enemy, to the centimetre and the degree, without its mind and orders: only the AI can read those.
    pub(crate) fn of(world: &World, enemy: EntityRef) -> Option<Self> {
        let (kinds, kind) = (world.resource::<Kinds>(), enemy.get::<Enemy>()?.kind_id());
        let (body, health, foe) = (enemy.get::<Body>()?, enemy.get::<Health>()?, enemy.get::<Foe>()?);
        let in_range = |health: f32| health.clamp(LEAST_HEALTH as f32, MOST_HEALTH as f32);
        Some(Self {
            kind: kinds.name(kind).into(),
            id: Some(enemy.get::<SimId>()?.get()),
            at: Some(on_floor(world, body.position)),
            facing: Some(degrees_of(body.facing)),
            elite: foe.elite,
            health: (health.current < health.max).then(|| in_range(health.current)),
            max_health: (foe.elite || health.max != kinds[kind].health).then(|| in_range(health.max)),
            ready_in: seconds_until(foe.ready_at, world.resource()),
            faction: changed_side(*enemy.get()?, kind, kinds),
            slow: enemy.get::<Slowed>().map(|slowed| slowed.share),
            slow_for: enemy.get::<Slowed>().map_or(0.0, |slowed| seconds_until(slowed.until, world.resource())),
            from_wave: foe.transient,
            draws: enemy.get().map(draws_of),
            ..default()
        })
    }

    /// Places that share a beat have the same key, however long it is.
    pub(crate) fn beat_key(&self) -> Option<BeatKey> {
        (!self.beat.is_empty()).then(|| self.beat.as_ptr().addr())
    }

    /// `beats` holds the order for each beat so far, so that all who walk one share its stops. `entry` is its position in the list.
    pub(super) fn order(&self, beats: &mut BTreeMap<BeatKey, Order>, entry: u32) -> Option<Order> {
        let beat =
            self.beat_key().map(|key| beats.entry(key).or_insert_with(|| Order::beat(self.beat.iter().copied())));
        let order = beat.map(|beat| beat.clone().starting_at(self.next_stop)).or(self.go_to.map(Order::go_to))?;
        Some(
            self.formation
                .into_iter()
                .fold(order, |order, formation| order.in_squad(self.squad_number(entry), formation)),
        )
    }

    /// Counting down keeps clear of the numbers that people choose.
    pub(crate) fn squad_number(&self, entry: u32) -> u32 {
        self.squad.unwrap_or(u32::MAX - entry)
    }

    /// Spawns one of them. If they have a `state`, that and their alertness are left to the caller.
    pub(super) fn spawn(&self, world: &mut World, kind: KindId, at: Vec2, order: Option<Order>) -> Entity {
        let enemy = NewEnemy::new(kind, at);
        let enemy = if self.alert && self.state.is_none() { enemy.alert() } else { enemy };
        let enemy = self.facing.map_or(enemy, |degrees| enemy.facing(unit_at(degrees.to_radians())));
        let ready_at = world.resource::<SimClock>().after(self.ready_in);
        let foe = Foe { elite: self.elite, transient: self.from_wave, ready_at, ..default() };
        let toughness = if self.elite { world.resource::<WaveSettings>().elite_health } else { 1.0 };
        let mut enemy = spawn_foe(world, enemy, foe, toughness);
        if let Some(mut health) = enemy.get_mut::<Health>() {
            health.max = self.max_health.unwrap_or(health.max.max(self.health.unwrap_or(0.0)));
            health.current = self.health.unwrap_or(health.max);
        }
        if let Some((mut stream, draws)) = enemy.get_mut::<Stream>().zip(self.draws) {
            wind_to(&mut stream, draws);
        }
        if let Some(faction) = &self.faction {
            enemy.insert(Faction::named(faction));
        }
        if let Some(order) = order {
            enemy.insert(order);
        }
        let enemy = enemy.id();
        self.slow.into_iter().for_each(|share| Slowed::begin(world, enemy, share, self.slow_for));
        enemy
    }
}
