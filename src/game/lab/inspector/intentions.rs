//! What the selected enemy is after: its target, its walk, its order and its abilities.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use crate::{
    ai::{
        decisions::{AbilityUse, Asleep, Brain, Cooldowns, EnemyState, Manoeuvre, Order, Purpose, Turn},
        locomotion::{BlockedBy, Body, Handling, Intent, MoveStatus, Walk},
        nav::Route,
        overlay::palette,
        sim::{Health, SimClock, SimId},
        world::{Ability, AbilityAction, Enemy, Kind, Kinds},
    },
    game::lab::kit::{heading, meter, note},
};

pub(super) fn show(ui: &mut Ui, world: &World, entity: Entity) -> Option<()> {
    let enemy = world.entity(entity);
    let (brain, at) = (enemy.get::<Brain>()?, enemy.get::<Body>()?.position);
    let target = brain.target().and_then(|target| Some((target, world.get::<Body>(target)?.position)));
    let distance = target.map(|(_, place)| at.distance(if brain.senses_target() { place } else { brain.last_known }));
    heading(ui, "Target");
    match target.zip(distance) {
        Some(((target, _), distance)) => {
            let how = if brain.senses_target() { "sensed" } else { "remembered" };
            ui.label(format!("{}, {how} at {:.1} m", name_of(world, target), distance / 100.0));
        }
        None => drop(note(ui, "It hunts nobody.")),
    }
    heading(ui, "Walk");
    ui.label(walk_text(enemy.get()?, enemy.get()?, enemy.get()?, at));
    if let Some(limits) = limits_text(enemy.get()?, enemy.get()) {
        ui.label(limits);
    }
    if let Some(order) = enemy.get::<Order>() {
        heading(ui, "Order");
        ui.label(RichText::new(order_text(order, at)).color(palette::of_state(order.state())));
        if let Some((_, formation)) = order.squad {
            ui.label(format!("In a squad, as a {}", format!("{formation:?}").to_lowercase()));
        }
        if brain.state() != order.state() {
            note(ui, "It goes back to this afterwards.");
        }
    }
    let kind = &world.resource::<Kinds>()[enemy.get::<Enemy>()?.kind];
    if !kind.abilities.is_empty() {
        heading(ui, "Abilities");
    }
    for (name, ability) in kind.abilities.iter().filter(|(_, ability)| ability.enabled) {
        readiness(ui, enemy, (name, ability), kind, world.resource());
        note(ui, format!("{} {}", ability.action, trigger_text(ability, kind, enemy.get::<Health>()?)));
    }
    Some(())
}

/// What a tactic has it doing, and why.
pub(super) fn tactic_text(enemy: EntityRef, world: &World) -> Option<String> {
    let (clock, turn) = (world.resource::<SimClock>(), enemy.get::<Turn>());
    let (is_there, waits) = (enemy.get::<Intent>()?.speed == 0.0, turn.is_some_and(|turn| !turn.is_held));
    let either = |there: &str, on_the_way: &str| if is_there { there } else { on_the_way }.to_owned();
    Some(match enemy.get::<Manoeuvre>().map(|manoeuvre| manoeuvre.purpose) {
        Some(Purpose::TakeCover { .. }) if is_there && waits => "Behind cover, waiting for a turn".into(),
        Some(Purpose::TakeCover { .. }) => either("Behind cover, reloading", "Taking cover to reload"),
        Some(Purpose::StepOut { .. }) => either("Out of cover, to fire", "Stepping out to fire"),
        Some(Purpose::ClearLine) => "Stepping aside: an ally is in its line of fire".into(),
        Some(Purpose::Reposition) => "Moving to another position".into(),
        Some(Purpose::Flank(_)) => "Circling, to close in from another side".into(),
        Some(Purpose::CoverExit) => either("Covering a way out of its target's room", "Going round to a way out"),
        Some(Purpose::Ambush) => either("Waiting at a door: it cannot catch its target", "Heading its target off"),
        Some(Purpose::Directed { .. }) => "Where the host's decision puts it".into(),
        Some(Purpose::LeaveHazard) => "Getting out of danger".into(),
        Some(Purpose::WaitForHazard) => "Waiting at the edge of danger".into(),
        Some(Purpose::GoRound { crosses: true, .. }) => "Crossing a hazard: there is no way round".into(),
        Some(Purpose::GoRound { .. }) => "Going round a hazard".into(),
        _ if enemy.contains::<Asleep>() => "Asleep, until it is hurt".into(),
        _ if waits => format!("Waiting for a turn, for {:.1} s", clock.seconds_since(turn?.since)),
        _ => format!("It has had the turn for {:.1} s", clock.seconds_since(turn?.since)),
    })
}

fn name_of(world: &World, target: Entity) -> String {
    match world.get::<Enemy>(target).zip(world.get::<SimId>(target)) {
        Some((enemy, id)) => format!("{} {}", enemy.kind(world.resource()), id.get()),
        None => "The player".into(),
    }
}

fn walk_text(walk: &Walk, intent: &Intent, route: &Route, at: Vec2) -> String {
    let status = match walk.status() {
        MoveStatus::Idle => return "Standing".into(),
        MoveStatus::Arrived => return "Arrived".into(),
        MoveStatus::Blocked(BlockedBy::NoSpeed) => return "Blocked: it has no speed".into(),
        _ if intent.ignores_avoidance => return "Pushing through".into(),
        MoveStatus::Blocked(BlockedBy::Walls) => "Blocked by walls",
        MoveStatus::Blocked(BlockedBy::Bodies) => "Blocked by bodies",
        MoveStatus::Waiting => "Waiting its turn",
        MoveStatus::Moving if route.is_on_detour() => "Going round a jam",
        MoveStatus::Moving => "Moving",
    };
    let manner = if intent.has_priority { "" } else { ", yielding" };
    format!("{status}, {:.1} m to go at {:.1} m/s{manner}", intent.remaining(at) / 100.0, intent.speed / 100.0)
}

/// `None` for a body with no limits of its own.
fn limits_text(body: &Body, handling: Option<&Handling>) -> Option<String> {
    let limits = [
        handling.and_then(Handling::turn_rate).map(|rate| format!("turns {rate:.0}°/s")),
        handling.and_then(Handling::acceleration).map(|rate| format!("accelerates {:.1} m/s²", rate / 100.0)),
        (body.speed_factor != 1.0).then(|| format!("{:.0}% of its speed", 100.0 * body.speed_factor)),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("Limits: {}", limits.join(", ")))
}

fn order_text(order: &Order, at: Vec2) -> String {
    let next = order
        .point_ahead()
        .map(|next| format!("{:.0}, {:.0} ({:.1} m off)", next.x, next.y, at.distance(next) / 100.0));
    match (order.state(), next) {
        (EnemyState::Beat, Some(next)) => {
            format!("A beat of {} stops, next {next}", order.stops().map_or(0, |(stops, _)| stops.len()))
        }
        (_, Some(next)) => format!("Go to {next}"),
        (EnemyState::Follow, _) => "Follow its leader".into(),
        _ => "Hold its post".into(),
    }
}

/// A bar that fills through the wind-up, and again through the cooldown.
fn readiness(ui: &mut Ui, enemy: EntityRef, (name, ability): (&str, &Ability), kind: &Kind, clock: &SimClock) {
    let ready_at = enemy.get::<Cooldowns>().map_or(0, |cooldowns| cooldowns.ready_at(name, kind));
    let left = ready_at.saturating_sub(clock.tick) as f32 * clock.dt;
    let (share, figure, tint) = match enemy.get::<AbilityUse>().filter(|using| using.name() == name) {
        Some(using) if using.charges_until.is_some() => (1.0, "charging".into(), palette::BAD),
        Some(using) => (using.progress(clock), "wind-up".into(), palette::CAUTION),
        None if left > 0.0 => (1.0 - left / ability.period(kind), format!("{left:.1} s"), palette::DIM),
        None => (1.0, "ready".to_owned(), palette::GOOD),
    };
    meter(ui, name, share, None, &figure, tint);
}

fn trigger_text(ability: &Ability, kind: &Kind, health: &Health) -> String {
    let within = ability.trigger_distance(kind.range).unwrap_or(kind.range) / 100.0;
    let mut text = match ability.beyond / 100.0 {
        0.0 => format!("within {within:.1} m"),
        beyond => format!("from {beyond:.1} to {within:.1} m"),
    };
    if ability.health_below < 1.0 {
        text += &format!(", at {:.0}% health (now {:.0}%)", ability.health_below * 100.0, health.fraction() * 100.0);
    }
    if ability.health_above > 0.0 {
        text += &format!(", until {:.0}% health", ability.health_above * 100.0);
    }
    if ability.action == AbilityAction::Heal {
        text += ", if an ally is hurt";
    }
    text + &format!(" · winds up {} s · every {:.1} s", ability.windup, ability.period(kind))
}
