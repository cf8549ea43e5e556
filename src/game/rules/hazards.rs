//! Ground that hurts whoever is on it, and that enemies keep out of: `[[hazard]]`.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    RunStatus,
    foe::Foes,
    moment::LONGEST,
    player::{PlayerBody, Wounds},
    run::ticks_in,
};
use crate::ai::{api::*, schema::settings_section};

/// A hazard hurts once in this many ticks.
const PERIOD: u32 = 15;

settings_section! {
    #[serde(default)]
    pub(crate) struct Hazard {
        /// Its middle.
        pub(crate) at: Option<Vec2> => Point,
        /// How far it reaches.
        pub(crate) radius: f32 => Number(1.0, 5000.0, "cm"),
        /// When it begins, by the run's clock.
        pub(crate) from: f64 => Number(0.0, LONGEST, "s"),
        /// When it ends. Omitted: never.
        pub(crate) until: Option<f64> => Number(0.0, LONGEST, "s"),
        /// What it takes each second from anybody whose middle is in it.
        pub(crate) damage: f32 => Number(0.0, 1e6, "hp"),
    }
}

impl Default for Hazard {
    fn default() -> Self {
        Self { at: None, radius: 200.0, from: 0.0, until: None, damage: 5.0 }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct LevelHazards(pub(crate) Vec<Hazard>);

impl LevelHazards {
    /// Each that is there now, and its middle. `clock` is the run's.
    pub(crate) fn active(&self, clock: SimClock) -> impl Iterator<Item = (Vec2, &Hazard)> {
        let has_come = move |seconds: f64| clock.tick >= ticks_in(seconds, clock);
        let active = self.0.iter().filter(move |hazard| has_come(hazard.from) && !hazard.until.is_some_and(has_come));
        active.filter_map(|hazard| Some((hazard.at?, hazard)))
    }
}

pub(super) fn mark(
    mut marks: ResMut<Hazards>,
    hazards: Res<LevelHazards>,
    status: Res<RunStatus>,
    clock: Res<SimClock>,
) {
    hazards.active(status.clock(*clock)).for_each(|(at, hazard)| marks.mark(at, hazard.radius, 0.0));
}

pub(super) fn burn(mut foes: Foes, mut wounds: Wounds, hazards: Res<LevelHazards>, player: PlayerBody) {
    let clock = wounds.status.clock(*foes.clock);
    for (at, hazard) in hazards.active(clock).filter(|(_, it)| it.damage > 0.0 && clock.tick.is_multiple_of(PERIOD)) {
        let (damage, is_in) =
            (hazard.damage * PERIOD as f32 * clock.dt, |place: Vec2| place.distance(at) < hazard.radius);
        for victim in foes.living(at, hazard.radius, |_| true).into_iter().filter(|body| is_in(body.position)) {
            foes.wound(victim.entity, damage);
        }
        if is_in(player.position) {
            wounds.burn(damage, &mut foes.game_events);
        }
    }
    foes.take_harm();
}
