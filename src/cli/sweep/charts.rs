//! The report's pictures, as SVG. No text from a user is drawn in them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{results::Sample, run::Run};
use crate::{
    ai::world::{CELL, Grid},
    game::rules::Outcome,
};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
/// Tell apart the variants that share a colour.
const DASHES: [&str; 4] = ["none", "8 4", "2 3", "8 3 2 3"];

/// The plot's area in the survival chart, in pixels.
const LEFT: f64 = 52.0;
const TOP: f64 = 12.0;
const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 280.0;

pub(super) fn colour(variant: usize) -> &'static str {
    COLOURS[variant % COLOURS.len()]
}

fn stroke(variant: usize) -> String {
    format!(r#"stroke="{}" stroke-dasharray="{}""#, colour(variant), DASHES[variant / COLOURS.len() % DASHES.len()])
}

/// A stretch of a variant's line, to stand before its name.
pub(super) fn swatch(variant: usize) -> String {
    format!(r#"<svg class="swatch" viewBox="0 0 20 6"><path d="M0 3h20" stroke-width="5" {}/></svg>"#, stroke(variant))
}

/// The share of each variant's runs in which the player is still alive, against time.
pub(super) fn survival_curves(samples: &[Sample]) -> String {
    let longest = |sample: &Sample| sample.runs.iter().map(|run| run.seconds).fold(0.0, f64::max);
    let end = samples.iter().map(longest).fold(1.0, f64::max);
    let steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600];
    let step =
        steps.into_iter().find(|&step| end <= f64::from(step) * 10.0).unwrap_or((end / 6000.0).ceil() as u32 * 600);
    let marks = (end / f64::from(step)).ceil() as u32;
    let x = |seconds: f64| LEFT + WIDTH * seconds / f64::from(marks * step);
    let y = |share: f64| TOP + HEIGHT * (1.0 - share);

    let mut svg = r#"<svg class="curves" viewBox="0 0 960 324" role="img" aria-label="Survival curves">"#.to_owned();
    for percent in [0, 25, 50, 75, 100] {
        let (left, y) = (LEFT - 8.0, y(f64::from(percent) / 100.0));
        svg += &format!(r#"<path class="rule" d="M{LEFT} {y}h{WIDTH}"/>"#);
        svg += &format!(r#"<text x="{left}" y="{y}" dy="4" text-anchor="end">{percent}%</text>"#);
    }
    for seconds in (0..=marks).map(|mark| mark * step) {
        let (x, y) = (x(seconds.into()), y(0.0) + 22.0);
        svg += &format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{}</text>"#, clock(seconds));
    }
    for (index, sample) in samples.iter().enumerate() {
        let mut deaths: Vec<f64> = deaths(&sample.runs).map(|run| run.seconds).collect();
        deaths.sort_by(f64::total_cmp);
        let mut path = format!("M{LEFT} {TOP}");
        for (dead, &seconds) in (1..).zip(&deaths) {
            path += &format!("H{:.1}V{:.1}", x(seconds), y(1.0 - f64::from(dead) / sample.runs.len() as f64));
        }
        svg += &format!(r#"<path class="curve" d="{path}H{:.1}" {}/>"#, x(longest(sample)), stroke(index));
    }
    svg + "</svg>"
}

pub(super) fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn deaths(runs: &[Run]) -> impl Iterator<Item = &Run> {
    runs.iter().filter(|run| run.outcome == Outcome::Died)
}

/// The hit points that a run lost in each cell, on average.
pub(super) fn mean_hurts(runs: &[Run]) -> BTreeMap<[i32; 2], f32> {
    let mut hurts = BTreeMap::new();
    for (&cell, amount) in runs.iter().flat_map(|run| &run.hurts) {
        *hurts.entry(cell).or_default() += amount / runs.len() as f32;
    }
    hurts
}

/// The level, with a disc where the player was hurt and a cross where they died. The largest disc stands for
/// `worst` hit points. A unit is a cell.
pub(super) fn harm_map(grid: &Grid, runs: &[Run], worst: f32) -> String {
    let (width, height) = (grid.width(), grid.height());
    let mark = width.max(height) as f32 / 100.0;
    let mut svg = format!(
        r#"<svg class="map" viewBox="0 0 {width} {height}" role="img" aria-label="Where the player was hurt and died"><g transform="matrix(1 0 0 -1 0 {height})"><rect class="floor" width="{width}" height="{height}"/><path class="wall" d="{}"/>"#,
        walls(grid)
    );
    for ([x, y], amount) in mean_hurts(runs) {
        let radius = mark * (3.0 * (amount / worst).sqrt()).max(0.4);
        svg += &format!(r#"<circle class="hurt" cx="{x}.5" cy="{y}.5" r="{radius:.2}"/>"#);
    }
    for run in deaths(runs) {
        let ([x, y], side) = ((run.ended_at / CELL - mark).to_array(), 2.0 * mark);
        svg += &format!(
            r#"<path class="death" d="M{x:.2} {y:.2}l{side} {side}m-{side} 0l{side} -{side}"><title>Seed {}, at {}</title></path>"#,
            run.seed,
            clock(run.seconds as u32)
        );
    }
    svg + "</g></svg>"
}

/// A rectangle for each stretch of wall along a row.
fn walls(grid: &Grid) -> String {
    let mut path = String::new();
    for y in 0..grid.height() as i32 {
        let row: Vec<i32> = (0..grid.width() as i32).filter(|&x| grid.is_wall(IVec2::new(x, y))).collect();
        for stretch in row.chunk_by(|left, right| left + 1 == *right) {
            path += &format!("M{} {y}h{length}v1h-{length}z", stretch[0], length = stretch.len());
        }
    }
    path
}
