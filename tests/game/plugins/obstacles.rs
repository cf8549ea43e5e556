//! Obstacles as components, in play.

use super::host::*;

const WEST: Vec2 = Vec2::new(350.0, 750.0);
const EAST: Vec2 = Vec2::new(1650.0, 750.0);

fn put(host: &mut Host, obstacle: Obstacle, place: Vec2, turn: f32) -> Entity {
    let transform = Transform::from_translation(place.extend(0.0)).with_rotation(Quat::from_rotation_z(turn));
    host.world().spawn((obstacle, transform)).id()
}

/// A thin wall through the middle, from south to north.
fn screen(from: f32, to: f32) -> Obstacle {
    Obstacle::wall(at(1030.0, from), at(1030.0, to), 10.0)
}

fn connects(host: &mut Host) -> bool {
    host.world().resource::<NavMesh>().connects(WEST, EAST)
}

#[test]
fn six_hunters_get_round_a_tilted_box() {
    let mut host = Host::fighting(open_floor(20, 15));
    put(&mut host, Obstacle::rectangle(200.0, 900.0), at(1000.0, 750.0), 0.4);
    host.player(EAST);
    let mut hunters: Vec<_> =
        (0..6_u8).map(|row| host.hunter("hound", WEST + Vec2::Y * 50.0 * f32::from(row))).collect();
    host.seconds_until(8.0, |host| {
        hunters.retain(|&hunter| host.position(hunter).distance(EAST) > 200.0);
        hunters.is_empty()
    });
    host.assert_no_faults();
}

#[test]
fn a_player_who_hugs_a_thin_wall_is_seen_from_that_side_alone() {
    let mut host = Host::on(floor_with(20, 15, [screen(0.0, 1500.0)])).with_guards();
    let player = host.player(at(1004.0, 750.0));
    let [near, far] = [(WEST, Vec2::X), (EAST, Vec2::NEG_X)].map(|(place, facing)| host.guard(place, facing));
    host.run(3.0);
    assert!(host.get::<Brain>(near).target() == Some(player) && host.awareness(far, player).is_none());
}

#[test]
fn a_wall_muffles_a_noise_and_a_fence_does_not() {
    for (blocks, is_heard) in [(Blocks::Both, false), (Blocks::Feet, true), (Blocks::Sight, true)] {
        let mut host = Host::on(floor_with(20, 15, [screen(0.0, 1200.0).blocking(blocks)])).with_guards();
        host.tune("guard", |kind| kind.muffle = 0.2);
        let guard = host.guard(at(850.0, 750.0), Vec2::NEG_X);
        host.run(0.2);
        host.world().resource_mut::<Noises>().make(at(1150.0, 750.0), 1.0);
        assert_eq!(host.run_until(1.0, |host| !host.state(guard).is_idle()), is_heard, "{blocks:?}");
    }
}

#[test]
fn a_searcher_looks_behind_a_thin_wall() {
    let mut host = Host::on(floor_with(20, 15, [screen(0.0, 1200.0)])).with_guards();
    host.tune("guard", |kind| kind.search_for = 60.0);
    host.player(at(1070.0, 150.0));
    let guard = host.spawn("guard", WEST, |new| new.searching(at(900.0, 1000.0)));
    host.seconds_until(40.0, |host| host.get::<Brain>(guard).senses_target());
}

#[test]
fn an_archer_takes_cover_behind_a_round_pillar() {
    let mut host = Host::fighting(floor_with(20, 15, [Obstacle::new([at(930.0, 920.0)], 80.0)])).with_archers();
    host.tune("archer", |kind| kind.cover = true);
    let (player, archer) = (host.player(WEST), host.enemy("archer", at(1050.0, 700.0)));
    host.seconds_until(4.0, |host| !host.sees(player, archer));
    host.run(10.0);
    assert!(host.landed().len() >= 3);
}

#[test]
fn one_that_is_spawned_in_a_shape_is_put_beside_it_and_no_push_throws_it_back() {
    let mut host = Host::on(open_floor(20, 15)).with_walkers();
    put(&mut host, Obstacle::circle(200.0), at(1000.0, 750.0), 0.0);
    let post = host.enemy("post", at(900.0, 750.0));
    host.run(0.1);
    assert!((219.0..260.0).contains(&host.position(post).distance(at(1000.0, 750.0))));
    host.command(|commands| _ = commands.entity(post).push(Vec2::X * 900.0));
    assert!(!host.run_until(1.0, |host| host.position(post).distance(at(1000.0, 750.0)) < 219.0));
}

#[test]
fn routes_mind_an_obstacle_only_while_it_rests() {
    let mut host = Host::on(open_floor(20, 15));
    let wall = put(&mut host, screen(-500.0, 2000.0), Vec2::ZERO, 0.0);
    host.run(0.1);
    assert!(!connects(&mut host));
    for step in 1..=20_u8 {
        host.place(wall, Vec2::X * 5.0 * f32::from(step));
        host.tick();
    }
    assert!(connects(&mut host) && !host.world().resource::<Grid>().sees(WEST, EAST));
    host.run(0.4);
    assert!(!connects(&mut host));
    host.world().despawn(wall);
    host.run(0.1);
    assert!(connects(&mut host));
}

#[test]
fn a_walker_steers_round_a_cart_that_comes_at_it() {
    let mut host = Host::fighting(open_floor(20, 15)).with_walkers();
    let cart = put(&mut host, Obstacle::rectangle(150.0, 300.0), at(1300.0, 750.0), 0.0);
    let walker = host.enemy_with("walker", WEST, Order::go_to(EAST));
    // The straight walk takes 4.3 s.
    host.seconds_until(5.5, |host| {
        let place = host.position(cart) - Vec2::X * 3.0;
        host.place(cart, place);
        host.position(walker).distance(EAST) < 50.0
    });
    host.assert_no_faults();
}

#[test]
fn a_walker_goes_round_a_wall_that_is_put_up_in_its_way() {
    let mut host = Host::fighting(open_floor(20, 15)).with_walkers();
    let walker = host.enemy_with("walker", WEST, Order::go_to(EAST));
    host.run(1.0);
    put(&mut host, screen(0.0, 1200.0), Vec2::ZERO, 0.0);
    host.seconds_until(5.5, |host| host.position(walker).distance(EAST) < 50.0);
    host.assert_no_faults();
}

#[test]
fn an_obstacle_follows_its_parent_and_the_scale() {
    let mut host = Host::on(open_floor(20, 15));
    host.app.insert_resource(GridScale::new(10.0).with_origin(at(-100.0, 0.0)));
    let post = put(&mut host, Obstacle::circle(5.0), at(20.0, 0.0), 0.0);
    let turned = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    host.world().spawn(turned.with_translation(Vec3::Y * 30.0).with_scale(Vec3::splat(2.0))).add_child(post);
    host.tick();
    let reach = host.world().resource::<Grid>().cast(at(500.0, 700.0), Vec2::X, 1000.0);
    assert!((reach - 400.0).abs() < 1.0, "{reach}");
}

#[test]
fn a_figure_out_of_range_is_refused_and_changes_nothing() {
    let mut grid = open_floor(5, 5);
    let error = grid.add_fixtures([Obstacle::circle(10.0), Obstacle::circle(f32::NAN)]).unwrap_err().to_string();
    assert!(error.contains("fixture 2") && error.contains("radius"), "{error}");
    assert_eq!(grid.fixtures().count(), 0);
}
