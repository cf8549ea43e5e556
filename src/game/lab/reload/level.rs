//! Reads the level again when any of its files is saved. Its pictures change at once, its cells as an edit,
//! and its start and objects at the next restart.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use crate::{
    ai::{files::InputError, level::Level, world::CellKind},
    game::{
        lab::{
            editing::{edit_cells, is_live, unsaved_paint},
            file_status::Outcome,
        },
        replay::{Edit, Scenario, Session},
        settings::{Settings, Tuning},
        view::Restart,
    },
};

/// A level with more changed cells than this is another level, and too large an edit for a replay.
const MOST_CHANGES: usize = 20_000;
const POLLS_BETWEEN_RETRIES: u32 = 8;

/// A level that failed to load is tried again unasked, because the fault may be in a file that only it names.
#[derive(Resource, Default)]
pub(super) struct Broken(Option<Failure>);

struct Failure {
    level: String,
    cause: String,
    polls: u32,
}

pub(super) fn files(world: &World) -> Vec<PathBuf> {
    let mut files = world.resource::<Session>().level_on_file.files.clone();
    let mut listed = std::collections::HashSet::new();
    files.retain(|path| listed.insert(path.clone()));
    files
}

pub(super) fn poll(world: &mut World, saved: &[PathBuf]) -> Option<Outcome> {
    let name = world.resource::<Session>().level_on_file.name.clone();
    let earlier = world.resource_mut::<Broken>().0.take().filter(|failure| failure.level == name);
    let polls = earlier.as_ref().map_or(0, |failure| failure.polls + 1);
    let outcome = if saved.is_empty() && polls < POLLS_BETWEEN_RETRIES {
        world.insert_resource(Broken(earlier.map(|failure| Failure { polls, ..failure })));
        None
    } else {
        match reload(world, &name) {
            Ok(news) => Some(Ok(news)),
            Err(cause) => {
                let is_news = !saved.is_empty() || earlier.is_none_or(|failure| failure.cause != cause);
                let message = is_news.then(|| Err(format!("Kept the last good level. {cause}")));
                world.insert_resource(Broken(Some(Failure { level: name, cause, polls: 0 })));
                message
            }
        }
    };
    // At every poll, since taking over may have dropped an earlier reload from the run.
    if is_live(world)
        && let Some(cells) = cells_due(world.resource()).filter(|cells| !cells.is_empty())
    {
        edit_cells(world, [Edit::Reload(cells)]);
    }
    outcome
}

fn reload(world: &mut World, name: &str) -> Outcome {
    let level = read_level(world, name).map_err(|error| error.to_string())?;
    let (is_live, has_paint) = (is_live(world), !unsaved_paint(world).is_empty());
    let mut session = world.resource_mut::<Session>();
    let warnings = level.warnings.iter().filter(|warning| !session.level_on_file.warnings.contains(warning));
    let warnings = Vec::from_iter(warnings.map(String::as_str)).join(". ");
    // To the loader, a picture that is half written is only worth a warning.
    if level.art.is_none() && session.level_on_file.art.is_some() && !warnings.is_empty() {
        return Err(warnings);
    }
    session.level_on_file = level;
    let news = match cells_due(&session) {
        None if is_live && !has_paint => {
            let seed = Some(session.scenario.seed());
            world.send_event(Restart { seed });
            format!("Reloaded {name}, and restarted because so much of it changed")
        }
        None if has_paint => format!("{name} changed too much for this run. Restart to play it, without the paint"),
        None => format!("{name} changed too much for this run. Restart to play it"),
        Some(cells) if !is_live && !cells.is_empty() => format!("{name} changed, and will apply once you take over"),
        Some(_) if places_alike(&session.level_on_file, &session.scenario.level) => format!("Reloaded {name}"),
        Some(_) => format!("Reloaded {name}. What it places will move at the next restart"),
    };
    Ok(if warnings.is_empty() { news } else { format!("{news}. {warnings}") })
}

fn places_alike(a: &Level, b: &Level) -> bool {
    (&a.markers, &a.chests, &a.entrances, &a.keys) == (&b.markers, &b.chests, &b.entrances, &b.keys)
        && a.grid.fixtures().eq(b.grid.fixtures())
}

/// The changes in the file that the run has yet to take, or `None` if it cannot take them. Only they are
/// applied, so paint and opened doors stay.
fn cells_due(session: &Session) -> Option<Vec<(IVec2, CellKind)>> {
    let (mut taken, on_file) = (session.scenario.level.grid.clone(), &session.level_on_file.grid);
    for edit in session.edits_until(session.end()) {
        if let Edit::Reload(cells) = edit {
            cells.iter().for_each(|&(cell, kind)| _ = taken.set(cell, kind));
        }
    }
    let cells = (taken.extent() == on_file.extent()).then(|| on_file.differences(&taken))?;
    (cells.len() <= MOST_CHANGES).then(|| cells.into_iter().map(|cell| (cell, on_file.kind(cell))).collect())
}

/// Reads a level by the rules that this run's was read by, with the kinds now in force.
pub(in crate::game::lab) fn read_level(world: &World, name: &str) -> Result<Arc<Level>, InputError> {
    let began_with = Settings::clone(&world.resource::<Session>().scenario.settings);
    let (level, kinds) = (name.into(), world.resource::<Tuning>().kinds.clone());
    // What the settings place is held against the level at the next restart.
    let mut settings =
        Settings { level, kinds, place: Vec::new(), change: Vec::new(), moment: default(), ..began_with };
    (settings.player.at, settings.player.route, settings.waves.entrances) = (None, Vec::new(), Vec::new());
    Scenario::open(&settings.into()).map(|scenario| scenario.level)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;
    use crate::{
        ai::{sim::checksum, world::Grid},
        game::{
            lab::reload::{self, Stamps},
            replay::{Recorder, Replay, Rewind, Scenario, headless_app},
            settings::SettingsFile,
        },
    };

    const ROOM: &str = "P....\n..#..\n.....";

    struct Watched {
        app: App,
        folder: tempfile::TempDir,
    }

    impl Watched {
        fn on(level: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("room.map"), ROOM).unwrap();
            for name in ["crypt.tmx", "crypt.tsx", "crypt.png"] {
                fs::copy(Path::new("assets/levels").join(name), folder.path().join(name)).unwrap();
            }
            let text = format!(
                "level = '{level}'\nwaves.enabled = false\nplayer = {{ armed = false, invulnerable = true }}\n\
                 place = [{{ kind = 'hound', alert = true }}]"
            );
            let settings = SettingsFile::parse(&text, Some(&folder.path().join("scene.toml"))).unwrap();
            let mut app = Scenario::open(&settings).unwrap().into_app();
            app.init_resource::<Stamps>().init_resource::<Broken>().add_event::<Restart>();
            Self { app, folder }
        }

        fn save(&mut self, file: &str, contents: impl AsRef<[u8]>) -> Outcome {
            reload::save(self.app.world_mut(), &self.folder.path().join(file), contents).remove(0)
        }

        fn play(&mut self, ticks: u32) {
            (0..ticks).for_each(|_| self.app.update());
        }

        fn rows(&self) -> String {
            self.app.world().resource::<Grid>().rows().join(" ")
        }

        fn first_pixel(&self) -> [u8; 4] {
            self.app.world().resource::<Session>().level_shown().art.as_ref().unwrap().images[0][(0, 0)].0
        }
    }

    #[test]
    fn changed_cells_arrive_beside_the_paint_and_the_replay_stays_exact() {
        let mut game = Watched::on("room.map");
        let path = game.folder.path().join("run.replay");
        Session::record_to(game.app.world_mut(), Recorder::create(&path).unwrap());
        game.play(10);
        edit_cells(game.app.world_mut(), [Edit::Cell { cell: IVec2::ZERO, kind: CellKind::Water }]);
        assert!(game.save("room.map", "P#...\n.~...\n.....").unwrap().starts_with("Reloaded"));
        assert_eq!(game.rows(), ".@... .~... =....");
        game.play(120);
        Session::stop_recording(game.app.world_mut());

        let mut watcher = headless_app();
        Session::start_replay(watcher.world_mut(), Replay::load(&path).unwrap(), Rewind::FromStart);
        Session::seek(watcher.world_mut(), u32::MAX, u32::MAX);
        assert_eq!(watcher.world().resource::<Session>().mismatch, None);
        assert_eq!(checksum(watcher.world_mut()), checksum(game.app.world_mut()));
    }

    #[test]
    fn a_broken_level_names_its_line_and_changes_nothing_until_it_is_mended() {
        let mut game = Watched::on("room.map");
        assert!(game.save("room.map", "P....\n..").unwrap_err().contains("room.map: line 2: this row has 2 cells"));
        assert!((0..20).all(|_| reload::poll(game.app.world_mut()).is_empty()));
        assert_eq!(game.rows(), "..... ..@.. .....");
        game.save("room.map", "P....\n..+..\n.....").unwrap();
        assert_eq!(game.rows(), "..... ..+.. .....");
    }

    #[test]
    fn a_change_waits_for_a_take_over_and_outlives_a_branch_from_before_it() {
        let mut game = Watched::on("room.map");
        game.play(10);
        Session::seek(game.app.world_mut(), 5, u32::MAX);
        assert!(game.save("room.map", "P....\n.....\n....#").unwrap().contains("take over"));
        for tick in [5, 2] {
            Session::seek(game.app.world_mut(), tick, u32::MAX);
            assert_eq!(game.rows(), "..... ..@.. .....");
            Session::take_over(game.app.world_mut());
            reload::poll(game.app.world_mut());
            assert_eq!(game.rows(), "..... ..... ....@");
            game.play(3);
        }
    }

    #[test]
    fn a_new_size_restarts_the_run_unless_that_would_lose_paint() {
        for (paint, restarts) in [(None, 1), (Some(Edit::Cell { cell: IVec2::ZERO, kind: CellKind::Mud }), 0)] {
            let mut game = Watched::on("room.map");
            edit_cells(game.app.world_mut(), paint);
            game.save("room.map", "P.\n..").unwrap();
            assert_eq!(game.app.world().resource::<Events<Restart>>().len(), restarts);
            assert_eq!(game.app.world().resource::<Session>().level_shown().grid.width(), 5);
        }
    }

    #[test]
    fn a_picture_reloads_without_touching_the_run_and_half_of_one_is_refused() {
        let mut game = Watched::on("crypt.tmx");
        let mut picture = image::open(game.folder.path().join("crypt.png")).unwrap().into_rgba8();
        picture[(0, 0)].0 = [1, 2, 3, 255];
        let mut png = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let (png, before) = (png.into_inner(), game.first_pixel());

        assert!(game.save("crypt.png", &png[..png.len() / 2]).unwrap_err().contains("crypt.png"));
        assert_eq!(game.first_pixel(), before);
        game.save("crypt.png", &png).unwrap();
        assert_eq!(game.first_pixel(), [1, 2, 3, 255]);
        assert!(!game.app.world().resource::<Session>().tampered);
    }

    #[test]
    fn a_tileset_that_is_saved_after_the_map_that_names_it_is_found() {
        let mut game = Watched::on("crypt.tmx");
        let map = fs::read_to_string(game.folder.path().join("crypt.tmx")).unwrap();
        assert!(game.save("crypt.tmx", map.replace("crypt.tsx", "later.tsx")).unwrap_err().contains("later.tsx"));
        fs::copy(game.folder.path().join("crypt.tsx"), game.folder.path().join("later.tsx")).unwrap();
        let outcomes = Vec::from_iter((0..20).flat_map(|_| reload::poll(game.app.world_mut())));
        assert!(matches!(outcomes[..], [Ok(_)]), "{outcomes:?}");
        assert!(files(game.app.world()).iter().any(|path| path.ends_with("later.tsx")));
    }
}
