//! The overlay switches, with their legend.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    AiLab,
    focus::selected,
    kit::{heading, key_line, note},
};
use crate::ai::{
    decisions::EnemyState::{self, Attack, Flee, Investigate, Pursue, Return, Search, Suspicious},
    locomotion::{Body, Mobilities},
    nav::Mobility,
    overlay::{
        Framing, Overlays,
        palette::{self, Tint},
    },
    perception::PlaceLog,
    world::{Enemy, Grid, Kinds},
};

/// The colours of an overlay, and what each means.
type Legend = &'static [(Tint, &'static str)];

/// What has been ticked, whether or not it is showing now.
#[derive(Resource, Default)]
pub(crate) struct Layers {
    overlays: Overlays,
    pub(super) labels: bool,
    outlive_panel: bool,
}

impl Layers {
    pub(crate) fn are_showing(&self, lab: &AiLab) -> bool {
        lab.is_open || self.outlive_panel
    }
}

/// The overlays show the present, so they give way to the recording. Choices of a place are logged only for an open panel.
pub(super) fn apply(world: &mut World) {
    let (lab, layers) = (*world.resource::<AiLab>(), world.resource::<Layers>());
    let mut overlays =
        layers.are_showing(&lab).then_some(if lab.past.is_some() { Overlays::NONE } else { layers.overlays });
    if let Some(overlays) = &mut overlays {
        let entity = selected(world);
        overlays.mobility = world.run_system_cached_with(mobility_of, entity).unwrap_or_default();
    }
    let mut framing = world.resource_mut::<Framing>();
    (framing.labs, framing.spotlight) = (overlays, overlays.and(lab.selected));
    if lab.is_open {
        world.init_resource::<PlaceLog>();
    } else {
        world.remove_resource::<PlaceLog>();
    }
}

fn mobility_of(
    In(entity): In<Option<Entity>>,
    enemies: Query<(&Enemy, &Body)>,
    (mobilities, kinds, grid): (Mobilities, Res<Kinds>, Res<Grid>),
) -> Mobility {
    match entity.and_then(|entity| enemies.get(entity).ok()) {
        Some((enemy, body)) => mobilities.of(&kinds[enemy.kind], body, true, &grid),
        None => Mobility::default().slowed_by(&mobilities.terrain),
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let Layers { overlays, labels, outlive_panel } = &mut *world.resource_mut::<Layers>();
    let switches: [(&mut bool, &str, Legend); 8] = [
        (&mut overlays.arrows, "Direction arrows", &[]),
        (labels, "State labels", &[]),
        (
            &mut overlays.intercepts,
            "Intercept markers",
            &[(palette::INTERCEPT, "aim"), (palette::FORECAST, "forecast")],
        ),
        (&mut overlays.routes, "Routes", &[(palette::ROUTE, "way ahead")]),
        (&mut overlays.view_cones, "View cones", &[(palette::SIGHT, "edge of sight")]),
        (&mut overlays.beliefs, "Belief map", &[(palette::BELIEF, "a target may be here")]),
        (&mut overlays.navmesh, "Navmesh", &[(palette::NAVMESH, "triangles")]),
        (&mut overlays.route_field, "Route field", &[(palette::FIELD_NEAR, "near"), (palette::FIELD_FAR, "far")]),
    ];
    heading(ui, "Overlays");
    egui::Grid::new("overlays").spacing([14.0, 0.0]).show(ui, |ui| {
        for (is_on, name, keys) in switches {
            ui.checkbox(is_on, name);
            ui.horizontal(|ui| {
                keys.iter().for_each(|&(tint, meaning)| key_line(ui, tint, meaning));
                if keys.is_empty() {
                    note(ui, "coloured by state");
                }
            });
            ui.end_row();
        }
    });
    note(ui, "The last two are for the selected enemy, or a small one.");
    for states in [&EnemyState::IDLE[..], &[Suspicious, Investigate, Search, Return], &[Pursue, Attack, Flee]] {
        ui.horizontal(|ui| states.iter().for_each(|&state| key_line(ui, palette::of_state(state), &state.to_string())));
    }
    ui.checkbox(outlive_panel, "Keep them when the panel is closed");
}
