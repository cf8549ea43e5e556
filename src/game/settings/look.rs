//! How a kind, a weapon or an upgrade is drawn. No rule reads it, so a run is the same whether or not its pictures
//! are there.

use std::{
    collections::BTreeSet,
    io::Cursor,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use image::{ImageFormat, ImageReader, RgbaImage};
use serde::Deserialize;

use super::{DEFAULTS, Fault, Settings};
use crate::{
    ai::{
        files::{InputError, MIB, excerpt, read_limited},
        level::Level,
        schema::settings_section,
        settings::suggestion,
        world::Kind,
    },
    platform::disk,
};

pub(crate) const SPRITES: [&str; 21] = [
    "shambler", "crab", "sentry", "hound", "mantis", "wasp", "seer", "thief", "bat", "wolf", "spitter", "brute",
    "warden", "bull", "caller", "guard", "archer", "blob", "ranger", "gunner", "mystic",
];
/// What a map's `look` property may say: how an area is built, or a prop.
pub(crate) const ROOM_LOOKS: [&str; 12] =
    ["yard", "marsh", "garden", "stable", "barracks", "library", "chapel", "hall", "carpet", "forge", "vault", "crypt"];
pub(crate) const PROP_LOOKS: [&str; 13] =
    ["barrel", "crate", "table", "bench", "shelf", "bed", "statue", "tomb", "well", "tree", "anvil", "brazier", "gate"];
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
        picture_in(&self.sprite)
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

/// The PNG file that a `sprite` or an `icon` names.
fn picture_in(text: &str) -> Option<&Path> {
    let path = Path::new(text);
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")).then_some(path)
}

impl Settings {
    /// Each `icon` that is set, with its key.
    pub(crate) fn icons(&self) -> impl Iterator<Item = ([&str; 3], &str)> {
        let weapons = self.weapons.iter().map(|(name, it)| (["weapons", name.as_str(), "icon"], it.icon.as_str()));
        let upgrades = self.upgrades.iter().map(|(name, it)| (["upgrades", name.as_str(), "icon"], it.icon.as_str()));
        weapons.chain(upgrades).filter(|(_, icon)| !icon.is_empty())
    }

    pub(super) fn check_icons(&self) -> Result<(), Fault> {
        // The built-in settings have no `icon`, so they are not asked for while they are being made.
        let built_in = || DEFAULTS.weapons.keys().chain(DEFAULTS.upgrades.keys()).map(String::as_str).chain(SPRITES);
        match self.icons().find(|(_, icon)| picture_in(icon).is_none() && built_in().all(|name| name != *icon)) {
            Some((key, icon)) => {
                let (icon, hint) = (excerpt(icon), suggestion(icon, built_in()));
                Err(Fault::new(&key, format!("names `{icon}`, which is no .png file or built-in picture{hint}")))
            }
            None => Ok(()),
        }
    }

    /// The path of each picture of the user's own, with the key that names it.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = ([&str; 3], PathBuf)> {
        let sprites = self.kinds.iter().map(|(name, kind)| (["kinds", name.as_str(), "sprite"], Look::of(kind).sprite));
        let all = sprites.chain(self.icons().map(|(key, icon)| (key, icon.to_owned())));
        all.filter_map(|(key, text)| Some((key, picture_in(&text)?.to_owned())))
    }

    /// `renamed` gets a picture's path.
    pub(super) fn rename_pictures(&mut self, renamed: impl Fn(&str) -> String) {
        for kind in self.kinds.values_mut() {
            let look = Look::of(kind);
            if look.picture().is_some() {
                kind.other.insert("sprite".into(), renamed(&look.sprite).into());
            }
        }
        let icons =
            self.weapons.values_mut().map(|it| &mut it.icon).chain(self.upgrades.values_mut().map(|it| &mut it.icon));
        icons.filter(|icon| picture_in(icon).is_some()).for_each(|icon| *icon = renamed(icon));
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

/// A warning for each of a level's looks that the game does not have.
pub(crate) fn unknown_looks(level: &Level) -> BTreeSet<String> {
    let known = || ROOM_LOOKS.into_iter().chain(PROP_LOOKS);
    let unknown = level.decor.iter().map(|decor| &decor.look).filter(|look| known().all(|name| name != *look));
    unknown
        .map(|look| format!("{}: the look `{}` is unknown{}", level.name, excerpt(look), suggestion(look, known())))
        .collect()
}
