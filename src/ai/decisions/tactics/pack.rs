//! A pack surrounds its target in the open, covers the ways out of a room, and waits at a door for one that outruns it.

use bevy::prelude::*;

use super::{
    Purpose,
    flank::{Flank, NEAREST},
    laps::Laps,
    manoeuvre::length,
    planner::{Advice, Claim, Fighter},
};
use crate::ai::{
    decisions::{EnemyState, PursuitMemory},
    perception::{PlaceQuery, Room, is_doorway},
    world::{Blocks, CELL, Grid},
};

/// The ring that a pack spreads over, and the distance at which each member chooses its part. In centimetres.
const RING: f32 = 520.0;
const FARTHEST: f32 = 1200.0;
const WAYS: u16 = 16;
/// A flank is given up after this many times as long as it should take, and none that takes `LONGEST` seconds is begun.
const PATIENCE: f32 = 1.6;
const LONGEST: f32 = 14.0;
/// An exit is covered from this far outside it, in centimetres, for so many seconds. Then that member goes in too.
const OUTSIDE: f32 = 70.0;
const COVER_SECONDS: f32 = 4.0;
/// A door is taken if an ally is bound for a spot this near, and one who waits at it springs from this near. In centimetres.
const SAME_DOOR: f32 = 250.0;
const SPRING: f32 = 200.0;
/// An ambush is thought of once in so many looks, and lasts this many seconds longer than the target should take.
const AMBUSH_PERIOD: u32 = 8;
const LATENESS: f32 = 1.5;
/// Doors are looked for so many cells along the target's heading, and so many to each side.
const AHEAD: i32 = 16;
const ASIDE: i32 = 2;
/// The work of finding a room.
const ROOM_WORK: usize = 400;

impl Fighter<'_> {
    pub(super) fn hunt_as_pack(&self, memory: &mut PursuitMemory, laps: &mut Laps) -> Advice {
        if let Some(target) = self.sensed.filter(|target| is_doorway(self.grid, Grid::cell_at(target.position))) {
            laps.note(target.handle.id, target.position, self.clock);
        }
        let is_upon_it = self.brain.state == EnemyState::Attack || (self.sensed.is_some() && self.distance() < SPRING);
        match self.purpose() {
            Some(Purpose::CoverExit | Purpose::Ambush) if is_upon_it => Advice::End,
            Some(Purpose::CoverExit) if self.has_left_its_room() => Advice::End,
            Some(_) => Advice::Keep,
            None if is_upon_it => {
                memory.has_flanked = true;
                Advice::Pass
            }
            None if !memory.has_flanked && self.distance() <= FARTHEST && self.may_choose(1) => {
                memory.has_flanked = true;
                self.take_a_part().unwrap_or(Advice::Pass)
            }
            None if self.may_choose(AMBUSH_PERIOD) => self.ambush(laps).unwrap_or(Advice::Pass),
            None => Advice::Pass,
        }
    }

    fn has_left_its_room(&self) -> bool {
        self.sensed.is_some_and(|target| {
            let is_outside = |exit: Vec2| exit.distance(target.position) > FARTHEST + RING;
            self.manoeuvre.and_then(|manoeuvre| manoeuvre.spot()).is_some_and(is_outside)
        })
    }

    /// The first to come goes straight in.
    fn take_a_part(&self) -> Option<Advice> {
        let mut allies = (self.allies)();
        allies.retain(|ally| ally.at.distance(self.target) < 2.0 * FARTHEST);
        allies.first()?;
        self.spend(ROOM_WORK);
        match Room::around(self.grid, self.target).filter(|room| !room.holds(self.body.position)) {
            Some(room) => self.cover_an_exit(room, &allies),
            None => self.flank(&allies),
        }
    }

    fn flank(&self, allies: &[Claim]) -> Option<Advice> {
        let bearing = |ally: &Claim| match ally.purpose {
            Some(Purpose::Flank(flank)) => flank.offset,
            _ => ally.at - self.target,
        };
        let claims =
            allies.iter().rev().take(WAYS.into()).map(|it| self.target + bearing(it).normalize_or_zero() * RING);
        let ring = PlaceQuery::rings(self.target, [RING], WAYS).named("flank").weighed_by(self.places.flank);
        let way = self.choose(ring.between(NEAREST, f32::INFINITY).apart_from(claims, 2.0 * RING), |_| true)?;
        let (flank, walk) = Flank::between(self.body.position - self.target, way[0] - self.target);
        let seconds = Some(walk / self.speed()).filter(|&seconds| seconds <= LONGEST)?;
        Some(self.begin(Purpose::Flank(flank), Vec::new(), PATIENCE * seconds))
    }

    /// The exit that is nearest to an ally, or to where that is going, is taken.
    fn cover_an_exit(&self, room: Room, allies: &[Claim]) -> Option<Advice> {
        let posts: Vec<Vec2> =
            room.exits.iter().map(|&(cell, out)| Grid::centre(cell) + out.as_vec2() * OUTSIDE).collect();
        let nearest = |at: Vec2| posts.iter().copied().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        let taken: Vec<Vec2> = allies.iter().filter_map(|ally| nearest(ally.at)).collect();
        let free = PlaceQuery::among(posts.iter().copied().filter(|post| !taken.contains(post)));
        let way = self.choose(free.named("door").weighed_by(self.places.door).keeping_out_of(room), |_| true)?;
        Some(self.begin(Purpose::CoverExit, way, COVER_SECONDS))
    }

    /// At a door that the target is heading for or will lap round to, if it can be there first.
    fn ambush(&self, laps: &Laps) -> Option<Advice> {
        let (from, target) = (self.body.position, self.sensed?);
        let (pace, heading) = (target.velocity.length(), target.velocity.try_normalize()?);
        let is_coming = heading.dot((from - target.position).normalize_or_zero()) > 0.9;
        if pace <= self.speed() || is_coming {
            return None;
        }
        let clear = self.grid.cast_against(Blocks::Feet, target.position, heading, AHEAD as f32 * CELL) / CELL;
        let ahead = (2..=clear as i32 + 1).flat_map(|far| {
            let across =
                move |side: i32| target.position + (heading * far as f32 + heading.perp() * side as f32) * CELL;
            (-ASIDE..=ASIDE).map(across).map(Grid::cell_at)
        });
        let ahead = ahead.filter(|&cell| is_doorway(self.grid, cell)).map(Grid::centre);
        let ahead = ahead.filter(|&door| self.grid.sees(target.position, door));
        let mut doors: Vec<(Vec2, f32)> = ahead.map(|door| (door, door.distance(target.position) / pace)).collect();
        doors.extend(laps.forecast(target.handle.id, self.clock));
        doors.retain(|&(door, due_in)| from.distance(door) < due_in * self.speed());
        doors.first()?;
        let taken = self.claims(|purpose| matches!(purpose, Purpose::Ambush));
        doors.retain(|(door, _)| taken.iter().all(|other| other.distance(*door) > SAME_DOOR));
        let query = PlaceQuery::among(doors.iter().map(|(door, _)| *door)).named("door").weighed_by(self.places.door);
        let way = self.choose(query, |_| true)?;
        let due_in = doors.iter().find(|(door, _)| *door == way[0])?.1;
        let wait = Some(due_in - length(&way, from) / self.speed()).filter(|&wait| wait > 0.0)?;
        Some(self.begin(Purpose::Ambush, way, wait + LATENESS))
    }
}
