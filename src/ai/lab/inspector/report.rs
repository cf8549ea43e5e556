//! The Inspect tab: what the selected enemy is doing or was doing, and why.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{
    awareness,
    closing::{chase_of, target_at},
    closing_terms, drawing, intentions, machine, places,
};
use crate::ai::{
    decisions::{Behaviours, EnemyState, History, Reason, Rulings, Verdict, traces_of},
    lab::{
        AiLab,
        focus::{selected, selected_record},
        kit::{clock_time, code, heading, note, state_chip, weight_bar},
        record::Record,
        recorder::Recorder,
    },
    overlay::{Subject, palette},
    sim::{Player, SimClock, SimId, Targets},
    world::Kinds,
};

/// A tick, the state that was entered then, and why.
type Transition = (u32, EnemyState, Reason);

pub(crate) fn show(ui: &mut Ui, world: &mut World) {
    ui.add_space(4.0);
    let (entity, &AiLab { selected: id, past, .. }) = (selected(world), world.resource());
    let Some(record) = selected_record(world) else {
        ui.label(match id {
            Some(id) => format!("Enemy {} is not alive at this time. Go back to find it.", id.get()),
            None => "Click an enemy to see what it is doing, and why. Pausing first makes it easier to hit.".into(),
        });
        return;
    };
    let (now, live) = (*world.resource::<SimClock>(), entity.filter(|_| past.is_none()));
    let clock = SimClock { tick: past.unwrap_or(now.tick), ..now };
    let history = live.and_then(|entity| world.get::<History>(entity)).cloned();
    let recent: Vec<Transition> = match &history {
        Some(history) => history.recent.into_iter().flatten().collect(),
        None => recorded_transitions(world.resource(), record.id, clock.tick),
    };
    let rulings = entity.and_then(|entity| world.get::<Rulings>(entity)).copied().unwrap_or_default();
    summary(ui, world, &record, &clock);
    machine::diagram(ui, record.state, recent.get(1).map(|&(_, state, _)| state));
    let traces =
        live.and_then(|entity| Some(traces_of(world.get(entity)?, world.get(entity)?, &clock, world.resource())));
    awareness::show(ui, world, record.id, &traces.unwrap_or_else(|| record.traces().collect()), &clock);
    target(ui, world, &record, live);
    live.into_iter().for_each(|entity| present(ui, world, entity));
    if let Some(tick) = transitions(ui, &recent, &rulings, world) {
        world.resource_mut::<AiLab>().past = Some(tick);
    }
    history.iter().for_each(|history| last_roll(ui, history));
    heading(ui, "On the level");
    drawing::legend(ui);
}

fn summary(ui: &mut Ui, world: &World, record: &Record, clock: &SimClock) {
    let kinds = world.resource::<Kinds>();
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("{} {}", record.id.get(), kinds.name(record.kind))).size(17.0));
        ui.label(code(&kinds[record.kind].pursuit, palette::MOON));
        note(ui, format!("{}% health", record.health));
    });
    let why = format!("{} for {:.1} s: {}", record.state, clock.seconds_since(record.since), explain(record.reason));
    ui.add(egui::Label::new(RichText::new(why).color(palette::of_state(record.state))).truncate());
    if let Some((decision, verdict)) = record.ruling {
        let name = world.resource::<Behaviours>().decision_name(decision.into());
        ui.label(
            RichText::new(format!("Your decision `{name}` says: {}", Verdict::WORDS[usize::from(verdict)]))
                .color(palette::FORECAST),
        );
    }
    if let Some(doing) = record.doing {
        ui.label(RichText::new(doing).color(palette::CAUTION));
    }
    ui.add_space(2.0);
}

fn target(ui: &mut Ui, world: &World, record: &Record, live: Option<Entity>) {
    heading(ui, "Target");
    let Some(id) = record.target else { return drop(note(ui, "It hunts nobody.")) };
    let listed = world.resource::<Targets>().iter().find(|target| target.handle.id == id).map(|it| it.handle.entity);
    let name = match listed.map(|entity| (world.get::<Name>(entity), world.get::<Player>(entity))) {
        Some((Some(name), _)) => name.to_string(),
        Some((_, Some(_))) => "The player".into(),
        Some(_) => "A target".into(),
        None => format!("Enemy {}", id.get()),
    };
    let sensed_at = live.filter(|_| record.senses_target).and(listed).and_then(|target| target_at(world, target));
    let distance = record.at().distance(sensed_at.map_or(record.last_known(), |(at, _)| at));
    ui.label(format!(
        "{name}, {} at {:.1} m",
        if record.senses_target { "sensed" } else { "remembered" },
        distance / 100.0
    ));
}

/// What is not recorded.
fn present(ui: &mut Ui, world: &mut World, entity: Entity) {
    intentions::show(ui, world, entity);
    let mut enemies = world.query::<Subject>();
    let Ok(enemy) = enemies.get(world, entity) else { return };
    places::show(ui, world, *enemy.id);
    if enemy.leads(world.resource(), world.resource()) {
        heading(ui, "Interception");
        match chase_of(world, &enemy) {
            Some(chase) => closing_terms(ui, &chase),
            None => drop(note(ui, "It leads its target only while it hunts and senses that.")),
        }
    }
}

fn recorded_transitions(recorder: &Recorder, id: SimId, tick: u32) -> Vec<Transition> {
    let mut all: Vec<_> = recorder.past_of(id, tick).map(|(_, it)| (it.since, it.state, it.reason)).collect();
    all.dedup();
    all.truncate(8);
    all
}

/// Returns the tick of one that was clicked.
fn transitions(ui: &mut Ui, recent: &[Transition], rulings: &Rulings, world: &World) -> Option<u32> {
    heading(ui, "Recent transitions");
    let mut clicked = None;
    egui::Grid::new("transitions").spacing([8.0, 2.0]).min_row_height(17.0).show(ui, |ui| {
        for &(tick, state, reason) in recent {
            let time = code(clock_time(tick, world.resource()), palette::MOON);
            if ui.link(time).on_hover_text(format!("Go to tick {tick}")).clicked() {
                clicked = Some(tick);
            }
            state_chip(ui, state);
            let why = match rulings.at(tick).filter(|_| reason == Reason::Decided) {
                Some(ruling) => {
                    format!("`{}` decided so", world.resource::<Behaviours>().decision_name(ruling.decision))
                }
                None => explain(reason).into(),
            };
            ui.label(RichText::new(why).small()).on_hover_text(code(reason.to_string(), palette::TEXT));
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
        Reason::Decided => "a decision of yours said so",
        Reason::Curious => "it wanted a closer look",
        Reason::Sensed => "it felt the player",
        Reason::WasHit => "it was hit",
        Reason::SawFallen => "it saw a fallen ally",
        Reason::SawSign => "it saw something amiss",
        Reason::Told => "your game told it",
        Reason::TurnOver => "its turn was over",
    }
}
