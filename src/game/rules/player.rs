//! The player's body: running, dashing and getting hurt.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Armory, Build, Director, Exposure, GameEvent, GameEvents, Input, RunStatus, Stat, Stealth, StealthSettings,
    afflictions::Afflictions,
    ledger::{self, Ledger},
    tricks::Tricks,
};
use crate::ai::{api::*, schema::settings_section};

/// In centimetres.
pub(super) const RADIUS: f32 = 20.0;
const DASH_SECONDS: f32 = 0.2;

settings_section! {
    #[derive(Resource)]
    pub(crate) struct PlayerSettings {
        /// Where to start. Omitted: the level's start, or open floor in its largest region.
        pub(crate) at: Option<Vec2> => Point,
        /// The points that the `route` bot walks in a loop, round walls.
        pub(crate) route: Vec<Vec2> => Points,
        /// Running speed.
        pub(crate) speed: f32 => Number(0.0, 10_000.0, "cm/s"),
        /// Hit points.
        pub(crate) health: f32 => Number(1.0, 1e9, "hp"),
        /// Whether nothing can hurt the player.
        pub(crate) invulnerable: bool => Flag,
        /// Whether weapons work.
        pub(crate) armed: bool => Flag,
        /// What the player starts with.
        pub(crate) loadout: String => EntryOf("loadouts"),
        /// How long the player cannot be hurt after a hit.
        pub(crate) mercy_seconds: f32 => Number(0.0, 10.0, "s"),
        /// The length of a dash.
        pub(crate) dash_distance: f32 => Number(0.0, 5000.0, "cm"),
        /// The time between dashes.
        pub(crate) dash_cooldown: f32 => Number(0.0, 60.0, "s"),
        /// How near a drop must be to fly to the player.
        pub(crate) magnet: f32 => Number(0.0, 10_000.0, "cm"),
        /// How many weapons can be held.
        pub(crate) weapon_slots: u32 => Whole(1, 16, ""),
        /// How many different upgrades can be held, tricks aside.
        pub(crate) upgrade_slots: u32 => Whole(1, 1000, ""),
        /// How many different tricks can be held.
        pub(crate) trick_slots: u32 => Whole(0, 1000, ""),
        /// Each rank of a weapon that is held multiplies the weight of its next by this.
        pub(crate) rank_weight: f32 => Number(0.01, 1.0, "×"),
        /// How many times in a run the cards can be dealt again.
        pub(crate) rerolls: u32 => Whole(0, 1000, ""),
    }
}

/// It marks the game's own player, among any others that a host adds. All times are ticks.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[require(Conspicuous)]
pub(crate) struct PlayerTimers {
    pub(crate) dashed_at: u32,
    pub(crate) dash_ends_at: u32,
    pub(crate) dash_ready_at: u32,
    pub(super) dash_heading: Vec2,
    /// Nothing hurts before this.
    pub(crate) safe_until: u32,
    pub(crate) hurt_at: Option<u32>,
    #[serde(default)]
    pub(super) stunned_until: u32,
    #[serde(default)]
    pub(super) asleep_until: u32,
    /// Whether the player stood on no end of a link in the last tick.
    #[serde(default)]
    pub(super) is_off_links: bool,
}

impl PlayerTimers {
    pub(super) fn has_just_dashed(&self, clock: &SimClock) -> bool {
        self.dashed_at == clock.tick && self.dash_ends_at > clock.tick
    }

    /// Whether the player is neither stunned nor asleep, and so can move and act.
    pub(crate) fn is_awake(&self, clock: &SimClock) -> bool {
        clock.tick >= self.stunned_until.max(self.asleep_until)
    }
}

pub(super) fn is_awake(timers: Query<&PlayerTimers>, clock: Res<SimClock>) -> bool {
    timers.iter().all(|timers| timers.is_awake(&clock))
}

pub(crate) type PlayerBody<'w> = Single<'w, &'static Body, With<PlayerTimers>>;

pub(crate) fn player_position(world: &mut World) -> Vec2 {
    let mut bodies = world.query_filtered::<&Body, With<PlayerTimers>>();
    bodies.iter(world).next().map_or(Vec2::ZERO, |body| body.position)
}

pub(super) fn heal(health: &mut Health, amount: f32) {
    health.current = (health.current + amount).min(health.max);
}

pub(super) fn act(
    player: Single<(&Body, &mut Intent, &mut Health, &mut PlayerTimers, &mut Conspicuous)>,
    mut game_events: ResMut<GameEvents>,
    (input, build, armory, settings): (Res<Input>, Res<Build>, Res<Armory>, Res<PlayerSettings>),
    (stealth, contact, tricks, clock): (Res<StealthSettings>, Res<Stealth>, Res<Tricks>, Res<SimClock>),
) {
    let (body, mut intent, mut health, mut timers, mut conspicuous) = player.into_inner();
    let stat = |stat| build.stat(stat, &armory, &settings);
    health.max = stat(Stat::Health);
    let resting = if contact.exposure(&clock) == Exposure::Hidden { tricks[Stat::HiddenHealing] } else { 0.0 };
    heal(&mut health, (stat(Stat::Regeneration) + resting) * clock.dt);

    if !timers.is_awake(&clock) {
        return *intent = Intent::default();
    } else if input.dash() && clock.tick >= timers.dash_ready_at.max(timers.dash_ends_at) {
        let direction = input.heading().unwrap_or(body.facing);
        *timers = PlayerTimers {
            dashed_at: clock.tick,
            dash_ends_at: clock.after(DASH_SECONDS),
            dash_ready_at: clock.after(stat(Stat::DashRate)),
            dash_heading: direction,
            safe_until: timers.safe_until.max(clock.after(DASH_SECONDS + 0.1)),
            ..*timers
        };
        game_events.note(GameEvent::Dashed { from: body.position, direction });
    }
    let (heading, speed, to_ear) = if clock.tick < timers.dash_ends_at {
        (Some(timers.dash_heading), settings.dash_distance / DASH_SECONDS, 1.0)
    } else if input.sneak() {
        (input.heading(), stat(Stat::Speed) * stealth.sneak_pace, stealth.sneak_noise)
    } else {
        (input.heading(), stat(Stat::Speed), 1.0)
    };
    conspicuous.to_ear = to_ear;
    if tricks[Stat::Cloak] > 0.0 {
        conspicuous.to_eye = if input.sneak() { (1.0 - tricks[Stat::Cloak]).max(0.0) } else { 1.0 };
    }
    *intent = heading.map_or_else(Intent::default, |heading| Intent::toward(body.position + heading * speed, speed));
}

/// The one way in which the player loses health.
#[derive(SystemParam)]
pub(super) struct Wounds<'w, 's> {
    commands: Commands<'w, 's>,
    player: Single<'w, (Entity, &'static mut Health, &'static mut PlayerTimers)>,
    pub(super) status: ResMut<'w, RunStatus>,
    director: ResMut<'w, Director>,
    kinds: Res<'w, Kinds>,
    pub(super) ledger: ResMut<'w, Ledger>,
    pub(super) build: Res<'w, Build>,
    armory: Res<'w, Armory>,
    settings: Res<'w, PlayerSettings>,
    clock: Res<'w, SimClock>,
}

impl Wounds<'_, '_> {
    pub(super) fn can_be_hurt(&self) -> bool {
        !self.settings.invulnerable && self.clock.tick >= self.player.2.safe_until
    }

    pub(super) fn inflict(&mut self, damage: f32, afflictions: Afflictions, by: KindId, game_events: &mut GameEvents) {
        if !self.can_be_hurt() {
            return;
        } else if damage > 0.0 {
            let had = self.player.1.current;
            let damage = self.lose(damage, Some(by), game_events);
            ledger::add(&mut self.ledger.taken, self.kinds.name(by), damage.min(had));
            self.player.2.safe_until = self.clock.after(self.settings.mercy_seconds);
            self.director.note_damage(by, damage);
        }
        let (player, _, timers) = &mut *self.player;
        let until = |old: u32, seconds: f32| if seconds > 0.0 { old.max(self.clock.after(seconds)) } else { old };
        timers.stunned_until = until(timers.stunned_until, afflictions.stun);
        timers.asleep_until = until(timers.asleep_until, afflictions.sleep);
        afflictions.slow_down(*player, &mut self.commands);
    }

    /// A hazard gives no mercy and knows none, or it would be a shelter from blows. A dash crosses it unhurt.
    pub(super) fn burn(&mut self, damage: f32, game_events: &mut GameEvents) {
        if !self.settings.invulnerable && self.clock.tick >= self.player.2.dash_ends_at {
            self.lose(damage, None, game_events);
        }
    }

    /// Returns the damage after armor.
    fn lose(&mut self, damage: f32, by: Option<KindId>, game_events: &mut GameEvents) -> f32 {
        let damage = damage * self.build.stat(Stat::Armor, &self.armory, &self.settings);
        let (_, health, timers) = &mut *self.player;
        health.current = (health.current - damage).max(0.0);
        (timers.hurt_at, timers.asleep_until) = (Some(self.clock.tick), 0);
        self.status.damage_taken += damage;
        self.status.last_hurt_by = by;
        game_events.note(GameEvent::PlayerHurt { damage });
        damage
    }
}
