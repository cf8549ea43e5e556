//! Upgrades that change a rule, and the heroes' traits.

use crate::support::*;

const PLAYER: Vec2 = Vec2::new(550.0, 550.0);

/// A player with no weapon but those in `more`, and a `dummy` that neither moves nor senses at each x.
fn with_trick(name: &str, dummies: &[f32], more: &str) -> TestGame {
    let mut grid = open_floor(30, 11);
    grid.set(IVec2::new(5, 6), CellKind::OpenDoor);
    let dummies: String = dummies.iter().map(|&x| place("dummy", 1, at(x, 550.0), false)).collect();
    let upgrades = if name.is_empty() { String::new() } else { format!("{name} = 1") };
    let weapons = if more.contains("weapons.crossbow") { "crossbow = 1" } else { "" };
    let scene = format!(
        "waves.enabled = false\nplayer.at = {PLAYER}\nmoment.upgrades = {{ {upgrades} }}\nmoment.weapons = {{ {weapons} }}\n\
         kinds.dummy = {{ speed = 0, sight = 0, hearing = 0, health = 1000, damage = 0, mass = 1000 }}\n{more}\n{dummies}"
    );
    TestGame::with_settings(grid, &scene)
}

fn losses(game: &mut TestGame) -> Vec<f32> {
    game.each::<Health>().iter().map(|health| health.max - health.current).collect()
}

const ONE_BOLT: &str = "weapons.crossbow = { damage = 400, cooldown = 60, pierce = 0 }";
const WEAK_BOLT: &str = "weapons.crossbow = { damage = 10, cooldown = 60, pierce = 0 }";

#[test]
fn an_ambush_leaps_once_for_each_rank() {
    for (trick, kills) in [("", 1), ("chain-ambush", 2)] {
        let mut game = with_trick(trick, &[950.0, 1250.0, 1550.0], ONE_BOLT);
        game.run_seconds(1.0);
        assert_eq!(game.status().kills, kills);
    }
}

#[test]
fn a_lure_explodes_as_it_stops_ringing() {
    let mut game = with_trick("powder-bell", &[1550.0, 2550.0], "");
    game.input().lure = true;
    game.run_seconds(5.9);
    assert_eq!(losses(&mut game), [0.0; 2]);
    game.run_seconds(0.2);
    assert_eq!(losses(&mut game), [3.0 * 25.0, 0.0]);
}

#[test]
fn a_lure_flies_over_a_pit_and_the_mystics_stuns() {
    let mut game = with_trick("", &[1650.0], "player.loadout = 'mystic'");
    (0..11).for_each(|y| _ = game.app.world_mut().resource_mut::<Grid>().set(IVec2::new(8, y), CellKind::Pit));
    game.input().lure = true;
    assert!(game.run_until(2.0, |game| game.state() == EnemyState::Stunned).is_some());
}

#[test]
fn a_dash_leaves_smoke_that_clears() {
    let mut game = with_trick("smoke-step", &[], "");
    let is_clear = |game: &TestGame| game.app.world().resource::<Grid>().sees(at(150.0, 550.0), at(950.0, 550.0));
    game.input().dash = true;
    game.run_seconds(2.4);
    assert!(!is_clear(&game));
    game.run_seconds(0.2);
    assert!(is_clear(&game));
}

#[test]
fn a_door_that_the_player_shuts_explodes_when_another_opens_it() {
    for (is_opened_by_player, lost) in [(true, 0.0), (false, 3.0 * 40.0)] {
        let mut game = with_trick("door-trap", &[750.0], "");
        game.input().door = true;
        game.run_seconds(0.5);
        match is_opened_by_player {
            true => game.input().door = true,
            false => _ = game.app.world_mut().resource_mut::<Grid>().set(IVec2::new(5, 6), CellKind::OpenDoor),
        }
        game.run_seconds(0.5);
        assert_eq!(losses(&mut game), [lost]);
    }
}

#[test]
fn a_dart_flies_only_while_the_player_sneaks() {
    let mut game = with_trick("sleep-dart", &[], &place("dummy", 1, at(950.0, 550.0), true));
    game.run_seconds(1.0);
    assert_eq!(game.state(), EnemyState::Pursue);
    game.input().sneak = true;
    game.run_seconds(0.2);
    assert_eq!(game.state(), EnemyState::Stunned);
}

#[test]
fn a_dash_strikes_only_those_in_its_way() {
    let mut game = with_trick("ram-dash", &[250.0, 750.0, 1250.0], "");
    game.input().dash = true;
    game.run_seconds(0.5);
    assert_eq!(losses(&mut game), [0.0, 3.0 * 15.0, 0.0]);
}

#[test]
fn a_blow_on_the_player_is_answered() {
    let biter = format!("kinds.biter = {{ health = 1000, damage = 1 }}\n{}", place("biter", 1, at(750.0, 550.0), true));
    let mut game = with_trick("spite-mail", &[], &biter);
    game.run_until(3.0, |game| game.of_player::<Health>().current < 100.0).unwrap();
    assert_eq!(losses(&mut game), [12.0]);
}

#[test]
fn a_slayer_hurts_an_elite_more_and_the_gunner_one_who_is_near() {
    let elite = format!("{WEAK_BOLT}\n[[place]]\nkind = 'dummy'\nat = [950, 550]\nelite = true");
    let gunner = format!("{WEAK_BOLT}\nplayer.loadout = 'gunner'");
    for (trick, dummies, more, lost) in [
        ("giant-slayer", &[][..], elite.as_str(), 45.0),
        ("giant-slayer", &[950.0], WEAK_BOLT, 30.0),
        ("", &[750.0], &gunner, 39.0),
        ("", &[950.0], &gunner, 30.0),
    ] {
        let mut game = with_trick(trick, dummies, more);
        game.run_seconds(1.0);
        assert!((losses(&mut game)[0] - lost).abs() < 0.01, "{trick} {more}");
    }
}

#[test]
fn a_kill_by_ambush_readies_the_rangers_dash() {
    for (hero, dashes) in [("ranger", 2.0), ("mystic", 1.0)] {
        let mut game = with_trick("", &[1650.0], &format!("{ONE_BOLT}\nplayer.loadout = '{hero}'"));
        for _ in 0..2 {
            game.input().dash = true;
            game.run_seconds(1.0);
        }
        assert_eq!(((game.player().position.x - PLAYER.x) / 320.0).round(), dashes);
    }
}

/// One that sees the player from 8 m, all round, and does nothing.
const WATCHER: &str = "kinds.eye = { speed = 0, sight = 900, view_angle = 360, hearing = 0, health = 1e6 }\n\
    [[place]]\nkind = 'eye'\nat = [1350, 550]";

#[test]
fn wounds_close_only_while_the_player_is_hidden() {
    for (watcher, health) in [("", 54.0), (WATCHER, 50.0)] {
        let mut game = with_trick("deep-breath", &[], &format!("moment.health = 50\n{watcher}"));
        game.run_seconds(10.0);
        assert!((game.of_player::<Health>().current - health).abs() < 0.2);
    }
}

#[test]
fn a_cloak_shortens_their_sight_while_the_player_sneaks() {
    let mut game = with_trick("night-cloak", &[], WATCHER);
    game.teleport(at(150.0, 550.0));
    game.input().sneak = true;
    game.run_seconds(0.1);
    assert_eq!(game.of_player::<Conspicuous>().to_eye, 0.75);
    game.input().sneak = false;
    game.run_seconds(0.1);
    assert_eq!(game.of_player::<Conspicuous>().to_eye, 1.0);
}

#[test]
fn fury_quickens_weapons_while_the_player_is_seen() {
    let [calm, furious] = ["", "battle-fury"].map(|trick| {
        let more =
            format!("upgrades.battle-fury.per_rank = 1\nweapons.crossbow = {{ damage = 10, cooldown = 1, knockback = 0 }}\n{WATCHER}");
        let mut game = with_trick(trick, &[], &more);
        game.run_seconds(20.0);
        losses(&mut game)[0]
    });
    assert!((1.8..2.1).contains(&(furious / calm)), "{furious} against {calm}");
}

#[test]
fn a_trick_that_is_locked_or_has_no_slot_is_never_offered() {
    for (more, to_eye) in
        [("locked = false }", 0.75), ("locked = true }", 1.0), ("locked = false }\nplayer.trick_slots = 0", 1.0)]
    {
        let mut game =
            with_trick("", &[], &format!("moment.picks = 1\nupgrades.night-cloak = {{ weight = 1e9, {more}"));
        game.input().sneak = true;
        game.run_until(0.2, |game| game.input().pick.replace(0).is_some());
        assert_eq!(game.of_player::<Conspicuous>().to_eye, to_eye, "{more}");
    }
}

/// The player's health once they have killed a `prey` beside them, which is worth 3 of the 5 that a level takes.
fn health_after_a_kill(trick: &str, more: &str) -> Health {
    let prey = place("prey", 1, at(480.0, 550.0), false);
    let scene = format!(
        "{ONE_BOLT}\nkinds.prey = {{ speed = 0, sight = 0, hearing = 0, experience = 3 }}\n\
         upgrades.gift = {{ stat = 'health', per_rank = 50, weight = 1e9 }}\n{more}\n{prey}"
    );
    let mut game = with_trick(trick, &[], &scene);
    game.run_until(2.0, |game| game.input().pick.replace(0).is_some());
    *game.of_player::<Health>()
}

#[test]
fn an_ambush_pays_a_cutpurse_twice() {
    assert_eq!(["", "cut-purse"].map(|trick| health_after_a_kill(trick, "").max), [100.0, 150.0]);
}

#[test]
fn bloodlust_brings_hearts_only_while_the_player_is_seen() {
    let health = |seen_for| {
        let more =
            format!("upgrades.blood-lust.per_rank = 1000\nmoment.health = 50\nmoment.stealth.seen_for = {seen_for}");
        health_after_a_kill("blood-lust", &more).current
    };
    assert_eq!([health(0), health(9)], [50.0, 70.0]);
}

#[test]
fn an_icon_is_a_built_in_picture_or_a_file() {
    let error = |icon: &str| Scenario::parse(&format!("weapons.sling.icon = '{icon}'")).err().map(|it| it.to_string());
    assert_eq!([error("ballista"), error("sling.png")], [None, None]);
    assert!(error("balista").unwrap().contains("did you mean `ballista`"));
}
