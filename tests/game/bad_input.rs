//! Settings as people save them, and as they get them wrong.

use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::*;

const SAMPLE: &str = include_str!("../samples/settings-v1.toml");

#[test]
fn each_fault_is_named_with_its_file_line_and_key() {
    let cases: [(&str, &[&str]); 29] = [
        ("[[change]]\ntime = 3", &["line 2", "needs an `at`"]),
        ("[[change]]\nat = [90000, 50]", &["line 3", "change.at", "outside"]),
        ("[terrain.mud]\nspeed = 0", &["line 3", "terrain.mud.speed", "from 0.05 to 1"]),
        ("kinds.bat.doors = 'kick'", &["line 2", "kinds.bat.doors", "stop, open, batter"]),
        ("[[place]]\nkind = 'bat'\ncount = 3\n[[place]]\nkind = 'bat'\nid = 3", &["line 7", "place.id", "at least 4"]),
        ("[[expect]]\nkind = 'bat'\nwithin = 3\nnever = true", &["line 5", "expect.never", "keep one"]),
        ("[kinds.bat.idle]\nnap = 1", &["line 3", "kinds.bat.idle.nap", "wait, look_around, short_patrol"]),
        ("[[place]]\nkind = 'bat'\ngo_to = [50, 50]", &["line 4", "place.go_to", "inside a wall"]),
        ("[[place]]\nkind = 'bat'\ngo_to = [1, 1]\nbeat = [[2, 2]]", &["line 5", "place.beat", "one order"]),
        ("level = 'Moor'", &["line 2", "`level`", "keep, moor, crypt, generated"]),
        ("[idle]\nlook_arond = 1", &["line 3", "idle.look_arond", "did you mean `look_around`"]),
        ("[idle]\nwait = nan", &["line 3", "idle.wait", "finite"]),
        ("[player]\nspeed = -inf", &["line 3", "player.speed", "finite"]),
        ("[idle]\nwait = 3e38\nlook_around = 3e38", &["line 4", "idle.look_around", "add up"]),
        ("[kinds.hound]\n\nradius = -5", &["line 4", "kinds.hound.radius", "from 1 to 500 cm"]),
        ("kinds.probe.pursuit = 'teleport'", &["line 2", "kinds.probe.pursuit", "intercept_exact"]),
        ("[kinds.'a,b']", &["line 2", "letters, digits and underscores"]),
        ("[kinds.player]", &["line 2", "kinds.player"]),
        ("[[place]]\nkind = 'bat'\n[[place]]\nkind = 'hund'", &["line 5", "place.kind", "did you mean `hound`"]),
        ("[[place]]\ncount = 2", &["line 2", "needs a `kind`"]),
        ("[[place]]\nkind = 'bat'\nat = [50, 50]", &["line 4", "place.at", "inside a wall"]),
        ("[place]\nkind = 'bat'", &["line 2", "double brackets"]),
        ("[player]\nat = [-50, 50]", &["line 3", "player.at", "outside"]),
        ("[player]\nroute = [\n[1, 2, 3]]", &["line 4", "player.route", "[x, y]"]),
        ("[player]\narmed = 'no'", &["line 3", "true or false"]),
        ("version = 3\nfuture = 1", &["line 2", "version", "update the game"]),
        ("seed = 4294967296", &["line 2", "seed", "4294967295"]),
        ("seed = 1\nseed = 2", &["line 3", "duplicate"]),
        ("[idle\nwait = 1", &["line 2", "not valid TOML"]),
    ];
    let folder = Folder::new();
    for (text, words) in cases {
        folder.write("bad.toml", format!("# a comment\n{text}\n"));
        folder.assert_refused("sim --settings bad.toml", &[&["bad.toml"], words].concat());
    }
}

#[test]
fn a_broken_or_missing_map_exits_with_2() {
    let folder = Folder::new();
    folder.write("ragged.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..\n");
    folder.assert_refused("sim --level ragged.map", &["ragged.map", "line 6"]);
    folder.assert_refused("--level absent.map", &["absent.map", "cannot be read"]);
    folder.assert_refused("sim --bot route", &["player.route"]);
}

#[test]
fn a_negative_weight_is_dropped_with_a_warning() {
    let (status, _, stderr) =
        Folder::new().write("odd.toml", "idle.wait = -1").run("sim --settings odd.toml --ticks 1");
    assert_eq!(
        (status, stderr.as_str()),
        (0, "warning: odd.toml: line 1: `idle.wait` is negative, so it is never chosen\n")
    );
}

#[test]
fn nesting_that_would_exhaust_the_stack_is_refused_wherever_toml_is_read() {
    let nest = format!("{}1{}", format!("{{{}a=", "a.".repeat(70)).repeat(50), "}".repeat(50));
    let folder = Folder::new();
    folder.write("nest.toml", format!("\na={nest}")).assert_refused("sim --settings nest.toml", &["line 2", "32 deep"]);
    folder.assert_refused(&format!("sim --set idle={nest}"), &["--set", "32 deep"]);
    folder.assert_refused(&format!("sweep --seeds 1 --vary idle={nest},{{}}"), &["--vary", "32 deep"]);
}

#[test]
fn a_stray_byte_gets_a_warning_with_its_line_and_a_name_with_an_accent_still_opens() {
    let folder = Folder::new();
    let map = b"<map width='2' height='1' tilewidth='8' tileheight='8'>\n<!-- \xA9 -->\n</map>";
    folder.write("é.tmx", map).write("a.toml", b"level = '\xC3\xA9.tmx'\n\n# 20\xB0\n");
    let (status, _, stderr) = folder.run("inspect --settings a.toml");
    let warnings = ["é.tmx: line 2: is not valid UTF-8", "a.toml: line 3: is not valid UTF-8"];
    assert!(status == 0 && warnings.iter().all(|warning| stderr.contains(warning)), "{stderr}");
}

#[test]
fn however_it_was_saved_a_file_reads_like_the_clean_one() {
    let folder = Folder::new();
    let checksum_of = |name: &str, bytes: Vec<u8>| {
        folder.write(name, bytes);
        let mut game = TestGame { app: Scenario::load(folder.path(name)).unwrap().into_app() };
        game.run_seconds(0.5);
        assert_eq!(game.status().enemies, 3);
        game.checksum()
    };
    let clean = checksum_of("clean.toml", SAMPLE.into());
    let notepad = format!("\u{FEFF}{}", SAMPLE.replace('\n', "\r\n"));
    assert_eq!(checksum_of("my files/réglages 1.toml", notepad.clone().into()), clean);
    assert_eq!(checksum_of("wide.toml", notepad.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    assert_eq!(checksum_of("decimal.toml", SAMPLE.replace("speed = 300", "speed = 300.0").into()), clean);
}

#[test]
fn limits_hold_just_below_and_refuse_just_above() {
    let folder = Folder::new();
    let padded = |size: usize| "#".repeat(size - 1) + "\n";
    folder.write("full.toml", padded(4 << 20)).json("sim --settings full.toml --ticks 0");
    folder.write("over.toml", padded((4 << 20) + 1)).assert_refused("sim --settings over.toml", &["4 MiB"]);

    folder.write("full.map", ".".repeat(2048)).json("inspect --level full.map");
    folder.write("over.map", ".".repeat(2049)).assert_refused("inspect --level over.map", &["2048"]);

    let horde = |last: u32| {
        format!("{HARMLESS}[[place]]\nkind = 'bat'\ncount = 100000\n[[place]]\nkind = 'bat'\ncount = {last}")
    };
    assert_eq!(
        folder.write("full.toml", horde(100_000)).json("sim --settings full.toml --ticks 2")["enemies"],
        200_000
    );
    folder.write("over.toml", horde(100_001)).assert_refused("sim --settings over.toml", &["line 9", "200000"]);

    std::fs::File::create(folder.path("huge")).unwrap().set_len((64 << 20) + 1).unwrap();
    folder.assert_refused("replay huge", &["64 MiB"]);
    folder.assert_refused("inspect --level huge", &["64 MiB"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..default() })]

    #[test]
    fn mangled_settings_open_or_are_refused_with_a_line(at in 0..SAMPLE.len(), cut in 0..6_usize, noise in "[-=\\[\\]{}.,'\"\n0-9a-z]{0,3}") {
        let text = format!("{}{noise}{}", &SAMPLE[..at], &SAMPLE[(at + cut).min(SAMPLE.len())..]);
        if let Err(error) = Scenario::on_grid(open_floor(81, 59), &text) {
            prop_assert!(error.to_string().starts_with("settings: line "), "{error}");
        }
    }
}
