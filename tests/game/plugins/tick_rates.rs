//! A walk takes as long at any tick rate, and on cells of any size.

use super::host::*;

/// Places in rows of `columns`, each shifted a little by the seed.
fn block(corner: Vec2, count: u16, columns: u16, seed: u16) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| {
        let shift = Vec2::from_angle(f32::from((index + 1) * (seed + 3))) * 3.0;
        corner + at(f32::from(index % columns), f32::from(index / columns)) * 48.0 + shift
    })
}

fn seconds_to_arrive(mut host: Host, count: usize) -> f32 {
    let mut arrivals = 0;
    host.seconds_until(120.0, |host| {
        arrivals += host.heard::<Arrived>().len();
        arrivals == count
    })
}

/// `scene` is given the rate and a seed, and returns the seconds that it took.
fn assert_takes_as_long(scene: impl Fn(u32, u16) -> f32) {
    let median = |hertz| {
        let mut seconds = [0, 1, 2, 3, 4].map(|seed| scene(hertz, seed));
        seconds.sort_by(f32::total_cmp);
        seconds[2]
    };
    let (usual, others) = (median(60), [20, 64, 144].map(median));
    println!("{usual} s at 60 Hz, and {others:?} at 20, 64 and 144");
    assert!(others.iter().all(|other| (other / usual - 1.0).abs() <= 0.15));
}

/// The seconds that each quarter of 160 hunters takes to pass a wall with a door of so many cells.
fn quarters_through_door(width: u32, hertz: u32, seed: u16) -> [f32; 4] {
    let grid = Grid::from_fn(30, 11, |x, y| x == 8 && !(4..4 + width).contains(&y));
    let mut host = Host::at_rate(hertz, grid).with_walkers();
    host.player(at(2850.0, 550.0));
    let horde: Vec<_> = block(at(300.0, 190.0), 160, 10, seed).map(|place| host.hunter("walker", place)).collect();
    let through = |host: &Host| horde.iter().filter(|&&hunter| host.position(hunter).x > 900.0).count();
    [40, 80, 120, 160].map(|count| host.seconds_until(15.0, |host| through(host) >= count))
}

#[test]
fn a_horde_drains_through_a_door() {
    assert_takes_as_long(|hertz, seed| quarters_through_door(1, hertz, seed).iter().sum());
}

#[test]
fn the_flow_through_a_door_is_in_proportion_to_its_width() {
    // The first quarter has to get to the door, and the last no longer fills it.
    let flow = |width: u32| 80.0 / quarters_through_door(width, 60, 0)[1..3].iter().sum::<f32>() / width as f32;
    let flows = [1, 2, 3].map(flow);
    println!("{flows:?} a second for each metre");
    assert!(flows.iter().all(|flow| (0.75..1.25).contains(&(flow / flows[0]))));
}

#[test]
fn two_groups_swap_rooms() {
    assert_takes_as_long(|hertz, seed| {
        let grid = Grid::from_fn(24, 9, |x, y| (9..15).contains(&x) && !(3..6).contains(&y));
        let (mut host, ends) = (Host::at_rate(hertz, grid).with_walkers(), [at(400.0, 450.0), at(2000.0, 450.0)]);
        for side in [0, 1] {
            for place in block(ends[side] - 120.0, 36, 6, seed) {
                host.enemy_with("walker", place, Order::go_to(ends[1 - side]));
            }
        }
        seconds_to_arrive(host, 72)
    });
}

#[test]
fn a_column_marches_round_corners() {
    assert_takes_as_long(|hertz, seed| {
        let grid = Grid::from_fn(22, 12, |x, y| (x == 7 && y < 10) || (x == 13 && y > 1));
        let mut host = Host::at_rate(hertz, grid).with_walkers();
        for place in block(at(100.0, 100.0), 50, 10, seed) {
            host.enemy_with("walker", place, Order::go_to(at(1800.0, 800.0)));
        }
        seconds_to_arrive(host, 50)
    });
}

#[test]
fn a_walker_backs_out_of_a_cup() {
    assert_takes_as_long(|hertz, seed| {
        let mut host = Host::at_rate(hertz, open_floor(20, 11)).with_walkers();
        for step in -3..=3_i16 {
            host.enemy("post", at(980.0, 550.0) + Vec2::from_angle(0.48 * f32::from(step)) * 90.0);
        }
        for place in block(at(250.0, 550.0), 1, 1, seed) {
            host.enemy_with("walker", place, Order::go_to(at(1600.0, 550.0)));
        }
        seconds_to_arrive(host, 1)
    });
}

#[test]
fn hunters_abreast_keep_their_top_speed() {
    // On cells a quarter the size, the same units are four times the centimetres.
    for (hertz, cell) in [(20, 100.0), (60, 25.0), (144, 25.0)] {
        let (mut host, scale) = (Host::at_rate(hertz, open_floor(400, 20)), 100.0 / cell);
        host.app.insert_resource(GridScale::new(cell));
        host.define("runner", |kind| (kind.speed, kind.radius) = (500.0 * scale, 20.0 * scale));
        host.player(at(9000.0, 250.0));
        let rank: Vec<_> = block(at(100.0, 130.0), 6, 1, 0).map(|place| host.hunter("runner", place)).collect();
        host.run(4.0);
        let speeds: Vec<_> = rank.iter().map(|&runner| (host.position(runner).x - 100.0) / 4.0).collect();
        assert!(speeds.iter().all(|speed| (475.0..=502.0).contains(speed)), "{hertz} Hz, {cell}: {speeds:?}");
    }
}
