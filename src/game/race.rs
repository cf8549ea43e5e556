//! One hunter after one scripted runner, under the game's own rules. `duel` and the Chase lesson are made of these.

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::Plan,
        locomotion::Body,
        math::{direction_2d, unit_at},
        sim::{Player, SimClock},
        world::{Enemy, Grid},
    },
    game::{
        replay::{Rewind, Scenario, Session},
        rules::PlayerInput,
    },
};

/// The runner tries these turns in order, in radians, until the way is clear for `LOOK_AHEAD` centimetres.
const SWERVES: [f32; 8] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6];
const LOOK_AHEAD: f32 = 90.0;

/// How the runner runs.
#[derive(Clone, Copy)]
pub(crate) enum Script {
    Straight,
    /// Anticlockwise. It rejoins the circle after a bump.
    Circle {
        centre: Vec2,
        radius: f32,
    },
    /// Along +x, changing sides every `ticks`.
    Zigzag {
        ticks: u32,
        slope: f32,
    },
    AwayFromHunter,
    Toward(Vec2),
}

/// Places are in centimetres, and speeds in centimetres a second.
pub(crate) struct Lineup<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) seed: u32,
    pub(crate) style: &'a str,
    pub(crate) hunter_at: Vec2,
    pub(crate) hunter_speed: f32,
    pub(crate) runner_at: Vec2,
    pub(crate) runner_speed: f32,
}

/// How a race stands.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) hunter: Body,
    pub(crate) runner: Body,
    /// Where the hunter is heading.
    pub(crate) goal: Option<Vec2>,
}

impl Lineup<'_> {
    /// Starts the race in the world of a headless app.
    pub(crate) fn start(&self, world: &mut World) -> Standing {
        let Self { grid, seed, style, hunter_at, hunter_speed, runner_at, runner_speed } = *self;
        let settings = format!(
            "seed = {seed}\nwaves.enabled = false\n\
             player = {{ at = {runner_at}, speed = {runner_speed}, invulnerable = true, armed = false }}\n\
             kinds.hunter = {{ pursuit = '{style}', speed = {hunter_speed} }}\n\
             place = [{{ kind = 'hunter', at = {hunter_at}, alert = true }}]"
        );
        let scenario = Scenario::on_grid(grid.clone(), &settings).expect("a race's settings are valid");
        Session::start(world, scenario, Rewind::FromStart);
        Standing::of(world)
    }
}

impl Standing {
    fn of(world: &mut World) -> Self {
        let (&hunter, plan) = world.query_filtered::<(&Body, &Plan), With<Enemy>>().single(world);
        let goal = plan.goal;
        Self { hunter, goal, runner: *world.query_filtered::<&Body, With<Player>>().single(world) }
    }

    pub(crate) fn is_caught(&self) -> bool {
        self.hunter.touches(&self.runner)
    }

    /// Runs one tick.
    pub(crate) fn advance(&mut self, world: &mut World, script: Script) {
        let (at, grid) = (self.runner.position, world.resource::<Grid>());
        let wanted = match script {
            Script::Straight => Vec2::X,
            Script::Circle { centre, radius } => round_circle(at, centre, radius),
            Script::Zigzag { ticks, slope } => Vec2::new(
                1.0,
                if (world.resource::<SimClock>().tick / ticks).is_multiple_of(2) { slope } else { -slope },
            ),
            Script::AwayFromHunter => direction_2d(self.hunter.position, at),
            Script::Toward(point) if point.distance(at) > self.runner.radius => point - at,
            Script::Toward(_) => Vec2::ZERO,
        };
        let wanted = wanted.normalize_or_zero();
        let mut swerves = SWERVES.into_iter().map(|angle| wanted.rotate(unit_at(angle)));
        let movement = swerves.find(|&heading| grid.can_walk(at, at + heading * LOOK_AHEAD)).unwrap_or(wanted);
        Session::step(world, PlayerInput { movement, ..default() });
        *self = Self::of(world);
    }
}

/// The heading that follows a circle anticlockwise, and rejoins it after a bump.
pub(crate) fn round_circle(at: Vec2, centre: Vec2, radius: f32) -> Vec2 {
    let outward = direction_2d(centre, at);
    outward.perp() - outward * ((at.distance(centre) - radius) / 20.0).clamp(-1.0, 1.0)
}
