//! Saving the AI, and going on from the save.

use std::{env, fs, process::Command};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::host::*;

/// Never made again: they prove that each format still opens.
const FORMAT_1: &str = include_str!("../../samples/saved-ai-v1.json");
const FORMAT_2: &str = include_str!("../../samples/saved-ai-v2.json");

#[derive(Component, Clone, Serialize, Deserialize)]
struct Bounty(u32);

fn circle_players(mut players: Query<(&SimId, &mut Transform), With<Player>>, clock: Res<SimClock>) {
    for (id, mut transform) in &mut players {
        let centre = if id.get().is_multiple_of(2) { at(950.0, 950.0) } else { at(4550.0, 3350.0) };
        transform.translation = (centre + Vec2::from_angle(clock.seconds()) * 250.0).extend(3.0);
    }
}

/// The host's code, and none of its state.
fn fresh_host() -> Host {
    let mut host = Host::on(open_floor(1, 1));
    let stagger = |chase: &Chase, asked: &mut u32| {
        *asked += 1;
        if *asked % 20 < 5 { Aim::Stay } else { Aim::GoTo(chase.prey_position) }
    };
    let roam = |idler: &mut Idler, goal: &mut Option<Vec2>| {
        *goal = goal.filter(|_| idler.seconds > 0.0).or_else(|| idler.random_point(500.0));
        goal.filter(|_| !idler.has_arrived).map_or(IdleStep::Done, IdleStep::WalkTo)
    };
    let moody = |situation: &Situation, looks: &mut u32| {
        *looks += 1;
        (situation.kind == "crab" && *looks % 30 < 10).then_some(Verdict::Ignore)
    };
    host.app.add_style("stagger", Style::new(stagger)).add_idle_action("roam", 5.0, roam).add_decision("moody", moody);
    host.app.track_component::<Bounty>("bounty").add_systems(SimTick, circle_players.in_set(SimStage::Finish));
    host
}

/// A bit of everything, with enough corners that searches are left half done.
pub fn busy_host() -> Host {
    let mut host = fresh_host();
    host.app.insert_resource(Grid::from_fn(60, 45, |x, y| {
        x % 3 == 1 && y % 3 == 1 && x.abs_diff(9).max(y.abs_diff(9)) > 3
    }));
    host.define("drunk", |kind| (kind.pursuit, kind.sight) = ("stagger".into(), f32::INFINITY));
    let [first, _] = [at(950.0, 950.0), at(4550.0, 3350.0)].map(|place| host.player(place));
    host.world().spawn((
        Target::with_radius(50.0),
        Health::full(f32::INFINITY),
        Transform::from_xyz(3050.0, 250.0, 0.0),
    ));
    let cart = host.world().spawn(Transform::from_xyz(250.0, 4250.0, 0.0)).id();
    let kinds = ["drunk", "seer", "wolf", "bat", "sentry", "thief", "crab", "spitter"];
    for (index, kind) in (0_u16..).zip(kinds.repeat(2)) {
        let place = at(50.0 + 300.0 * f32::from(index), 2050.0);
        _ = if index < 8 { host.hunter(kind, place) } else { host.enemy_with(kind, place, Bounty(index.into())) };
    }
    for row in 0..30_u16 {
        let y = 50.0 + 140.0 * f32::from(row);
        host.enemy_with("hound", at(50.0, y), Order::beat([at(5950.0, 4450.0 - y), at(50.0, y)]).ignoring_targets());
    }
    host.define("ram", |kind| (kind.radius, kind.doors, kind.breaks_walls) = (70.0, AtDoors::Batter, true));
    host.tune("ram", |kind| (kind.turn_rate, kind.acceleration) = (Some(120.0), Some(300.0)));
    host.hunter("ram", at(2100.0, 900.0));
    for column in 0..9_u16 {
        host.enemy_with("brute", at(350.0 + 600.0 * f32::from(column), 4450.0), Order::go_to(at(5650.0, 250.0)));
    }
    host.enemy_with("hound", at(650.0, 950.0), (Faction::PLAYER, Order::follow(first)));
    host.enemy_with("crab", at(2050.0, 4250.0), Order::follow(cart));
    host
}

fn disturb(host: &mut Host, id: u32) {
    let world = host.world();
    let enemy = world.query::<(Entity, &SimId)>().iter(world).find(|(_, own)| own.get() == id).unwrap().0;
    host.command(|commands| _ = commands.entity(enemy).stun(0.3).push(Vec2::X * 150.0));
    host.world().resource_mut::<Noises>().make(at(3050.0, 2250.0), 4.0);
}

pub fn checksums(host: &mut Host, ticks: u32) -> Vec<u64> {
    (0..ticks).map(|tick| next_checksum(host, tick)).collect()
}

pub fn next_checksum(host: &mut Host, tick: u32) -> u64 {
    if tick == 20 {
        host.hunter("mantis", at(50.0, 50.0));
    }
    if tick % 9 == 3 {
        let turn = host.world().resource::<SimClock>().tick as usize;
        let kind = [CellKind::Door, CellKind::Mud, CellKind::Floor, CellKind::WeakWall, CellKind::OpenDoor][turn % 5];
        host.world().resource_mut::<Grid>().set(IVec2::new(20 + turn as i32 % 7, 6 + turn as i32 % 19), kind);
    }
    host.tick();
    checksum(host.world())
}

fn save(host: &mut Host) -> String {
    serde_json::to_string(&SavedAi::take(host.world()).unwrap()).unwrap()
}

fn load(host: &mut Host, text: &str) -> Result<(), InputError> {
    serde_json::from_str::<SavedAi>(text).unwrap().load(host.world())
}

#[test]
fn play_goes_on_from_any_tick_with_the_same_checksums() {
    let (mut original, mut reused) = (busy_host(), fresh_host());
    for round in 0..6 {
        disturb(&mut original, 1 + round);
        let (text, mut fresh) = (save(&mut original), fresh_host());
        let expected = checksums(&mut original, if round < 2 { 5 } else { 37 });
        for host in [&mut fresh, &mut reused] {
            load(host, &text).unwrap();
            assert!(save(host) == text, "round {round}");
            assert_eq!(checksums(host, expected.len() as u32), expected, "round {round}");
        }
    }
}

#[test]
fn another_process_goes_on_with_the_same_checksum() {
    const SAVE: &str = "SAVE_TO_LOAD";
    if let Some(path) = env::var_os(SAVE) {
        let mut host = fresh_host();
        load(&mut host, &fs::read_to_string(&path).unwrap()).unwrap();
        return fs::write(path, format!("{:?}", checksums(&mut host, 60))).unwrap();
    }
    let (mut host, file) = (busy_host(), tempfile::NamedTempFile::new().unwrap());
    host.run(1.1);
    fs::write(&file, save(&mut host)).unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    assert!(child.arg("another_process_goes_on").env(SAVE, file.path()).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(file).unwrap(), format!("{:?}", checksums(&mut host, 60)));
}

#[test]
fn a_load_keeps_the_hosts_player_and_replaces_its_enemies() {
    let set_up = || {
        let mut host = Host::on(open_floor(20, 3));
        let cast = (host.player(at(950.0, 150.0)), host.hunter("hound", at(50.0, 150.0)));
        (host, cast)
    };
    let ((mut first, (player, _)), (mut second, (kept, replaced))) = (set_up(), set_up());
    first.tick();
    first.place(player, at(1850.0, 50.0));
    first.run(1.0);
    load(&mut second, &save(&mut first)).unwrap();
    assert_eq!(second.position(kept), at(1850.0, 50.0));
    let world = second.world();
    assert!(world.get_entity(replaced).is_err());
    assert_eq!(world.query::<&Brain>().iter(world).map(Brain::target).collect::<Vec<_>>(), [Some(kept)]);
}

#[test]
fn a_save_survives_binary_formats_and_toml() {
    let saved = SavedAi::take(busy_host().world()).unwrap();
    assert!(postcard::from_bytes::<SavedAi>(&postcard::to_stdvec(&saved).unwrap()).unwrap() == saved);
    assert!(toml::Value::try_from(&saved).unwrap().try_into::<SavedAi>().unwrap() == saved);
}

#[test]
fn a_damaged_newer_or_foreign_save_is_refused_and_changes_nothing() {
    let text = save(&mut busy_host());
    let changed = |change: fn(&mut Value)| {
        let mut tree = serde_json::from_str(&text).unwrap();
        change(&mut tree);
        tree.to_string()
    };
    let mut host = Host::on(open_floor(9, 9));
    host.enemy("hound", at(50.0, 50.0));
    let before = checksum(host.world());
    for (text, expected) in [
        (changed(|tree| tree["entries"]["enemy"] = "kA==".into()), "the saved AI: is damaged"),
        (changed(|tree| tree["version"] = 99.into()), "the saved AI: is in format 99"),
        (text.clone(), "the saved AI: `host/bounty`: is not tracked"),
    ] {
        let message = load(&mut host, &text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
        assert_eq!(checksum(host.world()), before);
    }
}

#[test]
fn a_format_1_save_opens_whole() {
    let mut host = Host::on(open_floor(1, 1));
    load(&mut host, FORMAT_1).unwrap();
    let world = host.world();
    let mut enemies: Vec<_> = world.query::<(&SimId, Entity, &Enemy, &Brain)>().iter(world).collect();
    enemies.sort_by_key(|(id, ..)| **id);
    let cast: Vec<_> =
        enemies.iter().map(|(_, _, enemy, brain)| (enemy.kind(world.resource()), brain.state())).collect();
    assert_eq!(cast, [("hound", EnemyState::Pursue), ("sentry", EnemyState::Beat), ("crab", EnemyState::Stunned)]);
    let hound = enemies[0].1;
    assert_eq!((world.resource::<SimClock>().tick, world.resource::<Grid>().width()), (25, 20));
    assert!(host.run_until(8.0, |host| host.state(hound) == EnemyState::Attack));
    assert!(!host.heard::<Arrived>().is_empty());
}

#[test]
fn a_format_2_save_opens_whole() {
    let mut host = Host::on(open_floor(1, 1));
    load(&mut host, FORMAT_2).unwrap();
    let world = host.world();
    let asked = world.query_filtered::<Entity, With<MoveRequest>>().iter(world).next().unwrap();
    let statuses: Vec<_> = world.query::<&Walk>().iter(world).map(Walk::status).collect();
    assert_eq!(statuses, [MoveStatus::Moving; 2]);
    assert!(host.run_until(8.0, |host| host.get::<Walk>(asked).status() == MoveStatus::Arrived));
    assert!(host.position(asked).distance(at(1850.0, 50.0)) <= 1.0);
}
