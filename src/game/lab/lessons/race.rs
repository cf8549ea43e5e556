//! Each pursuit style after the same prey. Every hunter has a world of its own, so none is in another's way.

use bevy::prelude::*;

use crate::{
    ai::{
        locomotion::Body,
        nav::NavMesh,
        sim::{DEFAULT_SEED, TICKS_PER_SECOND},
        world::Grid,
    },
    game::{
        race::{Lineup, Script, Standing},
        replay::headless_app,
    },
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

pub(super) struct Hunter {
    app: App,
    standing: Option<Standing>,
    pub(super) trail: Vec<Vec2>,
    pub(super) caught_at: Option<u32>,
}

impl Hunter {
    pub(super) fn goal(&self) -> Option<Vec2> {
        self.standing?.goal
    }
}

pub(super) struct Race {
    pub(super) rules: Rules,
    pub(super) mesh: NavMesh,
    /// In the order of [`STYLES`].
    pub(super) hunters: [Hunter; STYLES.len()],
    pub(super) prey: Body,
    /// Where the prey was on each tick.
    pub(super) prey_trail: Vec<Vec2>,
}

impl Race {
    pub(super) fn new(rules: Rules) -> Self {
        let hunters =
            STYLES.map(|_| Hunter { app: headless_app(), standing: None, trail: Vec::new(), caught_at: None });
        let mesh = NavMesh::bake(&arena(rules.has_walls));
        let mut race = Self { rules, mesh, hunters, prey: Body::new(Vec2::ZERO, 0.0), prey_trail: Vec::new() };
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
        for (hunter, style) in self.hunters.iter_mut().zip(STYLES) {
            let lineup = Lineup {
                grid: self.mesh.grid(),
                seed: DEFAULT_SEED,
                style,
                hunter_at: HUNTER_START,
                hunter_speed: rules.hunter_speed,
                runner_at: start,
                runner_speed: PREY_SPEED,
            };
            hunter.standing = Some(lineup.start(hunter.app.insert_resource(self.mesh.clone()).world_mut()));
            (hunter.trail, hunter.caught_at) = (vec![HUNTER_START], None);
        }
    }

    pub(super) fn ticks(&self) -> u32 {
        self.prey_trail.len() as u32 - 1
    }

    pub(super) fn is_over(&self) -> bool {
        self.ticks() >= TIME_LIMIT_TICKS || self.hunters.iter().all(|hunter| hunter.caught_at.is_some())
    }

    /// Nothing shoves a player, so the same input keeps the prey in the same place in every world.
    pub(super) fn tick(&mut self, pointer: Option<Vec2>) {
        let script = match self.rules.track {
            Track::Straight => Script::Straight,
            Track::Circle => Script::Circle { centre: CIRCLE_CENTRE, radius: CIRCLE_RADIUS },
            Track::Zigzag => Script::Zigzag { ticks: ZIGZAG_TICKS, slope: 1.0 },
            Track::Pointer => Script::Toward(pointer.unwrap_or(self.prey.position)),
        };
        let tick = self.ticks() + 1;
        for Hunter { app, standing, trail, caught_at } in &mut self.hunters {
            if let Some(standing) = standing.as_mut().filter(|_| caught_at.is_none()) {
                standing.advance(app.world_mut(), script);
                trail.push(standing.hunter.position);
                (self.prey, *caught_at) = (standing.runner, standing.is_caught().then_some(tick));
            }
        }
        self.prey_trail.push(self.prey.position);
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
        let ticks = race.hunters.map(|hunter| hunter.caught_at.unwrap());
        assert!(ticks[4..].iter().all(|&interceptor| interceptor < ticks[0]), "{ticks:?}");
    }
}
