//! The settings as the widgets have them, on their way to becoming an edit.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui;
use serde_json::Value;

use crate::game::{
    lab::editing::edit_run,
    replay::Edit,
    settings::{Tuning, tree},
};

/// A drag becomes at most one edit in this many seconds, because each one goes into the replay.
const DRAG_PERIOD: f64 = 0.3;

#[derive(Resource, Default)]
pub(super) struct Draft {
    /// The settings that both trees were made from.
    source: Option<Tuning>,
    in_force: Value,
    edited: Value,
    is_dirty: bool,
    committed_at: f64,
}

impl Draft {
    /// `change` gets the tree to edit and the one in force, and says whether it changed anything.
    pub(super) fn edit(&mut self, world: &mut World, change: impl FnOnce(&mut World, &mut Value, &Value) -> bool) {
        let tuning = world.resource::<Tuning>();
        if !self.is_dirty && self.source.as_ref().is_none_or(|source| !Arc::ptr_eq(source, tuning)) {
            self.in_force = tuning.to_tree();
            (self.edited, self.source) = (self.in_force.clone(), Some(tuning.clone()));
        }
        self.is_dirty |= change(world, &mut self.edited, &self.in_force);
    }

    fn take_patch(&mut self, now: f64, is_dragging: bool) -> Option<Value> {
        if !self.is_dirty || (is_dragging && now - self.committed_at < DRAG_PERIOD) {
            return None;
        }
        // Whether or not the edit is accepted, the trees are made afresh from the outcome.
        (self.source, self.is_dirty, self.committed_at) = (None, false, now);
        tree::difference(&self.in_force, &self.edited)
    }
}

pub(in crate::game::lab) fn commit(context: &egui::Context, world: &mut World) {
    let (now, is_dragging) = context.input(|input| (input.time, input.pointer.any_down()));
    if let Some(patch) = world.resource_mut::<Draft>().take_patch(now, is_dragging) {
        edit_run(world, Edit::Settings(patch));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{ai::world::Grid, game::replay::Scenario};

    #[test]
    fn a_drag_makes_few_edits_and_the_last_holds_the_final_value() {
        let mut app = Scenario::on_grid(Grid::from_fn(2, 2, |_, _| false), "waves.enabled = false").unwrap().into_app();
        let mut draft = Draft::default();
        let mut patches = Vec::new();
        for frame in 1..=60 {
            draft.edit(app.world_mut(), |_, tree, _| {
                tree["idle"]["wait"] = json!(100 + frame);
                true
            });
            patches.extend(draft.take_patch(f64::from(frame) / 60.0, frame < 60));
        }
        assert_eq!(patches.len(), 4);
        assert_eq!(patches[3], json!({ "idle": { "wait": 160 } }));
    }
}
