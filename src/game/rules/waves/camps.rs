//! Unaware camps that idle about the level, each round a chest.

use bevy::prelude::*;
use rand::{Rng, seq::SliceRandom};

use super::{WaveSettings, Waves, entrance::is_on_screen};
use crate::{
    ai::{api::*, math::unit_at},
    game::rules::{DropKind, Drops, Foe, MAX_ENEMIES, RunStatus, spawn_foe},
};

/// Camps keep this far from each other, and the first from the start, out of sight and shot. In centimetres.
const KEEP_AWAY: f32 = 1300.0;
const CAMP_RADIUS: f32 = 120.0;
/// The first camp is at most this far above the start, so that the minimap and the gauges do not cover it.
const BELOW_HUD: f32 = 250.0;
/// Waves begin this many enemies late, which at the usual rate gives six seconds to watch the first camp idle.
const LULL: f32 = 14.5;
const TRIES: usize = 40;

pub(in crate::game::rules) fn pitch_camps(world: &mut World, start: Vec2, reachable: &[IVec2], rng: &mut impl Rng) {
    let (settings, grid) = (world.resource::<WaveSettings>().clone(), world.resource::<Grid>().clone());
    if !settings.enabled || settings.camps == 0 {
        return;
    }
    world.resource_mut::<Waves>().owed -= LULL;
    let is_in_view = |at: &Vec2| is_on_screen(start, *at, -CAMP_RADIUS - 80.0) && at.y - start.y < BELOW_HUD;
    let worth_watching = |at: &Vec2| {
        let plain = if grid.sees(start, *at) { 250.0 } else { 0.0 };
        (at.distance(start).min(KEEP_AWAY + 100.0) + plain + 200.0 * grid.openness(*at) - 0.1 * (at.y - start.y).abs())
            as i32
    };
    let in_view = reachable.iter().map(|&cell| Grid::centre(cell)).filter(is_in_view);
    let mut sites: Vec<Vec2> = in_view.max_by_key(worth_watching).into_iter().collect();
    for _ in 0..settings.camps as usize * TRIES {
        if sites.len() < settings.camps as usize
            && let Some(at) = reachable.choose(rng).map(|&cell| Grid::centre(cell))
            && !is_on_screen(start, at, CAMP_RADIUS)
            && sites.iter().all(|other| other.distance(at) > KEEP_AWAY)
        {
            sites.push(at);
        }
    }

    for (&site, name) in sites.iter().zip(settings.camp_kinds.iter().cycle()).take(settings.camps as usize) {
        let Some(kind) = world.resource::<Kinds>().id(name) else {
            continue;
        };
        world.resource_mut::<Drops>().add(DropKind::Chest, site, 1);
        for member in 0..settings.camp_size.min(MAX_ENEMIES - world.resource::<RunStatus>().enemies) {
            let offset = unit_at(member as f32 * std::f32::consts::TAU / settings.camp_size as f32) * CAMP_RADIUS;
            spawn_foe(world, NewEnemy::new(kind, grid.slide(site, offset)), Foe::default(), 1.0);
        }
    }
}
