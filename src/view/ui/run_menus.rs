//! What covers a run: the pause menu, the cards, and the death and win screens.

use bevy::prelude::*;

use super::{
    cards,
    hud::{belongings, shows_run},
    menu::{Order, button},
    stage::{AddPart, Layer, staged},
    widget::{Widget, capitalised, column, heading, icon, minutes_and_seconds, row, spread, text},
};
use crate::{
    ai::Kinds,
    replay::Session,
    sim::SimClock,
    survival::{Outcome, RunStatus},
    view::{
        Looks, Screen,
        atlas::Slot,
        palette::{BLOOD, GOLD, ICE, INK, MUTED, PAPER},
        play::{Overlay, Standing, level_title},
        scene::Shake,
    },
};

const CONTROLS: [(&str, &str); 7] = [
    ("Move", "WASD or arrows"),
    ("Dash", "Space"),
    ("Hold fire, to go unheard", "Shift"),
    ("Pick an upgrade", "1, 2, 3"),
    ("Pause", "Esc or P"),
    ("Keep the replay", "F5"),
    ("AI lab and timeline", "F1"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_part(watch, build);
}

/// The overlay, with the tick and the shake switch, which are all that can change under it.
type Shown = (Overlay, u32, bool);

fn watch(world: &mut World) -> Option<Shown> {
    let overlay = *world.resource::<Overlay>();
    (shows_run(world) && overlay != Overlay::None)
        .then(|| (overlay, world.resource::<SimClock>().tick, world.resource::<Shake>().enabled))
}

fn build(world: &World, &(overlay, _, shakes): &Shown) -> Widget {
    let contents = match overlay {
        Overlay::Paused => pause_menu(world, shakes),
        Overlay::Ended => end_screen(world),
        Overlay::Cards | Overlay::None => cards::table(world),
    };
    staged(Layer::Menu, INK.with_alpha(0.85), contents)
}

fn pause_menu(world: &World, shakes: bool) -> Vec<Widget> {
    let first =
        [("Resume", "Esc", Order::Resume), ("Screen shake", if shakes { "On" } else { "Off" }, Order::SwitchShake)];
    let controls = CONTROLS.map(|(what, key)| spread([text(what, 17.0, MUTED), text(key, 17.0, PAPER)]));
    let controls = sheet([heading("Controls", 28.0, ICE)].into_iter().chain(controls));
    vec![heading("Paused", 72.0, PAPER), beside_buttons(world, controls, &first), run_name(world)]
}

fn end_screen(world: &World) -> Vec<Widget> {
    let (status, kinds) = (world.resource::<RunStatus>(), world.resource::<Kinds>());
    let has_won = status.outcome == Outcome::Won;
    let (picture, story) = match status.last_hurt_by.filter(|_| !has_won).map(|kind| kinds.name(kind)) {
        Some(killer) => (world.resource::<Looks>().of(killer), format!("The {killer} got you")),
        None => (Slot::named("crown"), "You outlasted the horde".into()),
    };
    let figures = [
        ("clock", "Survived", minutes_and_seconds(world.resource::<RunStatus>().clock(*world.resource()).tick)),
        ("skull", "Kills", status.kills.to_string()),
        ("gem_medium", "Level", status.level().to_string()),
        ("heart", "Damage taken", format!("{:.0}", status.damage_taken)),
    ];
    let figures = figures.map(|(picture, label, value)| {
        spread([row(8.0, [icon(Slot::named(picture), 28.0), text(label, 18.0, MUTED)]), heading(&value, 28.0, PAPER)])
    });
    let standing = match *world.resource::<Standing>() {
        Standing::Place(1) => Some(text("Your best run on this level", 18.0, GOLD)),
        Standing::Place(place) => Some(text(format!("Number {place} of your best runs on this level"), 18.0, ICE)),
        Standing::NotCounted => Some(text("Replayed, rewound and retuned runs are not ranked", 16.0, MUTED)),
        Standing::Unplaced | Standing::Unfinished => None,
    };
    let mut contents = vec![
        if has_won { heading("You survived", 80.0, GOLD) } else { heading("You died", 80.0, BLOOD) },
        row(10.0, [icon(picture, 56.0), text(story, 22.0, PAPER)]),
        beside_buttons(world, sheet(figures.into_iter().chain([belongings(world)])), &[]),
        run_name(world),
    ];
    contents.extend(standing);
    contents
}

fn sheet(lines: impl IntoIterator<Item = Widget>) -> Widget {
    column(8.0, lines).justified(JustifyContent::SpaceBetween).wide(400.0).framed(22.0, 16.0)
}

fn beside_buttons(world: &World, sheet: Widget, first: &[(&str, &str, Order)]) -> Widget {
    let always = [
        ("Restart, same seed", "R", Order::Restart(Some(world.resource::<Session>().scenario.seed()))),
        ("Restart, new seed", "N", Order::Restart(None)),
        ("Keep the replay", "F5", Order::KeepReplay),
        ("Title screen", "", Order::GoTo(Screen::Title)),
        ("Quit", "", Order::Quit),
    ];
    let buttons = first.iter().chain(&always).enumerate();
    let buttons = column(8.0, buttons.map(|(number, &(label, hint, order))| button(number, label, hint, order)));
    row(16.0, [sheet, buttons.wide(300.0).justified(JustifyContent::SpaceBetween)]).aligned(AlignItems::Stretch)
}

fn run_name(world: &World) -> Widget {
    let scenario = &world.resource::<Session>().scenario;
    let (level, loadout) =
        (capitalised(&level_title(&scenario.level.name)), capitalised(&scenario.settings.player.loadout));
    text(format!("{level}   ·   {loadout}   ·   Seed {}", scenario.seed()), 19.0, PAPER)
}
