//! Turns what changes in the loaded settings file into an edit.

use std::path::PathBuf;

use bevy::prelude::*;
use serde_json::{Value, json};

use super::Stamps;
use crate::{
    game::{
        lab::{editing::is_live, file_status::Outcome},
        replay::{Edit, Session},
        settings::{SettingsFile, Tuning, tree},
        view::Launch,
    },
    platform::disk,
};

#[derive(Resource)]
struct Watch {
    path: PathBuf,
    /// What the file meant when it was last applied.
    applied: Value,
    /// What it means now, if that is waiting for live play.
    waiting: Option<SettingsFile>,
    /// What the flags change in it, as a patch.
    flags: Value,
}

pub(super) fn start_watching(world: &mut World) {
    if let Some(watch) = world.get_resource::<Launch>().and_then(|launch| Watch::over(&launch.settings)) {
        world.resource_mut::<Stamps>().accept(&watch.path);
        world.insert_resource(watch);
    }
}

pub(super) fn files(world: &World) -> Vec<PathBuf> {
    Vec::from_iter(world.get_resource::<Watch>().map(|watch| watch.path.clone()))
}

pub(super) fn poll(world: &mut World, saved: &[PathBuf]) -> Option<Outcome> {
    world.get_resource::<Watch>()?;
    world.resource_scope(|world, mut watch: Mut<Watch>| watch.poll(world, !saved.is_empty()))
}

impl Watch {
    /// `launched` has the flags laid over it.
    fn over(launched: &SettingsFile) -> Option<Self> {
        // A pipe cannot be read twice.
        let (path, with_flags) =
            (launched.path.clone().filter(|path| disk::is_file(path))?, launched.settings.to_tree());
        let applied = SettingsFile::load(&path).map_or_else(|_| with_flags.clone(), |file| file.settings.to_tree());
        let flags = tree::difference(&applied, &with_flags).unwrap_or_default();
        Some(Self { path, applied, waiting: None, flags })
    }

    fn poll(&mut self, world: &mut World, is_fresh: bool) -> Option<Outcome> {
        if is_fresh {
            match SettingsFile::load(&self.path) {
                Ok(file) => self.waiting = Some(file),
                Err(error) => return Some(Err(format!("Kept the last good values. {error}"))),
            }
        }
        let name = self.path.display().to_string();
        if !is_live(world) {
            return is_fresh.then(|| Ok(format!("{name} changed, and will apply once you take over")));
        }
        let file = self.waiting.take()?;
        let applied = self.apply(world, file.settings.to_tree());
        let news = [vec![format!("Reloaded {name}")], file.warnings()].concat().join(". ");
        Some(applied.map(|()| news).map_err(|cause| format!("{name}: {cause}")))
    }

    /// Only what changed in the file is applied, so the panel's other edits stay.
    fn apply(&mut self, world: &mut World, file: Value) -> Result<(), String> {
        let mut changes = tree::difference(&self.applied, &file).unwrap_or_else(|| json!({}));
        tree::leave_out(&mut changes, &self.flags);
        let in_force = world.resource::<Tuning>().to_tree();
        let mut wanted = in_force.clone();
        tree::merge(&mut wanted, &changes);
        if let Some(patch) = tree::difference(&in_force, &wanted) {
            Session::edit(world, Edit::Settings(patch))?;
        }
        // A run begun from the title screen starts from these.
        if let Some(mut launch) = world.get_resource_mut::<Launch>()
            && let Ok(settings) = launch.settings.settings.patched(&changes)
        {
            launch.settings.settings = settings;
        }
        self.applied = file;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{lab::reload, replay::Scenario};

    struct Watched {
        app: App,
        path: PathBuf,
        _folder: tempfile::TempDir,
    }

    impl Watched {
        /// As if launched with `--seed 9 --set idle.patrol_radius=77`.
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("tuning.toml");
            std::fs::write(&path, "seed = 1\nidle.wait = 2").unwrap();
            let mut launched = SettingsFile::load(&path).unwrap();
            (launched.settings.seed, launched.settings.idle.patrol_radius) = (Some(9), 77.0);
            let mut app = Scenario::open(&launched).unwrap().into_app();
            app.insert_resource(Watch::over(&launched).unwrap());
            app.init_resource::<Stamps>().init_resource::<reload::level::Broken>();
            Self { app, path, _folder: folder }
        }

        fn rewrite(&mut self, text: &str) -> Result<String, String> {
            reload::save(self.app.world_mut(), &self.path, text).remove(0)
        }

        fn weights(&self) -> [f32; 3] {
            self.app.world().resource::<Tuning>().idle.weights()
        }
    }

    #[test]
    fn a_change_applies_and_leaves_flags_and_panel_edits_alone() {
        let mut game = Watched::new();
        Session::edit(game.app.world_mut(), Edit::Settings(json!({ "idle": { "look_around": 7 } }))).unwrap();
        game.rewrite("seed = 22\nidle = { short_patrol = 5, patrol_radius = 900 }").unwrap();
        assert_eq!(game.weights(), [6.0, 7.0, 5.0]);
        let tuning = game.app.world().resource::<Tuning>();
        assert_eq!((tuning.seed, tuning.idle.patrol_radius), (Some(9), 77.0));
    }

    #[test]
    fn a_broken_file_names_its_line_and_changes_nothing_until_it_is_mended() {
        let mut game = Watched::new();
        assert!(game.rewrite("idle.wait = 4\nidle.wiat = 5").unwrap_err().contains("line 2"));
        assert_eq!(game.weights(), [2.0, 3.0, 1.0]);
        game.rewrite("idle.wait = 4").unwrap();
        assert_eq!(game.weights(), [4.0, 3.0, 1.0]);
    }

    #[test]
    fn a_change_during_playback_waits_for_a_take_over() {
        let mut game = Watched::new();
        game.app.update();
        Session::seek(game.app.world_mut(), 0, 0);
        assert!(game.rewrite("idle.wait = 4").unwrap().contains("take over"));
        assert_eq!(game.weights(), [2.0, 3.0, 1.0]);
        Session::take_over(game.app.world_mut());
        reload::poll(game.app.world_mut());
        assert_eq!(game.weights(), [4.0, 3.0, 1.0]);
    }
}
