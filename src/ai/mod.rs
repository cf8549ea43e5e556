//! Enemies: what they are, what they sense, the one machine that changes their state, and what
//! they do in each state.

mod abilities;
mod brain;
mod breach;
mod calls;
mod commands;
mod custom;
mod decide;
mod enter;
mod events;
mod history;
mod hunted;
mod idle;
mod jams;
mod kinds;
mod machine;
mod mobility;
mod orders;
mod plan;
mod pursuit;
mod senses;
mod settings;
mod spawner;
mod spread;

use bevy::{ecs::system::RunSystemOnce, prelude::*};

pub(crate) use abilities::Cooldowns;
pub use abilities::{Ability, AbilityAction, AbilityEvent, AbilityPhase, AbilityPlugin, AbilityUse};
pub use brain::{Brain, EnemyState, Reason};
pub use breach::Breaches;
pub use commands::AiCommands;
pub(crate) use custom::BUILT_IN_STYLES;
pub use custom::{AddBehaviour, AddPursuitStyle, Behaviours, Memory, Situation, Style, Verdict, Vicinity};
pub use events::{Arrived, Breached, NoRoute, StateChanged};
pub(crate) use history::History;
pub use idle::{IdleBehaviorPlugin, IdleStep, Idler};
pub use kinds::{AtDoors, Enemy, Kind, KindId, Kinds};
pub(crate) use machine::edges;
pub(crate) use mobility::Mobilities;
pub(crate) use orders::Mind;
pub use orders::Order;
pub(crate) use plan::Plan;
pub use pursuit::{Aim, Chase, PursuitPlugin, styles};
pub(crate) use pursuit::{Habit, Habits, PursuitMemory, Studies};
pub(crate) use senses::Ranges;
pub(crate) use settings::DEFAULTS;
pub use settings::{BreachSettings, GroupSettings, IdleSettings, LearningSettings, SenseSettings};
pub use spawner::{NewEnemy, SpawnEnemy};

use crate::{
    engine::add_message,
    movement::{Body, MovementPlugin, index_bodies, locate_targets, number_targets},
    nav::{NavMesh, NavPlugin, RouteFields, follow_grid, open_wanted_fields, serve_queue},
    sim::{Part, SimTick, Stage, Track, require},
};

/// What idling and pursuit share: kinds, brains, orders and the state machine.
struct EnemyPlugin;

impl Plugin for EnemyPlugin {
    fn build(&self, app: &mut App) {
        require(app, NavPlugin);
        require(app, MovementPlugin);
        app.add_plugins(orders::plugin);
        app.track_fresh::<Kinds>(Part::Settings, "kinds")
            .track_fresh::<SenseSettings>(Part::Settings, "senses")
            .track_fresh::<GroupSettings>(Part::Settings, "groups")
            .track_fresh::<BreachSettings>(Part::Settings, "breach")
            .track_fresh::<custom::Verdicts>(Part::Minds, "verdicts")
            .track_fresh::<Breaches>(Part::Routes, "breaches")
            .track_each::<Enemy>(Part::Minds, "enemy")
            .track_each::<Brain>(Part::Minds, "brain")
            .track_each::<Plan>(Part::Minds, "plan")
            .track_each::<PursuitMemory>(Part::Minds, "pursuit_memory")
            .track_each::<custom::Memories>(Part::Minds, "memories")
            .track_each::<History>(Part::Minds, "history")
            .replace_on_load::<Enemy>()
            .after_restore(|world, entities| {
                for mut brain in world.query::<&mut Brain>().iter_mut(world) {
                    brain.target.iter_mut().for_each(|target| target.relink(entities));
                }
            });
        app.register_type::<Enemy>().register_type::<Brain>().register_type::<Kind>();
        app.register_type::<SenseSettings>().register_type::<GroupSettings>().register_type::<BreachSettings>();
        app.init_resource::<Behaviours>().init_resource::<hunted::Hunted>();
        app.init_resource::<decide::Pending>().init_resource::<plan::DeadEnds>();
        add_message::<StateChanged>(app);
        add_message::<Arrived>(app);
        add_message::<NoRoute>(app);
        add_message::<Breached>(app);

        let decide = (decide::decide, calls::call_allies, enter::enter_states).chain();
        let routes =
            (plan::report_dead_ends, jams::find_detours.run_if(jams::is_due), breach::breach.run_if(breach::has_work));
        let systems = (
            (kinds::weigh_bodies.run_if(resource_changed::<Kinds>), hunted::list_hunted).chain().in_set(Stage::Field),
            decide.in_set(Stage::Decide),
            routes.chain().in_set(Stage::Routes).after(serve_queue),
        );
        app.add_systems(SimTick, systems.run_if(resource_exists::<NavMesh>))
            .add_systems(Last, spawner::despawn_refused);
    }
}

/// Does now what would otherwise all fall on the first tick: bakes the level, finds the
/// targets and the routes to them, and has hunters make their first plans.
///
/// Call it while a level loads: once its targets are there, so that alert enemies set off as they
/// appear, and again once the enemies are. It does nothing without the plugins and a [`Grid`](crate::Grid).
pub fn warm_up(world: &mut World) {
    if !world.contains_resource::<hunted::Hunted>() {
        return;
    }
    follow_grid(world);
    if world.contains_resource::<NavMesh>() {
        number_targets(world);
        let located = world.run_system_once(locate_targets).and(world.run_system_once(index_bodies));
        let listed = world.run_system_once(ask_for_routes).and(world.run_system_once(hunted::list_hunted));
        located.and(listed).and(world.run_system_once(open_wanted_fields)).expect("the plugins are there");
        world.resource_mut::<RouteFields>().complete();
        if world.contains_resource::<senses::SensesOn>() {
            world
                .run_system_once(pursuit::steer)
                .and(world.run_system_once(open_wanted_fields))
                .expect("the plugins are there");
        }
    }
}

fn ask_for_routes(
    enemies: Query<(&Enemy, &Brain, &Body)>,
    (mesh, fields, kinds, mobilities): (Res<NavMesh>, Res<RouteFields>, Res<Kinds>, Mobilities),
) {
    for (enemy, brain, body) in &enemies {
        let mobility = mobilities.of(&kinds[enemy.kind], body, brain.state, mesh.grid());
        mesh.prepare(mobility);
        brain.sensed_id().into_iter().for_each(|target| fields.ask_for(target, mobility));
    }
}
