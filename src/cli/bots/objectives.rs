//! What the bots make of objectives. They know where each goal is, as the minimap shows it, and the way there.

use bevy::prelude::*;

use crate::{
    ai::{
        nav::{Mobility, NavMesh, RouteMap},
        sim::SimClock,
        world::{CELL, Grid},
    },
    game::rules::{Keyring, ObjectiveProgress, Objectives},
};

/// It stays within this share of a goal's radius.
const WELL_INSIDE: f32 = 0.6;

/// The next thing to do.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    /// The way to go. It is zero when the player is where they should stay.
    pub(super) way: Vec2,
    /// The walk that is left, in centimetres.
    pub(super) distance: f32,
    /// How much longer an alarm keeps the goal from counting, in seconds.
    pub(super) barred_for: f32,
}

#[derive(Default)]
pub(super) struct Guide {
    /// To each goal, for a player with so many keys.
    routes: Vec<(Vec2, RouteMap)>,
    keys: usize,
}

impl Guide {
    /// Toward the nearest goal of the current objective, if it has one that can be reached.
    pub(super) fn heading(&mut self, world: &World, at: Vec2) -> Option<Heading> {
        let (progress, clock) = (world.resource::<ObjectiveProgress>(), world.resource::<SimClock>());
        let objective = world.resource::<Objectives>().current(world.resource())?;
        let (goals, keys): (Vec<Vec2>, _) =
            (progress.goals(objective).collect(), world.resource::<Keyring>().held.len());
        self.routes.retain(|(goal, _)| goals.contains(goal) && self.keys == keys);
        self.keys = keys;
        for goal in goals {
            if self.routes.iter().all(|(known, _)| *known != goal) {
                self.routes.push((goal, world.resource::<NavMesh>().routes_to(mobility(world), goal, f32::INFINITY)));
            }
        }
        let walks = self.routes.iter().filter_map(|(goal, routes)| Some((routes.distance(at)?, *goal, routes)));
        let (distance, goal, routes) = walks.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_there =
            goal.distance(at) < WELL_INSIDE * objective.radius && world.resource::<Grid>().has_line_of_fire(at, goal);
        let way = if is_there { Vec2::ZERO } else { (routes.next_point(at)? - at).normalize_or_zero() };
        Some(Heading { way, distance, barred_for: progress.alarm_ends_at.saturating_sub(clock.tick) as f32 * clock.dt })
    }
}

/// How the player gets about.
pub(super) fn mobility(world: &World) -> Mobility {
    let keys = &world.resource::<Keyring>().held;
    Mobility::default().slowed_by(world.resource()).through_doors(CELL).with_keys(world.resource(), keys, CELL)
}

impl Heading {
    /// Whether it is time to set off, so as to be there when the goal counts again.
    pub(super) fn is_due(self) -> bool {
        /// What it makes good through a crowd, in centimetres a second.
        const PACE: f32 = 250.0;
        self.barred_for <= self.distance / PACE
    }
}
