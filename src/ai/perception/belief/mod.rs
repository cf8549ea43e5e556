//! Where a lost target may be: an occupancy map for each side (Isla, "Probabilistic Target Tracking and Search Using
//! Occupancy Maps", 2006).
//!
//! Isla diffuses a probability over every cell in every tick. Here belief is a front that visits each cell once, and a
//! cell's likelihood is its place behind that front, so a search costs what it covers and not the whole level.

mod map;
mod spot;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use map::{BeliefMap, Lead};
pub(crate) use spot::{Scout, SpotFinder};

use crate::ai::{
    nav::NavMesh,
    sim::{Faction, SimClock, SimTick, Stage, Track},
    world::{Clearance, Grid, GridScale},
};

/// A map that no searcher has used for this long is dropped, unless it is the host's. In seconds.
const KEPT_FOR: f32 = 5.0;
/// Leads this close in time are about one event, and all count. Otherwise only the newer does. In seconds.
const SAME_EVENT: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.track_search::<Beliefs>("beliefs").after_restore(|world, _| {
        let maps = world.resource_mut::<Beliefs>().into_inner().maps.values_mut();
        maps.filter(|map| !map.is_indexed()).for_each(|map| Arc::make_mut(map).index_cells());
    });
    app.add_systems(SimTick, spread.in_set(Stage::Field).run_if(resource_exists::<NavMesh>));
}

/// Where each side believes that its lost target may be, as a resource. Its enemies with a `search_for` share and
/// divide that, and every searcher of the side clears what it sees. Points are in world units.
///
/// A side has one map, which follows its latest lead. Searchers bring their own leads, so most hosts never touch this.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Beliefs {
    /// A snapshot shares them.
    maps: BTreeMap<Faction, Arc<BeliefMap>>,
    /// The host's leads since the last tick: the place, the velocity and the age.
    given: BTreeMap<Faction, (Vec2, Vec2, f32)>,
    scale: GridScale,
}

impl Beliefs {
    /// Tells a side that its target was at a place and moving so, that many seconds ago. From the next tick its belief
    /// spreads from there. It then keeps a map with or without searchers, and takes no place that one is sent to for a lead.
    pub fn lead(&mut self, side: Faction, at: Vec2, velocity: Vec2, seconds_ago: f32) {
        if at.is_finite() && velocity.is_finite() && !seconds_ago.is_nan() {
            self.given.insert(side, (at, velocity, seconds_ago.clamp(0.0, f32::MAX)));
        }
    }

    /// A place in each cell where a side believes that its target may be, and how far the target would have gone
    /// to get there. Turning back from its heading counts as farther. They come in the order that belief reached them.
    pub fn places(&self, side: Faction) -> impl Iterator<Item = (Vec2, f32)> {
        let in_map = |map| BeliefMap::believed(map).map(move |(cell, cost)| (map.place_in(cell), cost));
        self.map_of(side)
            .into_iter()
            .flat_map(in_map)
            .map(|(place, cost)| (self.scale.to_world(place), cost * self.scale.units_per_cm()))
    }

    /// Whether a side has a map, or will have in the next tick.
    pub fn has_lead(&self, side: Faction) -> bool {
        self.maps.contains_key(&side) || self.given.contains_key(&side)
    }

    pub(crate) fn maps(&self) -> impl Iterator<Item = &BeliefMap> {
        self.maps.values().map(Arc::as_ref)
    }

    pub(crate) fn map_of(&self, side: Faction) -> Option<&BeliefMap> {
        self.maps.get(&side).map(Arc::as_ref)
    }

    pub(crate) fn map_mut(&mut self, side: Faction) -> Option<&mut BeliefMap> {
        self.maps.get_mut(&side).map(Arc::make_mut)
    }

    /// Takes a searcher's lead. One that `is_errand` is only a place that it was sent to.
    pub(crate) fn follow(&mut self, side: Faction, lead: Lead, is_errand: bool, grid: &Grid, clock: &SimClock) {
        let Some(map) = self.map_mut(side) else {
            self.maps.insert(side, BeliefMap::from(lead, grid, clock).into());
            return;
        };
        let newer_by = map.age - lead.age;
        if is_errand && (map.is_hosts || map.is_believed(Grid::cell_at(lead.at))) {
            return;
        }
        if newer_by > SAME_EVENT {
            map.start_over(lead, grid);
        } else if newer_by > -SAME_EVENT {
            map.add_origin(lead.at, grid);
        }
    }
}

fn spread(mut beliefs: ResMut<Beliefs>, mesh: Res<NavMesh>, scale: Res<GridScale>, clock: Res<SimClock>) {
    let (Beliefs { maps, given, scale: known_scale }, grid) = (&mut *beliefs, mesh.grid());
    *known_scale = *scale;
    maps.retain(|_, map| map.is_for(grid) && (map.is_hosts || clock.seconds_since(map.used_at) < KEPT_FOR));
    for (side, (at, velocity, age)) in std::mem::take(given) {
        let lead = Lead { at: scale.to_cm(at), velocity: velocity / scale.units_per_cm(), age };
        let map = maps.entry(side).and_modify(|map| Arc::make_mut(map).start_over(lead, grid));
        Arc::make_mut(map.or_insert_with(|| BeliefMap::from(lead, grid, &clock).into())).is_hosts = true;
    }
    maps.values_mut()
        .map(Arc::make_mut)
        .for_each(|map| map.spread(grid, mesh.roadmap(Clearance::SMALL).map(|it| &**it), clock.dt));
}
