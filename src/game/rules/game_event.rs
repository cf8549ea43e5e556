//! Things worth showing. No rule reads them.

use bevy::prelude::*;

use super::{DropKind, Exposure};
use crate::ai::api::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GameEvent {
    Fired { at: Vec2, direction: Vec2, loudness: f32 },
    ShotHitWall { at: Vec2 },
    Pulse { at: Vec2, radius: f32 },
    Lightning { from: Vec2, to: Vec2 },
    EnemyHit { at: Vec2, damage: f32 },
    Ambush { at: Vec2 },
    Turned { at: Vec2 },
    WindUp { at: Vec2 },
    Spat { at: Vec2 },
    EnemyDied { at: Vec2, kind: KindId, elite: bool },
    Slam { at: Vec2, radius: f32 },
    Healed { at: Vec2 },
    Summoned { at: Vec2 },
    PlayerHurt { damage: f32 },
    Dashed { from: Vec2, direction: Vec2 },
    PickedUp { at: Vec2, kind: DropKind },
    Noticed(Exposure),
    Said { speaker: SimId, at: Vec2, line: &'static str },
    LureThrown { from: Vec2, to: Vec2 },
    LureRang { at: Vec2, loudness: f32 },
    Door { at: Vec2 },
    FoundKey { at: Vec2 },
    Collected { at: Vec2 },
    Dart { from: Vec2, to: Vec2 },
    Smashed { at: Vec2 },
    News(String),
}

/// Collects events while it holds a list, which whoever set it must drain.
#[derive(Resource, Default)]
pub(crate) struct GameEvents(pub(crate) Option<Vec<GameEvent>>);

impl GameEvents {
    pub(super) fn note(&mut self, game_event: GameEvent) {
        if let Some(list) = &mut self.0 {
            list.push(game_event);
        }
    }
}
