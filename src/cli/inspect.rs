//! `inspect`: a level, what it places, its navmesh, and how good its routes are.

use std::time::Instant;

use bevy::prelude::*;
use serde_json::{Value, json};

use super::{
    args::InspectArgs,
    headless::{bake, thread_count},
    inventory::Inventory,
    output::{Failure, Progress, print, warn},
};
use crate::{
    ai::{
        level::{Level, ScenQuery, load_scen},
        nav::NavMesh,
        world::{CELL, Grid},
    },
    game::replay::Scenario,
};

/// The worst ratio leaves out queries this short, in cells, as the published targets do.
const SHORT_QUERY: f64 = 5.0;

pub(super) fn inspect(args: &InspectArgs) -> Result<(), Failure> {
    if args.run.record.is_some() {
        return Err(Failure::Message("`inspect` plays no run, so it records nothing".into()));
    }
    let scenario = Scenario::open(&args.run.settings()?)?;
    let keys = scenario.settings.keys_on(&scenario.level).into_iter().filter_map(|key| Some((key.name, key.at?)));
    let mut level = Level { grid: scenario.grid(), keys: keys.collect(), ..Level::clone(&scenario.level) };
    let queries = args.scen.as_deref().map(|path| load_scen(path, &mut level)).transpose()?;

    let began = Instant::now();
    let mesh = bake(&level.grid, thread_count(None));
    let bake_ms = began.elapsed().as_millis();
    let (regions, pieces) = (mesh.regions().sizes.len(), mesh.piece_count());
    // Triangles know nothing of obstacles or links.
    if pieces != regions && !level.grid.needs_roadmap() {
        level
            .warnings
            .push(format!("{}: the navmesh has {pieces} pieces, but the floor has {regions} regions", level.name));
    }
    warn(&level.warnings);

    let (width, height, floor) = (level.grid.width(), level.grid.height(), level.grid.floor_cells().count());
    let (triangles, repaired) = (mesh.triangle_count(), mesh.repaired_tiles());
    let inventory = Inventory::of(&level, &scenario.settings.place);
    let mut text = format!(
        "{}\nsize       {width} × {height} cells\nfloor      {floor} m²\nregions    {regions}\n{inventory}triangles  {triangles}\nbake       {bake_ms} ms, {repaired} tiles repaired\nwarnings   {}",
        level.name,
        level.warnings.len(),
    );
    let mut result = json!({
        "width": width,
        "height": height,
        "floor_cells": floor,
        "regions": regions,
        "triangles": triangles,
        "repaired_tiles": repaired,
        "bake_ms": bake_ms as u64,
        "warnings": level.warnings,
        "rows": level.grid.rows(),
    });
    inventory.add_to(&mut result);
    if let Some(queries) = queries {
        let (routes, summary) = route_queries(&mesh, &queries);
        text += &format!(
            "\nqueries    {} of {} solved, {} touch a wall, {} ms each\nlength over the 8-way optimum: mean {}, worst {} (of queries over {SHORT_QUERY} cells)",
            summary["solved"],
            summary["queries"],
            summary["touch_a_wall"],
            summary["query_ms"],
            summary["mean_ratio"],
            summary["worst_ratio"],
        );
        (result["routes"], result["route_summary"]) = (json!(routes), summary);
    }
    if args.json { print(result) } else { print(text) }
}

fn route_queries(mesh: &NavMesh, queries: &[ScenQuery]) -> (Vec<Option<Vec<Vec2>>>, Value) {
    let (progress, began) = (Progress::new("Routing"), Instant::now());
    let route = |(index, query): (usize, &ScenQuery)| {
        progress.show(index, queries.len());
        mesh.route(Grid::centre(query.from), Grid::centre(query.to))
    };
    let routes: Vec<Option<Vec<Vec2>>> = queries.iter().enumerate().map(route).collect();
    let query_ms = began.elapsed().as_secs_f64() * 1000.0 / queries.len().max(1) as f64;

    let solved = || queries.iter().zip(&routes).filter_map(|(query, route)| Some((query.optimum, route.as_ref()?)));
    let length = |route: &[Vec2]| {
        route.windows(2).map(|waypoint| f64::from(waypoint[0].distance(waypoint[1]) / CELL)).sum::<f64>()
    };
    let ratios = |longer_than: f64| {
        solved().filter(move |(optimum, _)| *optimum > longer_than).map(|(optimum, route)| length(route) / optimum)
    };
    let tidy = |value: f64| (value * 1e4).round() / 1e4;
    let summary = json!({
        "queries": queries.len(),
        "solved": solved().count(),
        "touch_a_wall": solved().filter(|(_, route)| route.windows(2).any(|waypoint| !mesh.grid().is_open_to_feet(waypoint[0], waypoint[1]) && mesh.grid().link_at(waypoint[0], CELL).is_none())).count(),
        "mean_ratio": tidy(ratios(0.0).sum::<f64>() / ratios(0.0).count() as f64),
        "worst_ratio": ratios(SHORT_QUERY).reduce(f64::max).map(tidy),
        "query_ms": tidy(query_ms),
    });
    (routes, summary)
}
