//! The level from above, one pixel to a cell. A large level shows the part round the player.

use bevy::{image::ImageSampler, prelude::*};
use image::{Rgba, RgbaImage};

use super::{
    hud::{MARGIN, on_hud, shows_run},
    stage::{AddPart, Showing},
    widget::{FREE, Widget, row},
};
use crate::{
    ai::{
        locomotion::Body,
        sim::SimClock,
        world::{CELL, CellKind, Enemy, Grid},
    },
    game::{
        rules::{DropKind, Drops, Keyring, LevelKeys, ObjectiveProgress, Objectives, PlayerBody, RunStatus},
        view::{
            atlas::texture,
            palette::{BLOOD, EDGE, GOLD, ICE, INK, LEAF, MIRE, MOSS, OAK, PAPER, POOL, VENOM, key_colour},
            play::{TimeJumped, in_run},
            scene::way_to,
        },
    },
};

const PICTURE: Handle<Image> = Handle::weak_from_u128(0x2b7e_41c9_05da_4e83_b6f0_98a1_3c57_d24e);
/// In cells.
const MAX_SIZE: IVec2 = IVec2::new(96, 72);
/// The size of a cell on screen.
const ZOOM: f32 = 2.0;
const TICKS_BETWEEN_REDRAWS: u32 = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_part(|world| shows_run(world).then(|| size_of_map(world.resource())), frame)
        .add_systems(Update, redraw.run_if(in_run).in_set(Showing));
}

fn size_of_map(grid: &Grid) -> IVec2 {
    MAX_SIZE.min(UVec2::new(grid.width(), grid.height()).as_ivec2())
}

fn frame(_: &World, size: &IVec2) -> Widget {
    let map = Widget::default().sized(size.x as f32 * ZOOM, size.y as f32 * ZOOM).with(ImageNode::new(PICTURE));
    on_hud(row(0.0, [map]).framed(4.0, 4.0), UiRect { right: MARGIN, top: MARGIN, ..FREE })
}

fn colour_of(kind: CellKind) -> Color {
    match kind {
        CellKind::Floor | CellKind::OpenDoor => INK,
        CellKind::Wall => EDGE,
        CellKind::Door => OAK,
        CellKind::WeakWall => EDGE.mix(&OAK, 0.4),
        CellKind::Mud => MIRE,
        CellKind::Water => POOL,
        CellKind::TallGrass => MOSS.mix(&INK, 0.5),
        CellKind::Window => EDGE.mix(&ICE, 0.4),
        CellKind::Pit => Color::BLACK,
        CellKind::Smoke => INK.mix(&EDGE, 0.5),
    }
}

fn redraw(
    mut images: ResMut<Assets<Image>>,
    (mut drawn_at, mut jumps): (Local<Option<u32>>, EventReader<TimeJumped>),
    enemies: Query<&Body, With<Enemy>>,
    (grid, player, drops, clock): (Res<Grid>, PlayerBody, Res<Drops>, Res<SimClock>),
    (keyring, keys): (Res<Keyring>, Res<LevelKeys>),
    (objectives, progress, status): (Res<Objectives>, Res<ObjectiveProgress>, Res<RunStatus>),
) {
    let turn = Some(clock.tick / TICKS_BETWEEN_REDRAWS);
    if jumps.read().count() == 0 && *drawn_at == turn && !grid.is_changed() {
        return;
    }
    *drawn_at = turn;
    let (size, whole) = (size_of_map(&grid), UVec2::new(grid.width(), grid.height()).as_ivec2());
    let origin = (Grid::cell_at(player.position) - size / 2).clamp(IVec2::ZERO, whole - size);
    let pixel = |colour: Color| Rgba(colour.to_srgba().to_u8_array());
    let (cells, [enemy, chest, own]) = (CellKind::ALL.map(colour_of).map(pixel), [BLOOD, GOLD, ICE].map(pixel));
    let mut picture = RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let cell = origin + IVec2::new(x as i32, size.y - 1 - y as i32);
        let is_taken = grid.has_barrier_across(Grid::centre(cell), Grid::centre(cell), CELL / 2.0);
        cells[if is_taken { CellKind::Wall } else { grid.kind(cell) } as usize]
    });
    let mut dot = |at: Vec2, side: i32, colour| {
        for index in 0..side * side {
            let cell = Grid::cell_at(at) - origin + IVec2::new(index % side, index / side) - side / 2;
            if let Some(pixel) = picture.get_pixel_mut_checked(cell.x as u32, (size.y - 1 - cell.y) as u32) {
                *pixel = colour;
            }
        }
    };
    grid.link_ways().for_each(|link| dot(link.from, 2, pixel(LEAF)));
    keyring.lying(&keys).for_each(|(name, at)| dot(at, 2, pixel(key_colour(name))));
    enemies.iter().for_each(|body| dot(body.position, 1, enemy));
    drops.0.iter().filter(|drop| drop.kind == DropKind::Chest).for_each(|drop| dot(drop.at, 2, chest));
    // A goal that is off the map sits on its edge.
    let shown = Rect::from_corners(Grid::centre(origin + 2), Grid::centre(origin + size - 3));
    for goal in objectives.current(&status).into_iter().flat_map(|objective| progress.goals(objective)) {
        let at = way_to(&grid, player.position, goal).clamp(shown.min, shown.max);
        dot(at, 5, pixel(VENOM));
        dot(at, 3, pixel(PAPER));
    }
    dot(player.position, 3, own);
    images.insert(&PICTURE, texture(picture, ImageSampler::nearest()));
}
