//! A folder of `src/` imports only from those below it.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Each folder's modules, from the top down.
const LAYERS: [(&str, &str); 3] = [
    ("", "cli game ai platform"),
    ("game", "browser window lab view race watched_game replay settings rules"),
    (
        "ai",
        "api lab overlay watchdogs assets level settings decisions perception locomotion nav world sim files schema math",
    ),
];

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Every path from `crate` or `super` in the code of `module`, with braces multiplied out. Comments and tests may
/// name anything.
fn paths_in(module: &[&str], source: &str) -> Vec<Vec<String>> {
    let code = source.lines().take_while(|&line| line != "mod tests {").filter_map(|line| line.split("//").next());
    let code = code.collect::<Vec<_>>().join(" ").replace("::", ":");
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut paths, mut path, mut open) = (Vec::new(), Vec::<String>::new(), Vec::new());
    for piece in code.split_inclusive(|letter| !is_word(letter)) {
        match piece.trim_end_matches(|letter| !is_word(letter)) {
            "super" if path.is_empty() => path = module[..module.len() - 1].iter().map(|&it| it.into()).collect(),
            "super" => _ = path.pop(),
            word if word == "crate" || !(word.is_empty() || path.is_empty()) => path.push(word.into()),
            _ => {}
        }
        match piece.chars().last() {
            Some(':') => continue,
            Some('{') if !path.is_empty() => open.push(path.clone()),
            Some('}') => _ = open.pop(),
            _ => {}
        }
        paths.push(std::mem::replace(&mut path, open.last().cloned().unwrap_or_default()));
    }
    paths
}

/// The first layer that `source` reaches up to.
fn upward_import(file: &str, source: &str) -> Option<String> {
    let module: Vec<&str> =
        ["crate"].into_iter().chain(file.trim_end_matches(".rs").split('/')).filter(|&name| name != "mod").collect();
    paths_in(&module, source).into_iter().find_map(|path| {
        let fork = module.iter().zip(&path).position(|(own, other)| own != other)?;
        let (_, order) = LAYERS.iter().find(|(folder, _)| *folder == module[1..fork].join("/"))?;
        let rank = |name: &str| order.split(' ').position(|layer| layer == name);
        // A name that is no layer is a re-export from the top.
        (rank(&path[fork]) < rank(module[fork]) || rank(module[fork]).is_none()).then(|| path[1..=fork].join("::"))
    })
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in rust_files(&root).into_iter().filter(|path| path.parent() != Some(&root)) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        assert_eq!(upward_import(&file, &fs::read_to_string(path).unwrap()), None, "in {file}");
    }
}

#[test]
fn an_upward_import_is_noticed_however_it_is_spelt() {
    let found = |source| upward_import("ai/nav/route.rs", source);
    assert_eq!(found("use crate::ai::{sim::{A, B}, world::Grid}; // crate::game\npub(crate) fn f() {}"), None);
    assert_eq!(found("use crate::{ai::{sim::{A, B}, locomotion::Body}};").as_deref(), Some("ai::locomotion"));
    assert_eq!(found("fn f(_: super::super::decisions::Brain) {}").as_deref(), Some("ai::decisions"));
    assert_eq!(found("use crate::Scenario;").as_deref(), Some("Scenario"));
}
