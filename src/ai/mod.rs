//! Enemies: what they are, what they sense, the one machine that changes their state, and what
//! they do in each state.

mod brain;
mod history;
mod idle;
mod kinds;
mod machine;
mod plan;
mod pursuit;
mod senses;
mod settings;
mod spawner;
mod transitions;

use bevy::prelude::*;

pub use brain::{Brain, EnemyState, Reason};
pub(crate) use history::{History, Transition, TransitionLog};
pub use idle::{IdleBehaviorPlugin, IdleSettings};
pub(crate) use kinds::KindId;
pub use kinds::{Kind, Kinds};
pub(crate) use plan::Plan;
pub use pursuit::{AddPursuitStyle, Aim, Chase, PursuitPlugin, styles};
pub(crate) use pursuit::{BUILT_IN_STYLES, Habit, Habits, PursuitMemory, plan_ahead};
pub(crate) use settings::{DEFAULTS, GroupSettings, LearningSettings, SenseSettings};
pub(crate) use spawner::{Arrival, MAX_ENEMIES, spawn_enemy};
pub use spawner::{Enemy, SpawnEnemy};

use crate::{
    movement::MovementPlugin,
    nav::{NavMesh, NavPlugin},
    sim::{Part, SimTick, Stage, TrackState, require},
};

/// What idling and pursuit share: kinds, brains and the state machine.
struct EnemyPlugin;

impl Plugin for EnemyPlugin {
    fn build(&self, app: &mut App) {
        require(app, NavPlugin);
        require(app, MovementPlugin);
        app.init_tracked::<Kinds>(Part::Settings)
            .init_tracked::<SenseSettings>(Part::Settings)
            .init_tracked::<GroupSettings>(Part::Settings)
            .track_component::<Enemy>(Part::Minds)
            .track_component::<Brain>(Part::Minds)
            .track_component::<Plan>(Part::Minds)
            .track_component::<PursuitMemory>(Part::Minds)
            .track_component::<History>(Part::Minds)
            .init_resource::<transitions::Pending>();
        let decide = (transitions::decide, transitions::call_allies, transitions::enter_states).chain();
        app.add_systems(SimTick, decide.in_set(Stage::Decide).run_if(resource_exists::<NavMesh>));
    }
}
