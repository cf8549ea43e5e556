//! Saves the present moment as a settings file, so that a situation can become a test.

use std::path::Path;

use bevy::prelude::*;

use crate::{
    ai::{
        files::InputError,
        world::{Grid, Kinds},
    },
    game::{
        lab::level_file::text_map,
        replay::{Keyframe, Scenario, Session},
        settings::{Settings, Tuning},
    },
    platform::disk,
};

/// Returns the number of enemies written.
pub(super) fn save_scene(world: &mut World, path: &Path) -> Result<usize, InputError> {
    let mut scene = scene_of(world);
    // What has changed since is in the moment.
    let grid = world.resource::<Grid>().original();
    // A replay's level may not be here at all, and an edit may have named another.
    let named = Scenario::open(&scene.clone().into());
    if named.is_ok_and(|named| named.level.grid == grid) {
        return scene.save(path).map(|()| scene.place.len());
    }
    // With the grid's hash in its name, a file that is already there is this same map.
    let map = path.with_extension(format!("{:08x}.map", grid.fingerprint() as u32));
    let is_new = !disk::exists(&map);
    if is_new {
        disk::write_atomically(&map, text_map::written(&grid, None).as_bytes())
            .map_err(|error| InputError::new(map.display(), format!("cannot be written: {error}")))?;
    }
    scene = scene.for_text_map(&map.to_string_lossy(), &world.resource::<Session>().scenario.level);
    let saved = scene.save(path);
    if saved.is_err() && is_new {
        // The scene's own error is the one worth reporting.
        let _ = disk::remove(&map);
    }
    saved.map(|()| scene.place.len())
}

fn scene_of(world: &mut World) -> Settings {
    let mut scene = Keyframe::of(world).into_scene(world.resource::<Tuning>());
    // The streams come from the run's seed, which an edit does not change.
    scene.seed = Some(world.resource::<Session>().scenario.seed());
    scene.version = Settings::default().version;
    // An enemy outlives its kind being taken out of the settings.
    for (_, name, kind) in world.resource::<Kinds>().iter() {
        scene.kinds.entry(name.into()).or_insert_with(|| kind.clone());
    }
    scene
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        ai::{locomotion::Body, sim::SimId},
        game::rules::PlayerInput,
    };

    const LATE: &str = "
        player.health = 5000
        moment = { time = 330, level = 18, weapons = { nova = 2, crossbow = 4 }, upgrades = { vigor = 2, might = 3 } }
        place = [{ kind = 'warden', alert = true }, { kind = 'spitter', count = 9, alert = true, elite = true }]";

    fn places(app: &mut App) -> Vec<(SimId, Vec2)> {
        let world = app.world_mut();
        let mut bodies: Vec<_> =
            world.query::<(&SimId, &Body)>().iter(world).map(|(&id, body)| (id, body.position.round())).collect();
        bodies.sort_unstable_by_key(|(id, _)| *id);
        bodies
    }

    fn play(app: &mut App, ticks: u32) {
        for _ in 0..ticks {
            app.insert_resource(PlayerInput { pick: Some(0), ..default() }).update();
        }
    }

    #[test]
    fn a_scene_loads_as_the_moment_that_was_saved_and_its_waves_go_on() {
        // The crypt places enemies itself, which must not come twice.
        for level in ["moor", "crypt", "generated"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("scene.toml");
            let mut played = Scenario::parse(&format!("level = '{level}'{LATE}")).unwrap().into_app();
            // The second save replaces the first.
            for ticks in [300, 700] {
                play(&mut played, ticks);
                assert!(save_scene(played.world_mut(), &path).unwrap() > 20);
                let mut loaded = Scenario::load(&path).unwrap().into_app();
                assert_eq!(places(&mut loaded), places(&mut played));
                let [saved, again] = [&mut played, &mut loaded].map(|app| Keyframe::of(app.world_mut()));
                assert_eq!(again.moment, saved.moment);
                saved.place.iter().zip(&again.place).for_each(|(saved, again)| assert_eq!(again, saved));
                play(&mut loaded, 120);
                assert!(Keyframe::of(loaded.world_mut()).moment.spawned > saved.moment.spawned);
            }
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

    #[test]
    fn idlers_go_on_to_make_the_choices_that_they_would_have() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        let text = "waves.enabled = false\nplayer.armed = false\nidle.short_patrol = 0\n\
                    kinds.dozer = { sight = 0, hearing = 0 }\nplace = [{ kind = 'dozer', count = 12, id = 40 }]";
        let mut played = Scenario::parse(text).unwrap().into_app();
        play(&mut played, 600);
        save_scene(played.world_mut(), &path).unwrap();
        let mut loaded = Scenario::load(&path).unwrap().into_app();
        let [original, reloaded] = [&mut played, &mut loaded].map(|app| {
            play(app, 900);
            Vec::from_iter(Keyframe::of(app.world_mut()).place.into_iter().map(|it| (it.state, it.busy_for, it.draws)))
        });
        assert_eq!(reloaded, original);
    }

    #[test]
    fn a_level_that_has_no_file_is_saved_beside_the_scene() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        let mut played = on_a_bare_grid();
        save_scene(played.world_mut(), &path).unwrap();
        let loaded = Scenario::load(&path).unwrap().into_app();
        assert!(loaded.world().resource::<Grid>() == played.world().resource::<Grid>());
    }

    #[test]
    fn a_scene_keeps_the_cells_that_have_changed_and_the_blows_on_a_door() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        let text = "waves.enabled = false\nplayer = { at = [650, 50], armed = false }\nkinds.ram.doors = 'batter'\n\
                    place = [{ kind = 'ram', at = [50, 50], alert = true }]\n\
                    change = [{ at = [150, 50], wall = false }, { at = [750, 50], time = 1 }]";
        let mut played = Scenario::on_grid(Grid::parse(".#.+....").unwrap(), text).unwrap().into_app();
        play(&mut played, 180);
        save_scene(played.world_mut(), &path).unwrap();
        let mut loaded = Scenario::load(&path).unwrap().into_app();
        for app in [&mut played, &mut loaded] {
            assert_eq!(app.world().resource::<Grid>().rows(), ["...+...@"]);
            // It has battered for two of the four seconds.
            play(app, 150);
            assert_eq!(app.world().resource::<Grid>().rows(), [".......@"]);
        }
    }

    fn on_a_bare_grid() -> App {
        Scenario::on_grid(Grid::from_fn(9, 5, |x, y| x == y), "").unwrap().into_app()
    }

    #[test]
    fn a_refused_scene_leaves_no_map_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.txt");
        fs::write(&path, "Dear diary").unwrap();
        let mut app = on_a_bare_grid();
        assert!(save_scene(app.world_mut(), &path).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
