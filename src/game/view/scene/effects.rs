//! What each game event looks like. Sizes are in centimetres and lives in seconds.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::Rng;

use super::{
    Moment, Shake,
    figure::side_of,
    particles::{Particle, Particles, Shape},
};
use crate::{
    ai::world::{Kind, Kinds},
    game::{
        rules::{DropKind, FoeKind, GameEvent, PlayerBody},
        view::{
            Looks,
            atlas::{Atlas, Slot},
            palette::{BLOOD, EMBER, GOLD, ICE, LEAF, OAK, PAPER, VENOM},
            play::{Happened, TimeJumped},
            stored::Options,
        },
    },
};

/// More damage numbers than this at once would hide the fight.
const MAX_NUMBERS: usize = 12;
/// How far above a hit its number starts, and how far apart numbers keep along each axis.
const NUMBER_LIFT: f32 = 65.0;
const NUMBER_ROOM: Vec2 = Vec2::new(170.0, 100.0);
const BIG_HIT: f32 = 40.0;
/// The length of one kink of lightning, and how far it strays.
const KINK: f32 = 55.0;
const STRAY: f32 = 22.0;

pub(super) fn stage_happenings(
    (mut happened, mut jumps): (EventReader<Happened>, EventReader<TimeJumped>),
    (mut particles, mut shake): (ResMut<Particles>, ResMut<Shake>),
    (moment, kinds, player): (Res<Moment>, Res<Kinds>, PlayerBody),
    (atlas, looks, options): (Res<Atlas>, Res<Looks>, Res<Options>),
) {
    if jumps.read().count() > 0 {
        *particles = Particles::default();
        shake.settle();
    }
    let now = moment.seconds;
    let mut stage = Stagehand { particles: &mut particles, now };
    for Happened(game_event) in happened.read() {
        match *game_event {
            GameEvent::Fired { at, direction, loudness } => {
                stage.flash("burst", at + direction * 55.0, [60.0, 25.0], ICE, 0.08);
                // The ring is how far an enemy with ordinary ears hears the shot.
                let wave = Shape::Wave { radius: loudness * Kind::default().hearing, width: 24.0 };
                stage.add(wave, at, Vec2::ZERO, ICE.with_alpha(0.025), 0.6);
            }
            GameEvent::ShotHitWall { at } => stage.scatter("disc", at, 3, 40.0, PAPER),
            GameEvent::Pulse { at, radius } => {
                stage.add(Shape::Wave { radius, width: radius * 0.4 }, at, Vec2::ZERO, ICE.with_alpha(0.35), 0.35);
                stage.add(Shape::Wave { radius, width: 10.0 }, at, Vec2::ZERO, PAPER, 0.35);
            }
            GameEvent::Lightning { from, to } => stage.lightning(from, to),
            GameEvent::EnemyHit { at, damage } if options.damage_numbers && moment.shows(at, 0.0) => {
                stage.tally(damage, at)
            }
            GameEvent::EnemyDied { at, kind, elite } if moment.shows(at, 0.0) => {
                let is_great = elite || FoeKind::of(&kinds[kind]).boss;
                stage.burst(at, side_of(&kinds[kind]), atlas.colour_of(looks.of(kinds.name(kind))));
                if is_great {
                    stage.scatter("spark", at, 14, 260.0, GOLD);
                    shake.jolt(14.0, now);
                }
            }
            GameEvent::Slam { at, radius } => {
                stage.add(Shape::Wave { radius, width: radius * 0.6 }, at, Vec2::ZERO, EMBER, 0.4);
                stage.scatter("rubble", at, 12, radius, PAPER);
                if moment.shows(at, radius) {
                    shake.jolt(26.0 * (radius / 280.0).min(1.0), now);
                }
            }
            GameEvent::Healed { at } => stage.scatter("spark", at, 4, 110.0, LEAF),
            GameEvent::Summoned { at } => stage.flash("burst", at, [60.0, 190.0], ICE, 0.3),
            GameEvent::PlayerHurt { damage } => {
                stage.scatter("disc", player.position, 8, 120.0, BLOOD);
                if options.damage_numbers {
                    stage.number(damage, player.position + Vec2::Y * 50.0, 62.0, BLOOD);
                }
                shake.jolt(16.0, now);
            }
            GameEvent::Dashed { from, .. } => stage.scatter("glow", from, 6, 80.0, ICE),
            GameEvent::PickedUp { at, kind } => match kind {
                DropKind::Experience => stage.flash("spark", at, [70.0, 20.0], PAPER, 0.2),
                DropKind::Heart => stage.scatter("spark", at, 8, 130.0, LEAF),
                DropKind::Chest => stage.scatter("spark", at, 14, 220.0, GOLD),
            },
            GameEvent::Ambush { at } => stage.flash("spark", at, [190.0, 40.0], GOLD, 0.22),
            GameEvent::Turned { at } => {
                stage.add(Shape::Bolt { to: at }, player.position, Vec2::ZERO, LEAF, 0.3);
                stage.scatter("spark", at, 8, 150.0, LEAF);
            }
            GameEvent::LureThrown { from, to } => {
                let bell = stage.sprite("lure", [50.0, 80.0]);
                stage.add(bell, from, to - from, Color::WHITE, 0.3);
            }
            GameEvent::LureRang { at, loudness } => {
                let wave = Shape::Wave { radius: loudness * Kind::default().hearing, width: 30.0 };
                stage.add(wave, at, Vec2::ZERO, GOLD.with_alpha(0.08), 1.2);
            }
            GameEvent::Dart { from, to } => stage.add(Shape::Bolt { to }, from, Vec2::ZERO, GOLD, 0.25),
            GameEvent::Collected { at } => {
                stage.scatter("spark", at, 20, 320.0, VENOM);
                stage.add(Shape::Wave { radius: 1500.0, width: 120.0 }, at, Vec2::ZERO, VENOM.with_alpha(0.3), 1.2);
            }
            GameEvent::Smashed { at } => stage.scatter("disc", at, 12, 170.0, OAK),
            _ => {}
        }
    }
}

/// The side and the colour of a number.
fn style_of(damage: f32) -> (f32, Color) {
    if damage >= BIG_HIT { (52.0, GOLD) } else { (42.0, PAPER) }
}

struct Stagehand<'a> {
    particles: &'a mut Particles,
    now: f32,
}

impl Stagehand<'_> {
    fn add(&mut self, shape: Shape, at: Vec2, drift: Vec2, tint: Color, life: f32) {
        self.particles.airborne.push(Particle { shape, at, drift, tint, born: self.now, life });
    }

    fn any_direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.particles.rng.gen_range(0.0..TAU))
    }

    fn sprite(&mut self, name: &str, sides: [f32; 2]) -> Shape {
        Shape::Sprite { slot: Slot::named(name), sides, heading: self.any_direction() }
    }

    fn flash(&mut self, name: &str, at: Vec2, sides: [f32; 2], tint: Color, life: f32) {
        let shape = self.sprite(name, sides);
        self.add(shape, at, Vec2::ZERO, tint, life);
    }

    /// Throws `count` bits up to `reach` away. The farther they go, the larger they are.
    fn scatter(&mut self, name: &str, at: Vec2, count: u32, reach: f32, tint: Color) {
        for _ in 0..count {
            let vigour = self.particles.rng.gen_range(0.45..1.0);
            let (shape, direction) = (self.sprite(name, [reach * 0.26 * vigour, 4.0]), self.any_direction());
            self.add(shape, at, direction * reach * vigour, tint, 0.25 + 0.25 * vigour);
        }
    }

    fn number(&mut self, damage: f32, at: Vec2, side: f32, tint: Color) {
        let number = Shape::Number { value: damage.round().max(1.0) as u32, side };
        self.add(number, at + Vec2::Y * NUMBER_LIFT, Vec2::Y * 45.0, tint, 0.55);
    }

    /// A hit that is too near a number to have one of its own adds to that.
    fn tally(&mut self, damage: f32, at: Vec2) {
        let (mut count, place) = (0, at + Vec2::Y * NUMBER_LIFT);
        for particle in self.particles.airborne.iter_mut().filter(|particle| particle.tint != BLOOD) {
            let Shape::Number { value, side } = &mut particle.shape else {
                continue;
            };
            if (particle.at - place).abs().cmplt(NUMBER_ROOM).all() {
                *value = value.saturating_add(damage.round() as u32);
                (*side, particle.tint) = style_of(*value as f32);
                return;
            }
            count += 1;
        }
        if count < MAX_NUMBERS {
            let (side, tint) = style_of(damage);
            self.number(damage, at, side, tint);
        }
    }

    fn burst(&mut self, at: Vec2, side: f32, colour: Color) {
        self.flash("burst", at, [side * 0.5, side], PAPER.with_alpha(0.8), 0.12);
        self.scatter("disc", at, 7, side * 0.85, colour);
        let (shape, tint) = (self.sprite("splat", [side * 0.7; 2]), colour.with_alpha(0.12));
        self.particles.stains.push(Particle { shape, at, drift: Vec2::ZERO, tint, born: self.now, life: 7.0 });
    }

    fn lightning(&mut self, from: Vec2, to: Vec2) {
        let kinks = (from.distance(to) / KINK).ceil().max(2.0) as u32;
        let mut last = from;
        for kink in 1..=kinks {
            let stray = if kink < kinks { self.any_direction() * STRAY } else { Vec2::ZERO };
            let next = from.lerp(to, kink as f32 / kinks as f32) + stray;
            self.add(Shape::Bolt { to: next }, last, Vec2::ZERO, PAPER, 0.2);
            last = next;
        }
        self.flash("spark", to, [110.0, 40.0], PAPER, 0.2);
    }
}
