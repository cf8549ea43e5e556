//! Whether each enemy gets nearer to where it is going.
//!
//! Only the head of a queue is judged. One with a neighbour ahead that is bound for the same place,
//! or is already there, is excused: if that queue never drains, its head is reported. A neighbour
//! with any other business excuses nobody, unless it cannot move and fills the only way.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    Watchdog,
    agent::{ROUND, WatchedAgentItem},
    distance::{Distances, PathQueryFilter, has_way_round},
    enclosure::Enclosure,
    fault::Finding,
};
use crate::ai::{
    decisions::EnemyState,
    locomotion::Crowd,
    sim::{Neighbour, SimId},
    world::{CELL, Grid, Kind, TerrainSettings},
};

/// How long an enemy may stand without trying, try without progress, and move about without closing in. In seconds.
const WAITING_SECONDS: f32 = 2.0;
const STALLED_SECONDS: f32 = 8.0;
const LOOPING_SECONDS: f32 = 30.0;
/// Progress is to close in by this many seconds' walk, or by `PROGRESS_DISTANCE` centimetres if that is less.
const PROGRESS_SECONDS: f32 = 1.0;
const PROGRESS_DISTANCE: f32 = 300.0;
/// Below this share of its speed an enemy is stalled, and above it looping.
const CRAWL: f32 = 0.2;
/// In centimetres: how far apart bodies in a queue may be, how far apart its goals, and how near a place is there.
const QUEUE_GAP: f32 = 60.0;
const SAME_GOAL: f32 = 250.0;
const THERE: f32 = 60.0;
/// A blow lands from this far off, in centimetres.
const REACH: f32 = 15.0;
/// A goal that has moved this far is another, so to have run about after it is no loop, and nor is a
/// detour for a change to the level that lengthens its walk. In centimetres.
const NEW_GOAL: f32 = 600.0;
/// A hunt that is taken up again within this many seconds is the same hunt.
const INTERLUDE: f32 = 5.0;

/// An enemy's goal and the walk that is left, as sampled in one round.
#[derive(Clone, Copy)]
pub(super) struct GoalSample {
    at: Vec2,
    radius: f32,
    filter: PathQueryFilter,
    /// On the floor that it is on.
    speed: f32,
    /// Where it is bound, and how near that must be.
    goal: Option<(Vec2, f32)>,
    /// The walk that is left. `None` if it has no goal or no way.
    left: Option<f32>,
    has_arrived: bool,
    is_ordered: bool,
}

impl GoalSample {
    pub(super) fn of(
        agent: &WatchedAgentItem,
        kind: &Kind,
        target: Option<Neighbour>,
        units_per_cm: f32,
        (grid, terrain): (&Grid, &TerrainSettings),
        distances: &mut Distances,
    ) -> Self {
        let (at, radius, state) = (agent.body.position, agent.body.radius, agent.brain.state());
        let order = agent.order.filter(|order| order.state() == state);
        // A tactic's next corner is the goal for as long as it lasts.
        let corner = agent.manoeuvre.map(|manoeuvre| manoeuvre.way.last().copied().unwrap_or(at));
        let target = target.filter(|_| corner.is_none());
        let goal = match (state, target.filter(|_| agent.brain.senses_target())) {
            _ if corner.is_some() => corner.map(|corner| (corner, radius + THERE)),
            (EnemyState::Pursue | EnemyState::Attack, Some(target)) => {
                Some((target.position, kind.range.max(radius + target.radius)))
            }
            (EnemyState::Pursue | EnemyState::Directed, None) => Some((agent.brain.last_known, radius + THERE)),
            (EnemyState::Search | EnemyState::Investigate | EnemyState::Return, _) => {
                agent.plan.goal.map(|place| (place, radius + THERE))
            }
            _ => agent.plan.goal.zip(order.map(|order| order.near_enough(units_per_cm) + THERE)),
        };
        let goal = goal.filter(|(place, _)| place.is_finite() && at.is_finite());
        let filter = PathQueryFilter::of(agent.body, kind, grid);
        let left = goal.and_then(|(place, _)| distances.between(grid, filter, at, place));
        let is_near = goal.zip(left).is_some_and(|((_, near_enough), left)| left <= near_enough && target.is_none());
        let speed = kind.speed * order.map_or(1.0, |order| order.pace()) * agent.body.pace_on(grid, terrain);
        Self {
            at,
            radius,
            filter,
            speed,
            goal,
            left,
            has_arrived: state == EnemyState::Attack || is_near,
            is_ordered: order.is_some(),
        }
    }

    pub(super) fn can_move(&self) -> bool {
        self.speed > 0.0
    }

    /// Whether waiting behind `other` is waiting one's turn.
    fn queues_behind(&self, other: &Self, grid: &Grid, distances: &mut Distances) -> bool {
        let (Some((goal, near_enough)), Some(left)) = (self.goal, self.left) else {
            return false;
        };
        let is_same_queue = match other.goal {
            Some((theirs, their_reach)) => {
                // A shooter that is about to stop is in the way of one that must get closer.
                let stops_short = their_reach > near_enough + other.radius + THERE && left < their_reach + SAME_GOAL;
                theirs.distance(goal) < SAME_GOAL && other.can_move() && !stops_short
            }
            // Enemies that have carried out their orders have no goal any more.
            None => self.is_ordered && left < 20.0 * self.radius,
        };
        // Bodies of two sizes take the way of the smaller, and the one whose front is nearer is ahead.
        let filter = if other.radius < self.radius { other.filter } else { self.filter };
        let mut walk = |from: Vec2| distances.between(grid, filter, from, goal);
        is_same_queue
            && walk(other.at).zip(walk(self.at)).is_some_and(|(theirs, own)| theirs - other.radius < own - self.radius)
    }
}

/// One round's samples, and what is needed to judge them.
pub(super) struct Round<'a> {
    pub(super) samples: &'a BTreeMap<SimId, GoalSample>,
    pub(super) grid: &'a Grid,
    pub(super) crowd: &'a Crowd,
    /// The doors and weak walls that have been worked on since the last round.
    pub(super) worked_on: Vec<IVec2>,
    pub(super) distances: &'a mut Distances,
    pub(super) tick: u32,
}

/// One enemy's progress since it last made headway.
#[derive(Clone, Copy, Default)]
pub(super) struct ProgressTracker {
    /// The enemy's position, facing and health in the last round.
    last: Option<(Vec2, Vec2, f32)>,
    /// Where it and its goal were when the count began.
    began: Option<(Vec2, Vec2)>,
    /// What its own moves have taken off the walk, in centimetres.
    gained: f32,
    /// The seconds for which it had no excuse, and how many of the last of them it barely moved in, or did not try.
    unexcused: f32,
    stalled: f32,
    waited: f32,
    /// The fingerprint of the grid in the last round, and the goal and the walk that was left then.
    grid: u64,
    walk: Option<(Vec2, f32)>,
    /// The seconds for which the enemy has had no goal.
    resting: f32,
}

impl ProgressTracker {
    pub(super) fn judge(&mut self, agent: &WatchedAgentItem, round: &mut Round) -> Option<Finding> {
        let (sample, facing, health) = (round.samples[agent.id], agent.body.facing, agent.health.current);
        let (was_at, faced, had_health) = self.last.replace((sample.at, facing, health))?;
        let has_level_changed = std::mem::replace(&mut self.grid, round.grid.fingerprint()) != self.grid;
        let last_walk = std::mem::replace(&mut self.walk, sample.goal.map(|(goal, _)| goal).zip(sample.left));
        let afresh = Self { last: self.last, grid: self.grid, walk: self.walk, ..default() };
        // Blows and wind-ups are the host's doing.
        let is_hindered = health < had_health
            || agent.body.shove != Vec2::ZERO
            || agent.brain.is_halted(round.tick)
            || agent.is_crossing;
        let Some(((goal, near_enough), left)) = sample.goal.zip(sample.left).filter(|_| sample.can_move()) else {
            (self.resting, self.stalled, self.waited) = (self.resting + ROUND, 0.0, 0.0);
            *self = if self.resting > INTERLUDE { afresh } else { *self };
            return None;
        };
        self.resting = 0.0;
        self.gained +=
            round.distances.between(round.grid, sample.filter, was_at, goal).map_or(0.0, |before| before - left);
        let (began_at, first_goal) = self.began.get_or_insert((was_at, goal));
        // Sliding to and fro after a target that paces can gain at every step, and get nowhere.
        let headway = self.gained.min(sample.at.distance(*began_at));
        let mut is_longer_now = |(goal, left): (Vec2, f32)| {
            round.distances.between(round.grid, sample.filter, was_at, goal).is_none_or(|now| now > left + CELL)
        };
        if first_goal.distance(goal) > NEW_GOAL || (has_level_changed && last_walk.is_none_or(&mut is_longer_now)) {
            (*first_goal, self.unexcused) = (goal, self.stalled);
        }
        let is_hunting = agent.brain.state().is_aware();
        let is_done =
            sample.has_arrived && (agent.brain.target().is_some() || sample.is_ordered || agent.manoeuvre.is_some());
        if is_hindered
            || is_done
            || round.is_breaching(&sample)
            || headway >= (sample.speed * PROGRESS_SECONDS).min(PROGRESS_DISTANCE)
        {
            *self = afresh;
            return None;
        } else if sample.has_arrived {
            return None;
        }

        // A searcher that has given up stands and looks about.
        let is_idling = agent.intent.speed == 0.0 && (is_hunting || facing == faced);
        let blocker = round.queue_ahead_of(*agent.id, &sample);
        self.waited = if is_idling && !(sample.is_ordered && blocker) { self.waited + ROUND } else { 0.0 };
        if self.waited > WAITING_SECONDS {
            return Some(agent.finding(Watchdog::WaitingForRoute, self.waited));
        } else if blocker || agent.intent.speed == 0.0 {
            return None;
        }
        self.unexcused += ROUND;
        self.stalled = if was_at.distance(sample.at) < CRAWL * sample.speed * ROUND {
            self.stalled + ROUND
        } else {
            (self.stalled - ROUND).max(0.0)
        };
        let rule = match (self.stalled >= STALLED_SECONDS, self.unexcused >= LOOPING_SECONDS) {
            (false, false) => return None,
            (true, _) => Watchdog::NoHeadway,
            (false, true) => Watchdog::Loop,
        };
        let seconds = std::mem::replace(self, afresh).unexcused;
        (!round.has_static_blocker(&sample, (goal, near_enough)))
            .then(|| Finding { other: round.nearest_to(*agent.id, &sample), ..agent.finding(rule, seconds) })
    }
}

impl Round<'_> {
    fn is_breaching(&self, sample: &GoalSample) -> bool {
        let is_at = |cell: IVec2| (Grid::centre(cell) - sample.at).abs().max_element() < CELL + sample.radius;
        self.worked_on.iter().any(|&cell| is_at(cell) && sample.filter.gets_through(self.grid, cell))
    }

    fn queue_ahead_of(&mut self, id: SimId, sample: &GoalSample) -> bool {
        self.crowd.any_near(sample.at, sample.radius + QUEUE_GAP, |other| {
            let theirs = self.samples.get(&other.id).filter(|_| other.id != id);
            theirs.is_some_and(|theirs| sample.queues_behind(theirs, self.grid, self.distances))
        })
    }

    fn nearest_to(&self, id: SimId, sample: &GoalSample) -> Option<SimId> {
        self.crowd
            .within(&default(), sample.at, sample.radius + QUEUE_GAP)
            .iter()
            .map(|other| other.id)
            .find(|&other| other != id)
    }

    /// Whether bodies that cannot move shut every way to the goal. One shuts each cell that it reaches into,
    /// but for those of the two ends, round which the gaps are measured.
    fn has_static_blocker(&self, sample: &GoalSample, (goal, near_enough): (Vec2, f32)) -> bool {
        let blockers: Vec<&GoalSample> = self.samples.values().filter(|other| !other.can_move()).collect();
        let ends = [sample.at, goal].map(Grid::cell_at);
        let is_shut = |cell: IVec2| {
            let gap =
                |blocker: &GoalSample| ((blocker.at - Grid::centre(cell)).abs() - CELL / 2.0).max(Vec2::ZERO).length();
            !ends.contains(&cell) && blockers.iter().any(|blocker| gap(blocker) < blocker.radius)
        };
        let posts = blockers.iter().map(|blocker| (blocker.at, blocker.radius + sample.radius)).collect();
        let enclosure = Enclosure { grid: self.grid, filter: sample.filter, posts };
        !blockers.is_empty()
            && (!has_way_round(self.grid, sample.filter, [sample.at, goal], is_shut)
                || enclosure.part([(sample.at, sample.radius), (goal, near_enough + REACH)]))
    }
}
