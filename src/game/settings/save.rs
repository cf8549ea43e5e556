//! Writes settings as TOML, changing as little of an existing file as it can.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use serde_json::{Map, Value};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::{
    Expect, Place, Settings, SettingsFile,
    file::SIZE_LIMIT,
    tree::{self, difference, drop_nulls},
};
use crate::{
    ai::{
        files::{InputError, MIB, TextFile, read_limited},
        level::{is_built_in, split_level_name},
    },
    platform::disk,
};

const MOST_PASSES: usize = 16;

impl Settings {
    /// Makes the file at `path` read back as these settings, or leaves it alone and says why not.
    pub(crate) fn save(&self, path: &Path) -> Result<(), InputError> {
        let refuse = |cause: String| InputError::new(path.display(), cause);
        let too_large = || refuse(format!("would be larger than the limit of {} MiB", SIZE_LIMIT / MIB));
        // Enemies share a beat in memory, but a file spells it out for each.
        if self.place.iter().map(|place| ("[0,0]".len() * place.beat.len()) as u64).sum::<u64>() > SIZE_LIMIT {
            return Err(too_large());
        }
        let bytes = if disk::exists(path) { read_limited(path, SIZE_LIMIT)? } else { Vec::new() };
        let TextFile { text: old_text, warning } = TextFile::decode(path, &bytes);
        if let Some(warning) = warning {
            return Err(refuse(format!("was left alone, as saving could garble it ({warning})")));
        }
        let old = SettingsFile::parse(&old_text, Some(path))
            .map_err(|error| refuse(format!("is not valid settings, so it was left alone ({error})")))?
            .settings;
        let mut document: DocumentMut = old_text.parse().map_err(|error| refuse(format!("{error}")))?;
        let mut preamble = String::new();
        if document.is_empty() && !old_text.is_empty() {
            // The comments of a file with no keys would otherwise end up below the new ones.
            (preamble, document) = (format!("{}\n", old_text.trim_end()), DocumentMut::new());
        }

        // Paths go in as the file has them, or else from its folder.
        let own = SettingsFile::parse(&old_text, None)?.settings;
        let level =
            if is_same_level(&old.level, &self.level) { own.level.clone() } else { path_from(path, &self.level) };
        let mut wanted = Self { level, ..self.clone() };
        wanted.rename_pictures(|picture| {
            let mut known = old.pictures().zip(own.pictures());
            let spelling = known.find(|((_, joined), _)| joined == Path::new(picture)).map(|(_, (_, own))| own);
            spelling.map_or_else(|| path_from(path, picture), |own| own.to_string_lossy().into_owned())
        });
        // A change to a kind reaches those that are `like` it, which the next pass puts back.
        let mut meaning = own;
        for _ in 0..MOST_PASSES {
            update_document(&mut document, &meaning, &wanted);
            match SettingsFile::parse(&document.to_string(), None).map(|file| file.settings) {
                Ok(now) if now != wanted && now != meaning => meaning = now,
                _ => break,
            }
        }
        let mut text = preamble + &document.to_string();
        if old_text.is_empty() {
            text = text.trim_start().into();
        } else if bytes.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }

        if text.len() as u64 > SIZE_LIMIT {
            return Err(too_large());
        }
        // TOML has no way to unset a key that the defaults set.
        let read_back = SettingsFile::parse(&text, None).map_err(|error| refuse(error.to_string()))?.settings;
        if let Some(lost) = difference(&read_back.to_tree(), &wanted.to_tree()) {
            return Err(refuse(format!("cannot hold the removal of a built-in value: {lost}")));
        }
        disk::write_atomically(path, text.as_bytes()).map_err(|error| refuse(format!("cannot be written: {error}")))
    }
}

/// Only what differs from the file's present meaning is touched, so defaults are never spelt out.
fn update_document(document: &mut DocumentMut, old: &Settings, new: &Settings) {
    let (old_tree, new_tree) = (old.to_tree(), new.to_tree());
    // A new entry, such as a kind, begins as a bare header with defaults of its own.
    let with_headers = old.patched(&tables_of(&new_tree)).map_or_else(|_| old_tree.clone(), |old| old.to_tree());
    if let Some(added) = difference(&old_tree, &with_headers) {
        apply(document.as_table_mut(), &tables_of(&added), &old_tree);
    }
    if let Some(changes) = difference(&with_headers, &new_tree) {
        apply(document.as_table_mut(), &changes, &with_headers);
    }
}

/// The tree with nothing in it but its tables.
fn tables_of(tree: &Value) -> Value {
    let tables = tree.as_object().into_iter().flatten().filter(|(_, value)| value.is_object());
    tables.map(|(key, table)| (key.clone(), tables_of(table))).collect::<Map<_, _>>().into()
}

/// Applies a merge patch to a table that now means `old`.
fn apply(table: &mut dyn TableLike, patch: &Value, old: &Value) {
    for (key, change) in patch.as_object().into_iter().flatten() {
        match (change, table.get_mut(key)) {
            (Value::Null, _) => drop(table.remove(key)),
            (Value::Object(keys), existing) => {
                if existing.is_none() {
                    let mut header = Table::new();
                    header.set_implicit(!keys.is_empty());
                    header.set_dotted(table.is_dotted() && !keys.is_empty());
                    table.insert(key, Item::Table(header));
                }
                if let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) {
                    apply(inner, change, &old[key]);
                }
            }
            (Value::Array(entries), Some(Item::ArrayOfTables(tables))) => update_list(key, tables, entries, &old[key]),
            (Value::Array(entries), None) if entries.first().is_some_and(Value::is_object) => {
                let mut tables = ArrayOfTables::new();
                update_list(key, &mut tables, entries, &Value::Null);
                table.insert(key, Item::ArrayOfTables(tables));
            }
            (_, Some(Item::Value(value))) => {
                let comments = value.decor().clone();
                *value = to_toml(change);
                *value.decor_mut() = comments;
            }
            _ => drop(table.insert(key, Item::Value(to_toml(change)))),
        }
    }
}

/// For a list of tables. A new entry of `[[place]]` or `[[expect]]` leaves out its defaults.
fn update_list(key: &str, tables: &mut ArrayOfTables, entries: &[Value], old: &Value) {
    let mut blank = match key {
        "place" => tree::of(&Place::default()),
        "expect" => tree::of(&Expect::default()),
        _ => Map::new().into(),
    };
    drop_nulls(&mut blank);
    while tables.len() > entries.len() {
        tables.remove(tables.len() - 1);
    }
    for (index, entry) in entries.iter().enumerate() {
        if index == tables.len() {
            tables.push(Table::new());
        }
        let before = old.get(index).unwrap_or(&blank);
        if let Some((table, patch)) = tables.get_mut(index).zip(difference(before, entry)) {
            apply(table, &patch, before);
        }
    }
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            whole if whole.fract() == 0.0 && whole.abs() <= u32::MAX.into() => (whole as i64).into(),
            decimal => decimal.into(),
        },
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(table) => table.iter().map(|(key, value)| (key, to_toml(value))).collect::<InlineTable>().into(),
        text => text.as_str().unwrap_or_default().into(),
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
    use serde_json::json;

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
