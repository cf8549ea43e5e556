//! What the lab is looking at.

use bevy::prelude::*;

use super::{
    record::{Record, Recorded},
    recorder::Recorder,
};
use crate::ai::{
    sim::{SimClock, SimId},
    world::Enemy,
};

/// The lab's own state, as a resource that you may read and set.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AiLab {
    /// Whether the panel is showing.
    pub is_open: bool,
    /// The name of the open tab.
    pub tab: &'static str,
    /// The enemy that is being inspected.
    pub selected: Option<SimId>,
    /// Whether the lab has paused Bevy's virtual time.
    pub is_paused: bool,
    /// The tick of the recording that it shows in place of the present. The game is paused meanwhile. A game that can
    /// really rewind takes this after [`AiLabSystems`](super::AiLabSystems), and seeks there.
    pub past: Option<u32>,
    /// Whether your camera is drawn shifted, so that the selected enemy is in view. Its `Transform` is not touched.
    pub follows: bool,
    /// When a click on the level selects an enemy.
    pub picking: LabPicking,
    /// Whether it draws over the level. Turn that off under a menu.
    pub marks_level: bool,
}

/// When a click on the level selects an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabPicking {
    /// While the panel is open.
    WhenOpen,
    /// At any time. It opens the panel.
    Always,
    /// Not now, as while a tool of yours has the pointer.
    Never,
}

impl Default for AiLab {
    fn default() -> Self {
        Self {
            is_open: false,
            tab: "Run",
            selected: None,
            is_paused: false,
            past: None,
            follows: false,
            picking: LabPicking::WhenOpen,
            marks_level: true,
        }
    }
}

impl AiLab {
    /// For [`add_lab_section`](super::AddLabSection::add_lab_section): the place above whichever tab is open.
    pub const HEADER: &str = "";

    /// Opens the inspector on an enemy.
    pub fn select(&mut self, id: SimId) {
        (self.selected, self.is_open, self.tab) = (Some(id), true, "Inspect");
    }
}

/// The selected enemy, if it is alive now.
pub(super) fn selected(world: &mut World) -> Option<Entity> {
    let wanted = world.resource::<AiLab>().selected?;
    let mut enemies = world.query_filtered::<(Entity, &SimId), With<Enemy>>();
    enemies.iter(world).find(|(_, id)| **id == wanted).map(|(entity, _)| entity)
}

/// The same at the time that the lab shows.
pub(super) fn selected_record(world: &mut World) -> Option<Record> {
    let AiLab { selected: id, past, .. } = *world.resource();
    if let Some(tick) = past {
        return world.resource::<Recorder>().frame_at(tick)?.1.of(id?).copied();
    }
    let (entity, mut enemies) = (selected(world)?, world.query::<Recorded>());
    Some(enemies.get(world, entity).ok()?.record(world.resource::<SimClock>(), world.resource()))
}
