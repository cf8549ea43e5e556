//! The classes of a Tiled project. A map holds only those members of a class that differ from their defaults.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;

use super::{document::PropertyList, reader::Reader};
use crate::ai::level::{
    files::Files,
    json,
    layered::{Labels, Properties},
    values::Text,
};

/// The project is looked for in the map's folder, and in so many above it.
const FOLDERS_UP: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectFile {
    property_types: Vec<ClassPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClassPart {
    name: Text,
    members: PropertyList,
}

#[derive(Default)]
pub(super) struct Classes(HashMap<String, Properties>);

impl Classes {
    /// Those of the nearest project. One that cannot be read is worth a warning, as the map may not need it.
    pub(super) fn for_map(map: &Path, files: Files) -> Self {
        let Some(path) = files.nearest(map, "tiled-project", FOLDERS_UP) else { return Self::default() };
        let project = files.read_text(&path).and_then(|text| json::parse::<ProjectFile>(&path, &text));
        let project =
            project.inspect_err(|error| files.warn(format!("{error}; its classes are left out"))).unwrap_or_default();
        Self(
            project
                .property_types
                .into_iter()
                .map(|it| (it.name.to_string(), it.members.0.into_iter().collect()))
                .collect(),
        )
    }

    pub(super) fn completed(&self, labels: Labels) -> Labels {
        let defaults = labels.classes.iter().filter_map(|class| self.0.get(&**class));
        Labels { properties: defaults.fold(labels.properties.clone(), Properties::over), ..labels }
    }
}

/// Tiled 1.9 alone wrote `class` for `type`, and some exporters write both.
pub(super) fn class_of(stated: [Option<Text>; 2]) -> Option<Text> {
    stated.into_iter().flatten().find(|class| !class.is_empty())
}

impl Reader<'_> {
    pub(super) fn labels(&self, name: Option<Text>, class: [Option<Text>; 2], properties: PropertyList) -> Labels {
        self.classes.completed(Labels::new(name, class_of(class), properties.0.into_iter().collect()))
    }
}
