//! Marks on the floor for hazards, for abilities that are winding up, and for arrivals that have been announced.

use bevy::prelude::*;

use super::{Canvas, Moment, quads::Quads};
use crate::{
    ai::{
        decisions::AbilityUse,
        locomotion::Body,
        sim::SimClock,
        world::{Ability, AbilityAction, Enemy, Kinds},
    },
    game::{
        rules::{LevelHazards, RunStatus, Waves},
        view::{
            atlas::Slot,
            palette::{BLOOD, EMBER, GOLD, ICE, LEAF, VENOM},
        },
    },
};

/// A fan or a ring shows at most this many arrows.
const MOST_ARROWS: u32 = 12;
/// The spacing of the arrows along a charge, in centimetres.
const ARROW_GAP: f32 = 110.0;
/// A shot that winds up for so many seconds shows its line.
const LONG_WINDUP: f32 = 0.8;
/// A hazard has a flame for each so many square centimetres, up to `MOST_FLAMES`.
const FLAME_AREA: f32 = 5000.0;
const MOST_FLAMES: u32 = 400;

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    users: Query<(&Enemy, &Body, &AbilityUse)>,
    (waves, kinds, clock, moment): (Res<Waves>, Res<Kinds>, Res<SimClock>, Res<Moment>),
) {
    for (enemy, body, using) in &users {
        let (at, aim) = (moment.place(body.position, body.velocity), using.aim());
        let is_shown = |ability: &&Ability| moment.shows(at, at.distance(aim) + ability.radius + 4.0 * body.radius);
        if let Some(ability) = using.ability(&kinds[enemy.kind]).filter(is_shown) {
            Warning { at, aim, radius: body.radius, due: using.progress(&clock) }.paint(ability, &mut canvas);
        }
    }
    let throb = (moment.seconds * 2.0).fract();
    for telegraph in waves.telegraphs.iter().filter(|telegraph| moment.shows(telegraph.at, 200.0)) {
        canvas.ring(telegraph.at, 120.0, 60.0, EMBER.with_alpha(0.4));
        canvas.ring(telegraph.at, 120.0 * (1.0 - throb), 14.0, EMBER.with_alpha(throb));
        canvas.sprite(Slot::named("skull"), telegraph.at, 70.0, EMBER.with_alpha(0.8));
    }
}

pub(super) fn paint_hazards(
    mut canvas: ResMut<Canvas>,
    (hazards, status, clock, moment): (Res<LevelHazards>, Res<RunStatus>, Res<SimClock>, Res<Moment>),
) {
    for (at, hazard) in hazards.active(status.clock(*clock)).filter(|(at, hazard)| moment.shows(*at, hazard.radius)) {
        canvas.ring(at, hazard.radius, hazard.radius, BLOOD.with_alpha(0.16));
        canvas.ring(at, hazard.radius, 12.0, EMBER.with_alpha(0.7));
        let flames = ((std::f32::consts::PI * hazard.radius * hazard.radius / FLAME_AREA) as u32).clamp(1, MOST_FLAMES);
        for flame in (0..flames).map(|flame| flame as f32) {
            // The golden angle spreads them evenly.
            let root =
                at + Vec2::from_angle(2.4 * flame) * 0.92 * hazard.radius * ((flame + 0.5) / flames as f32).sqrt();
            let age = (1.3 * moment.seconds + 0.618 * flame).fract();
            let tint = GOLD.mix(&EMBER, (2.0 * age).min(1.0)).with_alpha(0.8 * (1.0 - age));
            canvas.sprite(Slot::named("glow"), root + Vec2::Y * 50.0 * age, 130.0 - 70.0 * age, tint);
        }
    }
}

struct Warning {
    at: Vec2,
    aim: Vec2,
    /// Of the enemy's body.
    radius: f32,
    /// From 0 as the wind-up begins to 1 as it lands.
    due: f32,
}

impl Warning {
    fn paint(&self, ability: &Ability, quads: &mut Quads) {
        if ability.action == AbilityAction::Shoot && !ability.is_ring() && ability.windup >= LONG_WINDUP {
            quads.line(self.at, self.aim, 16.0 - 9.0 * self.due, [BLOOD.with_alpha(0.15 + 0.7 * self.due); 2]);
        }
        match ability.action {
            AbilityAction::Charge => self.lane(quads),
            AbilityAction::Shoot if ability.count > 1 => self.arrows(ability, quads),
            AbilityAction::Shoot => self.gathering(VENOM, quads),
            AbilityAction::Reposition => {}
            AbilityAction::Slam => self.circle(self.aim, ability.radius, BLOOD, quads),
            AbilityAction::Explode => self.circle(self.at, ability.radius, EMBER, quads),
            AbilityAction::Heal => quads.ring(self.at, ability.radius * self.due, 50.0, LEAF.with_alpha(0.45)),
            AbilityAction::Summon => {
                self.gathering(ICE, quads);
                for turn in 0..5_u8 {
                    let way = Vec2::from_angle(f32::from(turn) * std::f32::consts::TAU / 5.0 + 2.0 * self.due);
                    quads.sprite(
                        Slot::named("spark"),
                        self.at + way * (self.radius + 110.0),
                        30.0 + 50.0 * self.due,
                        ICE,
                    );
                }
            }
        }
    }

    /// The inner circle meets the rim as the blow lands.
    fn circle(&self, centre: Vec2, radius: f32, colour: Color, quads: &mut Quads) {
        quads.ring(centre, radius, radius, colour.with_alpha(0.2));
        quads.ring(centre, radius, 14.0, colour);
        quads.ring(centre, radius * self.due, radius * 0.4, colour.with_alpha(0.55));
    }

    fn gathering(&self, colour: Color, quads: &mut Quads) {
        quads.sprite(Slot::named("glow"), self.at, 200.0 + 2.0 * self.radius, colour.with_alpha(0.6 * self.due));
        quads.ring(self.at, self.radius + 110.0 - 80.0 * self.due, 16.0, colour.with_alpha(0.8));
    }

    /// It fills from the charger to the far end.
    fn lane(&self, quads: &mut Quads) {
        let (width, heading) = (2.0 * self.radius + 40.0, (self.aim - self.at).normalize_or(Vec2::X));
        quads.line(self.at, self.aim, width, [BLOOD.with_alpha(0.12); 2]);
        quads.line(self.at, self.at.lerp(self.aim, self.due), width, [0.1, 0.3].map(|alpha| BLOOD.with_alpha(alpha)));
        for arrow in 0..(self.at.distance(self.aim) / ARROW_GAP) as u32 {
            let at = self.aim - heading * ARROW_GAP * (arrow as f32 + 0.4);
            quads.turned(Slot::named("arrow"), at, Vec2::splat(64.0), heading, BLOOD.with_alpha(0.4 + 0.5 * self.due));
        }
    }

    fn arrows(&self, ability: &Ability, quads: &mut Quads) {
        let (middle, rim) = ((self.aim - self.at).normalize_or(Vec2::X), 60.0 + 3.0 * self.radius);
        quads.ring(self.at, rim, 0.45 * rim, VENOM.with_alpha(0.5 * self.due));
        let sparser = Ability { count: ability.count.min(MOST_ARROWS), ..ability.clone() };
        for heading in sparser.headings(middle) {
            let (at, tint) =
                (self.at + heading * (rim + 30.0 + 90.0 * self.due), VENOM.with_alpha(0.3 + 0.6 * self.due));
            quads.turned(Slot::named("arrow"), at, Vec2::splat(70.0), heading, tint);
        }
    }
}
