//! Reads a settings file, and finds the level and the pictures that it names.

use std::path::{Path, PathBuf};

use super::{Fault, Names, Settings, check};
use crate::{
    ai::{
        files::{InputError, TextFile},
        level::{BUILT_IN_LEVELS, is_built_in, split_level_name, yields_to_file},
        settings::{SIZE_LIMIT, Source},
    },
    platform::disk,
};

/// Settings, with the text that they came from so that later checks can name a line.
#[derive(Clone, Default)]
pub(crate) struct SettingsFile {
    /// Pictures, and a `level` that is a path, have been joined to the file's folder.
    pub(crate) settings: Settings,
    pub(crate) path: Option<PathBuf>,
    source: Source,
    /// The level file that the text named, which a flag may since have replaced.
    own_level: Option<String>,
    encoding_warning: Option<InputError>,
}

impl From<Settings> for SettingsFile {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl SettingsFile {
    pub(crate) fn load(path: &Path) -> Result<Self, InputError> {
        Self::load_for(path, &Names::default())
    }

    pub(crate) fn load_for(path: &Path, names: &Names) -> Result<Self, InputError> {
        let TextFile { text, warning } = TextFile::read(path, SIZE_LIMIT)?;
        Ok(Self { encoding_warning: warning, ..Self::parse_for(&text, Some(path), names)? })
    }

    pub(crate) fn parse(text: &str, path: Option<&Path>) -> Result<Self, InputError> {
        Self::parse_for(text, path, &Names::default())
    }

    pub(crate) fn parse_for(text: &str, path: Option<&Path>, names: &Names) -> Result<Self, InputError> {
        let source = Source::new(path.unwrap_or(Path::new("settings")).display(), text);
        let mut file = Self { path: path.map(Path::to_owned), source, ..Self::default() };
        let settings = file.settings.patched_for(&file.source.tree()?, names);
        file.settings = settings.map_err(|fault| file.error(&fault))?;
        if let Some(folder) = path.and_then(Path::parent) {
            let beside = |name: &str| folder.join(name).to_string_lossy().into_owned();
            file.settings.rename_pictures(beside);
            if !is_built_in(&file.settings.level) || yields_to_file(&file.settings.level, folder) {
                file.settings.level = beside(&file.settings.level);
                file.own_level = Some(file.settings.level.clone());
            }
        }
        Ok(file)
    }

    /// A level that is not there is this file's fault, if this file named it.
    pub(crate) fn check_level_exists(&self) -> Result<(), InputError> {
        let (level, _) = split_level_name(&self.settings.level);
        if self.own_level.as_ref() != Some(&self.settings.level) || disk::about(level).is_some_and(|it| !it.is_folder) {
            return Ok(());
        }
        let names = BUILT_IN_LEVELS.map(|(name, _)| name).join(", ");
        let cause = format!("is not a built-in level ({names}), and there is no file {}", level.display());
        Err(self.error(&Fault::new(&["level"], cause)))
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let of_values = check::warnings(&self.settings).into_iter().map(|fault| self.error(&fault));
        self.encoding_warning.clone().into_iter().chain(of_values).map(|warning| warning.to_string()).collect()
    }

    pub(crate) fn error(&self, fault: &Fault) -> InputError {
        self.source.error(fault)
    }
}
