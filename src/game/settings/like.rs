//! `like`: a kind starts as a copy of another. It is an instruction in a patch, and is not kept.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Fault, tree};
use crate::ai::schema::{Field, Rule};

pub(super) const FIELD: Field = Field {
    key: "like",
    help: "It starts afresh as a copy of this kind, look and abilities included.",
    rule: Rule::EntryOf("kinds"),
};
/// The largest kind that may be copied, as JSON. A thousand copies must stay small.
const MOST_BYTES: usize = 32 * 1024;

/// `kinds` has had `patches` laid over it, and every `like` in it names an entry.
pub(super) fn expand(kinds: &mut Value, patches: &Value) -> Result<(), Fault> {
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

#[cfg(test)]
mod tests {
    use crate::game::settings::{Settings, SettingsFile};

    fn parse(text: &str) -> Result<Settings, String> {
        SettingsFile::parse(text, None).map(|file| file.settings).map_err(|error| error.to_string())
    }

    #[test]
    fn a_kind_starts_from_its_base_as_the_file_leaves_that_whatever_the_order() {
        let text = "kinds.c = { like = 'b', health = 3 }\nkinds.b = { like = 'warden', abilities.slam.radius = 9 }\n\
                    kinds.warden.speed = 7\nkinds.hound.like = 'b'";
        let kinds = parse(text).unwrap().kinds;
        let mut expected = kinds["warden"].clone();
        expected.abilities.get_mut("slam").unwrap().radius = 9.0;
        assert_eq!((expected.speed, &expected.other["sprite"]), (7.0, &"warden".into()));
        assert_eq!([&kinds["b"], &kinds["hound"]], [&expected; 2]);
        expected.health = 3.0;
        assert_eq!(kinds["c"], expected);
    }

    #[test]
    fn keys_that_serde_knows_by_a_prefix_are_read_inherited_and_written_without_it() {
        let settings = parse("kinds.a.turn_rate = 90\nkinds.b = { like = 'a', acceleration = 0.1e4 }").unwrap();
        assert_eq!((settings.kinds["b"].turn_rate, settings.kinds["b"].acceleration), (Some(90.0), Some(1000.0)));
        assert_eq!(settings.to_tree()["kinds"]["a"]["turn_rate"].as_f64(), Some(90.0));
        assert!(parse("kinds.a.'ai:turn_rate' = 90").unwrap_err().contains("unknown key"));
    }

    #[test]
    fn a_circle_and_an_unknown_base_are_refused_at_their_line() {
        let circle = parse("seed = 1\nkinds.a.like = 'b'\nkinds.b.like = 'c'\nkinds.c.like = 'b'").unwrap_err();
        assert!(circle.contains("line 2") && circle.contains("circle"), "{circle}");
        assert!(parse("kinds.a.like = 'brut'").unwrap_err().contains("did you mean `brute`"));
        assert_eq!(parse("kinds.bat.like = 'bat'"), Ok(Settings::default()));
        let huge = format!("kinds.a.faction = '{}'\nkinds.b.like = 'a'", "x".repeat(40_000));
        assert!(parse(&huge).unwrap_err().contains("32 KiB"));
    }
}
