//! The player on screen: over every enemy and effect, so that they are never lost in a crowd.

use bevy::prelude::*;

use super::{
    Canvas, Moment,
    creatures::{FROZEN, paint_health, pose},
    figure::{Figure, USUAL_SIDE, paint_figures},
};
use crate::{
    ai::{
        locomotion::{Body, Crowd},
        sim::{Health, SimClock, SimId},
    },
    game::{
        rules::{PlayerSettings, PlayerTimers},
        view::{
            atlas::Slot,
            palette::{BLOOD, ICE, INK},
        },
    },
};

const SIDE: f32 = USUAL_SIDE * 1.1;
/// In seconds: the blink after a hit, the spacing of a dash's after-images, and the fade of the backdrop.
const BLINK: f32 = 0.08;
const GHOST_GAP: f32 = 0.03;
const FADE: f32 = 0.25;
/// At its full, a flinch would burn the player as white as the enemies that they strike.
const FLINCH: f32 = 0.15;
const HURT: LinearRgba = LinearRgba::rgb(2.2, 0.7, 0.7);

/// What lasts from frame to frame.
#[derive(Default)]
pub(super) struct Look {
    /// Running straight up or down keeps the side last faced.
    faces_left: bool,
    /// How strong the backdrop is that sets the player off from those who press on them, from 0 to 1.
    backdrop: f32,
}

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    player: Single<(&Body, &Health, &PlayerTimers)>,
    (settings, crowd): (Res<PlayerSettings>, Res<Crowd>),
    (clock, moment, time): (Res<SimClock>, Res<Moment>, Res<Time<Real>>),
    mut look: Local<Look>,
) {
    let (body, health, timers) = *player;
    if body.facing.x.abs() > 0.1 {
        look.faces_left = body.facing.x < 0.0;
    }
    let slot = Some(Slot::creature(&settings.loadout)).filter(|slot| *slot != Slot::named("blob"));
    let posed = pose(slot.unwrap_or(Slot::named("ranger")), SIDE, moment.seconds, body, timers.hurt_at, &moment);
    let mut figure = Figure { faces_left: look.faces_left, flinch: FLINCH * posed.flinch, ..posed };
    if health.current <= 0.0 {
        return canvas.sprite(Slot::named("skull"), figure.at, 90.0, Color::WHITE);
    }

    let is_pressed = crowd.any_near(body.position, SIDE / 2.0, |other| other.id != SimId::PLAYER);
    look.backdrop = (look.backdrop + time.delta_secs() / if is_pressed { FADE } else { -FADE }).clamp(0.0, 1.0);
    canvas.sprite(Slot::named("glow"), figure.at, 2.2 * SIDE, ICE.with_alpha(0.12));
    canvas.sprite(Slot::named("glow"), figure.at, 2.0 * SIDE, INK.with_alpha(0.85 * look.backdrop));
    canvas.sprite(Slot::named("disc"), figure.at, 1.2 * SIDE, ICE.with_alpha(look.backdrop));
    canvas.sprite(Slot::named("disc"), figure.at, 1.1 * SIDE, INK.with_alpha(look.backdrop));

    let mut figures = Vec::new();
    if clock.tick < timers.dash_ends_at {
        let ghosts = (moment.seconds_since(timers.dashed_at) / GHOST_GAP) as u32;
        figures.extend((1..=ghosts).map(|ghost| Figure {
            at: figure.at - body.velocity * GHOST_GAP * ghost as f32,
            tint: ICE.with_alpha(0.4 / ghost as f32).into(),
            ..figure
        }));
    } else if clock.tick < timers.safe_until && (moment.seconds / BLINK) as u32 % 2 == 1 {
        figure.tint = HURT;
    } else if body.speed_factor < 1.0 {
        figure.tint = FROZEN;
    }
    figures.push(figure);
    paint_figures(&mut figures, &mut canvas);
    if !timers.is_awake(&clock) {
        canvas.sprite(Slot::named("spark"), figure.head() + Vec2::Y * 20.0, 60.0, Color::WHITE);
    }
    if health.current < health.max {
        paint_health(&mut canvas, &figure, health.fraction(), BLOOD);
    }
}
