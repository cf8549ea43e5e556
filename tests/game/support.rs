//! A game on a small map, and the binary in a folder of its own.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

pub use bevy::prelude::*;
use serde_json::Value;
pub use topdown_survival::prelude::*;

/// No waves, and a player who neither hurts nor is hurt.
pub const HARMLESS: &str = "waves.enabled = false\nplayer.invulnerable = true\nplayer.armed = false\n";

pub fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub fn open_floor(width: u32, height: u32) -> Grid {
    Grid::from_fn(width, height, |_, _| false)
}

pub fn place(kind: &str, count: u32, at: Vec2, alert: bool) -> String {
    format!("[[place]]\nkind = '{kind}'\ncount = {count}\nat = {at}\nalert = {alert}\n")
}

/// An alert `probe` of the given style and speed.
pub fn hunter(style: &str, speed: f32, at: Vec2) -> String {
    format!("kinds.probe.pursuit = '{style}'\nkinds.probe.speed = {speed}\n{}", place("probe", 1, at, true))
}

pub struct TestGame {
    pub app: App,
}

impl TestGame {
    /// A harmless scene.
    pub fn new(grid: Grid, player: Vec2, settings: &str) -> Self {
        Self::with_settings(grid, &format!("{HARMLESS}player.at = {player}\n{settings}"))
    }

    pub fn with_settings(grid: Grid, settings: &str) -> Self {
        Self { app: Scenario::on_grid(grid, settings).unwrap_or_else(|error| panic!("{error}")).into_app() }
    }

    /// A harmless scene with the player at `P`, and `count` of the kind `probe` at `e`.
    pub fn on_map(map: &str, settings: &str, count: u32, alert: bool) -> Self {
        let (grid, [player, enemy]) = read_map(map, ['P', 'e']);
        Self::new(grid, player, &format!("{settings}\n{}", place("probe", count, enemy, alert)))
    }

    pub fn tick(&mut self) {
        self.app.update();
    }

    pub fn run_seconds(&mut self, seconds: f32) {
        self.run_until(seconds, |_| false);
    }

    /// The seconds until `is_done`, which is asked after every tick.
    pub fn run_until(&mut self, seconds: f32, mut is_done: impl FnMut(&mut Self) -> bool) -> Option<f32> {
        let ticks = (1..=(seconds * 60.0).round() as u32).find(|_| {
            self.tick();
            is_done(self)
        });
        ticks.map(|ticks| ticks as f32 / 60.0)
    }

    pub fn seconds_to_catch(&mut self, limit: f32) -> Option<f32> {
        self.run_until(limit, Self::is_caught)
    }

    /// The seconds until the enemy with the lowest id attacks.
    pub fn seconds_to_attack(&mut self, limit: f32) -> Option<f32> {
        self.run_until(limit, |game| game.state() == EnemyState::Attack)
    }

    pub fn is_caught(&mut self) -> bool {
        let player = self.player();
        self.enemies().iter().any(|enemy| enemy.touches(&player))
    }

    pub fn input(&mut self) -> Mut<'_, PlayerInput> {
        self.app.world_mut().resource_mut()
    }

    pub fn status(&self) -> &RunStatus {
        self.app.world().resource()
    }

    pub fn of_player<C: Component>(&mut self) -> Mut<'_, C> {
        let world = self.app.world_mut();
        let player = world.query_filtered::<Entity, With<Player>>().single(world);
        world.get_mut(player).unwrap()
    }

    pub fn player(&mut self) -> Body {
        *self.of_player()
    }

    pub fn teleport(&mut self, to: Vec2) {
        self.of_player::<Body>().position = to;
    }

    /// One component of every enemy, in order of id.
    pub fn each<C: Component + Copy>(&mut self) -> Vec<C> {
        let world = self.app.world_mut();
        let mut rows: Vec<_> = world.query_filtered::<(&SimId, &C), With<Enemy>>().iter(world).collect();
        rows.sort_by_key(|(id, _)| **id);
        rows.into_iter().map(|(_, component)| *component).collect()
    }

    pub fn of_enemy<C: Component>(&mut self, id: u32) -> Mut<'_, C> {
        let world = self.app.world_mut();
        let (entity, _) = world.query::<(Entity, &SimId)>().iter(world).find(|(_, own)| own.get() == id).unwrap();
        world.get_mut(entity).unwrap()
    }

    pub fn enemies(&mut self) -> Vec<Body> {
        self.each()
    }

    pub fn enemy(&mut self) -> Body {
        self.enemies()[0]
    }

    pub fn state(&mut self) -> EnemyState {
        self.each::<Brain>()[0].state()
    }

    pub fn checksum(&mut self) -> u64 {
        checksum(self.app.world_mut())
    }

    /// Every centre is finite and at least 20 cm from every wall.
    pub fn assert_clear_of_walls(&mut self) {
        let grid = self.app.world().resource::<Grid>().clone();
        for body in self.enemies().into_iter().chain([self.player()]) {
            assert!(body.position.is_finite() && body.velocity.is_finite() && body.facing.is_finite(), "{body:?}");
            assert!(has_clearance(&grid, body.position), "{} is at a wall", body.position);
        }
    }
}

pub fn has_clearance(grid: &Grid, point: Vec2) -> bool {
    let corners = [at(-1.0, -1.0), at(1.0, -1.0), at(-1.0, 1.0), at(1.0, 1.0)];
    corners.iter().all(|&corner| !grid.is_wall(((point + corner * 19.9) / CELL).floor().as_ivec2()))
}

pub fn length(route: &[Vec2]) -> f32 {
    route.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// A drawn map, and the centres of the cells that hold some letters.
pub fn read_map<const N: usize>(map: &str, letters: [char; N]) -> (Grid, [Vec2; N]) {
    let rows: Vec<&str> = map.split_whitespace().rev().collect();
    let grid =
        Grid::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| rows[y as usize].as_bytes()[x as usize] == b'#');
    let find = |letter| (0..).zip(&rows).find_map(|(y, row)| Some(IVec2::new(row.find(letter)? as i32, y))).unwrap();
    (grid, letters.map(|letter| Grid::centre(find(letter))))
}

/// A scratch folder that is the binary's working folder and home.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_topdown-survival"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_DATA_HOME")
            .env("HOME", self.0.path());
        command
    }

    /// The exit status, stdout and stderr.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        (status.code().unwrap(), String::from_utf8_lossy(&stdout).into(), String::from_utf8_lossy(&stderr).into())
    }

    pub fn json(&self, arguments: &str) -> Value {
        let (status, stdout, stderr) = self.run(&format!("{arguments} --json"));
        assert_eq!(status, 0, "{stderr}");
        serde_json::from_str(&stdout).unwrap()
    }

    /// The lines of `--events` for `sim` with these arguments.
    pub fn events(&self, arguments: &str) -> Vec<Value> {
        self.json(&format!("sim {arguments} --events events.jsonl"));
        self.read("events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Expects exit 2 with nothing on stdout and all of `words` in the message.
    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, words: &[&str]) {
        let (status, stdout, stderr) = self.run(arguments);
        assert_eq!((status, stdout.as_str()), (2, ""), "{stderr}");
        assert!(words.iter().all(|word| stderr.contains(word)), "expected {words:?} in: {stderr}");
    }
}
