//! Which goals have a shared field. One is made when somebody asks, and dropped when nobody does.

use std::{collections::BTreeSet, sync::Mutex};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Mobility, NavMesh, RouteField, mesh::whole};
use crate::ai::sim::{Player, SimClock, SimId, Targets};

/// The work that the far parts of all fields share in one tick.
const BUDGET: u32 = 16_000;
/// Beyond so many fields, only a player gets another. Other goals are reached by queued routes.
const MAX_FIELDS: usize = 24;
/// A field may keep a row for each cell. All of them together, players' too, cover at most so many.
const MAX_CELLS: usize = 8 << 20;
/// A field is dropped after this many ticks without use, or after `SPARE` if another wants its place.
const KEPT: u32 = 300;
const SPARE: u32 = 30;

/// What a field leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Goal {
    Target(SimId),
    /// Anywhere in this block.
    Place([i32; 2]),
    /// Anywhere in this square decimetre, where an obstacle may part a block.
    Spot([i32; 2]),
}

pub(crate) type FieldKey = (Goal, Mobility);

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct RouteFields {
    /// In order of key.
    fields: Vec<(FieldKey, RouteField)>,
    /// The targets that hunters have asked for in this tick. It is empty between ticks.
    #[serde(skip)]
    wanted: Mutex<BTreeSet<(SimId, Mobility)>>,
}

impl Clone for RouteFields {
    fn clone(&self) -> Self {
        Self { fields: self.fields.clone(), wanted: default() }
    }
}

impl RouteFields {
    #[inline]
    pub(crate) fn get(&self, key: FieldKey) -> Option<&RouteField> {
        self.fields.iter().find(|(own, _)| *own == key).map(|(_, field)| field)
    }

    /// There will be a field to this target by the next tick, if there is room.
    pub(crate) fn ask_for(&self, target: SimId, mobility: Mobility) {
        self.wanted.lock().iter_mut().for_each(|wanted| _ = wanted.insert((target, mobility)));
    }

    /// Makes a field unless there is one, and returns whether there is now.
    pub(super) fn open(&mut self, mesh: &NavMesh, key: FieldKey, goal: Vec2, is_player: bool, tick: u32) -> bool {
        let most = MAX_CELLS / (mesh.grid().width() * mesh.grid().height()) as usize;
        if self.get(key).is_some() {
            return true;
        } else if self.fields.len() >= MAX_FIELDS.min(most) {
            self.fields.retain(|(_, field)| field.ticks_unused(tick) < SPARE);
        }
        let has_room = self.fields.len() < if is_player { most } else { MAX_FIELDS.min(most) };
        if has_room {
            let place = self.fields.partition_point(|(other, _)| *other < key);
            self.fields.insert(place, (key, RouteField::new(mesh, key.1, goal, tick)));
        }
        has_room
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut RouteField> {
        self.fields.iter_mut().map(|(_, field)| field)
    }

    /// Spreads every field over all that it can reach, now.
    pub(crate) fn complete(&mut self) {
        self.iter_mut().for_each(RouteField::complete);
    }

    pub(crate) fn len(&self) -> usize {
        self.fields.len()
    }

    /// The most ticks since any goal was where its near routes lead, and its far routes.
    pub(crate) fn ages(&self, tick: u32) -> [u32; 2] {
        let ages = self.fields.iter().map(|(_, field)| field.ages(tick));
        ages.fold([0; 2], |oldest, ages| [oldest[0].max(ages[0]), oldest[1].max(ages[1])])
    }
}

fn place_of(target: SimId, targets: &Targets, mesh: &NavMesh) -> Option<Vec2> {
    Some(whole(mesh.grid().nearest_floor(targets[targets.index_of(target)?].position)).as_vec2())
}

pub(crate) fn open_wanted_fields(
    mut fields: ResMut<RouteFields>,
    players: Query<(), With<Player>>,
    (mesh, targets, clock): (Res<NavMesh>, Res<Targets>, Res<SimClock>),
) {
    for (target, mobility) in fields.wanted.get_mut().map(std::mem::take).unwrap_or_default() {
        if let Some((index, at)) = targets.index_of(target).zip(place_of(target, &targets, &mesh)) {
            let is_player = players.contains(targets[index].handle.entity);
            fields.open(&mesh, (Goal::Target(target), mobility), at, is_player, clock.tick);
        }
    }
}

pub(super) fn follow_goals(
    mut fields: ResMut<RouteFields>,
    (mesh, targets, clock): (Res<NavMesh>, Res<Targets>, Res<SimClock>),
) {
    let busy = fields.iter_mut().filter(|field| field.is_busy(clock.tick)).count();
    fields.fields.retain_mut(|((goal, _), field)| {
        let at = match *goal {
            Goal::Target(target) => place_of(target, &targets, &mesh),
            Goal::Place(_) | Goal::Spot(_) => Some(field.goal()),
        };
        let at = at.filter(|_| field.ticks_unused(clock.tick) < KEPT);
        at.inspect(|&at| field.follow(&mesh, at, clock.tick, BUDGET / busy.max(1) as u32)).is_some()
    });
}
