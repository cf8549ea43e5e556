//! The shapes behind the overlays, whatever draws them.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    ai::{
        decisions::{Behaviours, Brain, EnemyState, Plan},
        locomotion::{Body, Intent},
        math::unit_at,
        nav::{Route, RouteFields},
        perception::{BeliefMap, Ranges, SenseSettings},
        sim::SimId,
        world::{Blocks, CELL, Enemy, Grid, Kinds},
    },
    platform::engine::item,
};

/// The most corners of one route that are drawn.
const MAX_WAYPOINTS: usize = 48;
/// The most cells of one map of belief that are drawn.
const MAX_BELIEVED: usize = 8000;
/// A cell that the target would have gone this many centimetres farther to reach is drawn half as strongly.
const HALF_AS_LIKELY: f32 = 1500.0;

/// What there is to see of an enemy.
#[derive(QueryData)]
pub(crate) struct Subject {
    pub(crate) id: &'static SimId,
    pub(crate) enemy: &'static Enemy,
    pub(crate) brain: &'static Brain,
    pub(crate) body: &'static Body,
    pub(crate) intent: &'static Intent,
    pub(crate) plan: &'static Plan,
    route: &'static Route,
}

impl item!(SubjectItem<'_>) {
    /// Where its sprite is, `lag` seconds behind the last tick.
    pub(crate) fn drawn_at(&self, lag: f32) -> Vec2 {
        self.body.position - self.body.velocity * lag
    }

    /// The points that it means to pass through, after the one where it is.
    pub(crate) fn route(&self, fields: &RouteFields) -> Vec<Vec2> {
        let points = self.route.points_from(self.intent.target, fields);
        points.take(if self.intent.speed > 0.0 { MAX_WAYPOINTS } else { 0 }).collect()
    }

    pub(crate) fn ranges(&self, kinds: &Kinds, settings: &SenseSettings) -> Ranges {
        Ranges::of(&kinds[self.enemy.kind], self.brain.state().is_aware(), settings)
    }

    /// Whether its style aims ahead of its target.
    pub(crate) fn leads(&self, kinds: &Kinds, behaviours: &Behaviours) -> bool {
        behaviours.style_of(&kinds[self.enemy.kind]).leads
    }

    /// The point that it is leading its target to, if it is doing so now.
    pub(crate) fn intercept_point(&self, kinds: &Kinds, behaviours: &Behaviours) -> Option<Vec2> {
        let is_hunting = matches!(self.brain.state(), EnemyState::Pursue | EnemyState::Attack);
        self.plan.goal.filter(|_| is_hunting && self.brain.senses_target() && self.leads(kinds, behaviours))
    }
}

/// The far edge of a view that is `degrees` wide, as the ends of rays that walls stop.
pub(crate) fn view_rim(grid: &Grid, eye: Vec2, facing: Vec2, sight: f32, degrees: f32, rays: u32) -> Vec<Vec2> {
    let direction = |ray: u32| facing.rotate(unit_at(degrees.to_radians() * (ray as f32 / rays as f32 - 0.5)));
    (0..=rays)
        .map(direction)
        .map(|direction| eye + direction * grid.cast_against(Blocks::Sight, eye, direction, sight))
        .collect()
}

/// The cells of an area where a side believes that its target may be, each from 1 for the likeliest down toward 0.
pub(crate) fn believed_in(map: &BeliefMap, area: Rect) -> impl Iterator<Item = (IVec2, f32)> {
    let least = map.believed().map(|(_, cost)| cost).fold(f32::MAX, f32::min);
    let shown = map.believed().filter(move |(cell, _)| area.inflate(CELL).contains(Grid::centre(*cell)));
    shown.take(MAX_BELIEVED).map(move |(cell, cost)| (cell, HALF_AS_LIKELY / (HALF_AS_LIKELY + cost - least)))
}

/// Up to `limit` of the enemies in `area`, nearest its middle first.
pub(crate) fn nearest_in<'a>(
    area: Rect,
    limit: usize,
    enemies: impl Iterator<Item = item!(SubjectItem<'a>)>,
) -> Vec<item!(SubjectItem<'a>)> {
    let mut inside: Vec<_> = enemies.filter(|enemy| area.contains(enemy.body.position)).collect();
    let distance = |enemy: &SubjectItem| (enemy.body.position.distance_squared(area.center()) as u64, *enemy.id);
    if inside.len() > limit {
        inside.select_nth_unstable_by_key(limit, distance);
        inside.truncate(limit);
    }
    inside.sort_unstable_by_key(distance);
    inside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::api::*;

    #[test]
    fn a_wall_cuts_the_view_short() {
        let grid = Grid::from_fn(20, 20, |x, y| x == 12 && y == 10);
        let rim = view_rim(&grid, Vec2::new(1050.0, 1050.0), Vec2::X, 500.0, 180.0, 2);
        for (point, expected) in rim.into_iter().zip([(1050.0, 550.0), (1200.0, 1050.0), (1050.0, 1550.0)]) {
            assert!(point.distance(expected.into()) < 0.1, "{point}");
        }
    }

    /// A world in which hounds have made their first plans to reach a player at (750, 50).
    fn hounds_at(grid: Grid, xs: &[f32]) -> App {
        let mut app = App::new();
        let world = app.add_plugins(PursuitPlugin).insert_resource(grid).world_mut();
        world.spawn((Player, Transform::from_xyz(750.0, 50.0, 0.0)));
        warm_up(world);
        let hound = world.resource::<Kinds>().id("hound").unwrap();
        xs.iter().for_each(|&x| _ = NewEnemy::new(hound, Vec2::new(x, 50.0)).alert().spawn(world));
        warm_up(world);
        app
    }

    #[test]
    fn a_route_bends_round_the_wall_and_ends_at_the_player() {
        let mut app = hounds_at(Grid::from_fn(9, 5, |x, y| x == 4 && y < 4), &[150.0]);
        let world = app.world_mut();
        let route = world.query::<Subject>().iter(world).next().unwrap().route(world.resource());
        assert_eq!(route, [(380.0, 420.0), (520.0, 420.0), (750.0, 50.0)].map(Vec2::from));
    }

    #[test]
    fn only_the_enemies_nearest_the_middle_of_the_area_are_kept() {
        let mut app = hounds_at(Grid::from_fn(10, 1, |_, _| false), &[950.0, 250.0, 550.0, 450.0]);
        let world = app.world_mut();
        let mut enemies = world.query::<Subject>();
        let mut ids = |limit| -> Vec<u32> {
            let kept = nearest_in(Rect::new(0.0, 0.0, 900.0, 100.0), limit, enemies.iter(world));
            kept.iter().map(|enemy| enemy.id.get()).collect()
        };
        assert_eq!(ids(2), [4, 3]);
        assert_eq!(ids(9), [4, 3, 2]);
    }
}
