//! Cuts a failing run down for as long as the same rule still fails: delta debugging (Zeller and
//! Hildebrandt, 2002) over its enemies, walls and settings.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::{Value, json};

use super::Case;
use crate::{
    ai::{
        decisions::EnemyState,
        level::Level,
        locomotion::Body,
        sim::{SimId, TICKS_PER_SECOND},
        watchdogs::AiFault,
        world::{CELL, CellKind, Enemy, Grid, Kinds},
    },
    cli::{batch::is_interrupted, bots::BotKind},
    game::{
        replay::{Keyframe, Scenario},
        rules::player_position,
        settings::{Place, Settings, tree},
    },
};

/// The work that one fault may take, in enemies times ticks. A tick costs as much as `TICK_COST` enemies, and a
/// cell's bake `CELL_COST`.
const BUDGET: u64 = 150_000_000;
const TICK_COST: u64 = 100;
const CELL_COST: u64 = 40;
/// Keys that say what the scene is, and are no tuning to undo.
const SCENE_KEYS: [&str; 13] = [
    "obstacle",
    "link",
    "storey",
    "lock",
    "key",
    "route_cost",
    "seed",
    "level",
    "place",
    "change",
    "hazard",
    "expect",
    "check",
];

/// The smallest case found, and its fault. It needs no other file than its own grid. Without `is_thorough`, only its time is cut.
pub(super) fn shrink(app: &mut App, case: Case, fault: AiFault, is_thorough: bool) -> (Case, AiFault) {
    let case = Case { ticks: fault.tick, ..self_contained(&case) };
    let mut shrinker = Shrinker { app, case, fault, budget: BUDGET };
    if is_thorough {
        shrinker.start_later();
        while shrinker.go_round() {}
    }
    (shrinker.case, shrinker.fault)
}

/// The same run, with what the level and the flags gave it written into its settings.
fn self_contained(case: &Case) -> Case {
    let (level, mut settings) = (&case.scenario.level, case.scenario.for_text_map());
    for expect in settings.expect.iter_mut().filter(|expect| !expect.never) {
        expect.within.get_or_insert(case.ticks as f32 / TICKS_PER_SECOND as f32);
    }
    with(case, settings, level.grid.clone()).unwrap_or_else(|| case.clone())
}

fn with(case: &Case, settings: Settings, mut grid: Grid) -> Option<Case> {
    // The settings list them.
    grid.retain_fixtures(|_| false);
    let scenario = Scenario::new(&settings.into(), Level::bare(&case.scenario.level.name, grid)).ok()?;
    Some(Case { scenario, ..case.clone() })
}

struct Shrinker<'a> {
    app: &'a mut App,
    case: Case,
    fault: AiFault,
    budget: u64,
}

impl Shrinker<'_> {
    fn settings(&self) -> Settings {
        (*self.case.scenario.settings).clone()
    }

    fn grid(&self) -> Grid {
        self.case.scenario.level.grid.clone()
    }

    /// Takes the candidate if the same rule fails in it, not much later than before.
    fn attempt(&mut self, candidate: Option<Case>) -> bool {
        let Some(mut candidate) = candidate.filter(|_| self.budget > 0 && !is_interrupted()) else {
            return false;
        };
        let (grid, rule) = (&candidate.scenario.level.grid, self.fault.rule);
        let (mut cost, mut ticks) = (CELL_COST * u64::from(grid.width() * grid.height()), 0);
        candidate.ticks += candidate.ticks / 4 + 2 * TICKS_PER_SECOND;
        let faults = candidate.play(self.app, Some(rule), |world| {
            (cost, ticks) = (cost + TICK_COST + u64::from(world.entities().len()), ticks + 1);
        });
        self.budget = self.budget.saturating_sub(cost);
        let fault = faults.into_iter().find(|fault| fault.rule == rule);
        fault.map(|fault| (self.case, self.fault) = (Case { ticks: ticks - 1, ..candidate }, fault)).is_some()
    }

    fn attempt_settings(&mut self, settings: Settings) -> bool {
        settings != *self.case.scenario.settings && self.attempt(with(&self.case, settings, self.grid()))
    }

    /// Starts the scene, with no waves, at the moment when the trouble began, or failing that as it started.
    /// Either way each enemy gets a place and an id of its own, so that it can be removed alone.
    fn start_later(&mut self) {
        let began = self.fault.since;
        let starts = [began.saturating_sub(TICKS_PER_SECOND), began.saturating_sub(10 * TICKS_PER_SECOND), 0];
        let (first, mut scenes) = (self.case.clone(), Vec::new());
        let mut tick = 0;
        Case { ticks: starts[0], ..first.clone() }.play(self.app, None, |world| {
            if starts.contains(&tick) {
                let settings = &first.scenario.settings;
                let mut scene =
                    if tick == 0 { one_by_one(world, settings) } else { Keyframe::of(world).into_scene(settings) };
                scene.waves.enabled = false;
                scenes.push((tick, scene, world.resource::<Grid>().clone()));
            }
            tick += 1;
        });
        for (tick, settings, grid) in scenes.into_iter().rev() {
            let shorter = Case { ticks: first.ticks - tick, ..first.clone() };
            if self.attempt(with(&shorter, settings, grid)) {
                return;
            }
        }
    }

    /// Tries every kind of cut once. Returns whether any held.
    fn go_round(&mut self) -> bool {
        let mut culprits = self.settings();
        culprits.place.retain(|place| self.fault.ids.iter().any(|id| Some(id.get()) == place.id));
        let is_still = matches!(self.case.bot, BotKind::Still);
        self.attempt_settings(culprits)
            | self.drop_enemies()
            | self.attempt_settings(Settings { moment: default(), ..self.settings() })
            | self.forget_minds()
            | (!is_still && self.attempt(Some(Case { bot: BotKind::Still, ..self.case.clone() })))
            | self.crop()
            | self.drop_entries(|settings| &mut settings.change)
            | self.drop_entries(|settings| &mut settings.hazard)
            | self.drop_entries(|settings| &mut settings.obstacle)
            | self.drop_entries(|settings| &mut settings.link)
            | self.drop_entries(|settings| &mut settings.storey)
            | self.drop_entries(|settings| &mut settings.lock)
            | self.drop_entries(|settings| &mut settings.route_cost)
            | self.drop_walls()
            | self.undo_settings()
            | self.round_places()
    }

    /// Removes ever smaller runs of items, by `without`, for as long as the fault stays.
    fn halve<T: Clone>(&mut self, mut items: Vec<T>, without: impl Fn(&Self, &[T]) -> Option<Case>) -> bool {
        let (count, mut size) = (items.len(), items.len());
        while size > 0 && self.budget > 0 {
            let mut first = 0;
            while first < items.len() && self.budget > 0 {
                let run = first..(first + size).min(items.len());
                match self.attempt(without(self, &items[run.clone()])) {
                    true => drop(items.drain(run)),
                    false => first += size,
                }
            }
            size = size.min(items.len()) / 2;
        }
        items.len() < count
    }

    fn drop_enemies(&mut self) -> bool {
        self.halve(self.settings().place, |shrinker, dropped| {
            let mut settings = shrinker.settings();
            let first = settings.place.iter().position(|place| *place == dropped[0])?;
            settings.place.drain(first..first + dropped.len());
            with(&shrinker.case, settings, shrinker.grid())
        })
    }

    /// Makes every enemy a fresh one. Those that were hunting become alert.
    fn forget_minds(&mut self) -> bool {
        let mut settings = self.settings();
        for place in &mut settings.place {
            let Place { kind, count, id, at, facing, go_to, beat, next_stop, formation, squad, .. } = place.clone();
            let alert = place.alert || place.state.is_some_and(EnemyState::is_aware);
            *place =
                Place { kind, count, id, at, alert, facing, go_to, beat, next_stop, formation, squad, ..default() };
        }
        self.attempt_settings(settings)
    }

    fn drop_entries<T: Clone + PartialEq>(&mut self, list: fn(&mut Settings) -> &mut Vec<T>) -> bool {
        self.halve(list(&mut self.settings()).clone(), |shrinker, dropped| {
            let mut settings = shrinker.settings();
            list(&mut settings).retain(|entry| !dropped.contains(entry));
            with(&shrinker.case, settings, shrinker.grid())
        })
    }

    /// Doors, mud and water go too.
    fn drop_walls(&mut self) -> bool {
        let grid = self.grid();
        self.halve(grid.cells().filter(|&cell| grid.kind(cell) != CellKind::Floor).collect(), |shrinker, dropped| {
            let mut grid = shrinker.grid();
            dropped.iter().for_each(|&cell| _ = grid.set(cell, CellKind::Floor));
            with(&shrinker.case, shrinker.settings(), grid)
        })
    }

    /// Cuts columns and rows off each side.
    fn crop(&mut self) -> bool {
        let mut has_cut = false;
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let mut cells = self.grid().width().max(self.grid().height()) as i32 / 2;
            while cells > 0 {
                let holds = self.attempt(self.cropped(side * cells));
                (has_cut, cells) = (has_cut | holds, if holds { cells } else { cells / 2 });
            }
        }
        has_cut
    }

    /// A negative `cut` is from the left or the bottom, which moves everything.
    fn cropped(&self, cut: IVec2) -> Option<Case> {
        let (grid, mut settings, shift) = (self.grid(), self.settings(), cut.min(IVec2::ZERO));
        let size = UVec2::try_from(UVec2::new(grid.width(), grid.height()).as_ivec2() - cut.abs())
            .ok()
            .filter(|size| size.min_element() > 0)?;
        move_points(&mut settings, |point| point + shift.as_vec2() * CELL);
        with(
            &self.case,
            settings,
            Grid::from_kinds(size.x, size.y, |x, y| grid.kind(UVec2::new(x, y).as_ivec2() - shift)),
        )
    }

    fn undo_settings(&mut self) -> bool {
        let (usual, mut patches) = (Settings::default().to_tree(), Vec::new());
        let mut back = tree::difference(&self.settings().to_tree(), &usual).unwrap_or_default();
        back.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| !SCENE_KEYS.contains(&key.as_str())));
        split(&back, &|leaf| leaf, &mut patches);
        // Waves would bring new enemies, and a player with no place may start anywhere.
        patches.retain(|patch| patch.pointer("/waves/enabled").or(patch.pointer("/player/at")).is_none());
        patches.iter().fold(false, |held, patch| {
            self.settings().patched(patch).is_ok_and(|settings| self.attempt_settings(settings)) | held
        })
    }

    fn round_places(&mut self) -> bool {
        let mut settings = self.settings();
        move_points(&mut settings, Vec2::round);
        self.attempt_settings(settings)
    }
}

/// A merge patch as one patch for each of its values.
fn split(patch: &Value, wrap: &dyn Fn(Value) -> Value, patches: &mut Vec<Value>) {
    match patch.as_object() {
        Some(table) => table.iter().for_each(|(key, inner)| split(inner, &|leaf| wrap(json!({ key: leaf })), patches)),
        None => patches.push(wrap(patch.clone())),
    }
}

fn move_points(settings: &mut Settings, moved: impl Fn(Vec2) -> Vec2) {
    settings.fixture_points().for_each(|point| *point = moved(*point));
    let places = settings.place.iter_mut().flat_map(|place| {
        [&mut place.at, &mut place.go_to, &mut place.goal].into_iter().flatten().chain(Arc::make_mut(&mut place.beat))
    });
    let changes = settings.change.iter_mut().flat_map(|change| &mut change.at);
    let changes = changes.chain(settings.hazard.iter_mut().flat_map(|hazard| &mut hazard.at));
    let entrances = &mut settings.waves.entrances;
    let points =
        settings.player.at.iter_mut().chain(&mut settings.player.route).chain(places).chain(changes).chain(entrances);
    points.for_each(|point| *point = moved(*point));
}

/// The start of a run, with a place for each enemy. A moment would round their positions, and so play differently.
fn one_by_one(world: &mut World, settings: &Settings) -> Settings {
    let mut scene = settings.clone();
    scene.player.at = Some(player_position(world));
    let mut entries = Vec::new();
    for (entry, place) in (0..).zip(&settings.place) {
        let first = place.id.unwrap_or(entries.last().map_or(1, |(_, end, _)| *end));
        let squad = place.formation.map(|_| place.squad_number(entry));
        entries.push((first, first + place.count, Place { squad, ..place.clone() }));
    }
    let mut enemies: Vec<_> = world.query::<(&SimId, &Enemy, &Body)>().iter(world).collect();
    enemies.sort_unstable_by_key(|(id, ..)| **id);
    let place_of = |(id, enemy, body): (&SimId, &Enemy, &Body)| {
        let entry = entries
            .get(entries.partition_point(|(_, end, _)| *end <= id.get()))
            .filter(|(first, ..)| *first <= id.get());
        Place {
            kind: enemy.kind(world.resource::<Kinds>()).into(),
            count: 1,
            id: Some(id.get()),
            at: Some(body.position),
            alert: enemy.alert,
            ..entry.map(|(.., place)| Place::clone(place)).unwrap_or_default()
        }
    };
    scene.place = enemies.into_iter().map(place_of).collect();
    scene
}
