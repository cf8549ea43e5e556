//! Cover, lines of fire and repositioning.

use super::host::*;

const PLAYER: Vec2 = Vec2::new(350.0, 1050.0);

/// An archer 7 m from the player, beside a pillar of 1 m by 2 m. There is another farther south.
fn archer_by_a_pillar(uses_cover: bool) -> (Host, Entity, Entity) {
    let mut host = Host::fighting(Grid::from_fn(24, 21, |x, y| x == 9 && matches!(y, 11 | 12 | 6 | 7))).with_archers();
    host.tune("archer", |kind| kind.cover = uses_cover);
    let player = host.player(PLAYER);
    let archer = host.spawn("archer", at(1050.0, 1000.0), |new| new);
    (host, player, archer)
}

#[test]
fn one_with_cover_is_hidden_half_of_the_time_and_fires_nearly_as_often() {
    let [(standing, _), (shots, hidden)] = [false, true].map(|uses_cover| {
        let ((mut host, player, archer), mut hidden) = (archer_by_a_pillar(uses_cover), 0.0);
        host.run_until(60.0, |host| {
            hidden += if host.sees(player, archer) { 0.0 } else { TICK / 60.0 };
            false
        });
        host.assert_no_faults();
        (host.landed().len() as f32, hidden)
    });
    assert!(standing >= 17.0 && shots >= 0.7 * standing && hidden >= 0.5, "{shots} of {standing}, {hidden}");
}

#[test]
fn cover_that_is_just_out_of_range_will_do() {
    let (mut host, player, archer) = archer_by_a_pillar(true);
    host.tune("archer", |kind| kind.range = 680.0);
    host.seconds_until(3.0, |host| !host.sees(player, archer));
    host.run(15.0);
    assert!(host.landed().len() >= 4);
}

#[test]
fn one_that_is_flanked_finds_other_cover() {
    let (mut host, player, archer) = archer_by_a_pillar(true);
    host.seconds_until(3.0, |host| !host.sees(player, archer) && host.get::<Body>(archer).velocity == Vec2::ZERO);
    host.place(player, at(1550.0, 1550.0));
    assert!(host.sees(player, archer));
    host.seconds_until(2.5, |host| !host.sees(player, archer));
}

#[test]
fn a_file_fans_out_and_no_shot_passes_through_an_ally() {
    let mut host = Host::fighting(open_floor(24, 21)).with_archers();
    host.player(PLAYER);
    let file = [950.0, 1040.0, 1130.0].map(|x| host.hunter("archer", at(x, 1050.0)));
    let mut shots = Vec::new();
    host.run_until(30.0, |host| {
        for shooter in host.landed() {
            let from = host.position(shooter);
            for ally in file.into_iter().filter(|&it| it != shooter).map(|it| host.position(it) - from) {
                let way = (PLAYER - from).normalize();
                assert!(ally.dot(way) < 0.0 || ally.perp_dot(way).abs() > 20.0);
            }
            shots.push(shooter);
        }
        false
    });
    assert!(file.iter().all(|archer| shots.iter().filter(|&it| it == archer).count() >= 8), "{shots:?}");
    host.assert_no_faults();
}

#[test]
fn a_sniper_never_fires_twice_from_one_place() {
    let mut host = Host::fighting(open_floor(24, 21)).with_archers();
    host.tune("archer", |kind| {
        let mut moves = Ability::default();
        (moves.action, moves.windup, moves.cooldown) = (AbilityAction::Reposition, 0.0, Some(3.4));
        kind.abilities.insert("move".into(), moves);
    });
    host.player(PLAYER);
    host.hunter("archer", at(1050.0, 1050.0));
    host.run(30.0);
    let events = host.heard::<AbilityEvent>().into_iter();
    let spots: Vec<_> =
        events.filter(|it| it.phase == AbilityPhase::Landed && it.name == "shot").map(|it| it.at).collect();
    assert!(spots.len() >= 7 && spots.windows(2).all(|pair| pair[0].distance(pair[1]) > 250.0), "{spots:?}");
    host.assert_no_faults();
}

#[test]
fn one_that_a_decision_sends_to_cover_and_back_keeps_its_target_and_its_rate_of_fire() {
    let (mut host, player, archer) = archer_by_a_pillar(false);
    host.app.add_decision("peek", |it, _: &mut ()| {
        let is_out = it.world.resource::<SimClock>().seconds() % 4.0 < 2.0;
        Some(Verdict::MoveTo(if is_out { at(1050.0, 1000.0) } else { at(1050.0, 1220.0) }))
    });
    host.run(0.2);
    let mut has_hidden = false;
    host.run_until(24.0, |host| {
        has_hidden |= !host.sees(player, archer);
        assert!(host.get::<Brain>(archer).target() == Some(player) && host.state(archer).is_aware());
        false
    });
    assert!(has_hidden && host.landed().len() >= 6);
}

#[test]
fn a_decision_turns_a_fighter_that_goes_on_fighting() {
    let (mut host, player, archer) = archer_by_a_pillar(false);
    host.app.add_decision("look north", |it, _: &mut ()| Some(Verdict::Face(it.position + Vec2::Y * 100.0)));
    host.run(2.0);
    assert!(host.get::<Body>(archer).facing.y > 0.99 && host.is_attacking(archer, player));
    assert_eq!(host.landed(), [archer]);
}

#[derive(Component)]
struct Silenced;

#[test]
fn a_veto_holds_an_ability_for_as_long_as_it_stands() {
    let (mut host, _, archer) = archer_by_a_pillar(false);
    host.app.add_ability_veto("silence", |it| it.name == "shot" && it.world.get::<Silenced>(it.enemy).is_some());
    host.world().entity_mut(archer).insert(Silenced);
    host.run(5.0);
    assert_eq!(host.landed(), []);
    host.world().entity_mut(archer).remove::<Silenced>();
    host.run(0.6);
    assert_eq!(host.landed(), [archer]);
}

#[derive(Component)]
struct Post(Vec2);

#[test]
fn a_style_reads_the_hosts_components_and_steers_within_range() {
    let (mut host, player, archer) = archer_by_a_pillar(false);
    let to_post =
        |chase: &Chase, _: &mut ()| chase.get(chase.around.entity()).map_or(Aim::Stay, |Post(at)| Aim::GoTo(*at));
    host.app.add_style("post", Style::new(to_post));
    host.tune("archer", |kind| kind.pursuit = "post".into());
    host.world().entity_mut(archer).insert(Post(at(650.0, 950.0)));
    host.run(3.0);
    assert!(host.position(archer).distance(at(650.0, 950.0)) < 15.0 && host.is_attacking(archer, player));
}
