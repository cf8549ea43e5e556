//! `cargo bench`, `cargo bench -- MAP` or `cargo bench -- --routes FOLDER`: the figures in `docs/performance.md`.

mod arena;
mod crush;
mod fighters;
mod hosting;
mod living;
mod minds;
mod queries;
mod scenes;
mod shapes;

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

use clap::Parser;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdown_survival::prelude::*;

#[derive(Parser)]
struct Args {
    /// A text map [default: a generated one, 256 cells square]
    map: Option<PathBuf>,
    /// A program to compare with. It is given the map and a trace, and prints JSON with `tick_ms.mean`. May be repeated
    #[arg(long, value_name = "PROGRAM")]
    rival: Vec<PathBuf>,
    /// Measure routes in place of the horde, on the Moving AI maps in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["map", "rival"])]
    routes: Option<PathBuf>,
    /// Measure only this part
    #[arg(long, conflicts_with_all = ["rival", "routes"])]
    only: Option<Part>,
    /// A program to compare queries with. It is given a map and a scenario, and prints JSON with `query_ms` and `total_cells`
    #[arg(long, value_name = "PROGRAM", requires = "routes")]
    route_rival: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Senses, searches, armies and tactics
    Minds,
    /// Obstacles
    Shapes,
    /// Rollback and the lab
    Hosting,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(maps) = &args.routes {
        let bake = |name: &str| read_map(&maps.join(format!("{name}.map"))).map(living::Map::bake);
        living::run(&bake("16room_000")?, &bake("den520d")?, &bake("brc202d")?);
        return queries::run_scenarios(maps, args.route_rival.as_deref());
    }
    let folder = tempfile::tempdir()?;
    let map = match &args.map {
        Some(map) => fs::canonicalize(map).map_err(|error| format!("{}: {error}", map.display()))?,
        None => {
            let map = folder.path().join("rooms.map");
            fs::write(&map, generated_map())?;
            map
        }
    };
    let grid = read_map(&map)?;
    println!("{}, {}×{} cells\n", map.file_name().unwrap_or_default().display(), grid.width(), grid.height());
    row("Measure", "Result", "Target");
    let baked = living::Map::bake(grid.clone());
    let parts = [
        (Part::Minds, minds::run as fn(&living::Map)),
        (Part::Minds, fighters::run),
        (Part::Shapes, shapes::run),
        (Part::Hosting, hosting::run),
    ];
    parts.into_iter().filter(|(part, _)| args.only.is_none_or(|only| only == *part)).for_each(|(_, run)| run(&baked));
    if args.only.is_some() {
        return Ok(());
    } else if args.map.is_none() {
        living::run(&baked, &baked, &baked);
    }
    let reachable = scenes::run(&map, &grid, &baked.mesh, folder.path(), &args.rival)?;
    crush::run()?;
    queries::run(&grid, &baked.mesh, &reachable);
    Ok(())
}

fn read_map(path: &Path) -> Result<Grid> {
    Ok(Grid::parse(&fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)?)
}

fn row(measure: &str, result: impl Display, target: &str) {
    println!("{measure:<46} {:<24} {target}", result.to_string());
}

/// Rooms of 32 cells with doors three wide, and scattered pillars.
fn generated_map() -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut cell = |x: u32, y: u32| {
        let is_door = |along: u32| (14..17).contains(&(along % 32));
        let is_wall = (x.is_multiple_of(32) && !is_door(y)) || (y.is_multiple_of(32) && !is_door(x));
        if is_wall || (x % 4 == 2 && y % 4 == 2 && rng.gen_bool(0.1)) { '@' } else { '.' }
    };
    let rows: Vec<String> = (0..256).map(|y| (0..256).map(|x| cell(x, y)).collect()).collect();
    format!("type octile\nheight 256\nwidth 256\nmap\n{}\n", rows.join("\n"))
}
