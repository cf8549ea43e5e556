//! Players, and whatever else a host puts up to be hunted.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Faction, Handle, Part, SimId, Track};

pub(super) fn plugin(app: &mut App) {
    app.track_fresh::<Targets>(Part::Bodies, "targets").after_restore(|world, entities| {
        world.resource_mut::<Targets>().0.iter_mut().for_each(|target| target.handle.relink(entities));
    });
    app.track_each::<Player>(Part::Bodies, "player").track_each::<Target>(Part::Bodies, "target");
    app.track_each::<Conspicuous>(Part::Bodies, "conspicuous");
    app.register_type::<Player>().register_type::<Target>().register_type::<Conspicuous>();
}

/// Marks an entity that enemies hunt; there may be several. Give it a `Transform` and move it however
/// you like, or a [`Body`](crate::Body) and an [`Intent`](crate::Intent) to have walls stop it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Player;

/// Marks something other than a player that enemies hunt, such as a base or a decoy. It is placed
/// like a [`Player`], and its middle belongs on floor. Bodies go round it, and never move it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Target {
    /// Its size in world units. A [`Body`](crate::Body)'s own radius takes its place.
    pub radius: f32,
}

impl Target {
    /// A target of that size, in world units.
    pub fn with_radius(radius: f32) -> Self {
        Self { radius }
    }
}

/// Makes a player, a target or an enemy easier or harder to sense. Each figure multiplies the range at which that
/// happens, so it also changes how fast awareness fills. Without one, both are 1.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn crouch(mut commands: Commands, player: Entity) {
///     commands.entity(player).insert(Conspicuous::new(0.6, 0.3));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Conspicuous {
    /// 0: invisible.
    pub to_eye: f32,
    /// 0: silent.
    pub to_ear: f32,
}

impl Conspicuous {
    /// To the eye, and to the ear.
    pub fn new(to_eye: f32, to_ear: f32) -> Self {
        Self { to_eye, to_ear }
    }
}

impl Default for Conspicuous {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

pub(crate) type IsTarget = Or<(With<Player>, With<Target>)>;

/// A body or a target that a search has found.
/// Its lengths are in world units from `Nearby`, and in centimetres in your closures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its entity.
    pub entity: Entity,
    /// Its stable id, which unlike the entity may be stored.
    pub id: SimId,
    /// Its centre.
    pub position: Vec2,
    /// How it moved in its last tick, for each second.
    pub velocity: Vec2,
    /// Its size.
    pub radius: f32,
}

/// Something that can be hunted, as this tick finds it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TargetSnapshot {
    pub(crate) handle: Handle,
    pub(crate) faction: Faction,
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) radius: f32,
    #[serde(default)]
    pub(crate) conspicuous: Conspicuous,
}

impl From<&TargetSnapshot> for Neighbour {
    fn from(
        &TargetSnapshot { handle: Handle { id, entity }, position, velocity, radius, .. }: &TargetSnapshot,
    ) -> Self {
        Self { entity, id, position, velocity, radius }
    }
}

/// Every [`Player`] and [`Target`], in order of id.
#[derive(Resource, Clone, Default, Deref, Serialize, Deserialize)]
pub(crate) struct Targets(pub(crate) Vec<TargetSnapshot>);

impl Targets {
    pub(crate) fn index_of(&self, id: SimId) -> Option<usize> {
        self.0.binary_search_by_key(&id, |target| target.handle.id).ok()
    }
}
