//! A squad marches in formation. Its leader carries out the order at the slowest member's pace, and the rest keep to
//! slots beside and behind the leader's trail. One whose slot a wall takes falls into file on the trail.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::order::{Order, Task};
use crate::ai::{
    decisions::Brain,
    locomotion::{Body, Intent},
    nav::NavMesh,
    sim::SimId,
    world::{Enemy, Kinds, SizedFloor},
};

/// The gap between two bodies, the spacing of a trail's points, and the stretch of trail that gives a heading.
/// In centimetres.
const GAP: f32 = 50.0;
const CRUMB: f32 = 40.0;
const STRETCH: f32 = 200.0;
/// A line or a wedge is at most so many wide, and any more make further rows.
const WIDEST: usize = 9;
/// A marcher aims this far ahead of its slot, in centimetres, and makes up a gap in `CATCH_UP` seconds.
const LEAD: f32 = 80.0;
const CATCH_UP: f32 = 0.5;
/// The leader slows from when a member lags by the first of these, down to `SLOWEST` of its pace at the second.
const LAGS: [f32; 2] = [30.0, 250.0];
const SLOWEST: f32 = 0.3;

/// The shape in which a squad marches.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Formation {
    /// Abreast, with the leader in the middle.
    Line,
    /// One behind another.
    Column,
    /// A V, with the leader at its point.
    Wedge,
}

impl Formation {
    /// How far behind the leader a rank marches, and how far to its left, in spacings.
    fn slot(self, rank: usize) -> (f32, f32) {
        let (row, file) = ((rank / WIDEST) as f32, rank % WIDEST);
        let (out, side) = (file.div_ceil(2) as f32, if file % 2 == 1 { 1.0 } else { -1.0 });
        match self {
            Self::Line => (row, out * side),
            Self::Column => (rank as f32, 0.0),
            Self::Wedge => (1.5 * row + 0.8 * out, 0.8 * out * side),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct March {
    /// In order of rank. The first leads.
    members: Vec<SimId>,
    /// Where the leader has been, the latest last, and the way that it set off.
    trail: Vec<Vec2>,
    first_heading: Vec2,
    /// The leader has carried out the order, and the rest do so at their slots.
    has_arrived: bool,
}

/// By the number of each squad.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Marches(BTreeMap<u32, March>);

impl Marches {
    pub(super) fn note_arrival(&mut self, squad: u32, at: Vec2) {
        if let Some(march) = self.0.get_mut(&squad) {
            march.has_arrived = true;
            march.trail.push(at);
        }
    }
}

/// What a member of a squad is to do in this tick. Speeds are in centimetres a second.
#[derive(Clone, Copy)]
pub(super) enum Duty {
    Lead { speed: f32 },
    Follow { to: Vec2, speed: f32, facing: Vec2, is_last: bool },
}

/// Made anew in every tick.
#[derive(Resource, Default)]
pub(super) struct Duties(pub(super) BTreeMap<SimId, Duty>);

struct Marcher<'a> {
    id: SimId,
    body: &'a Body,
    intent: &'a Intent,
    speed: f32,
    order: Mut<'a, Order>,
}

pub(super) fn muster(
    mut enemies: Query<(&SimId, &Enemy, &Brain, &Body, &Intent, &mut Order)>,
    (mut marches, mut duties): (ResMut<Marches>, ResMut<Duties>),
    (kinds, mesh): (Res<Kinds>, Res<NavMesh>),
) {
    let mut squads: BTreeMap<u32, Vec<Marcher>> = BTreeMap::new();
    for (&id, enemy, brain, body, intent, order) in &mut enemies {
        let Some((number, _)) = order.squad.filter(|_| !matches!(order.task, Task::Hold(_))) else {
            continue;
        };
        if order.given_at.is_none() {
            marches.0.remove(&number);
        }
        let (squad, speed) = (squads.entry(number).or_default(), kinds[enemy.kind].speed * order.pace());
        if brain.state == order.state() && speed > 0.0 {
            squad.push(Marcher { id, body, intent, speed, order });
        }
    }
    marches.0.retain(|number, _| squads.contains_key(number));
    duties.0.clear();
    for (number, mut squad) in squads.into_iter().filter(|(_, squad)| !squad.is_empty()) {
        squad.sort_unstable_by_key(|it| it.id);
        let march = marches.0.entry(number).or_default();
        march.take_roll(&squad);
        let widest =
            squad.iter().map(|it| it.body).max_by(|a, b| a.radius.total_cmp(&b.radius)).unwrap_or(squad[0].body);
        let spacing = 2.0 * widest.radius + GAP;
        march.give_duties(&mut squad, spacing, mesh.grid().floor_for(widest.size_class()), &mut duties);
    }
}

fn find<'a, 'b>(squad: &'a [Marcher<'b>], id: SimId) -> Option<&'a Marcher<'b>> {
    squad.binary_search_by_key(&id, |it| it.id).ok().map(|index| &squad[index])
}

impl March {
    /// Those who have left lose their ranks, and those who join take the last.
    fn take_roll(&mut self, squad: &[Marcher]) {
        let leader = self.members.first().copied();
        if !self.has_arrived {
            self.members.retain(|&id| find(squad, id).is_some());
        }
        let mut known = self.members.clone();
        known.sort_unstable();
        let mut new: Vec<_> = squad.iter().filter(|it| known.binary_search(&it.id).is_err()).collect();
        // Whoever is farthest on leads, so that nobody has to push to the front.
        let left = |it: &Marcher| it.order.point_ahead().map_or(0.0, |goal| goal.distance(it.body.position));
        new.sort_by(|a, b| left(a).total_cmp(&left(b)));
        self.members.extend(new.iter().map(|it| it.id));
        if self.members.first().copied() != leader {
            self.trail.clear();
        }
    }

    /// The point so far back along the trail, and the way that the leader was going there.
    fn along_trail(&self, head: Vec2, back: f32, floor: SizedFloor) -> (Vec2, Vec2) {
        let point = |back: f32| {
            let (mut from, mut left) = (head, back);
            for &crumb in self.trail.iter().rev() {
                if from.distance(crumb) >= left {
                    return from.move_towards(crumb, left);
                }
                (from, left) = (crumb, left - from.distance(crumb));
            }
            floor.farthest_toward(from, from - self.first_heading * left)
        };
        let at = point(back);
        (at, (at - point(back + STRETCH)).normalize_or(self.first_heading))
    }

    fn give_duties(&mut self, squad: &mut [Marcher], spacing: f32, floor: SizedFloor, duties: &mut Duties) {
        let leader = find(squad, self.members[0]).filter(|_| !self.has_arrived);
        let Some(head) = leader.map(|it| it.body.position).or(self.trail.last().copied()) else {
            return;
        };
        if let Some(leader) = leader.filter(|_| self.trail.len() <= 1) {
            let toward = (leader.intent.target - head).try_normalize().filter(|_| leader.intent.speed > 0.0);
            self.first_heading = toward.unwrap_or(leader.body.facing);
        }
        if self.trail.last().is_none_or(|last| last.distance(head) >= CRUMB) {
            let most = ((self.members.len() as f32 * spacing + STRETCH) / CRUMB) as usize + 1;
            self.trail.drain(..self.trail.len().saturating_sub(most));
            self.trail.push(head);
        }
        let (pace, next_stop) = leader.map_or((0.0, None), |it| (it.intent.speed, it.order.stops().map(|it| it.1)));
        let slowest = squad.iter().map(|it| it.speed * it.body.speed_factor).fold(f32::INFINITY, f32::min);
        let mut lag: f32 = 0.0;
        for (rank, it) in
            self.members.iter().enumerate().skip(1).filter_map(|(rank, &id)| Some((rank, find(squad, id)?)))
        {
            let (back, left) = it.order.squad.map_or((0.0, 0.0), |(_, formation)| formation.slot(rank));
            let (base, heading) = self.along_trail(head, back * spacing, floor);
            let (at, lead) = (it.body.position, if pace > 0.0 { LEAD } else { 0.0 });
            let slot = base + heading.perp() * left * spacing;
            let has_room = floor.can_walk(base, slot) && floor.can_walk(at, slot + heading * lead);
            let (slot, heading) =
                if has_room { (slot, heading) } else { self.along_trail(head, rank as f32 * spacing, floor) };
            let to = floor.farthest_toward(slot, slot + heading * lead);
            // One that is ahead of its slot lets that come up, and does not walk back through its comrades.
            let is_ahead =
                pace > 0.0 && (at - to).dot(heading) > 0.0 && at.distance(head) < rank as f32 * spacing + STRETCH;
            lag = if is_ahead { lag } else { lag.max(at.distance(slot)) };
            let speed = (pace + (at.distance(to) - lead) / CATCH_UP).max(SLOWEST * slowest);
            let to = if is_ahead { at } else { to };
            duties.0.insert(it.id, Duty::Follow { to, speed, facing: heading, is_last: self.has_arrived });
        }
        let hurry = 1.0_f32.lerp(SLOWEST, ((lag - LAGS[0]) / (LAGS[1] - LAGS[0])).clamp(0.0, 1.0));
        duties.0.extend(leader.map(|it| (it.id, Duty::Lead { speed: (slowest * hurry).max(1.0) })));
        for it in squad {
            if let (Task::Beat { stops, next }, Some(stop)) = (&mut it.order.bypass_change_detection().task, next_stop)
            {
                *next = stop % stops.len().max(1) as u32;
            }
        }
    }
}
