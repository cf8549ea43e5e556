//! Point-to-point routes: ours beside `oxidized_navigation`'s own `find_path`, on the mesh that its
//! plugin bakes, and beside another program on Moving AI scenarios.

use std::{hint::black_box, path::Path, process::Command, time::Instant};

use bevy::prelude::*;
use oxidized_navigation::{
    ActiveGenerationTasks, NavMeshAffector, NavMeshSettings, OxidizedNavigationPlugin, colliders::OxidizedCollider,
    query::find_path,
};
use parry3d::{
    bounding_volume::Aabb,
    na::Point3,
    shape::{TriMesh, TypedShape},
};
use serde_json::Value;
use topdown_survival::prelude::*;

use crate::{Result, row};

#[derive(Component)]
struct Floor(TriMesh);

impl OxidizedCollider for Floor {
    fn oxidized_into_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::TriMesh(&self.0)
    }

    fn oxidized_compute_local_aabb(&self) -> Aabb {
        *self.0.local_aabb()
    }
}

pub fn run(grid: &Grid, mesh: &NavMesh, places: &[Vec2]) {
    let millis_each = |query: &dyn Fn(Vec2, Vec2)| {
        let began = Instant::now();
        places.chunks_exact(2).for_each(|ends| query(ends[0], ends[1]));
        began.elapsed().as_secs_f64() * 1000.0 / (places.len() / 2) as f64
    };
    let ours = millis_each(&|from, to| drop(black_box(mesh.route(from, to))));

    // In metres, with 20 cm voxels.
    let settings = NavMeshSettings {
        cell_width: 0.2,
        walkable_radius: 1,
        min_region_area: 0,
        max_contour_simplification_error: 0.5,
        max_tile_generation_tasks: None,
        ..NavMeshSettings::from_agent_and_bounds(0.4, 1.0, 24.0, -1.0)
    };
    let tiles = bake_with_plugin(grid, &settings).get();
    let tiles = tiles.read().expect("the bake did not panic");
    let metres = |at: Vec2| Vec3::new(at.x, 0.0, at.y) / CELL;
    let theirs =
        millis_each(&|from, to| drop(black_box(find_path(&tiles, &settings, metres(from), metres(to), None, None))));

    row("Route between two random points", format!("{ours:.3} ms"), "");
    row("  find_path's", format!("{theirs:.2} ms, {:.1}× ours", theirs / ours), "at least 10× on brc202d");
}

/// Each map's own scenario, ours and the rival's in turn. Each counts at its fastest of five.
pub fn run_scenarios(maps: &Path, rival: Option<&Path>) -> Result<()> {
    let json = |command: &mut Command| -> Result<Value> { Ok(serde_json::from_slice(&command.output()?.stdout)?) };
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    for name in ["den520d", "lak303d", "brc202d", "16room_000"] {
        let [map, scen] = ["map", "map.scen"].map(|extension| maps.join(format!("{name}.{extension}")));
        let (mut millis, mut cells) = ([f64::MAX; 2], [0.0; 2]);
        for _ in 0..5 {
            let mut inspect = Command::new(env!("CARGO_BIN_EXE_topdown-survival"));
            let mut ours = json(inspect.args(["inspect", "--json", "--scen"]).arg(&scen).arg("--level").arg(&map))?;
            let routes: Vec<Vec<Vec2>> = serde_json::from_value(ours["routes"].take())?;
            let legs = routes.iter().flat_map(|route| route.windows(2));
            cells[0] = legs.map(|leg| f64::from(leg[0].distance(leg[1]) / CELL)).sum();
            millis[0] = millis[0].min(number(&ours["route_summary"]["query_ms"]));
            if let Some(rival) = rival {
                let theirs = json(Command::new(rival).arg(&map).arg(&scen))?;
                (millis[1], cells[1]) = (millis[1].min(number(&theirs["query_ms"])), number(&theirs["total_cells"]));
            }
        }
        row(&format!("A query on {name}"), format!("{:.3} ms", millis[0]), "");
        if rival.is_some() {
            row("  the rival's", format!("{:.3} ms, {:.1}× ours", millis[1], millis[1] / millis[0]), "at least 2×");
            row("  its total length over ours", format!("{:.6}", cells[1] / cells[0]), "1");
        }
    }
    Ok(())
}

fn bake_with_plugin(grid: &Grid, settings: &NavMeshSettings) -> oxidized_navigation::NavMesh {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), OxidizedNavigationPlugin::<Floor>::new(settings.clone())));
    for y in 0..grid.height() as i32 {
        let cells: Vec<i32> = (0..grid.width() as i32).collect();
        let is_wall = |x: &i32| grid.is_wall(IVec2::new(*x, y));
        for run in cells.chunk_by(|a, b| is_wall(a) == is_wall(b)).filter(|run| !is_wall(&run[0])) {
            let (low, high) =
                (Vec2::new(run[0] as f32, y as f32) + 0.01, Vec2::new(run[run.len() - 1] as f32, y as f32) + 0.99);
            let quad = [(low.x, low.y), (low.x, high.y), (high.x, high.y), (high.x, low.y)]
                .map(|(x, z)| Point3::new(x, 0.0, z));
            app.world_mut().spawn((
                Floor(TriMesh::new(quad.into(), vec![[0, 1, 2], [0, 2, 3]])),
                NavMeshAffector,
                GlobalTransform::IDENTITY,
            ));
        }
    }
    app.update();
    while !app.world().resource::<ActiveGenerationTasks>().is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(10));
        app.update();
    }
    app.world_mut().remove_resource().expect("the plugin keeps its mesh")
}
