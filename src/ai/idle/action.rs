//! Runs the idle actions that a host has added.

use bevy::prelude::*;
use rand::Rng;

use crate::{
    ai::{
        Behaviours, EnemyState, IdleSettings, Plan, Vicinity,
        custom::{Memories, Surroundings},
        plan::{Navigation, Walker},
    },
    engine::Stream,
    grid::Clearance,
    nav::{NavMesh, PointPicker},
};

/// What an idle action knows of its enemy. Lengths are in centimetres.
#[non_exhaustive]
pub struct Idler<'a> {
    /// Where it is.
    pub position: Vec2,
    /// The unit vector that it looks along.
    pub facing: Vec2,
    /// How long ago the action was chosen. It is 0 the first time that the action is asked.
    pub seconds: f32,
    /// Whether it has reached the point of [`IdleStep::WalkTo`], or can get no nearer.
    pub has_arrived: bool,
    /// The walls and bodies round it.
    pub around: Vicinity<'a>,
    stream: &'a mut Stream,
    picker: &'a mut PointPicker,
    mesh: &'a NavMesh,
    clearance: Clearance,
}

impl Idler<'_> {
    /// A number from 0 up to 1, from the enemy's own stream.
    pub fn random(&mut self) -> f32 {
        self.stream.r#gen()
    }

    /// A point drawn from that stream, within `radius` and a short walk away. `None` if there is no room.
    pub fn random_point(&mut self, radius: f32) -> Option<Vec2> {
        self.picker.draw(self.mesh, self.clearance, self.position, radius, self.stream)
    }
}

/// What an idle action has its enemy do for now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum IdleStep {
    /// Stand.
    Stand,
    /// Stand, and look along this direction.
    Face(Vec2),
    /// Stroll to this point, round walls, at the patrol pace.
    WalkTo(Vec2),
    /// Roll for the next action.
    Done,
}

pub(super) fn perform(
    mut enemies: Query<(Walker, &mut Memories, &mut Stream)>,
    mut picker: ResMut<PointPicker>,
    (navigation, surroundings): (Navigation, Surroundings),
    (behaviours, settings): (Res<Behaviours>, Res<IdleSettings>),
) {
    let clock = *navigation.clock;
    for (mut walker, mut memories, mut stream) in &mut enemies {
        if walker.brain.state != EnemyState::IdleAction || walker.plan.is_over() {
            continue;
        }
        let position = walker.body.position;
        let mut idler = Idler {
            position,
            facing: walker.body.facing,
            seconds: clock.seconds_since(walker.brain.since),
            has_arrived: walker.plan.arrived_at.is_some(),
            around: Vicinity::of(Some(&surroundings), walker.entity, *walker.id, &walker.body),
            stream: &mut stream,
            picker: &mut picker,
            mesh: &navigation.mesh,
            clearance: walker.body.size_class(),
        };
        let action = behaviours.actions.get(usize::from(walker.brain.action));
        let step = action.map_or(IdleStep::Done, |(.., act)| act(&mut idler, &mut memories));

        let goal =
            if let IdleStep::WalkTo(point) = step { Some(point).filter(|point| point.is_finite()) } else { None };
        if goal != walker.plan.goal {
            walker.walk(None, 0.0, 1, clock);
            *walker.plan = Plan::toward(goal, clock.tick.max(walker.brain.halted_until));
        }
        match step {
            IdleStep::Face(direction) => walker.body.facing = direction.normalize_or(walker.body.facing),
            IdleStep::Done => walker.plan.arrived_at = Some(clock.tick),
            _ if goal.is_some() && walker.plan.arrived_at.is_none() && walker.plan.replan_at <= clock.tick => {
                let speed = surroundings.kinds[walker.enemy.kind].speed * settings.patrol_pace;
                walker.walk_to_goal(1.0, speed, &navigation);
            }
            _ => {}
        }
    }
}
