//! Writes settings as TOML, changing as little of an existing file as it can.

use std::path::Path;

use serde_json::{Map, Value};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::{SIZE_LIMIT, tree::difference};
use crate::{
    ai::files::{InputError, MIB, TextFile, read_limited},
    platform::disk,
};

const MOST_PASSES: usize = 16;

pub(crate) fn too_large(path: &Path) -> InputError {
    InputError::new(path.display(), format!("would be larger than the limit of {} MiB", SIZE_LIMIT / MIB))
}

/// Makes the file at `path` `read` back as a tree, or leaves it alone and says why not. `wanted` gives that tree from
/// the file's old text. `blanks` has, for any list of tables, the values that a new entry need not spell out.
pub(crate) fn save_tree(
    path: &Path,
    wanted: impl FnOnce(&str) -> Result<Value, InputError>,
    read: impl Fn(&str) -> Result<Value, InputError>,
    blanks: &Value,
) -> Result<(), InputError> {
    let refuse = |cause: String| InputError::new(path.display(), cause);
    let bytes = if disk::exists(path) { read_limited(path, SIZE_LIMIT)? } else { Vec::new() };
    let TextFile { text: old_text, warning } = TextFile::decode(path, &bytes);
    if let Some(warning) = warning {
        return Err(refuse(format!("was left alone, as saving could garble it ({warning})")));
    }
    let invalid = |error| refuse(format!("is not valid settings, so it was left alone ({error})"));
    let (wanted, mut meaning) = (wanted(&old_text).map_err(invalid)?, read(&old_text).map_err(invalid)?);
    let mut document: DocumentMut = old_text.parse().map_err(|error| refuse(format!("{error}")))?;
    let mut preamble = String::new();
    if document.is_empty() && !old_text.is_empty() {
        // The comments of a file with no keys would otherwise end up below the new ones.
        (preamble, document) = (format!("{}\n", old_text.trim_end()), DocumentMut::new());
    }
    // A new entry, such as a kind, begins as a bare header with defaults of its own, so those are never spelt out.
    if let Some(added) = difference(&tables_of(&meaning), &tables_of(&wanted)) {
        apply(document.as_table_mut(), &new_tables(&added, &meaning), &meaning, blanks);
        meaning = read(&document.to_string()).unwrap_or(meaning);
    }
    // A change to a kind reaches those that are `like` it, which the next pass puts back.
    for _ in 0..MOST_PASSES {
        let Some(changes) = difference(&meaning, &wanted) else { break };
        apply(document.as_table_mut(), &changes, &meaning, blanks);
        match read(&document.to_string()) {
            Ok(now) if now != meaning => meaning = now,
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
        return Err(too_large(path));
    }
    // TOML has no way to unset a key that the defaults set.
    if let Some(lost) = difference(&read(&text).map_err(|error| refuse(error.to_string()))?, &wanted) {
        return Err(refuse(format!("cannot hold the removal of a built-in value: {lost}")));
    }
    disk::write_atomically(path, text.as_bytes()).map_err(|error| refuse(format!("cannot be written: {error}")))
}

/// The tables that a patch of tables adds, and those round them.
fn new_tables(patch: &Value, old: &Value) -> Value {
    let tables = patch.as_object().into_iter().flatten().filter(|(_, value)| value.is_object());
    let tables = tables.map(|(key, table)| (key.clone(), new_tables(table, &old[key])));
    tables.filter(|(key, table)| old[key].is_null() || *table != Value::from(Map::new())).collect::<Map<_, _>>().into()
}

/// The tree with nothing in it but its tables.
fn tables_of(tree: &Value) -> Value {
    let tables = tree.as_object().into_iter().flatten().filter(|(_, value)| value.is_object());
    tables.map(|(key, table)| (key.clone(), tables_of(table))).collect::<Map<_, _>>().into()
}

/// Applies a merge patch to a table that now means `old`.
fn apply(table: &mut dyn TableLike, patch: &Value, old: &Value, blanks: &Value) {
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
                    apply(inner, change, &old[key], blanks);
                }
            }
            (Value::Array(entries), Some(Item::ArrayOfTables(tables))) => {
                update_list(tables, entries, &old[key], &blanks[key])
            }
            (Value::Array(entries), None) if entries.first().is_some_and(Value::is_object) => {
                let mut tables = ArrayOfTables::new();
                update_list(&mut tables, entries, &Value::Null, &blanks[key]);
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

/// For a list of tables.
fn update_list(tables: &mut ArrayOfTables, entries: &[Value], old: &Value, blank: &Value) {
    while tables.len() > entries.len() {
        tables.remove(tables.len() - 1);
    }
    for (index, entry) in entries.iter().enumerate() {
        if index == tables.len() {
            tables.push(Table::new());
        }
        let before = old.get(index).unwrap_or(blank);
        if let Some((table, patch)) = tables.get_mut(index).zip(difference(before, entry)) {
            apply(table, &patch, before, &Value::Null);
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
