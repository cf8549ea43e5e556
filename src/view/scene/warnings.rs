//! Marks on the floor for attacks and arrivals that have been announced.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Canvas, Moment};
use crate::{
    sim::TICKS_PER_SECOND,
    survival::{TelegraphShape, Telegraphs, Waves},
    view::{
        atlas::Slot,
        palette::{BLOOD, EMBER, VENOM},
    },
};

const VOLLEY_ARROWS: u32 = 12;

pub(super) fn paint(mut canvas: ResMut<Canvas>, threats: Res<Telegraphs>, waves: Res<Waves>, moment: Res<Moment>) {
    for threat in &threats.announced {
        let elapsed = moment.seconds_since(threat.announced_at);
        let due = (elapsed / (threat.lands_at - threat.announced_at).max(1) as f32 * TICKS_PER_SECOND as f32).min(1.0);
        match threat.shape {
            TelegraphShape::Spit if moment.shows(threat.at, 200.0) => {
                canvas.sprite(Slot::named("glow"), threat.at, 240.0, VENOM.with_alpha(0.6 * due));
                canvas.ring(threat.at, 130.0 - 80.0 * due, 16.0, VENOM.with_alpha(0.8));
            }
            TelegraphShape::Spit => {}
            // The inner circle meets the rim as the blow lands.
            TelegraphShape::Slam { radius } => {
                canvas.ring(threat.at, radius, radius, BLOOD.with_alpha(0.2));
                canvas.ring(threat.at, radius, 14.0, BLOOD);
                canvas.ring(threat.at, radius * due, radius * 0.4, BLOOD.with_alpha(0.55));
            }
            TelegraphShape::Volley => {
                canvas.ring(threat.at, 210.0, 90.0, VENOM.with_alpha(0.5 * due));
                for heading in
                    (0..VOLLEY_ARROWS).map(|arrow| Vec2::from_angle(arrow as f32 * TAU / VOLLEY_ARROWS as f32))
                {
                    let at = threat.at + heading * (240.0 + 90.0 * due);
                    canvas.turned(
                        Slot::named("arrow"),
                        at,
                        Vec2::splat(70.0),
                        heading,
                        VENOM.with_alpha(0.3 + 0.6 * due),
                    );
                }
            }
        }
    }
    let throb = (moment.seconds * 2.0).fract();
    for telegraph in waves.telegraphs.iter().filter(|telegraph| moment.shows(telegraph.at, 200.0)) {
        canvas.ring(telegraph.at, 120.0, 60.0, EMBER.with_alpha(0.4));
        canvas.ring(telegraph.at, 120.0 * (1.0 - throb), 14.0, EMBER.with_alpha(throb));
        canvas.sprite(Slot::named("skull"), telegraph.at, 70.0, EMBER.with_alpha(0.8));
    }
}
