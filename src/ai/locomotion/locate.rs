//! Finds the players and targets at the start of a tick.

use bevy::prelude::*;

use super::Body;
use crate::ai::{
    sim::{Conspicuous, Faction, Handle, IsTarget, SimClock, SimId, Target, TargetSnapshot, Targets, identify},
    world::{Clearance, Hierarchy, Placing},
};

/// A host moves its player once a frame, which is not once a tick, so each measured velocity counts this much.
const SMOOTHING: f32 = 0.3;

pub(super) type Unnumbered = (IsTarget, Without<SimId>);
type Placed<'a> = (Entity, &'a SimId, Option<&'a Body>, Option<&'a Target>, Traits<'a>);
type Traits<'a> = (Option<&'a Faction>, Option<&'a Conspicuous>);

/// Targets are numbered by where they stand, which owes nothing to the order of a query.
pub(crate) fn number_targets(world: &mut World) {
    let mut query = world.query_filtered::<Entity, Unnumbered>();
    let mut new: Vec<_> = query.iter(world).filter_map(|entity| Some((world.position_of(entity)?, entity))).collect();
    new.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    for (_, entity) in new {
        identify(world, entity);
    }
}

pub(crate) fn locate_targets(
    mut targets: ResMut<Targets>,
    placed: Query<Placed, IsTarget>,
    (placing, clock): (Placing, Res<SimClock>),
) {
    let locate =
        |(entity, &id, body, target, (faction, shows)): (Entity, &SimId, Option<&Body>, Option<&Target>, Traits)| {
            let (position, velocity, radius) = match body {
                Some(&Body { position, velocity, radius, .. }) => (position, velocity, radius),
                None => {
                    let position = placing.position_of(entity)?;
                    let velocity = targets.index_of(id).map_or(Vec2::ZERO, |index| {
                        let last = targets[index];
                        last.velocity.lerp((position - last.position) / clock.dt, SMOOTHING)
                    });
                    (
                        position,
                        velocity,
                        target.map_or(Clearance::SMALL.cm(), |target| target.radius / placing.scale.units_per_cm()),
                    )
                }
            };
            let (handle, faction) = (Handle { id, entity }, faction.copied().unwrap_or(Faction::PLAYER));
            let (radius, conspicuous) = (radius.max(0.0), shows.copied().unwrap_or_default());
            position.is_finite().then_some(TargetSnapshot { handle, faction, position, velocity, radius, conspicuous })
        };
    let mut found: Vec<_> = placed.iter().filter_map(locate).collect();
    found.sort_unstable_by_key(|target| target.handle.id);
    targets.0 = found;
}
