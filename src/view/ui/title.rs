//! The title screen: a level, a hero and a seed to choose, the best runs, and the lessons.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    menu::{Item, Order, button},
    stage::{AddPart, Layer, Showing, is_on, staged},
    widget::{FREE, Widget, capitalised, centred_text, column, heading, minutes_and_seconds, row, spread, text},
};
use crate::{
    level::BUILT_IN_LEVELS,
    replay::Scenario,
    settings::SettingsFile,
    view::{
        InputCapture, Launch, Lesson, Screen,
        best_runs::{BestRun, BestRuns},
        palette::{GOLD, ICE, INK, MUTED, PAPER},
        play::{level_title, load_best_runs, start_run},
        scene::Tableau,
    },
};

const BEST_SHOWN: usize = 5;
const DIGITS: [[KeyCode; 2]; 10] = {
    use KeyCode::*;
    [
        [Digit0, Numpad0],
        [Digit1, Numpad1],
        [Digit2, Numpad2],
        [Digit3, Numpad3],
        [Digit4, Numpad4],
        [Digit5, Numpad5],
        [Digit6, Numpad6],
        [Digit7, Numpad7],
        [Digit8, Numpad8],
        [Digit9, Numpad9],
    ]
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), enter)
        .add_systems(Update, type_seed.run_if(in_state(Screen::Title)).before(Showing))
        .add_part(watch, build);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Level,
    Loadout,
    Seed,
}

#[derive(Resource)]
struct Choice {
    file: SettingsFile,
    /// The built-in levels, and the one from the command line.
    levels: Vec<String>,
    best: BestRuns,
}

fn enter(world: &mut World) {
    if !world.contains_resource::<Choice>() {
        let launch = world.resource::<Launch>();
        // A replay's settings name a level that may exist nowhere else.
        let file = if launch.replay.is_some() { SettingsFile::default() } else { launch.settings.clone() };
        let mut levels = BUILT_IN_LEVELS.map(|(name, _)| name.to_owned()).to_vec();
        levels.extend((!levels.contains(&file.settings.level)).then(|| file.settings.level.clone()));
        world.insert_resource(Choice { file, levels, best: default() });
    }
    world.resource_mut::<Choice>().best = load_best_runs(world);
    set_scene(world);
}

/// A level that cannot be opened keeps the last backdrop, and says why when it is played.
fn set_scene(world: &mut World) {
    if let Ok(scenario) = Scenario::open(&world.resource::<Choice>().file) {
        world.insert_resource(Tableau::of(&scenario));
    }
}

pub(super) fn play_choice(world: &mut World) {
    start_run(world, world.resource::<Choice>().file.clone());
}

pub(super) fn turn_choice(world: &mut World, field: Field, step: isize) {
    let Choice { file: SettingsFile { settings, .. }, levels, .. } = world.resource_mut::<Choice>().into_inner();
    let turn = |name: &mut String, names: Vec<&String>| {
        let index = names.iter().position(|other| *other == name).unwrap_or(0) as isize;
        name.clone_from(names[(index + step).rem_euclid(names.len() as isize) as usize]);
    };
    match field {
        Field::Level => turn(&mut settings.level, levels.iter().collect()),
        Field::Loadout => turn(&mut settings.player.loadout, settings.loadouts.keys().collect()),
        Field::Seed => settings.seed = settings.seed.unwrap_or(0).checked_add_signed(step as i32),
    }
    set_scene(world);
}

fn type_seed(mut choice: ResMut<Choice>, keys: Res<ButtonInput<KeyCode>>, capture: Res<InputCapture>) {
    let seed = &mut choice.file.settings.seed;
    for key in keys.get_just_pressed().filter(|_| !capture.keyboard) {
        if let Some(digit) = DIGITS.iter().position(|either| either.contains(key)) {
            *seed = seed.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit as u32)).or(*seed);
        } else if *key == KeyCode::Backspace {
            *seed = seed.filter(|&seed| seed >= 10).map(|seed| seed / 10);
        }
    }
}

type Chosen = (String, String, Option<u32>);

fn watch(world: &mut World) -> Option<Chosen> {
    let settings = &world.get_resource::<Choice>().filter(|_| is_on(world, Screen::Title))?.file.settings;
    Some((settings.level.clone(), settings.player.loadout.clone(), settings.seed))
}

fn build(world: &World, (level, loadout, seed): &Chosen) -> Widget {
    let choice = world.resource::<Choice>();
    let about_level = BUILT_IN_LEVELS.iter().find(|(name, _)| name == level).map_or("Your own map", |(_, about)| about);
    let about_loadout = choice.file.settings.loadouts.get(loadout).map_or("", |loadout| &loadout.description);
    let (level, seed) = (level_title(level), seed.map_or("Random".into(), |seed| seed.to_string()));
    let lessons = [("Vectors", Lesson::Vectors), ("Chance", Lesson::Chance), ("Chase", Lesson::Chase)];
    let lessons = (4..).zip(lessons).map(|(number, (label, lesson))| {
        button(number, label, "", Order::GoTo(Screen::Lesson(lesson))).style(|node| node.column_gap = Px(0.0))
    });
    let play = row(0.0, [heading("Play", 40.0, GOLD)]).justified(JustifyContent::Center).framed(16.0, 8.0);
    let menu = [
        column(0.0, [heading("Topdown", 58.0, ICE), heading("Survival", 82.0, GOLD)]),
        centred_text("They see you. They hear you. They learn.", 19.0, PAPER)
            .style(|node| node.margin.bottom = Px(12.0)),
        play.with((Item(0), Order::Play)),
        chooser(1, Field::Level, format!("Level: {}", capitalised(&level)), about_level),
        chooser(2, Field::Loadout, format!("Hero: {}", capitalised(loadout)), about_loadout),
        chooser(3, Field::Seed, format!("Seed: {seed}"), "Type a number. Backspace rubs it out"),
        spread([text("Lessons", 19.0, MUTED)].into_iter().chain(lessons)),
        button(7, "Quit", "", Order::Quit),
    ];
    let menu = column(10.0, menu)
        .aligned(AlignItems::Stretch)
        .justified(JustifyContent::Center)
        .wide(530.0)
        .style(|node| node.padding = UiRect::horizontal(Px(32.0)))
        .pinned(UiRect { right: Val::Auto, ..UiRect::ZERO })
        .with(BackgroundColor(INK.with_alpha(0.93)));
    staged(Layer::Menu, Color::NONE, [menu].into_iter().chain(best_runs(&choice.best, &level)))
}

fn chooser(number: usize, field: Field, value: String, about: &str) -> Widget {
    let arrow = |sign, step| centred_text(sign, 34.0, GOLD).wide(26.0).with(Order::Turn(field, step));
    let words = column(3.0, [text(value, 20.0, PAPER), centred_text(about, 14.0, MUTED)]).wide(360.0);
    spread([arrow("‹", -1), words, arrow("›", 1)])
        .framed(8.0, 0.0)
        .style(|node| node.height = Px(74.0))
        .with((Item(number), Order::Turn(field, 1)))
}

fn best_runs(best: &BestRuns, level: &str) -> Option<Widget> {
    let line = |run: &BestRun| {
        let time = if run.won { "Won".into() } else { minutes_and_seconds(run.ticks) };
        let [kills, seed] = [format!("{} kills", run.kills), format!("seed {}", run.seed)];
        let cells =
            [(time, GOLD, 44.0), (kills, PAPER, 80.0), (capitalised(&run.loadout), PAPER, 64.0), (seed, MUTED, 126.0)];
        row(6.0, cells.map(|(words, colour, width)| text(words, 15.0, colour).wide(width)))
    };
    let lines: Vec<Widget> = best.on_level(level).take(BEST_SHOWN).map(line).collect();
    let corner = UiRect { right: Px(20.0), bottom: Px(20.0), ..FREE };
    (!lines.is_empty())
        .then(|| column(4.0, [heading("Best runs", 24.0, ICE)]).holding(lines).framed(16.0, 10.0).pinned(corner))
}
