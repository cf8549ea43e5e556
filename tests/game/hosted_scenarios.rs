//! A host's own code inside a `Scenario`.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

use crate::support::*;

const ARMED: &str = "waves.enabled = false\nplayer.at = [250, 250]\n";

#[test]
fn a_scene_may_name_the_hosts_styles_and_actions_and_they_count_from_tick_zero() {
    fn plugin(app: &mut App) {
        app.add_style("north", Style::new(|chase, _: &mut ()| Aim::Toward(chase.position + Vec2::Y * 100.0)));
        app.add_idle_action("nap", 0.0, |_, _: &mut ()| IdleStep::Stand);
        app.add_decision("coward", |situation, _: &mut ()| (situation.kind == "wolf").then_some(Verdict::Flee));
    }
    let cast = hunter("north", 300.0, at(50.0, 50.0))
        + &place("sleeper", 1, at(1950.0, 50.0), false)
        + &place("wolf", 1, at(950.0, 950.0), true);
    let scene = format!("{HARMLESS}kinds.sleeper = {{ sight = 0, idle.nap = 1e9 }}\n{cast}");
    let mut game = TestGame { app: Scenario::with(plugin).on_grid(open_floor(20, 20), &scene).unwrap() };
    game.run_seconds(1.0);
    assert_eq!(game.enemy().position, at(50.0, 350.0));
    assert_eq!(
        game.each::<Brain>()[1..].iter().map(Brain::state).collect::<Vec<_>>(),
        [EnemyState::IdleAction, EnemyState::Flee]
    );
    assert!(Scenario::on_grid(open_floor(20, 20), &scene).is_err());
}

#[test]
fn an_enemy_that_a_host_spawns_is_counted_and_can_be_killed() {
    let mut game = TestGame::with_settings(open_floor(9, 5), ARMED);
    game.app.world_mut().commands().spawn_enemy("shambler", at(750.0, 250.0));
    game.app.world_mut().flush();
    game.tick();
    assert_eq!(game.status().enemies, 1);
    game.run_seconds(2.0);
    assert_eq!((game.status().enemies, game.status().kills), (0, 1));
}

#[test]
fn a_copy_of_a_kind_hits_as_hard_as_the_original() {
    let mut game = TestGame::with_settings(open_floor(9, 5), &format!("{ARMED}player.armed = false"));
    let mut kinds = game.app.world_mut().resource_mut::<Kinds>();
    let brute = kinds.get_mut("brute").unwrap().clone();
    kinds.define("twin", brute);
    game.app.world_mut().commands().spawn_enemy("twin", at(290.0, 250.0));
    game.run_seconds(0.2);
    assert_eq!(game.of_player::<Health>().current, 80.0);
}

#[test]
fn an_ally_is_not_shot_does_not_bite_the_player_and_kills_the_horde() {
    let cast = place("pet", 1, at(250.0, 250.0), false) + &place("shambler", 1, at(1950.0, 250.0), false);
    let pet = "kinds.pet = { faction = 'player', sight = 3000, view_angle = 360, health = 100 }";
    let mut game = TestGame::with_settings(open_floor(20, 5), &format!("{ARMED}{pet}\n{cast}"));
    game.run_seconds(8.0);
    assert_eq!((game.status().kills, game.status().enemies, game.of_player::<Health>().current), (1, 1, 100.0));
    assert!(game.each::<Health>()[0].current >= 90.0);
}

#[test]
fn a_second_player_is_hunted_and_the_game_goes_on_for_its_own() {
    let mut game = TestGame::new(open_floor(30, 5), at(50.0, 250.0), &place("hound", 1, at(2450.0, 250.0), false));
    let second = game.app.world_mut().spawn((Player, Body::new(at(2750.0, 250.0), 20.0), Health::full(1.0))).id();
    game.run_seconds(2.0);
    assert_eq!((game.state(), game.each::<Brain>()[0].target()), (EnemyState::Attack, Some(second)));
}

#[test]
fn a_scene_gives_orders_and_a_facing() {
    let cast = "[[place]]\nkind = 'probe'\nat = [50, 50]\nfacing = 90\n[[place]]\nkind = 'probe'\nat = [50, 250]\ngo_to = [950, 250]\n\
                [[place]]\nkind = 'probe'\nat = [50, 450]\nbeat = [[350, 450], [50, 450]]";
    let mut game = TestGame::new(open_floor(20, 5), at(1950.0, 50.0), &format!("kinds.probe.sight = 0\n{cast}"));
    assert!(game.enemy().facing.abs_diff_eq(Vec2::Y, 1e-6));
    game.run_seconds(1.0);
    assert_eq!(
        game.each::<Brain>()[1..].iter().map(Brain::state).collect::<Vec<_>>(),
        [EnemyState::GoTo, EnemyState::Beat]
    );
}

/// A host's systems may be left in any order, so the app itself does not refuse that.
#[test]
fn our_own_rules_have_only_one_order() {
    let mut app = Scenario::parse("").unwrap().into_app();
    app.edit_schedule(SimTick, |schedule| {
        schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
        // A change makes the schedule build again.
        schedule.add_systems((|| {}).before(SimStage::Prepare));
    });
    app.world_mut()
        .schedule_scope(SimTick, |world, schedule| schedule.initialize(world))
        .unwrap_or_else(|error| panic!("{error}"));
}
