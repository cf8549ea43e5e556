//! The selected enemy's latest choice of a place: every candidate, and what each test gave it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui, vec2};

use crate::ai::{
    lab::kit::{Lens, code, heading, note, tag},
    overlay::palette,
    perception::{Candidate, LoggedChoice, PlaceLog, PlaceWeights, Standing},
    sim::{Dangers, SimClock, SimId},
};

/// A choice is drawn for so many seconds.
const SHOWN: f32 = 8.0;
/// The radius of a candidate's dot, and how near the pointer must be to pick it. In centimetres.
const DOT: f32 = 11.0;
const PICKED: f32 = 50.0;

fn latest(world: &World, id: SimId) -> Option<LoggedChoice> {
    let (clock, choice) = (world.resource::<SimClock>(), world.get_resource::<PlaceLog>()?.of(id)?);
    (choice.tick <= clock.tick && clock.seconds_since(choice.tick) < SHOWN).then_some(choice)
}

/// The tests that count, and their parts of the score.
fn terms(choice: &LoggedChoice, candidate: &Candidate) -> impl Iterator<Item = (&'static str, f32)> {
    let terms = PlaceWeights::FIELDS.iter().map(|field| field.key).zip(choice.weights.terms(&candidate.results));
    terms.filter(|(_, term)| term.abs() >= 0.005)
}

pub(super) fn show(ui: &mut Ui, world: &World, id: SimId) -> Option<()> {
    let choice = latest(world, id)?;
    heading(ui, "Chosen place");
    let count = |test: fn(Standing) -> bool| choice.candidates.iter().filter(|it| test(it.standing)).count();
    let (filtered, scored) = (count(|it| matches!(it, Standing::Filtered(_))), count(|it| it == Standing::Scored));
    let age = world.resource::<SimClock>().seconds_since(choice.tick);
    ui.label(format!("{}, {age:.1} s ago", choice.name));
    note(
        ui,
        format!("Of {} points, {filtered} were filtered out and {scored} tried to the end.", choice.candidates.len()),
    );
    let Some(best) = choice.best else {
        note(ui, "None would do.");
        return None;
    };
    egui::Grid::new("place").spacing([14.0, 0.0]).min_row_height(16.0).show(ui, |ui| {
        for (test, term) in terms(&choice, &best).chain([("score", best.score)]) {
            ui.label(test);
            ui.label(code(format!("{term:+.2}"), if term < 0.0 { palette::BAD } else { palette::GOOD }));
            ui.end_row();
        }
    });
    note(ui, "Point at a dot on the level for its scores.");
    Some(())
}

pub(super) fn draw(lens: &Lens, world: &World, id: SimId) -> Option<()> {
    for danger in world.resource::<Dangers>().iter() {
        lens.dashed_ring(danger.at, danger.radius, palette::BAD);
    }
    let choice = latest(world, id)?;
    let mut scores: Vec<f32> = choice.candidates.iter().map(|it| it.score).collect();
    scores.sort_by(f32::total_cmp);
    for candidate in &choice.candidates {
        // By rank, as one place in danger would leave all the rest looking alike.
        let rank = scores.partition_point(|&score| score < candidate.score) as f32 / scores.len() as f32;
        let dot = |size: f32, tint| {
            _ = lens.painter.circle_filled(lens.to_screen(candidate.at), lens.length(size * DOT), tint)
        };
        match candidate.standing {
            Standing::Filtered(_) => lens.ring(candidate.at, 0.6 * DOT, 1.2, palette::BAD.faded(0.8)),
            Standing::Untried => dot(0.4 + 0.6 * rank, palette::MOON.faded(0.3 + 0.5 * rank)),
            Standing::Scored => dot(1.0, palette::GOOD),
        }
    }
    if let Some(best) = choice.best {
        lens.ring(best.at, 3.5 * DOT, 2.0, palette::GOOD);
    }
    let pointer = lens.to_world(lens.painter.ctx().pointer_hover_pos()?);
    let picked = choice.candidates.iter().min_by_key(|it| it.at.distance(pointer) as u32)?;
    let verdict = match picked.standing {
        _ if picked.at.distance(pointer) > PICKED => return None,
        Standing::Filtered(why) => format!("out: {why}"),
        Standing::Untried => format!("{:+.2} before the costly tests", picked.score),
        Standing::Scored => format!("{:+.2}", picked.score),
    };
    let parts: String = terms(&choice, picked).map(|(test, term)| format!(" · {test} {term:+.1}")).collect();
    tag(&lens.painter, lens.to_screen(picked.at) - vec2(0.0, 22.0), verdict + &parts, palette::TEXT);
    Some(())
}
