//! Takes a body or a target from one end of a link to the other.

use bevy::{ecs::query::QueryData, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Body, Intent, OwnPhysics, Walk};
use crate::{
    ai::{
        nav::Route,
        sim::{SimClock, SimId, Targets},
        world::{Clearance, Grid, GridScale, Hierarchy, Link, put_at},
    },
    platform::engine::{self, Message, Messages},
};

/// A link is entered with this much between its end and the edge of a body, so that several cross at once. In
/// centimetres.
const REACH: f32 = 45.0;

/// On whatever is crossing a [`Link`]. Meanwhile its body stands where it entered, and its `Transform` is yours to
/// animate. Then both are put at the other end. Points are in world units.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Crossing {
    /// The end that it entered.
    pub from: Vec2,
    /// The end that it will leave.
    pub to: Vec2,
    /// The tick on which it entered.
    pub began_at: u32,
    /// The tick on which it leaves. There is none while a host plays the crossing.
    pub ends_at: Option<u32>,
}

/// How far a crossing has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkPhase {
    /// It has begun.
    Entered,
    /// It is over.
    Left,
}

/// Something has entered or left a [`Link`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkEvent {
    /// Who.
    pub entity: Entity,
    /// Which of the two.
    pub phase: LinkPhase,
    /// From where, to where, and when.
    pub crossing: Crossing,
}

/// Who left a link in this tick, and its two ends in centimetres.
#[derive(Resource, Default)]
pub(crate) struct Crossed(pub(crate) Vec<(SimId, [Vec2; 2])>);

impl LinkEvent {
    fn entering(entity: Entity, link: Link, scale: &GridScale, clock: SimClock) -> Self {
        let (from, to) = (scale.to_world(link.from), scale.to_world(link.to));
        let ends_at = (!link.is_played_by_host).then(|| clock.after(link.seconds));
        Self { entity, phase: LinkPhase::Entered, crossing: Crossing { from, to, began_at: clock.tick, ends_at } }
    }
}

/// For whatever a host sends through the nearest link.
pub(crate) fn enter_nearest(world: &mut World, entity: Entity) -> Option<()> {
    let (scale, clock) = (*world.get_resource::<GridScale>()?, *world.get_resource::<SimClock>()?);
    let placed = || Some((world.position_of(entity)?, Clearance::SMALL.cm()));
    let (at, radius) = world.get::<Body>(entity).map(|body| (body.position, body.radius)).or_else(placed)?;
    let link = world
        .get_resource::<Grid>()?
        .link_at(at, radius + REACH)
        .filter(|_| world.get::<Crossing>(entity).is_none())?;
    let event = LinkEvent::entering(entity, link, &scale, clock);
    world.entity_mut(entity).insert(event.crossing);
    world.get_resource_mut().map(|mut messages| engine::write(&mut messages, event))
}

/// For walkers who have got to the link that their route takes.
pub(super) fn enter_links(
    mut commands: Commands,
    walkers: Query<(Entity, &SimId, &Body, &Walk, &Intent), Without<Crossing>>,
    mut messages: ResMut<Messages<LinkEvent>>,
    (grid, scale, clock): (Res<Grid>, Res<GridScale>, Res<SimClock>),
) {
    let mut entered = Vec::new();
    for (entity, &id, body, walk, intent) in &walkers {
        if let Some(link) = walk.link.and_then(|end| end.way_in(grid.links()))
            && intent.speed * body.speed_factor > 0.0
            // A large body may stand to one side of the end.
            && link.from.distance(body.position) <= REACH + body.radius.max(1.5 * body.size_class().cm())
            && grid.floor_for(body.size_class()).is_open(body.position, link.from)
        {
            entered.push((id, LinkEvent::entering(entity, link, &scale, *clock)));
        }
    }
    entered.sort_unstable_by_key(|(id, _)| *id);
    for (_, event) in entered {
        commands.entity(event.entity).insert(event.crossing);
        engine::write(&mut messages, event);
    }
}

pub(super) fn hold_still(mut bodies: Query<(&Body, &mut Intent, Option<&mut Walk>), With<Crossing>>) {
    for (body, mut intent, walk) in &mut bodies {
        *intent = Intent::HALTED;
        walk.into_iter().for_each(|mut walk| walk.note_work(body.position));
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Crosser {
    entity: Entity,
    id: Option<&'static SimId>,
    crossing: &'static Crossing,
    body: Option<&'static mut Body>,

    physics: Option<&'static mut OwnPhysics>,
    walker: Option<(&'static mut Walk, &'static mut Route)>,
}

pub(super) fn leave_links(
    mut commands: Commands,
    mut crossers: Query<Crosser>,
    (mut crossed, mut targets, mut messages): (ResMut<Crossed>, ResMut<Targets>, ResMut<Messages<LinkEvent>>),
    (grid, scale, clock): (Option<Res<Grid>>, Res<GridScale>, Res<SimClock>),
) {
    crossed.0.clear();
    let mut leavers: Vec<_> =
        crossers.iter_mut().filter(|it| it.crossing.ends_at.is_some_and(|at| at <= clock.tick)).collect();
    leavers.sort_unstable_by_key(|it| it.id);
    for CrosserItem { entity, id, crossing: &crossing, body, physics, walker } in leavers {
        let [from, mut to] = [crossing.from, crossing.to].map(|end| scale.to_cm(end));
        if let Some(mut body) = body {
            to = grid.as_ref().map_or(to, |grid| grid.floor_for(body.size_class()).nearest(to));
            body.position = to;
        }
        commands.queue(move |world: &mut World| put_at(world, entity, to));
        physics.into_iter().for_each(|mut physics| physics.forget_place());
        if let Some((mut walk, mut route)) = walker {
            walk.pass_link(to, clock.tick);
            route.pass_link();
        }
        // A target's velocity is measured from where it last was.
        id.and_then(|&id| targets.index_of(id)).into_iter().for_each(|index| targets.0[index].position = to);
        crossed.0.extend(id.map(|&id| (id, [from, to])));
        commands.entity(entity).remove::<Crossing>();
        engine::write(&mut messages, LinkEvent { entity, phase: LinkPhase::Left, crossing });
    }
}
