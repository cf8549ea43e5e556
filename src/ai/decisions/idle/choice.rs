//! Picks an unaware enemy's next action.

use bevy::{ecs::system::SystemParam, prelude::*};
use rand::Rng;

use crate::{
    ai::{
        decisions::{Behaviours, EnemyState, History, IdleSettings},
        locomotion::Body,
        math::weighted_choice,
        nav::{NavMesh, PointPicker},
        world::{KindId, Kinds},
    },
    platform::engine::Stream,
};

/// A patrol ends on arrival; this only catches one that never arrives, in seconds.
const LONGEST_PATROL: f32 = 120.0;

pub(in crate::ai::decisions) struct IdleChoice {
    pub(in crate::ai::decisions) state: EnemyState,
    pub(in crate::ai::decisions) goal: Option<Vec2>,
    pub(in crate::ai::decisions) seconds: f32,
    /// Which of the host's actions, if it is one.
    pub(in crate::ai::decisions) action: u16,
}

/// The first two resources are absent in an app without `IdleBehaviorPlugin`.
#[derive(SystemParam)]
pub(in crate::ai::decisions) struct IdleChooser<'w> {
    settings: Option<Res<'w, IdleSettings>>,
    picker: Option<ResMut<'w, PointPicker>>,
    mesh: Res<'w, NavMesh>,
    kinds: Res<'w, Kinds>,
    behaviours: Res<'w, Behaviours>,
}

impl IdleChooser<'_> {
    /// The work of the searches for patrol points since this was last asked.
    pub(in crate::ai::decisions) fn take_work(&mut self) -> u32 {
        self.picker.as_mut().map_or(0, |picker| picker.take_work())
    }

    pub(in crate::ai::decisions) fn choose(
        &mut self,
        kind: KindId,
        body: &Body,
        stream: &mut Stream,
        history: &mut History,
    ) -> IdleChoice {
        let (Some(settings), Some(picker)) = (&self.settings, &mut self.picker) else {
            return IdleChoice { state: EnemyState::Wait, goal: None, seconds: f32::INFINITY, action: 0 };
        };
        let kind = &self.kinds[kind];
        let built_in = IdleSettings::ACTIONS.into_iter().zip(settings.weights());
        let hosts = self.behaviours.actions.iter().map(|(name, weight, _)| (name.as_str(), *weight));
        let weights: Vec<f32> =
            built_in.chain(hosts).map(|(name, usual)| kind.idle.get(name).copied().unwrap_or(usual)).collect();
        let (state, action) = weighted_choice(&weights, stream).map_or((EnemyState::Wait, 0), |roll| {
            let state = EnemyState::IDLE.get(roll.index).copied().unwrap_or(EnemyState::IdleAction);
            history.note_roll(state, roll, [weights[0], weights[1], weights[2]]);
            (state, roll.index.saturating_sub(EnemyState::IDLE.len()) as u16)
        });
        let patrols = state == EnemyState::ShortPatrol && kind.speed > 0.0;
        let draw = || picker.draw(&self.mesh, body.size_class(), body.position, settings.patrol_radius, stream);
        let goal = patrols.then(draw).flatten();
        let seconds = match (state, goal) {
            (_, Some(_)) => LONGEST_PATROL,
            (EnemyState::IdleAction, _) => f32::INFINITY,
            (EnemyState::LookAround, _) => settings.look_seconds,
            // Uneven waits keep a camp from moving in step.
            _ => settings.wait_seconds * stream.gen_range(0.5..1.5),
        };
        IdleChoice { state, goal, seconds, action }
    }
}
