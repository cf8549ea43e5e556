//! A picture of the trails that led to a fault.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::Case;
use crate::ai::{
    locomotion::Body,
    sim::{SimClock, SimId},
    watchdogs::AiFault,
    world::{Blocks, CELL, CellKind, Fixture, Grid},
};

/// In pixels.
const WIDTH: f32 = 900.0;
const CAPTION: f32 = 56.0;
/// Only so many bodies are drawn, those of the fault first, each through about so many points.
const MOST_TRAILS: usize = 300;
const POINTS: u32 = 400;
/// Room round the trails, and the least that is shown. In centimetres.
const MARGIN: f32 = 250.0;
const LEAST: Vec2 = Vec2::new(1400.0, 700.0);

/// Plays the case again, and draws it as SVG.
pub(super) fn draw(app: &mut App, case: &Case, fault: &AiFault) -> String {
    let (mut trails, stride): (BTreeMap<SimId, (Vec<Vec2>, f32)>, _) = (BTreeMap::new(), (case.ticks / POINTS) | 1);
    let mut grid = case.scenario.level.grid.clone();
    case.play(app, None, |world| {
        let tick = world.resource::<SimClock>().tick;
        grid.clone_from(world.resource());
        if tick.is_multiple_of(stride) || tick == fault.tick || trails.is_empty() {
            for (id, body) in world.query::<(&SimId, &Body)>().iter(world).filter(|(_, body)| body.position.is_finite())
            {
                if trails.len() < MOST_TRAILS || trails.contains_key(id) || fault.ids.contains(id) {
                    trails.entry(*id).or_insert((Vec::new(), body.radius)).0.push(body.position);
                }
            }
        }
    });

    let area = trails
        .values()
        .flat_map(|(trail, _)| trail)
        .fold(Rect::EMPTY, |area, &at| area.union_point(at))
        .inflate(MARGIN);
    let area = Rect::from_center_size(area.center(), area.size().max(LEAST).max(Vec2::X * area.height()));
    let scale = WIDTH / area.width();
    let place = |at: Vec2| (Vec2::new(at.x - area.min.x, area.max.y - at.y) * scale * 10.0).round() / 10.0;
    let height = (area.height() * scale).ceil();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='#3d4363'/>\n",
        height + CAPTION
    );
    let (low, high) = (Grid::cell_at(area.min), Grid::cell_at(area.max));
    for y in low.y..=high.y {
        let row: Vec<IVec2> = (low.x..=high.x).map(|x| IVec2::new(x, y)).collect();
        for run in row.chunk_by(|a, b| grid.kind(*a) == grid.kind(*b)) {
            let fill = match grid.kind(run[0]) {
                CellKind::Wall => continue,
                CellKind::Floor => "#1b1d2e",
                CellKind::Door => "#b9773c",
                CellKind::OpenDoor => "#33282f",
                CellKind::WeakWall => "#6f5853",
                CellKind::Mud => "#42301f",
                CellKind::Water => "#1b4270",
                CellKind::TallGrass => "#24492b",
                CellKind::Window => "#5c8fb0",
                CellKind::Pit => "#000000",
                CellKind::Smoke => "#55586e",
            };
            let ([x, y], side) = (place((run[0] + IVec2::Y).as_vec2() * CELL).to_array(), CELL * scale);
            let width = side * run.len() as f32;
            svg += &format!("<rect x='{x}' y='{y}' width='{width:.1}' height='{:.1}' fill='{fill}'/>\n", side + 0.6);
        }
    }
    for fixture in grid.fixtures() {
        let points: Vec<String> =
            fixture.points().into_iter().map(|at| format!("{},{}", place(at).x, place(at).y)).collect();
        let style = match fixture {
            Fixture::Obstacle(it) => {
                let colour = if it.blocks == Blocks::Both {
                    "#3d4363"
                } else if it.blocks == Blocks::Feet {
                    "#5c8fb0"
                } else {
                    "#55586e"
                };
                format!("fill='{colour}' stroke='{colour}' stroke-width='{:.1}'", (2.0 * it.radius * scale).max(2.0))
            }
            Fixture::Link(_) => "stroke='#7be0a0' stroke-dasharray='4 6'".into(),
            _ => continue,
        };
        svg += &format!("<path d='M{}Z' stroke-linejoin='round' stroke-linecap='round' {style}/>\n", points.join(" "));
    }
    // The culprit is drawn last, on top.
    let mut trails: Vec<_> = trails.into_iter().collect();
    trails.sort_by_key(|(id, _)| (fault.ids.first() == Some(id), fault.ids.contains(id)));
    for (id, (trail, radius)) in trails {
        let colour = match id {
            SimId::PLAYER => "#8fd8ff",
            _ if fault.ids.first() == Some(&id) => "#ff6363",
            _ if fault.ids.contains(&id) => "#ffc861",
            _ => "#8a8fb0",
        };
        let points: Vec<String> = trail.iter().map(|&at| format!("{},{}", place(at).x, place(at).y)).collect();
        let [first, last] = [trail[0], trail[trail.len() - 1]].map(place);
        svg += &format!(
            "<g stroke='{colour}' fill='{colour}'><polyline points='{}' fill='none' stroke-width='1.5' stroke-linejoin='round'/>\
             <circle cx='{}' cy='{}' r='2.5'/><circle cx='{}' cy='{}' r='{:.1}' fill-opacity='0.35'/></g>\n",
            points.join(" "),
            first.x,
            first.y,
            last.x,
            last.y,
            (radius * scale).max(2.0),
        );
    }
    svg + &format!(
        "<rect y='{height}' width='100%' height='{CAPTION}' fill='#11121c'/><text x='12' y='{}' fill='#f2f2f7'>{fault}</text>\n\
         <text x='12' y='{}' fill='#a3a7cc'>Red: the culprit. Yellow: others involved. Blue: the player. Dots are starts, and discs are ends.</text></svg>\n",
        height + 23.0,
        height + 44.0,
    )
}
