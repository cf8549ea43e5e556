//! The user's replays and levels, listed from the data folder, and any file that is dropped on the title screen.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::prelude::*;

use super::{
    menu::{Order, button},
    pages::Page,
    widget::{Widget, centred_text},
};
use crate::{
    replay::{Replay, ReplayStore},
    settings::SettingsFile,
    view::{
        Screen,
        palette::MUTED,
        play::{report, start_run, watch_replay},
        stored::DataFolder,
    },
};

const SHOWN: usize = 8;
const LONGEST_LABEL: usize = 44;
const LEVELS: [&str; 7] = ["toml", "tmx", "tmj", "json", "ldtk", "map", "txt"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Listing>().add_systems(Update, open_dropped.run_if(in_state(Screen::Title)));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shelf {
    Replays,
    Levels,
}

/// The files of the shelf that was last opened.
#[derive(Resource, Default)]
pub(super) struct Listing(pub(super) Vec<PathBuf>);

pub(super) fn read_shelf(world: &mut World, shelf: Shelf) {
    let data = world.resource::<DataFolder>().0.iter();
    let mut files: Vec<PathBuf> = match shelf {
        Shelf::Replays => data.flat_map(|data| ReplayStore::in_folder(data).folders()).flat_map(files_in).collect(),
        Shelf::Levels => data.flat_map(|data| levels_in(&data.join("levels"))).collect(),
    };
    if shelf == Shelf::Replays {
        files.retain(|file| has_extension(file, &["replay"]));
        files.sort_by_cached_key(|file| Reverse(changed_at(file)));
    }
    world.insert_resource(Listing(files));
}

fn files_in(folder: PathBuf) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// A folder within it that has settings files is listed by those alone, as its maps belong to them.
fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let within = |entry: PathBuf| {
        let (settings, maps): (Vec<_>, Vec<_>) =
            files_in(entry.clone()).into_iter().partition(|file| has_extension(file, &["toml"]));
        if settings.is_empty() { [maps, vec![entry]].concat() } else { settings }
    };
    let files = files_in(folder.to_owned()).into_iter().flat_map(within);
    files.filter(|file| file.is_file() && has_extension(file, &LEVELS)).collect()
}

fn has_extension(file: &Path, any: &[&str]) -> bool {
    file.extension().is_some_and(|own| any.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn changed_at(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|about| about.modified()).ok()
}

/// The title, the lines above the list, and the list.
pub(super) fn list(world: &World, shelf: Shelf, skipped: usize) -> (&'static str, Vec<Widget>, Vec<Widget>) {
    let files = &world.resource::<Listing>().0;
    let entries = files.iter().enumerate().skip(skipped).take(SHOWN);
    let mut items: Vec<Widget> = entries
        .map(|(index, file)| button(index - skipped, &label_of(file), &age_of(file), Order::OpenFile(index)))
        .collect();
    if files.len() > SHOWN {
        let next = Some(skipped + SHOWN).filter(|&next| next < files.len()).unwrap_or(0);
        let place = format!("{} of {}", skipped / SHOWN + 1, files.len().div_ceil(SHOWN));
        items.push(button(items.len(), "More", &place, Order::Open(Page::Files(shelf, next))));
    }
    let folder = world.resource::<DataFolder>().0.as_ref().map_or(PathBuf::new(), |data| data.join("levels"));
    let (title, note) = match shelf {
        Shelf::Replays => ("Replays", "Your last ten runs, and those that you kept with F5".into()),
        Shelf::Levels => {
            ("Your levels", format!("Drop a map or a settings file here, or put it in {}", folder.display()))
        }
    };
    (title, vec![centred_text(note, 16.0, MUTED)], items)
}

fn label_of(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_kept = file.parent().is_some_and(|folder| folder.ends_with("kept"));
    match name.strip_suffix(".replay").and_then(|name| name.split_once("-seed-")) {
        Some((_, seed)) => format!("Seed {seed}{}", if is_kept { ", kept" } else { "" }),
        None => name.into_owned(),
    }
    .chars()
    .take(LONGEST_LABEL)
    .collect()
}

fn age_of(file: &Path) -> String {
    match changed_at(file).and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

/// A replay is watched, and a settings file or a map is played.
pub(super) fn open_file(world: &mut World, file: &Path) {
    let opened = if has_extension(file, &["replay"]) {
        Replay::load(file).map(|replay| watch_replay(world, replay))
    } else if has_extension(file, &["toml"]) {
        SettingsFile::load(file).map(|settings| start_run(world, settings))
    } else {
        super::title::play_on(world, Some(file.to_string_lossy().into_owned()));
        Ok(())
    };
    opened.unwrap_or_else(|error| report(world, error));
}

fn open_dropped(mut commands: Commands, mut drops: EventReader<FileDragAndDrop>) {
    if let Some(FileDragAndDrop::DroppedFile { path_buf, .. }) = drops.read().last().cloned() {
        commands.queue(move |world: &mut World| open_file(world, &path_buf));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_with_settings_is_listed_by_those_and_any_other_by_its_maps() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["a.TMX", "a.png", "lair/lair.tmx", "lair/lair.toml", "pack/one.ldtk", "pack/tiles.tsx"] {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), "").unwrap();
        }
        assert_eq!(
            levels_in(folder.path()),
            ["a.TMX", "lair/lair.toml", "pack/one.ldtk"].map(|it| folder.path().join(it))
        );
    }
}
