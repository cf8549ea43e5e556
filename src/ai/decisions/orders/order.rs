//! What an order says, and how far it has got.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Formation, stops::Stops};
use crate::ai::{
    decisions::EnemyState,
    sim::{Handle, SimId},
};

/// How near is near enough unless the order says, in centimetres.
const AT_POINT: f32 = 1.0;
const AT_LEADER: f32 = 150.0;

/// Insert one on an enemy to give it work in place of idling, and remove it to call that off.
///
/// The enemy still hunts what it senses, and goes back to its order afterwards. Orders need no
/// [`Player`](crate::Player). Points and lengths are in world units. Where there is no route it sends
/// [`NoRoute`](crate::NoRoute), and waits at the nearest place that it can reach.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn post_guard(mut commands: Commands) {
///     let beat = Order::beat([Vec2::new(150.0, 150.0), Vec2::new(950.0, 150.0)]).at_pace(0.5).pausing(2.0);
///     commands.spawn_enemy("sentry", Vec2::new(150.0, 150.0)).insert(beat);
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Serialize, Deserialize)]
#[reflect(Component)]
#[must_use]
pub struct Order {
    pub(super) task: Task,
    pace: f32,
    near_enough: Option<f32>,
    pub(super) pause_seconds: f32,
    ignores_targets: bool,
    /// The tick on which the enemy first had it.
    pub(super) given_at: Option<u32>,
    #[serde(default)]
    pub(crate) squad: Option<(u32, Formation)>,
}

#[derive(Reflect, Clone, Debug, Serialize, Deserialize)]
pub(super) enum Task {
    GoTo(Vec2),
    /// `leader_at` is in centimetres, and absent once the leader is gone.
    Follow {
        leader: Handle,
        leader_at: Option<Vec2>,
        /// Smoothed, in centimetres a second.
        #[serde(default)]
        leader_speed: f32,
    },
    Beat {
        stops: Stops,
        next: u32,
    },
    /// The place in centimetres and the facing, once the order is given.
    Hold(Option<(Vec2, Vec2)>),
}

impl Order {
    /// Walk to a point. There, or at the edge of a crowd that fills it, the enemy sends
    /// [`Arrived`](crate::Arrived) and the order is removed.
    pub fn go_to(point: Vec2) -> Self {
        Self::new(Task::GoTo(point))
    }

    /// Stay within a cell and a half of anything that has a `Body` or a `Transform`, at its pace. The order is
    /// removed when that is gone.
    pub fn follow(leader: Entity) -> Self {
        Self::new(Task::Follow {
            leader: Handle { id: SimId::default(), entity: leader },
            leader_at: None,
            leader_speed: 0.0,
        })
    }

    /// Walk from stop to stop and round again, sending [`Arrived`](crate::Arrived) at each. A stop
    /// with no route is skipped. Clones of the order share the stops.
    pub fn beat(stops: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Task::Beat { stops: Vec::from_iter(stops).into(), next: 0 })
    }

    /// Stand where it is now, facing the same way, and come back there after a chase or a push.
    pub fn hold() -> Self {
        Self::new(Task::Hold(None))
    }

    /// It senses nothing and hunts nobody while it has this order.
    pub fn ignoring_targets(self) -> Self {
        Self { ignores_targets: true, ..self }
    }

    /// It walks at this share of its full speed.
    pub fn at_pace(self, share: f32) -> Self {
        Self { pace: share.max(0.0), ..self }
    }

    /// This near its point, stop, leader or post is near enough.
    pub fn within(self, distance: f32) -> Self {
        Self { near_enough: Some(distance), ..self }
    }

    /// It stands this long at each stop of a beat.
    pub fn pausing(self, seconds: f32) -> Self {
        Self { pause_seconds: seconds, ..self }
    }

    /// All whose orders have this `number` march together, at the pace of the slowest, so give each a clone. They file
    /// through a gap and form up again. At the end of a `go_to` each arrives at its own slot, and on a beat only the
    /// leader sends [`Arrived`](crate::Arrived). An order to hold takes no notice of it.
    pub fn in_squad(self, number: u32, formation: Formation) -> Self {
        Self { squad: Some((number, formation)), ..self }
    }

    /// It walks first to this stop of a beat, counting from 0 and round again past the last.
    pub fn starting_at(mut self, stop: u32) -> Self {
        if let Task::Beat { stops, next } = &mut self.task {
            *next = stop % stops.len().max(1) as u32;
        }
        self
    }

    /// The state that an enemy is in while it carries this out.
    pub fn state(&self) -> EnemyState {
        match self.task {
            Task::GoTo(_) => EnemyState::GoTo,
            Task::Follow { .. } => EnemyState::Follow,
            Task::Beat { .. } => EnemyState::Beat,
            Task::Hold(_) => EnemyState::Hold,
        }
    }

    fn new(task: Task) -> Self {
        Self {
            task,
            pace: 1.0,
            near_enough: None,
            pause_seconds: 0.0,
            ignores_targets: false,
            given_at: None,
            squad: None,
        }
    }

    /// The order with a beat's fingerprint in place of its stops.
    pub(super) fn summary(&self) -> (Self, Option<u64>) {
        match self.stops() {
            Some((stops, next)) => {
                let task = Task::Beat { stops: default(), next };
                (Self { task, ..*self }, Some(stops.fingerprint))
            }
            None => (self.clone(), None),
        }
    }

    /// A beat's stops, and which of them is next.
    pub(crate) fn stops(&self) -> Option<(&Stops, u32)> {
        if let Task::Beat { stops, next } = &self.task { Some((stops, *next)) } else { None }
    }

    /// The point that it walks to next.
    pub(crate) fn point_ahead(&self) -> Option<Vec2> {
        match &self.task {
            Task::GoTo(point) => Some(*point),
            Task::Beat { stops, next } => stops.get(*next as usize).copied(),
            Task::Follow { .. } | Task::Hold(_) => None,
        }
    }

    pub(crate) fn pace(&self) -> f32 {
        self.pace
    }

    /// In centimetres.
    pub(crate) fn near_enough(&self, units_per_cm: f32) -> f32 {
        let usual = if self.leader().is_some() { AT_LEADER } else { AT_POINT };
        self.near_enough.map_or(usual, |distance| distance / units_per_cm).max(AT_POINT)
    }

    pub(in crate::ai::decisions) fn ignores_targets(&self) -> bool {
        self.ignores_targets
    }

    pub(in crate::ai::decisions) fn came_after(&self, tick: u32) -> bool {
        self.given_at.is_none_or(|given_at| given_at > tick)
    }

    pub(super) fn leader(&self) -> Option<Handle> {
        if let Task::Follow { leader, .. } = self.task { Some(leader) } else { None }
    }

    pub(super) fn leader_mut(&mut self) -> Option<&mut Handle> {
        if let Task::Follow { leader, .. } = &mut self.task { Some(leader) } else { None }
    }
}
