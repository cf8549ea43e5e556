//! Teaches by play: each hint comes once in a run, at the moment that it is of use.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    hud::{ACROSS, on_hud, shows_run},
    stage::AddPart,
    widget::{Widget, centred_text, row},
};
use crate::{
    ai::{
        decisions::{Brain, EnemyState},
        locomotion::Body,
        sim::SimClock,
        world::{CellKind, Enemy, Grid},
    },
    game::{
        replay::Session,
        rules::{
            DropKind, Drops, Exposure, PlayerTimers, RunStatus, Stealth, StealthSettings, door_in_reach, is_on_screen,
        },
        view::{
            input::{Control, label_of},
            palette::ICE,
            play::Overlay,
            stored::Options,
        },
    },
};

/// In seconds of the run: how long a hint stays, and the time after which none comes.
const STAYS: f32 = 6.5;
const UNTIL: f32 = 100.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Given>().add_part(watch, |_, words| build(words));
}

#[derive(Clone, Copy, PartialEq)]
enum Hint {
    Camp,
    Doubt,
    Ambush,
    Seen,
    Lost,
    Chest,
    Door,
    Lure,
}

/// Each with the time at which it came.
#[derive(Resource, Default)]
struct Given(Vec<(Hint, f32)>);

fn watch(world: &mut World) -> Option<String> {
    let clock = *world.resource::<SimClock>();
    let now = world.resource::<RunStatus>().clock(clock).seconds();
    world.resource_mut::<Given>().0.retain(|(_, came)| *came <= now);
    let is_wanted = shows_run(world) && world.resource::<Options>().hints && now < UNTIL + STAYS;
    if !is_wanted || *world.resource::<Overlay>() != Overlay::None || !world.resource::<Session>().is_live(clock.tick) {
        return None;
    }
    let is_hidden = world.resource::<Stealth>().exposure(&clock) == Exposure::Hidden;
    let holds = |hint: &Hint| is_hidden || !matches!(hint, Hint::Camp | Hint::Doubt | Hint::Lost);
    let latest = world.resource::<Given>().0.last().filter(|(_, came)| now < came + STAYS);
    let showing = latest.map(|(hint, _)| *hint).filter(holds);
    let hint = showing.or_else(|| {
        let hint = due(world, now).filter(|_| now > 0.0 && now < UNTIL)?;
        world.resource_mut::<Given>().0.push((hint, now));
        Some(hint)
    });
    hint.map(|hint| wording(hint, world))
}

fn due(world: &mut World, now: f32) -> Option<Hint> {
    let player = *world.query_filtered::<&Body, With<PlayerTimers>>().iter(world).next()?;
    let mut enemies = world.query_filtered::<(&Body, &Brain), With<Enemy>>();
    let is_shown = |at: Vec2| is_on_screen(player.position, at, 0.0);
    let idler_shows = enemies.iter(world).any(|(body, brain)| brain.state().is_idle() && is_shown(body.position));
    let doubter_shows =
        enemies.iter(world).any(|(body, brain)| brain.state() == EnemyState::Suspicious && is_shown(body.position));
    let chest_shows = world.resource::<Drops>().0.iter().any(|drop| drop.kind == DropKind::Chest && is_shown(drop.at));
    let (grid, exposure) = (world.resource::<Grid>(), world.resource::<Stealth>().exposure(world.resource()));
    let is_given = |hint| world.resource::<Given>().0.iter().any(|(given, _)| *given == hint);
    let hints = [
        (Hint::Camp, idler_shows && exposure == Exposure::Hidden),
        (Hint::Doubt, doubter_shows && exposure == Exposure::Hidden),
        (Hint::Ambush, is_given(Hint::Camp)),
        (Hint::Door, door_in_reach(grid, &player).iter().any(|&cell| grid.kind(cell) == CellKind::OpenDoor)),
        (Hint::Seen, exposure == Exposure::Seen),
        (Hint::Lost, is_given(Hint::Seen) && exposure == Exposure::Hidden),
        (Hint::Chest, chest_shows),
        (Hint::Lure, is_given(Hint::Seen) && now > 30.0),
    ];
    hints.into_iter().find(|&(hint, applies)| applies && !is_given(hint)).map(|(hint, _)| hint)
}

fn wording(hint: Hint, world: &World) -> String {
    let [hold, lure, door] = [Control::HoldFire, Control::Lure, Control::Door].map(|control| label_of(control, world));
    let ambush = world.resource::<StealthSettings>().ambush;
    match hint {
        Hint::Camp => format!("They have not noticed you. Keep out of their cones, and hold {hold} to sneak"),
        Hint::Doubt => "One is suspicious. Get out of its cone before the mark over its head fills".into(),
        Hint::Ambush => format!("Strike first: a hit on the unaware does {ambush} times the damage"),
        Hint::Seen => format!("You are seen, and waves head for you. Round a corner and hold {hold} to lose them"),
        Hint::Lost => "They have lost you. Waves go to where you last were, and search outward".into(),
        Hint::Chest => "Take a chest while nobody sees you, and it holds more".into(),
        Hint::Door => format!("{door} shuts this door. They will have to batter it down"),
        Hint::Lure => format!("{lure} throws a bell ahead of you. Waves go to it, and not to you"),
    }
}

fn build(words: &str) -> Widget {
    let line = row(0.0, [centred_text(words, 19.0, ICE)]).framed(16.0, 6.0);
    on_hud(row(0.0, [line]).justified(JustifyContent::Center), UiRect { bottom: Px(92.0), ..ACROSS })
}
