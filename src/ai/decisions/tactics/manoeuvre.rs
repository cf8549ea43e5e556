//! A walk that a tactic asks for. The enemy keeps its state, its target and its abilities meanwhile.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::flank::Flank;
use crate::ai::{
    decisions::{Brain, EnemyState, Plan},
    locomotion::{MoveRequest, MoveStatus, Navigation, REPLAN_PERIOD, Walker, WalkerItem},
    perception::TargetIndex,
    sim::{Dangers, SimClock, SimId},
};

/// A corner is passed from this near, and a spot is reached from this near. In centimetres.
const PASSED: f32 = 30.0;
const THERE: f32 = 10.0;
/// One that is there sets off again only when it is this much farther, in centimetres.
const SLACK: f32 = 20.0;
/// A walk is given up after this many times as long as it should take, and `SPARE` seconds more.
const PATIENCE: f32 = 1.6;
const SPARE: f32 = 0.5;
/// A way round a hazard is for a goal within this many centimetres of the one that it was found for.
const SAME_GOAL: f32 = 300.0;
/// A flanker that is held up for this long just pursues, in seconds.
const FLANK_PATIENCE: f32 = 1.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// Its spot goes with its target, which was at `anchor` when it chose.
    WaitForTurn {
        anchor: Vec2,
    },
    TakeCover {
        firing_spot: Vec2,
        ready_at: u32,
    },
    StepOut {
        cover: Vec2,
    },
    ClearLine,
    /// Until it has chosen, it has no way.
    Reposition,
    Flank(Flank),
    CoverExit,
    Ambush,
    /// By a verdict. It looks at `facing`, if that is given, or else at its target.
    Directed {
        facing: Option<Vec2>,
    },
    LeaveHazard,
    WaitForHazard,
    GoRound {
        goal: Vec2,
        pace: f32,
        crosses: bool,
    },
}

impl Purpose {
    pub(crate) fn is_about_hazard(self) -> bool {
        matches!(self, Self::LeaveHazard | Self::WaitForHazard | Self::GoRound { .. })
    }

    fn is_over_on_arrival(self) -> bool {
        matches!(self, Self::ClearLine | Self::Reposition | Self::LeaveHazard | Self::GoRound { .. })
    }
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manoeuvre {
    pub(crate) purpose: Purpose,
    /// The corners that are left, last first.
    pub(crate) way: Vec<Vec2>,
    /// The target that it is about. It ends with the hunt for that.
    pub(super) target: Option<SimId>,
    pub(crate) since: u32,
    pub(super) until: u32,
}

impl Manoeuvre {
    /// It lasts for so many seconds at most.
    pub(in crate::ai::decisions) fn new(purpose: Purpose, brain: &Brain, seconds: f32, clock: SimClock) -> Self {
        let is_personal = !purpose.is_about_hazard() && !matches!(purpose, Purpose::Directed { .. });
        let target = brain.target.map(|target| target.id).filter(|_| is_personal);
        Self { purpose, way: Vec::new(), target, since: clock.tick, until: clock.after(seconds) }
    }

    /// It lasts longer by the time that the walk may take.
    pub(super) fn by(self, way: Vec<Vec2>, from: Vec2, speed: f32, clock: SimClock) -> Self {
        let ticks = clock.period(PATIENCE * length(&way, from) / speed.max(1.0) + SPARE);
        Self { way, until: self.until.saturating_add(ticks), ..self }
    }

    pub(crate) fn spot(&self) -> Option<Vec2> {
        self.way.first().copied()
    }

    /// Whether the enemy expects to be out of its target's sight, and so does not take it for lost.
    pub(crate) fn keeps_target(&self) -> bool {
        !self.purpose.is_about_hazard() && !matches!(self.purpose, Purpose::WaitForTurn { .. })
    }

    /// Whether the enemy is on the move and begins no ability.
    pub(crate) fn is_urgent(&self) -> bool {
        matches!(self.purpose, Purpose::Reposition | Purpose::LeaveHazard)
    }

    pub(super) fn is_over(&self, brain: &Brain, tick: u32) -> bool {
        let is_hunting = |id| brain.state.is_hunting() && brain.target.is_some_and(|target| target.id == id);
        tick >= self.until || brain.state == EnemyState::Stunned || !self.target.is_none_or(is_hunting)
    }
}

/// The start and the end of each stretch of a way, whose corners come last first.
pub(super) fn legs(way: &[Vec2], from: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
    way.iter().copied().skip(1).chain([from]).zip(way.iter().copied())
}

pub(super) fn length(way: &[Vec2], from: Vec2) -> f32 {
    legs(way, from).map(|(from, to)| from.distance(to)).sum()
}

pub(super) fn carry_out(
    mut commands: Commands,
    mut enemies: Query<(Walker, &Brain, &mut Plan, &mut Manoeuvre, Has<MoveRequest>)>,
    navigation: Navigation,
    (target_index, dangers): (Res<TargetIndex>, Res<Dangers>),
) {
    let clock = *navigation.clock;
    for (mut walker, brain, mut plan, mut manoeuvre, is_asked) in &mut enemies {
        let is_due = walker.walk.replan_at <= clock.tick;
        let goes_on = !is_asked && !manoeuvre.is_over(brain, clock.tick) && {
            let sensed = || target_index.get(brain.sensed_id()?).map(|target| target.position);
            let scene = || Scene { brain, target: sensed().unwrap_or(brain.last_known), dangers: &dangers };
            !is_due || scene().walk(&mut walker, &mut manoeuvre, &navigation)
        };
        if brain.state.is_aware() && (is_due || !goes_on) {
            plan.goal = manoeuvre.spot().filter(|_| goes_on);
        }
        if !goes_on {
            commands.entity(walker.entity).remove::<Manoeuvre>();
            if !is_asked && clock.tick >= brain.halted_until {
                walker.stand(1, clock);
                walker.walk.replan_at = clock.tick;
            }
        }
    }
}

struct Scene<'a> {
    brain: &'a Brain,
    /// Where the enemy takes its target to be.
    target: Vec2,
    dangers: &'a Dangers,
}

impl Scene<'_> {
    /// Returns whether the manoeuvre goes on.
    fn walk(&self, walker: &mut WalkerItem, manoeuvre: &mut Manoeuvre, navigation: &Navigation) -> bool {
        let (at, purpose) = (walker.body.position, manoeuvre.purpose);
        if !self.follow_events(walker, manoeuvre, navigation) {
            return false;
        }
        while manoeuvre.way.len() > 1 && manoeuvre.way.last().is_some_and(|corner| corner.distance(at) < PASSED) {
            manoeuvre.way.pop();
        }
        let (next, is_last) = (manoeuvre.way.last().copied().unwrap_or(at), manoeuvre.way.len() <= 1);
        let is_still_there = walker.walk.status() == MoveStatus::Arrived && walker.intent.speed == 0.0;
        let slack = is_still_there && matches!(purpose, Purpose::WaitForTurn { .. } | Purpose::CoverExit);
        let request = MoveRequest::to(next).within(THERE + if slack { SLACK } else { 0.0 });
        let request = match purpose {
            Purpose::WaitForTurn { .. } | Purpose::ClearLine => request.yielding(),
            Purpose::GoRound { pace, .. } => request.at_pace(pace).through_crowds(),
            // Several may be sent to one point.
            Purpose::Directed { .. } => request,
            _ => request.through_crowds(),
        };
        let status = walker.go(request, REPLAN_PERIOD, navigation);
        if status == MoveStatus::Arrived && !is_last {
            manoeuvre.way.pop();
        } else if status == MoveStatus::Arrived && matches!(purpose, Purpose::WaitForTurn { .. }) {
            // One that a crowd keeps from its spot waits where it is, and leaves the spot to others.
            manoeuvre.way.iter_mut().filter(|spot| spot.distance(at) > THERE + SLACK).for_each(|spot| *spot = at);
        }
        let facing = if let Purpose::Directed { facing } = purpose { facing } else { None };
        let facing = facing.or(self.brain.state.is_aware().then_some(self.target));
        if let Some(point) = facing.filter(|_| walker.intent.speed == 0.0) {
            walker.body.facing = (point - at).normalize_or(walker.body.facing);
        }
        let has_ended = is_last && !manoeuvre.way.is_empty() && walker.has_stopped();
        !(has_ended && purpose.is_over_on_arrival())
    }

    /// Keeps the way up with a target that moves. Returns whether the manoeuvre still has a point.
    fn follow_events(&self, walker: &WalkerItem, manoeuvre: &mut Manoeuvre, navigation: &Navigation) -> bool {
        let (at, radius, grid) = (walker.body.position, walker.body.radius, navigation.mesh.grid());
        match &mut manoeuvre.purpose {
            Purpose::WaitForTurn { anchor } => {
                let moved = self.target - std::mem::replace(anchor, self.target);
                let floor = grid.floor_for(walker.body.size_class());
                manoeuvre.way.iter_mut().filter(|_| moved != Vec2::ZERO).for_each(|it| *it = floor.slide(*it, moved));
                true
            }
            Purpose::Flank(flank) => {
                let point = flank.next_point(self.target, &navigation.query(walker, 0.0, true));
                manoeuvre.way = Vec::from_iter(point);
                point.is_some() && !walker.walk.is_held_up(FLANK_PATIENCE) && self.brain.state == EnemyState::Pursue
            }
            Purpose::LeaveHazard => self.dangers.iter().any(|danger| danger.touches(at, radius + PASSED)),
            Purpose::GoRound { goal, .. } => {
                let now = if self.brain.state.is_hunting() { self.target } else { *goal };
                let is_safe = !self.dangers.iter().any(|danger| danger.is_across(at, now, radius + THERE));
                let is_plain = is_safe && grid.floor_for(walker.body.size_class()).can_walk(at, now);
                !is_plain && now.distance(*goal) < SAME_GOAL && self.brain.since <= manoeuvre.since
            }
            _ => true,
        }
    }
}
