//! Telling the user how a map's walls were found, and which flags would find others.

use std::collections::BTreeMap;

use super::{
    Labels, Map,
    cells::Cells,
    roles::{Role, Roles},
    walls::{WallRule, has_class, has_property, is_called},
};
use crate::ai::{
    files::{excerpt, quoted},
    level::{
        WallChoice,
        values::{is_false, is_true, listed},
    },
    world::CellKind,
};

/// Parts of the words that people use for what blocks. A property with one of the first `BLOCKING` says that it does.
const HINTS: [&str; 13] =
    ["wall", "colli", "block", "solid", "obsta", "barri", "bound", "border", "pass", "walk", "fence", "cliff", "rock"];
const BLOCKING: usize = 6;
/// How many layers, classes or properties a message lists, and how many are weighed for it.
const MAX_LISTED: usize = 8;
const MAX_WEIGHED: usize = 4096;

/// Warnings about flags that match nothing. A misspelt layer, or nothing at all to go on, is an error.
pub(super) fn check_choice(map: &Map, choice: WallChoice, roles: &Roles) -> Result<Vec<String>, String> {
    if let Some(unknown) = choice.layers.iter().find(|name| !map.layers.iter().any(|layer| is_called(layer, name))) {
        return Err(format!("--wall-layer `{}` matches no layer; {}", excerpt(unknown), list_layers(map)));
    }
    let layers: Vec<Labels> = map.layers.iter().map(|layer| layer.labels.without_name()).collect();
    let is_used = |test: &dyn Fn(&Labels) -> bool| layers.iter().any(test) || map.labels_in_use().any(test);
    let classes = choice.classes.iter().filter(|class| !is_used(&|labels| has_class(labels, class)));
    let properties = choice.properties.iter().filter(|test| !is_used(&|labels| has_property(labels, test)));
    let unused = classes.map(|class| ("--wall-class", class)).chain(properties.map(|test| ("--wall-property", test)));
    let unused: Vec<String> =
        unused.map(|(flag, value)| format!("{flag} `{}` matches nothing", excerpt(value))).collect();
    match unused.first() {
        Some(first) if unused.len() == choice.flags().count() => Err(format!("{first}; {}", likely_flags(map, roles))),
        _ => Ok(unused),
    }
}

/// A warning if the walls were guessed or there are none, and an error if there is nothing else.
pub(super) fn judge_walls(map: &Map, cells: &Cells, roles: &Roles) -> Result<Option<String>, String> {
    let source = |(layer, because): &(String, &str)| format!("`{}` (by {because})", excerpt(layer));
    let sources = listed(cells.wall_sources.iter().map(source).collect(), MAX_LISTED);
    let advised = |finding: String| format!("{finding}; {}", likely_flags(map, roles));
    Ok(match roles.walls {
        _ if cells.grid.floor_cells().next().is_none() => {
            let from = if sources.is_empty() { String::new() } else { format!(", from {sources}") };
            return Err(advised(format!("there is no floor, because every cell is a wall{from}")));
        }
        WallRule::Guess if !sources.is_empty() => Some(format!("the walls are a guess, from {sources}")),
        WallRule::Guess => Some(
            "nothing marks a wall: no layer is called `walls` or has `collision` in its name, nothing is `solid`, and \
             no tile has collision shapes"
                .to_owned(),
        ),
        _ if cells.grid.count(CellKind::Wall) == 0 && !cells.grid.has_barriers() => {
            Some("what is marked as wall covers no cell".to_owned())
        }
        WallRule::Usual => return Ok(doubt_walls(map, cells, roles)),
        WallRule::Chosen(_) => None,
    }
    .map(advised))
}

/// A warning if the tiles' own properties tell of other walls than the usual rules found.
fn doubt_walls(map: &Map, cells: &Cells, roles: &Roles) -> Option<String> {
    // How many tiles each property calls blocking, and how many on a wall layer it calls open.
    let (mut blocking, mut open) = (BTreeMap::<&str, u32>::new(), BTreeMap::<&str, u32>::new());
    for layer in &map.layers {
        let (is_walls, mut counts) = (roles.walls.takes_layer(layer).is_some(), BTreeMap::new());
        layer.painted().for_each(|tile| counts.entry(tile.number).or_insert((tile.labels(), 0)).1 += 1);
        for (labels, count) in counts.into_values() {
            for (name, value) in
                labels.properties.iter().take(32).filter(|(name, _)| has_hint(name, &HINTS[..BLOCKING]))
            {
                let tally = match is_walls {
                    true if is_false(value) => &mut open,
                    false if is_true(value) && roles.walls.takes(labels, false).is_none() => &mut blocking,
                    _ => continue,
                };
                *tally.entry(name).or_default() += count;
            }
        }
    }
    let most = |tally: BTreeMap<&str, u32>| {
        tally.into_iter().max_by_key(|(_, count)| *count).map(|(name, count)| (quoted(name), count))
    };
    let walls = cells.grid.count(CellKind::Wall);
    let missed = most(blocking).filter(|(_, count)| *count > walls).map(|(name, count)| {
        format!("{count} tiles have {name}, but the walls take only {walls} of the cells; to take those, try --wall-property {name}")
    });
    missed.or(most(open).map(|(name, count)| {
        format!("{count} tiles on the wall layer have a false {name}, and are wall all the same; to go by that, try --wall-property {name}")
    }))
}

fn has_hint(word: &str, hints: &[&str]) -> bool {
    hints.iter().any(|hint| word.to_lowercase().contains(hint))
}

fn list_layers(map: &Map) -> String {
    let paths = map.layers.iter().map(|layer| layer.path()).filter(|path| !path.is_empty());
    match listed(paths.map(|path| format!("`{}`", excerpt(&path))).collect(), 40) {
        names if names.is_empty() => "the map has no named layers".into(),
        names => format!("the layers are {names}"),
    }
}

/// The map's layers, classes and properties, the likeliest first, each with the flag that makes it wall.
fn likely_flags(map: &Map, roles: &Roles) -> String {
    let [mut layers, mut classes, mut properties] = [(); 3].map(|()| Tally::default());
    let filled = || map.layers.iter().filter(|layer| !layer.objects.is_empty() || layer.painted().next().is_some());
    for layer in filled() {
        layers.add(&layer.labels.name);
    }
    let of_layers: Vec<Labels> = filled().map(|layer| layer.labels.without_name()).collect();
    for labels in map.labels_in_use().chain(&of_layers) {
        let is_marker = |word: &&str| matches!(roles.named(word), Some(Role::Start | Role::Enemy(_)));
        labels.words().filter(|word| !is_marker(word)).for_each(|word| classes.add(word));
        for (name, value) in
            labels.properties.iter().take(32).filter(|(_, value)| !is_false(value) && value.len() <= 24)
        {
            properties.add(&if is_true(value) || value.is_empty() {
                name.to_owned()
            } else {
                format!("{name}={value}")
            });
        }
    }
    let values = || map.layers.iter().flat_map(|layer| layer.painted()).filter(|tile| tile.set.is_legend);
    if values().next().is_some() && values().all(|tile| roles.of_tile(tile.labels(), true).is_some()) {
        // Only the floor is painted.
        classes.add("0");
    }
    let lists = [("--wall-layer", layers), ("--wall-class", classes), ("--wall-property", properties)];
    let lists: Vec<String> =
        lists.into_iter().map(|(flag, tally)| tally.as_flags(flag)).filter(|list| !list.is_empty()).collect();
    match lists[..] {
        [] => "paint some on a layer called `walls`, or name another with --wall-layer".into(),
        _ => format!("to choose the walls, try {}", lists.join("; or ")),
    }
}

/// How often each word is used.
#[derive(Default)]
struct Tally(BTreeMap<String, u32>);

impl Tally {
    fn add(&mut self, word: &str) {
        if !word.is_empty() && (self.0.len() < MAX_WEIGHED || self.0.contains_key(word)) {
            *self.0.entry(word.to_owned()).or_default() += 1;
        }
    }

    fn as_flags(&self, flag: &str) -> String {
        let mut words: Vec<(&String, &u32)> = self.0.iter().collect();
        words.sort_by_cached_key(|(word, count)| {
            // A number is the name of an IntGrid's value.
            std::cmp::Reverse((has_hint(word, &HINTS), word.parse::<u32>().is_ok(), **count))
        });
        let with_flag = |(word, _): (&String, _)| format!("{flag} {}", quoted(word));
        listed(words.into_iter().map(with_flag).collect(), MAX_LISTED)
    }
}
