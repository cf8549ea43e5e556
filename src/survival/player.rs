//! The player's body: running, dashing and getting hurt.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::Serialize;

use super::{Armory, Build, Director, Happening, Happenings, Input, RunStatus, armory::Stat};
use crate::{
    ai::{Enemy, KindId, Kinds},
    grid::Grid,
    movement::{Body, Crowd, Intent},
    schema::settings_section,
    sim::{Clock, Health, Player, Prey},
};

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
    }
}

/// All times are ticks.
#[derive(Resource, Clone, Debug, Default, Serialize)]
pub(crate) struct PlayerTimers {
    pub(crate) dashed_at: u32,
    pub(crate) dash_ends_at: u32,
    pub(crate) dash_ready_at: u32,
    dash_heading: Vec2,
    /// Nothing hurts before this.
    pub(crate) safe_until: u32,
}

pub(super) fn act(
    player: Single<(&Body, &mut Intent, &mut Health), With<Player>>,
    mut timers: ResMut<PlayerTimers>,
    mut happenings: ResMut<Happenings>,
    (input, build, armory, settings): (Res<Input>, Res<Build>, Res<Armory>, Res<PlayerSettings>),
    clock: Res<Clock>,
) {
    let (body, mut intent, mut health) = player.into_inner();
    let stat = |stat| build.stat(stat, &armory, &settings);
    health.max = stat(Stat::Health);
    health.heal(stat(Stat::Regeneration) * clock.dt);

    if input.dash() && clock.tick >= timers.dash_ready_at.max(timers.dash_ends_at) {
        let direction = input.heading().unwrap_or(body.facing);
        *timers = PlayerTimers {
            dashed_at: clock.tick,
            dash_ends_at: clock.after(DASH_SECONDS),
            dash_ready_at: clock.after(stat(Stat::DashRate)),
            dash_heading: direction,
            safe_until: timers.safe_until.max(clock.after(DASH_SECONDS + 0.1)),
        };
        happenings.note(Happening::Dashed { from: body.position, direction });
    }
    let (heading, speed) = if clock.tick < timers.dash_ends_at {
        (Some(timers.dash_heading), settings.dash_distance / DASH_SECONDS)
    } else {
        (input.heading(), stat(Stat::Speed))
    };
    *intent = heading.map_or_else(Intent::default, |heading| Intent::toward(body.position + heading * speed, speed));
}

/// The one way in which the player loses health.
#[derive(SystemParam)]
pub(super) struct Wounds<'w, 's> {
    health: Query<'w, 's, &'static mut Health, With<Player>>,
    timers: ResMut<'w, PlayerTimers>,
    status: ResMut<'w, RunStatus>,
    director: ResMut<'w, Director>,
    build: Res<'w, Build>,
    armory: Res<'w, Armory>,
    settings: Res<'w, PlayerSettings>,
    clock: Res<'w, Clock>,
}

impl Wounds<'_, '_> {
    fn can_be_hurt(&self) -> bool {
        !self.settings.invulnerable && self.clock.tick >= self.timers.safe_until
    }

    pub(super) fn inflict(&mut self, damage: f32, by: KindId, happenings: &mut Happenings) {
        if !self.can_be_hurt() || damage <= 0.0 {
            return;
        }
        let damage = damage * self.build.stat(Stat::Armor, &self.armory, &self.settings);
        for mut health in &mut self.health {
            health.hurt(damage, self.clock.tick);
        }
        self.timers.safe_until = self.clock.after(self.settings.mercy_seconds);
        self.status.damage_taken += damage;
        self.status.last_hurt_by = Some(by);
        self.director.note_damage(by, damage);
        happenings.note(Happening::PlayerHurt { damage });
    }
}

/// Of all the enemies touching the player, the hardest hitter counts.
pub(super) fn suffer_contact(
    mut wounds: Wounds,
    mut happenings: ResMut<Happenings>,
    enemies: Query<(&Enemy, &Health), Without<Player>>,
    (crowd, prey, kinds, grid): (Res<Crowd>, Res<Prey>, Res<Kinds>, Res<Grid>),
) {
    if !wounds.can_be_hurt() {
        return;
    }
    let mut worst: Option<KindId> = None;
    crowd.for_each_near(prey.position, prey.radius + Body::TOUCH, |body| {
        if let Ok((enemy, health)) = enemies.get(body.entity)
            && health.current > 0.0
            && worst.is_none_or(|kind| kinds[enemy.kind].damage > kinds[kind].damage)
            && grid.sees(body.position, prey.position)
        {
            worst = Some(enemy.kind);
        }
    });
    if let Some(kind) = worst {
        wounds.inflict(kinds[kind].damage, kind, &mut happenings);
    }
}
