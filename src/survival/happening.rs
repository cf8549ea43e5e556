//! Things worth showing. No rule reads them.

use bevy::prelude::*;

use super::DropKind;
use crate::api::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Happening {
    Fired { at: Vec2, direction: Vec2, loudness: f32 },
    ShotHitWall { at: Vec2 },
    Pulse { at: Vec2, radius: f32 },
    Lightning { from: Vec2, to: Vec2 },
    EnemyHit { at: Vec2, damage: f32 },
    EnemyDied { at: Vec2, kind: KindId, elite: bool },
    Slam { at: Vec2, radius: f32 },
    Healed { at: Vec2 },
    Summoned { at: Vec2 },
    PlayerHurt { damage: f32 },
    Dashed { from: Vec2, direction: Vec2 },
    PickedUp { at: Vec2, kind: DropKind },
    News(String),
}

/// Collects happenings while it holds a list, which whoever set it must drain.
#[derive(Resource, Default)]
pub(crate) struct Happenings(pub(crate) Option<Vec<Happening>>);

impl Happenings {
    pub(super) fn note(&mut self, happening: Happening) {
        if let Some(list) = &mut self.0 {
            list.push(happening);
        }
    }
}
