//! Small maps saved to a temporary folder and opened as a player would open them.

mod art;
mod bad_files;
mod cells;
mod fixtures;
mod formats;
mod json;
mod ldtk;
mod objects;
mod wall_flags;
mod walls;

use std::fs;

use crate::ai::{
    files::InputError,
    level::{Level, LevelRequest, WallChoice},
    world::Grid,
};

/// Tiles 1 to 4, ten pixels a side like the maps' cells. The last two are walls wherever they are.
const TILESET: &str = r#"<tileset firstgid="1" name="stone" tilewidth="10" tileheight="10" tilecount="4" columns="2">
    <image source="stone.png" width="20" height="20"/>
    <tile id="2"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="3"><objectgroup><object id="1" x="1" y="1" width="2" height="2"/></objectgroup></tile>
</tileset>"#;

/// A map whose `body` starts on line 2.
fn map(width: u32, height: u32, body: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="10" tileheight="10""#);
    format!("<map version=\"1.10\" orientation=\"orthogonal\" {size}>{}\n{body}\n</map>", TILESET.replace('\n', ""))
}

fn infinite_map(body: &str) -> String {
    map(30, 20, body).replacen("<map", r#"<map infinite="1""#, 1)
}

fn layer(name: &str, csv: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{csv}</data></layer>"#)
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// Saves the map as `room.tmx`, beside `stone.png` and `others`, which may replace either. Each of
/// `flags` is a flag and its value, with a space between.
fn open_with(map: &str, others: &[(&str, &[u8])], flags: &[&str]) -> Result<Level, InputError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.tmx");
    fs::write(&path, map).unwrap();
    image::RgbaImage::from_pixel(20, 20, [200, 100, 50, 255].into()).save(folder.path().join("stone.png")).unwrap();
    for (name, bytes) in others {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let [layers, classes, properties, part] = &["--wall-layer ", "--wall-class ", "--wall-property ", "#"]
        .map(|name| Vec::from_iter(flags.iter().filter_map(|flag| flag.strip_prefix(name)).map(str::to_owned)));
    let level = [path.to_str().unwrap().to_owned()].iter().chain(part).cloned().collect::<Vec<_>>().join("#");
    let (walls, markers) = (WallChoice { layers, classes, properties }, !flags.contains(&"--no-markers"));
    let exact_shapes = flags.contains(&"--exact-shapes");
    Level::load(&LevelRequest { walls, markers, exact_shapes, ..LevelRequest::named(&level) })
}

fn open(map: &str) -> Level {
    open_with(map, &[], &[]).unwrap()
}

/// The rows from the top, joined by spaces.
fn walls_of(map: &str) -> String {
    open(map).grid.rows().join(" ")
}

#[track_caller]
fn assert_refused(outcome: Result<Level, InputError>, expected: &str) {
    let message = outcome.map(|level| level.grid.rows()).unwrap_err().to_string();
    assert!(message.contains(expected), "`{message}` should hold `{expected}`");
}

/// `pairs` is `NAME=VALUE` words.
fn properties(pairs: &str) -> String {
    let pairs = pairs.split_whitespace().filter_map(|pair| pair.split_once('='));
    let list: String = pairs.map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#)).collect();
    format!("<properties>{list}</properties>")
}

fn rows_with(map: &str, flags: &[&str]) -> String {
    open_with(map, &[], flags).unwrap().grid.rows().join(" ")
}

/// Each warning holds its part of `expected`, and there are no others.
#[track_caller]
fn assert_warnings(level: &Level, expected: &[&str]) {
    let agrees = level.warnings.iter().zip(expected).all(|(warning, part)| warning.contains(part));
    assert!(agrees && level.warnings.len() == expected.len(), "{:#?}", level.warnings);
}

/// Whatever a damaged file gives, it is a level that can be played and drawn, or an error that names the file.
fn assert_sound(outcome: Result<Level, InputError>) {
    match outcome {
        Ok(level) => {
            let of_markers = level.markers.iter().flat_map(|marker| marker.beat.iter().chain([&marker.at]));
            assert!(of_markers.chain(&level.start).all(|&at| !level.grid.is_wall(Grid::cell_at(at))));
            let mut tiles = level.art.iter().flat_map(|art| &art.layers).flat_map(|layer| &layer.tiles);
            assert!(tiles.all(|tile| tile.area.size().is_finite()));
        }
        Err(error) => assert!(error.to_string().contains("room.tmx: "), "{error}"),
    }
}

fn zstd_of(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}
