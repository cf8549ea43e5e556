//! The Inspect tab: what the selected enemy is doing, and why.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{awareness, closing::chase_of, closing_terms, drawing, intentions, machine, places};
use crate::{
    ai::{
        decisions::{EnemyState, History, Reason},
        overlay::{Subject, SubjectItem, palette},
        sim::{Health, SimClock},
        world::Kinds,
    },
    game::{
        lab::{
            focus::{Selection, selected},
            kit::{clock_time, code, heading, note, state_chip, weight_bar},
            timeline,
        },
        view::Pace,
    },
};

pub(in crate::game::lab) fn show(ui: &mut Ui, world: &mut World) {
    ui.add_space(4.0);
    let mut enemies = world.query::<(Subject, &History, &Health)>();
    let entity = selected(world);
    let Some((enemy, history, health)) = entity.and_then(|entity| enemies.get(world, entity).ok()) else {
        ui.label(match world.resource::<Selection>().0 {
            Some(id) => format!("Enemy {} is not alive at this tick. Drag the timeline to find it.", id.get()),
            None => "Click an enemy to see what it is doing, and why. Pausing first makes it easier to hit.".into(),
        });
        return;
    };
    summary(ui, world, &enemy, health);
    if let Some(doing) = entity.and_then(|entity| intentions::tactic_text(world.entity(entity), world)) {
        ui.label(RichText::new(doing).color(palette::CAUTION));
    }
    machine::diagram(ui, enemy.brain.state(), history.recent[1].map(|(_, state, _)| state));
    entity.and_then(|entity| awareness::show(ui, world, entity));
    entity.and_then(|entity| intentions::show(ui, world, entity));
    places::show(ui, world, *enemy.id);
    if enemy.leads(world.resource(), world.resource()) {
        heading(ui, "Interception");
        match chase_of(world, &enemy) {
            Some(chase) => closing_terms(ui, &chase),
            None => drop(note(ui, "It leads the player only while it hunts and senses them.")),
        }
    }
    let revisit = transitions(ui, history);
    last_roll(ui, history);
    heading(ui, "On the level");
    drawing::legend(ui);
    if let Some(tick) = revisit {
        timeline::seek(&mut world.resource_mut::<Pace>(), tick);
    }
}

fn summary(ui: &mut Ui, world: &World, enemy: &SubjectItem, health: &Health) {
    let (kinds, clock) = (world.resource::<Kinds>(), world.resource::<SimClock>());
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("{} {}", enemy.id.get(), enemy.enemy.kind(kinds))).size(17.0));
        ui.label(code(&kinds[enemy.enemy.kind].pursuit, palette::MOON));
    });
    let (wanted, actual) = (drawing::wanted_velocity(enemy, clock).length(), enemy.body.velocity.length());
    note(ui, format!("{:.0} of {:.0} hp · wants {wanted:.0} cm/s, makes {actual:.0}", health.current, health.max));
    let (state, seconds) = (enemy.brain.state(), clock.seconds_since(enemy.brain.since()));
    let why = format!("{state} for {seconds:.1} s: {}", explain(enemy.brain.reason()));
    ui.add(egui::Label::new(RichText::new(why).color(palette::of_state(state))).truncate());
    ui.add_space(2.0);
}

/// Returns the tick of one that was clicked.
fn transitions(ui: &mut Ui, history: &History) -> Option<u32> {
    heading(ui, "Recent transitions");
    let mut clicked = None;
    egui::Grid::new("transitions").spacing([8.0, 2.0]).min_row_height(17.0).show(ui, |ui| {
        for (tick, state, reason) in history.recent.into_iter().flatten() {
            if ui.link(code(clock_time(tick), palette::MOON)).on_hover_text(format!("Go to tick {tick}")).clicked() {
                clicked = Some(tick);
            }
            state_chip(ui, state);
            ui.label(RichText::new(explain(reason)).small()).on_hover_text(code(reason.to_string(), palette::TEXT));
            ui.end_row();
        }
    });
    clicked
}

fn last_roll(ui: &mut Ui, history: &History) {
    heading(ui, "Last idle roll");
    let Some((roll, weights)) = history.last_roll else {
        note(ui, "It has not rolled yet.");
        return;
    };
    let label = format!("{:.2} → {}", roll.value, EnemyState::IDLE[roll.index]);
    weight_bar(ui, weights, &[(roll.value, label)], 1);
}

fn explain(reason: Reason) -> &'static str {
    match reason {
        Reason::Spawned => "it had just appeared",
        Reason::Wave => "it came with a wave",
        Reason::Alert => "it was spawned alert",
        Reason::SawPlayer => "it saw the player",
        Reason::HeardPlayer => "it heard the player",
        Reason::HeardNoise => "it heard a noise",
        Reason::Called => "an ally called it",
        Reason::InReach => "the player came in reach",
        Reason::OutOfReach => "the player got out of reach",
        Reason::LostPlayer => "it lost the player",
        Reason::GaveUp => "it found nothing",
        Reason::Finished => "its last action ended",
        Reason::Hurt => "it was badly hurt",
        Reason::Rallied => "it was no longer afraid",
        Reason::NewTarget => "it turned to another target",
        Reason::Ordered => "it was given an order",
        Reason::Resumed => "it went back to its order",
        Reason::OrderEnded => "its order ended",
        Reason::Stunned => "it was stunned",
        Reason::Recovered => "its stun wore off",
        Reason::Decided => "the host decided so",
        Reason::Curious => "it wanted a closer look",
        Reason::Sensed => "it felt the player",
        Reason::WasHit => "it was hit",
        Reason::SawFallen => "it saw a fallen ally",
        Reason::SawSign => "it saw something amiss",
        Reason::Told => "the host told it",
        Reason::TurnOver => "its turn was over",
    }
}
