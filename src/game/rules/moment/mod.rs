//! A moment of a run, as `[moment]` holds it: all but where the player and the enemies are.
//!
//! It outlives the rules, so it names kinds and weapons, counts times from now, and gives every key a default.

mod cells;
mod check;
mod devices;
mod objectives;
mod restore;
mod stealth;
mod take;
mod units;

use std::collections::BTreeMap;

use bevy::prelude::*;
use cells::ChangedCell;
pub(crate) use cells::on_floor;
use devices::DevicesMoment;
use objectives::ObjectivesMoment;
use stealth::StealthMoment;
pub(crate) use units::seconds_until;
pub(super) use units::{changed_side, degrees_of, draws_of, wind_to};

use super::{DropKind, MAX_ENEMIES, place::MAX_ID};
use crate::ai::schema::settings_section;

/// In seconds.
pub(super) const LONGEST: f64 = 1e7;
pub(super) const MOST_HEALTH: f64 = 1e15;
const MOST: u32 = 1_000_000_000;

/// Ranks by name, in the order that things were gained.
type Ranks = serde_json::Map<String, serde_json::Value>;
type Amounts = BTreeMap<String, f32>;

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Moment {
        /// The run's clock. Waves go on from here, and events and changes up to here have passed.
        pub(crate) time: f64 => Number(0.0, LONGEST, "s"),
        /// The player's level. Omitted: 1.
        pub(crate) level: Option<u32> => Whole(1, 60_000, ""),
        /// Experience toward the next level.
        pub(crate) experience: u32 => Whole(0, u32::MAX, "xp"),
        /// The hit points that the player has left. Omitted: all.
        pub(crate) health: Option<f32> => Number(0.0, MOST_HEALTH, "hp"),
        /// The rank of each weapon held. Omitted: the loadout's.
        pub(crate) weapons: Option<Ranks> => PerEntry("weapons", &Whole(1, 20, "")),
        /// The rank of each upgrade held. Omitted: the loadout's.
        pub(crate) upgrades: Option<Ranks> => PerEntry("upgrades", &Whole(1, 20, "")),
        /// Picks of an upgrade that are earned and not yet made.
        pub(crate) picks: u32 => Whole(0, u32::MAX, ""),
        /// The names of the keys that the player has.
        keys: Vec<String> => Texts,
        /// The rerolls that have been used.
        rerolled: u32 => Whole(0, 1000, ""),
        /// Enemies killed.
        pub(crate) kills: u32 => Whole(0, MOST, ""),
        /// How many ids are used up. If set, the level's own enemies and the camps have come, and do not come again.
        pub(crate) spawned: Option<u32> => Whole(0, MAX_ID, ""),
        /// The player's timers.
        player: PlayerMoment => Section(PlayerMoment::FIELDS),
        /// What the horde knows, and the lure.
        stealth: StealthMoment => Section(StealthMoment::FIELDS),
        /// How far the objectives have got.
        objectives: ObjectivesMoment => Section(ObjectivesMoment::FIELDS),
        /// What the player's tricks have left about.
        devices: DevicesMoment => Section(DevicesMoment::FIELDS),
        /// Who has done how much harm.
        harm: Harm => Section(Harm::FIELDS),
        /// How far the waves and their director have got.
        waves: WaveProgress => Section(WaveProgress::FIELDS),
        /// How many numbers have been drawn from each of the game's random streams.
        draws: Draws => Section(Draws::FIELDS),
        /// The cells that are not as the level has them, or are partly broken.
        cells: Vec<ChangedCell> => List(ChangedCell::FIELDS),
        /// The cards on offer.
        cards: Vec<DealtCard> => List(DealtCard::FIELDS),
        /// What lies on the floor.
        drops: Vec<LyingDrop> => List(LyingDrop::FIELDS),
        /// Shots in flight.
        shots: Vec<FlyingShot> => List(FlyingShot::FIELDS),
        /// Enemies that are due and have not appeared.
        parties: Vec<ComingParty> => List(ComingParty::FIELDS),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct PlayerMoment {
        /// The way that the player looks, anticlockwise from +x.
        facing: f32 => Number(-360.0, 360.0, "°"),
        /// The time left of a dash.
        dashing_for: f32 => Number(0.0, LONGEST, "s"),
        /// The way that the dash goes.
        dash_heading: f32 => Number(-360.0, 360.0, "°"),
        /// The time until the next dash.
        dash_in: f32 => Number(0.0, LONGEST, "s"),
        /// How much longer nothing hurts.
        safe_for: f32 => Number(0.0, LONGEST, "s"),
        /// The time left of a stun.
        stunned_for: f32 => Number(0.0, LONGEST, "s"),
        /// The time left of a sleep.
        asleep_for: f32 => Number(0.0, LONGEST, "s"),
        /// The share of speed that a slow has left.
        slow: Option<f32> => Number(0.0, 1.0, "share"),
        /// The time left of that.
        slow_for: f32 => Number(0.0, LONGEST, "s"),
        /// The time until each weapon can be used.
        ready_in: Amounts => PerEntry("weapons", &Number(0.0, LONGEST, "s")),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct Harm {
        /// All the blows on the player, added up.
        total: f32 => Number(0.0, 1e30, "hp"),
        /// The kind that last hurt the player.
        last_by: Option<String> => EntryOf("kinds"),
        /// What the player has lost to each kind.
        taken: Amounts => PerEntry("kinds", &Number(0.0, 1e30, "hp")),
        /// What each weapon has dealt.
        dealt: Amounts => PerEntry("weapons", &Number(0.0, 1e30, "hp")),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct WaveProgress {
        /// Enemies owed to the schedule; negative after a large group.
        owed: f32 => Number(-1000.0, 1000.0, ""),
        /// The time until the director's next review. Omitted: a whole period.
        review_in: Option<f32> => Number(0.0, LONGEST, "s"),
        /// The time left of a respite.
        respite_for: f32 => Number(0.0, LONGEST, "s"),
        /// Whether the player has yet to recover from a near death.
        nearly_died: bool => Flag,
        /// What each kind's spawn weight is multiplied by.
        favour: Amounts => PerEntry("kinds", &Number(0.5, 2.0, "×")),
        /// How many of each kind were sent of late.
        sent: Amounts => PerEntry("kinds", &Number(0.0, 1e30, "")),
        /// The damage that each kind did of late.
        damage: Amounts => PerEntry("kinds", &Number(0.0, 1e30, "hp")),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct Draws {
        /// For groups and their entrances.
        waves: u32 => Whole(0, u32::MAX, ""),
        /// For hearts.
        loot: u32 => Whole(0, u32::MAX, ""),
        /// For cards.
        upgrades: u32 => Whole(0, u32::MAX, ""),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct DealtCard {
        /// The weapon that it gives. With no weapon and no upgrade, it is rations.
        weapon: Option<String> => EntryOf("weapons"),
        /// The weapon that this one evolves from.
        from: Option<String> => EntryOf("weapons"),
        /// The upgrade that it gives.
        upgrade: Option<String> => EntryOf("upgrades"),
    }
}

settings_section! {
    #[serde(default)]
    struct LyingDrop {
        /// What it is.
        kind: DropKind => Choice(&["experience", "heart", "chest"]),
        /// Where it is.
        at: Vec2 => Point,
        /// Experience, hit points or picks.
        value: u32 => Whole(1, u32::MAX, ""),
        /// Whether the magnet has caught it.
        flying: bool => Flag,
        /// Whether it waits where it is, and is never merged into another.
        stays: bool => Flag,
    }
}

impl Moment {
    pub(crate) fn with_chests(mut self, chests: &[Vec2]) -> Self {
        self.drops.extend(chests.iter().map(|&at| LyingDrop { kind: DropKind::Chest, at, stays: true, ..default() }));
        self
    }
}

impl Default for LyingDrop {
    fn default() -> Self {
        Self { kind: DropKind::Experience, at: Vec2::ZERO, value: 1, flying: false, stays: false }
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct FlyingShot {
        /// The kind that loosed it. Omitted: it is the player's.
        kind: Option<String> => EntryOf("kinds"),
        /// The side that it spares. Omitted: that kind's.
        faction: Option<String> => Text,
        /// The player's weapon that loosed it.
        weapon: Option<String> => EntryOf("weapons"),
        /// Where it is.
        at: Vec2 => Point,
        /// In centimetres a second.
        velocity: Vec2 => Point,
        /// How much farther it can fly.
        range: f32 => Number(0.0, 50_000.0, "cm"),
        /// The damage of a hit.
        damage: f32 => Number(0.0, 1e30, "hp"),
        /// How far a hit throws an enemy of mass 1.
        knockback: f32 => Number(0.0, 1000.0, "cm"),
        /// How many more enemies it passes through.
        pierce: u32 => Whole(0, 1000, ""),
        /// How long a hit stuns.
        stun: f32 => Number(0.0, LONGEST, "s"),
        /// How long a hit puts to sleep.
        sleep: f32 => Number(0.0, LONGEST, "s"),
        /// The share of speed that a hit leaves.
        slow: Option<f32> => Number(0.0, 1.0, "share"),
        /// How long that lasts.
        slow_for: f32 => Number(0.0, LONGEST, "s"),
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    struct ComingParty {
        /// Their kind.
        kind: String => EntryOf("kinds"),
        /// How many.
        count: u32 => Whole(0, MAX_ENEMIES, ""),
        /// Whether they are elites.
        elite: bool => Flag,
        /// Whether they come even when `max_alive` holds groups back.
        event: bool => Flag,
        /// Where they are announced. Omitted: they wait for an entrance.
        at: Option<Vec2> => Point,
        /// The time until they appear there.
        lands_in: f32 => Number(0.0, LONGEST, "s"),
    }
}
