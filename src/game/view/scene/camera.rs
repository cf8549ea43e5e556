//! In play the camera shows exactly [`VIEW`] round the player, because waves arrive just outside it. The lab may
//! choose another [`Viewpoint`].

use bevy::{core_pipeline::tonemapping::DebandDither, prelude::*, render::camera::ScalingMode};

use super::{Canvas, Moment};
use crate::{
    ai::{
        locomotion::Body,
        sim::{Health, Player, SimId},
    },
    game::{
        rules::{PlayerTimers, VIEW},
        view::{
            Gaze, Viewpoint, WorldCamera,
            palette::{BLOOD, INK},
            stored::Options,
        },
    },
};

/// How fast a jolt dies away, in centimetres a second.
const SETTLING: f32 = 70.0;
/// Below this share of health, the edges of the screen throb.
const LOW_HEALTH: f32 = 0.3;
const HURT_FLASH_SECONDS: f32 = 0.4;
/// Wider than the bars of any window, in centimetres.
const BAR_WIDTH: f32 = 100_000.0;

#[derive(Resource, Default)]
pub(super) struct Shake {
    /// In centimetres.
    strength: f32,
    /// In game seconds.
    began: f32,
}

impl Shake {
    pub(super) fn jolt(&mut self, strength: f32, now: f32) {
        (self.strength, self.began) = (strength.max(self.left(now)), now);
    }

    pub(super) fn settle(&mut self) {
        self.strength = 0.0;
    }

    fn left(&self, now: f32) -> f32 {
        (self.strength - SETTLING * (now - self.began).abs()).max(0.0)
    }

    fn offset(&self, now: f32) -> Vec2 {
        Vec2::new((now * 83.0).sin(), (now * 67.0).cos()) * self.left(now)
    }
}

pub(super) fn spawn(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: VIEW.x, min_height: VIEW.y };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((WorldCamera, Camera2d, projection, Msaa::Off, DebandDither::Disabled));
}

pub(super) fn aim(
    mut camera: Single<&mut Transform, With<WorldCamera>>,
    mut moment: ResMut<Moment>,
    player: Single<&Body, With<Player>>,
    bodies: Query<(&SimId, &Body)>,
    (viewpoint, shake, options): (Res<Viewpoint>, Res<Shake>, Res<Options>),
) {
    let drawn_at = |body: &Body| moment.place(body.position, body.velocity);
    let centre = match viewpoint.gaze {
        Gaze::Player => drawn_at(&player) + shake.offset(moment.seconds) * f32::from(options.shake),
        Gaze::Spotlight => {
            let followed = bodies.iter().find(|(id, _)| viewpoint.spotlight == Some(**id));
            followed.map_or(moment.view.center(), |(_, body)| drawn_at(body))
        }
        Gaze::Point(point) => point,
    };
    frame(centre, viewpoint.zoom, &mut camera, &mut moment);
}

pub(super) fn look_at(centre: Vec2, camera: &mut Transform, moment: &mut Moment) {
    frame(centre, 1.0, camera, moment);
}

/// Zooms by the transform, because the projection's matrix would follow only at the end of the frame.
fn frame(centre: Vec2, zoom: f32, camera: &mut Transform, moment: &mut Moment) {
    (camera.translation, camera.scale) = (centre.extend(0.0), Vec2::splat(zoom.recip()).extend(1.0));
    moment.view = Rect::from_center_size(centre, VIEW / zoom);
}

/// The vignette, and bars over whatever a window of another shape would show beyond the view.
pub(super) fn paint_frame(mut canvas: ResMut<Canvas>, moment: Res<Moment>, player: Query<(&Health, &PlayerTimers)>) {
    let (view, centre) = (moment.view, moment.view.center());
    let alarm = player.get_single().map_or(0.0, |(health, timers)| {
        let flash = timers.hurt_at.map_or(0.0, |tick| 1.0 - moment.seconds_since(tick) / HURT_FLASH_SECONDS);
        let throb = if health.fraction() < LOW_HEALTH { 0.3 + 0.12 * (moment.seconds * 5.0).sin() } else { 0.0 };
        flash.max(throb)
    });
    let tint = INK.mix(&BLOOD, alarm * 0.55);
    canvas.band(centre, (view.size() * 0.4, tint.with_alpha(0.0)), (view.size() * 0.72, tint.with_alpha(0.8)));

    let outside = view.inflate(BAR_WIDTH);
    canvas.fill(Rect { max: Vec2::new(view.min.x, outside.max.y), ..outside }, Color::BLACK);
    canvas.fill(Rect { min: Vec2::new(view.max.x, outside.min.y), ..outside }, Color::BLACK);
    canvas.fill(Rect { max: Vec2::new(outside.max.x, view.min.y), ..outside }, Color::BLACK);
    canvas.fill(Rect { min: Vec2::new(outside.min.x, view.max.y), ..outside }, Color::BLACK);
}
