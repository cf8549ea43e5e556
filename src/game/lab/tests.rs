//! The lab on the game's own runs.

use bevy::prelude::*;
use bevy_egui::egui;
use serde_json::json;

use super::{sections, tuning};
use crate::{
    ai::{
        lab::{self, AiLab, AiLabPlugin, Recorder, departed, idle_log::entries, tuning::Tally},
        locomotion::Body,
        sim::{SimId, checksum},
        world::{Enemy, Grid},
    },
    game::{
        replay::{Edit, Rewind, Scenario, Session, headless_app},
        view::{Pace, Viewpoint},
    },
};

fn with_lab(scenario: Scenario) -> App {
    let mut app = headless_app();
    app.add_plugins((AiLabPlugin::default(), sections::plugin)).init_resource::<Pace>().init_resource::<Viewpoint>();
    Session::start(app.world_mut(), scenario, Rewind::FromSnapshots);
    app
}

fn first_enemy(world: &mut World) -> (SimId, Vec2) {
    let mut enemies = world.query_filtered::<(&SimId, &Body), With<Enemy>>();
    enemies.iter(world).map(|(&id, body)| (id, body.position)).min_by_key(|(id, _)| *id).unwrap()
}

#[test]
fn looking_through_every_tab_changes_nothing() {
    let scenario = Scenario::parse("idle.wait = 33.3\nplace = [{ kind = 'seer', alert = true }]").unwrap();
    let (mut unwatched, mut watched) = (scenario.clone().into_app(), with_lab(scenario));
    let (seer, context) = (first_enemy(watched.world_mut()).0, egui::Context::default());
    watched.world_mut().resource_mut::<AiLab>().select(seer);
    context.memory_mut(|memory| memory.set_everything_is_visible(true));
    for tab in ["Run", "Inspect", "Tune", "Cost", "Level", "Learning"].repeat(2) {
        watched.update();
        unwatched.update();
        let world = watched.world_mut();
        world.resource_mut::<AiLab>().tab = tab;
        let _ = context.run(default(), |context| {
            lab::show(context, world);
            tuning::commit(context, world);
        });
    }
    assert!(!watched.world().resource::<Session>().tampered);
    assert_eq!(checksum(watched.world_mut()), checksum(unwatched.world_mut()));
}

#[test]
fn after_a_rewind_the_trail_ends_where_the_enemy_is() {
    let scene = "waves.enabled = false\nplayer = { at = [1550, 50], armed = false }\n\
                 place = [{ kind = 'hound', at = [50, 50], alert = true }]";
    let mut app = with_lab(Scenario::on_grid(Grid::from_fn(16, 1, |_, _| false), scene).unwrap());
    (0..120).for_each(|_| app.update());
    let world = app.world_mut();
    Session::seek(world, 60, u32::MAX);
    let (id, at) = first_enemy(world);
    let trail: Vec<Vec2> = world.resource::<Recorder>().past_of(id, 60).map(|(_, record)| record.at()).collect();
    assert!(trail.len() == 10 && trail[0].distance(at) < 3.0 && trail.is_sorted_by(|newer, older| newer.x > older.x));
}

#[test]
fn the_first_five_outlive_their_enemy_and_go_with_its_branch() {
    let scene = "waves.enabled = false\nplayer = { at = [50, 50], armed = false }\nidle.short_patrol = 0\n\
                     kinds.mole = { sight = 0, hearing = 0, health = 1 }\nplace = [{ kind = 'mole', at = [350, 50] }]";
    let mut app = headless_app();
    let world = app.add_plugins(departed::plugin).world_mut();
    Session::start(world, Scenario::on_grid(Grid::from_fn(5, 1, |_, _| false), scene).unwrap(), Rewind::FromSnapshots);
    let log_after = |world: &mut World, ticks| {
        (0..ticks).for_each(|_| _ = Session::step(world, default()));
        Vec::from_iter(entries(world, 1).into_iter().map(|entry| (entry.first, entry.left_at.is_some())))
    };
    let [(choices, false)] = log_after(world, 1800)[..] else { panic!("it is alive") };
    assert!(choices.iter().all(Option::is_some));

    Session::edit(world, Edit::Settings(serde_json::json!({ "player": { "armed": true } }))).unwrap();
    assert_eq!(log_after(world, 300), [(choices, true)]);
    Session::seek(world, 1790, u32::MAX);
    assert_eq!(log_after(world, 0), [(choices, false)]);
    Session::take_over(world);
    assert_eq!(log_after(world, 400), [(choices, false)]);
}

#[test]
fn rolls_made_under_the_old_weights_are_left_out() {
    let scene = "waves.enabled = false\nidle = { wait = 1, look_around = 0, short_patrol = 0 }\n\
                     kinds.mole = { sight = 0, hearing = 0 }\nplayer.armed = false\nplace = [{ kind = 'mole', count = 3 }]";
    let mut app = Scenario::on_grid(Grid::from_fn(9, 9, |_, _| false), scene).unwrap().into_app();
    let mut tally = Tally::default();
    let mut count_after = |app: &mut App, ticks| {
        (0..ticks).for_each(|_| app.update());
        tally.count(app.world_mut()).map(|count| count > 0)
    };
    assert_eq!(count_after(&mut app, 200), [true, false, false]);
    Session::edit(app.world_mut(), Edit::Settings(json!({ "idle": { "wait": 0, "look_around": 1 } }))).unwrap();
    assert_eq!(count_after(&mut app, 0), [false; 3]);
    assert_eq!(count_after(&mut app, 200), [false, true, false]);
}
