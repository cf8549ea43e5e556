//! `becomes`, abilities that retire, and sleep.

use super::host::*;

fn set_health(host: &mut Host, enemy: Entity, current: f32) {
    host.world().get_mut::<Health>(enemy).unwrap().current = current;
    host.tick();
}

fn kind_of(host: &mut Host, enemy: Entity) -> String {
    let world = &*host.world();
    world.get::<Enemy>(enemy).unwrap().kind(world.resource()).to_owned()
}

fn duel() -> (Host, Entity, Entity) {
    let mut host = Host::fighting(open_floor(20, 9));
    host.define("calm", |kind| (kind.health, kind.becomes) = (100.0, Some(Becomes::new("cross", 0.6))));
    host.define("cross", |kind| {
        (kind.health, kind.radius, kind.becomes) = (300.0, 40.0, Some(Becomes::new("wild", 0.3)))
    });
    host.define("wild", |kind| kind.becomes = Some(Becomes::new("calm", 0.9)));
    let (player, enemy) = (host.player(at(250.0, 450.0)), host.hunter("calm", at(1750.0, 450.0)));
    host.run(0.2);
    (host, player, enemy)
}

#[test]
fn a_phase_keeps_the_id_the_target_and_the_share_of_health() {
    let (mut host, player, enemy) = duel();
    let id = host.get::<SimId>(enemy);
    set_health(&mut host, enemy, 61.0);
    assert_eq!(kind_of(&mut host, enemy), "calm");
    set_health(&mut host, enemy, 50.0);
    assert_eq!((kind_of(&mut host, enemy).as_str(), host.heard::<Became>().len()), ("cross", 1));
    assert_eq!((host.get::<SimId>(enemy), host.get::<Brain>(enemy).target()), (id, Some(player)));
    assert_eq!((host.get::<Health>(enemy).current, host.get::<Body>(enemy).radius), (150.0, 40.0));
}

#[test]
fn one_blow_may_pass_a_phase_and_a_circle_of_phases_ends() {
    let (mut host, _, enemy) = duel();
    set_health(&mut host, enemy, 10.0);
    host.run(1.0);
    assert_eq!((kind_of(&mut host, enemy).as_str(), host.heard::<Became>().len()), ("wild", 1));
}

#[test]
fn an_ability_retires_below_a_health() {
    let mut host = Host::fighting(open_floor(20, 9)).with_archers();
    host.tune("archer", |kind| kind.abilities.get_mut("shot").unwrap().health_above = 0.5);
    host.player(at(250.0, 450.0));
    let archer = host.hunter("archer", at(950.0, 450.0));
    host.run(1.0);
    set_health(&mut host, archer, 10.0);
    host.run(10.0);
    assert_eq!(host.landed(), [archer]);
}

#[test]
fn harm_ends_a_sleep_but_not_a_stun_that_came_with_it() {
    let (mut host, _, enemy) = duel();
    host.command(|commands| _ = commands.entity(enemy).sleep(60.0));
    host.run(5.0);
    assert_eq!(host.state(enemy), EnemyState::Stunned);
    host.command(|commands| _ = commands.entity(enemy).stun(2.0));
    set_health(&mut host, enemy, 99.0);
    let woke_in = host.seconds_until(3.0, |host| host.state(enemy) == EnemyState::Pursue);
    assert!((1.9..2.2).contains(&woke_in) && host.world().get::<Asleep>(enemy).is_none(), "{woke_in}");
}
