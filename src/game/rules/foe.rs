//! Enemies as the game's opponents: hurting them, and what they leave behind.

use bevy::{ecs::system::SystemParam, prelude::*};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{
    DropKind, Drops, Exposure, FoeKind, GameEvent, GameEvents, ObjectiveProgress, PlayerTimers, RunStatus, Stat,
    Stealth, StealthSettings, afflictions::Afflictions, player::heal, run::Streams, tricks::Tricks,
};
use crate::ai::api::*;

/// The most enemies in one run.
pub(crate) const MAX_ENEMIES: u32 = 200_000;
/// The chance that a kill drops a heart, at the start of a run. It falls as kills come faster.
const HEART_CHANCE: f32 = 0.02;
const HEART_VALUE: u32 = 20;
const ELITE_EXPERIENCE: u32 = 10;
/// A hit from this near is point-blank, in centimetres.
const POINT_BLANK: f32 = 250.0;
/// An enemy that is turned gets this many times its full health.
const TURNED_HEALTH: f32 = 3.0;

#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Foe {
    /// Much tougher, and it drops a chest.
    pub(crate) elite: bool,
    /// It came with a wave, and may be withdrawn once it idles far from the player.
    pub(crate) transient: bool,
    /// The tick on which it can next strike another enemy.
    pub(super) ready_at: u32,
    /// Blades cannot cut it again before this tick.
    pub(super) cut_until: u32,
    /// The tick of the last hit on it.
    pub(crate) hurt_at: Option<u32>,
}

/// Spawns an enemy with `toughness` times its kind's health.
pub(crate) fn spawn_foe(world: &mut World, enemy: NewEnemy, foe: Foe, toughness: f32) -> EntityWorldMut<'_> {
    let mut status = world.resource_mut::<RunStatus>();
    (status.enemies, status.spawned) = (status.enemies + 1, status.spawned + 1);
    let mut entity = enemy.spawn(world);
    if let Some(mut health) = entity.insert(foe).get_mut::<Health>() {
        *health = Health::full(health.max * toughness);
    }
    entity
}

/// A host may have spawned or despawned some itself.
pub(super) fn count(mut status: ResMut<RunStatus>, enemies: Query<(), With<Enemy>>) {
    status.enemies = enemies.iter().len() as u32;
}

/// Those killed in this tick, in the order they fell. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Fallen(Vec<Entity>);

/// Those killed by ambush in this tick: where, their kind, and the hit. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Ambushed(pub(super) Vec<(Vec2, KindId, Hit)>);

#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub(super) damage: f32,
    /// The way that it travels, as a unit vector.
    pub(super) heading: Vec2,
    /// How far it throws an enemy of mass 1, in centimetres.
    pub(super) knockback: f32,
    pub(super) afflictions: Afflictions,
}

type Victim<'a> = (&'a Enemy, &'a Faction, &'a Body, &'a mut Health, &'a mut Foe);

/// The one way in which enemies lose health.
#[derive(SystemParam)]
pub(super) struct Foes<'w, 's> {
    commands: Commands<'w, 's>,
    enemies: Query<'w, 's, Victim<'static>, Without<PlayerTimers>>,
    ids: Query<'w, 's, (Entity, &'static SimId)>,
    brains: Query<'w, 's, &'static Brain>,
    player: Single<'w, (Entity, &'static Body), With<PlayerTimers>>,
    stealth_settings: Res<'w, StealthSettings>,
    pub(super) stealth: ResMut<'w, Stealth>,
    fallen: ResMut<'w, Fallen>,
    pub(super) ambushed: ResMut<'w, Ambushed>,
    pub(super) tricks: Res<'w, Tricks>,
    harm: Local<'s, f32>,
    nearby: Nearby<'w>,
    alliances: Res<'w, Alliances>,
    pub(super) kinds: Res<'w, Kinds>,
    pub(super) grid: Res<'w, Grid>,
    pub(super) clock: Res<'w, SimClock>,
    pub(super) game_events: ResMut<'w, GameEvents>,
}

impl Foes<'_, '_> {
    /// The player's living enemies that overlap a circle, nearest first.
    pub(super) fn near(&self, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        self.hostile_to(Faction::PLAYER, centre, radius)
    }

    pub(super) fn hostile_to(&self, side: Faction, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        self.living(centre, radius, |faction| self.are_hostile(faction, side))
    }

    pub(super) fn allied_to(&self, side: Faction, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        self.living(centre, radius, |faction| !self.are_hostile(faction, side))
    }

    pub(super) fn living(&self, centre: Vec2, radius: f32, is_wanted: impl Fn(Faction) -> bool) -> Vec<Neighbour> {
        let mut found = self.nearby.within(centre, radius);
        found.retain(|body| self.side_of(body.entity).is_some_and(&is_wanted));
        found
    }

    pub(super) fn are_hostile(&self, a: Faction, b: Faction) -> bool {
        self.alliances.are_hostile(a, b)
    }

    /// The faction of an enemy that is still alive.
    pub(super) fn side_of(&self, entity: Entity) -> Option<Faction> {
        let (_, &faction, _, health, _) = self.enemies.get(entity).ok()?;
        (health.current > 0.0).then_some(faction)
    }

    /// The kind of an enemy that is still alive.
    pub(super) fn kind_of(&self, entity: Entity) -> Option<KindId> {
        let (enemy, _, _, health, _) = self.enemies.get(entity).ok()?;
        (health.current > 0.0).then(|| enemy.kind_id())
    }

    /// The nearest living enemy in sight of `from`, leaving out some.
    pub(super) fn nearest_visible(&self, from: Vec2, range: f32, except: &[SimId]) -> Option<Neighbour> {
        let is_fair = |body: &Neighbour| !except.contains(&body.id) && self.grid.sees(from, body.position);
        // In a horde the small circle nearly always has one, which saves sorting thousands.
        [range / 4.0, range].into_iter().find_map(|radius| self.near(from, radius).into_iter().find(is_fair))
    }

    /// Whether it is alive and not stunned, so that its blows land.
    pub(super) fn can_strike(&self, entity: Entity) -> bool {
        self.side_of(entity).is_some() && self.brains.get(entity).is_ok_and(|it| it.state() != EnemyState::Stunned)
    }

    /// Whether its touch hurts. One of a kind that takes turns must have begun its attack.
    pub(super) fn hurts_by_touch(&self, entity: Entity) -> bool {
        let is_attacking = self.brains.get(entity).is_ok_and(|brain| brain.state() == EnemyState::Attack);
        self.can_strike(entity) && self.kind_of(entity).is_some_and(|it| is_attacking || self.kinds[it].attackers == 0)
    }

    pub(super) fn foe_mut(&mut self, entity: Entity) -> Option<Mut<'_, Foe>> {
        self.enemies.get_mut(entity).ok().map(|(.., foe)| foe)
    }

    /// Hit points that enemies have lost since the last call.
    pub(super) fn take_harm(&mut self) -> f32 {
        std::mem::take(&mut self.harm)
    }

    /// The living that have lost health, in order of id.
    pub(super) fn wounded(&self) -> Vec<(Entity, Faction, Vec2, f32)> {
        let wounded = self.ids.iter().filter_map(|(entity, &id)| {
            let (_, &side, body, health, _) = self.enemies.get(entity).ok()?;
            (health.current > 0.0 && health.current < health.max)
                .then_some((id, (entity, side, body.position, body.radius)))
        });
        let mut wounded: Vec<_> = wounded.collect();
        wounded.sort_unstable_by_key(|(id, _)| *id);
        wounded.into_iter().map(|(_, patient)| patient).collect()
    }

    pub(super) fn heal(&mut self, entity: Entity, amount: f32) {
        if let Ok((_, _, body, mut health, _)) = self.enemies.get_mut(entity)
            && health.current < health.max
        {
            heal(&mut health, amount);
            self.game_events.note(GameEvent::Healed { at: body.position });
        }
    }

    /// It dies by its own doing, so it is no kill and drops nothing.
    pub(super) fn remove(&mut self, entity: Entity) {
        if let Ok((enemy, _, body, mut health, foe)) = self.enemies.get_mut(entity) {
            health.current = 0.0;
            self.game_events.note(GameEvent::EnemyDied { at: body.position, kind: enemy.kind_id(), elite: foe.elite });
            self.commands.entity(entity).despawn();
        }
    }

    /// Whether it is no boss, elite or bearer of loot.
    pub(super) fn is_ordinary(&self, entity: Entity) -> bool {
        self.enemies.get(entity).is_ok_and(|(enemy, .., foe)| {
            let kind = FoeKind::of(&self.kinds[enemy.kind_id()]);
            !foe.elite && !kind.boss && !kind.loot
        })
    }

    /// Whether it is on the player's side, and its kind is not.
    pub(super) fn is_turned(&self, entity: Entity) -> bool {
        let is_so = |kind: KindId| Faction::named(&self.kinds[kind].faction) != Faction::PLAYER;
        self.side_of(entity) == Some(Faction::PLAYER) && self.kind_of(entity).is_some_and(is_so)
    }

    pub(super) fn turn(&mut self, entity: Entity) {
        if let Ok((_, _, body, mut health, _)) = self.enemies.get_mut(entity) {
            *health = Health::full(health.max * TURNED_HEALTH);
            self.commands.entity(entity).insert(Faction::PLAYER);
            self.game_events.note(GameEvent::Turned { at: body.position });
        }
    }

    pub(super) fn is_after_player(&self, entity: Entity) -> bool {
        self.brains.get(entity).is_ok_and(|brain| brain.target() == Some(self.player.0))
    }

    /// Whether it is looking into something, or hunts.
    pub(super) fn is_roused(&self, entity: Entity) -> bool {
        use EnemyState::*;
        self.brains
            .get(entity)
            .is_ok_and(|it| matches!(it.state(), Suspicious | Investigate | Search | Pursue | Attack))
    }

    /// A hit by the player, which is an ambush unless the enemy is after them.
    pub(super) fn strike(&mut self, target: &Neighbour, hit: Hit) {
        let (from, entity) = (self.player.1.position, target.entity);
        let Some(kind) = self.kind_of(entity) else { return };
        let (slayer, point_blank) = (self.tricks[Stat::Slayer], self.tricks[Stat::PointBlank]);
        let bonus = if slayer > 0.0 && !self.is_ordinary(entity) { slayer } else { 0.0 }
            + if from.distance(target.position) < POINT_BLANK { point_blank } else { 0.0 };
        let damage = hit.damage * (1.0 + bonus);
        if self.is_after_player(entity) {
            return self.hit(entity, from, Hit { damage, ..hit });
        }
        self.hit(entity, from, Hit { damage: damage * self.stealth_settings.ambush, ..hit });
        self.game_events.note(GameEvent::Ambush { at: target.position });
        if self.side_of(entity).is_none() {
            self.stealth.ambushes += 1;
            self.ambushed.0.push((target.position, kind, hit));
        }
    }

    /// `from` is where the victim takes the hit to have come from. A shield cuts all that the hit does by its share.
    pub(super) fn hit(&mut self, entity: Entity, from: Vec2, hit: Hit) {
        let Some((kind, (_, _, body, _, foe))) = self.kind_of(entity).zip(self.enemies.get(entity).ok()) else {
            return;
        };
        let Kind { shield, mass, sight, .. } = self.kinds[kind];
        let share = 1.0 - shield.map_or(0.0, |shield| shield.spares(body.facing, hit.heading));
        if share < 1.0 {
            self.game_events.note(GameEvent::ShotHitWall { at: body.position + body.facing * 1.5 * body.radius });
        }
        let mass = mass * if foe.elite { 4.0 } else { 1.0 };
        self.commands.entity(entity).push(hit.heading * hit.knockback * share / mass);
        self.wound(entity, hit.damage * share);
        if self.side_of(entity).is_none() {
            return;
        } else if sight > 0.0 && self.brains.get(entity).is_ok_and(|it| !it.senses_target()) {
            self.commands.entity(entity).hit_from(from);
        }
        self.afflict(entity, hit.afflictions.shortened(share));
    }

    pub(super) fn afflict(&mut self, entity: Entity, afflictions: Afflictions) {
        afflictions.slow_down(entity, &mut self.commands);
        if (afflictions.stun > 0.0 || afflictions.sleep > 0.0) && self.is_ordinary(entity) {
            self.commands.entity(entity).stun(afflictions.stun).sleep(afflictions.sleep);
        }
    }

    pub(super) fn wound(&mut self, entity: Entity, damage: f32) {
        let Some((_, _, body, mut health, mut foe)) = self.enemies.get_mut(entity).ok().filter(|it| it.3.current > 0.0)
        else {
            return;
        };
        *self.harm += damage.min(health.current);
        (health.current, foe.hurt_at) = ((health.current - damage).max(0.0), Some(self.clock.tick));
        self.game_events.note(GameEvent::EnemyHit { at: body.position, damage });
        if health.current <= 0.0 {
            self.fallen.0.push(entity);
        }
    }
}

pub(super) fn bury_fallen(
    mut commands: Commands,
    mut fallen: ResMut<Fallen>,
    enemies: Query<(&Enemy, &Faction, &Body, &Foe)>,
    (mut status, mut drops, mut streams, mut game_events): (
        ResMut<RunStatus>,
        ResMut<Drops>,
        ResMut<Streams>,
        ResMut<GameEvents>,
    ),
    (kinds, alliances, grid): (Res<Kinds>, Res<Alliances>, Res<Grid>),
    (mut progress, stealth, tricks, clock): (ResMut<ObjectiveProgress>, Res<Stealth>, Res<Tricks>, Res<SimClock>),
) {
    let lust = if stealth.exposure(&clock) == Exposure::Seen { tricks[Stat::Bloodlust] } else { 0.0 };
    for entity in fallen.0.drain(..) {
        let Ok((enemy, &faction, body, foe)) = enemies.get(entity) else {
            continue;
        };
        let (kind, at) = (FoeKind::of(&kinds[enemy.kind_id()]), body.position);
        status.enemies -= 1;
        game_events.note(GameEvent::EnemyDied { at, kind: enemy.kind_id(), elite: foe.elite });
        commands.entity(entity).despawn();
        if !alliances.are_hostile(faction, Faction::PLAYER) {
            continue;
        }
        let beside = grid.slide(at, Vec2::X * 40.0);
        drops.add(DropKind::Experience, at, kind.experience * if foe.elite { ELITE_EXPERIENCE } else { 1 });
        if kind.loot || foe.elite {
            drops.add(DropKind::Chest, beside, 1);
        } else if streams.loot.r#gen::<f32>() < HEART_CHANCE * (1.0 + lust) / (1.0 + status.kills as f32 / 500.0) {
            drops.add(DropKind::Heart, beside, HEART_VALUE);
        }
        status.kills += 1;
        progress.note_kill(kinds.name(enemy.kind_id()));
    }
}
