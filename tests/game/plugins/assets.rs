//! Kinds and levels through the `AssetServer`.

use std::{fs, time::Duration};

use tempfile::TempDir;

use super::host::*;

const ROOM: &str = r#"<map width="4" height="2" tilewidth="10" tileheight="10"><tileset firstgid="1" source="../tiles/stone.tsx"/>
    <layer name="ground"><data encoding="csv">1,2,1,1,1,1,1,1</data></layer>
    <objectgroup name="things"><object name="guard" x="35" y="15"/></objectgroup></map>"#;

fn tileset(solid: u32) -> String {
    format!(
        r#"<tileset name="stone" tilewidth="10" tileheight="10" tilecount="2" columns="2"><image source="stone.png" width="20" height="10"/>
        <tile id="1"><properties><property name="solid" value="{}"/></properties></tile></tileset>"#,
        solid == 1
    )
}

struct Files(TempDir, Host);

impl Files {
    fn with(kinds: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        ["maps", "tiles"].iter().for_each(|name| fs::create_dir(folder.path().join(name)).unwrap());
        fs::write(folder.path().join("kinds.toml"), kinds).unwrap();
        fs::write(folder.path().join("maps/room.tmx"), ROOM).unwrap();
        fs::write(folder.path().join("tiles/stone.tsx"), tileset(1)).unwrap();
        let server = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
        let files = AiAssetPlugin::default().with_kinds("kinds.toml").with_level(LevelFile::new("maps/room.tmx"));
        let mut host = Host::with(
            (TaskPoolPlugin::default(), server, files, PursuitPlugin, listen::<LevelLoaded>),
            open_floor(1, 1),
        );
        host.app.finish();
        let mut files = Self(folder, host);
        files.wait(|host| host.world().resource::<AiAssets>().is_ready() || error(host).is_some());
        files
    }

    /// Files are read on another thread.
    #[track_caller]
    fn wait(&mut self, mut is_done: impl FnMut(&mut Host) -> bool) {
        self.1.seconds_until(600.0, |host| {
            std::thread::sleep(Duration::from_millis(1));
            is_done(host)
        });
    }

    fn save(&mut self, name: &'static str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
        self.1.world().resource::<AssetServer>().reload(name);
    }
}

fn error(host: &mut Host) -> Option<String> {
    host.world().resource::<AiAssets>().error().map(ToString::to_string)
}

fn kind(host: &mut Host, name: &str) -> Kind {
    host.world().resource_mut::<Kinds>().get_mut(name).unwrap().clone()
}

#[test]
fn a_map_places_a_kind_from_the_file_and_follows_its_tileset() {
    let mut files =
        Files::with("[kinds.guard]\nlike = 'wolf'\nnotice_seconds = 2\nother.bounty = 7\n[senses]\nsearch_seconds = 9");
    let (host, scale) = (&mut files.1, GridScale::default());
    let (guard, wolf) = (kind(host, "guard"), kind(host, "wolf"));
    assert_eq!(
        (guard.speed, guard.pack, guard.notice_seconds, &guard.other["bounty"]),
        (wolf.speed, wolf.pack, 2.0, &7.into())
    );
    assert_eq!(host.world().resource::<SenseSettings>().search_seconds, 9.0);
    let [load] = &host.heard::<LevelLoaded>()[..] else { panic!("it loads once") };
    let placed = host.command(|commands| load.level.spawn(commands, &scale));
    assert_eq!((placed.len(), load.is_reload, load.level.warnings()), (1, false, &[][..]));

    let is_walled = |host: &mut Host| host.world().resource::<Grid>().is_wall(IVec2::new(1, 1));
    assert!(is_walled(host));
    files.save("tiles/stone.tsx", &tileset(0));
    files.wait(|host| !is_walled(host));
    assert!(files.1.heard::<LevelLoaded>()[0].is_reload && files.1.world().get::<Enemy>(placed[0]).is_some());
}

#[test]
fn living_enemies_follow_the_file_and_a_bad_save_changes_nothing() {
    let mut files = Files::with("kinds.guard.radius = 22\nkinds.hound.speed = 1");
    let guard = files.1.enemy("guard", at(250.0, 50.0));
    files.save("kinds.toml", "kinds.guard.radius = 35");
    files.wait(|host| host.get::<Body>(guard).radius == 35.0);
    assert_eq!(kind(&mut files.1, "hound"), Kinds::default().get_mut("hound").unwrap().clone());
    files.save("kinds.toml", "kinds.guard.radius = -1");
    files.wait(|host| error(host).is_some());
    assert_eq!(kind(&mut files.1, "guard").radius, 35.0);
}

#[test]
fn a_fault_in_a_file_of_kinds_is_told_as_in_the_games_settings() {
    for (text, told) in [
        ("[kinds.guard]\nspeed = nan", "kinds.toml: line 2: `kinds.guard.speed` must be a finite number"),
        (
            "[kinds.guard.abilities.jab]\n\nwindupp = 2",
            "line 3: `kinds.guard.abilities.jab.windupp` is an unknown key; did you mean `windup`?",
        ),
        ("kinds.guard.like = 'wolff'", "did you mean `wolf`?"),
        ("kinds.guard.pursuit = 'sneak'", "must be one of"),
        ("kinds.guard.other = 3", "must be a table"),
        ("kinds = 3", "`kinds` must be a table"),
        ("[kinds.guard\n", "line 1: not valid TOML"),
    ] {
        let message = error(&mut Files::with(text).1).unwrap_or_default();
        assert!(message.contains(told), "{message}");
    }
}

#[test]
fn a_file_saved_by_notepad_reads_like_a_clean_one() {
    let bytes: Vec<u8> = "\u{FEFF}[kinds.guard]\r\nspeed = 123\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(kind(&mut Files::with(bytes).1, "guard").speed, 123.0);
}

#[test]
fn a_missing_level_is_an_error_that_names_it() {
    let mut files = Files::with("");
    files.1.world().resource_mut::<AiAssets>().load_level(LevelFile::new("maps/attic.tmx"));
    files.wait(|host| error(host).is_some_and(|message| message.contains("attic.tmx: cannot be read")));
}
