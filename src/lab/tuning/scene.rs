//! Saves where everyone stands as a settings file, so that a situation can become a test.

use std::{fs, path::Path};

use bevy::prelude::*;

use crate::{
    ai::Enemy,
    files::{InputError, write_atomically},
    grid::Grid,
    movement::Body,
    nav::NavMesh,
    replay::Scenario,
    settings::{Place, Settings, Tuning},
    sim::{Player, SimId},
};

/// Returns the number of enemies written.
pub(super) fn save_scene(world: &mut World, path: &Path) -> Result<usize, InputError> {
    let mut scene = scene_of(world);
    let mesh = world.resource::<NavMesh>();
    // A level's own enemies would come on top of the scene's, and a replay's level may not be here at all.
    let named = Scenario::open(&scene.clone().into());
    if named.is_ok_and(|named| named.level.markers.is_empty() && named.level.grid == *mesh.grid()) {
        return scene.save(path).map(|()| scene.place.len());
    }
    // With the grid's hash in its name, a file that is already there is this same map.
    let map = path.with_extension(format!("{:08x}.map", mesh.grid().fingerprint() as u32));
    let is_new = !map.exists();
    if is_new {
        write_atomically(&map, map_text(mesh.grid()).as_bytes())
            .map_err(|error| InputError::new(map.display(), format!("cannot be written: {error}")))?;
    }
    (scene.level, scene.wall_layers) = (map.to_string_lossy().into_owned(), Vec::new());
    let saved = scene.save(path);
    if saved.is_err() && is_new {
        // The scene's own error is the one worth reporting.
        let _ = fs::remove_file(&map);
    }
    saved.map(|()| scene.place.len())
}

fn scene_of(world: &mut World) -> Settings {
    let mut scene = Settings::clone(world.resource::<Tuning>());
    scene.waves.enabled = false;
    let mut players = world.query_filtered::<&Body, With<Player>>();
    scene.player.at = players.iter(world).next().map(|body| body.position.round());
    let mut enemies: Vec<_> = world.query::<(&SimId, &Enemy, &Body)>().iter(world).collect();
    enemies.sort_unstable_by_key(|(id, ..)| **id);
    let places = enemies.into_iter().map(|(_, enemy, body)| Place {
        kind: enemy.kind(world.resource()).into(),
        count: 1,
        at: Some(body.position.round()),
        alert: enemy.alert,
        ..default()
    });
    // An enemy outlives its kind being taken out of the settings.
    scene.place = places.filter(|place| scene.kinds.contains_key(&place.kind)).collect();
    scene
}

/// In the Moving AI format.
fn map_text(grid: &Grid) -> String {
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", grid.height(), grid.width(), grid.rows().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(app: &mut App) -> Vec<Vec2> {
        let world = app.world_mut();
        let mut bodies: Vec<_> = world.query::<(&SimId, &Body)>().iter(world).collect();
        bodies.sort_unstable_by_key(|(id, _)| **id);
        bodies.into_iter().map(|(_, body)| body.position.round()).collect()
    }

    #[test]
    fn a_scene_loads_with_everyone_where_they_stood_and_nobody_else() {
        // The crypt places enemies itself, and so needs its bare grid saved too.
        for (level, files) in [("moor", 1), ("crypt", 2)] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("scene.toml");
            let mut played = Scenario::parse(&format!("level = '{level}'")).unwrap().into_app();
            (0..120).for_each(|_| played.update());
            assert!(save_scene(played.world_mut(), &path).unwrap() > 0);
            assert_eq!(places(&mut Scenario::load(&path).unwrap().into_app()), places(&mut played));
            assert_eq!(fs::read_dir(&folder).unwrap().count(), files);
        }
    }

    #[test]
    fn a_refused_scene_leaves_no_map_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.txt");
        fs::write(&path, "Dear diary").unwrap();
        let mut app = Scenario::parse("level = 'crypt'").unwrap().into_app();
        assert!(save_scene(app.world_mut(), &path).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
