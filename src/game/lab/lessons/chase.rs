//! The Chase lesson: the pursuit styles race, and the interceptor's terms are drawn as it runs.

use bevy::prelude::*;
use bevy_egui::egui::{self, Slider, Stroke, Ui, vec2};

use super::{
    page::{Metronome, Page, floor, source},
    race::{PREY_SPEED, Race, Rules, STYLES, Track},
};
use crate::ai::{
    decisions::Chase,
    lab::{
        closing_terms, draw_closing,
        kit::{Lens, code, heading, note, tag},
    },
    overlay::palette::{self, Tint},
    sim::TICKS_PER_SECOND,
};

/// The colour and the idea of each of [`STYLES`].
const LOOKS: [(Tint, &str); STYLES.len()] = [
    (Tint::hex(0xFF7A7A), "Straight at where the prey is now."),
    (Tint::hex(0xFFB35C), "Closes the x gap and the y gap at once."),
    (Tint::hex(0xE8E070), "Walks the Bresenham cells to the prey."),
    (Tint::hex(0x7BE0A0), "The shortest route. In the open, that is direct's."),
    (palette::INTERCEPT, "Aims at Pprey + Vprey·Tc."),
    (Tint::hex(0x62D0E8), "Aims at the earliest true meeting."),
    (Tint::hex(0xC9B8FF), "Aims along the habit that has predicted best."),
];
/// A later style often runs exactly on top of each of these, so they are drawn wider.
const UNDERLAID: [&str; 2] = ["direct", "intercept_exact"];
/// `intercept`, which the lesson is about.
const FIRST_FOCUS: usize = 4;
/// How long the result stays before the race runs again, in seconds.
const RESULT_SECONDS: f32 = 5.0;
/// A trail is drawn through one position in this many.
const TRAIL_STRIDE: usize = 3;

pub(super) struct ChaseLesson {
    race: Race,
    /// The style whose terms are shown.
    focus: usize,
    speed: f32,
    metronome: Metronome,
    seconds_over: f32,
    pointer: Option<Vec2>,
}

impl Default for ChaseLesson {
    fn default() -> Self {
        let race = Race::new(Rules::default());
        Self { race, focus: FIRST_FOCUS, speed: 1.0, metronome: default(), seconds_over: 0.0, pointer: None }
    }
}

impl ChaseLesson {
    fn restart(&mut self, rules: Rules) {
        self.race.restart(rules);
        self.seconds_over = 0.0;
    }

    /// The focused hunter's situation, until it has caught the prey.
    fn chase(&self) -> Option<Chase<'static>> {
        let (hunter, prey) = (&self.race.hunters[self.focus], self.race.prey);
        let at = hunter.trail.last().filter(|_| hunter.caught_at.is_none())?;
        Some(Chase::new(*at, self.race.rules.hunter_speed, prey.position, prey.velocity))
    }

    fn controls(&mut self, ui: &mut Ui) {
        let mut rules = self.race.rules;
        let mut restarts = false;
        ui.horizontal_wrapped(|ui| {
            note(ui, "Prey");
            for track in [Track::Straight, Track::Circle, Track::Zigzag, Track::Pointer] {
                ui.selectable_value(&mut rules.track, track, format!("{track:?}"));
            }
            ui.separator();
            ui.checkbox(&mut rules.has_walls, "Walls");
        });
        ui.horizontal_wrapped(|ui| {
            restarts = ui.button("Race again").clicked();
            for (speed, name) in [(0.0, "Pause"), (0.25, "¼×"), (1.0, "1×")] {
                ui.selectable_value(&mut self.speed, speed, name);
            }
            ui.separator();
            note(ui, "Hunters");
            ui.add(Slider::new(&mut rules.hunter_speed, 200.0..=600.0).step_by(10.0).max_decimals(0).suffix(" cm/s"));
            note(ui, format!("against {PREY_SPEED}"));
        });
        if (restarts || rules != self.race.rules) && rules.hunter_speed.is_finite() {
            self.restart(rules);
        }
    }

    fn standings(&mut self, ui: &mut Ui) {
        let times = self.race.hunters.each_ref().map(|hunter| hunter.caught_at);
        egui::Grid::new("standings").spacing([14.0, 1.0]).show(ui, |ui| {
            ui.visuals_mut().selection.bg_fill = palette::RAISED.into();
            for (index, (style, (tint, _))) in STYLES.into_iter().zip(LOOKS).enumerate() {
                ui.selectable_value(&mut self.focus, index, code(style, tint));
                if let Some(tick) = times[index] {
                    let place = 1 + times.iter().flatten().filter(|&&other| other < tick).count();
                    ui.label(code(format!("#{place}  caught in {:.2} s", seconds(tick)), palette::TEXT));
                } else if let Some(at) = self.race.hunters[index].trail.last() {
                    ui.label(code(format!("{:.0} cm to go", at.distance(self.race.prey.position)), palette::DIM));
                }
                ui.end_row();
            }
        });
    }
}

impl Page for ChaseLesson {
    fn advance(&mut self, seconds: f32) {
        for _ in 0..self.metronome.ticks_in(seconds * self.speed) {
            if !self.race.is_over() {
                self.race.tick(self.pointer);
            }
        }
        if self.race.is_over() && self.speed > 0.0 {
            self.seconds_over += seconds;
        }
        if self.seconds_over > RESULT_SECONDS {
            self.restart(self.race.rules);
        }
    }

    fn words(&mut self, ui: &mut Ui) {
        ui.label("All hunters have the same speed. One that heads for where the prey is ends up trailing it. One that heads for where it will be cuts the corner.");
        heading(ui, "Click a style to follow it");
        self.standings(ui);
        let style = STYLES[self.focus];
        source(ui, &format!("styles::{style}(&chase)"), "src/ai/decisions/styles/");
        ui.label(LOOKS[self.focus].1);
        heading(ui, "Closing on the prey");
        match self.chase() {
            Some(chase) => closing_terms(ui, &chase),
            None => drop(note(ui, "Caught: Sc has closed.")),
        }
    }

    fn stage(&mut self, ui: &mut Ui) {
        self.controls(ui);
        let grid = self.race.mesh.grid();
        let lens = floor(ui, grid.extent(), Some(grid));
        self.pointer = ui.ctx().pointer_hover_pos().map(|at| lens.to_world(at)).filter(|at| lens.area.contains(*at));

        draw_trail(&lens, &self.race.prey_trail, 1.5, palette::TEXT.faded(0.6));
        for (index, (hunter, (tint, _))) in self.race.hunters.iter().zip(LOOKS).enumerate() {
            let is_underlaid = UNDERLAID.contains(&STYLES[index]);
            let (width, opacity, radius) = if is_underlaid { (5.5, 0.55, 8.5) } else { (1.8, 1.0, 5.5) };
            draw_trail(&lens, &hunter.trail, width, tint.faded(opacity));
            if let Some(&at) = hunter.trail.last() {
                lens.token(at, radius, tint);
                if index == self.focus {
                    lens.painter.circle_stroke(lens.to_screen(at), 13.0, Stroke::new(1.5, tint));
                }
            }
        }
        if let Some(chase) = self.chase() {
            let aim = self.race.hunters[self.focus].goal().filter(|_| STYLES[self.focus].starts_with("intercept"));
            draw_closing(&lens, &chase, aim);
        }
        let prey = self.race.prey.position;
        lens.token(prey, 7.0, palette::TEXT);
        tag(&lens.painter, lens.to_screen(prey) - vec2(0.0, 22.0), "prey", palette::TEXT);
        let corner = lens.rect(lens.area).right_bottom() - vec2(30.0, 16.0);
        tag(&lens.painter, corner, format!("{:.1} s", seconds(self.race.ticks())), palette::DIM);
    }
}

fn seconds(ticks: u32) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

fn draw_trail(lens: &Lens, trail: &[Vec2], width: f32, tint: Tint) {
    lens.path(trail.iter().step_by(TRAIL_STRIDE).chain(trail.last()).copied(), width, tint);
}
