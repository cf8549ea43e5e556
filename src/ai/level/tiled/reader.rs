//! Opening a map and the files that it names, each once and within limits.

use std::{
    collections::HashMap,
    fmt::Display,
    path::{Path, PathBuf},
    rc::Rc,
};

use bevy::math::{DVec2, UVec2};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{
    classes::Classes,
    document::{MapFile, Offset},
    layers::Layers,
    tile_data::size_of,
    tmx::FromXml,
    xml,
};
use crate::ai::{
    files::{InputError, MIB, excerpt, line_of},
    level::{
        contents::MAX_LEVEL_BYTES,
        files::Files,
        json,
        layered::{MAX_OBJECTS, Map, Object, Tileset},
        values::{Text, TileSide},
    },
};

/// Map, template, tileset and collision template make four.
const MAX_FILE_DEPTH: usize = 6;
const MAX_FILES: usize = 4096;

/// One file's text.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

/// Somewhere in a file: a line of XML, or a named part of JSON.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub source: Source<'a>,
    offset: Offset,
    part: &'static str,
    name: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub(super) fn place(self, offset: Offset, part: &'static str, name: Option<&'a str>) -> Place<'a> {
        Place { source: self, offset, part, name }
    }

    /// `expected` is Tiled's word for such a file.
    fn parse<T: FromXml + DeserializeOwned>(self, expected: &str) -> Result<T, InputError> {
        let other = |found: &str| format!("expected a Tiled {expected}, but the file holds {found}");
        if self.text.trim_start().starts_with('{') {
            return match type_of_json(self)? {
                Some(found) if found == expected => json::parse(self.path, self.text),
                Some(found) => Err(InputError::new(self.path.display(), other(&format!("a `{}`", excerpt(&found))))),
                None => Err(InputError::new(self.path.display(), other("JSON of some other kind"))),
            };
        }
        let text = xml::excuse_late_declaration(self.text);
        let document = xml::parse(&self.path.display().to_string(), &text)?;
        let root = document.root_element();
        let parsed = match root.tag_name().name() {
            tag if tag == expected => T::from_xml(root),
            tag => Err((root.range().start, other(&format!("a <{}>", excerpt(tag))))),
        };
        parsed.map_err(|(offset, cause)| self.place(Some(offset), "", None).fault(cause))
    }
}

/// Old files state no type, so their keys tell it.
fn type_of_json(source: Source) -> Result<Option<String>, InputError> {
    #[derive(Deserialize)]
    struct Keys {
        r#type: Option<Text>,
        layers: Option<IgnoredAny>,
        object: Option<IgnoredAny>,
        tilewidth: Option<IgnoredAny>,
    }
    let Keys { r#type, layers, object, tilewidth } = json::parse(source.path, source.text)?;
    let by_keys = layers.and(tilewidth).map(|_| "map").or(object.map(|_| "template")).or(tilewidth.map(|_| "tileset"));
    Ok(r#type.as_deref().or(by_keys).map(str::to_owned))
}

impl Place<'_> {
    pub(super) fn fault(self, cause: impl Display) -> InputError {
        let error = InputError::new(self.source.path.display(), cause);
        match (self.offset, self.name) {
            (Some(offset), _) => error.at_line(line_of(self.source.text, offset)),
            (None, Some(name)) => error.at(format!("{} `{}`", self.part, excerpt(name))),
            (None, None) => error.at(self.part),
        }
    }

    pub(super) fn require<T>(self, value: Option<T>, key: &str) -> Result<T, InputError> {
        value.ok_or_else(|| self.fault(format!("the {} has no `{key}`", self.part)))
    }
}

pub(super) struct Reader<'a> {
    pub files: Files<'a>,
    pub classes: Classes,
    pub tilesets: HashMap<PathBuf, Rc<Tileset>>,
    pub templates: HashMap<PathBuf, Rc<Object>>,
    pub image_sizes: HashMap<Rc<Path>, Option<UVec2>>,
    /// How many points the shapes so far have, those of each use of a template included.
    pub points: usize,
    /// How many objects and layers there are so far.
    parts: usize,
    bytes_read: u64,
    /// How many files are open, each named by the one before.
    depth: usize,
}

/// `text` is the map itself, and the files that it names are looked up beside `path`.
pub(in crate::ai::level) fn read_map(path: &Path, text: &str, files: Files) -> Result<Map, InputError> {
    let source = Source { path, text };
    let file: MapFile = source.parse("map")?;
    let place = source.place(file.offset, "map", None);
    if let Some(other) = file.orientation.as_deref().filter(|&orientation| orientation != "orthogonal") {
        return Err(place.fault(format!(
            "the map is {}, but the game needs square cells; in Tiled, set Map > Map Properties > Orientation to \
             Orthogonal",
            excerpt(other)
        )));
    }
    let side = |side: Option<TileSide>, key| place.require(side, key).map(|side| side.0 as f64);
    let cell_pixels = DVec2::new(side(file.tilewidth, "tilewidth")?, side(file.tileheight, "tileheight")?);
    // An infinite map's stated size means nothing.
    let size = match file.infinite.is_some_and(|infinite| infinite.0) {
        true => None,
        false => Some(size_of(place.require(file.width, "width")?, place.require(file.height, "height")?, place)?),
    };
    let mut reader = Reader {
        files,
        classes: Classes::for_map(path, files),
        tilesets: HashMap::new(),
        templates: HashMap::new(),
        image_sizes: HashMap::new(),
        points: 0,
        parts: 0,
        bytes_read: text.len() as u64,
        depth: 1,
    };
    let layers = Layers::read(&mut reader, source, file, cell_pixels, size)?;
    Ok(Map { cell_pixels, size: size.map(|size| size.as_ivec2()), layers })
}

impl Reader<'_> {
    /// Opens the tileset or template that is named at `place`, for `build` to make something of.
    pub(super) fn follow<T: FromXml + DeserializeOwned, R>(
        &mut self,
        path: &Path,
        expected: &str,
        place: Place,
        build: impl FnOnce(&mut Self, T, Source) -> Result<R, InputError>,
    ) -> Result<R, InputError> {
        if self.depth == MAX_FILE_DEPTH {
            return Err(place.fault("templates and tilesets name each other in a circle"));
        }
        let text = self.files.read_text(path).map_err(|error| place.fault(format!("{expected} {error}")))?;
        self.bytes_read += text.len() as u64;
        if self.bytes_read > MAX_LEVEL_BYTES || self.tilesets.len() + self.templates.len() >= MAX_FILES {
            let limit = format!("{} MiB or {MAX_FILES} files", MAX_LEVEL_BYTES / MIB);
            return Err(place.fault(format!("the map's tilesets and templates pass the limit of {limit}")));
        }
        let source = Source { path, text: &text };
        self.depth += 1;
        let built = build(self, source.parse(expected)?, source);
        self.depth -= 1;
        built
    }

    /// Counts an object or a layer.
    pub(super) fn count_part(&mut self, place: Place) -> Result<(), InputError> {
        self.parts += 1;
        match self.parts {
            ..=MAX_OBJECTS => Ok(()),
            _ => Err(place.fault(format!("the map passes the limit of {MAX_OBJECTS} objects"))),
        }
    }
}
