//! Kinds with `attackers`.

use std::collections::BTreeSet;

use super::host::*;

const PLAYER: Vec2 = Vec2::new(1050.0, 1050.0);

/// Eight who come from the west in a file.
fn swordsmen() -> (Host, Vec<Entity>) {
    let mut host = Host::fighting(open_floor(21, 21));
    host.define("swordsman", |kind| kind.attackers = 2);
    host.player(PLAYER);
    let all = (0..8).map(|rank| host.hunter("swordsman", at(550.0 - 50.0 * rank as f32, 1050.0))).collect();
    (host, all)
}

fn attackers(host: &Host, all: &[Entity]) -> Vec<Entity> {
    all.iter().copied().filter(|&it| host.state(it) == EnemyState::Attack).collect()
}

#[test]
fn eight_attack_two_at_a_time_and_each_has_a_turn_in_every_half_minute() {
    let (mut host, all) = swordsmen();
    for _ in 0..2 {
        let mut have_attacked = BTreeSet::new();
        host.run_until(30.0, |host| {
            assert!(attackers(host, &all).len() <= 2);
            have_attacked.extend(attackers(host, &all));
            false
        });
        assert_eq!(have_attacked.len(), 8);
    }
    host.assert_no_faults();
}

#[test]
fn those_who_wait_spread_round_their_target_and_face_it() {
    let (mut host, all) = swordsmen();
    host.world().resource_mut::<GroupSettings>().turn_seconds = 600.0;
    host.run(10.0);
    let waiting = all.iter().filter(|&&it| host.state(it) != EnemyState::Attack).map(|&it| host.get::<Body>(it));
    let bearing = |body: Body| {
        let offset = body.position - PLAYER;
        assert!((120.0..350.0).contains(&offset.length()) && body.facing.dot(-offset.normalize()) > 0.95, "{body:?}");
        offset.to_angle().to_degrees()
    };
    let mut bearings: Vec<f32> = waiting.map(bearing).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.push(bearings[0] + 360.0);
    assert!(bearings.len() == 7 && bearings.windows(2).all(|pair| pair[1] - pair[0] < 130.0), "{bearings:?}");
}

#[test]
fn death_a_stun_or_a_change_of_sides_frees_a_turn() {
    let mishaps: [fn(&mut Host, Entity); 4] = [
        |host, enemy| host.world().get_mut::<Health>(enemy).unwrap().current = 0.0,
        |host, enemy| _ = host.world().despawn(enemy),
        |host, enemy| host.command(|commands| _ = commands.entity(enemy).stun(60.0)),
        |host, enemy| _ = host.world().entity_mut(enemy).insert(Faction::named("nobody")),
    ];
    for mishap in mishaps {
        let (mut host, mut all) = swordsmen();
        host.world().resource_mut::<GroupSettings>().turn_seconds = 600.0;
        host.world().resource_mut::<Alliances>().join(Faction::named("nobody"), Faction::PLAYER);
        host.world().resource_mut::<Alliances>().join(Faction::named("nobody"), Faction::HORDE);
        host.run(10.0);
        let victim = attackers(&host, &all)[0];
        mishap(&mut host, victim);
        all.retain(|&it| it != victim);
        // The next has 1.5 m to walk.
        host.seconds_until(1.5, |host| attackers(host, &all).len() == 2);
    }
}

#[test]
fn each_target_has_its_own_queue() {
    let (mut host, mut all) = swordsmen();
    host.player(at(1950.0, 150.0));
    all.extend((0..4).map(|rank| host.hunter("swordsman", at(1950.0, 450.0 + 50.0 * rank as f32))));
    host.seconds_until(5.0, |host| attackers(host, &all).len() == 4);
}

#[test]
fn a_queue_is_saved_and_loaded_exactly() {
    let [(mut host, _), (mut copy, _)] = [(); 2].map(|()| swordsmen());
    host.run(5.0);
    SavedAi::take(host.world()).unwrap().load(copy.world()).unwrap();
    [&mut host, &mut copy].into_iter().for_each(|host| host.run(5.0));
    assert_eq!(checksum(host.world()), checksum(copy.world()));
}

#[test]
fn a_target_in_smoke_is_attacked_in_turns_too() {
    let (mut host, all) = swordsmen();
    host.world().resource_mut::<Grid>().set(Grid::cell_at(PLAYER), CellKind::Smoke);
    host.seconds_until(5.0, |host| attackers(host, &all).len() == 2);
}
