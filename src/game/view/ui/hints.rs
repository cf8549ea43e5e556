//! Teaches by play: each hint comes once in a run, when its situation does, and goes when that does.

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
            DropKind, Drops, Exposure, ObjectiveProgress, Objectives, PlayerTimers, RunStatus, Stealth,
            StealthSettings, door_in_reach, is_on_screen,
        },
        view::{
            input::{Control, label_of},
            palette::ICE,
            play::Overlay,
            stored::Options,
        },
    },
};

/// In seconds of the run: how long a hint stays, how long it takes to read, and when those of stealth stop coming.
const STAYS: f32 = 6.5;
const READ: f32 = 2.0;
const UNTIL: f32 = 100.0;
/// An enemy this near can be ambushed, or is in the way. In centimetres.
const NEAR: f32 = 900.0;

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
    Grass,
    Decoy,
    Stay,
}

/// Each with the times at which it came, and was last shown.
#[derive(Resource, Default)]
struct Given(Vec<(Hint, f32, f32)>);

fn watch(world: &mut World) -> Option<String> {
    let clock = *world.resource::<SimClock>();
    let now = world.resource::<RunStatus>().clock(clock).seconds();
    world.resource_mut::<Given>().0.retain(|(_, came, _)| *came <= now);
    let is_wanted = shows_run(world) && world.resource::<Options>().hints && now > 0.0;
    if !is_wanted || *world.resource::<Overlay>() != Overlay::None || !world.resource::<Session>().is_live(clock.tick) {
        return None;
    }
    let apt = apt_hints(world, now);
    let Given(given) = world.resource_mut::<Given>().into_inner();
    if let Some((hint, came, shown)) = given.last_mut()
        && now < *came + STAYS
        && apt.contains(hint)
    {
        *shown = now;
    } else {
        // One that went before it could be read may come again.
        let is_new = |hint: &Hint| !given.iter().any(|(old, came, shown)| old == hint && shown - came >= READ);
        let hint = apt.into_iter().find(is_new)?;
        given.retain(|(old, ..)| *old != hint);
        given.push((hint, now, now));
    }
    given.last().map(|(hint, ..)| *hint).map(|hint| wording(hint, world))
}

/// Those whose situation holds, the most pressing first.
fn apt_hints(world: &mut World, now: f32) -> Vec<Hint> {
    let Some(&player) = world.query_filtered::<&Body, With<PlayerTimers>>().iter(world).next() else {
        return Vec::new();
    };
    let (at, progress, clock) = (player.position, world.resource::<ObjectiveProgress>(), *world.resource::<SimClock>());
    let objective = world.resource::<Objectives>().current(world.resource()).filter(|it| it.seconds > 0.0);
    let is_by_goal =
        objective.is_some_and(|it| progress.goals(it).any(|goal| goal.distance(at) < it.radius + NEAR / 2.0));
    let stay = (is_by_goal && !progress.is_alarm_ringing(&clock)).then_some(Hint::Stay);
    if now >= UNTIL {
        return stay.into_iter().collect();
    }
    let mut enemies = world.query_filtered::<(&Body, &Brain), With<Enemy>>();
    let (grid, stealth) = (world.resource::<Grid>(), world.resource::<Stealth>());
    let in_view = |point: Vec2| is_on_screen(at, point, 0.0) && grid.sees(at, point);
    let shown: Vec<_> = enemies.iter(world).filter(|(body, _)| in_view(body.position)).collect();
    let is_calm = |brain: &Brain| brain.state().is_idle() || brain.state().is_ordered();
    let near = || shown.iter().filter(|(body, brain)| is_calm(brain) && body.position.distance(at) < NEAR);
    let looks_away = |body: &Body| body.facing.dot(body.position - at) > 0.0;
    let (exposure, has_lure) = (stealth.exposure(&clock), clock.tick >= stealth.lure_ready_at);
    let is_hidden = exposure == Exposure::Hidden;
    let has_chest = world.resource::<Drops>().0.iter().any(|drop| drop.kind == DropKind::Chest && in_view(drop.at));
    let hints = [
        (Hint::Doubt, is_hidden && shown.iter().any(|(_, brain)| brain.state() == EnemyState::Suspicious)),
        (Hint::Seen, exposure == Exposure::Seen),
        (Hint::Camp, is_hidden && shown.iter().any(|(_, brain)| is_calm(brain))),
        (Hint::Ambush, is_hidden && near().any(|(body, _)| looks_away(body))),
        (Hint::Lure, is_hidden && has_lure && near().filter(|(body, _)| body.velocity == Vec2::ZERO).count() > 1),
        (Hint::Grass, is_hidden && grid.kind(Grid::cell_at(at)) == CellKind::TallGrass),
        (Hint::Door, door_in_reach(grid, &player).iter().any(|&cell| grid.kind(cell) == CellKind::OpenDoor)),
        (Hint::Lost, stealth.has_shaken_off(&clock, &world.resource::<RunStatus>().clock(clock))),
        (Hint::Chest, exposure < Exposure::Seen && has_chest),
        (Hint::Decoy, exposure == Exposure::Heard && has_lure),
    ];
    stay.into_iter().chain(hints.into_iter().filter_map(|(hint, holds)| holds.then_some(hint))).collect()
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
        Hint::Lure => format!("{lure} throws a bell ahead of you. They leave their posts to look"),
        Hint::Decoy => format!("You are heard. {lure} throws a bell: waves go to it, and not to you"),
        Hint::Grass => "In tall grass, only one who is right beside you can see you".into(),
        Hint::Stay => "Stay inside the ring until it fills. You can leave and come back".into(),
    }
}

fn build(words: &str) -> Widget {
    let line = row(0.0, [centred_text(words, 19.0, ICE)]).framed(16.0, 6.0);
    on_hud(row(0.0, [line]).justified(JustifyContent::Center), UiRect { bottom: Px(92.0), ..ACROSS })
}
