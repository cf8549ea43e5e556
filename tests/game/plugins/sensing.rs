//! Which target an enemy takes, and a host's say in what it senses.

use super::host::*;

const POST: Vec2 = Vec2::new(1050.0, 1050.0);

#[derive(Component)]
struct Disguised;

fn yard(plugin: fn(&mut App)) -> Host {
    Host::with((PursuitPlugin, IdleBehaviorPlugin, plugin), open_floor(21, 21)).with_guards()
}

fn target_of(host: &Host, enemy: Entity) -> Option<Entity> {
    host.get::<Brain>(enemy).target()
}

#[test]
fn a_target_in_plain_view_outranks_a_nearer_one_that_is_only_heard() {
    let mut host = Host::on(Grid::parse("........#.\n..........").unwrap());
    host.define("turret", |kind| kind.speed = 0.0);
    let (turret, heard) =
        (host.spawn("turret", at(750.0, 150.0), |new| new.facing(Vec2::X)), host.player(at(950.0, 150.0)));
    host.run(0.2);
    assert_eq!(target_of(&host, turret), Some(heard));
    let seen = host.player(at(50.0, 150.0));
    host.run(0.2);
    assert_eq!(target_of(&host, turret), Some(seen));
}

#[test]
fn a_call_reaches_everyone_in_range() {
    let mut host = yard(|_| {});
    host.define("ear", |kind| (kind.speed, kind.sight, kind.hearing, kind.radius) = (0.0, 0.0, 1.0, 10.0));
    host.spawn("hound", POST, |new| new.facing(Vec2::X));
    let ears: Vec<_> = (0..200)
        .map(|index| host.enemy("ear", POST - 25.0 * at((2 + index % 10) as f32, (index / 10 - 10) as f32)))
        .collect();
    let far = host.enemy("ear", POST - at(500.0, 0.0));
    host.player(POST + at(800.0, 0.0));
    host.run(0.1);
    assert!(ears.iter().all(|&ear| host.state(ear) == EnemyState::Pursue) && host.state(far).is_idle());
}

#[test]
fn a_guard_has_an_awareness_of_each_target() {
    let mut host = yard(|_| {});
    let guard = host.guard(POST, Vec2::X);
    let players = [at(500.0, 0.0), at(900.0, 50.0), at(-500.0, 0.0)].map(|offset| host.player(POST + offset));
    host.run(0.3);
    let [near, far, behind] = players.map(|player| host.awareness(guard, player).map_or(0.0, |(level, _)| level));
    assert!(near > 1.5 * far && far > 0.0 && behind == 0.0);
}

#[test]
fn conspicuousness_scales_the_range_of_eye_and_ear() {
    for (offset, to_eye, to_ear, sense) in [
        (600.0, 0.5, 1.0, None),
        (1000.0, 1.5, 1.0, Some(Sense::Sight)),
        (-300.0, 1.0, 0.5, None),
        (-700.0, 1.0, 2.0, Some(Sense::Sound)),
    ] {
        let mut host = yard(|_| {});
        let (hound, player) =
            (host.spawn("hound", POST, |new| new.facing(Vec2::X)), host.player(POST + at(offset, 0.0)));
        host.world().entity_mut(player).insert(Conspicuous::new(to_eye, to_ear));
        host.run(0.1);
        assert_eq!(host.awareness(hound, player).map(|(_, sense)| sense), sense, "at {offset}");
    }
}

#[test]
fn a_veto_hides_one_target_and_leaves_the_others_and_noises() {
    let disguise = |app: &mut App| _ = app.add_veto("disguise", |it| it.world.get::<Disguised>(it.target).is_some());
    for is_alert in [false, true] {
        let mut host = yard(disguise);
        let spy = host.player(POST + at(200.0, 0.0));
        host.world().entity_mut(spy).insert(Disguised);
        let hound = host.spawn("hound", POST, |new| if is_alert { new.alert() } else { new }.facing(Vec2::X));
        host.run(0.2);
        assert_eq!(target_of(&host, hound), None);
        host.world().resource_mut::<Noises>().make(POST + at(900.0, 0.0), 3.0);
        host.run(0.1);
        assert_eq!(host.get::<Brain>(hound).reason(), Reason::HeardNoise);
        let other = host.player(POST + at(700.0, 100.0));
        host.run(0.1);
        assert_eq!(target_of(&host, hound), Some(other));
    }
}

#[test]
fn a_sense_of_the_hosts_fills_awareness_within_its_reach_and_is_named() {
    let smell = |app: &mut App| _ = app.add_sense("smell", 700.0, |it| if it.kind == "guard" { 2.0 } else { 0.0 });
    let mut host = yard(smell);
    host.tune("guard", |kind| kind.sight = 0.0);
    let player = host.player(POST);
    let [near, far] = [650.0, 750.0].map(|x| host.guard(POST + at(x, 0.0), Vec2::X));
    let hound = host.spawn("hound", POST - at(600.0, 0.0), |new| new.facing(Vec2::NEG_X));
    host.run(0.3);
    let name = move |suspicions: Suspicions| suspicions.of(near)[0].own_sense.map(String::from);
    let name = bevy::ecs::system::RunSystemOnce::run_system_once(host.world(), name).unwrap();
    assert_eq!((name.as_deref(), host.awareness(hound, player)), (Some("smell"), None));
    let seconds = 0.3 + host.seconds_until(2.0, |host| target_of(host, near) == Some(player));
    assert!((seconds - 1.0).abs() < 0.1 && host.awareness(far, player).is_none(), "{seconds}");
}

#[test]
fn a_sign_draws_a_stare_a_look_or_the_alarm_by_its_strength_and_only_once() {
    use EnemyState::*;
    for (strength, expected) in
        [(0.1, &[][..]), (0.3, &[Suspicious]), (0.5, &[Suspicious, Investigate]), (1.0, &[Search])]
    {
        let mut host = yard(|_| {});
        host.guard(POST, Vec2::X);
        host.world().resource_mut::<Signs>().leave(POST + at(400.0, 0.0), strength, 60.0);
        host.run(20.0);
        let states: Vec<_> =
            host.changes().into_iter().map(|(state, _)| state).filter(|it| it.is_inquiring()).collect();
        assert_eq!(states, expected);
    }
}

#[test]
fn one_that_is_told_goes_to_where_the_target_was_and_learns_no_more() {
    let mut host = yard(|_| {});
    let (guard, player) = (host.guard(at(150.0, 150.0), Vec2::NEG_X), host.player(at(1950.0, 150.0)));
    host.run(0.1);
    host.command(|commands| _ = commands.entity(guard).tell(player));
    host.place(player, at(1950.0, 1950.0));
    host.run(0.1);
    assert_eq!((target_of(&host, guard), host.awareness(guard, player)), (Some(player), Some((1.0, Sense::Told))));
    host.seconds_until(7.0, |host| host.position(guard).distance(at(1950.0, 150.0)) < 60.0);
}

#[test]
fn a_hosts_own_keys_of_the_new_names_stay_its_own() {
    let kind: Kind =
        serde_json::from_str(r#"{ "muffle": "scarf", "search_for": "gold", "ai:notice_seconds": 2 }"#).unwrap();
    assert_eq!((kind.muffle, kind.search_for, kind.notice_seconds, kind.other.len()), (1.0, 0.0, 2.0, 2));
}
