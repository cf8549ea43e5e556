//! The title screen: a level, a hero, a difficulty and a seed to choose, and the way to every other page.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    library::Shelf,
    menu::{Item, Order, Turn, arrows_round},
    pages::Page,
    stage::{AddPart, Layer, Showing, is_on, staged},
    widget::{FREE, Widget, capitalised, centred_text, column, heading, minutes_and_seconds, row, spread, text},
};
use crate::{
    ai::level::{BUILT_IN_LEVELS, DEFAULT_LEVEL},
    game::{
        replay::{RULES_REVISION, Scenario},
        rules::TIERS,
        settings::SettingsFile,
        view::{
            Launch, Lesson, PageRequest, Platform, Pressed, Screen, Tap, TickSet,
            palette::{GOLD, ICE, INK, MUTED, PAPER},
            play::{level_title, start_run},
            scene::Tableau,
            stored::{self, BestRun, BestRuns, Mode, Progress},
        },
    },
};

const BEST_SHOWN: usize = 3;
type Link = (&'static str, Order);
/// Each row's caption, the width of its links, and those.
const LINKS: [(Option<&str>, f32, &[Link]); 3] = [
    (
        None,
        156.0,
        &[
            ("Replays", Order::Open(Page::Files(Shelf::Replays, 0))),
            ("Best runs", Order::Open(Page::BestRuns)),
            ("Your levels", Order::Open(Page::Files(Shelf::Levels, 0))),
        ],
    ),
    (
        Some("Lessons"),
        92.0,
        &[
            ("Vectors", Order::GoTo(Screen::Lesson(Lesson::Vectors))),
            ("Chance", Order::GoTo(Screen::Lesson(Lesson::Chance))),
            ("Chase", Order::GoTo(Screen::Lesson(Lesson::Chase))),
            ("Hide", Order::GoTo(Screen::Lesson(Lesson::Hide))),
        ],
    ),
    (
        None,
        156.0,
        &[("Goals", Order::Open(Page::Goals)), ("Options", Order::Open(Page::Options)), ("Quit", Order::Quit)],
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), enter)
        .add_systems(Update, type_seed.run_if(in_state(Screen::Title)).after(TickSet).before(Showing))
        .add_part(watch, build);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Level,
    Loadout,
    Mode,
    Seed,
}

#[derive(Resource)]
struct Choice {
    file: SettingsFile,
    /// The built-in levels, and the one from the command line.
    levels: Vec<String>,
}

fn enter(world: &mut World) {
    if world.contains_resource::<Choice>() {
        // Another copy of the game may have added to them.
        stored::load::<BestRuns>(world);
    } else {
        let launch = world.resource::<Launch>();
        // A replay's settings name a level that may exist nowhere else.
        let mut file = if launch.replay.is_some() { SettingsFile::default() } else { launch.settings.clone() };
        if !launch.skip_title && file.settings.level == DEFAULT_LEVEL {
            file.settings.level = BUILT_IN_LEVELS[0].0.into();
        }
        let mut levels = BUILT_IN_LEVELS.map(|(name, _)| name.to_owned()).to_vec();
        levels.extend((!levels.contains(&file.settings.level)).then(|| file.settings.level.clone()));
        world.insert_resource(Choice { file, levels });
    }
    set_scene(world);
}

/// A level that cannot be opened keeps the last backdrop, and says why when it is played.
fn set_scene(world: &mut World) {
    if let Ok(scenario) = Scenario::open(&world.resource::<Choice>().file) {
        world.insert_resource(Tableau::of(&scenario));
    }
}

/// On the chosen level, if no other is given.
pub(super) fn play_on(world: &mut World, level: Option<String>) {
    let mut file = world.resource::<Choice>().file.clone();
    file.settings.level = level.unwrap_or(file.settings.level);
    world.resource::<Progress>().unlock_in(&mut file.settings);
    start_run(world, file);
}

pub(super) fn chosen_table(world: &World) -> (String, Mode) {
    let settings = &world.resource::<Choice>().file.settings;
    (level_title(&settings.level), Mode::of(&settings.waves))
}

fn turned<T: Clone + PartialEq>(now: &T, all: impl Iterator<Item = T>, step: i32) -> T {
    let all: Vec<T> = all.collect();
    let index = all.iter().position(|other| other == now).unwrap_or(0) as i32;
    all[(index + step).rem_euclid(all.len() as i32) as usize].clone()
}

pub(super) fn turn_choice(world: &mut World, field: Field, step: i32) {
    let tiers = 1..=world.resource::<Progress>().top_tier(world.resource());
    let modes = [false, true].into_iter().flat_map(|endless| tiers.clone().map(move |tier| Mode { tier, endless }));
    let Choice { file: SettingsFile { settings, .. }, levels } = world.resource_mut::<Choice>().into_inner();
    match field {
        Field::Level => settings.level = turned(&settings.level, levels.iter().cloned(), step),
        Field::Loadout => {
            settings.player.loadout = turned(&settings.player.loadout, settings.loadouts.keys().cloned(), step)
        }
        Field::Mode => turned(&Mode::of(&settings.waves), modes, step).choose(&mut settings.waves),
        Field::Seed => settings.seed = settings.seed.unwrap_or(0).checked_add_signed(step),
    }
    set_scene(world);
}

fn type_seed(mut choice: ResMut<Choice>, pressed: Res<Pressed>) {
    let seed = &mut choice.file.settings.seed;
    for tap in &pressed.taps {
        *seed = match *tap {
            Tap::Digit(digit) => {
                seed.unwrap_or(0).checked_mul(10).and_then(|it| it.checked_add(digit.into())).or(*seed)
            }
            Tap::Erase => seed.filter(|&seed| seed >= 10).map(|seed| seed / 10),
            _ => *seed,
        };
    }
}

type Chosen = (String, String, Mode, Option<u32>);

fn watch(world: &mut World) -> Option<Chosen> {
    let is_shown = is_on(world, Screen::Title) && *world.resource::<Page>() == Page::Closed;
    let settings = &world.get_resource::<Choice>().filter(|_| is_shown)?.file.settings;
    Some((settings.level.clone(), settings.player.loadout.clone(), Mode::of(&settings.waves), settings.seed))
}

fn build(world: &World, (level, loadout, mode, seed): &Chosen) -> Widget {
    let choice = world.resource::<Choice>();
    let about_level = BUILT_IN_LEVELS.iter().find(|(name, _)| name == level).map_or("Your own map", |(_, about)| about);
    let about_loadout = choice.file.settings.loadouts.get(loadout).map_or("", |loadout| &loadout.description);
    let about_mode = match world.resource::<Progress>().top_tier(world.resource()) {
        _ if mode.endless => "The waves never stop rising".into(),
        top if top == mode.tier && top < TIERS => {
            format!("Win to open {}", Mode { tier: top + 1, ..*mode }.name())
        }
        _ => "Each tier brings more enemies, and tougher".into(),
    };
    let (level, seed) = (level_title(level), seed.map_or("Random".into(), |seed| seed.to_string()));
    let play = row(0.0, [heading("Play", 38.0, GOLD)]).justified(JustifyContent::Center).framed(16.0, 7.0);
    let menu = [
        column(0.0, [heading("Topdown", 50.0, ICE), heading("Survival", 72.0, GOLD)]),
        centred_text("They see you. They hear you. They learn.", 19.0, PAPER)
            .style(|node| node.margin.bottom = Px(8.0)),
        play.with((Item(0), Order::Play)),
        chooser(1, Field::Level, format!("Level: {}", capitalised(&level)), about_level),
        chooser(2, Field::Loadout, format!("Hero: {}", capitalised(loadout)), about_loadout),
        chooser(3, Field::Mode, format!("Difficulty: {}", mode.name()), &about_mode),
        chooser(4, Field::Seed, format!("Seed: {seed}"), "Type a number. Backspace rubs it out"),
    ];
    let mut numbers = 5..;
    let links = LINKS.map(|(caption, width, links)| {
        let links = links.iter().zip(&mut numbers).map(|(link, number)| {
            let (label, order) = match *link {
                (_, Order::Quit) if world.resource::<Platform>().is_browser => {
                    ("Open a file", Order::Ask(PageRequest::PickFile))
                }
                link => link,
            };
            let link = row(0.0, [text(label, 17.0, PAPER)]).justified(JustifyContent::Center);
            link.wide(width).framed(0.0, 7.0).with((Item(number), order))
        });
        spread(caption.map(|caption| text(caption, 17.0, MUTED)).into_iter().chain(links))
    });
    let menu = column(8.0, menu.into_iter().chain(links))
        .aligned(AlignItems::Stretch)
        .justified(JustifyContent::Center)
        .wide(530.0)
        .style(|node| node.padding = UiRect::horizontal(Px(24.0)))
        .pinned(UiRect { right: Val::Auto, ..UiRect::ZERO })
        .with(BackgroundColor(INK.with_alpha(0.93)));
    staged(Layer::Menu, Color::NONE, [menu].into_iter().chain(best_runs(world.resource(), &level, *mode)))
}

fn chooser(number: usize, field: Field, value: String, about: &str) -> Widget {
    let words = column(2.0, [text(value, 20.0, PAPER), centred_text(about, 13.0, MUTED)]);
    spread(arrows_round(Turn::Field(field), words))
        .framed(2.0, 0.0)
        .style(|node| (node.height, node.column_gap) = (Px(64.0), Px(0.0)))
        .with((Item(number), Order::Turn(Turn::Field(field), 1)))
}

pub(super) fn best_run_line(run: &BestRun) -> Widget {
    let time = format!("{}{}", if run.won { "Won " } else { "" }, minutes_and_seconds(run.ticks));
    let [kills, seed] = [format!("{} kills", run.kills), format!("seed {}", run.seed)];
    let rules = if run.rules == RULES_REVISION { String::new() } else { format!("rules {}", run.rules) };
    let cells = [
        (time, GOLD, 80.0),
        (kills, PAPER, 80.0),
        (capitalised(&run.loadout), PAPER, 64.0),
        (seed, MUTED, 126.0),
        (rules, MUTED, 50.0),
    ];
    row(6.0, cells.map(|(words, colour, width)| text(words, 15.0, colour).wide(width)))
}

fn best_runs(best: &BestRuns, level: &str, mode: Mode) -> Option<Widget> {
    let lines: Vec<Widget> = best.on(level, mode).take(BEST_SHOWN).map(best_run_line).collect();
    let corner = UiRect { right: Px(20.0), bottom: Px(20.0), ..FREE };
    (!lines.is_empty())
        .then(|| column(4.0, [heading("Best runs", 24.0, ICE)]).holding(lines).framed(16.0, 10.0).pinned(corner))
}
