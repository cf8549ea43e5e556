//! Guards that grow suspicious, look, raise the alarm and go back.

use EnemyState::*;

use super::host::*;

const POST: Vec2 = Vec2::new(1550.0, 1550.0);

fn yard() -> Host {
    Host::on(open_floor(31, 31)).with_guards()
}

/// The changes of state since the last call, without those among idle actions.
fn story(host: &mut Host) -> Vec<(EnemyState, Reason)> {
    host.changes().into_iter().filter(|(state, _)| !state.is_idle()).collect()
}

fn walker(host: &mut Host, from: Vec2, velocity: Vec2) -> Entity {
    let intent = Intent::toward(from + velocity * 100.0, velocity.length());
    host.world().spawn((Player, Body::new(from, 20.0), intent)).id()
}

fn make_noise(host: &mut Host, at: Vec2) {
    host.world().resource_mut::<Noises>().make(at, 4.0);
}

/// For a guard that cannot walk nearer or turn before it is sure.
fn awareness_after_a_moment(offset: Vec2, velocity: Vec2) -> f32 {
    let mut host = yard();
    host.tune("guard", |kind| (kind.notice_seconds, kind.hearing) = (20.0, 0.0));
    let (guard, player) = (host.guard(POST, Vec2::X), walker(&mut host, POST + offset, velocity));
    host.run(0.4);
    host.awareness(guard, player).map_or(0.0, |(level, _)| level)
}

#[test]
fn at_the_edge_of_sight_a_guard_takes_its_notice_seconds() {
    for hertz in [20, 50, 144] {
        let mut host = Host::at_rate(hertz, open_floor(31, 31)).with_guards();
        host.tune("guard", |kind| kind.speed = 0.0);
        let (guard, _) = (host.guard(POST, Vec2::X), host.player(POST + at(995.0, 0.0)));
        let seconds = host.seconds_until(3.0, |host| host.state(guard) == Pursue);
        assert!((seconds - 2.0).abs() < 0.25, "{seconds} s at {hertz} Hz");
    }
}

#[test]
fn awareness_fills_with_nearness_the_middle_of_the_cone_and_movement() {
    let plain = awareness_after_a_moment(at(800.0, 0.0), Vec2::ZERO);
    assert!(awareness_after_a_moment(at(300.0, 0.0), Vec2::ZERO) > 2.0 * plain);
    assert!((0.01..0.7).contains(&(awareness_after_a_moment(at(600.0, 529.0), Vec2::ZERO) / plain)));
    assert!(awareness_after_a_moment(at(800.0, -80.0), at(0.0, 400.0)) > 1.3 * plain);
    assert_eq!(awareness_after_a_moment(at(-300.0, 0.0), Vec2::ZERO), 0.0);
}

#[test]
fn a_guard_stares_then_walks_over_and_hunts_only_when_it_is_sure() {
    let mut host = yard();
    let (guard, player) = (host.guard(POST, Vec2::X), host.player(POST + at(950.0, 200.0)));
    host.seconds_until(1.0, |host| host.state(guard) == Suspicious);
    host.run(0.5);
    assert_eq!((host.position(guard), host.get::<Brain>(guard).target()), (POST, None));
    assert!(host.get::<Body>(guard).facing.abs_diff_eq(at(950.0, 200.0).normalize(), 0.001));
    host.seconds_until(2.0, |host| host.state(guard) == Pursue);
    assert_eq!(
        story(&mut host),
        [(Suspicious, Reason::SawPlayer), (Investigate, Reason::Curious), (Pursue, Reason::SawPlayer)]
    );
    assert_eq!(host.awareness(guard, player), Some((1.0, Sense::Sight)));
}

#[test]
fn a_glimpse_drains_away_and_the_guard_never_leaves_its_post() {
    let mut host = yard();
    let (guard, player) = (host.guard(POST, Vec2::X), host.player(POST + at(950.0, 0.0)));
    host.seconds_until(1.0, |host| host.state(guard) == Suspicious);
    host.place(player, at(50.0, 50.0));
    let (before, _) = host.awareness(guard, player).unwrap();
    host.run(1.0);
    assert!((before - host.awareness(guard, player).unwrap().0 - 1.0 / 8.0).abs() < 0.02);
    host.run(2.0);
    assert_eq!((host.state(guard), host.position(guard), host.awareness(guard, player)), (Wait, POST, None));
}

#[test]
fn a_noise_is_investigated_with_the_cone_and_then_the_guard_goes_back_and_is_keener() {
    let mut host = yard();
    // It stands well within the guard's sight, but behind its back all the way to the noise.
    let (guard, player) = (host.guard(POST, Vec2::Y), host.player(POST - at(600.0, 0.0)));
    host.run(0.2);
    make_noise(&mut host, POST + at(800.0, 0.0));
    host.seconds_until(8.0, |host| host.position(guard).x > POST.x + 740.0);
    host.place(player, at(50.0, 50.0));
    host.seconds_until(12.0, |host| host.state(guard) == Wait);
    assert_eq!(
        story(&mut host),
        [(Suspicious, Reason::HeardNoise), (Investigate, Reason::Curious), (Return, Reason::GaveUp)]
    );
    assert!(host.position(guard).distance(POST) < 30.0 && host.get::<Body>(guard).facing == Vec2::Y);
    let remarks: Vec<Remark> = host.heard::<Callout>().iter().map(|callout| callout.remark).collect();
    assert_eq!(remarks, [Remark::Heard, Remark::GaveUp]);

    let ahead = host.position(guard) + at(0.0, 995.0);
    host.place(player, ahead);
    assert!(host.seconds_until(2.0, |host| host.state(guard) == Pursue) < 1.1);
}

#[test]
fn a_guard_on_a_beat_goes_back_to_it() {
    let mut host = yard();
    let guard = host.enemy_with("guard", POST, Order::beat([POST, POST + at(0.0, 500.0)]));
    host.run(0.5);
    make_noise(&mut host, POST + at(600.0, 0.0));
    host.run(12.0);
    assert_eq!(story(&mut host).last(), Some(&(Beat, Reason::Resumed)));
    assert!((host.position(guard).x - POST.x).abs() < 50.0);
}

#[test]
fn standing_is_silent_and_steps_carry_with_their_speed() {
    for (speed, gap, is_heard) in
        [(0.0, 80.0, false), (100.0, 150.0, false), (400.0, 350.0, true), (400.0, 450.0, false), (800.0, 700.0, true)]
    {
        let mut host = yard();
        let (guard, player) =
            (host.guard(POST, Vec2::X), walker(&mut host, POST - at(gap, 0.1 * speed), at(0.0, speed)));
        host.run(0.2);
        assert_eq!(
            host.awareness(guard, player).map(|(_, sense)| sense),
            is_heard.then_some(Sense::Sound),
            "{speed} {gap}"
        );
    }
}

#[test]
fn a_still_target_that_touches_a_guards_back_is_felt() {
    let mut host = yard();
    let (guard, player) = (host.guard(POST, Vec2::X), host.player(POST - at(45.0, 0.0)));
    host.run(0.1);
    assert_eq!(host.get::<Brain>(guard).target(), Some(player));
}

#[test]
fn walls_and_shut_doors_muffle_noises_and_calls() {
    for (between, muffle, is_heard) in
        [('.', 0.0, true), ('#', 1.0, true), ('#', 0.5, false), ('+', 0.5, false), ('/', 0.5, true)]
    {
        let corridor = || {
            let mut host = Host::on(Grid::parse(&format!("..{between}.......")).unwrap()).with_guards();
            host.tune("guard", |kind| kind.muffle = muffle);
            let guard = host.guard(at(50.0, 50.0), Vec2::NEG_X);
            (host, guard)
        };
        let (mut host, guard) = corridor();
        host.world().resource_mut::<Noises>().make(at(350.0, 50.0), 1.0);
        host.run(0.1);
        assert_eq!(host.state(guard) == Suspicious, is_heard, "a noise behind {between}");

        let (mut host, guard) = corridor();
        host.spawn("hound", at(400.0, 50.0), |new| new.facing(Vec2::X));
        host.player(at(950.0, 50.0));
        host.run(0.1);
        assert_eq!(host.state(guard) == Pursue, is_heard, "a call behind {between}");
    }
}

#[test]
fn tall_grass_hides_from_all_but_the_near_and_hides_nothing_behind_it() {
    for (row, x, is_seen) in [(".....\"", 550.0, false), (".\"....", 150.0, true), ("..\"\"\".", 550.0, true)] {
        for kind in ["guard", "hound"] {
            let mut host = Host::on(Grid::parse(row).unwrap()).with_guards();
            host.tune(kind, |kind| kind.hearing = 0.0);
            let (enemy, player) =
                (host.spawn(kind, at(50.0, 50.0), |new| new.facing(Vec2::X)), host.player(at(x, 50.0)));
            host.run(0.1);
            assert_eq!(host.awareness(enemy, player).is_some(), is_seen, "{kind} on {row}");
        }
    }
}

#[test]
fn a_hit_raises_the_alarm_and_allies_come_too() {
    let mut host = yard();
    let [victim, ally, far] = [0.0, 300.0, 900.0].map(|y| host.guard(POST + at(0.0, y), Vec2::X));
    host.run(0.1);
    host.command(|commands| _ = commands.entity(victim).hit_from(at(550.0, 1550.0)));
    host.run(0.1);
    assert_eq!(story(&mut host), [(Search, Reason::WasHit), (Search, Reason::Called)]);
    host.run(4.0);
    assert!([victim, ally].iter().all(|&it| host.position(it).distance(at(550.0, 1550.0)) < 120.0));
    assert_eq!(host.state(far), Wait);
}

#[test]
fn an_ally_that_falls_in_view_raises_the_alarm_once_whether_or_not_it_is_despawned() {
    for despawns in [true, false] {
        let mut host = yard();
        let (victim, witness) = (host.guard(POST + at(700.0, 0.0), Vec2::X), host.guard(POST, Vec2::X));
        let (turned_away, hound) =
            (host.guard(POST + at(700.0, 600.0), Vec2::Y), host.spawn("hound", POST - at(0.0, 600.0), |new| new));
        host.run(0.1);
        host.world().get_mut::<Health>(victim).unwrap().current = 0.0;
        if despawns {
            host.world().despawn(victim);
        }
        host.run(20.0);
        let alarmed: Vec<_> =
            host.heard::<StateChanged>().iter().filter(|it| it.to == Search).map(|it| (it.entity, it.reason)).collect();
        assert_eq!(alarmed, [(witness, Reason::SawFallen)], "not {turned_away} or {hound}");
    }
}

#[test]
fn a_body_is_found_later_but_not_an_enemys_or_one_that_was_only_withdrawn() {
    for (side, health, is_found) in
        [(Faction::HORDE, 0.0, true), (Faction::PLAYER, 0.0, false), (Faction::HORDE, 5.0, false)]
    {
        let mut host = yard();
        let victim = host.enemy_with("guard", at(2850.0, 1550.0), side);
        host.world().get_mut::<Health>(victim).unwrap().current = health;
        host.world().despawn(victim);
        host.enemy_with("guard", at(150.0, 1550.0), Order::go_to(at(2500.0, 1550.0)));
        host.run(8.0);
        assert_eq!(story(&mut host).contains(&(Search, Reason::SawFallen)), is_found);
    }
}

#[test]
fn a_crowd_that_hears_one_noise_says_so_once() {
    let mut host = yard();
    (0..40).for_each(|index| _ = host.guard(POST + at(50.0 * (index % 8) as f32, 50.0 * (index / 8) as f32), Vec2::X));
    make_noise(&mut host, POST - at(700.0, 0.0));
    host.run(0.5);
    assert_eq!(story(&mut host).len(), 40);
    assert_eq!(host.heard::<Callout>().iter().map(Callout::line).collect::<Vec<_>>(), ["What was that?"]);
}
