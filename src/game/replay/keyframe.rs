//! The whole of one moment of a run. A scene starts from one, and a replay carries one every few seconds.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::packing::{read_columns, write_columns};
use crate::{
    ai::{
        decisions::{AbilityUse, Cooldowns, EnemyState, Mind, Order, warm_up},
        locomotion::Body,
        sim::{Handle, SimClock, SimId, StateRegistry},
        world::{Enemy, Grid, Kinds},
    },
    game::{
        rules::{Moment, Outcome, Place, RunStatus, STATES, begin_run, on_floor, player_position, seconds_until},
        settings::{Settings, Tuning},
    },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Keyframe {
    /// Where the player is.
    pub(crate) at: Vec2,
    pub(crate) outcome: Outcome,
    pub(crate) moment: Moment,
    /// One for each enemy, in order of id. A replay stores them by column.
    #[serde(rename = "enemies", serialize_with = "write_columns", deserialize_with = "read_columns")]
    pub(crate) place: Vec<Place>,
}

impl Keyframe {
    pub(crate) fn of(world: &mut World) -> Self {
        let mut enemies = world.query_filtered::<EntityRef, With<Enemy>>();
        let mut beats = BTreeMap::new();
        let mut place: Vec<Place> =
            enemies.iter(world).filter_map(|enemy| place_of(world, enemy, &mut beats)).collect();
        place.sort_unstable_by_key(|place| place.id);
        let outcome = world.resource::<RunStatus>().outcome;
        let at = player_position(world);
        Self { at: world.resource::<Grid>().nearest_floor(at), outcome, moment: Moment::of(world), place }
    }

    /// `settings`, changed to start at this moment.
    pub(crate) fn into_scene(self, settings: &Settings) -> Settings {
        let mut scene = Settings { moment: self.moment, place: self.place, ..settings.clone() };
        scene.player.at = Some(self.at);
        scene
    }

    /// Makes a run in progress this moment. Its tick and its settings stay.
    pub(super) fn impose(&self, world: &mut World, seed: u32) {
        let (clock, kinds) = (*world.resource::<SimClock>(), world.resource::<Kinds>().clone());
        let settings = world.resource::<Tuning>().clone();
        StateRegistry::reset(world);
        world.insert_resource(clock);
        world.insert_resource(kinds);
        world.insert_resource(world.resource::<Grid>().original());
        (*settings).clone().apply(world);
        populate(world, seed, self.at, &self.moment, &self.place);
        world.resource_mut::<RunStatus>().outcome = self.outcome;
    }
}

/// `beats` holds each beat so far by its fingerprint, so that all who walk one share it.
fn place_of(world: &World, enemy: EntityRef, beats: &mut BTreeMap<u64, Arc<[Vec2]>>) -> Option<Place> {
    let (mind, clock) = (Mind::of(enemy)?, world.resource::<SimClock>());
    if !STATES.contains(&mind.state.to_string().as_str()) {
        return Some(Place { alert: mind.alert, ..Place::of(world, enemy)? });
    }
    let off_walls =
        |at: Vec2| if world.resource::<Grid>().is_wall(Grid::cell_at(at)) { on_floor(world, at) } else { at };
    let order = enemy.get::<Order>();
    let (beat, next_stop) = order.and_then(Order::stops).map_or_else(default, |(stops, next)| {
        let beat = beats.entry(stops.fingerprint).or_insert_with(|| stops.iter().copied().map(off_walls).collect());
        (beat.clone(), next)
    });
    let using = enemy.get::<AbilityUse>();
    let cooling = enemy.get::<Cooldowns>().into_iter().flat_map(|all| &all.0).filter(|(_, tick)| **tick > clock.tick);
    Some(Place {
        alert: mind.alert,
        go_to: order.filter(|order| order.state() == EnemyState::GoTo).and_then(Order::point_ahead).map(off_walls),
        beat,
        next_stop,
        squad: order.and_then(|order| order.squad).map(|(number, _)| number),
        formation: order.and_then(|order| order.squad).map(|(_, formation)| formation),
        asleep: mind.is_asleep,
        state: Some(mind.state),
        target: mind.target.filter(|target| target.id != SimId::PLAYER).map(|target| target.id.get()),
        goal: mind.goal.map(|goal| world.resource::<Grid>().nearest_floor(goal).round()),
        busy_for: seconds_until(mind.until, clock),
        halted_for: seconds_until(mind.halted_until, clock),
        using: using.map(|using| using.name().into()),
        aim: using.map(|using| using.aim().round()),
        lands_in: using.map_or(0.0, |using| seconds_until(using.lands_at, clock)),
        cooldowns: cooling.map(|(name, &tick)| (name.clone(), seconds_until(tick, clock))).collect(),
        ..Place::of(world, enemy)?
    })
}

/// Fills a world that has been reset and given its settings and grid.
pub(super) fn populate<'a>(
    world: &mut World,
    seed: u32,
    start: Vec2,
    moment: &Moment,
    places: impl IntoIterator<Item = &'a Place>,
) {
    let mut placed = begin_run(world, seed, start, moment, places);
    placed.retain(|(_, place)| place.state.is_some());
    if !placed.is_empty() {
        let mut bodies = world.query::<(&SimId, Entity)>();
        let handles: BTreeMap<_, _> =
            bodies.iter(world).map(|(&id, entity)| (id.get(), Handle { id, entity })).collect();
        let clock = *world.resource::<SimClock>();
        for &(entity, place) in &placed {
            let mind = Mind {
                state: place.state.unwrap_or(EnemyState::Wait),
                alert: place.alert,
                target: handles.get(&place.target.unwrap_or(0)).copied().filter(|target| target.entity != entity),
                goal: place.goal,
                until: clock.after(place.busy_for),
                halted_until: clock.after(place.halted_for),
                is_asleep: place.asleep,
            };
            mind.resume(world, entity);
            let enemy = &mut world.entity_mut(entity);
            place.using.iter().for_each(|name| AbilityUse::resume(enemy, name, place.aim, place.lands_in, clock));
            Cooldowns::resume(enemy, &place.cooldowns, clock);
        }
    }
    // A first plan may turn a shooter, and the moment says how it stood.
    let facing = |&(entity, _): &(Entity, _)| Some((entity, world.get::<Body>(entity)?.facing));
    let facings: Vec<_> = placed.iter().filter_map(facing).collect();
    warm_up(world);
    for (entity, facing) in facings {
        world.get_mut::<Body>(entity).into_iter().for_each(|mut body| body.facing = facing);
    }
}
