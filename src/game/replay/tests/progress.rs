//! Upgrades, loot and the boss, which the public interface does not show.

use bevy::prelude::*;

use crate::{
    ai::{
        sim::{Health, Player},
        world::Grid,
    },
    game::{replay::Scenario, rules::*},
};

fn start(settings: &str) -> App {
    let settings = format!("waves.enabled = false\nplayer.at = [550, 550]\n{settings}");
    Scenario::on_grid(Grid::from_fn(20, 11, |_, _| false), &settings).unwrap().into_app()
}

fn run(app: &mut App, ticks: u32) {
    (0..ticks).for_each(|_| app.update());
}

fn pick(app: &mut App, card: u8) {
    app.world_mut().resource_mut::<PlayerInput>().pick = Some(card);
    app.update();
}

fn cards(app: &App) -> &[Reward] {
    &app.world().resource::<Offers>().cards
}

#[test]
fn levels_gained_at_once_queue_their_picks() {
    let mut app = start("");
    // The first three levels cost 5, 10 and 16.
    app.world_mut().resource_mut::<Drops>().add(DropKind::Experience, Vec2::splat(550.0), 32);
    run(&mut app, 10);
    assert_eq!((app.world().resource::<RunStatus>().level(), app.world().resource::<RunStatus>().experience), (4, 1));
    for _ in 0..3 {
        let [a, b, c] = cards(&app) else { panic!("three cards are on offer") };
        assert!(a != b && b != c && a != c);
        pick(&mut app, 2);
    }
    let build = app.world().resource::<Build>();
    assert_eq!(build.weapons.iter().chain(&build.upgrades).map(|held| held.rank).sum::<u32>(), 2 + 3);
    assert!(cards(&app).is_empty());
}

#[test]
fn picking_for_ever_evolves_four_weapons_and_ends_in_rations() {
    let mut app = start("player.upgrade_slots = 10\nweapons.hex-dart.weight = 0\nweapons.night-knife.weight = 0");
    app.world_mut().resource_mut::<Offers>().owed = 200;
    for _ in 0..100 {
        let world = app.world();
        assert!(
            cards(&app)
                .iter()
                .map(|reward| Card::of(reward, world.resource(), world.resource(), world.resource()))
                .all(|card| !card.changes.is_empty() && card.changes.iter().all(|[_, before, after]| before != after))
        );
        pick(&mut app, 0);
    }
    let (build, armory) = (app.world().resource::<Build>(), app.world().resource::<Armory>());
    assert_eq!(build.weapons.iter().filter(|held| armory.base_of(&held.name) != held.name).count(), 4);
    assert!(
        build.upgrades.len() == 10 + 3
            && build.upgrades.iter().all(|held| held.rank == armory.upgrades[&held.name].ranks)
    );
    assert_eq!(cards(&app), [Reward::Rations]);
    let card = |name: &str| Card::of(&Reward::Upgrade(name.into()), build, armory, app.world().resource());
    let mut made =
        build.weapons.iter().map(|held| armory.weapons[armory.base_of(&held.name)].evolves_with.as_ref().unwrap());
    assert!(made.all(|name| card(name).recipe.is_none()));
}

#[test]
fn picks_keep_to_the_slots_and_never_offer_a_locked_weapon() {
    let mut app = start("player.weapon_slots = 16");
    app.world_mut().resource_mut::<Offers>().owed = 200;
    (0..100).for_each(|_| pick(&mut app, 0));
    let build = app.world().resource::<Build>();
    assert_eq!((build.weapons.len(), build.upgrades.len()), (7, 6 + 3));
}

#[test]
fn a_thief_drops_a_chest_that_gives_a_pick() {
    let mut app = start(
        "stealth.unseen_picks = 0\nkinds.thief = { speed = 0, health = 1, experience = 0 }\nplace = [{ kind = 'thief', at = [600, 550] }]",
    );
    run(&mut app, 30);
    assert_eq!((app.world().resource::<RunStatus>().kills, app.world().resource::<Offers>().owed), (1, 1));
}

#[test]
fn the_boss_announces_a_slam_that_hurts_only_a_player_who_stays() {
    for (movement, health) in [(Vec2::ZERO, 72.0), (Vec2::Y, 100.0)] {
        let mut app = start("player.armed = false\nplace = [{ kind = 'warden', at = [1450, 550], alert = true }]");
        run(&mut app, 4);
        let using = app.world_mut().query::<&crate::ai::decisions::AbilityUse>().single(app.world());
        assert!(using.name() == "slam" && using.lands_at - using.began_at >= 60);
        app.world_mut().resource_mut::<PlayerInput>().movement = movement;
        run(&mut app, 70);
        let world = app.world_mut();
        assert_eq!(world.query_filtered::<&Health, With<Player>>().single(world).current, health);
    }
}

#[test]
fn something_new_is_announced_in_every_minute() {
    let waves = crate::game::settings::Settings::default().waves;
    let groups = waves.groups.values().map(|group| (group.from, &group.news));
    let news: Vec<_> = groups
        .chain(waves.events.values().map(|event| (event.at, &event.news)))
        .filter(|(_, news)| !news.is_empty())
        .collect();
    assert!((0..10).all(|minute| news.iter().any(|(at, _)| *at as u32 / 60 == minute)));
}
