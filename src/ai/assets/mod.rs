//! Kinds and levels through Bevy's `AssetServer`.

mod files;

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::Behaviours,
        files::{InputError, MIB, TextFile},
        level::{Level, LevelFile, without_dots},
        nav::AwaitingLevel,
        settings::{AiSettings, Names, SIZE_LIMIT, Source},
        world::Kinds,
    },
    platform::engine::{self, Message, Messages, add_message},
};
use files::{AiFile, AiFileLoader, Watched};

/// Loads a file of kinds and a level from your assets, in a browser too. With Bevy's feature `file_watcher`, each is
/// loaded again when it is saved, and living enemies take up the change. Add it after `DefaultPlugins`.
///
/// ```no_run
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// let files = AiAssetPlugin::default().with_kinds("guards.toml").with_level(LevelFile::new("museum.tmx"));
/// App::new().add_plugins((DefaultPlugins, PursuitPlugin, files)).add_systems(Update, enter_level).run();
///
/// fn enter_level(mut commands: Commands, mut loads: EventReader<LevelLoaded>, scale: Res<GridScale>) {
///     for load in loads.read().filter(|load| !load.is_reload) {
///         load.level.spawn(&mut commands, &scale);
///     }
/// }
/// ```
#[derive(Default)]
#[must_use]
pub struct AiAssetPlugin {
    kinds: Option<PathBuf>,
    level: Option<LevelFile>,
}

impl AiAssetPlugin {
    /// Starts with [`AiAssets::load_kinds`].
    pub fn with_kinds(self, path: impl Into<PathBuf>) -> Self {
        Self { kinds: Some(path.into()), ..self }
    }

    /// Starts with [`AiAssets::load_level`].
    pub fn with_level(self, level: LevelFile) -> Self {
        Self { level: Some(level), ..self }
    }
}

impl Plugin for AiAssetPlugin {
    fn build(&self, app: &mut App) {
        let mut assets = AiAssets::default();
        self.kinds.iter().for_each(|path| assets.load_kinds(path));
        self.level.iter().for_each(|level| assets.load_level(level.clone()));
        add_message::<LevelLoaded>(app);
        let Some(folder) = app.get_added_plugins::<AssetPlugin>().first().map(|it| it.file_path.clone()) else {
            return error!("add AiAssetPlugin after Bevy's AssetPlugin, which is in DefaultPlugins");
        };
        app.insert_resource(AiAssets { folder: folder.into(), ..assets }).init_resource::<AwaitingLevel>();
        app.init_asset::<AiFile>().init_asset_loader::<AiFileLoader>().add_systems(PreUpdate, follow_files);
    }
}

/// A level has been read, and its [`Grid`](crate::Grid) is in place. What stands on it is yours to spawn.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LevelLoaded {
    /// The level.
    pub level: Level,
    /// Whether it is the one that was there, saved again.
    pub is_reload: bool,
}

/// The files of [`AiAssetPlugin`], as a resource. Paths are from your assets.
#[derive(Resource, Default)]
pub struct AiAssets {
    folder: PathBuf,
    kinds: Option<KindsFile>,
    level: Option<LevelSlot>,
    /// The settings before any file, and as the file last made them.
    settings: Option<[AiSettings; 2]>,
}

struct KindsFile {
    path: PathBuf,
    file: Watched,
    is_loaded: bool,
    error: Option<InputError>,
}

struct LevelSlot {
    wanted: LevelFile,
    files: Watched,
    is_stale: bool,
    is_loaded: bool,
    error: Option<InputError>,
}

impl AiAssets {
    /// Lays a TOML file over the kinds and settings that code has made, in place of any earlier file.
    pub fn load_kinds(&mut self, path: impl AsRef<Path>) {
        self.kinds =
            Some(KindsFile { path: without_dots(path.as_ref()), file: default(), is_loaded: false, error: None });
    }

    /// Loads a level once the kinds are there, and then sends [`LevelLoaded`].
    pub fn load_level(&mut self, level: LevelFile) {
        self.level = Some(LevelSlot { wanted: level, files: default(), is_stale: true, is_loaded: false, error: None });
    }

    /// Whether all that was asked for has been loaded.
    pub fn is_ready(&self) -> bool {
        self.kinds.as_ref().is_none_or(|it| it.is_loaded) && self.level.as_ref().is_none_or(|it| it.is_loaded)
    }

    /// What is wrong with a file now. It is logged too, and the last good version stays in force.
    pub fn error(&self) -> Option<&InputError> {
        let of_level = || self.level.as_ref()?.error.as_ref();
        self.kinds.as_ref().and_then(|it| it.error.as_ref()).or_else(of_level)
    }

    /// Where the file of kinds is on the disk, and the settings that it is laid over.
    pub(crate) fn kinds_file(&self) -> Option<(PathBuf, &AiSettings)> {
        #[cfg(not(target_family = "wasm"))]
        let root = bevy::asset::io::file::FileAssetReader::get_base_path();
        #[cfg(target_family = "wasm")]
        let root = PathBuf::new();
        Some((root.join(&self.folder).join(&self.kinds.as_ref()?.path), &self.settings.as_ref()?[0]))
    }
}

fn follow_files(world: &mut World) {
    world.resource_scope(|world, mut assets: Mut<AiAssets>| {
        let (AiAssets { kinds, level, settings, .. }, server) = (&mut *assets, world.resource::<AssetServer>().clone());
        if let Some(kinds) = kinds {
            kinds.file.ask_for(&kinds.path, &server);
            if kinds.file.refresh(&server, world.resource()) {
                let settings = settings.get_or_insert_with(|| [(); 2].map(|()| AiSettings::of(world)));
                kinds.error = kinds.read(settings, world).inspect_err(|error| error!("{error}")).err();
                kinds.is_loaded |= kinds.error.is_none();
            }
        }
        if let Some(level) = level.as_mut().filter(|_| kinds.as_ref().is_none_or(|kinds| kinds.is_loaded)) {
            level.is_stale |= level.files.refresh(&server, world.resource());
            if level.is_stale && !level.files.is_waiting() {
                level.read(&server, world);
            }
        }
    });
}

impl KindsFile {
    fn read(&self, [base, last]: &mut [AiSettings; 2], world: &mut World) -> Result<(), InputError> {
        let bytes = self.file.fetched[&self.path].clone()?;
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(InputError::new(
                self.path.display(),
                format!("is larger than the limit of {} MiB", SIZE_LIMIT / MIB),
            ));
        }
        let TextFile { text, warning } = TextFile::decode(&self.path, &bytes);
        let names = world.get_resource::<Behaviours>().map(Names::of).unwrap_or_default();
        let (new, warnings) = base.with_file(&Source::new(self.path.display(), &text), &names)?;
        warning.into_iter().chain(warnings).for_each(|warning| warn!("{warning}"));
        new.apply_changes(last, world);
        *last = new;
        Ok(())
    }
}

impl LevelSlot {
    /// A map names its tilesets only once it is read, so it may be read several times.
    fn read(&mut self, server: &AssetServer, world: &mut World) {
        let kinds = world.get_resource::<Kinds>().cloned().unwrap_or_default();
        let (level, paths) = Level::from_fetched(&self.wanted.request(&kinds), &self.files.fetched);
        paths.iter().for_each(|path| self.files.ask_for(path, server));
        if self.files.is_waiting() {
            return;
        }
        (self.is_stale, self.error) = (false, level.as_ref().err().cloned());
        let Ok(level) = level.inspect_err(|error| error!("{error}")) else { return };
        level.warnings().iter().for_each(|warning| warn!("{warning}"));
        world.insert_resource(level.grid().clone());
        let is_reload = std::mem::replace(&mut self.is_loaded, true);
        engine::write(&mut world.resource_mut::<Messages<LevelLoaded>>(), LevelLoaded { level, is_reload });
    }
}
