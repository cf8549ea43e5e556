//! `like`, and characters that only look like TOML's, in the game's settings.

use super::{Settings, SettingsFile};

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

#[test]
fn a_lookalike_is_named_only_when_it_is_the_cause() {
    let message = |text| SettingsFile::parse(text, None).err().map(|error| error.to_string()).unwrap_or_default();
    for (text, cause) in [
        ("# a\nseed\u{a0}= 1", "line 2: not valid TOML: column 5 has a no-break space (U+00A0)"),
        ("seed =\u{a0}1", "no-break space"),
        ("\u{a0}\u{a0}seed = 1", "no-break space"),
        ("level = “moor”", "curly quote (U+201C); type \""),
        ("seed = 1\u{200b}", "invisible"),
    ] {
        assert!(message(text).contains(cause), "{}", message(text));
    }
    assert!(!message("seed = = 1 #\u{a0}").contains("space"));
    assert_eq!(message("weapons.nova.title = 'A\u{a0}“B”'"), "");
}
