//! Reads a settings file, and finds the line that a fault is on.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::Value;
use toml_edit::{ImDocument, Item};

use super::{Fault, Names, Settings, check, lookalikes};
use crate::{
    ai::{
        files::{InputError, MIB, TextFile, line_of},
        level::{BUILT_IN_LEVELS, is_built_in, split_level_name, yields_to_file},
    },
    game::settings::toml_shape,
    platform::disk,
};

pub(super) const SIZE_LIMIT: u64 = 4 * MIB;

/// Settings, with the text that they came from so that later checks can name a line.
#[derive(Clone, Default)]
pub(crate) struct SettingsFile {
    /// Pictures, and a `level` that is a path, have been joined to the file's folder.
    pub(crate) settings: Settings,
    pub(crate) path: Option<PathBuf>,
    text: Arc<str>,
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
        let mut file = Self { path: path.map(Path::to_owned), text: text.into(), ..Self::default() };
        toml_shape::check_depth(text)
            .map_err(|(offset, cause)| InputError::new(file.name(), cause).at_line(line_of(text, offset)))?;
        let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let line = line_of(text, error.span().map_or(0, |span| span.start));
            let message = Some(error.message().trim().replace('\n', ": ")).filter(|cause| !cause.is_empty());
            let cause = lookalikes::explain(text, line).or(message).unwrap_or("something is missing".into());
            InputError::new(file.name(), format!("not valid TOML: {cause}")).at_line(line)
        })?;
        let settings = to_json(table.into()).and_then(|patch| file.settings.patched_for(&patch, names));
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

    fn name(&self) -> String {
        self.path.as_ref().map_or("settings".into(), |path| path.display().to_string())
    }

    /// The fault as an error at the line of its key, or of the nearest table round it.
    pub(crate) fn error(&self, fault: &Fault) -> InputError {
        let error = InputError::new(self.name(), fault);
        let Ok(document) = ImDocument::parse(&*self.text) else {
            return error;
        };
        let (mut item, mut offset) = (Some(document.as_item()), None);
        for key in &fault.path {
            let table = item.and_then(Item::as_table_like);
            let key_span = table.and_then(|table| table.key(key)?.span());
            item = item
                .and_then(|item| if table.is_some() { item.get(key) } else { item.get(key.parse::<usize>().ok()?) });
            offset = key_span.or_else(|| item?.span()).map(|span| span.start).or(offset);
        }
        match offset {
            Some(offset) => error.at_line(line_of(&self.text, offset)),
            None => error,
        }
    }
}

fn to_json(value: toml::Value) -> Result<Value, Fault> {
    Ok(match value {
        toml::Value::Float(number) if !number.is_finite() => {
            return Err(Fault::new(&[], format!("must be a finite number, not {number}")));
        }
        toml::Value::Float(number) => number.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => {
            let convert = |(index, item)| to_json(item).map_err(|fault| fault.under(index));
            items.into_iter().enumerate().map(convert).collect::<Result<_, _>>()?
        }
        toml::Value::Table(table) => {
            let convert =
                |(key, item): (String, _)| Ok((key.clone(), to_json(item).map_err(|fault| fault.under(key))?));
            Value::Object(table.into_iter().map(convert).collect::<Result<_, Fault>>()?)
        }
    })
}
