//! `like`: a kind starts as a copy of another. It is an instruction in a patch, and is not kept.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Fault, tree};
use crate::ai::schema::{Field, Rule};

pub(crate) const FIELD: Field = Field {
    key: "like",
    help: "It starts afresh as a copy of this kind, look and abilities included.",
    rule: Rule::EntryOf("kinds"),
};
/// The largest kind that may be copied, as JSON. A thousand copies must stay small.
const MOST_BYTES: usize = 32 * 1024;

/// `kinds` has had `patches` laid over it, and every `like` in it names an entry.
pub(crate) fn expand(kinds: &mut Value, patches: &Value) -> Result<(), Fault> {
    let base_of = |kinds: &Value, name: &str| kinds[name]["like"].as_str().map(String::from);
    for name in patches.as_object().into_iter().flat_map(|patches| patches.keys()) {
        let (mut chain, mut seen) = (vec![name.clone()], BTreeSet::new());
        while let Some(base) = chain.last().and_then(|last| base_of(kinds, last).filter(|base| base != last)) {
            if !seen.insert(base.clone()) {
                return Err(Fault::new(&["kinds", name, "like"], format!("goes round in a circle, through `{base}`")));
            }
            chain.push(base);
        }
        for name in chain.iter().rev() {
            let Some(base) = base_of(kinds, name) else {
                continue;
            };
            let mut copy = kinds[&base].clone();
            if copy.to_string().len() > MOST_BYTES {
                let cause = format!("names `{base}`, which is past the limit of {} KiB", MOST_BYTES / 1024);
                return Err(Fault::new(&["kinds", name, "like"], cause));
            }
            tree::merge(&mut copy, &patches[name]);
            tree::merge(&mut copy, &serde_json::json!({ "like": null }));
            kinds[name] = copy;
        }
    }
    Ok(())
}
