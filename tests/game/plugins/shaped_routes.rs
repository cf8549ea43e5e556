//! Routes and sliding among obstacles, against plain geometry.

use std::f32::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::host::*;

const SIDE: f32 = 2000.0;

fn to_segment(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-6);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

fn between([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> f32 {
    let parts = |p: Vec2, q: Vec2, r: Vec2, s: Vec2| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0;
    let ends = [to_segment(a, [c, d]), to_segment(b, [c, d]), to_segment(c, [a, b]), to_segment(d, [a, b])];
    if parts(a, b, c, d) && parts(c, d, a, b) { 0.0 } else { ends.into_iter().fold(f32::MAX, f32::min) }
}

/// From a line to the nearest outline.
fn room(shapes: &[Obstacle], line: [Vec2; 2]) -> f32 {
    let to_shape = |Obstacle { points, radius, .. }: &Obstacle| {
        let edges = (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]]);
        edges.map(|edge| between(edge, line) - radius).fold(f32::MAX, f32::min)
    };
    shapes.iter().map(to_shape).fold(f32::MAX, f32::min)
}

fn anywhere(rng: &mut ChaCha8Rng) -> Vec2 {
    at(rng.r#gen(), rng.r#gen()) * SIDE
}

fn any_shape(rng: &mut ChaCha8Rng) -> Obstacle {
    let (middle, turn) = (anywhere(rng), Vec2::from_angle(rng.gen_range(0.0..TAU)));
    let local = match rng.gen_range(0..3) {
        0 => Obstacle::circle(rng.gen_range(10.0..200.0)),
        1 => Obstacle::wall(Vec2::ZERO, Vec2::X * rng.gen_range(100.0..900.0), 10.0),
        _ => Obstacle::rectangle(rng.gen_range(30.0..500.0), rng.gen_range(30.0..300.0)),
    };
    Obstacle::new(local.points.iter().map(|&point| middle + turn.rotate(point)), local.radius)
}

/// The lengths from the first point to the others, by a visibility graph over 24-gons round every corner.
fn shortest(shapes: &[Obstacle], clearance: f32, points: &[Vec2]) -> Vec<f32> {
    let around = |shape: &Obstacle| {
        let radius = (shape.radius + clearance) / (TAU / 48.0).cos() + 0.01;
        let spokes = (0..24_u8).map(move |index| Vec2::from_angle(f32::from(index) * TAU / 24.0) * radius);
        shape.points.iter().flat_map(|&point| spokes.clone().map(move |spoke| point + spoke)).collect::<Vec<_>>()
    };
    let is_free = |node: &Vec2| {
        node.min_element() >= clearance
            && node.max_element() <= SIDE - clearance
            && room(shapes, [*node; 2]) >= clearance
    };
    let nodes: Vec<Vec2> = points.iter().copied().chain(shapes.iter().flat_map(around).filter(is_free)).collect();
    let (mut lengths, mut open) = (vec![f32::INFINITY; nodes.len()], Vec::from_iter(0..nodes.len()));
    lengths[0] = 0.0;
    while let Some(nearest) = (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]])) {
        let from = open.swap_remove(nearest);
        for &to in &open {
            let length = lengths[from] + nodes[from].distance(nodes[to]);
            if length < lengths[to] && room(shapes, [nodes[from], nodes[to]]) >= clearance {
                lengths[to] = length;
            }
        }
    }
    lengths[..points.len()].to_vec()
}

#[test]
fn routes_keep_their_clearance_and_are_within_a_twentieth_of_the_shortest() {
    let mut bent = 0;
    for seed in 0..12 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let shapes: Vec<_> = (0..12).map(|_| any_shape(&mut rng)).collect();
        let (grid, clearance) =
            (floor_with(20, 20, shapes.clone()), Clearance::for_radius([20.0, 45.0, 70.0][seed as usize % 3]));
        let places = std::iter::repeat_with(|| anywhere(&mut rng));
        let points: Vec<_> = places.filter(|&point| grid.floor_for(clearance).fits(point)).take(12).collect();
        let mesh = NavMesh::bake(&grid);
        for (&to, best) in points.iter().zip(shortest(&shapes, clearance.cm(), &points)).skip(1) {
            let route =
                mesh.route_for(Mobility::of(clearance), points[0], to).filter(|route| route.last() == Some(&to));
            assert_eq!(route.is_some(), best.is_finite(), "seed {seed}, to {to}");
            let Some(route) = route else { continue };
            assert!(route.windows(2).all(|pair| room(&shapes, [pair[0], pair[1]]) > clearance.cm() - 0.1));
            let length: f32 = route.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            assert!(length <= 1.05 * best, "seed {seed}, to {to}: {length} for {best}");
            bent += usize::from(route.len() > 2);
        }
    }
    assert!(bent > 60, "{bent}");
}

/// A barrier across the level at any angle, whose only gap is between two ends, two posts or two flat faces.
fn barrier(rng: &mut ChaCha8Rng, gap: f32) -> (Grid, [Vec2; 2]) {
    let (middle, along) = (anywhere(rng) / 10.0 + 900.0, Vec2::from_angle(rng.gen_range(0.0..TAU)));
    let (is_thick, radius) = (rng.gen_bool(0.4), [5.0, 80.0][rng.gen_range(0..2)]);
    let half = |side: f32| {
        let [near, far] = [gap / 2.0 + radius, 2000.0].map(|out| middle + along * side * out);
        let depth = along.perp() * 120.0;
        let thick = [near + depth, near - depth, far - depth, far + depth];
        if is_thick { Obstacle::new(thick, radius) } else { Obstacle::new([near, far], radius) }
    };
    (
        floor_with(20, 20, [half(1.0), half(-1.0)]),
        [1.0, -1.0].map(|side| middle + side * 500.0 * along.perp() + along * 300.0),
    )
}

#[test]
fn a_body_walks_through_a_gap_with_30_cm_to_spare_and_through_none_that_is_too_narrow() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for radius in [20.0, 45.0, 70.0, 120.0].repeat(6) {
        for (spare, passes) in [(30.0, true), (-1.0, false)] {
            let (grid, [from, to]) = barrier(&mut rng, 2.0 * Clearance::for_radius(radius).cm() + spare);
            let mut host = Host::on(grid).with_walkers();
            host.tune("walker", |kind| kind.radius = radius);
            let walker = host.enemy_with("walker", from, Order::go_to(to));
            assert_eq!(
                host.run_until(6.0, |host| host.position(walker).distance(to) < 150.0),
                passes,
                "{radius} from {from}"
            );
        }
    }
}

#[test]
fn no_centre_crosses_a_thin_wall_at_any_speed() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..20 {
        let (middle, along) = (anywhere(&mut rng) / 4.0 + 750.0, Vec2::from_angle(rng.gen_range(0.0..TAU)));
        let mut shapes: Vec<_> = (0..6).map(|_| any_shape(&mut rng)).collect();
        shapes.push(Obstacle::wall(middle - along * 3000.0, middle + along * 3000.0, 10.0));
        let grid = floor_with(20, 20, shapes.clone());
        let mut place = grid.nearest_floor(anywhere(&mut rng));
        let side = along.perp_dot(place - middle).signum();
        for step in 0..100_u8 {
            place =
                grid.slide(place, Vec2::from_angle(rng.gen_range(0.0..TAU)) * 10_f32.powf(f32::from(step % 10) / 2.0));
            assert!(side * along.perp_dot(place - middle) > 5.0 && room(&shapes, [place; 2]) > 19.9, "{place}");
        }
    }
}

#[test]
fn sight_is_stopped_by_just_the_shapes_that_lie_across_it() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let shapes: Vec<_> = (0..25).map(|_| any_shape(&mut rng)).collect();
    let grid = floor_with(20, 20, shapes.clone());
    let mut seen = [0; 2];
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| grid.nearest_floor(anywhere(&mut rng)));
        let room = room(&shapes, [from, to]);
        assert!(grid.sees(from, to) == (room > 0.0) || (1e-6..0.1).contains(&room.abs()), "{from} to {to}");
        seen[usize::from(room > 0.0)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100));
}

#[test]
fn a_mesh_that_has_followed_edits_gives_the_routes_of_a_fresh_one() {
    let (mut rng, mut grid) = (ChaCha8Rng::seed_from_u64(4), open_floor(20, 20));
    let mut mesh = NavMesh::bake(&grid);
    for step in 0..60 {
        match step % 5 {
            0 => grid.retain_fixtures(|_| rng.gen_bool(0.8)),
            1 => _ = grid.set(Grid::cell_at(anywhere(&mut rng)), CellKind::Wall),
            2 => grid.add_fixtures([Link::new(anywhere(&mut rng), anywhere(&mut rng)).one_way()]).unwrap(),
            _ => grid.add_fixtures([any_shape(&mut rng), any_shape(&mut rng)]).unwrap(),
        }
        mesh = mesh.updated(&grid);
        let fresh = NavMesh::bake(&grid);
        for radius in [20.0, 70.0].repeat(4) {
            let (mobility, from, to) =
                (Mobility::of(Clearance::for_radius(radius)), anywhere(&mut rng), anywhere(&mut rng));
            assert_eq!(mesh.route_for(mobility, from, to), fresh.route_for(mobility, from, to), "step {step}");
            assert_eq!(mesh.connects_for(mobility, from, to), fresh.connects_for(mobility, from, to), "step {step}");
        }
    }
}
