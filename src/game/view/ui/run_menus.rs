//! What covers a run: the pause menu, the cards, and the death and win screens.

use bevy::prelude::*;

use super::{
    cards,
    hud::shows_run,
    menu::{Order, button},
    objectives::title_of,
    pages::Page,
    sheets,
    stage::{AddPart, Layer, staged},
    widget::{Widget, capitalised, column, heading, icon, row, text},
};
use crate::{
    ai::{sim::SimClock, world::Kinds},
    game::{
        replay::Session,
        rules::{Objectives, Outcome, RunStatus},
        view::{
            Looks, Platform, Pressed, Screen,
            atlas::Slot,
            input::either,
            palette::{BLOOD, GOLD, ICE, INK, LEAF, MUTED, PAPER},
            play::{Overlay, Standing, level_title},
            stored::Mode,
        },
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_part(watch, build);
}

/// The overlay, with the tick and the device in use, which are all that can change under it.
type Shown = (Overlay, u32, bool);

fn watch(world: &mut World) -> Option<Shown> {
    let overlay = *world.resource::<Overlay>();
    (shows_run(world) && overlay != Overlay::None && *world.resource::<Page>() == Page::Closed)
        .then(|| (overlay, world.resource::<SimClock>().tick, world.resource::<Pressed>().by_gamepad))
}

fn build(world: &World, &(overlay, ..): &Shown) -> Widget {
    let contents = match overlay {
        Overlay::Paused => pause_menu(world),
        Overlay::Ended => end_screen(world),
        Overlay::Cards | Overlay::None => cards::table(world),
    };
    staged(Layer::Menu, INK.with_alpha(0.88), contents)
}

fn pause_menu(world: &World) -> Vec<Widget> {
    let first = [("Resume", either(world, "Esc", "B"), Order::Resume), ("Options", "", Order::Open(Page::Options))];
    let columns = [sheets::stats(world), buttons(world, &first), sheets::controls(world)];
    vec![heading("Paused", 72.0, PAPER), row(16.0, columns).aligned(AlignItems::Stretch), run_name(world)]
}

fn end_screen(world: &World) -> Vec<Widget> {
    let (status, kinds) = (world.resource::<RunStatus>(), world.resource::<Kinds>());
    let has_won = status.outcome == Outcome::Won;
    let objectives = world.resource::<Objectives>();
    let (verdict, picture, story) = match (status.outcome, status.last_hurt_by.map(|kind| kinds.name(kind))) {
        (Outcome::Won, _) if objectives.0.is_empty() => {
            ("You survived", Slot::named("crown"), "You outlasted the horde".into())
        }
        (Outcome::Won, _) => ("You did it", Slot::named("crown"), "Every objective is met".into()),
        (Outcome::Lost, _) => {
            let task = objectives.current(status).map(title_of).unwrap_or_default();
            ("Too late", Slot::named("clock"), format!("Time ran out. Still to do: {task}"))
        }
        (_, Some(killer)) => ("You died", world.resource::<Looks>().of(killer), format!("The {killer} got you")),
        (_, None) => ("You died", Slot::named("skull"), "The ground itself got you".into()),
    };
    let (place, opened) = match world.resource::<Standing>() {
        Standing::Counted { place, opened } => (*place, opened.join(", ")),
        _ => (None, String::new()),
    };
    let standing = match place {
        Some(1) => Some(text("Your best run on this level", 18.0, GOLD)),
        Some(place) => Some(text(format!("Number {place} of your best runs on this level"), 18.0, ICE)),
        None => (*world.resource::<Standing>() == Standing::NotCounted)
            .then(|| text("Replayed, rewound and retuned runs are not ranked", 16.0, MUTED)),
    };
    let opened = (!opened.is_empty()).then(|| text(format!("Unlocked: {opened}"), 20.0, LEAF));
    vec![
        heading(verdict, 76.0, if has_won { GOLD } else { BLOOD }),
        row(10.0, [icon(picture, 56.0), text(story, 22.0, PAPER)]),
        row(16.0, [sheets::score(world), buttons(world, &[]), sheets::harm(world)]).aligned(AlignItems::Stretch),
        run_name(world),
        row(24.0, standing.into_iter().chain(opened)),
    ]
}

fn buttons(world: &World, first: &[(&str, &str, Order)]) -> Widget {
    let seed = world.resource::<Session>().scenario.seed();
    let always = [
        ("Restart, same seed", either(world, "R", ""), Order::Restart(Some(seed))),
        ("Restart, new seed", either(world, "N", ""), Order::Restart(None)),
        ("Keep the replay", either(world, "F5", ""), Order::KeepReplay),
        ("Title screen", "", Order::GoTo(Screen::Title)),
        match world.resource::<Platform>().is_browser {
            true => ("Download the replay", "", Order::DownloadReplay),
            false => ("Quit", "", Order::Quit),
        },
    ];
    let buttons = first.iter().chain(&always).enumerate();
    let buttons = column(8.0, buttons.map(|(number, &(label, hint, order))| button(number, label, hint, order)));
    buttons.wide(280.0).justified(JustifyContent::Center)
}

fn run_name(world: &World) -> Widget {
    let scenario = &world.resource::<Session>().scenario;
    let (level, loadout) =
        (capitalised(&level_title(&scenario.level.name)), capitalised(&scenario.settings.player.loadout));
    let mode = Mode::of(&scenario.settings.waves).name();
    text(format!("{level}   ·   {loadout}   ·   {mode}   ·   Seed {}", scenario.seed()), 19.0, PAPER)
}
