//! Watches the loaded settings file, and turns what changes in it into an edit.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use serde_json::{Value, json};

use super::files::report;
use crate::{
    lab::editing::is_live,
    replay::{Edit, Session},
    settings::{SettingsFile, Tuning, tree},
    view::{Launch, Screen, TickSet},
};

const POLL_PERIOD: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    let is_watching = resource_exists::<Watch>.and(in_state(Screen::Run)).and(on_real_timer(POLL_PERIOD));
    app.add_systems(Startup, start_watching.run_if(resource_exists::<Launch>));
    app.add_systems(Update, reload.before(TickSet).run_if(is_watching));
}

/// A file's time and length, or `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Resource)]
struct Watch {
    path: PathBuf,
    /// The file at the last poll, and when it was last read.
    seen: Stamp,
    read: Stamp,
    /// What the file meant when it was last applied.
    applied: Value,
    /// What it means now, if that is waiting for live play.
    waiting: Option<Value>,
    /// The keys that flags override.
    flagged: Vec<String>,
}

fn start_watching(mut commands: Commands, launch: Res<Launch>) {
    if let Some(watch) = Watch::over(&launch.settings) {
        commands.insert_resource(watch);
    }
}

fn reload(world: &mut World) {
    if let Some(outcome) = world.resource_scope(|world, mut watch: Mut<Watch>| watch.poll(world)) {
        report(world, outcome);
    }
}

impl Watch {
    /// `launched` has the flags laid over it.
    fn over(launched: &SettingsFile) -> Option<Self> {
        let (path, with_flags) = (launched.path.clone()?, launched.settings.to_tree());
        // A pipe cannot be read twice.
        let stamp = Some(stamp_of(&path)?);
        let applied = SettingsFile::load(&path).map_or_else(|_| with_flags.clone(), |file| file.settings.to_tree());
        let flags = tree::difference(&applied, &with_flags).unwrap_or_default();
        let flagged = flags.as_object().into_iter().flat_map(|flags| flags.keys()).cloned().collect();
        Some(Self { path, seen: stamp, read: stamp, applied, waiting: None, flagged })
    }

    /// Returns what there is to tell the player.
    fn poll(&mut self, world: &mut World) -> Option<Result<String, String>> {
        let stamp = stamp_of(&self.path);
        // An editor may empty or remove the file for a moment as it saves, so it must hold still first.
        let is_fresh = std::mem::replace(&mut self.seen, stamp) == stamp && self.read != stamp;
        if is_fresh {
            self.read = stamp;
            match SettingsFile::load(&self.path) {
                Ok(file) => self.waiting = Some(file.settings.to_tree()),
                Err(error) => return Some(Err(format!("Rewind the last good values. {error}"))),
            }
        }
        let name = self.path.display().to_string();
        if !is_live(world) {
            return is_fresh.then(|| Ok(format!("{name} changed, and will apply once you take over")));
        }
        let file = self.waiting.take()?;
        let applied = self.apply(world, file);
        Some(applied.map(|()| format!("Reloaded {name}")).map_err(|cause| format!("{name}: {cause}")))
    }

    /// Only what changed in the file is applied, so the panel's other edits stay.
    fn apply(&mut self, world: &mut World, file: Value) -> Result<(), String> {
        let mut changes = tree::difference(&self.applied, &file).unwrap_or_else(|| json!({}));
        changes.as_object_mut().into_iter().for_each(|changes| changes.retain(|key, _| !self.flagged.contains(key)));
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

fn stamp_of(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.modified().ok()?, file.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::Scenario;

    struct Watched {
        app: App,
        watch: Watch,
        _folder: tempfile::TempDir,
    }

    impl Watched {
        /// As if launched with `--seed 9`.
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("tuning.toml");
            fs::write(&path, "seed = 1\nidle.wait = 2").unwrap();
            let mut launched = SettingsFile::load(&path).unwrap();
            launched.settings.seed = Some(9);
            let app = Scenario::open(&launched).unwrap().into_app();
            Self { app, watch: Watch::over(&launched).unwrap(), _folder: folder }
        }

        fn rewrite(&mut self, text: &str) -> Result<String, String> {
            fs::write(&self.watch.path, text).unwrap();
            assert_eq!(self.watch.poll(self.app.world_mut()), None);
            self.watch.poll(self.app.world_mut()).unwrap()
        }

        fn weights(&self) -> [f32; 3] {
            self.app.world().resource::<Tuning>().idle.weights()
        }
    }

    #[test]
    fn a_change_applies_and_leaves_flags_and_panel_edits_alone() {
        let mut game = Watched::new();
        Session::edit(game.app.world_mut(), Edit::Settings(json!({ "idle": { "look_around": 7 } }))).unwrap();
        game.rewrite("seed = 22\nidle.short_patrol = 5").unwrap();
        assert_eq!(game.weights(), [6.0, 7.0, 5.0]);
        assert_eq!(game.app.world().resource::<Tuning>().seed, Some(9));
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
        game.watch.poll(game.app.world_mut());
        assert_eq!(game.weights(), [4.0, 3.0, 1.0]);
    }
}
