//! The Hide lesson: guards lose you, and their belief spreads and is cleared, under the game's own rules.

use bevy::prelude::*;
use bevy_egui::egui::{Slider, Ui, vec2};

use super::page::{Metronome, Page, floor, source};
use crate::{
    ai::{
        decisions::{EnemyState, traces_of},
        lab::{
            draw_belief,
            kit::{Lens, heading, key_line, meter, note, tag},
        },
        nav::NavMesh,
        overlay::{Subject, palette, view_rim},
        perception::{Awareness, Beliefs},
        sim::Faction,
        world::{CellKind, Grid},
    },
    game::{
        replay::{Rewind, Scenario, Session, headless_app},
        rules::{PlayerInput, player_position},
    },
};

const ROOMS: &str = r#"
    .........#..........#.......
    .........#...#..#...#.."""..
    ....................#.."""..
    .........#..................
    .........#...#..#...#.......
    .........#..........#.......
    #####.#######..#########.###
    .........#..........#.......
    .""".....#..........#..#....
    ."""........##......#..#....
    .........#..##.........#..""
    .........#..........#..#..""
    .........#..........#.....""
"#;
const START: Vec2 = Vec2::new(750.0, 1050.0);
const FIRST_HIDEOUT: Vec2 = Vec2::new(2750.0, 50.0);
/// You count as there within this many centimetres.
const THERE: f32 = 10.0;
const CONE_RAYS: u32 = 180;

pub(super) struct Hide {
    app: App,
    guards: u32,
    /// Where you are going.
    hideout: Vec2,
    sneaks: bool,
    speed: f32,
    metronome: Metronome,
}

impl Default for Hide {
    fn default() -> Self {
        let mut lesson =
            Self { app: headless_app(), guards: 2, hideout: START, sneaks: false, speed: 1.0, metronome: default() };
        lesson.restart();
        lesson
    }
}

impl Hide {
    fn restart(&mut self) {
        let settings = format!(
            "waves.enabled = false\nplayer = {{ at = {START}, armed = false, invulnerable = true }}\n\
             kinds.night-guard = {{ speed = 170, sight = 700, search_for = 120 }}\n\
             place = [{{ kind = 'night-guard', count = {}, at = [150, 1050], facing = 0, state = 'pursue' }}]",
            self.guards
        );
        let grid = Grid::parse(ROOMS).expect("the lesson's map is valid");
        let scenario = Scenario::on_grid(grid, &settings).expect("the lesson's settings are valid");
        Session::start(self.app.world_mut(), scenario, Rewind::FromStart);
        self.hideout = FIRST_HIDEOUT;
    }

    fn tick(&mut self) {
        let world = self.app.world_mut();
        let at = player_position(world);
        let route = world.resource::<NavMesh>().route(at, self.hideout).unwrap_or_default();
        let next = route.into_iter().find(|corner| corner.distance(at) > THERE);
        Session::step(
            world,
            PlayerInput { movement: next.map_or(Vec2::ZERO, |next| next - at), sneak: self.sneaks, ..default() },
        );
    }

    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let restarts = ui.button("Start again").clicked();
            for (speed, name) in [(0.0, "Pause"), (0.25, "¼×"), (1.0, "1×")] {
                ui.selectable_value(&mut self.speed, speed, name);
            }
            ui.separator();
            ui.checkbox(&mut self.sneaks, "Sneak");
            ui.separator();
            note(ui, "Guards");
            if ui.add(Slider::new(&mut self.guards, 1..=4)).changed() || restarts {
                self.restart();
            }
        });
    }
}

impl Page for Hide {
    fn advance(&mut self, seconds: f32) {
        (0..self.metronome.ticks_in(seconds * self.speed)).for_each(|_| self.tick());
    }

    fn words(&mut self, ui: &mut Ui) {
        ui.label("Click the floor to go there. The guards do not know where you are, only where you could be. That spreads from where they lost you, at your speed and along your heading, and whatever one of them sees is ruled out.");
        ui.label("They share the map, so they split up. Tall grass is ruled out only from near, and you are silent while you stand.");
        ui.horizontal_wrapped(|ui| {
            let keys = [(palette::BELIEF, "you may be here"), (palette::SIGHT, "sight"), (palette::GOOD, "tall grass")];
            keys.into_iter().for_each(|(tint, meaning)| key_line(ui, tint, meaning));
        });
        heading(ui, "Each guard's awareness");
        let world = self.app.world_mut();
        for (guard, awareness) in world.query::<(Subject, &Awareness)>().iter(world) {
            let traces = traces_of(guard.brain, awareness, world.resource(), world.resource());
            let (level, state) = (traces.first().map_or(0.0, |trace| trace.level), guard.brain.state());
            meter(ui, &state.to_string(), level, None, &format!("{level:.2}"), palette::of_state(state));
        }
        note(ui, format!("{} m² are left to search.", world.resource::<Beliefs>().places(Faction::HORDE).count()));
        source(ui, "map.spread(grid, seconds);\nmap.clear_seen(view, grid);", "src/ai/perception/belief/");
    }

    fn stage(&mut self, ui: &mut Ui) {
        self.controls(ui);
        let world = self.app.world_mut();
        let grid = world.resource::<Grid>().clone();
        let lens = floor(ui, grid.extent(), Some(&grid));
        let pressed_at = ui.input(|input| input.pointer.hover_pos().filter(|_| input.pointer.primary_down()));
        let pressed_at = pressed_at.map(|at| lens.to_world(at)).filter(|at| lens.area.contains(*at));
        self.hideout = pressed_at.map_or(self.hideout, |at| grid.nearest_floor(at));

        draw_belief(&lens, world, Faction::HORDE);
        for root in grid.cells().filter(|&cell| grid.kind(cell) == CellKind::TallGrass).map(Grid::centre) {
            for lean in [-22.0, 0.0, 22.0] {
                lens.path([root + Vec2::new(lean / 3.0, -22.0), root + Vec2::new(lean, 22.0)], 2.0, palette::GOOD);
            }
        }
        draw_guards(&lens, world, &grid);
        let you = player_position(world);
        lens.ring(self.hideout, 18.0, 1.5, palette::TEXT.faded(0.6));
        lens.token(you, 7.0, palette::TEXT);
        tag(&lens.painter, lens.to_screen(you) - vec2(0.0, 22.0), "you", palette::TEXT);
    }
}

fn draw_guards(lens: &Lens, world: &mut World, grid: &Grid) {
    for guard in world.query::<Subject>().iter(world) {
        let (at, state, ranges) =
            (guard.body.position, guard.brain.state(), guard.ranges(world.resource(), world.resource()));
        let rim = view_rim(grid, at, guard.body.facing, ranges.sight, ranges.view_angle, CONE_RAYS);
        lens.fan(at, &rim, palette::SIGHT.faded(0.16));
        if let Some(spot) = guard.plan.goal.filter(|_| state == EnemyState::Search) {
            lens.path(std::iter::once(at).chain(guard.route(world.resource())), 1.5, palette::ROUTE.faded(0.7));
            lens.ring(spot, 22.0, 1.5, palette::ROUTE);
        }
        lens.token(at, 7.0, palette::of_state(state));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::decisions::Brain;

    #[test]
    fn left_alone_it_shows_a_getaway_a_search_and_a_find() {
        let mut lesson = Hide::default();
        let mut any_is = |state: EnemyState| {
            (0..90 * 60).any(|_| {
                lesson.tick();
                let world = lesson.app.world_mut();
                let has_spread = world.resource::<Beliefs>().places(Faction::HORDE).count() > 100;
                world.query::<&Brain>().iter(world).any(|brain| brain.state() == state)
                    && (has_spread || state.is_aware())
            })
        };
        assert!(any_is(EnemyState::Search) && any_is(EnemyState::Attack));
    }
}
