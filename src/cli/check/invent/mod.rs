//! Small, awkward scenes, each from one seed.

mod cast;
mod fixtures;
mod level;

use bevy::prelude::*;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{
        files::InputError,
        level::Level,
        sim::TICKS_PER_SECOND,
        world::{Ability, AbilityAction, CellKind, Grid},
    },
    game::{replay::Scenario, rules::Change, settings::Settings},
};
use cast::Cast;

const TICKS: u32 = 45 * TICKS_PER_SECOND;

/// A scene with the kinds and other settings of `settings`, from its seed.
pub(super) fn scene(mut settings: Settings) -> Result<Scenario, InputError> {
    let rng = &mut ChaCha8Rng::seed_from_u64(settings.seed.unwrap_or_default().into());
    let mut grid = level::level(rng);
    let floor: Vec<Vec2> = grid.floor_cells().map(Grid::centre).collect();
    let anywhere = |rng: &mut ChaCha8Rng| *floor.choose(rng).expect("a level has floor");

    let start = anywhere(rng);
    let player = &mut settings.player;
    (player.at, player.armed, player.invulnerable, player.health) = (Some(start), false, false, 100_000.0);
    player.route = match rng.gen_range(0..4_u8) {
        0 | 1 => Vec::new(),
        2 => vec![grid.slide(start, *[Vec2::X, Vec2::Y].choose(rng).unwrap_or(&Vec2::X) * 300.0), start],
        _ => (0..3).map(|_| anywhere(rng)).collect(),
    };
    // Against a wall, pacing would be no more than a shiver.
    if player.route.iter().all(|stop| stop.distance(start) < 100.0) {
        player.route.clear();
    }
    settings.check.bot = if player.route.is_empty() { "still" } else { "route" }.into();
    (settings.check.ticks, settings.waves.enabled) = (TICKS, false);

    Cast::new(&mut settings, &grid, &floor, start).fill(rng);
    let doors = grid.cells().filter(|&cell| matches!(grid.kind(cell), CellKind::Door | CellKind::OpenDoor));
    let swing = |cell: IVec2| {
        let (time, period) = (rng.gen_range(1..10).into(), *[None, Some(0.5), Some(4.0)].choose(rng)?);
        rng.gen_ratio(1, 3).then(|| Change { time, at: Some(Grid::centre(cell)), wall: !grid.is_wall(cell), period })
    };
    settings.change = doors.filter_map(swing).collect();
    if let Some(kind) = settings.place.choose(rng).and_then(|place| settings.kinds.get_mut(&place.kind)) {
        kind.abilities.extend(ability(rng).map(|ability| ("trick".into(), ability)));
    }
    if let Some(kind) = settings.place.choose(rng).and_then(|place| settings.kinds.get_mut(&place.kind)) {
        let mut limit = |values: [f32; 2]| values.choose(rng).copied().filter(|_| rng.gen_ratio(1, 6));
        kind.turn_rate = limit([120.0, 540.0]).or(kind.turn_rate);
        kind.acceleration = limit([400.0, 3000.0]).or(kind.acceleration);
    }
    // The two halves of any range of seeds tell what fixtures do to the rate of faults.
    if settings.seed.is_some_and(|seed| seed % 2 == 1) {
        fixtures::furnish(&mut settings, &mut grid, &floor, rng);
    }
    Scenario::new(&settings.into(), Level::bare("a random scene", grid))
}

/// One time in four.
fn ability(rng: &mut ChaCha8Rng) -> Option<Ability> {
    use AbilityAction::*;
    let action = *[Charge, Charge, Shoot, Slam, Explode].get(rng.gen_range(0..20_u8) as usize)?;
    let (windup, cooldown) = (*[0.0, 0.4, 1.5].choose(rng)?, *[None, Some(1.0), Some(6.0)].choose(rng)?);
    Some(Ability { action, windup, cooldown, speed: *[None, Some(3000.0)].choose(rng)?, ..default() })
}
