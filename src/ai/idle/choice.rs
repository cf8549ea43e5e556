//! Picks an unaware enemy's next action.

use bevy::{ecs::system::SystemParam, prelude::*};
use rand::Rng;

use super::IdleSettings;
use crate::{
    ai::{EnemyState, History},
    math::weighted_choice,
    nav::{NavMesh, PointPicker},
    sim::Stream,
};

/// A patrol ends on arrival; this only catches one that never arrives, in seconds.
const LONGEST_PATROL: f32 = 120.0;

pub(in crate::ai) struct IdleChoice {
    pub(in crate::ai) state: EnemyState,
    pub(in crate::ai) goal: Option<Vec2>,
    pub(in crate::ai) seconds: f32,
}

/// Both resources are absent in an app without `IdleBehaviorPlugin`.
#[derive(SystemParam)]
pub(in crate::ai) struct IdleChooser<'w> {
    settings: Option<Res<'w, IdleSettings>>,
    picker: Option<ResMut<'w, PointPicker>>,
    mesh: Res<'w, NavMesh>,
}

impl IdleChooser<'_> {
    pub(in crate::ai) fn choose(&mut self, at: Vec2, stream: &mut Stream, history: &mut History) -> IdleChoice {
        let (Some(settings), Some(picker)) = (&self.settings, &mut self.picker) else {
            return IdleChoice { state: EnemyState::Wait, goal: None, seconds: f32::INFINITY };
        };
        let roll = weighted_choice(&settings.weights(), stream);
        let state = roll.map_or(EnemyState::Wait, |roll| {
            history.note_roll(roll, settings.weights());
            EnemyState::IDLE[roll.index]
        });
        let patrols = state == EnemyState::ShortPatrol;
        let goal = patrols.then(|| picker.draw(&self.mesh, at, settings.patrol_radius, stream)).flatten();
        let seconds = match (state, goal) {
            (_, Some(_)) => LONGEST_PATROL,
            (EnemyState::LookAround, _) => settings.look_seconds,
            // Uneven waits keep a camp from moving in step.
            _ => settings.wait_seconds * stream.gen_range(0.5..1.5),
        };
        IdleChoice { state, goal, seconds }
    }
}
