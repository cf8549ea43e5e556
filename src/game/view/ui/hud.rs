//! What is always on screen in a run. Each part is rebuilt only when its own numbers change.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    stage::{AddPart, Layer, is_on, staged},
    widget::{FREE, Widget, bar, column, heading, icon, minutes_and_seconds, pips, row, text},
};
use crate::{
    ai::{
        decisions::Brain,
        locomotion::Body,
        sim::{Health, SimClock, SimId},
        world::{Enemy, Kinds},
    },
    game::{
        replay::Session,
        rules::{
            Armory, Build, Exposure, FoeKind, Input, Keyring, PlayerTimers, RunStatus, Stealth, StealthSettings,
            is_on_screen, player_position, seconds_until,
        },
        view::{
            Launch, Looks, Screen,
            atlas::Slot,
            input::{Control, either, label_of, movement_label},
            palette::{BLOOD, EDGE, EMBER, GOLD, ICE, INK, LEAF, MUTED, PAPER, VENOM, key_colour},
            play::Overlay,
        },
    },
};

/// The gap to the edge of the screen.
pub(super) const MARGIN: Val = Px(14.0);
pub(super) const ACROSS: UiRect = UiRect { left: Val::ZERO, right: Val::ZERO, ..FREE };
/// Bars move in this many steps.
const STEPS: f32 = 50.0;

pub(super) fn plugin(app: &mut App) {
    app.add_part(watch_vitals, vitals)
        .add_part(watch_score, score)
        .add_part(watch_exposure, exposure)
        .add_part(watch_boss, boss_bar)
        .add_part(watch_footer, footer)
        .add_part(watch_build, |world, _| on_hud(belongings(world), UiRect { left: MARGIN, top: Px(124.0), ..FREE }));
}

pub(super) fn shows_run(world: &World) -> bool {
    is_on(world, Screen::Run) && world.contains_resource::<Session>()
}

pub(super) fn on_hud(widget: Widget, edges: UiRect) -> Widget {
    staged(Layer::Hud, Color::NONE, [widget.pinned(edges)])
}

fn stepped(share: f32) -> f32 {
    (share.min(1.0) * STEPS).floor() / STEPS
}

#[derive(PartialEq)]
struct Vitals {
    health: f32,
    full_health: f32,
    level: u32,
    /// Shares, from 0 to 1.
    experience: f32,
    dash: f32,
    lure: f32,
}

fn watch_vitals(world: &mut World) -> Option<Vitals> {
    let (health, timers) = world.query::<(&Health, &PlayerTimers)>().iter(world).find(|_| shows_run(world))?;
    let (status, tick) = (world.resource::<RunStatus>(), world.resource::<SimClock>().tick);
    let cooldown = timers.dash_ready_at.saturating_sub(timers.dashed_at).max(1);
    let lure_in = seconds_until(world.resource::<Stealth>().lure_ready_at, world.resource());
    Some(Vitals {
        health: health.current.ceil(),
        full_health: health.max.ceil(),
        level: status.level(),
        experience: stepped(status.experience as f32 / status.experience_needed() as f32),
        dash: stepped(1.0 - timers.dash_ready_at.saturating_sub(tick) as f32 / cooldown as f32),
        lure: stepped(1.0 - lure_in / world.resource::<StealthSettings>().lure_cooldown.max(f32::EPSILON)),
    })
}

fn vitals(_: &World, vitals: &Vitals) -> Widget {
    let gauge = |picture, bar, words: String, colour| {
        row(6.0, [icon(Slot::named(picture), 26.0), bar, heading(&words, 21.0, colour)])
    };
    let dash = if vitals.dash < 1.0 { EDGE } else { ICE };
    let lure = if vitals.lure < 1.0 { EDGE } else { GOLD };
    let gauges = [
        gauge("heart", bar(210.0, 20.0, vitals.health / vitals.full_health, BLOOD), vitals.health.to_string(), PAPER),
        gauge("gem_medium", bar(210.0, 14.0, vitals.experience, LEAF), format!("Lv {}", vitals.level), LEAF),
        gauge("wind", bar(110.0, 12.0, vitals.dash, dash), "Dash".into(), dash),
        gauge("lure", bar(110.0, 12.0, vitals.lure, lure), "Lure".into(), lure),
    ];
    on_hud(column(0.0, gauges).aligned(AlignItems::Start), UiRect { left: MARGIN, top: MARGIN, ..FREE })
}

fn watch_score(world: &mut World) -> Option<(String, u32)> {
    shows_run(world).then(|| {
        (
            minutes_and_seconds(world.resource::<RunStatus>().clock(*world.resource()).tick),
            world.resource::<RunStatus>().kills,
        )
    })
}

fn score(_: &World, (time, kills): &(String, u32)) -> Widget {
    let kills = row(4.0, [icon(Slot::named("skull"), 22.0), heading(&kills.to_string(), 22.0, PAPER)]);
    on_hud(column(0.0, [heading(time, 46.0, PAPER), kills]), UiRect { top: MARGIN, ..ACROSS })
}

/// With whether the player holds fire.
fn watch_exposure(world: &mut World) -> Option<(Exposure, bool)> {
    (shows_run(world) && *world.resource::<Overlay>() == Overlay::None)
        .then(|| (world.resource::<Stealth>().exposure(world.resource()), world.resource::<Input>().hold_fire()))
}

fn exposure(_: &World, &(exposure, holds_fire): &(Exposure, bool)) -> Widget {
    let (word, colour) = match exposure {
        Exposure::Hidden => ("hidden", ICE),
        Exposure::Heard => ("heard", GOLD),
        Exposure::Seen => ("seen", BLOOD),
    };
    let badge = |picture, words, colour| {
        row(6.0, [icon(Slot::named(picture), 30.0), heading(words, 24.0, colour)])
            .framed(10.0, 2.0)
            .with(BorderColor(colour))
    };
    let badges = [badge(word, word, colour)].into_iter().chain(holds_fire.then(|| badge("hush", "Sneaking", ICE)));
    on_hud(row(8.0, badges).justified(JustifyContent::Center), UiRect { bottom: Px(44.0), ..ACROSS })
}

fn watch_build(world: &mut World) -> Option<Vec<(String, u32)>> {
    let build = world.resource::<Build>();
    shows_run(world).then(|| {
        let keys = world.resource::<Keyring>().held.iter().map(|name| (name.clone(), 0));
        build.weapons.iter().chain(&build.upgrades).map(|held| (held.name.clone(), held.rank)).chain(keys).collect()
    })
}

/// The weapons over the upgrades, with their ranks, and then the keys.
pub(super) fn belongings(world: &World) -> Widget {
    let (build, armory, looks) = (world.resource::<Build>(), world.resource::<Armory>(), world.resource::<Looks>());
    let weapons = build.weapons.iter().map(|held| {
        let base = armory.base_of(&held.name);
        let top = armory.weapons.get(base).map_or(held.rank, |weapon| weapon.ranks);
        let ranks = if base == held.name { pips(held.rank, top, 5.0, GOLD) } else { pips(top, top, 5.0, VENOM) };
        column(2.0, [icon(looks.icon(&held.name, armory), 36.0), ranks]).framed(2.0, 3.0)
    });
    let upgrades = build.upgrades.iter().map(|held| {
        let rank =
            heading(&held.rank.to_string(), 17.0, PAPER).pinned(UiRect { right: Px(0.0), bottom: Px(-3.0), ..FREE });
        row(0.0, [icon(looks.icon(&held.name, armory), 30.0), rank])
    });
    let keys = world
        .resource::<Keyring>()
        .held
        .iter()
        .map(|name| row(2.0, [icon(Slot::named("key"), 26.0), text(name, 14.0, key_colour(name))]));
    let own = armory.trait_of(world.resource()).map(|name| icon(looks.icon(name, armory), 30.0));
    column(4.0, [row(4.0, weapons), row(3.0, own.into_iter().chain(upgrades)), row(8.0, keys)])
        .aligned(AlignItems::Start)
}

/// A boss is in the fight once he is after somebody, and is on screen or hurt.
fn watch_boss(world: &mut World) -> Option<(String, f32)> {
    // A menu's heading takes the same place.
    let is_shown = shows_run(world) && *world.resource::<Overlay>() == Overlay::None;
    let mut enemies = is_shown.then(|| world.query::<(&Enemy, &Health, &Body, &Brain, &SimId)>())?;
    let (player, kinds) = (player_position(world), world.resource::<Kinds>());
    let is_boss: Vec<bool> = kinds.iter().map(|(.., kind)| FoeKind::of(kind).boss).collect();
    let fighting = enemies.iter(world).filter(|(enemy, health, body, brain, _)| {
        is_boss[enemy.kind.index()]
            && brain.state().is_aware()
            && (health.current < health.max || is_on_screen(player, body.position, 0.0))
    });
    let (boss, health, ..) = fighting.min_by_key(|(.., id)| **id)?;
    Some((kinds.name(boss.kind).to_owned(), stepped(health.fraction()).max(1.0 / STEPS)))
}

/// It lies between the score and the news.
fn boss_bar(_: &World, (name, health): &(String, f32)) -> Widget {
    let parts = row(12.0, [heading(name, 22.0, EMBER), bar(400.0, 16.0, *health, BLOOD)]).framed(14.0, 4.0);
    on_hud(row(0.0, [parts]).justified(JustifyContent::Center), UiRect { top: Px(92.0), ..ACROSS })
}

/// The line of hints, and anything wrong with the replay.
fn watch_footer(world: &mut World) -> Option<(String, Vec<String>)> {
    let session = world.get_resource::<Session>().filter(|_| shows_run(world))?;
    let (tick, seed) = (world.resource::<SimClock>().tick, session.scenario.seed());
    if session.is_live(tick) {
        let controls =
            [(Control::Dash, "dash"), (Control::HoldFire, "sneak"), (Control::Lure, "lure"), (Control::Door, "door")];
        let controls = controls.map(|(control, what)| format!("{} {what}", label_of(control, world))).join("  ·  ");
        let (movement, pause) = (movement_label(world), either(world, "Esc", "Start"));
        return Some((
            format!("{movement} move  ·  {controls}  ·  {pause} pause  ·  F1 AI lab  ·  Seed {seed}"),
            Vec::new(),
        ));
    }
    let watched = world.resource::<Launch>().replay.iter().filter(|_| session.is_replay);
    let warnings =
        watched.flat_map(|(replay, _)| replay.warnings()).chain(session.mismatch.iter().map(ToString::to_string));
    let state = if tick == session.end() { "REPLAY ENDED at" } else { "REPLAY of" };
    let length = minutes_and_seconds(session.end());
    Some((format!("{state} {length}  ·  F1 timeline  ·  Esc pause  ·  Seed {seed}"), warnings.collect()))
}

fn footer(_: &World, (hints, warnings): &(String, Vec<String>)) -> Widget {
    let line = |words: &String, colour| {
        row(0.0, [text(words, 15.0, colour)])
            .style(|node| node.padding = UiRect::axes(Px(12.0), Px(4.0)))
            .with((BackgroundColor(INK.with_alpha(0.88)), BorderRadius::all(Px(8.0))))
    };
    let lines = warnings.iter().map(|warning| line(warning, EMBER)).chain([line(hints, MUTED)]);
    on_hud(column(4.0, lines), UiRect { bottom: Px(8.0), ..ACROSS })
}
