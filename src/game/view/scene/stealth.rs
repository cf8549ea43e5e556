//! What the horde senses, believes and means to do, drawn so that it reads without the lab.

use bevy::prelude::*;

use super::{Canvas, Moment};
use crate::{
    ai::{
        decisions::{Brain, EnemyState, Plan},
        locomotion::Body,
        overlay::view_rim,
        sim::{Faction, SimClock},
        world::{Enemy, Grid, Kinds},
    },
    game::{
        rules::{Exposure, Foe, Input, PlayerBody, Stealth, StealthSettings},
        view::{
            atlas::Slot,
            palette::{EMBER, GOLD, ICE},
        },
    },
};

/// A cone fades in over this many centimetres as the player nears its reach.
const CONE_FADE: f32 = 700.0;
const MOST_CONES: usize = 12;
const CONE_RAYS: u32 = 28;
/// An interceptor shows its aim from this near, if that is this far from the player. In centimetres.
const COMMITS_WITHIN: f32 = 900.0;
const LEAST_LEAD: f32 = 110.0;
const MOST_AIMS: usize = 3;

/// The cones of camps and guards. Waves are too many, and too soon after the player.
pub(super) fn paint_cones(
    mut canvas: ResMut<Canvas>,
    enemies: Query<(&Enemy, &Body, &Brain, &Foe, &Faction)>,
    (player, kinds, grid, moment): (PlayerBody, Res<Kinds>, Res<Grid>, Res<Moment>),
) {
    let is_watching = |brain: &Brain| brain.state().is_idle() || brain.state().is_ordered();
    let watchers = enemies.iter().filter(|(_, body, brain, foe, side)| {
        is_watching(brain) && !foe.transient && **side != Faction::PLAYER && moment.shows(body.position, 300.0)
    });
    let mut watchers: Vec<_> = watchers.map(|(enemy, body, ..)| (&kinds[enemy.kind], body)).collect();
    watchers.sort_by_key(|(_, body)| body.position.distance(player.position) as u32);
    for (kind, body) in watchers.into_iter().take(MOST_CONES) {
        let nearness = (1.0 - (body.position.distance(player.position) - kind.sight) / CONE_FADE).clamp(0.3, 1.0);
        let eye = moment.place(body.position, body.velocity);
        let tint_at = |at: Vec2| GOLD.with_alpha(nearness * (0.04 - 0.026 * at.distance(eye) / kind.sight.max(1.0)));
        for edge in view_rim(&grid, eye, body.facing, kind.sight, kind.view_angle, CONE_RAYS).windows(2) {
            let corners = [eye, edge[0], edge[1], eye];
            canvas.shade(corners, corners.map(|corner| tint_at(corner).into()));
        }
    }
}

/// Where the nearest interceptors mean to cut the player off.
pub(super) fn paint_aims(
    mut canvas: ResMut<Canvas>,
    enemies: Query<(&Enemy, &Body, &Brain, &Plan, &Faction)>,
    (player, kinds, moment): (PlayerBody, Res<Kinds>, Res<Moment>),
) {
    let aims = enemies.iter().filter_map(|(enemy, body, brain, plan, side)| {
        let has_committed = body.position.distance(player.position) < COMMITS_WITHIN
            && (brain.state(), brain.senses_target()) == (EnemyState::Pursue, true)
            && *side != Faction::PLAYER
            && kinds[enemy.kind].pursuit.starts_with("intercept");
        let aim = plan.goal.filter(|aim| has_committed && aim.distance(player.position) > LEAST_LEAD)?;
        Some((moment.place(body.position, body.velocity), aim))
    });
    let mut aims: Vec<_> = aims.collect();
    aims.sort_by_key(|(from, _)| from.distance(player.position) as u32);
    for (from, aim) in aims.into_iter().take(MOST_AIMS) {
        canvas.line(from, aim, 7.0, [EMBER.with_alpha(0.0), EMBER.with_alpha(0.4)]);
        canvas.ring(aim, 32.0, 14.0, EMBER.with_alpha(0.7));
    }
}

/// The last contact and the search that spreads from it, the lure, and a ring round a player who holds fire.
pub(super) fn paint_signs(
    mut canvas: ResMut<Canvas>,
    (stealth, settings, input): (Res<Stealth>, Res<StealthSettings>, Res<Input>),
    (player, clock, moment): (PlayerBody, Res<SimClock>, Res<Moment>),
) {
    if let Some(at) = stealth.lure(&clock) {
        canvas.sprite(Slot::named("glow"), at, 220.0, GOLD.with_alpha(0.25));
        let swing = Vec2::from_angle(0.4 * (moment.seconds * 16.0).sin());
        canvas.turned(Slot::named("lure"), at, Vec2::splat(84.0), swing, Color::WHITE);
    } else if stealth.exposure(&clock) == Exposure::Hidden && stealth.contact.distance(player.position) > 150.0 {
        canvas.ring(stealth.contact, 60.0, 30.0, EMBER.with_alpha(0.3));
        canvas.sprite(Slot::named("question"), stealth.contact, 64.0, Color::WHITE.with_alpha(0.5));
        canvas.ring(stealth.contact, stealth.search_radius(&settings, &clock), 50.0, EMBER.with_alpha(0.035));
    }
    if input.hold_fire() {
        let at = moment.place(player.position, player.velocity);
        canvas.ring(at, 88.0, 34.0, ICE.with_alpha(0.4));
        canvas.sprite(Slot::named("hush"), at + Vec2::new(78.0, 84.0), 62.0, Color::WHITE);
    }
}
