//! Answers a query, by branch and bound: the cheap tests put the points in order, and the costly ones are made only
//! while a point could still win.

use std::{cell::OnceCell, f32::consts::TAU};

use bevy::prelude::*;

use super::{LoggedChoice, PlaceQuery, PlaceWeights, query::Points, ways::Ways};
use crate::ai::{
    math::{distance_to_segment, unit_at},
    nav::Mobility,
    perception::Vicinity,
    sim::Danger,
    world::{CELL, Grid, SizedFloor},
};

/// Ways are searched so many cells each way at most, and `SPARE` beyond the farthest point.
const MOST_LOOK: i32 = 20;
const SPARE: i32 = 4;
/// A place keeps so many centimetres between a body and danger.
const SAFE_GAP: f32 = 30.0;
/// What a step through danger adds to a walk, in centimetres.
const DANGER_DELAY: f32 = 1000.0;
/// A new line of fire clears allies by this much more than a shot needs, so that a nudge does not spoil it.
const FIRE_GAP: f32 = 15.0;
/// The work of a place's costly tests. That of its cheap ones, or of a block that is searched, is 1.
const TRIAL_WORK: usize = 8;

/// How far a candidate got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// Its cheap tests left it no chance, or the budget ran out.
    Untried,
    Filtered(&'static str),
    Scored,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub(crate) at: Vec2,
    /// What each test gave, in the fields of its weight.
    pub(crate) results: PlaceWeights,
    pub(crate) score: f32,
    pub(crate) standing: Standing,
}

#[derive(Default)]
pub(crate) struct Choice {
    /// The corners of the way to the best place, that one first. Empty if there is none.
    pub(crate) way: Vec<Vec2>,
    pub(crate) work: usize,
}

impl Choice {
    pub(crate) fn place(&self) -> Option<Vec2> {
        self.way.first().copied()
    }
}

pub(super) struct Judge<'a> {
    query: &'a PlaceQuery,
    around: &'a Vicinity<'a>,
    grid: &'a Grid,
    floor: SizedFloor<'a>,
    mobility: Mobility,
    from: Vec2,
    dangers: Vec<Danger>,
    look: i32,
    ways: OnceCell<Ways>,
}

impl<'a> Judge<'a> {
    pub(super) fn of(query: &'a PlaceQuery, around: &'a Vicinity<'a>) -> Option<Self> {
        let (grid, floor, from) = (around.grid()?, around.floor()?, around.position);
        let cells = |distance: f32| (distance / CELL).clamp(0.0, MOST_LOOK as f32) as i32;
        let look = match &query.points {
            Points::Reachable(within) => cells(*within),
            Points::Rings { centre, radii, .. } => {
                SPARE + cells(from.distance(*centre) + radii.iter().fold(0.0, |most, radius| radius.max(most)))
            }
            Points::Among(points) => SPARE + points.iter().map(|at| cells(from.distance(*at))).max()?,
        };
        let dangers = around.dangers(1.5 * CELL * (look + 1) as f32);
        let (mobility, look) = (around.mobility()?, look.min(MOST_LOOK));
        from.is_finite().then_some(Self { query, around, grid, floor, mobility, from, dangers, look, ways: default() })
    }

    pub(super) fn choose(&self, is_fit: &dyn Fn(Vec2) -> bool) -> Choice {
        let (query, weights) = (self.query, &self.query.weights);
        let stay = query.may_stay.then_some(self.from);
        let mut candidates: Vec<_> = stay.into_iter().chain(self.points()).map(|at| self.first_look(at)).collect();
        let movers = usize::from(query.may_stay);
        candidates[movers..].sort_by(|a, b| b.score.total_cmp(&a.score));

        let most_to_gain = weights.hidden.max(0.0) + weights.line_of_fire.max(0.0);
        let (mut best, mut tried) = (None::<Candidate>, 0);
        for candidate in candidates.iter_mut().filter(|it| it.standing == Standing::Untried) {
            if tried >= query.most_tried + movers || best.is_some_and(|it| candidate.score + most_to_gain <= it.score) {
                break;
            }
            tried += 1;
            candidate.standing = self.try_out(candidate, is_fit).map_or_else(Standing::Filtered, |()| Standing::Scored);
            if candidate.standing == Standing::Scored && best.is_none_or(|it| candidate.score > it.score) {
                best = Some(*candidate);
            }
        }
        let way = best.map_or_else(Vec::new, |best| self.way_to(best.at));
        let work = candidates.len() + TRIAL_WORK * tried + self.ways.get().map_or(0, |ways| ways.reached().len());
        self.around.log(|tick| LoggedChoice { name: query.name, tick, weights: *weights, candidates, best });
        Choice { way, work }
    }

    fn points(&self) -> Vec<Vec2> {
        match &self.query.points {
            Points::Reachable(_) => {
                let open = self.ways().reached().iter().filter(|&&block| !self.floor.is_blocked(block));
                open.map(|&block| self.floor.centre(block)).collect()
            }
            Points::Rings { centre, radii, count } => {
                let first = (self.from - self.query.target.unwrap_or(*centre)).normalize_or(Vec2::X);
                let ways = (0..*count).map(|way| first.rotate(unit_at(f32::from(way) * TAU / f32::from(*count))));
                let ends = ways.flat_map(|way| radii.iter().map(move |&radius| *centre + way * radius));
                // A large body may not fit where its target stands.
                let inner = |end: Vec2| match self.floor.fits(*centre) {
                    true => self.floor.farthest_toward(*centre, end),
                    false => self.grid.farthest_toward(*centre, end),
                };
                ends.filter(|end| end.is_finite()).map(inner).collect()
            }
            Points::Among(points) => points.iter().copied().filter(|at| at.is_finite()).collect(),
        }
    }

    fn ways(&self) -> &Ways {
        self.ways.get_or_init(|| {
            let delay_in = |block: IVec2| {
                let danger = if self.is_in_danger(self.floor.centre(block)) { DANGER_DELAY } else { 0.0 };
                self.mobility.delay_in(self.grid, block) + danger
            };
            Ways::from(self.floor, self.from, self.look, delay_in, |from, to| self.may_walk(from, to))
        })
    }

    fn is_in_danger(&self, at: Vec2) -> bool {
        self.dangers.iter().any(|danger| danger.touches(at, self.around.radius + SAFE_GAP))
    }

    fn may_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.query.target.is_none_or(|target| distance_to_segment(target, from, to) >= self.query.berth)
            && self.query.out_of.as_ref().is_none_or(|room| !room.is_across(from, to))
    }

    fn goes_straight(&self, from: Vec2, to: Vec2) -> bool {
        self.may_walk(from, to) && self.mobility.goes_straight(self.grid, from, to)
    }

    /// The cheap tests. Until ways have been searched, the walk is taken to be straight.
    fn first_look(&self, at: Vec2) -> Candidate {
        let PlaceQuery { weights, target, distances, wanted, claims, elbow_room, .. } = self.query;
        let (offset, distance) = (at - self.from, target.map(|target| target.distance(at)));
        let searched = self.ways.get().filter(|_| offset != Vec2::ZERO);
        let nearness = |claim: &Vec2| (1.0 - claim.distance(at) / elbow_room).max(0.0);
        let results = PlaceWeights {
            walk: searched.and_then(|ways| ways.walk_to(self.floor.block_at(at))).unwrap_or(offset.length()) / CELL,
            far: distance.unwrap_or(0.0) / CELL,
            off_range: distance.zip(*wanted).map_or(0.0, |(distance, wanted)| (distance - wanted).abs() / CELL),
            danger: self.is_in_danger(at).into(),
            crowding: claims.iter().map(nearness).map(|nearness| nearness * nearness).sum(),
            open_floor: if weights.open_floor == 0.0 { 0.0 } else { self.grid.openness(at) },
            ahead: offset.normalize_or_zero().dot(self.around.velocity.normalize_or_zero()),
            staying: (offset == Vec2::ZERO).into(),
            ..default()
        };
        let standing = match distance {
            Some(distance) if distance < distances[0] => Standing::Filtered("too near the target"),
            Some(distance) if distance > distances[1] => Standing::Filtered("too far from the target"),
            _ => Standing::Untried,
        };
        Candidate { at, results, score: weights.terms(&results).iter().sum(), standing }
    }

    /// The costly tests, or why the candidate will not do.
    fn try_out(&self, candidate: &mut Candidate, is_fit: &dyn Fn(Vec2) -> bool) -> Result<(), &'static str> {
        let (query, at, results) = (self.query, candidate.at, &mut candidate.results);
        let require = |holds: bool, failure| if holds { Ok(()) } else { Err(failure) };
        if let Some(target) = query.target {
            if query.must_hide || query.weights.hidden != 0.0 {
                let edge = (at - target).normalize_or_zero().perp() * self.around.radius;
                let edges = if query.must_hide { &[at, at + edge, at - edge][..] } else { &[at] };
                results.hidden = edges.iter().all(|&point| !self.grid.sees(target, point)).into();
                require(!query.must_hide || results.hidden > 0.0, "in the target's sight")?;
            }
            if query.must_shoot || query.weights.line_of_fire != 0.0 {
                let is_clear = self.grid.sees(at, target) && !self.around.has_ally_in_line(at, target, FIRE_GAP);
                results.line_of_fire = is_clear.into();
                require(!query.must_shoot || is_clear, "no line of fire")?;
            }
        }
        let is_searched = matches!(query.points, Points::Reachable(_));
        if at != self.from && (query.must_go_straight || !is_searched) {
            require(self.floor.fits(at), "no room")?;
            let walk = if query.must_go_straight {
                let is_clear = self.may_walk(self.from, at) && self.floor.can_walk(self.from, at);
                is_clear.then(|| self.mobility.cost_along(self.grid, self.from, at))
            } else if self.goes_straight(self.from, at) {
                Some(self.from.distance(at))
            } else {
                self.ways().walk_to(self.floor.block_at(at))
            };
            results.walk = walk.ok_or("no way there")? / CELL;
        }
        candidate.score = query.weights.terms(results).iter().sum();
        require(is_fit(at), "unfit for the purpose")
    }

    /// The shortest route there might break the query's rules, so the way that was found is pulled straight instead.
    fn way_to(&self, place: Vec2) -> Vec<Vec2> {
        let Some(ways) = self.ways.get().filter(|_| place != self.from && !self.query.must_go_straight) else {
            return vec![place];
        };
        let before = ways.back_from(self.floor.block_at(place)).skip(1).map(|block| self.floor.centre(block));
        let steps = std::iter::once(place).chain(before).collect();
        self.floor.corners_of(self.from, steps, |from, to| self.goes_straight(from, to))
    }
}
