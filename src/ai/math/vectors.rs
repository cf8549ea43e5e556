//! Plain vector maths.

use bevy::prelude::*;

/// The unit vector from `from` to `to`, or zero when the points are equal.
///
/// ```
/// # use bevy::math::Vec2;
/// # use topdown_survival::direction_2d;
/// assert_eq!(direction_2d(Vec2::ZERO, Vec2::new(0.0, 250.0)), Vec2::Y);
/// ```
#[inline]
pub fn direction_2d(from: Vec2, to: Vec2) -> Vec2 {
    (to - from).normalize_or_zero()
}

/// Where something at `from` is after heading for `to` at `speed` for `seconds`.
///
/// It never passes the target, and a negative speed or time counts as zero.
#[inline]
pub fn step_toward(from: Vec2, to: Vec2, speed: f32, seconds: f32) -> Vec2 {
    let step = speed.max(0.0) * seconds.max(0.0);
    let distance = from.distance(to);
    if step >= distance {
        to
    } else if step > 0.0 {
        from + (to - from) * (step / distance)
    } else {
        from
    }
}

/// The unit vector at `radians` anticlockwise from +x. `libm` gives the same bits on every platform.
pub(crate) fn unit_at(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}

/// A direction that differs widely between nearby numbers, for breaking ties without a random draw.
pub(crate) fn scatter_direction(number: u32) -> Vec2 {
    const GOLDEN_TURN: u32 = 0x9E37_79B9;
    unit_at(number.wrapping_mul(GOLDEN_TURN) as f32 * (std::f32::consts::TAU / u32::MAX as f32))
}

#[inline]
pub(crate) fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let span = to - from;
    let along = (point - from).dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
    from + span * along.clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    point.distance(nearest_on_segment(point, from, to))
}

/// The least `t ≥ 0` with `|range + velocity·t| = speed·t`.
pub(crate) fn meeting_time(range: Vec2, velocity: Vec2, speed: f32) -> Option<f32> {
    let (a, half_b, c) = (velocity.length_squared() - speed * speed, range.dot(velocity), range.length_squared());
    // This form of the root stays exact at equal speeds, where the quadratic turns linear.
    let divisor = (half_b * half_b - a * c).sqrt() - half_b;
    // A meeting that is hours away comes from rounding.
    (divisor > c * 1e-4).then(|| c / divisor)
}

/// Leaves at most so many points, the nearest first. Their order beforehand makes no difference.
pub(crate) fn keep_nearest(points: &mut Vec<Vec2>, most: usize, to: Vec2) {
    let key = |at: &Vec2| (at.distance_squared(to).to_bits(), at.x.to_bits(), at.y.to_bits());
    if points.len() > most {
        points.select_nth_unstable_by_key(most, key);
        points.truncate(most);
    }
    points.sort_unstable_by_key(key);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_stops_on_the_target() {
        let target = Vec2::new(12.0, 0.0);
        let mut at = Vec2::ZERO;
        let trail = [(); 4].map(|()| {
            at = step_toward(at, target, 5.0, 1.0);
            at.x
        });
        assert_eq!(trail, [5.0, 10.0, 12.0, 12.0]);
    }

    #[test]
    fn speed_depends_on_neither_distance_nor_direction() {
        for target in [vec2(100.0, 0.0), vec2(1000.0, 0.0), vec2(-700.0, 700.0)] {
            let moved = step_toward(Vec2::ZERO, target, 300.0, 0.1).length();
            assert!((moved - 30.0).abs() < 1e-4, "{moved} toward {target}");
        }
    }

    #[test]
    fn negative_or_undefined_speed_or_time_moves_nothing() {
        let cases = [(-5.0, 1.0), (5.0, -1.0), (-5.0, -1.0), (f32::NAN, 1.0), (f32::INFINITY, 0.0)];
        for (speed, seconds) in cases {
            assert_eq!(step_toward(Vec2::ONE, Vec2::X, speed, seconds), Vec2::ONE);
        }
    }

    #[test]
    fn equal_points_have_no_direction() {
        assert_eq!(direction_2d(Vec2::ONE, Vec2::ONE), Vec2::ZERO);
        assert_eq!(step_toward(Vec2::ONE, Vec2::ONE, 0.0, 0.0), Vec2::ONE);
    }

    fn vec2(x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y)
    }
}
