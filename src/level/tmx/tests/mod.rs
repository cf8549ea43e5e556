//! Small maps saved to a temporary folder and opened as a player would open them.

mod art;
mod bad_files;
mod formats;
mod objects;
mod walls;

use std::fs;

use crate::{
    files::InputError,
    level::{Level, LevelRequest},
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

/// Saves the map as `room.tmx`, beside `stone.png` and `others`, which may replace either.
fn open_with(map: &str, others: &[(&str, &[u8])], wall_layers: &[&str]) -> Result<Level, InputError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.tmx");
    fs::write(&path, map).unwrap();
    image::RgbaImage::from_pixel(20, 20, [200, 100, 50, 255].into()).save(folder.path().join("stone.png")).unwrap();
    for (name, bytes) in others {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let wall_layers = &Vec::from_iter(wall_layers.iter().map(ToString::to_string));
    Level::load(&LevelRequest { wall_layers, ..LevelRequest::named(path.to_str().unwrap()) })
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
