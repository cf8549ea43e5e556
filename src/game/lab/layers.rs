//! The overlay switches, with their legend.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::focus::{Panel, Selection};
use crate::{
    ai::{
        decisions::EnemyState::{self, Attack, Flee, Investigate, Pursue, Return, Search, Suspicious},
        locomotion::{Body, Mobilities},
        nav::Mobility,
        overlay::{
            Framing, Overlays,
            palette::{self, Tint},
        },
        perception::PlaceLog,
        sim::{SimClock, SimId},
        world::{Enemy, Grid, Kinds},
    },
    game::{
        lab::kit::{heading, key_line, note},
        view::{Pace, Screen},
    },
};

/// The colours of an overlay, and what each means.
type Legend = &'static [(Tint, &'static str)];

/// What has been ticked, whether or not it is showing now.
#[derive(Resource, Default)]
pub(super) struct Layers {
    overlays: Overlays,
    pub(super) labels: bool,
    outlive_panel: bool,
}

impl Layers {
    pub(super) fn are_showing(&self, panel: &Panel) -> bool {
        panel.open || self.outlive_panel
    }
}

pub(super) fn apply_layers(
    (mut overlays, mut framing): (ResMut<Overlays>, ResMut<Framing>),
    (layers, panel, screen): (Res<Layers>, Res<Panel>, Res<State<Screen>>),
    (pace, clock): (Res<Pace>, Res<SimClock>),
    (enemies, selection): (Query<(&SimId, &Enemy, &Body)>, Res<Selection>),
    (mobilities, kinds, grid): (Mobilities, Res<Kinds>, Option<Res<Grid>>),
) {
    *overlays = if layers.are_showing(&panel) && *screen == Screen::Run { layers.overlays } else { Overlays::NONE };
    let selected = selection.0.and_then(|selected| enemies.iter().find(|(id, ..)| **id == selected));
    overlays.mobility =
        selected.zip(grid).map_or(Mobility::default().slowed_by(&mobilities.terrain), |((_, enemy, body), grid)| {
            mobilities.of(&kinds[enemy.kind], body, true, &grid)
        });
    (framing.lag, framing.spotlight) = (clock.dt * (1.0 - pace.blend), selection.0);
}

/// Choices of a place are logged only while the panel is open.
pub(super) fn log_places(mut commands: Commands, panel: Res<Panel>, log: Option<Res<PlaceLog>>) {
    match (panel.open, log) {
        (true, None) => commands.init_resource::<PlaceLog>(),
        (false, Some(_)) => commands.remove_resource::<PlaceLog>(),
        _ => {}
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
        (&mut overlays.beliefs, "Belief map", &[(palette::BELIEF, "you may be here")]),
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
