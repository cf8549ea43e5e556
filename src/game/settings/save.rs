//! Saves the game's settings, with their paths as the file must have them.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use serde_json::json;

use super::{Expect, Place, Settings, SettingsFile, tree};
use crate::{
    ai::{
        files::InputError,
        level::{is_built_in, split_level_name},
        settings::{SIZE_LIMIT, save_tree, too_large},
    },
    platform::disk,
};

impl Settings {
    /// Makes the file at `path` read back as these settings, or leaves it alone and says why not.
    pub(crate) fn save(&self, path: &Path) -> Result<(), InputError> {
        // Enemies share a beat in memory, but a file spells it out for each.
        if self.place.iter().map(|place| ("[0,0]".len() * place.beat.len()) as u64).sum::<u64>() > SIZE_LIMIT {
            return Err(too_large(path));
        }
        let mut blanks = json!({ "place": tree::of(&Place::default()), "expect": tree::of(&Expect::default()) });
        tree::drop_nulls(&mut blanks);
        let read = |text: &str| SettingsFile::parse(text, None).map(|file| file.settings.to_tree());
        save_tree(path, |old_text| Ok(self.as_saved_over(old_text, path)?.to_tree()), read, &blanks)
    }

    /// Paths go in as the file has them, or else from its folder.
    fn as_saved_over(&self, old_text: &str, path: &Path) -> Result<Self, InputError> {
        let old = SettingsFile::parse(old_text, Some(path))?.settings;
        let own = SettingsFile::parse(old_text, None)?.settings;
        let level =
            if is_same_level(&old.level, &self.level) { own.level.clone() } else { path_from(path, &self.level) };
        let mut wanted = Self { level, ..self.clone() };
        wanted.rename_pictures(|picture| {
            let mut known = old.pictures().zip(own.pictures());
            let spelling = known.find(|((_, joined), _)| joined == Path::new(picture)).map(|(_, (_, own))| own);
            spelling.map_or_else(|| path_from(path, picture), |own| own.to_string_lossy().into_owned())
        });
        Ok(wanted)
    }
}

fn is_same_level(a: &str, b: &str) -> bool {
    let [(file, part), (other, others_part)] = [a, b].map(split_level_name);
    let is_same = part == others_part && disk::is_same_file(file, other);
    a == b || (!is_built_in(a) && !is_built_in(b) && is_same)
}

/// How the settings file at `file` names a level or a picture.
fn path_from(file: &Path, level: &str) -> String {
    if is_built_in(level) {
        return level.into();
    }
    let folder_of = |path: &Path| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(&path);
        fs::canonicalize(folder).unwrap_or_else(|_| folder.into())
    };
    let level = Path::new(level);
    let (from, to) = (folder_of(file), folder_of(level).join(level.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    // Paths on different drives share nothing, and the level's stays absolute.
    let path: PathBuf = if shared == 0 { to.clone() } else { up.chain(to.components().skip(shared)).collect() };
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if is_built_in(&text) { format!("./{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    /// Saves a file that holds `text` with a patch laid over it, and returns what it then holds.
    fn saved(text: &str, patch: Value) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tuning.toml");
        if !text.is_empty() {
            fs::write(&path, text).unwrap();
        }
        let settings = SettingsFile::parse(text, None).unwrap().settings.patched(&patch).unwrap();
        settings.save(&path).unwrap();
        assert_eq!(SettingsFile::load(&path).unwrap().settings, settings);
        fs::read_to_string(path).unwrap()
    }

    #[test]
    fn a_new_file_holds_only_what_differs_from_the_defaults() {
        let patch = json!({
            "idle": { "wait": 0.1, "look_around": 3 },
            "kinds": { "hound": { "speed": 350 }, "plain": {}, "probe": { "sight": 0 } },
            "place": [{ "kind": "probe", "at": [150, 250.5] }],
        });
        let text = saved("", patch);
        let expected = "idle.wait = 0.1\nkinds = { hound.speed = 350, plain = {}, probe.sight = 0 }\n\
                        place = [{ kind = 'probe', at = [150, 250.5] }]";
        assert_eq!(text.parse::<toml::Table>(), expected.parse());
        assert!(text.contains("[kinds.hound]\n") && text.contains("[[place]]\n"), "{text}");
    }

    #[test]
    fn comments_layout_and_keys_at_their_defaults_stay() {
        let text = "# Mine\nseed = 1_000\nplayer = { speed = 5, armed = false }\nkinds.bat.speed = 9\n\n[idle] # calm\n# long\n\
                    wait   = 2 # was 6\nlook_around = 3.0\n\n# The guard\n[[place]]\nkind = 'bat'\ncount = 2 # a pair\n";
        let patch = json!({
            "player": { "speed": 7 },
            "kinds": { "bat": { "speed": 8 } },
            "idle": { "wait": 6 },
            "place": [{ "kind": "bat", "count": 3 }],
        });
        let changes = [("speed = 5", "speed = 7"), ("= 9", "= 8"), ("= 2 # was", "= 6 # was"), ("= 2 # a", "= 3 # a")];
        let expected = changes.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(saved(text, patch.clone()), expected);
        assert_eq!(saved(&text.replace('\n', "\r\n"), patch), expected.replace('\n', "\r\n"));
        assert_eq!(saved("# Only a note\n", json!({ "seed": 4 })), "# Only a note\nseed = 4\n");
    }

    #[test]
    fn keys_come_and_go_in_every_style_of_table() {
        let patch =
            json!({ "seed": null, "kinds": { "bat": { "sight": 1 }, "new": { "sight": 2 }, "bare": {} }, "place": [] });
        for text in [
            "seed = 1\nkinds = { bat = { speed = 9 } }\nplace = [{ kind = 'bat' }]",
            "seed = 1\nkinds.bat.speed = 9\n[idle]\nwait = 1",
            "seed = 1\n[kinds.bat]\nspeed = 9\n[[place]]\nkind = 'bat'",
        ] {
            let text = saved(text, patch.clone());
            assert!(!text.contains("seed") && text.contains("speed = 9"), "{text}");
        }
    }

    #[test]
    fn a_change_to_a_kind_spares_those_that_are_like_it() {
        let text = "[kinds.bull]\nlike = 'brute'\n[kinds.calf]\nlike = 'bull'\n";
        let text = saved(text, json!({ "kinds": { "brute": { "speed": 9 } } }));
        assert!(text.contains("like = 'brute'\nspeed = 205") && text.matches("speed").count() <= 3, "{text}");
    }

    #[test]
    fn a_picture_is_named_relative_to_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["a.toml", "scenes/b.toml"].map(|name| folder.path().join(name));
        fs::create_dir(folder.path().join("scenes")).unwrap();
        fs::write(&first, "kinds.bull.sprite = './bull.png'\n").unwrap();
        let settings = SettingsFile::load(&first).unwrap().settings;
        [&first, &second].into_iter().for_each(|path| settings.save(path).unwrap());
        assert_eq!(fs::read_to_string(first).unwrap(), "kinds.bull.sprite = './bull.png'\n");
        assert!(fs::read_to_string(second).unwrap().contains("sprite = \"../bull.png\""));
    }

    #[test]
    fn a_level_is_named_relative_to_the_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("scenes")).unwrap();
        for (level, file, expected) in
            [("my room.map", "scenes/a.toml", "../my room.map"), ("keep", "b.toml", "./keep")]
        {
            let (level, file) = (folder.path().join(level), folder.path().join(file));
            fs::write(&level, "..").unwrap();
            Settings { level: level.to_str().unwrap().into(), ..Settings::default() }.save(&file).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), format!("level = \"{expected}\"\n"));
            assert!(same_file::is_same_file(SettingsFile::load(&file).unwrap().settings.level, level).unwrap());
        }
    }

    #[test]
    fn a_file_that_is_not_valid_settings_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("Cargo.toml");
        for text in ["[package]\nname = 'mine'", "Dear diary", "idle.wait = 'long'"] {
            fs::write(&path, text).unwrap();
            assert!(Settings::default().save(&path).unwrap_err().to_string().contains("left alone"));
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    #[test]
    fn a_file_that_is_not_utf_8_is_never_written_back() {
        let folder = tempfile::tempdir().unwrap();
        let (path, cyrillic) = (folder.path().join("a.toml"), b"seed = 1\n# \xE2\xEE\xEB\xEA\n");
        fs::write(&path, cyrillic).unwrap();
        let error = Settings::default().save(&path).unwrap_err().to_string();
        assert!(error.contains("left alone") && error.contains("line 2: is not valid UTF-8"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), cyrillic);
    }

    #[test]
    fn settings_that_would_not_read_back_are_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        let huge = Settings { wall_layers: vec!["x".repeat(SIZE_LIMIT as usize)], ..Settings::default() };
        assert!(huge.save(&path).unwrap_err().to_string().contains("4 MiB"));
        let mut unarmed = Settings::default();
        unarmed.loadouts.values_mut().for_each(|loadout| loadout.weapon = None);
        assert!(unarmed.save(&path).unwrap_err().to_string().contains("removal"));
        assert!(!path.exists());
    }
}
