//! The user's replays and levels, listed from the data folder, and any file that is dropped on the title screen.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;

use super::{
    menu::{Order, button},
    pages::Page,
    widget::{Widget, centred_text},
};
use crate::{
    game::{
        replay::ReplayStore,
        settings::SettingsFile,
        view::{
            PageRequest, Platform, Screen, Toast,
            control::report,
            palette::MUTED,
            play::{start_run, watch_replay},
            stored::DataFolder,
        },
    },
    platform::{disk, engine::wall_clock},
};

const SHOWN: usize = 8;
const LONGEST_LABEL: usize = 44;
const LEVELS: [&str; 7] = ["toml", "tmx", "tmj", "ldtk", "json", "map", "txt"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Listing>().add_systems(Update, open_dropped);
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
        Shelf::Replays => data
            .flat_map(|data| ReplayStore::in_folder(data).folders())
            .flat_map(|folder| disk::list(&folder))
            .collect(),
        // What a page is given lies in the working folder.
        Shelf::Levels if world.resource::<Platform>().is_browser => levels_in(Path::new("")),
        Shelf::Levels => data.flat_map(|data| levels_in(&data.join("levels"))).collect(),
    };
    if shelf == Shelf::Replays {
        files.retain(|file| has_extension(file, &["replay"]));
        files.sort_by_cached_key(|file| Reverse(changed_at(file)));
    }
    world.insert_resource(Listing(files));
}

/// A folder within it that has settings files is listed by those alone, as its maps belong to them.
fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let within = |entry: PathBuf| {
        let (settings, maps): (Vec<_>, Vec<_>) =
            disk::list(&entry).into_iter().partition(|file| has_extension(file, &["toml"]));
        if settings.is_empty() { [maps, vec![entry]].concat() } else { settings }
    };
    let files = disk::list(folder).into_iter().flat_map(within);
    files.filter(|file| disk::is_file(file) && has_extension(file, &LEVELS)).collect()
}

fn has_extension(file: &Path, any: &[&str]) -> bool {
    file.extension().is_some_and(|own| any.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn changed_at(file: &Path) -> Option<Duration> {
    disk::about(file).map(|about| about.modified)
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
    let is_browser = world.resource::<Platform>().is_browser;
    if is_browser {
        items.push(button(items.len(), "Open a file", "", Order::Ask(PageRequest::PickFile)));
    }
    let (title, note) = match shelf {
        Shelf::Replays => ("Replays", "Your last ten runs, and those that you kept with F5".into()),
        Shelf::Levels if is_browser => {
            ("Your levels", "Drop a map or a settings file here, together with any files that it names".into())
        }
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
    match changed_at(file).map(|time| wall_clock().saturating_sub(time)).unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

/// A replay is watched, and a settings file or a map is played.
pub(super) fn open_file(world: &mut World, file: &Path) {
    let opened = if has_extension(file, &["replay"]) {
        watch_replay(world, file)
    } else if has_extension(file, &["toml"]) {
        SettingsFile::load(file).map(|settings| start_run(world, settings))
    } else {
        super::title::play_on(world, Some(file.to_string_lossy().into_owned()));
        Ok(())
    };
    opened.unwrap_or_else(|error| report(world, error));
}

/// Of files that come together it opens the one that names the others: settings, or else a map.
fn open_dropped(mut commands: Commands, mut drops: EventReader<FileDragAndDrop>, screen: Res<State<Screen>>) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    let rank = |file: &PathBuf| ["replay"].iter().chain(&LEVELS).take_while(|it| !has_extension(file, &[it])).count();
    match dropped.min_by_key(rank) {
        Some(file) if *screen.get() == Screen::Title => {
            commands.queue(move |world: &mut World| open_file(world, &file))
        }
        Some(_) => _ = commands.send_event(Toast("To open a file, drop it on the title screen".into())),
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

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
