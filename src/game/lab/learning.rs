//! What the enemies and the director have learnt about this player.

use std::iter::once;

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Sense, Ui, vec2};

use crate::{
    ai::{
        decisions::{Habit, Habits, LearningSettings, Studies},
        lab::kit::{Lens, heading, meter, note},
        overlay::palette,
        sim::{SimClock, SimId},
        world::Kinds,
    },
    game::rules::{Director, DirectorSettings, player_position},
};

/// The favour that fills a bar, so that 1 is in the middle.
const FULL_FAVOUR: f32 = 2.0;

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let player = player_position(world);
    heading(ui, "The player's habits");
    if world.resource::<LearningSettings>().prediction {
        habits(ui, world.resource::<Studies>().habits.get(&SimId::PLAYER).unwrap_or(&default()), player);
    } else {
        note(ui, "Switched off by learning.prediction.");
    }
    heading(ui, "The director");
    if world.resource::<DirectorSettings>().enabled {
        director(ui, world.resource(), world.resource(), *world.resource::<SimClock>());
    } else {
        note(ui, "Switched off by learning.director.");
    }
}

fn name_of(habit: Habit) -> &'static str {
    match habit {
        Habit::StraightOn => "straight on",
        Habit::SteadyTurn => "steady turn",
        Habit::DoublingBack => "doubling back",
    }
}

fn habits(ui: &mut Ui, habits: &Habits, player: Vec2) {
    note(ui, "How far each prediction has lately missed.");
    let worst = habits.misses.into_iter().fold(100.0, f32::max);
    for (habit, miss) in Habit::ALL.into_iter().zip(habits.misses) {
        let tint = if habit == habits.trusted { palette::FORECAST } else { palette::EDGE };
        meter(ui, name_of(habit), miss / worst, None, &format!("{miss:.0} cm"), tint);
    }
    ui.label(RichText::new(format!("Trusted: {}", name_of(habits.trusted))).color(palette::FORECAST));
    if habits.forecast.is_empty() {
        note(
            ui,
            "No forecast now: it learns only while an intercept_learned enemy, such as a seer, senses the player.",
        );
        return;
    }
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 110.0), Sense::hover());
    ui.painter().rect_filled(frame, 4.0, palette::NIGHT);
    let around_player = Rect::from_center_size(player, Vec2::splat(300.0));
    let area = habits.forecast.iter().fold(around_player, |area, &point| area.union_point(point));
    let lens = Lens::fit(ui.painter_at(frame), area, frame.shrink(10.0));
    lens.path(once(player).chain(habits.forecast.iter().copied()), 1.0, palette::FORECAST.faded(0.5));
    for &point in &habits.forecast {
        lens.painter.circle_filled(lens.to_screen(point), 1.8, palette::FORECAST);
    }
    lens.token(player, 4.5, palette::TEXT);
    note(ui, "Where that habit takes the player next.");
}

fn director(ui: &mut Ui, director: &Director, kinds: &Kinds, clock: SimClock) {
    let pace = director.pace(clock);
    let (mood, tint) =
        if pace < 1.0 { ("easing off after a near death", palette::GOOD) } else { ("usual", palette::TEXT) };
    ui.label(RichText::new(format!("Pace ×{pace:.1}: {mood}")).color(tint));
    note(ui, "Kinds that do more than their share of the damage have their spawn weight raised.");
    for (&kind, record) in &director.records {
        let tint = if record.favour > 1.0 { palette::ACTUAL } else { palette::MOON };
        let (share, figure) = (record.favour / FULL_FAVOUR, format!("×{:.2}", record.favour));
        ui.scope(|ui| meter(ui, kinds.name(kind), share, Some(1.0 / FULL_FAVOUR), &figure, tint))
            .response
            .on_hover_text(format!("Lately {:.0} were sent, and did {:.0} damage", record.sent, record.damage));
    }
    if director.records.is_empty() {
        note(ui, "No wave has come yet.");
    }
}
