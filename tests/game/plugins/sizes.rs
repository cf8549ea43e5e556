//! Bodies of every size against walls.

use super::host::*;

/// A wall at column 15, with a gap of one cell in row 4 and one of `wide` cells from row 14.
fn two_gaps(wide: u32) -> Grid {
    Grid::from_fn(30, 24, |x, y| x == 15 && y != 4 && !(14..14 + wide).contains(&y))
}

/// How far the nearest wall is from a point, along the axes.
fn room_at(grid: &Grid, point: Vec2) -> f32 {
    let cells = (-1..=grid.height() as i32).flat_map(|y| (-1..=grid.width() as i32).map(move |x| IVec2::new(x, y)));
    let gaps = cells.filter(|&cell| grid.is_wall(cell)).map(|cell| (Grid::centre(cell) - point).abs().max_element());
    gaps.fold(f32::MAX, f32::min) - CELL / 2.0
}

/// The row in which a hunter crosses the wall, if it does.
fn crossing(wide: u32, kind: impl FnOnce(&mut Kind)) -> Option<i32> {
    let (grid, mut host) = (two_gaps(wide), Host::on(two_gaps(wide)));
    host.define("probe", kind);
    let (player, hunter) = (host.player(at(2450.0, 450.0)), host.hunter("probe", at(550.0, 450.0)));
    let mut row = None;
    let has_caught = host.run_until(20.0, |host| {
        let body = host.get::<Body>(hunter);
        assert!(body.clearance.is_some() || room_at(&grid, body.position) >= 0.8 * body.radius - 0.01, "{body:?}");
        row = row.or((body.position.x > 1550.0).then(|| Grid::cell_at(body.position).y));
        host.is_attacking(hunter, player)
    });
    assert_eq!((has_caught, host.heard::<NoRoute>().len()), (row.is_some(), usize::from(row.is_none())));
    row
}

#[test]
fn a_body_passes_every_gap_that_is_wider_than_itself_and_no_narrower_one() {
    for style in ["path", "direct", "intercept_exact", "flock"] {
        let sized = |radius: f32| move |kind: &mut Kind| (kind.radius, kind.pursuit) = (radius, style.into());
        assert_eq!(crossing(2, sized(49.0)), Some(4), "{style}");
        for (radius, cells) in [(51.0, 2), (99.0, 2), (101.0, 3), (249.0, 5)] {
            assert!(crossing(cells, sized(radius)).is_some_and(|row| row >= 14), "{style} {radius}");
            assert_eq!(crossing(cells - 1, sized(radius)), None, "{style} {radius}");
        }
    }
}

#[test]
fn a_stated_clearance_lets_a_giant_through_a_narrow_door() {
    assert_eq!(crossing(6, |kind| (kind.radius, kind.clearance) = (250.0, Some(20.0))), Some(4));
}

#[test]
fn spawns_pushes_and_patrols_keep_a_big_body_off_the_walls_and_out_of_a_narrow_door() {
    let (grid, mut host) = (two_gaps(0), Host::on(two_gaps(0)));
    host.define("ogre", |kind| (kind.radius, kind.idle) = (130.0, weights([("wait", 0.0), ("look_around", 0.0)])));
    host.world().resource_mut::<IdleSettings>().patrol_radius = 1500.0;
    let ogre = host.enemy("ogre", at(1490.0, 450.0));
    assert_eq!(host.get::<Body>(ogre).position, at(1380.0, 450.0));
    host.command(|commands| _ = commands.entity(ogre).push(Vec2::X * 900.0));
    host.run_until(60.0, |host| {
        let place = host.position(ogre);
        assert!(place.x < 1500.0 && room_at(&grid, place) >= 104.0, "{place}");
        false
    });
    let goals: Vec<_> = host.heard::<StateChanged>().iter().filter_map(|change| change.goal).collect();
    assert!(goals.len() > 3 && goals.iter().all(|&goal| goal.x < 1500.0 && room_at(&grid, goal) >= 104.0), "{goals:?}");
}

#[test]
fn only_the_sizes_that_walk_get_a_mesh() {
    let mut host = Host::on(two_gaps(3));
    host.define("ogre", |kind| kind.radius = 130.0);
    host.player(at(2450.0, 450.0));
    host.hunter("hound", at(550.0, 450.0));
    let sizes = |host: &mut Host| {
        host.run(0.5);
        Vec::from_iter(host.world().resource::<NavMesh>().sizes().into_iter().map(Clearance::cm))
    };
    assert_eq!(sizes(&mut host), [20.0]);
    host.hunter("ogre", at(550.0, 850.0));
    assert_eq!(sizes(&mut host), [20.0, 120.0]);
}

#[test]
fn the_slowest_and_the_fastest_get_round_a_corner_and_through_a_door() {
    for (speed, from, seconds) in
        [(5.0, at(1470.0, 410.0), 60.0), (2.0, at(1478.3, 417.1), 150.0), (10_000.0, at(171.0, 2120.0), 1.0)]
    {
        for is_ordered in [false, true] {
            let (mut host, goal) = (Host::on(two_gaps(0)), at(1680.0, 330.0));
            host.define("probe", |kind| kind.speed = speed);
            let walker = if is_ordered {
                host.enemy_with("probe", from, Order::go_to(goal))
            } else {
                host.hunter("probe", from)
            };
            _ = (!is_ordered).then(|| host.player(goal));
            assert!(
                host.run_until(seconds, |host| host.position(walker).distance(goal) < 45.0),
                "{speed} {is_ordered}"
            );
        }
    }
}
