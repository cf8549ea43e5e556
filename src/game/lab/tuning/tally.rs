//! Counts the idle choices made under the weights now in force, to set beside what those promise.

use std::sync::Arc;

use bevy::{prelude::*, utils::HashMap};
use bevy_egui::egui::Ui;

use crate::{
    ai::{
        decisions::{History, IdleSettings},
        sim::{SimClock, SimId},
        world::{Enemy, Kinds},
    },
    game::{
        lab::kit::{note, share_chart},
        replay::Session,
        settings::Settings,
    },
};

#[derive(Resource, Default)]
pub(super) struct Tally {
    /// What the run began with, which tells one run from the next.
    run: Option<Arc<Settings>>,
    weights: Option<[f32; 3]>,
    /// When the weights last changed, and each enemy's counts then.
    changed_at: u32,
    earlier: HashMap<SimId, [u32; 3]>,
}

impl Tally {
    fn count(&mut self, world: &mut World) -> [u32; 3] {
        let (weights, tick) = (world.resource::<IdleSettings>().weights(), world.resource::<SimClock>().tick);
        let mut enemies = world.query::<(&SimId, &Enemy, &History)>();
        let has_changed = self.weights.replace(weights).is_some_and(|old| old != weights);
        let run = &world.resource::<Session>().scenario.settings;
        let is_new_run = self.run.replace(run.clone()).is_none_or(|old| !Arc::ptr_eq(&old, run));
        if is_new_run || tick < self.changed_at {
            (self.changed_at, self.earlier) = (0, HashMap::new());
        } else if has_changed {
            self.changed_at = tick;
            self.earlier = enemies.iter(world).map(|(&id, _, history)| (id, history.choice_counts)).collect();
        }
        let kinds = world.resource::<Kinds>();
        let usual = enemies.iter(world).filter(|(_, enemy, _)| kinds[enemy.kind].idle.is_empty());
        usual.fold([0; 3], |sum, (id, _, history)| {
            let earlier = self.earlier.get(id).copied().unwrap_or_default();
            [0, 1, 2].map(|index| sum[index] + history.choice_counts[index].saturating_sub(earlier[index]))
        })
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let counts = world.resource_scope(|world, mut tally: Mut<Tally>| tally.count(world));
    share_chart(ui, counts, world.resource::<IdleSettings>().weights());
    note(ui, format!("Solid: observed in {} rolls. Faint: expected.", counts.iter().sum::<u32>()))
        .on_hover_text("The rolls of living enemies with no weights of their own, since the weights last changed");
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        ai::world::Grid,
        game::replay::{Edit, Scenario},
    };

    #[test]
    fn rolls_made_under_the_old_weights_are_left_out() {
        let scene = "waves.enabled = false\nidle = { wait = 1, look_around = 0, short_patrol = 0 }\n\
                     kinds.mole = { sight = 0, hearing = 0 }\nplayer.armed = false\nplace = [{ kind = 'mole', count = 3 }]";
        let mut app = Scenario::on_grid(Grid::from_fn(9, 9, |_, _| false), scene).unwrap().into_app();
        let mut tally = Tally::default();
        let mut count_after = |app: &mut App, ticks| {
            (0..ticks).for_each(|_| app.update());
            tally.count(app.world_mut()).map(|count| count > 0)
        };
        assert_eq!(count_after(&mut app, 200), [true, false, false]);
        Session::edit(app.world_mut(), Edit::Settings(json!({ "idle": { "wait": 0, "look_around": 1 } }))).unwrap();
        assert_eq!(count_after(&mut app, 0), [false; 3]);
        assert_eq!(count_after(&mut app, 200), [false, true, false]);
    }
}
