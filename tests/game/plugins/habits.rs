//! What a Bevy programmer does without thinking: parents, 3D, pools, clones and smoothing.

use std::{f32::consts::FRAC_PI_2, time::Duration};

use bevy::time::TimeUpdateStrategy;

use super::host::*;

fn parent_at(host: &mut Host, place: Vec2, child: Entity) -> Entity {
    host.world().spawn(Transform::from_translation(place.extend(0.0))).add_child(child).id()
}

fn ids(host: &mut Host) -> Vec<SimId> {
    let world = host.world();
    let mut ids: Vec<SimId> = world.query_filtered::<&SimId, With<Enemy>>().iter(world).copied().collect();
    ids.sort();
    ids.dedup();
    ids
}

#[test]
fn a_player_in_a_car_is_hunted_and_followed_where_the_car_is() {
    let mut host = Host::on(open_floor(30, 20)).with_walkers();
    let player = host.player(at(50.0, 0.0));
    let car = parent_at(&mut host, at(2500.0, 1500.0), player);
    let (hound, pet) =
        (host.hunter("hound", at(150.0, 150.0)), host.enemy_with("walker", at(150.0, 950.0), Order::follow(player)));
    for place in [at(2500.0, 1500.0), at(500.0, 1500.0)] {
        host.place(car, place);
        host.seconds_until(14.0, |host| [hound, pet].iter().all(|&it| host.position(it).distance(place) < 300.0));
    }
}

#[test]
fn an_enemy_under_a_turned_parent_is_drawn_where_it_is() {
    let mut host = Host::on(open_floor(30, 20)).with_walkers();
    let walker = host.enemy_with("walker", at(150.0, 150.0), Order::go_to(at(950.0, 450.0)).within(1.0));
    let turned = Transform::from_xyz(1000.0, 0.0, 5.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    host.world().spawn(turned).add_child(walker);
    host.run(4.0);
    assert!(
        host.position(walker).distance(at(450.0, 50.0)) < 1.5 && host.get::<Transform>(walker).translation.z == 0.0
    );
}

#[test]
fn a_parent_carries_an_enemy_as_far_as_a_wall() {
    let mut host = Host::on(Grid::from_fn(30, 20, |x, _| x == 10)).with_walkers();
    let turret = host.enemy("post", at(550.0, 550.0));
    let raft = parent_at(&mut host, at(500.0, 500.0), turret);
    for step in 0..=100_u8 {
        host.place(raft, at(500.0 + 10.0 * f32::from(step), 500.0));
        host.tick();
        let expected = at((550.0 + 10.0 * f32::from(step)).min(980.0), 550.0);
        assert!(host.get::<Body>(turret).position.distance(expected) < 0.1, "{step}");
    }
}

#[test]
fn on_the_xz_plane_heights_stay_the_hosts() {
    let mut host = Host::on(open_floor(20, 12));
    host.app.insert_resource(GridScale::new(1.0).on_xz());
    let player = host.world().spawn((Player, Transform::from_xyz(17.0, 3.0, 6.0))).id();
    host.world().spawn((Obstacle::rectangle(1.0, 6.0), Transform::from_xyz(10.0, 9.0, 5.0)));
    let hound = host.hunter("hound", at(3.0, 6.0));
    assert_eq!(host.get::<Transform>(hound).translation, Vec3::new(3.0, 0.0, 6.0));
    host.world().get_mut::<Transform>(hound).unwrap().translation.y = 0.4;
    let mut farthest = 0.0_f32;
    host.seconds_until(8.0, |host| {
        farthest = farthest.max(host.get::<Transform>(hound).translation.z);
        host.is_attacking(hound, player)
    });
    let end = host.get::<Transform>(hound).translation;
    assert!(end.y == 0.4 && end.xz().distance(at(17.0, 6.0)) < 1.0 && farthest > 8.1, "{end}, {farthest}");
}

#[test]
fn a_body_at_rest_leaves_its_transform_unchanged() {
    #[derive(Resource, Default)]
    struct Changes(usize);
    let count = |moved: Query<(), Changed<Transform>>, mut changes: ResMut<Changes>| changes.0 += moved.iter().count();
    let mut host = Host::with((PursuitPlugin, SmoothingPlugin::default()), open_floor(9, 9)).with_walkers();
    host.app.init_resource::<Changes>().add_systems(Last, count);
    let [_, rider] = [at(150.0, 150.0), at(450.0, 450.0)].map(|place| host.enemy("post", place));
    parent_at(&mut host, at(33.3, 77.7), rider);
    host.run(0.2);
    host.world().insert_resource(Changes(0));
    host.run(1.0);
    assert_eq!(host.world().resource::<Changes>().0, 0);
}

#[test]
fn smoothing_moves_a_sprite_alike_in_every_frame_and_changes_no_tick() {
    let [(even, sum), (jerky, other)] = [true, false].map(|smooths| {
        let mut host = Host::on(open_floor(30, 3)).with_walkers();
        smooths.then(|| host.app.add_plugins(SmoothingPlugin::default()));
        let walker = host.enemy_with("walker", at(150.0, 150.0), Order::go_to(at(2850.0, 150.0)));
        host.run(1.0);
        host.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(7)));
        let step = |_| {
            let before = host.position(walker).x;
            host.tick();
            host.position(walker).x - before
        };
        let steps: Vec<f32> = (0..60).map(step).collect();
        (steps.iter().all(|step| (step - 2.1).abs() < 0.01), checksum(host.world()))
    });
    assert_eq!((even, jerky, sum), (true, false, other));
}

#[test]
fn living_enemies_take_up_a_new_size_and_health_unless_they_have_their_own() {
    let mut host = Host::on(open_floor(9, 9)).with_walkers();
    let [usual, own] = [at(30.0, 30.0), at(650.0, 650.0)].map(|place| host.enemy("walker", place));
    host.world().get_mut::<Body>(own).unwrap().radius = 33.0;
    host.world().get_mut::<Health>(usual).unwrap().current = 5.0;
    host.tune("walker", |kind| (kind.radius, kind.health) = (70.0, 100.0));
    host.tick();
    assert_eq!([usual, own].map(|it| host.get::<Body>(it).radius), [70.0, 33.0]);
    assert_eq!((host.position(usual), host.get::<Health>(usual).current), (at(60.0, 60.0), 25.0));
}

#[test]
fn a_reset_enemy_forgets_its_hunt_and_keeps_the_hosts_components() {
    let mut host = Host::on(open_floor(40, 9));
    let player = host.player(at(450.0, 450.0));
    let hound = host.enemy_with("hound", at(250.0, 450.0), (Name::new("Rex"), Order::hold()));
    host.seconds_until(3.0, |host| host.is_attacking(hound, player));
    host.world().get_mut::<Health>(hound).unwrap().current = 1.0;
    let old = host.get::<SimId>(hound);
    host.command(|commands| _ = commands.entity(hound).reset_enemy(at(3500.0, 450.0)));
    assert_eq!((host.position(hound), host.get::<Health>(hound).fraction()), (at(3500.0, 450.0), 1.0));
    assert!(!host.run_until(5.0, |host| !host.state(hound).is_idle()));
    assert!(host.get::<SimId>(hound) != old && host.world().get::<Name>(hound).is_some());
}

#[test]
fn a_copied_id_is_replaced() {
    let mut host = Host::on(open_floor(9, 9));
    let hound = host.enemy("hound", at(250.0, 450.0));
    let (id, body) = (host.get::<SimId>(hound), host.get::<Body>(hound));
    let copy = host.world().spawn((id, body)).id();
    assert!(host.get::<SimId>(copy) != id && ids(&mut host) == [id]);
}

#[cfg(lean)]
mod on_later_bevys {
    use bevy::ecs::entity_disabling::Disabled;

    use super::*;

    fn reload(host: &mut Host) {
        SavedAi::take(host.world()).unwrap().load(host.world()).unwrap();
    }

    #[test]
    fn a_clone_has_an_id_and_luck_of_its_own() {
        let mut host = Host::on(open_floor(30, 30));
        let hound = host.enemy("hound", at(1500.0, 1500.0));
        let clone = host.world().entity_mut(hound).clone_and_spawn();
        host.run(30.0);
        let changes = host.heard::<StateChanged>();
        let states = |entity| Vec::from_iter(changes.iter().filter(|it| it.entity == entity).map(|it| it.to).take(6));
        assert_ne!(states(hound), states(clone));
        reload(&mut host);
        assert_eq!(ids(&mut host).len(), 2);
    }

    #[test]
    fn a_disabled_enemy_keeps_a_distinct_id_through_a_load() {
        let mut host = Host::on(open_floor(9, 9));
        let first = host.enemy("hound", at(250.0, 450.0));
        let saved = SavedAi::take(host.world()).unwrap();
        let pool = [first, host.enemy("hound", at(450.0, 450.0))];
        pool.iter().for_each(|&it| _ = host.world().entity_mut(it).insert(Disabled));
        saved.load(host.world()).unwrap();
        host.enemy("hound", at(650.0, 450.0));
        pool.iter().for_each(|&it| _ = host.world().entity_mut(it).remove::<Disabled>());
        host.run(0.5);
        reload(&mut host);
        assert_eq!(ids(&mut host).len(), 4);
    }

    #[test]
    fn a_rollback_puts_a_pooled_enemy_back_in_its_pool() {
        let mut host = Host::on(open_floor(9, 9));
        let hound = host.enemy_with("hound", at(250.0, 450.0), Disabled);
        let (id, snapshot) = (host.get::<SimId>(hound), AiSnapshot::take(host.world()));
        host.command(|commands| _ = commands.entity(hound).remove::<Disabled>().reset_enemy(at(650.0, 650.0)));
        host.run(0.5);
        snapshot.restore(host.world());
        assert!(host.world().get::<Disabled>(hound).is_some());
        assert_eq!((host.get::<SimId>(hound), host.position(hound)), (id, at(250.0, 450.0)));
    }
}
