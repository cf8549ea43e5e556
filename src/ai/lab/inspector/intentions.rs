//! What the selected enemy is after: its walk, its order and its abilities.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::drawing::wanted_velocity;
use crate::ai::{
    decisions::{AbilityUse, Brain, Cooldowns, EnemyState, Order},
    lab::kit::{heading, meter, note},
    locomotion::{BlockedBy, Body, Handling, Intent, MoveStatus, Walk},
    nav::Route,
    overlay::palette,
    sim::{Health, SimClock},
    world::{Ability, AbilityAction, Enemy, Kind, Kinds},
};

pub(super) fn show(ui: &mut Ui, world: &World, entity: Entity) -> Option<()> {
    let enemy = world.entity(entity);
    let (brain, at) = (enemy.get::<Brain>()?, enemy.get::<Body>()?.position);
    heading(ui, "Walk");
    ui.label(walk_text(enemy.get()?, enemy.get()?, enemy.get()?, at));
    note(
        ui,
        format!(
            "It wants {:.0} cm/s, and makes {:.0}.",
            wanted_velocity(enemy.get()?, enemy.get()?, world.resource()).length(),
            enemy.get::<Body>()?.velocity.length()
        ),
    );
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
