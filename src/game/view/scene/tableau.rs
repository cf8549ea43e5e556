//! Behind the title: the chosen hero at the start of the chosen level, with a horde closing in.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Canvas, Moment,
    camera::look_at,
    figure::{Figure, USUAL_SIDE, paint_figures, side_of},
};
use crate::{
    ai::{level::Level, world::Grid},
    game::{
        replay::Scenario,
        rules::FoeKind,
        settings::Settings,
        view::{Looks, WorldCamera, atlas::Slot, palette::ICE},
    },
};

/// Where the player stands from the middle of the screen, clear of the menu. In centimetres.
const PLAYER_OFFSET: Vec2 = Vec2::new(480.0, 60.0);
const CLEARING: f32 = 400.0;
const CROWDING: f32 = 62.0;
const EXTRAS: u32 = 130;
/// Successive turns by this angle fill a disc evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The cast is larger than in play, as on a poster.
const SCALE: f32 = 1.2;

#[derive(Resource)]
pub(in crate::game::view) struct Tableau {
    pub(super) level: Arc<Level>,
    player: Vec2,
    pub(in crate::game::view) settings: Arc<Settings>,
    /// Each with the name of its kind.
    extras: Vec<(String, Figure)>,
    star: Figure,
}

impl Tableau {
    pub(in crate::game::view) fn of(scenario: &Scenario) -> Self {
        let (player, settings) = (scenario.start(), &scenario.settings);
        let (bosses, rabble): (Vec<_>, Vec<_>) = settings
            .kinds
            .iter()
            .filter(|(_, kind)| kind.radius < CROWDING)
            .partition(|(_, kind)| FoeKind::of(kind).boss);
        let places = (0..EXTRAS).map(|index| {
            let distance = CLEARING.hypot(CROWDING * (index as f32).sqrt());
            player + Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * distance * Vec2::new(1.25, 0.95)
        });
        let throne = player + Vec2::new(CLEARING * 1.5, CLEARING * 0.5);
        let places =
            places.filter(|&at| at.distance(throne) > 220.0 && !scenario.level.grid.is_wall(Grid::cell_at(at)));
        let roles = places.zip(rabble.into_iter().cycle()).chain([throne].into_iter().zip(bosses));
        let extras = roles.map(|(at, (name, kind))| {
            let figure = Figure::standing(Slot::creature(name), at, side_of(kind) * SCALE, (at.x + at.y).abs() * 0.01);
            (name.clone(), Figure { faces_left: at.x > player.x, is_walking: true, ..figure })
        });
        let star = Figure::standing(Slot::creature(&settings.player.loadout), player, USUAL_SIDE * 2.0, 0.0);
        Self { level: scenario.level.clone(), player, settings: settings.clone(), extras: extras.collect(), star }
    }
}

pub(super) fn aim(
    mut camera: Single<&mut Transform, With<WorldCamera>>,
    mut moment: ResMut<Moment>,
    (tableau, time): (Res<Tableau>, Res<Time>),
) {
    moment.seconds = time.elapsed_secs_wrapped();
    look_at(tableau.player - PLAYER_OFFSET, &mut camera, &mut moment);
}

pub(super) fn paint(mut canvas: ResMut<Canvas>, tableau: Res<Tableau>, moment: Res<Moment>, looks: Res<Looks>) {
    canvas.sprite(Slot::named("glow"), tableau.player, 2.4 * CLEARING, ICE.with_alpha(0.2));
    let at_ease = |figure: Figure| Figure { seconds: figure.seconds + moment.seconds * 0.6, ..figure };
    let extras = tableau.extras.iter().map(|(kind, figure)| Figure { slot: looks.of(kind), ..*figure });
    paint_figures(&mut extras.chain([tableau.star]).map(at_ease).collect::<Vec<_>>(), &mut canvas);
}
