//! The Chance lesson: a weighted choice from one roll, and why a seed repeats it.

use std::iter::once;

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, RichText, Slider, Ui, vec2};

use super::{
    idler::{Idler, ROOM},
    page::{Metronome, Page, floor, source},
};
use crate::ai::{
    decisions::{EnemyState, IdleSettings},
    lab::kit::{code, heading, note, share_chart, state_chip, tag, weight_bar},
    overlay::{Subject, palette, view_rim},
    perception::Ranges,
    sim::DEFAULT_SEED,
    world::CELL,
};

const SPEEDS: [(f32, &str); 4] = [(0.0, "Pause"), (1.0, "1×"), (4.0, "4×"), (32.0, "32×")];
/// The bar and the floor show this many of the latest rolls, and number the last few.
const SHOWN_ROLLS: usize = 200;
const NUMBERED_ROLLS: usize = 24;
const NUMBERED_POINTS: usize = 10;
const LISTED_ROLLS: usize = 5;

pub(super) struct Chance {
    seed: u32,
    weights: [f32; 3],
    speed: f32,
    metronome: Metronome,
    idler: Idler,
}

impl Default for Chance {
    fn default() -> Self {
        let (seed, weights) = (DEFAULT_SEED, IdleSettings::default().weights());
        Self { seed, weights, speed: 4.0, metronome: default(), idler: Idler::new(seed, weights) }
    }
}

impl Chance {
    fn controls(&mut self, ui: &mut Ui) {
        let mut restarts = false;
        ui.horizontal(|ui| {
            ui.label("Seed");
            restarts |= ui.add(DragValue::new(&mut self.seed).update_while_editing(false)).changed();
            restarts |= ui.button("Start again").clicked();
        });
        ui.spacing_mut().slider_width = 160.0;
        for (weight, state) in self.weights.iter_mut().zip(EnemyState::IDLE) {
            let name = RichText::new(state.to_string()).color(palette::of_state(state));
            restarts |= ui.add(Slider::new(weight, 0.0..=10.0).step_by(0.5).max_decimals(1).text(name)).changed();
        }
        ui.horizontal(|ui| SPEEDS.map(|(speed, name)| ui.selectable_value(&mut self.speed, speed, name)));
        if restarts {
            self.weights = self.weights.map(|weight| if weight.is_finite() { weight } else { 0.0 });
            self.idler.restart(self.seed, self.weights);
        }
    }

    fn draw_room(&mut self, ui: &mut Ui) {
        let patrol = palette::of_state(EnemyState::ShortPatrol);
        let lens = floor(ui, ROOM.as_vec2() * CELL, Some(self.idler.world().resource()));
        let points =
            self.idler.rolls.iter().enumerate().rev().filter_map(|(index, (_, point))| Some((index, (*point)?)));
        for (age, (index, point)) in points.take(SHOWN_ROLLS).enumerate() {
            lens.token(point, 3.5, patrol.faded(if age < NUMBERED_POINTS { 1.0 } else { 0.4 }));
            if age < NUMBERED_POINTS {
                tag(&lens.painter, lens.to_screen(point) - vec2(0.0, 16.0), index + 1, patrol);
            }
        }

        let world = self.idler.world();
        let enemy = world.query::<Subject>().single(world);
        let (at, state) = (enemy.body.position, enemy.brain.state());
        let Ranges { sight, view_angle: angle, .. } = enemy.ranges(world.resource(), world.resource());
        lens.fan(at, &view_rim(world.resource(), at, enemy.body.facing, sight, angle, 180), palette::SIGHT.faded(0.25));
        lens.dashed_ring(at, world.resource::<IdleSettings>().patrol_radius, patrol.faded(0.5));
        lens.path(once(at).chain(enemy.route(world.resource())), 2.0, patrol);
        lens.token(at, 9.0, palette::of_state(state));
        tag(&lens.painter, lens.to_screen(at) + vec2(0.0, 26.0), state, palette::of_state(state));
    }
}

impl Page for Chance {
    fn advance(&mut self, seconds: f32) {
        (0..self.metronome.ticks_in(seconds * self.speed)).for_each(|_| self.idler.tick());
    }

    fn words(&mut self, ui: &mut Ui) {
        ui.label("Lay the weights end to end, roll one number in their sum, and take the interval that it lands in. The rolls come from this enemy's own stream, so a seed always repeats them.");
        source(ui, "weighted_choice(&weights, &mut stream)", "src/math/chance.rs");
        heading(ui, "Try it");
        self.controls(ui);

        heading(ui, "The first five rolls");
        egui::Grid::new("rolls").min_row_height(17.0).min_col_width(16.0).spacing([12.0, 2.0]).show(ui, |ui| {
            for index in 0..LISTED_ROLLS {
                ui.label(code((index + 1).to_string(), palette::DIM));
                if let Some((roll, _)) = self.idler.rolls.get(index) {
                    ui.label(code(format!("{:.2} of {}", roll.value, roll.total), palette::TEXT));
                    state_chip(ui, EnemyState::IDLE[roll.index]);
                }
                ui.end_row();
            }
        });
        heading(ui, "In the long run");
        let counts =
            [0, 1, 2].map(|index| self.idler.rolls.iter().filter(|(roll, _)| roll.index == index).count() as u32);
        share_chart(ui, counts, self.weights);
        note(ui, format!("Solid: observed in {} rolls. Faint: expected.", self.idler.rolls.len()));
    }

    fn stage(&mut self, ui: &mut Ui) {
        let rolls = &self.idler.rolls;
        let marks = rolls.iter().enumerate().skip(rolls.len().saturating_sub(SHOWN_ROLLS)).map(|(index, (roll, _))| {
            (roll.value, if index + NUMBERED_ROLLS >= rolls.len() { (index + 1).to_string() } else { String::new() })
        });
        weight_bar(ui, self.weights, &marks.collect::<Vec<_>>(), 3);
        if self.weights == [0.0; 3] {
            note(ui, "With no weight there is nothing to roll, and the enemy waits.");
        }
        ui.add_space(6.0);
        self.draw_room(ui);
    }
}
