//! Obstacles, links, locks, keys and smoke.

use bevy::prelude::*;

use super::{
    Canvas, Moment,
    quads::Quads,
    stonework::{cells_in, dice},
    theme::props_in,
};
use crate::{
    ai::world::{Blocks, CELL, CellKind, Fixture, Grid, Link, Obstacle},
    game::{
        replay::Session,
        rules::{Devices, Keyring, LevelKeys},
        view::{
            atlas::Slot,
            palette::{EDGE, ICE, INK, IRON, MUTED, OAK, key_colour},
        },
    },
};

/// In centimetres: how tall an obstacle looks, the least that one looks thick, and the gaps between posts and puffs.
const HEIGHT: f32 = 22.0;
const THINNEST: f32 = 6.0;
const POSTS: f32 = 70.0;
const PUFFS: f32 = 70.0;

/// What lies under the creatures.
pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    (grid, session, moment): (Res<Grid>, Res<Session>, Res<Moment>),
    (keyring, keys, devices): (Res<Keyring>, Res<LevelKeys>, Res<Devices>),
) {
    // A map's own art shows its own obstacles.
    let level = session.level_shown();
    let in_art: Vec<_> = obstacles_in(&level.grid, moment.view).filter(|_| level.art.is_some()).collect();
    let props: Vec<Rect> = props_in(level, moment.view).map(|prop| prop.area.inflate(1.0)).collect();
    let is_prop = |bounds: Rect| props.iter().any(|area| area.union(bounds) == *area);
    let shown: Vec<_> =
        obstacles_in(&grid, moment.view).filter(|it| !in_art.contains(it) && !is_prop(it.bounds())).collect();
    let solid = || shown.iter().filter(|obstacle| obstacle.blocks == Blocks::Both);
    // Pass by pass, so that obstacles which touch look like one.
    let passes = [
        (-14.0, 9.0, INK.with_alpha(0.45)),
        (0.0, 4.0, INK),
        (HEIGHT, 4.0, INK),
        (0.0, 0.0, EDGE),
        (HEIGHT / 2.0, 0.0, EDGE),
        (HEIGHT, 0.0, IRON.mix(&MUTED, 0.25)),
    ];
    for (rise, grown, tint) in passes {
        solid().for_each(|obstacle| fill(&mut canvas, obstacle, Vec2::Y * (rise - HEIGHT / 2.0), grown, tint));
    }
    shown.iter().filter(|obstacle| obstacle.blocks == Blocks::Feet).for_each(|obstacle| fence(&mut canvas, obstacle));
    for fixture in grid.fixtures() {
        match fixture {
            Fixture::Link(link) => paint_link(&mut canvas, link, &moment),
            Fixture::Lock(lock) if grid.kind(Grid::cell_at(lock.at)) == CellKind::Door => {
                canvas.sprite(Slot::named("lock"), lock.at, 74.0, key_colour(&lock.key));
            }
            _ => {}
        }
    }
    devices
        .traps
        .iter()
        .for_each(|&cell| canvas.sprite(Slot::named("door-trap"), Grid::centre(cell), 70.0, Color::WHITE));
    for (name, at) in keyring.lying(&keys).filter(|&(_, at)| moment.shows(at, CELL)) {
        let bob = (moment.seconds * 3.0).sin();
        canvas.sprite(Slot::named("glow"), at, 190.0, key_colour(name).with_alpha(0.26 + 0.06 * bob));
        canvas.sprite(Slot::named("key"), at + Vec2::Y * 4.0 * bob, 80.0, key_colour(name));
    }
}

/// What drifts over them.
pub(super) fn paint_smoke(mut canvas: ResMut<Canvas>, grid: Res<Grid>, moment: Res<Moment>) {
    let mut puff = |at: Vec2, size: f32| {
        let phase = dice(at.as_ivec2())[0] as f32 + moment.seconds * 0.9;
        let drift = Vec2::new(phase.sin(), (phase * 0.7).cos()) * size * 0.25;
        canvas.sprite(Slot::named("glow"), at + drift, size * (3.3 + 0.3 * phase.cos()), MUTED.with_alpha(0.26));
    };
    if grid.count(CellKind::Smoke) > 0 {
        let cells = cells_in(moment.view.inflate(CELL)).filter(|&cell| grid.kind(cell) == CellKind::Smoke);
        cells.for_each(|cell| puff(Grid::centre(cell), CELL));
    }
    for cloud in obstacles_in(&grid, moment.view).filter(|obstacle| obstacle.blocks == Blocks::Sight) {
        let area = cloud.bounds().intersect(moment.view).inflate(PUFFS);
        let places = cells_in(Rect { min: area.min * CELL / PUFFS, max: area.max * CELL / PUFFS });
        let places = places.map(|place| Grid::centre(place) * PUFFS / CELL);
        places
            .filter(|&at| cloud.is_across(at, at, (PUFFS / 2.0 - cloud.radius).max(0.0)))
            .for_each(|at| puff(at, PUFFS));
    }
}

fn obstacles_in(grid: &Grid, view: Rect) -> impl Iterator<Item = &Obstacle> {
    grid.fixtures().filter_map(move |fixture| match fixture {
        Fixture::Obstacle(obstacle) if !obstacle.bounds().inflate(CELL).intersect(view).is_empty() => Some(obstacle),
        _ => None,
    })
}

fn fill(quads: &mut Quads, obstacle: &Obstacle, shift: Vec2, grown: f32, tint: Color) {
    let radius = if obstacle.is_polygon() { obstacle.radius } else { obstacle.radius.max(THINNEST) } + grown;
    for [from, to] in obstacle.edges().filter(|_| radius > 0.0).map(|ends| ends.map(|end| end + shift)) {
        quads.line(from, to, 2.0 * radius, [tint; 2]);
        for end in [from, to].into_iter().take(if obstacle.points.len() == 2 { 2 } else { 1 }) {
            quads.band(end, (Vec2::ZERO, tint), (Vec2::splat(radius), tint));
        }
    }
    // Between the heights of two corners, any polygon is a few trapezia.
    let mut heights: Vec<f32> = obstacle.points.iter().filter(|_| obstacle.is_polygon()).map(|point| point.y).collect();
    heights.sort_by(f32::total_cmp);
    for (low, high) in heights.iter().zip(heights.iter().skip(1)).filter(|(low, high)| low < high) {
        let crossing = obstacle.edges().filter(|[a, b]| a.y.min(b.y) <= *low && a.y.max(b.y) >= *high);
        let mut sides: Vec<_> =
            crossing.map(|[a, b]| [low, high].map(|y| a.lerp(b, (y - a.y) / (b.y - a.y)) + shift)).collect();
        sides.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for [left, right] in sides.as_chunks().0 {
            quads.shade([left[1], right[1], right[0], left[0]], [tint.into(); 4]);
        }
    }
}

/// What can be seen and shot over is low, and of wood.
fn fence(quads: &mut Quads, obstacle: &Obstacle) {
    let passes = [(-8.0, 5.0, INK.with_alpha(0.4)), (0.0, 3.0, INK), (0.0, 0.0, OAK.mix(&INK, 0.25))];
    passes.into_iter().for_each(|(rise, grown, tint)| fill(quads, obstacle, Vec2::Y * rise, grown, tint));
    for [from, to] in obstacle.edges().filter(|[from, to]| from != to) {
        let gaps = (from.distance(to) / POSTS).ceil();
        for at in (0..=gaps as u32).map(|post| from.lerp(to, post as f32 / gaps)) {
            quads.sprite(Slot::named("disc"), at, 30.0, INK);
            quads.sprite(Slot::named("disc"), at, 21.0, OAK);
        }
    }
}

fn paint_link(quads: &mut Quads, link: &Link, moment: &Moment) {
    let glow = ICE.with_alpha(0.2 + 0.05 * (moment.seconds * 2.0).sin());
    for (end, other, is_way_in) in [(link.from, link.to, true), (link.to, link.from, !link.is_one_way)] {
        match (link.is_one_way, is_way_in) {
            _ if !moment.shows(end, CELL) => {}
            (false, _) => {
                quads.sprite(Slot::named("glow"), end, 220.0, glow);
                quads.sprite(Slot::named("stairs"), end, 116.0, Color::WHITE);
            }
            (true, true) => {
                quads.ring(end, 46.0, 30.0, ICE.with_alpha(0.55));
                quads.turned(Slot::named("arrow"), end, Vec2::splat(60.0), (other - end).normalize_or(Vec2::X), ICE);
            }
            (true, false) => quads.ring(end, 34.0, 8.0, ICE.with_alpha(0.3)),
        }
    }
}
