//! A picture of each style's trail.

use bevy::prelude::*;

use super::bout::{Arena, Bout, Runner};
use crate::ai::decisions::BUILT_IN_STYLES;

/// The side of one panel, in pixels, and how many stand in a row.
const PANEL: usize = 280;
const COLUMNS: usize = 3;
const MOST_TICKS: usize = 600;

pub(super) fn draw(app: &mut App) -> String {
    let side = PANEL * COLUMNS;
    let panels: String =
        BUILT_IN_STYLES.into_iter().enumerate().map(|(index, style)| panel(app, index, style)).collect();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{side}' height='{side}' font-family='sans-serif' font-size='14'>\n{panels}</svg>\n"
    )
}

fn panel(app: &mut App, index: usize, style: &'static str) -> String {
    let (arena, prey) = match style {
        "path" | "flock" => (Arena::Pillars, Runner::Zigzag),
        "evade" => (Arena::Pillars, Runner::Straight),
        "intercept_learned" => (Arena::Open, Runner::Circling),
        _ => (Arena::Open, Runner::Straight),
    };
    let mut trails = [Vec::new(), Vec::new()];
    let seed = if style == "evade" { 0 } else { 6 };
    let time = Bout { arena, style, prey, seed }.fight(app, |hunter, prey| {
        trails
            .iter_mut()
            .zip([prey, hunter])
            .filter(|(trail, _)| trail.len() < MOST_TICKS)
            .for_each(|(trail, at)| trail.push(at));
    });
    let bounds = trails.iter().flatten().fold(Rect::EMPTY, |bounds, &at| bounds.union_point(at));
    let scale = (PANEL as f32 - 70.0) / bounds.size().max_element();
    let place =
        |at: Vec2| ((at - bounds.center()) * Vec2::new(scale, -scale) + Vec2::new(0.5, 0.55) * PANEL as f32).round();

    let (x, y) = (index % COLUMNS * PANEL, index / COLUMNS * PANEL);
    let mut svg = format!(
        "<svg x='{x}' y='{y}' width='{PANEL}' height='{PANEL}'><rect width='100%' height='100%' fill='#232638' stroke='#11121c' stroke-width='4'/>\n"
    );
    let grid = arena.grid();
    let shown = Rect::from_center_size(bounds.center(), Vec2::splat(PANEL as f32 / scale));
    for centre in grid
        .cells()
        .filter(|&cell| grid.is_wall(cell))
        .map(crate::ai::world::Grid::centre)
        .filter(|&at| shown.contains(at))
    {
        let (corner, size) = (place(centre + Vec2::new(-50.0, 50.0)), (100.0 * scale).ceil());
        svg += &format!("<rect x='{}' y='{}' width='{size}' height='{size}' fill='#3d4363'/>", corner.x, corner.y);
    }
    for (trail, colour) in trails.iter().zip(["#8fd8ff", "#ff9a4d"]) {
        let points: Vec<String> =
            trail.iter().step_by(3).chain(trail.last()).map(|&at| format!("{},{}", place(at).x, place(at).y)).collect();
        svg += &format!(
            "<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2' stroke-linejoin='round'/>\n",
            points.join(" ")
        );
        svg += &format!("<circle cx='{}' cy='{}' r='4' fill='{colour}'/>\n", place(trail[0]).x, place(trail[0]).y);
    }
    let result = time.map_or(String::new(), |seconds| format!(": {seconds:.1} s"));
    svg + &format!("<text x='12' y='24' fill='#f2f2f7'>{style}{result}</text></svg>\n")
}
