//! The shapes behind the overlays, whatever draws them.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    ai::{Brain, Enemy, EnemyState, Kind, Plan, SenseSettings},
    grid::Grid,
    math::unit_at,
    movement::{Body, Intent},
    nav::{NavMesh, Route, RouteField},
    sim::SimId,
};

/// The most corners of one route that are drawn.
const MAX_WAYPOINTS: usize = 48;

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

impl SubjectItem<'_> {
    /// Where its sprite is, `lag` seconds behind the last tick.
    pub(crate) fn drawn_at(&self, lag: f32) -> Vec2 {
        self.body.position - self.body.velocity * lag
    }

    /// The points that it means to pass through, after the one where it is.
    pub(crate) fn route(&self, mesh: &NavMesh, field: &RouteField) -> Vec<Vec2> {
        if self.intent.speed <= 0.0 {
            return Vec::new();
        }
        let mut points: Vec<Vec2> = self.route.waypoints().map(|waypoint| waypoint.to).take(MAX_WAYPOINTS).collect();
        if points.is_empty() && self.brain.senses_player {
            // It follows the shared field only if it is walking to one of the field's corners.
            let corners = field
                .waypoints(mesh, self.body.position)
                .into_iter()
                .flatten()
                .map(|waypoint| waypoint.to)
                .take(MAX_WAYPOINTS);
            points.extend(corners.skip_while(|&corner| corner != self.intent.target));
        }
        if points.is_empty() { vec![self.intent.target] } else { points }
    }

    /// How far it sees and hears now, and the width of its view in degrees.
    pub(crate) fn senses(&self, kind: &Kind, settings: &SenseSettings) -> (f32, f32, f32) {
        let (keen, angle) =
            if self.brain.state().is_aware() { (settings.keep_range, 360.0) } else { (1.0, kind.view_angle) };
        (kind.sight * keen, kind.hearing * keen, angle)
    }

    /// The point that it is leading the player to, if it is doing so now.
    pub(crate) fn intercept_point(&self, kind: &Kind) -> Option<Vec2> {
        let is_hunting = matches!(self.brain.state(), EnemyState::Pursue | EnemyState::Attack);
        self.plan.goal.filter(|_| is_hunting && self.brain.senses_player && is_interceptor(kind))
    }
}

pub(crate) fn is_interceptor(kind: &Kind) -> bool {
    kind.pursuit.starts_with("intercept")
}

/// The far edge of a view that is `degrees` wide, as the ends of rays that walls stop.
pub(crate) fn view_rim(grid: &Grid, eye: Vec2, facing: Vec2, sight: f32, degrees: f32, rays: u32) -> Vec<Vec2> {
    let direction = |ray: u32| facing.rotate(unit_at(degrees.to_radians() * (ray as f32 / rays as f32 - 0.5)));
    (0..=rays).map(direction).map(|direction| eye + direction * grid.cast(eye, direction, sight)).collect()
}

pub(crate) fn area_seen_by(camera: &Camera, place: &GlobalTransform) -> Option<Rect> {
    let corner = |side: f32| camera.ndc_to_world(place, Vec3::new(side, side, 1.0)).map(Vec3::truncate);
    Some(Rect::from_corners(corner(-1.0)?, corner(1.0)?))
}

/// Up to `limit` of the enemies in `area`, nearest its middle first.
pub(crate) fn nearest_in<'a>(
    area: Rect,
    limit: usize,
    enemies: impl Iterator<Item = SubjectItem<'a>>,
) -> Vec<SubjectItem<'a>> {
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
    use crate::replay::Scenario;

    #[test]
    fn a_wall_cuts_the_view_short() {
        let grid = Grid::from_fn(20, 20, |x, y| x == 12 && y == 10);
        let rim = view_rim(&grid, Vec2::new(1050.0, 1050.0), Vec2::X, 500.0, 180.0, 2);
        for (point, expected) in rim.into_iter().zip([(1050.0, 550.0), (1200.0, 1050.0), (1050.0, 1550.0)]) {
            assert!(point.distance(expected.into()) < 0.1, "{point}");
        }
    }

    #[test]
    fn a_route_bends_round_the_wall_and_ends_at_the_player() {
        let grid = Grid::from_fn(9, 5, |x, y| x == 4 && y < 4);
        let scene =
            "waves.enabled = false\nplayer.at = [750, 50]\nplace = [{ kind = 'hound', at = [150, 50], alert = true }]";
        let mut app = Scenario::on_grid(grid, scene).unwrap().into_app();
        app.update();
        let world = app.world_mut();
        let route = world.query::<Subject>().single(world).route(world.resource(), world.resource());
        assert_eq!(route, [(380.0, 420.0), (520.0, 420.0), (750.0, 50.0)].map(Vec2::from));
    }

    #[test]
    fn only_the_enemies_nearest_the_middle_of_the_area_are_kept() {
        let places = [950, 250, 550, 450].map(|x| format!("{{ kind = 'hound', at = [{x}, 50] }}")).join(", ");
        let scene = format!("waves.enabled = false\nplace = [{places}]");
        let mut app = Scenario::on_grid(Grid::from_fn(10, 1, |_, _| false), &scene).unwrap().into_app();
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
