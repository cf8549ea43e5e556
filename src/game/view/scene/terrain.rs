//! Keeps a patch of terrain under the camera, so that a level's size costs nothing.

use std::sync::Arc;

use bevy::{
    prelude::*,
    render::{renderer::RenderDevice, view::NoFrustumCulling},
};

use super::{
    CANVAS_DEPTH, Canvas, Moment, Tableau, cells,
    stonework::{self, TORCH_REACH},
    theme::{Themes, props_in},
    tileset::Tileset,
};
use crate::{
    ai::{
        level::Level,
        world::{CELL, Grid},
    },
    game::{
        replay::Session,
        view::{
            Screen,
            atlas::{ATLAS, Slot},
            control::report,
            palette::EMBER,
        },
    },
};

/// How far a patch reaches past the view, in centimetres.
const MARGIN: f32 = 4.0 * CELL;
/// The depths below the canvas that a patch's meshes share.
const DEPTH_RANGE: f32 = 500.0;

#[derive(Resource, Default)]
pub(super) struct Terrain {
    level: Option<Arc<Level>>,
    /// `None` for our own stonework.
    tileset: Option<Tileset>,
    patch: Rect,
    /// As it was in the last frame.
    grid: Option<Grid>,
    torches: Vec<Vec2>,
    braziers: Vec<Vec2>,
}

#[derive(Component)]
pub(super) struct TerrainMesh;

type Stores<'w> = (ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<ColorMaterial>>, ResMut<'w, Assets<Image>>);

pub(super) fn follow_camera(
    mut commands: Commands,
    mut terrain: ResMut<Terrain>,
    (mut meshes, mut materials, mut images): Stores,
    old_meshes: Query<Entity, With<TerrainMesh>>,
    (session, tableau): (Option<Res<Session>>, Option<Res<Tableau>>),
    live: Option<Res<Grid>>,
    (screen, moment, device): (Res<State<Screen>>, Res<Moment>, Res<RenderDevice>),
) {
    let level = match screen.get() {
        Screen::Run => session.map(|session| session.level_shown().clone()),
        Screen::Title => tableau.map(|tableau| tableau.level.clone()),
        Screen::Loading | Screen::Lesson(_) => None,
    };
    let live = live.as_deref().filter(|_| *screen.get() == Screen::Run);
    let grid = level.as_ref().map(|level| live.unwrap_or(&level.grid).clone());
    let last = std::mem::replace(&mut terrain.grid, grid.clone());
    let is_stale = |patch: Rect| {
        let versions = grid.as_ref().zip(last.as_ref()).filter(|(now, last)| now.fingerprint() != last.fingerprint());
        versions.is_some_and(|(now, last)| now.differences(last).iter().any(|&cell| patch.contains(Grid::centre(cell))))
    };
    if level.as_ref().map(Arc::as_ptr) != terrain.level.as_ref().map(Arc::as_ptr) {
        let art = level.as_ref().and_then(|level| level.art.clone());
        let max_side = device.limits().max_texture_dimension_2d;
        let tileset = art.map(|art| Tileset::new(art, max_side, &mut images, &mut materials)).transpose();
        let tileset = tileset.unwrap_or_else(|problem| {
            commands.queue(|world: &mut World| report(world, problem));
            None
        });
        *terrain = Terrain { level, tileset, grid: grid.clone(), ..default() };
    } else if level.is_none() || (terrain.patch.union(moment.view) == terrain.patch && !is_stale(terrain.patch)) {
        return;
    }

    old_meshes.iter().for_each(|entity| commands.entity(entity).despawn());
    let Some((grid, level)) = grid.zip(terrain.level.clone()) else {
        return;
    };
    let patch = moment.view.inflate(MARGIN);
    let (themes, lit) = (&Themes::of(&level, patch.inflate(2.0 * TORCH_REACH)), patch.inflate(TORCH_REACH));
    terrain.braziers =
        props_in(&level, lit).filter(|prop| prop.look == "brazier").map(|prop| prop.area.center()).collect();
    let (mut layers, torches, stone) = match &terrain.tileset {
        // A map's own art cannot show what has changed, so those cells are laid in our stone.
        Some(tileset) => {
            let changed = grid.differences(&level.grid).into_iter();
            let stone =
                stonework::build(&grid, changed.filter(|&cell| patch.contains(Grid::centre(cell))), &[], themes);
            (tileset.build(patch), Vec::new(), stone)
        }
        None => {
            let torches = stonework::torches(&grid, patch, themes);
            let flames: Vec<Vec2> =
                torches.iter().map(|foot| *foot - Vec2::Y * CELL / 4.0).chain(terrain.braziers.clone()).collect();
            let stone = stonework::build(&grid, stonework::cells_in(patch), &flames, themes);
            (Vec::new(), torches, stone)
        }
    };
    (terrain.patch, terrain.torches) = (patch, torches);
    let art = terrain.tileset.as_ref().zip(terrain.level.as_ref());
    let grid = art.map_or(grid.clone(), |(tileset, level)| tileset.without_own_terrain(&grid, &level.grid, patch));
    layers.extend(
        [stone, cells::build(&grid, patch), stonework::furnish(props_in(&level, lit))]
            .map(|quads| (quads, materials.add(ATLAS))),
    );
    let count = layers.len() as f32;
    for (index, (quads, material)) in layers.into_iter().enumerate() {
        let depth = Transform::from_xyz(0.0, 0.0, CANVAS_DEPTH - DEPTH_RANGE * (1.0 - index as f32 / count));
        let mesh = Mesh2d(meshes.add(quads.into_mesh()));
        commands.spawn((TerrainMesh, mesh, MeshMaterial2d(material), depth, NoFrustumCulling));
    }
}

pub(super) fn paint_torches(mut canvas: ResMut<Canvas>, terrain: Res<Terrain>, moment: Res<Moment>) {
    let (torch, glow) = (Slot::named("torch_0"), Slot::named("glow"));
    for &at in terrain.torches.iter().filter(|&&at| moment.shows(at, 2.0 * CELL)) {
        let phase = moment.seconds * 7.0 + at.x * 0.013 + at.y * 0.007;
        let flicker = 1.0 + 0.06 * phase.sin() + 0.04 * (phase * 2.3).sin();
        canvas.sprite(glow, at + Vec2::Y * 60.0, 260.0 * flicker, EMBER.with_alpha(0.3));
        canvas.sprite(torch.variant(phase as u32 % 2), at + Vec2::Y * 48.0, 85.0, Color::WHITE);
    }
    for &at in terrain.braziers.iter().filter(|&&at| moment.shows(at, 2.0 * CELL)) {
        let flicker = 1.0 + 0.08 * (moment.seconds * 9.0 + at.x).sin();
        canvas.sprite(glow, at + Vec2::Y * 20.0, 280.0 * flicker, EMBER.with_alpha(0.3));
    }
}
