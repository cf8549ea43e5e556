//! Steers round obstacles that are moving, which routes know nothing of. A walker whose way one lies across aims at a
//! tangent to it, on the side that is shorter.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::Walk;
use crate::ai::{
    locomotion::{Body, Crowd, Intent},
    math::unit_at,
    sim::SimClock,
    world::{Grid, Obstacle},
};

/// A walker minds an obstacle from this far off, passes it with `GAP` to spare, and aims at least `STRIDE` ahead.
/// In centimetres.
const LOOK: f32 = 300.0;
const GAP: f32 = 12.0;
const STRIDE: f32 = 60.0;

pub(super) fn dodge(
    mut walkers: Query<(&Body, &mut Intent, &mut Walk)>,
    (grid, crowd, clock): (Res<Grid>, Res<Crowd>, Res<SimClock>),
) {
    for obstacle in grid.moving_barriers() {
        let bounds = obstacle.bounds();
        crowd.visit_near(bounds.center(), bounds.half_size().length() + LOOK, |near| {
            if let Ok((body, mut intent, mut walk)) = walkers.get_mut(near.entity)
                && intent.is_requested
                && intent.speed > 0.0
                && let Some(target) = way_round(obstacle, body, intent.target, &grid)
            {
                (intent.beyond, intent.target) =
                    (intent.remaining(body.position) - body.position.distance(target), target);
                walk.replan_at = clock.tick + 1;
            }
            ControlFlow::Continue(())
        });
    }
}

fn way_round(obstacle: &Obstacle, body: &Body, target: Vec2, grid: &Grid) -> Option<Vec2> {
    let (from, size) = (body.position, body.size_class());
    let heading = (target - from).try_normalize()?;
    obstacle.is_across(from, from.move_towards(target, LOOK), size.cm() - 1.0).then_some(())?;
    let radius = obstacle.radius + size.cm() + GAP;
    let tangent = |side: f32| {
        let tangents = obstacle.points.iter().map(|&point| {
            let (offset, distance) = (point - from, point.distance(from));
            let bearing = side * libm::atan2f(heading.perp_dot(offset), heading.dot(offset));
            (
                bearing + libm::asinf((radius / distance).min(1.0)),
                (distance * distance - radius * radius).max(0.0).sqrt(),
            )
        });
        let (angle, length) = tangents.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(from + heading.rotate(unit_at(side * angle)) * length.max(STRIDE))
    };
    let open = [1.0, -1.0].into_iter().filter_map(tangent).filter(|&aim| grid.floor_for(size).has_line(from, aim));
    open.min_by_key(|aim| (from.distance(*aim) + aim.distance(target)).to_bits())
}
