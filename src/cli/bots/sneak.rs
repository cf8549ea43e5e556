//! A bot that outwits the horde, from what a player has: the screen, the gauges and the dots of the minimap.

use std::{collections::HashMap, f32::consts::TAU};

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    kite::{Kite, PURPOSE, REACTION, headings},
    objectives::{Guide, Heading, mobility},
};
use crate::{
    ai::{
        locomotion::Body,
        math::unit_at,
        nav::{NavMesh, RouteMap},
        sim::{Health, Player, SimClock},
        world::{CELL, CellKind, Enemy, Grid},
    },
    game::rules::{
        DropKind, Drops, Exposure, PlayerInput, PlayerSettings, RunStatus, Stealth, StealthSettings, WaveSettings,
        door_in_reach, is_on_screen,
    },
};

/// It chooses its aim once in this many ticks.
const RETHINK: u32 = 60;
/// It minds the minimap this far round it, in centimetres. That much is always shown.
const MAP_RANGE: f32 = 3500.0;
const REFUGES: usize = 24;
/// The side of the squares in which it judges how thick the dots are, in centimetres.
const SQUARE: f32 = 400.0;
/// It fights for levels until this share of the run is over, and then lies low.
const FIGHTS_UNTIL: f32 = 0.53;
/// Before that it escapes from so many enemies within so many centimetres, and from fewer when it is hurt.
const TOO_MANY: f32 = 60.0;
const PRESSING: f32 = 1000.0;
/// Each enemy on the way to a prize counts as this much farther to walk, and the second is too far. In centimetres.
const RISK: f32 = 60.0;
const TOO_FAR: f32 = 6000.0;
/// On its way to an objective it turns aside only for a prize this near, in centimetres.
const DETOUR: f32 = 1500.0;
/// It stops this near a chest while it is seen, and fires when an enemy is this near. In centimetres.
const BESIDE: f32 = 330.0;
const TOO_CLOSE: f32 = 300.0;
/// It sneaks past an enemy that is this near, in centimetres.
const EARSHOT: f32 = 520.0;
/// A refuge in tall grass is worth so many enemies.
const COVER: f32 = 8.0;
/// It keeps to its refuge unless another has so many fewer enemies.
const STEADINESS: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Fight,
    Loot(Vec2),
    Escape(Vec2),
    Objective,
}

pub(super) struct Sneak {
    kite: Kite,
    guide: Guide,
    rng: ChaCha8Rng,
    aim: Aim,
    /// To the place that it aims for.
    routes: Option<RouteMap>,
    holds_fire: bool,
    sneaks: bool,
}

impl Sneak {
    pub(super) fn new(seed: u32) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(seed.into());
        Self {
            kite: Kite::new(seed),
            guide: default(),
            rng,
            aim: Aim::Fight,
            routes: None,
            holds_fire: false,
            sneaks: false,
        }
    }

    pub(super) fn play(&mut self, world: &mut World, body: &Body) -> PlayerInput {
        let (clock, at) = (*world.resource::<SimClock>(), body.position);
        if !clock.tick.is_multiple_of(REACTION) {
            return PlayerInput {
                hold_fire: self.holds_fire,
                sneak: self.sneaks,
                ..self.kite.play(world, body, Vec2::ZERO)
            };
        }
        let dots: Vec<Vec2> = world.query_filtered::<&Body, With<Enemy>>().iter(world).map(|it| it.position).collect();
        let objective = self.guide.heading(world, at);
        if clock.tick.is_multiple_of(RETHINK) {
            self.rethink(world, at, &dots, objective);
        }
        let stealth = world.resource::<Stealth>();
        let (exposure, has_lure) = (stealth.exposure(&clock), clock.tick >= stealth.lure_ready_at);
        let is_cornered = dots.iter().any(|dot| dot.distance(at) < TOO_CLOSE);
        let (urge, shakes_off) = match self.aim {
            Aim::Fight => (0.0, false),
            Aim::Loot(_) if is_cornered && exposure == Exposure::Seen => (0.0, false),
            // It waits beside the chest for a moment when nobody is looking.
            Aim::Loot(chest) if exposure == Exposure::Seen && chest.distance(at) < BESIDE => (-1.5, true),
            Aim::Loot(_) => (2.0, false),
            Aim::Escape(_) => (4.0, true),
            Aim::Objective => (PURPOSE, true),
        };
        let next = self.routes.as_ref().and_then(|routes| routes.next_point(at));
        let way = next.map(|next| (next - at).normalize_or_zero());
        let urge = way.or(objective.map(|it| it.way)).unwrap_or_default() * urge;
        self.holds_fire = shakes_off && exposure < Exposure::Seen && !is_cornered;
        // Its steps matter only within earshot of those who have yet to notice it.
        self.sneaks =
            self.holds_fire && exposure == Exposure::Hidden && dots.iter().any(|dot| dot.distance(at) < EARSHOT);
        let mut input =
            PlayerInput { hold_fire: self.holds_fire, sneak: self.sneaks, ..self.kite.play(world, body, urge) };

        let (grid, heading) = (world.resource::<Grid>(), input.movement);
        let is_behind = |&cell: &IVec2| {
            grid.kind(cell) == CellKind::OpenDoor && (Grid::centre(cell) - at).normalize_or_zero().dot(heading) < -0.6
        };
        input.door = shakes_off && door_in_reach(grid, body).first().is_some_and(is_behind);
        if shakes_off && has_lure && exposure > Exposure::Hidden && !input.dash {
            let reach = world.resource::<StealthSettings>().lure_distance;
            let left_behind = |throw: &Vec2| (grid.cast(at, *throw, reach) * (1.0 - throw.dot(heading))) as u32;
            (input.movement, input.lure) = (headings().max_by_key(left_behind).unwrap_or(heading), true);
        }
        input
    }

    fn rethink(&mut self, world: &mut World, at: Vec2, dots: &[Vec2], objective: Option<Heading>) {
        let health = world.query_filtered::<&Health, With<Player>>().single(world).fraction();
        let (mesh, seconds) =
            (world.resource::<NavMesh>(), world.resource::<RunStatus>().clock(*world.resource()).seconds());
        let mobility = mobility(world);
        let (to_here, horde) = (mesh.routes_to(mobility, at, 1.5 * MAP_RANGE), Horde::of(dots, at));
        let is_pressed =
            dots.iter().filter(|dot| dot.distance(at) < PRESSING).count() as f32 > TOO_MANY * health.max(0.2);
        let is_late = seconds > FIGHTS_UNTIL * world.resource::<WaveSettings>().duration;
        let lies_low = is_pressed || is_late || !world.resource::<PlayerSettings>().armed;
        let prize = |within| prize(world.resource(), health, &to_here, &horde, within).map(Aim::Loot);
        let aim = match objective {
            Some(objective) if objective.is_due() && !is_pressed => prize(DETOUR).or(Some(Aim::Objective)),
            _ if lies_low => self.refuge(world.resource(), &to_here, &horde).map(Aim::Escape),
            _ => prize(TOO_FAR),
        };
        self.aim = aim.unwrap_or(Aim::Fight);
        self.routes = match self.aim {
            Aim::Fight | Aim::Objective => None,
            Aim::Loot(goal) | Aim::Escape(goal) => {
                Some(mesh.routes_to(mobility, goal, to_here.distance(goal).unwrap_or(0.0) + 2.0 * SQUARE))
            }
        };
    }

    /// A far and open place, on this side of any stairs or the other, with few enemies there or on the way.
    fn refuge(&mut self, grid: &Grid, to_here: &RouteMap, horde: &Horde) -> Option<Vec2> {
        let at = horde.player;
        let old = if let Aim::Escape(old) = self.aim { Some((old, STEADINESS)) } else { None };
        let links = grid.link_ways().filter(|link| link.from.distance(at) < MAP_RANGE);
        let rings =
            [(at, MAP_RANGE, REFUGES)].into_iter().chain(links.map(|link| (link.to, MAP_RANGE / 2.0, REFUGES / 4)));
        let mut draw = |centre: Vec2, reach: f32| {
            centre + unit_at(self.rng.gen_range(0.0..TAU)) * self.rng.gen_range(0.43..1.0) * reach
        };
        let draws = rings.flat_map(|(centre, reach, count)| std::iter::repeat_n((centre, reach), count));
        let places = draws.map(|(centre, reach)| (Grid::centre(Grid::cell_at(draw(centre, reach))), 0.0));
        let places = places.chain(old.filter(|(old, _)| old.distance(at) > 1.5 * SQUARE));
        let places =
            places.filter(|&(place, _)| !grid.is_wall(Grid::cell_at(place)) && to_here.distance(place).is_some());
        let risks = places.map(|(place, liking)| {
            let cover = if grid.kind(Grid::cell_at(place)) == CellKind::TallGrass { COVER } else { 0.0 };
            let appeal = liking + cover + 10.0 * grid.openness(place) + place.distance(at).min(MAP_RANGE) / 300.0;
            (horde.along(to_here, place) + horde.around(place) - appeal, place)
        });
        risks.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }
}

/// The handiest chest on the minimap, or heart on screen if it needs one.
fn prize(drops: &Drops, health: f32, to_here: &RouteMap, horde: &Horde, within: f32) -> Option<Vec2> {
    let prizes = drops.0.iter().filter(|drop| match drop.kind {
        DropKind::Chest => drop.at.distance(horde.player) < MAP_RANGE,
        DropKind::Heart => health < 0.6 && is_on_screen(horde.player, drop.at, 0.0),
        DropKind::Experience => false,
    });
    let costs = prizes.filter_map(|it| Some((to_here.distance(it.at)? + RISK * horde.along(to_here, it.at), it.at)));
    costs.filter(|(cost, _)| *cost < within).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
}

/// The minimap's dots, counted by square.
struct Horde {
    counts: HashMap<IVec2, f32>,
    player: Vec2,
}

impl Horde {
    fn of(dots: &[Vec2], player: Vec2) -> Self {
        let mut horde = Self { counts: default(), player };
        for dot in dots.iter().filter(|dot| dot.distance(player) < MAP_RANGE) {
            *horde.counts.entry((*dot / SQUARE).as_ivec2()).or_default() += 1.0;
        }
        horde
    }

    fn at(&self, place: Vec2) -> f32 {
        self.counts.get(&(place / SQUARE).as_ivec2()).copied().unwrap_or(0.0)
    }

    fn around(&self, place: Vec2) -> f32 {
        (0..9).map(|index| self.at(place + (IVec2::new(index % 3, index / 3) - 1).as_vec2() * SQUARE)).sum()
    }

    /// How many lie on the player's way to a place.
    fn along(&self, to_player: &RouteMap, mut place: Vec2) -> f32 {
        let mut count = 0.0;
        for _ in 0..(2.0 * MAP_RANGE / CELL) as u32 {
            let Some(next) = to_player.next_point(place).filter(|_| place.distance(self.player) > CELL) else {
                break;
            };
            let step = (next - place).clamp_length_max(SQUARE / 2.0);
            place += step;
            count += self.at(place) * step.length() / SQUARE;
        }
        count
    }
}
