//! A bot that plays as a careful person would, from what is on screen and on the minimap's walls.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{
        decisions::AbilityUse,
        locomotion::Body,
        math::{distance_to_segment, unit_at},
        sim::{Faction, Health, Player, SimClock, SimId},
        world::{AbilityAction, CellKind, Enemy, Grid, Kinds},
    },
    game::rules::{DropKind, Drops, PlayerInput, PlayerSettings, PlayerTimers, Shots, is_on_screen},
};

/// It looks again once in this many ticks, which is about a person's pace.
pub(super) const REACTION: u32 = 6;
const HEADINGS: usize = 16;
/// The moments at which it imagines each move, in seconds.
const MOMENTS: [f32; 3] = [0.15, 0.35, 0.65];
/// It starts to mind an enemy at this gap, in centimetres.
const WARY: f32 = 260.0;
/// It keeps this far from the edge of a charger's path, in centimetres.
const LANE_MARGIN: f32 = 50.0;
/// How far it goes between two looks, in centimetres.
const STRIDE: f32 = 40.0;
/// How strongly an objective draws it.
pub(super) const PURPOSE: f32 = 4.0;
/// Above this danger it dashes.
const PANIC: f32 = 14.0;

pub(super) struct Kite {
    rng: ChaCha8Rng,
    heading: Vec2,
}

/// What the screen shows.
struct Sight<'a> {
    grid: &'a Grid,
    at: Vec2,
    speed: f32,
    enemies: Vec<Body>,
    /// Each hostile shot's position and velocity.
    shots: Vec<(Vec2, Vec2)>,
    slams: Vec<(Vec2, f32)>,
    prize: Option<Vec2>,
}

impl Kite {
    pub(super) fn new(seed: u32) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed.into()), heading: Vec2::ZERO }
    }

    /// `urge` draws it one way. A drop draws it with a length of 1.4.
    pub(super) fn play(&mut self, world: &mut World, body: &Body, urge: Vec2) -> PlayerInput {
        let tick = world.resource::<SimClock>().tick;
        if !tick.is_multiple_of(REACTION) {
            return PlayerInput { movement: self.heading, ..default() };
        }
        let can_dash = tick >= world.query::<&PlayerTimers>().single(world).dash_ready_at;
        let dash_distance = world.resource::<PlayerSettings>().dash_distance;
        let sight = Sight::of(world, body.position);
        let mut cost = |heading: Vec2| {
            let drawn = if urge == Vec2::ZERO { 0.0 } else { sight.headway(heading).dot(urge) };
            let pull = 0.3 * heading.dot(self.heading) + drawn;
            sight.danger_along(heading) - sight.appeal(heading) - pull + self.rng.gen_range(0.0..0.05)
        };
        let best =
            headings().chain([Vec2::ZERO]).map(|heading| (cost(heading), heading)).min_by(|a, b| a.0.total_cmp(&b.0));
        self.heading = best.map_or(Vec2::ZERO, |(_, heading)| heading);

        let dash = can_dash && sight.danger_along(self.heading) > PANIC;
        if dash {
            let landing = |heading: &Vec2| {
                let end = sight.grid.farthest_toward(sight.at, sight.at + *heading * dash_distance);
                sight.danger_at(end, 0.25) - 3.0 * sight.grid.openness(end)
            };
            self.heading = headings().min_by(|a, b| landing(a).total_cmp(&landing(b))).unwrap_or(self.heading);
        }
        PlayerInput { movement: self.heading, dash, ..default() }
    }
}

impl<'a> Sight<'a> {
    fn of(world: &'a mut World, at: Vec2) -> Self {
        let on_screen = |point: Vec2| is_on_screen(at, point, 0.0);
        let health = world.query_filtered::<&Health, With<Player>>().single(world).fraction();
        let slams = warned_circles(world, on_screen);
        let mut bodies = world.query_filtered::<(&SimId, &Body, &Faction), With<Enemy>>();
        let mut near: Vec<_> = bodies
            .iter(world)
            .filter(|(_, body, side)| {
                **side != Faction::PLAYER && on_screen(body.position) && body.position.distance(at) < 900.0
            })
            .collect();
        near.sort_unstable_by_key(|(id, ..)| **id);

        let grid = world.resource::<Grid>();
        let drops = world
            .resource::<Drops>()
            .0
            .iter()
            .filter(|drop| !drop.flying && on_screen(drop.at) && grid.is_open_to_feet(at, drop.at));
        let worth = drops.map(|drop| {
            let value = match drop.kind {
                DropKind::Experience => (drop.value as f32).sqrt(),
                DropKind::Heart => 12.0 * (0.9 - health),
                DropKind::Chest => 8.0,
            };
            (value / (drop.at.distance(at) + 150.0), drop.at)
        });
        let shots =
            world.resource::<Shots>().0.iter().filter(|shot| shot.side != Faction::PLAYER && on_screen(shot.position));
        Self {
            grid,
            at,
            speed: world.resource::<PlayerSettings>().speed,
            enemies: near.into_iter().map(|(_, body, _)| *body).collect(),
            shots: shots.map(|shot| (shot.position, shot.velocity)).collect(),
            slams,
            prize: worth.filter(|(worth, _)| *worth > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at),
        }
    }

    fn danger_along(&self, heading: Vec2) -> f32 {
        let place = |seconds: f32| self.grid.farthest_toward(self.at, self.at + heading * self.speed * seconds);
        MOMENTS.into_iter().map(|seconds| self.danger_at(place(seconds), seconds) * (1.15 - seconds)).sum()
    }

    fn danger_at(&self, place: Vec2, seconds: f32) -> f32 {
        let from_enemy = |body: &Body| {
            let gap = (body.position + body.velocity * seconds).distance(place) - body.radius;
            let nearness = (1.0 - gap / WARY).max(0.0);
            nearness * nearness + if gap < 55.0 { 6.0 } else { 0.0 }
        };
        let in_line = |(at, velocity): &&(Vec2, Vec2)| {
            distance_to_segment(place, *at + *velocity * (seconds - 0.15), *at + *velocity * (seconds + 0.15)) < 55.0
        };
        let from_slam = |(at, radius): &(Vec2, f32)| 10.0 * (1.2 - at.distance(place) / radius).max(0.0);
        self.enemies.iter().map(from_enemy).sum::<f32>()
            + 5.0 * self.shots.iter().filter(in_line).count() as f32
            + self.slams.iter().map(from_slam).sum::<f32>()
    }

    /// What the walls leave of a heading. A door opens to it.
    fn headway(&self, heading: Vec2) -> Vec2 {
        let is_door = self.grid.kind(Grid::cell_at(self.at + heading * STRIDE)) == CellKind::Door;
        if is_door { heading } else { (self.grid.slide(self.at, heading * STRIDE) - self.at) / STRIDE }
    }

    /// The pull of drops and of room to run.
    fn appeal(&self, heading: Vec2) -> f32 {
        let end = self.grid.farthest_toward(self.at, self.at + heading * 450.0);
        let to_prize = self.prize.map_or(0.0, |prize| heading.dot((prize - self.at).normalize_or_zero()));
        1.4 * to_prize + 2.0 * self.grid.openness(end) + 0.6 * end.distance(self.at) / 450.0
    }
}

/// The ways that a bot weighs.
pub(super) fn headings() -> impl Iterator<Item = Vec2> {
    (0..HEADINGS).map(|index| unit_at(index as f32 * TAU / HEADINGS as f32))
}

/// The floor that is marked for a slam or an explosion, and a charge's lane as a row of circles.
fn warned_circles(world: &mut World, on_screen: impl Fn(Vec2) -> bool) -> Vec<(Vec2, f32)> {
    let mut users = world.query::<(&SimId, &Enemy, &Body, &AbilityUse)>();
    let mut users: Vec<_> = users.iter(world).collect();
    users.sort_unstable_by_key(|(id, ..)| **id);
    let mut circles = Vec::new();
    for (_, enemy, body, using) in users {
        match using.ability(&world.resource::<Kinds>()[enemy.kind]).map(|ability| (ability.action, ability.radius)) {
            Some((AbilityAction::Slam | AbilityAction::Explode, radius)) => circles.push((using.aim(), radius)),
            Some((AbilityAction::Charge, _)) => {
                let radius = body.radius + LANE_MARGIN;
                let count = (body.position.distance(using.aim()) / radius) as u32 + 1;
                circles
                    .extend((1..=count).map(|at| (body.position.lerp(using.aim(), at as f32 / count as f32), radius)));
            }
            _ => {}
        }
    }
    circles.retain(|&(at, _)| on_screen(at));
    circles
}
