//! Several targets, and who hunts whom.

use super::host::*;

#[test]
fn each_hunter_takes_the_nearer_of_two_players_and_is_held_off_by_both() {
    let mut host = Host::on(open_floor(30, 3));
    let players = [at(950.0, 150.0), at(2050.0, 150.0)].map(|place| host.player(place));
    let hounds = [at(50.0, 150.0), at(2950.0, 150.0)].map(|place| host.hunter("hound", place));
    host.run(5.0);
    for (hound, player) in hounds.into_iter().zip(players) {
        assert!(host.is_attacking(hound, player));
        assert!((host.position(hound).distance(host.position(player)) - 40.0).abs() < 0.5);
    }
}

#[test]
fn a_tie_owes_nothing_to_the_order_of_spawning_or_of_queries() {
    #[derive(Component)]
    struct Hat;
    let ends = [[250.0, 850.0], [850.0, 250.0]].into_iter().flat_map(|xs| {
        [0, 1].map(|hatted| {
            let mut host = Host::on(open_floor(11, 11));
            let players = xs.map(|x| host.player(at(x, 950.0)));
            host.world().entity_mut(players[hatted]).insert(Hat);
            let hound = host.hunter("hound", at(550.0, 50.0));
            host.run(4.0);
            host.position(hound)
        })
    });
    let ends: Vec<Vec2> = ends.collect();
    assert!(ends[0].y > 850.0 && ends.iter().all(|&end| end == ends[0]), "{ends:?}");
}

#[test]
fn it_keeps_its_target_until_another_is_clearly_nearer() {
    let mut host = Host::on(Grid::from_fn(21, 5, |x, y| (x, y) == (7, 3)));
    host.define("turret", |kind| (kind.speed, kind.view_angle, kind.hearing) = (0.0, 360.0, 0.0));
    let (left, right) = (host.player(at(550.0, 250.0)), host.player(at(1600.0, 250.0)));
    let turret = host.enemy("turret", at(1050.0, 250.0));
    host.run(0.2);
    assert_eq!(host.changes(), [(EnemyState::Pursue, Reason::SawPlayer)]);
    // By turns the other is a little nearer, and its own slips behind the pillar.
    for turn in 0..20 {
        host.place(right, at(if turn % 2 == 0 { 1500.0 } else { 1600.0 }, 250.0));
        host.place(left, at(550.0, if turn % 3 == 1 { 400.0 } else { 250.0 }));
        host.run(0.3);
        assert_eq!(host.get::<Brain>(turret).target(), Some(left), "turn {turn}");
    }
    host.place(right, at(1250.0, 250.0));
    host.run(0.2);
    assert_eq!(
        (host.changes(), host.get::<Brain>(turret).target()),
        (vec![(EnemyState::Pursue, Reason::NewTarget)], Some(right))
    );
}

#[test]
fn it_picks_by_what_it_senses_and_by_what_it_can_reach() {
    let mut host = Host::on(Grid::parse("..#.........\n..#.........").unwrap());
    host.define("watcher", |kind| (kind.view_angle, kind.hearing) = (360.0, 0.0));
    let (_sealed_in, open) = (host.player(at(150.0, 50.0)), host.player(at(1150.0, 50.0)));
    let hunters = [host.enemy("watcher", at(350.0, 50.0)), host.hunter("hound", at(350.0, 150.0))];
    assert!(host.run_until(5.0, |host| hunters.iter().all(|&hunter| host.is_attacking(hunter, open))));
}

#[test]
fn a_pet_fights_the_horde_and_leaves_its_own_side_alone() {
    let mut host = Host::on(open_floor(30, 9));
    let player = host.player(at(250.0, 450.0));
    let pet = host.enemy_with("hound", at(350.0, 450.0), (Faction::PLAYER, Order::follow(player)));
    host.world().resource_mut::<Noises>().make_as(Faction::PLAYER, at(250.0, 450.0), 9.0);
    host.run(2.0);
    assert_eq!(host.changes(), [(EnemyState::Follow, Reason::Ordered)]);

    let crab = host.hunter("crab", at(1450.0, 450.0));
    assert!(host.run_until(8.0, |host| host.is_attacking(pet, crab) && host.is_attacking(crab, pet)));
    host.world().despawn(crab);
    host.run(8.0);
    assert_eq!(host.state(pet), EnemyState::Follow);
    assert!(host.position(pet).distance(host.position(player)) <= 190.0);
}

#[test]
fn allies_leave_each_other_alone_until_they_part() {
    let mut host = Host::on(open_floor(9, 3));
    host.define("orc", |kind| kind.faction = "orcs".into());
    host.world().resource_mut::<Alliances>().join(Faction::HORDE, Faction::named("orcs"));
    let (orc, hound) = (host.enemy("orc", at(250.0, 150.0)), host.enemy("hound", at(450.0, 150.0)));
    assert!(!host.run_until(1.0, |host| !host.state(orc).is_idle() || !host.state(hound).is_idle()));
    host.world().resource_mut::<Alliances>().part(Faction::named("orcs"), Faction::HORDE);
    assert!(host.run_until(3.0, |host| host.is_attacking(orc, hound) && host.is_attacking(hound, orc)));
}

#[test]
fn a_call_reaches_only_those_who_share_the_quarrel() {
    let mut host = Host::on(open_floor(20, 3));
    host.define("lookout", |kind| kind.view_angle = 360.0);
    host.define("blind", |kind| (kind.sight, kind.hearing) = (0.0, 10.0));
    let peaceful = Faction::named("traders");
    for side in [Faction::HORDE, Faction::PLAYER] {
        host.world().resource_mut::<Alliances>().join(peaceful, side);
    }
    let player = host.player(at(50.0, 150.0));
    host.enemy("lookout", at(850.0, 150.0));
    let (ally, trader) =
        (host.enemy("blind", at(1050.0, 150.0)), host.enemy_with("blind", at(1150.0, 150.0), peaceful));
    host.run(0.1);
    assert_eq!((host.get::<Brain>(ally).reason(), host.state(trader).is_idle()), (Reason::Called, true));
    assert_eq!(host.get::<Brain>(ally).target(), Some(player));
}

#[test]
fn every_one_of_a_dozen_bases_is_reached_round_a_wall() {
    // There are more of them than get a route field.
    let mut host = Host::on(Grid::from_fn(72, 7, |x, y| y == 3 && x % 6 != 0));
    let pairs: Vec<_> = (0..12)
        .map(|index| {
            let x = 250.0 + 600.0 * index as f32;
            let base = host.world().spawn((Target::with_radius(60.0), Transform::from_xyz(x, 550.0, 0.0))).id();
            (host.hunter("hound", at(x, 150.0)), base)
        })
        .collect();
    host.run(4.0);
    for (hound, base) in pairs {
        assert!(host.is_attacking(hound, base));
        assert!((host.position(hound).distance(host.position(base)) - 80.0).abs() < 0.5);
    }
}

#[test]
fn in_a_melee_everybody_starts_on_their_nearest_enemy() {
    let mut host = Host::on(open_floor(30, 30));
    host.define("statue", |kind| (kind.speed, kind.radius) = (0.0, 1.0));
    let place = |index: u32| at((50 + index * 1237 % 2900) as f32, (50 + index * index * 89 % 2900) as f32);
    let side = |index: u32| Faction::named(["red", "green", "blue"][index as usize % 3]);
    let statues: Vec<Entity> = (0..90)
        .map(|index| {
            host.command(|commands| commands.spawn_alert_enemy("statue", place(index)).insert(side(index)).id())
        })
        .collect();
    host.run(0.1);
    for index in 0..90 {
        let others = (0..90).filter(|&other| side(other) != side(index));
        let nearest = others.min_by_key(|&other| place(other).distance_squared(place(index)) as u32).unwrap();
        assert_eq!(host.get::<Brain>(statues[index as usize]).target(), Some(statues[nearest as usize]));
    }
}
