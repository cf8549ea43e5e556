//! Enemies as the game's opponents: hurting them, and what they leave behind.

use bevy::{ecs::system::SystemParam, prelude::*};
use rand::Rng;
use serde::Serialize;

use super::{DropKind, Drops, Happening, Happenings, RunStatus, run::Streams};
use crate::{
    ai::{Arrival, Enemy, KindId, Kinds, spawn_enemy},
    grid::Grid,
    movement::{Body, Crowd, Neighbour},
    sim::{Clock, Health, Player, SimId},
};

/// The chance that a kill drops a heart, at the start of a run. It falls as kills come faster.
const HEART_CHANCE: f32 = 0.02;
const HEART_VALUE: u32 = 20;
const ELITE_EXPERIENCE: u32 = 10;

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Foe {
    /// Much tougher, and it drops a chest.
    pub(crate) elite: bool,
    /// It came with a wave, and may be withdrawn once it idles far from the player.
    pub(super) transient: bool,
    /// The tick on which it can next shoot or strike.
    pub(super) ready_at: u32,
    /// Blades cannot cut it again before this tick.
    pub(super) cut_until: u32,
}

/// Spawns an enemy with `toughness` times its kind's health.
pub(crate) fn spawn_foe(world: &mut World, kind: KindId, at: Vec2, arrival: Arrival, foe: Foe, toughness: f32) {
    let entity = spawn_enemy(world, kind, at, arrival, foe);
    if let Some(mut health) = world.get_mut::<Health>(entity) {
        *health = Health::full(health.max * toughness);
    }
    world.resource_mut::<RunStatus>().enemies += 1;
}

/// Those killed in this tick, in the order they fell. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Fallen(Vec<Entity>);

type Target<'a> = (&'a Enemy, &'a mut Body, &'a mut Health, &'a mut Foe);

/// The one way in which enemies lose health.
#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    enemies: Query<'w, 's, Target<'static>, Without<Player>>,
    fallen: ResMut<'w, Fallen>,
    crowd: Res<'w, Crowd>,
    kinds: Res<'w, Kinds>,
    pub(super) grid: Res<'w, Grid>,
    pub(super) clock: Res<'w, Clock>,
    pub(super) happenings: ResMut<'w, Happenings>,
}

impl Targets<'_, '_> {
    /// Living enemies that overlap a circle, nearest first.
    pub(super) fn near(&self, centre: Vec2, radius: f32) -> Vec<Neighbour> {
        let mut found = Vec::new();
        self.crowd.for_each_near(centre, radius, |body| {
            if self.enemies.get(body.entity).is_ok_and(|(_, _, health, _)| health.current > 0.0) {
                found.push(*body);
            }
        });
        found.sort_unstable_by_key(|body| (body.position.distance_squared(centre).to_bits(), body.id));
        found
    }

    /// The nearest living enemy in sight of `from`, leaving out some.
    pub(super) fn nearest_visible(&self, from: Vec2, range: f32, except: &[SimId]) -> Option<Neighbour> {
        let is_fair = |body: &Neighbour| !except.contains(&body.id) && self.grid.sees(from, body.position);
        // In a horde the small circle nearly always has one, which saves sorting thousands.
        [range / 4.0, range].into_iter().find_map(|radius| self.near(from, radius).into_iter().find(is_fair))
    }

    pub(super) fn foe_mut(&mut self, target: &Neighbour) -> Option<Mut<'_, Foe>> {
        self.enemies.get_mut(target.entity).ok().map(|(.., foe)| foe)
    }

    pub(super) fn hit(&mut self, target: &Neighbour, damage: f32, knockback: Vec2) {
        let Ok((enemy, mut body, mut health, foe)) = self.enemies.get_mut(target.entity) else {
            return;
        };
        if health.current <= 0.0 {
            return;
        }
        health.hurt(damage, self.clock.tick);
        let mass = self.kinds[enemy.kind].mass * if foe.elite { 4.0 } else { 1.0 };
        body.shove = (body.shove + knockback / mass).clamp_length_max(1000.0);
        self.happenings.note(Happening::EnemyHit { at: body.position, damage });
        if health.current <= 0.0 {
            self.fallen.0.push(target.entity);
        }
    }
}

pub(super) fn bury_fallen(
    mut commands: Commands,
    mut fallen: ResMut<Fallen>,
    enemies: Query<(&Enemy, &Body, &Foe)>,
    (mut status, mut drops, mut streams, mut happenings): (
        ResMut<RunStatus>,
        ResMut<Drops>,
        ResMut<Streams>,
        ResMut<Happenings>,
    ),
    (kinds, grid): (Res<Kinds>, Res<Grid>),
) {
    for entity in fallen.0.drain(..) {
        let Ok((enemy, body, foe)) = enemies.get(entity) else {
            continue;
        };
        let (kind, at) = (&kinds[enemy.kind], body.position);
        let beside = grid.slide(at, Vec2::X * 40.0);
        drops.add(DropKind::Experience, at, kind.experience * if foe.elite { ELITE_EXPERIENCE } else { 1 });
        if kind.loot || foe.elite {
            drops.add(DropKind::Chest, beside, 1);
        } else if streams.loot.r#gen::<f32>() < HEART_CHANCE / (1.0 + status.kills as f32 / 500.0) {
            drops.add(DropKind::Heart, beside, HEART_VALUE);
        }
        status.kills += 1;
        status.enemies -= 1;
        happenings.note(Happening::EnemyDied { at, kind: enemy.kind, elite: foe.elite });
        commands.entity(entity).despawn();
    }
}
