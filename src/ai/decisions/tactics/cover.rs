//! A shooter hides while it reloads, and steps out so as to be at its firing spot when it is ready.

use bevy::prelude::*;

use super::{
    Purpose,
    planner::{Advice, Fighter},
};
use crate::ai::{decisions::EnemyState, perception::PlaceQuery, world::AbilityAction};

/// How far each way it looks for cover, and how far it may step out. In centimetres.
const LOOK: f32 = 600.0;
const STEPS_OUT: [f32; 4] = [60.0, 95.0, 130.0, 180.0];
/// One that cannot back off to the first share of its range is cornered, and stands and fights. One in cover gives
/// that up when its target comes within the second.
const CORNERED: f32 = 0.5;
const OVERRUN: f32 = 0.3;
/// It fires from within this share of its range, so that stopping a little short does not matter.
const WITHIN_RANGE: f32 = 0.97;
/// No two hide within this many centimetres of each other.
const ELBOW_ROOM: f32 = 150.0;
/// It waits this long at its firing spot for a shot, in seconds.
const PATIENCE: f32 = 1.5;
/// A kind with no shot among its abilities stays out for this long, for the host to fire. In seconds.
const EXPOSURE: f32 = 0.8;

impl Fighter<'_> {
    pub(super) fn use_cover(&self) -> Advice {
        if !self.kind.cover || self.kind.range <= 0.0 {
            return Advice::Pass;
        }
        let held = self.manoeuvre.and_then(|manoeuvre| Some((manoeuvre.purpose, manoeuvre.spot()?)));
        let is_spoilt = |cover: Vec2| self.sensed.is_some() && self.grid.sees(self.target, cover);
        match held {
            Some((Purpose::TakeCover { .. } | Purpose::StepOut { .. }, _)) if self.is_overrun() => Advice::End,
            Some((Purpose::TakeCover { ready_at, .. }, cover)) if is_spoilt(cover) => {
                if self.may_choose(1) {
                    self.find_cover(ready_at).unwrap_or(Advice::End)
                } else {
                    Advice::Keep
                }
            }
            Some((Purpose::TakeCover { firing_spot, ready_at }, cover)) => {
                // Its target may have moved since it chose.
                let spot = self.firing_spot(cover).unwrap_or(firing_spot);
                let is_time = self.clock.after(cover.distance(spot) / self.speed().max(1.0)) >= ready_at;
                match is_time && self.may_attack() {
                    true => self.begin(Purpose::StepOut { cover }, vec![spot], PATIENCE),
                    false => Advice::Keep,
                }
            }
            Some((Purpose::StepOut { cover }, spot)) => match self.reloaded_at() {
                Some(ready_at) => self.hide(vec![cover], spot, ready_at),
                None => Advice::Keep,
            },
            _ if self.distance() < CORNERED * self.kind.range => Advice::Pass,
            _ if self.brain.state != EnemyState::Attack || !self.may_choose(2) => Advice::Pass,
            _ => self.reloaded_at().and_then(|ready_at| self.find_cover(ready_at)).unwrap_or(Advice::Pass),
        }
    }

    fn is_overrun(&self) -> bool {
        self.distance() < OVERRUN * self.kind.range
    }

    /// When it can shoot again, if it has fired and that is long enough to hide for.
    fn reloaded_at(&self) -> Option<u32> {
        let shots = self.kind.abilities.iter().filter(|(_, it)| it.enabled && it.action == AbilityAction::Shoot);
        let ready_at = shots.map(|(name, _)| self.cooldowns.map_or(0, |it| it.ready_at(name, self.kind))).min();
        let has_been_out = self.brain.state == EnemyState::Attack
            && self.clock.seconds_since(self.brain.since.max(self.manoeuvre.map_or(0, |it| it.since))) >= EXPOSURE;
        let ready_at = ready_at.or(has_been_out.then(|| self.clock.after(self.kind.reload_seconds)))?;
        (!self.is_busy && ready_at > self.clock.after(EXPOSURE)).then_some(ready_at)
    }

    fn find_cover(&self, ready_at: u32) -> Option<Advice> {
        let (range, hideouts) = (self.kind.range, self.claims(|_| true));
        let near = PlaceQuery::reachable(LOOK).named("cover").weighed_by(self.places.cover).at_range(0.8 * range);
        let safe = near.between(1.5 * OVERRUN * range, range + STEPS_OUT[2]).keeping_clear(OVERRUN * range).hidden();
        let way = self.choose(safe.apart_from(hideouts, ELBOW_ROOM), |cover| self.firing_spot(cover).is_some())?;
        let spot = self.firing_spot(way[0])?;
        Some(self.hide(way, spot, ready_at))
    }

    fn hide(&self, way: Vec<Vec2>, firing_spot: Vec2, ready_at: u32) -> Advice {
        let reload = ready_at.saturating_sub(self.clock.tick) as f32 * self.clock.dt;
        self.begin(Purpose::TakeCover { firing_spot, ready_at }, way, reload + PATIENCE)
    }

    /// The nearest spot beside cover with a line that clears the corner, and as far along that line as brings it in range.
    fn firing_spot(&self, cover: Vec2) -> Option<Vec2> {
        let (floor, ahead) = (self.around.floor()?, (self.target - cover).normalize_or_zero());
        let ways = [ahead.perp(), -ahead.perp(), Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let spots = STEPS_OUT.into_iter().flat_map(|step| ways.map(|way| cover + way * step));
        let open = spots.filter(|&spot| self.grid.can_walk(spot, self.target) && floor.can_walk(cover, spot));
        let mut in_range = open.map(|spot| self.target.move_towards(spot, WITHIN_RANGE * self.kind.range));
        in_range.find(|&spot| floor.fits(spot) && !self.around.has_ally_in_line(spot, self.target, 0.0))
    }
}
