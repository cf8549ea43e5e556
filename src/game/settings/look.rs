//! How a kind is drawn. No rule reads it, so a run is the same whether or not its pictures are there.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use image::{ImageFormat, ImageReader, RgbaImage};
use serde::Deserialize;

use super::{Fault, Settings};
use crate::{
    ai::{
        files::{InputError, MIB, excerpt, read_limited},
        schema::settings_section,
        settings::suggestion,
        world::Kind,
    },
    platform::disk,
};

pub(crate) const SPRITES: [&str; 20] = [
    "shambler", "crab", "sentry", "hound", "mantis", "wasp", "seer", "thief", "bat", "wolf", "spitter", "brute",
    "warden", "bull", "caller", "guard", "blob", "ranger", "gunner", "mystic",
];
const PICTURE_BYTES: u64 = 16 * MIB;
const PICTURE_SIDE: u32 = 4096;

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Look {
        /// The name of a built-in sprite, or a PNG file relative to the settings file. Omitted: a blob.
        pub(crate) sprite: String => Text; serde(skip_serializing_if = "String::is_empty"),
        /// A colour to dye it, such as "#c04030".
        pub(crate) tint: String => Text; serde(skip_serializing_if = "String::is_empty"),
    }
}

impl Look {
    pub(crate) fn of(kind: &Kind) -> Self {
        Self::deserialize(&kind.other).unwrap_or_default()
    }

    pub(crate) fn picture(&self) -> Option<&Path> {
        let path = Path::new(&self.sprite);
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")).then_some(path)
    }

    pub(crate) fn colour(&self) -> Option<Srgba> {
        Srgba::hex(&self.tint).ok()
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        if !self.sprite.is_empty() && self.picture().is_none() && !SPRITES.contains(&self.sprite.as_str()) {
            let (sprite, hint) = (excerpt(&self.sprite), suggestion(&self.sprite, SPRITES.into_iter()));
            Err(Fault::new(&["sprite"], format!("names `{sprite}`, which is no .png file or built-in sprite{hint}")))
        } else if !self.tint.is_empty() && self.colour().is_none() {
            Err(Fault::new(&["tint"], format!("must be a colour such as \"#c04030\", not \"{}\"", excerpt(&self.tint))))
        } else {
            Ok(())
        }
    }
}

impl Settings {
    /// The kinds that have a picture of their own, and its path.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.kinds.iter().filter_map(|(name, kind)| Some((name.as_str(), Look::of(kind).picture()?.to_owned())))
    }

    /// `renamed` gets a picture's path.
    pub(super) fn rename_pictures(&mut self, renamed: impl Fn(&str) -> String) {
        for kind in self.kinds.values_mut() {
            let look = Look::of(kind);
            if look.picture().is_some() {
                kind.other.insert("sprite".into(), renamed(&look.sprite).into());
            }
        }
    }
}

pub(crate) fn read_picture(path: &Path) -> Result<RgbaImage, InputError> {
    // A replay can name any path, and to read a pipe might never end.
    if disk::exists(path) && !disk::is_file(path) {
        return Err(InputError::new(path.display(), "is not a file"));
    }
    let bytes = read_limited(path, PICTURE_BYTES)?;
    let unreadable = |error| InputError::new(path.display(), format!("is not a readable PNG ({error})"));
    let reader = || ImageReader::with_format(Cursor::new(&bytes), ImageFormat::Png);
    let (width, height) = reader().into_dimensions().map_err(unreadable)?;
    if width.max(height) > PICTURE_SIDE {
        let cause = format!("is {width}×{height} pixels, and the limit is {PICTURE_SIDE} on a side");
        return Err(InputError::new(path.display(), cause));
    }
    Ok(reader().decode().map_err(unreadable)?.into_rgba8())
}
