//! Moves that are over once the fighter is there: clearing its line of fire, repositioning, and a host's verdicts.

use bevy::prelude::*;

use super::{
    Manoeuvre, Purpose,
    planner::{Advice, Fighter},
};
use crate::ai::{
    decisions::EnemyState,
    math::keep_nearest,
    perception::{PlaceQuery, SENSING_PERIOD},
    world::AbilityAction,
};

/// How far a shooter steps aside, in centimetres, and in how many directions it looks.
const SIDESTEPS: [f32; 3] = [70.0, 140.0, 240.0];
const WAYS: u16 = 8;
/// Spots nearer than this to an ally's count as crowded, in centimetres.
const ELBOW_ROOM: f32 = 200.0;
/// So many of the nearest claims count.
const MOST_CLAIMS: usize = 12;
/// How far a `reposition` goes if it does not say, in centimetres. It goes at least half of that.
const REPOSITION: f32 = 600.0;

impl Fighter<'_> {
    /// The nearest spots that allies have claimed for some purposes.
    pub(super) fn claims(&self, is_wanted: impl Fn(Purpose) -> bool) -> Vec<Vec2> {
        let allies = (self.allies)();
        self.spend(allies.len() / 16);
        let mut spots: Vec<_> = allies.iter().filter(|it| it.purpose.is_some_and(&is_wanted)).map(|it| it.at).collect();
        keep_nearest(&mut spots, MOST_CLAIMS, self.body.position);
        spots
    }

    /// Only the rear of two shooters moves, so a file fans out from its back.
    pub(super) fn clear_line(&self) -> Advice {
        if matches!(self.purpose(), Some(Purpose::ClearLine)) {
            return Advice::Keep;
        }
        let (from, range) = (self.body.position, self.kind.range);
        let is_shooting = range > 0.0 && self.brain.state == EnemyState::Attack && !self.is_busy;
        if !is_shooting || !self.may_choose(4) || !self.around.has_ally_in_line(from, self.target, 0.0) {
            return Advice::Pass;
        }
        let spots = PlaceQuery::rings(from, SIDESTEPS, WAYS).named("firing").weighed_by(self.places.firing);
        let in_range = spots.at_range(self.distance()).between(0.0, range.max(self.distance()));
        let claims = self.claims(|purpose| matches!(purpose, Purpose::ClearLine));
        let way = self.choose(in_range.straight().with_line_of_fire().apart_from(claims, ELBOW_ROOM), |_| true);
        way.map_or(Advice::Pass, |way| self.begin(Purpose::ClearLine, way, 0.0))
    }

    /// The ability has begun the manoeuvre, and left the choice of a place to this.
    pub(super) fn reposition(&self) -> Advice {
        let Some(manoeuvre) = self.manoeuvre.filter(|it| matches!(it.purpose, Purpose::Reposition)) else {
            return Advice::Pass;
        };
        if manoeuvre.spot().is_some() || !self.may_choose(1) {
            return Advice::Keep;
        }
        let ability = self.kind.abilities.values().find(|ability| ability.action == AbilityAction::Reposition);
        let (from, reach) = (self.body.position, ability.and_then(|ability| ability.distance).unwrap_or(REPOSITION));
        let (wanted, farthest) = match self.kind.range {
            range if range > 0.0 => (0.8 * range, range),
            _ => (self.distance().max(reach), f32::INFINITY),
        };
        let spots = PlaceQuery::reachable(reach).named("reposition").weighed_by(self.places.reposition);
        let safe = spots.at_range(wanted).between(0.0, farthest).keeping_clear(0.8 * self.distance().min(wanted));
        let query = safe.apart_from(self.claims(|_| true), ELBOW_ROOM);
        let way = self.choose(query, |spot| (reach / 2.0..=reach).contains(&spot.distance(from)));
        way.map_or(Advice::End, |way| self.begin(Purpose::Reposition, way, 0.0))
    }

    /// It lasts until the next look, which renews it if the verdict stands.
    pub(super) fn as_directed(&self, spot: Option<Vec2>, facing: Option<Vec2>) -> Advice {
        let seconds = SENSING_PERIOD as f32 * self.clock.dt;
        let mut manoeuvre = Manoeuvre::new(Purpose::Directed { facing }, self.brain, seconds, self.clock);
        manoeuvre.way.extend(spot);
        Advice::Begin(manoeuvre)
    }
}
