//! The Vectors lesson: why a direction is normalised, and why a step is clamped.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, RichText, Sense, Slider, Ui, vec2};

use super::page::{Page, floor, source};
use crate::ai::{
    lab::kit::{Lens, code, heading, note, tag},
    math::{direction_2d, step_toward},
    overlay::palette::{self, Tint},
    world::CELL,
};

/// In centimetres.
const STAGE: Vec2 = Vec2::new(1400.0, 1000.0);
/// Steps are long and slow, so that each one can be seen. In seconds.
const STEP_SECONDS: f32 = 0.4;
/// The mover starts again after this many steps at, or about, the target.
const STEPS_AT_TARGET: usize = 6;
const MAX_STEPS: usize = 80;
/// Without normalising, the arrow's length is the distance. This share of it stands in for the speed.
const RAW_GAIN: f32 = 1.0 / 300.0;

pub(super) struct Vectors {
    from: Vec2,
    to: Vec2,
    /// In centimetres a second.
    speed: f32,
    normalises: bool,
    clamps: bool,
    /// How many steps the mover has taken.
    progress: f32,
}

impl Default for Vectors {
    fn default() -> Self {
        let (from, to) = (Vec2::new(250.0, 250.0), Vec2::new(1100.0, 700.0));
        Self { from, to, speed: 375.0, normalises: true, clamps: true, progress: 0.0 }
    }
}

impl Vectors {
    fn direction(&self, at: Vec2) -> Vec2 {
        if self.normalises { direction_2d(at, self.to) } else { (self.to - at) * RAW_GAIN }
    }

    fn step(&self, at: Vec2) -> Vec2 {
        let velocity = self.direction(at) * self.speed;
        if self.clamps {
            step_toward(at, self.to, velocity.length(), STEP_SECONDS)
        } else {
            at + velocity * STEP_SECONDS
        }
    }

    /// Every place that the mover stops at, starting with `from`.
    fn walk(&self) -> Vec<Vec2> {
        let places = std::iter::successors(Some(self.from), |&at| Some(self.step(at)));
        let near = places.clone().take(MAX_STEPS).position(|at| at.distance(self.to) < self.speed * STEP_SECONDS);
        places.take(near.unwrap_or(MAX_STEPS) + STEPS_AT_TARGET).collect()
    }

    fn verdict(&self) -> (&'static str, Tint) {
        match (self.normalises, self.clamps) {
            (true, true) => ("Even steps, and a short last one that lands on the target.", palette::GOOD),
            (true, false) => ("It steps past the target, turns round, and shakes there for ever.", palette::BAD),
            (false, _) => ("Its speed now depends on the distance: it bolts, then crawls.", palette::BAD),
        }
    }

    fn handle(ui: &Ui, lens: &Lens, point: &mut Vec2, name: &str, tint: Tint) -> bool {
        let grip = egui::Rect::from_center_size(lens.to_screen(*point), vec2(44.0, 44.0));
        let response = ui.interact(grip, ui.id().with(name), Sense::drag()).on_hover_cursor(CursorIcon::Grab);
        if let Some(pointer) = response.interact_pointer_pos() {
            *point = lens.to_world(pointer).clamp(Vec2::splat(CELL / 2.0), STAGE - CELL / 2.0).round();
        }
        lens.token(*point, if response.hovered() { 12.0 } else { 10.0 }, tint);
        tag(&lens.painter, lens.to_screen(*point) + vec2(0.0, 30.0), name, tint);
        response.dragged()
    }
}

impl Page for Vectors {
    fn advance(&mut self, seconds: f32) {
        self.progress = (self.progress + seconds / STEP_SECONDS) % (self.walk().len() - 1) as f32;
    }

    fn words(&mut self, ui: &mut Ui) {
        ui.label("To − From points the right way, but it is as long as the gap. Dividing by that length leaves a pure direction, which speed and time turn into a step.");
        source(ui, "direction_2d(from, to)\nstep_toward(from, to, speed, seconds)", "src/math/vectors.rs");
        heading(ui, "Try it");
        note(ui, "Drag From and To, then switch a safeguard off.");
        let mut changed = ui.checkbox(&mut self.normalises, "Normalise the direction").changed();
        changed |= ui.checkbox(&mut self.clamps, "Clamp the step at the target").changed();
        ui.spacing_mut().slider_width = 170.0;
        changed |=
            ui.add(Slider::new(&mut self.speed, 100.0..=700.0).integer().suffix(" cm/s").text("speed")).changed();
        if changed {
            self.progress = 0.0;
        }
        let (verdict, tint) = self.verdict();
        ui.label(RichText::new(verdict).color(tint));

        heading(ui, "The first step");
        let (gap, direction) = (self.to - self.from, self.direction(self.from));
        let divisor = if self.normalises { "÷ length".into() } else { format!("÷ {:.0} only", 1.0 / RAW_GAIN) };
        egui::Grid::new("figures").show(ui, |ui| {
            for (name, figure, tint) in [
                ("To − From", format!("({:.0}, {:.0})", gap.x, gap.y), palette::MOON),
                ("length", format!("{:.0} cm", gap.length()), palette::MOON),
                (
                    &divisor,
                    format!("({:.2}, {:.2}), length {:.2}", direction.x, direction.y, direction.length()),
                    palette::CAUTION,
                ),
                (
                    "step",
                    format!("{:.0} cm in {STEP_SECONDS} s", self.step(self.from).distance(self.from)),
                    palette::TEXT,
                ),
            ] {
                note(ui, name);
                ui.label(code(figure, tint));
                ui.end_row();
            }
        });
    }

    fn stage(&mut self, ui: &mut Ui) {
        let lens = floor(ui, STAGE, None);
        let (gap, corner) = (self.to - self.from, Vec2::new(self.to.x, self.from.y));
        lens.dashes(self.from, corner, palette::DIM.faded(0.6));
        lens.dashes(corner, self.to, palette::DIM.faded(0.6));
        tag(&lens.painter, lens.to_screen(self.from.midpoint(corner)), format!("x {:.0}", gap.x), palette::DIM);
        tag(&lens.painter, lens.to_screen(corner.midpoint(self.to)), format!("y {:.0}", gap.y), palette::DIM);
        lens.path([self.from, self.to], 1.5, palette::MOON.faded(0.6));
        // A direction of length 1 is drawn one cell long, and so ends on this ring.
        lens.ring(self.from, CELL, 1.0, palette::CAUTION.faded(0.45));
        lens.arrow(self.from, self.from + self.direction(self.from) * CELL, 4.0, palette::CAUTION);

        let dragged = [(&mut self.from, "From", palette::MOON), (&mut self.to, "To", palette::INTERCEPT)]
            .map(|(point, name, tint)| Self::handle(ui, &lens, point, name, tint));
        if dragged.contains(&true) {
            self.progress = 0.0;
        }

        let walk = self.walk();
        let taken = (self.progress as usize).min(walk.len() - 2);
        let mut numbered = vec![lens.to_screen(self.from)];
        for (number, &place) in walk.iter().enumerate().take(taken + 1).skip(1) {
            let point = lens.to_screen(place);
            lens.painter.circle_filled(point, 3.5, palette::TEXT);
            if numbered.iter().all(|other| other.distance(point) > 18.0) {
                tag(&lens.painter, point - vec2(0.0, 24.0), number, palette::TEXT);
                numbered.push(point);
            }
        }
        lens.token(walk[taken].lerp(walk[taken + 1], self.progress.fract()), 7.0, self.verdict().1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Steps of 100 cm toward a target 250 cm away.
    fn walk(normalises: bool, clamps: bool) -> Vec<f32> {
        let (from, to) = (Vec2::ZERO, Vec2::new(250.0, 0.0));
        let lesson = Vectors { from, to, speed: 100.0 / STEP_SECONDS, normalises, clamps, progress: 0.0 };
        lesson.walk()[1..6].iter().map(|at| at.x.round()).collect()
    }

    #[test]
    fn each_switch_shows_its_own_fault() {
        assert_eq!(walk(true, true), [100.0, 200.0, 250.0, 250.0, 250.0]);
        assert_eq!(walk(true, false), [100.0, 200.0, 300.0, 200.0, 300.0]);
        // Each step covers a third of what is left.
        assert_eq!(walk(false, true), [83.0, 139.0, 176.0, 201.0, 217.0]);
    }
}
