//! Each pursuit style after the same prey. Every hunter has a world of its own, so none is in another's way.

use bevy::prelude::*;

use crate::{
    ai::{Course, Enemy},
    level::Grid,
    movement::Body,
    nav::NavMesh,
    replay::{Keeping, Scenario, Session, headless_app},
    sim::{Player, TICKS_PER_SECOND, direction_2d},
    survival::PlayerInput,
};

/// One hunter alone cannot flock, and `evade` does not race.
pub(super) const STYLES: [&str; 7] =
    ["direct", "axis", "line", "path", "intercept", "intercept_exact", "intercept_learned"];
/// In cells.
const ARENA: UVec2 = UVec2::new(34, 22);
/// In centimetres, and centimetres a second.
const HUNTER_START: Vec2 = Vec2::new(850.0, 250.0);
const CIRCLE_CENTRE: Vec2 = Vec2::new(2500.0, 1400.0);
const CIRCLE_RADIUS: f32 = 500.0;
pub(super) const PREY_SPEED: f32 = 300.0;
const ZIGZAG_TICKS: u32 = 50;
const TIME_LIMIT_TICKS: u32 = 20 * TICKS_PER_SECOND;

/// How the prey runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Track {
    Straight,
    Circle,
    Zigzag,
    Pointer,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rules {
    pub(super) track: Track,
    pub(super) hunter_speed: f32,
    pub(super) has_walls: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { track: Track::Straight, hunter_speed: 380.0, has_walls: false }
    }
}

pub(super) struct Runner {
    app: App,
    pub(super) trail: Vec<Vec2>,
    pub(super) goal: Option<Vec2>,
    pub(super) caught_at: Option<u32>,
}

pub(super) struct Race {
    pub(super) rules: Rules,
    pub(super) mesh: NavMesh,
    /// In the order of [`STYLES`].
    pub(super) runners: [Runner; STYLES.len()],
    pub(super) prey: Body,
    /// Where the prey was on each tick.
    pub(super) prey_trail: Vec<Vec2>,
}

impl Race {
    pub(super) fn new(rules: Rules) -> Self {
        let runners = STYLES.map(|_| Runner { app: headless_app(), trail: Vec::new(), goal: None, caught_at: None });
        let mesh = NavMesh::bake(&arena(rules.has_walls));
        let mut race = Self { rules, mesh, runners, prey: Body::new(Vec2::ZERO, 0.0), prey_trail: Vec::new() };
        race.restart(rules);
        race
    }

    pub(super) fn restart(&mut self, rules: Rules) {
        if rules.has_walls != self.rules.has_walls {
            self.mesh = NavMesh::bake(&arena(rules.has_walls));
        }
        let start = match rules.track {
            Track::Straight | Track::Zigzag => Vec2::new(250.0, 1750.0),
            Track::Circle | Track::Pointer => CIRCLE_CENTRE + Vec2::Y * CIRCLE_RADIUS,
        };
        (self.rules, self.prey, self.prey_trail) = (rules, Body::new(start, 0.0), vec![start]);
        for (runner, style) in self.runners.iter_mut().zip(STYLES) {
            let settings = format!(
                "waves.enabled = false\nplayer = {{ at = {start}, speed = {PREY_SPEED}, invulnerable = true, armed = false }}\n\
                 kinds.hunter = {{ pursuit = '{style}', speed = {} }}\n\
                 place = [{{ kind = 'hunter', at = {HUNTER_START}, alert = true }}]",
                rules.hunter_speed
            );
            let scenario =
                Scenario::on_grid(self.mesh.grid().clone(), &settings).expect("the lesson's settings are valid");
            runner.app.insert_resource(self.mesh.clone());
            Session::start(runner.app.world_mut(), scenario, Keeping::Nothing);
            (runner.trail, runner.goal, runner.caught_at) = (vec![HUNTER_START], None, None);
        }
    }

    pub(super) fn ticks(&self) -> u32 {
        self.prey_trail.len() as u32 - 1
    }

    pub(super) fn is_over(&self) -> bool {
        self.ticks() >= TIME_LIMIT_TICKS || self.runners.iter().all(|runner| runner.caught_at.is_some())
    }

    /// Nothing shoves a player, so the same input keeps the prey in the same place in every world.
    pub(super) fn tick(&mut self, pointer: Option<Vec2>) {
        let (input, tick) = (PlayerInput { movement: self.heading(pointer), ..default() }, self.ticks() + 1);
        for runner in self.runners.iter_mut().filter(|runner| runner.caught_at.is_none()) {
            let world = runner.app.world_mut();
            Session::step(world, input);
            self.prey = *world.query_filtered::<&Body, With<Player>>().single(world);
            let (hunter, course) = world.query_filtered::<(&Body, &Course), With<Enemy>>().single(world);
            runner.trail.push(hunter.position);
            (runner.goal, runner.caught_at) = (course.goal, hunter.touches(&self.prey).then_some(tick));
        }
        self.prey_trail.push(self.prey.position);
    }

    fn heading(&self, pointer: Option<Vec2>) -> Vec2 {
        let at = self.prey.position;
        match self.rules.track {
            Track::Straight => Vec2::X,
            Track::Circle => {
                let outward = direction_2d(CIRCLE_CENTRE, at);
                outward.perp() - outward * (at.distance(CIRCLE_CENTRE) / CIRCLE_RADIUS - 1.0) * 10.0
            }
            Track::Zigzag => Vec2::new(1.0, if (self.ticks() / ZIGZAG_TICKS).is_multiple_of(2) { 1.0 } else { -1.0 }),
            Track::Pointer => pointer.filter(|to| to.distance(at) > self.prey.radius).map_or(Vec2::ZERO, |to| to - at),
        }
    }
}

fn arena(has_walls: bool) -> Grid {
    Grid::from_fn(ARENA.x, ARENA.y, |x, y| {
        has_walls && matches!((x, y), (6..=10, 8) | (14..=15, 6..=7) | (13..=14, 12..=13))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn against_crossing_prey_every_interceptor_beats_direct() {
        let mut race = Race::new(Rules::default());
        while !race.is_over() {
            race.tick(None);
        }
        let ticks = race.runners.map(|runner| runner.caught_at.unwrap());
        assert!(ticks[4..].iter().all(|&interceptor| interceptor < ticks[0]), "{ticks:?}");
    }
}
