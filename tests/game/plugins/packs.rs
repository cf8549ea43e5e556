//! A pack against a target in a room, and against one that outruns it.

use super::host::*;

#[test]
fn a_pack_covers_the_other_ways_out_while_the_first_goes_in() {
    let exits = [IVec2::new(18, 10), IVec2::new(14, 14)];
    let is_wall = |cell: IVec2| {
        (cell - IVec2::new(14, 10)).abs().max_element() == 4 && cell != IVec2::new(10, 10) && !exits.contains(&cell)
    };
    let mut host = Host::fighting(Grid::from_fn(28, 21, |x, y| is_wall(UVec2::new(x, y).as_ivec2())));
    let player = host.player(at(1450.0, 1050.0));
    let pack = [450.0, 380.0, 310.0].map(|x| host.hunter("wolf", at(x, 1050.0)));
    let is_covered = |host: &Host, exit: IVec2| {
        let stands_there =
            |body: Body| body.position.distance(Grid::centre(exit)) < 120.0 && body.velocity == Vec2::ZERO;
        pack.iter().any(|&wolf| stands_there(host.get(wolf)))
    };
    host.seconds_until(9.0, |host| {
        pack.iter().any(|&wolf| host.is_attacking(wolf, player)) && exits.iter().all(|&it| is_covered(host, it))
    });
    host.seconds_until(12.0, |host| pack.iter().all(|&wolf| host.is_attacking(wolf, player)));
    host.assert_no_faults();
}

#[test]
fn a_wolf_that_is_outrun_waits_at_a_door_ahead() {
    // Two rooms, and a lap of 44 m through the two doors between them.
    let grid = Grid::from_fn(25, 15, |x, y| x == 12 && y != 2 && y != 12);
    let corners = [at(650.0, 250.0), at(1850.0, 250.0), at(1850.0, 1250.0), at(650.0, 1250.0)];
    let on_lap = |mut left: f32| {
        let legs = (0..).map(|leg| (corners[leg % 4], corners[(leg + 1) % 4]));
        let mut points = legs.map(|(from, to): (Vec2, Vec2)| {
            let point = (left <= from.distance(to)).then(|| from.move_towards(to, left));
            left -= from.distance(to);
            point
        });
        points.find_map(|point| point).unwrap()
    };
    let waits = [true, false].map(|is_pack| {
        let mut host = Host::fighting(grid.clone());
        host.define("dog", |kind| (kind.speed, kind.pack) = (200.0, is_pack));
        let (player, dog) = (host.player(corners[0]), host.hunter("dog", at(250.0, 750.0)));
        let (mut run, mut has_waited) = (0.0, false);
        host.run_until(40.0, |host| {
            run += 600.0 * TICK;
            host.place(player, on_lap(run));
            let Body { position, velocity, .. } = host.get(dog);
            let is_at_door = [250.0, 1250.0].iter().any(|&y| position.distance(at(1250.0, y)) < 250.0);
            has_waited |= is_at_door && velocity == Vec2::ZERO && position.distance(on_lap(run)) > 400.0;
            has_waited && position.distance(on_lap(run)) < 60.0
        })
    });
    assert_eq!(waits, [true, false]);
}
