//! What the horde senses, believes and means to do, drawn so that it reads without the lab.

use bevy::prelude::*;

use super::{Canvas, Moment};
use crate::{
    ai::{
        decisions::{Brain, EnemyState, Plan},
        locomotion::Body,
        overlay::view_rim,
        perception::{Beliefs, Signs, loudness_of_steps},
        sim::{Conspicuous, Faction, SimClock},
        world::{Enemy, Grid, Kind, Kinds},
    },
    game::{
        rules::{Exposure, Foe, Input, PlayerBody, PlayerTimers, RunStatus, SearchPlaces, Stealth, StealthSettings},
        view::{
            atlas::Slot,
            palette::{EMBER, GOLD, ICE, PAPER},
        },
    },
};

/// A cone fades in over this many centimetres as the player nears its reach.
const CONE_FADE: f32 = 700.0;
/// The nearest so many show their cones. Of the waves only a few do, and only to a hidden player.
const MOST_CONES: usize = 7;
const MOST_WAVE_CONES: usize = 2;
const DEGREES_A_RAY: f32 = 0.5;
const MOST_FALLEN: usize = 10;
/// An interceptor shows its aim from this near, if that is this far from the player. In centimetres.
const COMMITS_WITHIN: f32 = 900.0;
const LEAST_LEAD: f32 = 110.0;
const MOST_AIMS: usize = 3;

/// The cones of those who are not after the player yet. One that is looking into something is redder.
pub(super) fn paint_cones(
    mut canvas: ResMut<Canvas>,
    enemies: Query<(&Enemy, &Body, &Brain, &Foe, &Faction)>,
    (player, kinds, grid, moment): (PlayerBody, Res<Kinds>, Res<Grid>, Res<Moment>),
    (stealth, clock): (Res<Stealth>, Res<SimClock>),
) {
    let is_watching = |state: EnemyState| !state.is_aware() && state != EnemyState::Stunned;
    let watchers = enemies.iter().filter(|(_, body, brain, _, side)| {
        is_watching(brain.state()) && **side != Faction::PLAYER && moment.shows(body.position, 300.0)
    });
    let mut watchers: Vec<_> = watchers.collect();
    watchers.sort_by_key(|(_, body, ..)| body.position.distance(player.position) as u32);
    let wave_cones = if stealth.exposure(&clock) == Exposure::Hidden { MOST_WAVE_CONES } else { 0 };
    let of_waves = |are: bool| watchers.iter().filter(move |(.., foe, _)| foe.transient == are);
    for (enemy, body, brain, ..) in of_waves(true).take(wave_cones).chain(of_waves(false)).take(MOST_CONES) {
        let (kind, eye) = (&kinds[enemy.kind], moment.place(body.position, body.velocity));
        let nearness = (1.0 - (body.position.distance(player.position) - kind.sight) / CONE_FADE).clamp(0.3, 1.0);
        let colour = if brain.state().is_inquiring() { EMBER } else { GOLD };
        let tint_at = |at: Vec2| colour.with_alpha(nearness * (0.035 - 0.022 * at.distance(eye) / kind.sight.max(1.0)));
        let rays = (kind.view_angle / DEGREES_A_RAY).max(1.0) as u32;
        let rim = view_rim(&grid, eye, body.facing, kind.sight, kind.view_angle, rays);
        for edge in rim.windows(2) {
            let corners = [eye, edge[0], edge[1], eye];
            canvas.shade(corners, corners.map(|corner| tint_at(corner).into()));
        }
        let apex = (kind.view_angle < 360.0).then_some(eye);
        let outline: Vec<Vec2> = apex.into_iter().chain(rim).chain(apex).collect();
        outline.windows(2).for_each(|ends| canvas.line(ends[0], ends[1], 5.0, [colour.with_alpha(0.16 * nearness); 2]));
    }
}

/// The nearest bodies that an enemy could still find. In a fight they are too many, and do not matter.
pub(super) fn paint_fallen(
    mut canvas: ResMut<Canvas>,
    (signs, stealth, clock): (Res<Signs>, Res<Stealth>, Res<SimClock>),
    player: PlayerBody,
) {
    let bodies = signs.bodies.iter().filter(|_| stealth.exposure(&clock) < Exposure::Seen);
    let mut places: Vec<Vec2> = bodies.map(|body| body.at).collect();
    places.sort_by_key(|at| at.distance(player.position) as u32);
    for at in places.into_iter().take(MOST_FALLEN) {
        canvas.sprite(Slot::named("skull"), at, 54.0, PAPER.with_alpha(0.35));
    }
}

/// How far an enemy with ordinary ears hears the player's steps.
pub(super) fn paint_noise(
    mut canvas: ResMut<Canvas>,
    player: Single<(&Body, &Conspicuous), With<PlayerTimers>>,
    (moment, time): (Res<Moment>, Res<Time>),
    mut radius: Local<f32>,
) {
    let (body, conspicuous) = *player;
    let reach = Kind::default().hearing * loudness_of_steps(body.velocity) * conspicuous.to_ear;
    radius.smooth_nudge(&reach, 14.0, time.delta_secs());
    if *radius > 2.0 * body.radius {
        canvas.ring(moment.place(body.position, body.velocity), *radius, 14.0, ICE.with_alpha(0.07));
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

/// The last contact and the places that waves are sent to, the lure, and the mark of a player who holds fire.
pub(super) fn paint_signs(
    mut canvas: ResMut<Canvas>,
    (stealth, settings, input, status): (Res<Stealth>, Res<StealthSettings>, Res<Input>, Res<RunStatus>),
    (player, beliefs, clock, moment): (PlayerBody, Res<Beliefs>, Res<SimClock>, Res<Moment>),
) {
    if let Some(at) = stealth.lure(&clock) {
        canvas.sprite(Slot::named("glow"), at, 220.0, GOLD.with_alpha(0.25));
        let swing = Vec2::from_angle(0.4 * (moment.seconds * 16.0).sin());
        canvas.turned(Slot::named("lure"), at, Vec2::splat(84.0), swing, Color::WHITE);
    } else if stealth.has_shaken_off(&clock, &status.clock(*clock)) && stealth.contact.distance(player.position) > 150.0
    {
        canvas.ring(stealth.contact, 60.0, 30.0, EMBER.with_alpha(0.3));
        canvas.sprite(Slot::named("question"), stealth.contact, 64.0, Color::WHITE.with_alpha(0.5));
        for place in
            SearchPlaces::of(&beliefs, &stealth, &settings, &clock).0.into_iter().filter(|&at| moment.shows(at, 0.0))
        {
            canvas.sprite(Slot::named("glow"), place, 60.0, EMBER.with_alpha(0.06));
        }
    }
    if input.hold_fire() {
        let at = moment.place(player.position, player.velocity);
        canvas.sprite(Slot::named("hush"), at + Vec2::new(78.0, 84.0), 62.0, Color::WHITE);
    }
}
