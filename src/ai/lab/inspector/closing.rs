//! The terms of an interception, as figures and as vectors.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui, vec2};

use crate::ai::{
    decisions::{Chase, styles::Closing},
    lab::kit::{Lens, code, note, tag},
    locomotion::Body,
    math::meeting_time,
    overlay::{
        SubjectItem,
        palette::{self, Tint},
    },
    sim::Targets,
    world::Kinds,
};

/// A velocity is drawn as long as this much travel, in seconds.
pub(super) const VELOCITY_SECONDS: f32 = 0.6;
const RANGE: Tint = palette::MOON;
const VELOCITY: Tint = palette::CAUTION;

/// What an interceptor is working from, while it is leading the player.
pub(super) fn chase_of(world: &World, enemy: &SubjectItem) -> Option<Chase<'static>> {
    enemy.intercept_point(world.resource(), world.resource())?;
    let (kind, target) = (&world.resource::<Kinds>()[enemy.enemy.kind], target_at(world, enemy.brain.target()?)?);
    Some(Chase::new(enemy.body.position, kind.speed, target.0, target.1))
}

/// The position and the velocity of a target, which may have no body.
pub(super) fn target_at(world: &World, target: Entity) -> Option<(Vec2, Vec2)> {
    let listed = || {
        world.resource::<Targets>().iter().find(|it| it.handle.entity == target).map(|it| (it.position, it.velocity))
    };
    world.get::<Body>(target).map(|body| (body.position, body.velocity)).or_else(listed)
}

pub(crate) fn closing_terms(ui: &mut Ui, chase: &Chase) {
    let closing = Closing::of(chase);
    let exact = meeting_time(closing.range, chase.prey_velocity, chase.speed);
    let seconds = |time: Option<f32>, otherwise: &str| time.map_or(otherwise.into(), |time| format!("{time:.2} s"));
    let vector = |vector: Vec2, unit: &str| format!("{:.0} {unit} ({:.0}, {:.0})", vector.length(), vector.x, vector.y);
    egui::Grid::new("closing").spacing([8.0, 1.0]).min_col_width(16.0).min_row_height(16.0).show(ui, |ui| {
        for (name, meaning, figure, tint) in [
            ("Vc", "Vprey − Vhunter", vector(closing.velocity, "cm/s"), VELOCITY),
            ("Sc", "Pprey − Phunter", vector(closing.range, "cm"), RANGE),
            ("Tc", "|Sc| / |Vc|", seconds(closing.time, "not closing"), palette::INTERCEPT),
            ("T", "exact meeting", seconds(exact, "none"), palette::TEXT),
        ] {
            ui.label(code(name, tint));
            note(ui, meaning);
            ui.label(code(figure, palette::TEXT));
            ui.end_row();
        }
    });
}

/// `aim` is the point that the hunter really heads for.
pub(crate) fn draw_closing(lens: &Lens, chase: &Chase, aim: Option<Vec2>) {
    let (closing, prey) = (Closing::of(chase), chase.prey_position);
    lens.dashes(chase.position, prey, RANGE);
    tag(&lens.painter, lens.to_screen(chase.position.midpoint(prey)), "Sc", RANGE);
    // Vc is how the prey moves as the hunter sees it, so it starts at the prey.
    let tip = prey + closing.velocity * VELOCITY_SECONDS;
    lens.arrow(prey, tip, 2.0, VELOCITY);
    let (from, to) = (lens.to_screen(prey), lens.to_screen(tip));
    tag(&lens.painter, to + (to - from).normalized().rot90() * 16.0, "Vc", VELOCITY);
    if let Some((aim, time)) = aim.zip(closing.time) {
        lens.dashes(prey, aim, palette::INTERCEPT);
        lens.token(aim, 3.5, palette::INTERCEPT);
        tag(&lens.painter, lens.to_screen(aim) - vec2(0.0, 26.0), format!("Tc {time:.2} s"), palette::INTERCEPT);
    }
}
