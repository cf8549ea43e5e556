//! Where a wave comes in: at a marked entrance, or else round the horde's last contact, off screen if it can.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rand::{Rng, seq::SliceRandom};

use super::WaveSettings;
use crate::{
    ai::{
        api::*,
        math::{unit_at, weighted_choice},
    },
    game::rules::{Stealth, player_position},
};

/// The area that the camera shows, centred on the player, at any window size. In centimetres.
pub(crate) const VIEW: Vec2 = Vec2::new(3200.0, 1800.0);
/// How far outside the view a party's middle is, so that none of its sprites shows.
const MARGIN: f32 = 250.0;
/// A hidden place is preferred if the walk from it is no longer than this, in centimetres.
const LONGEST_WALK: f32 = 3800.0;
const TRIES: usize = 16;

/// Those that the level marks. They stay the same all through a run.
#[derive(Resource, Default)]
pub(crate) struct LevelEntrances(pub(crate) Vec<Vec2>);

pub(super) enum Entrance {
    Hidden(Vec2),
    /// A marked one, or the farthest floor that connects to the contact.
    InView(Vec2),
}

pub(crate) fn is_on_screen(player: Vec2, point: Vec2, margin: f32) -> bool {
    (point - player).abs().cmplt(VIEW / 2.0 + margin).all()
}

/// The ways in during one tick. Parties that get about alike share each search.
pub(super) struct Entrances {
    mesh: NavMesh,
    grid: Grid,
    player: Vec2,
    contact: Vec2,
    marked: Vec<Vec2>,
    /// Of the marked ones.
    usable: BTreeMap<Mobility, Vec<Vec2>>,
    routes: BTreeMap<Mobility, RouteMap>,
    /// The floor within a screen of the contact, and just past that.
    nearby: BTreeMap<Mobility, Vec<Vec2>>,
}

impl Entrances {
    pub(super) fn of(world: &mut World) -> Self {
        Self {
            player: player_position(world),
            contact: world.resource::<Grid>().nearest_floor(world.resource::<Stealth>().contact),
            mesh: world.resource::<NavMesh>().clone(),
            grid: world.resource::<Grid>().clone(),
            marked: world.resource::<WaveSettings>().entrances_on(&world.resource::<LevelEntrances>().0).to_vec(),
            usable: default(),
            routes: default(),
            nearby: default(),
        }
    }

    /// It may be a place that the party cannot get to the contact from, if no other will do.
    pub(super) fn draw(&mut self, kind: &Kind, rng: &mut impl Rng) -> Entrance {
        let walking = Mobility::of(kind.size_class()).with_keys(&self.grid, &kind.keys, CELL);
        let mobility = if kind.doors == AtDoors::Stop { walking } else { walking.through_doors(CELL) };
        let mobility = if kind.breaks_walls { mobility.through_weak_walls(CELL) } else { mobility };
        match self.draw_marked(mobility, rng) {
            Some(at) if is_on_screen(self.player, at, MARGIN) => Entrance::InView(at),
            Some(at) => Entrance::Hidden(at),
            None => self.draw_near_contact(mobility, rng),
        }
    }

    fn draw_marked(&mut self, mobility: Mobility, rng: &mut impl Rng) -> Option<Vec2> {
        let usable = self.usable.entry(mobility).or_insert_with(|| {
            let open = self.marked.iter().copied().filter(|&at| !self.grid.is_wall(Grid::cell_at(at)));
            ways_in(open.collect(), &self.mesh, mobility, self.contact)
        });
        usable.choose(rng).copied()
    }

    fn draw_near_contact(&mut self, mobility: Mobility, rng: &mut impl Rng) -> Entrance {
        let (mesh, contact) = (&self.mesh, self.contact);
        let is_hidden = |at: Vec2| !is_on_screen(self.player, at, MARGIN);
        let routes = self.routes.entry(mobility).or_insert_with(|| mesh.routes_to(mobility, contact, LONGEST_WALK));
        let rim = VIEW / 2.0 + MARGIN + CELL;
        let on_rim = |_| {
            let direction = unit_at(rng.gen_range(0.0..std::f32::consts::TAU));
            let cell = Grid::cell_at(contact + direction / (direction / rim).abs().max_element());
            let at = Grid::centre(cell);
            (is_hidden(at) && !self.grid.is_wall(cell) && routes.distance(at).is_some()).then_some(at)
        };
        if let Some(at) = (0..TRIES).find_map(on_rim) {
            return Entrance::Hidden(at);
        }

        let floor = self.nearby.entry(mobility).or_insert_with(|| {
            // Floor that leads away must cross the rim, so nothing farther out needs a look.
            let (low, high) = (Grid::cell_at(contact - rim - CELL), Grid::cell_at(contact + rim + CELL));
            let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
            let floor = cells.filter(|&cell| !self.grid.is_wall(cell)).map(Grid::centre);
            let small = Mobility::default().through_doors(CELL);
            ways_in(floor.filter(|&at| mesh.connects_for(small, contact, at)).collect(), mesh, mobility, contact)
        });
        let walk_from = |at: Vec2| routes.distance(at).unwrap_or(LONGEST_WALK + at.distance(contact));
        let hidden: Vec<f32> = floor.iter().map(|&at| f32::from(is_hidden(at))).collect();
        match weighted_choice(&hidden, rng) {
            Some(roll) => Entrance::Hidden(floor[roll.index]),
            None => Entrance::InView(floor.iter().copied().max_by_key(|&at| walk_from(at) as u32).unwrap_or(contact)),
        }
    }
}

/// The places from which such a body can get to the goal, or all of them if there is none.
fn ways_in(places: Vec<Vec2>, mesh: &NavMesh, mobility: Mobility, goal: Vec2) -> Vec<Vec2> {
    let connected: Vec<Vec2> = places.iter().copied().filter(|&at| mesh.connects_for(mobility, at, goal)).collect();
    if connected.is_empty() { places } else { connected }
}
