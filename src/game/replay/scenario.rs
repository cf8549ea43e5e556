//! Settings and a level that have been checked against each other: all that a run starts from.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;

use super::keyframe::populate;
use crate::{
    ai::{
        files::InputError,
        level::{Level, Marker},
        sim::{DEFAULT_SEED, SimClock, SimTick, StateRegistry},
        world::{CellKind, Grid, Regions},
    },
    game::{
        rules::{LevelEntrances, LevelKeys, MAX_ENEMIES, Moment, Objectives, Place},
        settings::{Fault, Settings, SettingsFile, unknown_looks},
    },
};

/// The start of a run, described in the settings format. Turn it into a headless app to test it.
///
/// ```
/// use topdown_survival::prelude::*;
///
/// let mut app = Scenario::parse("seed = 7")?.into_app();
/// app.update(); // one tick
/// assert_eq!(app.world().resource::<RunStatus>().outcome, Outcome::Running);
/// # Ok::<(), InputError>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    /// Its `seed` is set.
    pub(crate) settings: Arc<Settings>,
    /// Its `start` is set, to where the player really starts.
    pub(crate) level: Arc<Level>,
}

impl Scenario {
    /// Reads a settings file, and the level that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::open(&SettingsFile::load(path.as_ref())?)
    }

    /// From the text of a settings file. A level's path is relative to the working folder.
    pub fn parse(settings: &str) -> Result<Self, InputError> {
        Self::open(&SettingsFile::parse(settings, None)?)
    }

    /// From the text of a settings file, on a grid of your own in place of its `level`.
    pub fn on_grid(grid: Grid, settings: &str) -> Result<Self, InputError> {
        Self::new(&SettingsFile::parse(settings, None)?, Level::bare("the grid", grid))
    }

    /// Loads the level that the settings name.
    pub(crate) fn open(file: &SettingsFile) -> Result<Self, InputError> {
        file.check_level_exists()?;
        Self::new(file, Level::load(&file.settings.level_request())?)
    }

    pub(crate) fn new(file: &SettingsFile, mut level: Level) -> Result<Self, InputError> {
        // A replay stores only the cells, so the run must owe nothing to how a host arrived at them.
        level.grid = level.grid.as_new_level();
        let settings = &file.settings;
        let grid = settings.furnished(&settings.moment.changed(&level.grid)).map_err(|fault| file.error(&fault))?;
        let require = |at: Vec2, path: &[&str], on_floor: bool| {
            let (cell, size) = (Grid::cell_at(at), level.grid.extent());
            let place = match level.grid.index(cell) {
                _ if !on_floor && at.clamp(Vec2::ZERO, size) == at => return Ok(()),
                None => format!("outside {}, which is {} by {} cm", level.name, size.x, size.y),
                // One that flies may be over a pit, and any other is moved off it.
                Some(_) if [&level.grid, &grid].iter().all(|grid| grid.kind(cell).stops(path[0] == "place")) => {
                    format!("inside a wall of {}", level.name)
                }
                Some(_) => return Ok(()),
            };
            Err(file.error(&Fault::new(path, format!("is [{}, {}], {place}", at.x, at.y))))
        };
        let require_floor = |at: Vec2, path: &[&str]| require(at, path, true);
        settings.player.at.map_or(Ok(()), |at| require_floor(at, &["player", "at"]))?;
        for (index, &at) in settings.player.route.iter().enumerate() {
            require_floor(at, &["player", "route", &index.to_string()])?;
        }
        for (index, &at) in settings.waves.entrances.iter().enumerate() {
            require_floor(at, &["waves", "entrances", &index.to_string()])?;
        }
        for (index, place) in settings.place.iter().enumerate() {
            let points = [
                ("at", place.at.as_slice()),
                ("go_to", place.go_to.as_slice()),
                ("beat", &place.beat),
                ("goal", place.goal.as_slice()),
            ];
            for (key, &at) in points.into_iter().flat_map(|(key, points)| points.iter().map(move |at| (key, at))) {
                require_floor(at, &["place", &index.to_string(), key])?;
            }
        }
        for (index, change) in settings.change.iter().enumerate() {
            change.at.map_or(Ok(()), |at| require(at, &["change", &index.to_string(), "at"], false))?;
        }
        for (index, link) in settings.link.iter().enumerate() {
            for (key, end) in [("from", link.from), ("to", link.to)] {
                end.map_or(Ok(()), |at| require_floor(at, &["link", &index.to_string(), key]))?;
            }
        }
        for (index, key) in settings.key.iter().enumerate() {
            key.at.map_or(Ok(()), |at| require_floor(at, &["key", &index.to_string(), "at"]))?;
        }
        for (index, objective) in settings.objective.iter().enumerate() {
            let points =
                objective.points.iter().map(|at| ("points", at)).chain(objective.at.iter().map(|at| ("at", at)));
            for (key, &at) in points {
                require_floor(at, &["objective", &index.to_string(), key])?;
            }
        }
        settings.check_objectives_of(&level).map_err(|fault| InputError::new(&level.name, fault))?;
        let is_off_door = |at: Vec2| !matches!(level.grid.kind(Grid::cell_at(at)), CellKind::Door | CellKind::OpenDoor);
        if let Some(index) = settings.lock.iter().position(|lock| lock.at.is_some_and(is_off_door)) {
            return Err(file
                .error(&Fault::new(&["lock", &index.to_string(), "at"], format!("is in no door of {}", level.name))));
        }
        for (list, index, at, on_floor) in settings.moment.points() {
            require(at, &["moment", list, &index.to_string(), "at"], on_floor)?;
        }
        let objectives = settings.objectives_on(&level).len();
        settings.moment.check(&settings.armory(), &settings.player, &settings.waves, objectives).map_err(
            |(key, cause)| {
                file.error(&Fault::new(&["moment"].into_iter().chain(key.split('.')).collect::<Vec<_>>(), cause))
            },
        )?;
        let placed: usize = settings.place.iter().map(|place| place.count as usize).sum();
        let enemies = placed + if is_afresh(settings) { level.markers.len() } else { 0 };
        if enemies > MAX_ENEMIES as usize {
            return Err(InputError::new(
                &level.name,
                format!("brings the enemies to {enemies}, and the limit is {MAX_ENEMIES}"),
            ));
        }
        let start = settings.player.at.or(level.start).or_else(|| Regions::of(&grid).default_start());
        level.start = Some(start.ok_or_else(|| InputError::new(&level.name, "has no floor"))?);
        level.warnings.extend(unknown_looks(&level).into_iter().chain(file.warnings()));
        let settings = Settings { seed: settings.seed.or(Some(DEFAULT_SEED)), ..settings.clone() };
        Ok(Self { settings: Arc::new(settings), level: Arc::new(level) })
    }

    pub(crate) fn seed(&self) -> u32 {
        self.settings.seed.unwrap_or(DEFAULT_SEED)
    }

    /// The level's, with the fixtures that the settings add.
    pub(crate) fn grid(&self) -> Grid {
        self.settings.furnished(&self.level.grid).expect("a scenario's fixtures have been checked")
    }

    pub(crate) fn start(&self) -> Vec2 {
        self.level.start.unwrap_or_default()
    }

    /// How long a run with no window goes on unless it is told: ten minutes, or until its last objective is due.
    pub(crate) fn usual_ticks(&self) -> u32 {
        let due = self.settings.objectives_on(&self.level).into_iter().filter_map(|objective| objective.within);
        SimClock::default().after(due.fold(600.0, f32::max))
    }

    /// Settings that give the same run on a text map of the level's cells.
    pub(crate) fn for_text_map(&self) -> Settings {
        let (moment, marked) = self.furnishings();
        let mut settings = Settings { moment, ..Settings::clone(&self.settings) };
        settings.place.extend(marked);
        settings.player.at = self.level.start;
        settings.for_text_map(&self.settings.level, &self.level)
    }

    /// The starting moment with the level's chests in it, and the level's enemies.
    fn furnishings(&self) -> (Moment, Vec<Place>) {
        if !is_afresh(&self.settings) {
            return (self.settings.moment.clone(), Vec::new());
        }
        let places = self.level.markers_for(self.seed()).cloned().map(
            |Marker { kind, at, facing, beat, alert, elite, .. }| Place {
                kind,
                at: Some(at),
                facing,
                beat: beat.into(),
                alert,
                elite,
                ..default()
            },
        );
        (self.settings.moment.clone().with_chests(&self.level.chests), places.collect())
    }

    /// Puts the world at tick 0. A `NavMesh` in it that fits the level is kept; otherwise this bakes one.
    pub(super) fn set_up(&self, world: &mut World) {
        StateRegistry::reset(world);
        self.settings.clone().apply(world);
        world.insert_resource(self.grid());
        world.insert_resource(LevelKeys(self.settings.keys_on(&self.level)));
        world.insert_resource(Objectives::chosen_by(self.seed(), self.settings.objectives_on(&self.level)));
        world.insert_resource(LevelEntrances(self.level.entrances.clone()));
        let (moment, marked) = self.furnishings();
        populate(world, self.seed(), self.start(), &moment, self.settings.place.iter().chain(&marked));
        // Building the schedule is loading, and must not count against the first tick.
        world.schedule_scope(SimTick, |world, schedule| schedule.initialize(world).expect("the rules have one order"));
    }
}

/// Whether the level's own enemies and chests are still to come. A saved moment has those that are left.
fn is_afresh(settings: &Settings) -> bool {
    settings.moment.spawned.is_none()
}
