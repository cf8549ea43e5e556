//! Many goals at once, and searches that are long.

use super::host::*;

/// Lanes that snake to and fro, each with pillars, so that searches along them are long.
fn snake(side: u32) -> Grid {
    Grid::from_fn(side, side, |x, y| match x % 6 {
        5 => {
            if x % 12 == 5 {
                y < side - 3
            } else {
                y >= 3
            }
        }
        1 | 3 => (y + x).is_multiple_of(3),
        _ => false,
    })
}

fn walks_left(host: &mut Host, walkers: &[Entity], goal: Vec2) -> Vec<f32> {
    let routes = host.world().resource::<NavMesh>().routes_to(Mobility::default(), goal, f32::INFINITY);
    walkers.iter().map(|&walker| routes.distance(host.position(walker)).unwrap()).collect()
}

#[test]
fn everybody_who_hears_a_shot_is_closing_in_by_route_within_two_seconds() {
    let (mut host, shot) = (Host::on(snake(72)), at(50.0, 50.0));
    host.tick();
    let cells = host.world().resource::<NavMesh>().reachable_cells(shot);
    let listeners: Vec<_> =
        cells.iter().skip(5).step_by(7).map(|&cell| host.enemy("hound", Grid::centre(cell))).collect();
    host.world().resource_mut::<Noises>().make(shot, 100.0);
    host.run(1.0);
    let before = walks_left(&mut host, &listeners, shot);
    host.run(1.0);
    let closing = walks_left(&mut host, &listeners, shot)
        .into_iter()
        .zip(before)
        .filter(|(now, before)| *now < (before - 100.0).max(200.0));
    assert!(listeners.len() > 400);
    assert_eq!(closing.count(), listeners.len());
}

#[test]
fn long_searches_for_goals_that_keep_moving_hold_up_no_short_one_and_are_finished() {
    let mut host = Host::on(snake(96));
    let cart = |host: &mut Host, row: u16| {
        host.world().spawn(Transform::from_xyz(9450.0, 150.0 + 200.0 * f32::from(row), 0.0)).id()
    };
    let carts: Vec<_> = (0..30).map(|row| cart(&mut host, row)).collect();
    let far: Vec<_> = (0_u16..)
        .zip(&carts)
        .map(|(row, &cart)| host.enemy_with("hound", at(50.0, 150.0 + 200.0 * f32::from(row)), Order::follow(cart)))
        .collect();
    let near = host.enemy_with("hound", at(1050.0, 650.0), Order::go_to(at(1250.0, 650.0)));
    let swing = |host: &mut Host| {
        let up = if host.world().resource::<SimClock>().tick % 8 < 4 { 50.0 } else { -50.0 };
        carts.iter().for_each(|&cart| host.place(cart, host.position(cart) + Vec2::Y * up));
        false
    };
    // The way round the end of the wall is downward, and the straight line is not.
    host.run_until(0.3, swing);
    assert!(host.position(near).y < 620.0, "{}", host.position(near));
    assert!(far.iter().all(|&walker| host.get::<Intent>(walker) != Intent::default()));
    host.run_until(3.0, swing);
    let before = walks_left(&mut host, &far, at(9450.0, 150.0));
    host.run_until(2.0, swing);
    let after = walks_left(&mut host, &far, at(9450.0, 150.0));
    assert!(after.iter().zip(&before).all(|(after, before)| *after < before - 300.0), "{before:?} {after:?}");
}
