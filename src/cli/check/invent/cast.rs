//! The enemies of an invented scene: mixed groups, some with orders or on another side, and now and then a
//! fleer at a door or two groups that swap places. Hazards may lie among them.

use bevy::prelude::*;
use rand::{Rng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    ai::{
        decisions::{EnemyState, Formation},
        world::{Ability, AbilityAction, AtDoors, Becomes, CELL, CellKind, Grid, Kind, Passage, Regions},
    },
    game::{
        rules::Hazard,
        settings::{Place, Settings},
    },
};

/// Bodies cover at most this share of the floor that they are put on, so that they have room to come apart.
const MOST_COVER: f32 = 0.2;
/// What a summoned body of the usual size covers, in square centimetres.
const SUMMONED_AREA: f32 = 1600.0;
const GROUP_SIZES: [u32; 8] = [1, 1, 1, 2, 3, 6, 12, 30];
const OPPOSING_SIZES: [u32; 4] = [1, 4, 15, 40];

pub(super) struct Cast<'a> {
    settings: &'a mut Settings,
    grid: &'a Grid,
    /// The middle of each floor cell.
    floor: &'a [Vec2],
    player_at: Vec2,
    regions: Regions,
    /// What bodies may still cover in each region, in square centimetres.
    room: Vec<f32>,
    /// The kinds that the settings came with.
    kinds: Vec<String>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(settings: &'a mut Settings, grid: &'a Grid, floor: &'a [Vec2], player_at: Vec2) -> Self {
        let (regions, kinds) = (Regions::of(grid), settings.kinds.keys().cloned().collect());
        let room = regions.sizes.iter().map(|&cells| cells as f32 * CELL * CELL * MOST_COVER).collect();
        Self { settings, grid, floor, player_at, regions, room, kinds }
    }

    pub(super) fn fill(mut self, rng: &mut ChaCha8Rng) {
        self.settings.place.clear();
        if rng.gen_ratio(1, 5) {
            self.add_opposing_groups(rng);
        }
        if rng.gen_ratio(1, 4) {
            self.add_fleers_at_a_door(rng);
        }
        for _ in 0..rng.gen_range(1..=4_u8) {
            self.add_group(rng);
        }
        self.settings.hazard.clear();
        while rng.gen_ratio(1, 5) {
            let (at, radius) = (Some(pick(self.floor, rng)), pick(&[40.0, 150.0, 400.0], rng));
            let (from, lasts) = (pick(&[0.0, 8.0], rng), pick(&[Some(10.0), None], rng));
            self.settings.hazard.push(Hazard { at, radius, from, until: lasts.map(|lasts| from + lasts), damage: 0.0 });
        }
        // Summoned enemies must have room too.
        let spare = *self.room_at(self.player_at) / SUMMONED_AREA;
        self.settings.waves.max_alive = self.settings.place.iter().map(|place| place.count).sum::<u32>() + spare as u32;
    }

    fn add_group(&mut self, rng: &mut ChaCha8Rng) {
        let kind = self.any_kind(rng);
        // Exactly in line with the player or the group before, or anywhere.
        let anchor = self.settings.place.last().and_then(|place| place.at).unwrap_or(self.player_at);
        let anchor = Grid::centre(Grid::cell_at(anchor));
        let in_line: Vec<Vec2> = self.floor.iter().copied().filter(|at| at.x == anchor.x || at.y == anchor.y).collect();
        let at = pick(if rng.gen_ratio(1, 2) { &in_line } else { self.floor }, rng);
        let (at, count) = (Some(at).filter(|_| rng.gen_ratio(3, 4)), pick(&GROUP_SIZES, rng));
        let faction = [Some("rivals"), Some("player")].get(rng.gen_range(0..12_u8) as usize).copied().flatten();
        let place = Place { kind, count, at, faction: faction.map(String::from), ..default() };
        let formation =
            Some(pick(&[Formation::Line, Formation::Column, Formation::Wedge], rng)).filter(|_| rng.gen_ratio(1, 3));
        self.add(match rng.gen_range(0..8_u8) {
            0 => Place { go_to: Some(pick(self.floor, rng)), formation, ..place },
            1 => Place {
                beat: (0..rng.gen_range(2..=3_u8)).map(|_| pick(self.floor, rng)).collect(),
                formation,
                ..place
            },
            2 => Place { state: Some(EnemyState::Search), goal: Some(pick(self.floor, rng)), ..place },
            _ => Place { alert: rng.gen_ratio(3, 4), ..place },
        });
    }

    /// They sense nothing, so that the player does not draw them off.
    fn add_opposing_groups(&mut self, rng: &mut ChaCha8Rng) {
        let [a, b] = [(); 2].map(|()| pick(self.floor, rng));
        for (from, to) in [(a, b), (b, a)] {
            let like = self.any_kind(rng);
            let kind = self.variant(&like, |kind| (kind.sight, kind.hearing) = (0.0, 0.0));
            self.add(Place { kind, count: pick(&OPPOSING_SIZES, rng), at: Some(from), go_to: Some(to), ..default() });
        }
    }

    /// Between the player and a door, or a gap of one cell in a wall.
    fn add_fleers_at_a_door(&mut self, rng: &mut ChaCha8Rng) {
        let grid = self.grid;
        let is_doorway = |&cell: &IVec2| {
            let is_flanked = |side: IVec2| grid.is_wall(cell + side) && grid.is_wall(cell - side);
            grid.kind(cell) != CellKind::Wall && is_flanked(IVec2::X) != is_flanked(IVec2::Y)
        };
        let doorways: Vec<IVec2> = grid.cells().filter(is_doorway).collect();
        if let Some(&door) = doorways.choose(rng) {
            let at = grid.nearest_floor(Grid::centre(door).move_towards(self.player_at, 1.5 * CELL));
            let (like, doors) = (self.any_kind(rng), pick(&[AtDoors::Stop, AtDoors::Open], rng));
            let kind = self.variant(&like, |kind| (kind.pursuit, kind.doors) = ("evade".into(), doors));
            self.add(Place { kind, count: pick(&[1, 1, 4], rng), at: Some(at), alert: true, ..default() });
        }
    }

    /// One time in three it is made odd in some way.
    fn any_kind(&mut self, rng: &mut ChaCha8Rng) -> String {
        let name = pick(&self.kinds, rng);
        if rng.gen_ratio(2, 3) {
            return name;
        }
        self.variant(&name, |kind| {
            kind.doors = pick(&[AtDoors::Stop, AtDoors::Open, AtDoors::Batter], rng);
            kind.breaks_walls = rng.gen_ratio(1, 2);
            match rng.gen_range(0..10_u8) {
                0 => kind.speed = pick(&[0.0, 8.0, 60.0, 700.0, 2500.0], rng),
                1 => kind.radius = pick(&[8.0, 35.0, 60.0, 90.0, 130.0], rng),
                2 => (kind.sight, kind.hearing) = (0.0, 0.0),
                3 => (kind.notice_seconds, kind.muffle) = (pick(&[0.0, 0.2, 6.0], rng), pick(&[0.0, 1.0], rng)),
                4 => kind.search_for = pick(&[5.0, 60.0], rng),
                5 => kind.attackers = pick(&[1, 3], rng),
                6 => (kind.range, kind.cover) = (pick(&[400.0, 1200.0], rng), true),
                7 => kind.becomes = Some(Becomes::new(&name, pick(&[0.5, 1.0], rng))),
                8 => {
                    let moves = Ability { action: AbilityAction::Reposition, cooldown: Some(5.0), ..default() };
                    kind.abilities.insert("move".into(), moves);
                }
                _ => (kind.sight, kind.hearing) = (0.0, 1500.0),
            }
        })
    }

    /// Defines a changed copy of a kind, and returns its name.
    fn variant(&mut self, like: &str, change: impl FnOnce(&mut Kind)) -> String {
        let mut kind = self.settings.kinds[like].clone();
        change(&mut kind);
        let name = format!("{}_{}", like.replace('-', "_"), self.settings.kinds.len() - self.kinds.len());
        self.settings.kinds.insert(name.clone(), kind);
        name
    }

    /// Places as many of a group as have room.
    fn add(&mut self, place: Place) {
        let (kind, at) = (&self.settings.kinds[&place.kind], place.at.unwrap_or(self.player_at));
        let (area, sized) = (4.0 * kind.radius * kind.radius, self.grid.floor_for(kind.size_class()));
        let Some(stand) = sized.find_room(at, usize::MAX) else {
            return;
        };
        // A large body may be shut in a nook of the room.
        let nooks = Regions::through(self.grid, Passage::of(kind.size_class()));
        let nook = nooks.at(stand).map_or(0, |nook| nooks.sizes[nook as usize]);
        let room = self.room_at(at);
        let count = place.count.min((*room / area).min((nook as f32 * CELL * CELL / area).max(1.0)) as u32);
        *room -= count as f32 * area;
        self.settings.place.push(Place { count, ..place });
    }

    fn room_at(&mut self, at: Vec2) -> &mut f32 {
        &mut self.room[self.regions.at(at).unwrap_or_default() as usize]
    }
}

fn pick<T: Clone>(choices: &[T], rng: &mut ChaCha8Rng) -> T {
    choices.choose(rng).expect("there is a choice").clone()
}
