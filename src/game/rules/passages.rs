//! The player's keys, and the player's way through links.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{GameEvent, GameEvents, Input, PlayerBody, PlayerTimers};
use crate::ai::{api::*, schema::settings_section};

/// A key is picked up from this near, and a link is entered from this near. In centimetres.
const PICK_UP: f32 = 70.0;
const STEP_IN: f32 = 45.0;
/// A locked door says what it needs once in so many seconds.
const REMINDER: f32 = 4.0;

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Key {
        /// Where it lies.
        pub(crate) at: Option<Vec2> => Point,
        /// It fits the locks that name it.
        pub(crate) name: String => Text,
    }
}

/// Those of the level and its settings. They stay the same all through a run.
#[derive(Resource, Default)]
pub(crate) struct LevelKeys(pub(crate) Vec<Key>);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Keyring {
    pub(crate) held: Vec<String>,
    reminds_from: u32,
}

impl Keyring {
    pub(super) fn holding(held: Vec<String>) -> Self {
        Self { held, reminds_from: 0 }
    }

    /// The keys that are still to be found, and where.
    pub(crate) fn lying<'a>(&'a self, keys: &'a LevelKeys) -> impl Iterator<Item = (&'a str, Vec2)> {
        keys.0.iter().filter(|key| !self.held.contains(&key.name)).filter_map(|key| Some((key.name.as_str(), key.at?)))
    }

    /// The key that the player lacks for a cell.
    pub(crate) fn lacks_for<'a>(&self, grid: &'a Grid, cell: IVec2) -> Option<&'a str> {
        grid.lock_on(cell).filter(|key| grid.kind(cell) == CellKind::Door && !self.held.iter().any(|own| own == key))
    }

    pub(super) fn gain(&mut self, key: String, game_events: &mut GameEvents) {
        if !self.held.contains(&key) {
            game_events.note(GameEvent::News(format!("You have the {key} key")));
            self.held.push(key);
        }
    }

    pub(super) fn remind(&mut self, key: &str, clock: &SimClock, game_events: &mut GameEvents) {
        if clock.tick >= self.reminds_from {
            self.reminds_from = clock.after(REMINDER);
            game_events.note(GameEvent::News(format!("Locked: it needs the {key} key")));
        }
    }
}

pub(super) fn pick_up_keys(
    (mut keyring, mut game_events): (ResMut<Keyring>, ResMut<GameEvents>),
    (player, keys, grid): (PlayerBody, Res<LevelKeys>, Res<Grid>),
) {
    let is_in_reach =
        |&(_, at): &(&str, Vec2)| at.distance(player.position) < PICK_UP && grid.has_line_of_fire(at, player.position);
    let found = keyring.lying(&keys).find(is_in_reach).map(|(name, at)| (name.to_owned(), at));
    if let Some((name, at)) = found {
        game_events.note(GameEvent::FoundKey { at });
        keyring.gain(name, &mut game_events);
    }
}

/// To step onto an end is to go through. One who has just come out there must step off first, or press the door's key.
pub(super) fn take_links(
    mut commands: Commands,
    player: Single<(Entity, &Body, &mut PlayerTimers, Has<Crossing>)>,
    (grid, input, mut game_events): (Res<Grid>, Res<Input>, ResMut<GameEvents>),
) {
    let (entity, body, mut timers, false) = player.into_inner() else { return };
    let link = grid.link_at(body.position, STEP_IN);
    let was_off = std::mem::replace(&mut timers.is_off_links, link.is_none());
    if let Some(link) = link.filter(|_| was_off || input.door()) {
        commands.entity(entity).cross_link();
        game_events.note(GameEvent::Door { at: link.from });
    }
}
