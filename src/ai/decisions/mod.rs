//! What enemies do: the one machine that changes their state, and where each state sends them.

mod abilities;
mod brain;
mod breach;
mod callouts;
mod calls;
mod chase;
mod commands;
mod custom;
mod decide;
mod due;
mod enter;
mod events;
mod history;
mod idle;
mod inquiry;
mod machine;
mod orders;
mod phases;
mod plan;
mod pursuit;
mod requests;
mod retuning;
mod search;
mod settings;
mod sleep;
mod spawner;
pub mod styles;
mod suspicions;
mod tactics;

use bevy::{ecs::system::RunSystemOnce, prelude::*};

pub(crate) use abilities::Cooldowns;
pub use abilities::{AbilityEvent, AbilityPhase, AbilityPlugin, AbilityUse, Intention};
pub use brain::{Brain, EnemyState, Reason};
pub use breach::Breaches;
pub use callouts::{Callout, Remark};
pub use chase::Chase;
pub(crate) use chase::{Habit, Habits};
pub use commands::AiCommands;
pub use custom::{AddBehaviour, AddPursuitStyle, Behaviours, IdleStep, Idler, Memory, Situation, Style, Verdict};
pub(crate) use custom::{BUILT_IN_STYLES, Rulings};
pub use events::{Arrived, Breached, NoRoute, StateChanged};
pub(crate) use history::History;
pub use idle::IdleBehaviorPlugin;
pub(crate) use machine::edges;
pub(crate) use orders::Mind;
pub use orders::{Formation, Order};
pub use phases::Became;
pub(crate) use plan::Plan;
pub use pursuit::PursuitPlugin;
pub(crate) use pursuit::{PursuitMemory, Studies};
pub use settings::{GroupSettings, IdleSettings, LearningSettings};
pub use sleep::Asleep;
pub use spawner::{NewEnemy, SpawnEnemy};
pub(crate) use suspicions::traces_of;
pub use suspicions::{Suspicion, Suspicions};
pub(crate) use tactics::{Manoeuvre, Purpose, Turn};

use crate::{
    ai::{
        locomotion::{
            Aim, Body, Mobilities, MoveRequest, MovementPlugin, Walk, index_bodies, locate_targets, number_targets,
            walking,
        },
        nav::{NavMesh, NavPlugin, RouteFields, follow_grid, open_wanted_fields},
        perception::{self, Awareness, OwnSenses, SensesOn, TargetIndex, index_targets},
        sim::{Part, SimTick, Stage, Track, require},
        world::{Enemy, Kind, Kinds, place_fixtures},
    },
    platform::engine::add_message,
};

/// What idling and pursuit share: kinds, brains, orders and the state machine.
struct EnemyPlugin;

impl Plugin for EnemyPlugin {
    fn build(&self, app: &mut App) {
        require(app, NavPlugin);
        require(app, MovementPlugin);
        app.add_plugins((walking::plugin, perception::plugin, orders::plugin, tactics::plugin));
        app.track_fresh::<Kinds>(Part::Settings, "kinds")
            .track_fresh::<GroupSettings>(Part::Settings, "groups")
            .track_fresh::<custom::Verdicts>(Part::Minds, "verdicts")
            .track_search::<retuning::KindsInForce>("kinds_in_force")
            .track_fresh::<Breaches>(Part::Routes, "breaches")
            .track_fresh::<callouts::Said>(Part::Minds, "callouts")
            .track_each::<inquiry::Inquiry>(Part::Minds, "inquiry")
            .track_each::<Enemy>(Part::Minds, "enemy")
            .track_each::<Brain>(Part::Minds, "brain")
            .track_each::<requests::Asked>(Part::Minds, "asked")
            .track_each::<Asleep>(Part::Minds, "asleep")
            .track_each::<Plan>(Part::Minds, "plan")
            .track_each::<PursuitMemory>(Part::Minds, "pursuit_memory")
            .track_each::<custom::Memories>(Part::Minds, "memories")
            .track_each::<History>(Part::Minds, "history")
            .replace_on_load::<Enemy>()
            .after_restore(|world, entities| {
                for mut brain in world.query::<&mut Brain>().iter_mut(world) {
                    brain.target.iter_mut().for_each(|target| target.relink(entities));
                }
                complete_old_minds(world);
            });
        app.register_type::<Enemy>().register_type::<Brain>().register_type::<Kind>();
        app.register_type::<GroupSettings>();
        app.init_resource::<Behaviours>().init_resource::<decide::Pending>().init_resource::<search::Searching>();
        app.init_resource::<due::Due>();
        add_message::<Became>(app);
        add_message::<Callout>(app);
        add_message::<StateChanged>(app);
        add_message::<Arrived>(app);
        add_message::<NoRoute>(app);
        add_message::<Breached>(app);

        let ask = custom::ask_decisions.run_if(|behaviours: Res<Behaviours>| behaviours.has_decisions());
        let sense = custom::sense_ahead.run_if(|own: Res<OwnSenses>| !own.is_empty());
        let hosts = (sense, ask).chain().run_if(resource_exists::<SensesOn>);
        let decide =
            (hosts, due::find_due, decide::decide, calls::call_allies, enter::enter_states, search::search).chain();
        let requests = (
            requests::stop_when_withdrawn.run_if(any_with_component::<requests::Asked>),
            requests::stop_the_mindless,
            requests::walk_as_asked.run_if(any_with_component::<MoveRequest>),
        );
        let routes = (plan::report_route_failures, breach::breach.run_if(breach::has_work));
        let prepare = (
            retuning::follow_kinds.run_if(retuning::may_differ_from_kinds),
            phases::change_phase.run_if(phases::has_phases),
            sleep::wake.run_if(any_with_component::<Asleep>),
            index_targets,
        );
        let systems = (
            prepare.chain().in_set(Stage::Field),
            decide.in_set(Stage::Decide),
            requests.chain().in_set(Stage::Idle).after(orders::Obey),
            routes.chain().in_set(Stage::Routes).after(walking::Monitor),
        );
        app.add_systems(SimTick, systems.run_if(resource_exists::<NavMesh>))
            .add_systems(Last, spawner::despawn_refused);
    }
}

/// Saves of format 1 hold no walks and no awareness. Each enemy's state asks again, as soon as it may move.
fn complete_old_minds(world: &mut World) {
    let mut enemies = world.query_filtered::<(Entity, &Brain), Without<Walk>>();
    let walks: Vec<_> =
        enemies.iter(world).map(|(entity, brain)| (entity, Walk::from_tick(brain.halted_until))).collect();
    walks.into_iter().for_each(|(entity, walk)| _ = world.entity_mut(entity).insert(walk));
    for entity in world.query_filtered::<Entity, (With<Brain>, Without<Awareness>)>().iter(world).collect::<Vec<_>>() {
        world.entity_mut(entity).insert((Awareness::default(), inquiry::Inquiry::default()));
    }
}

/// Does now what would otherwise all fall on the first tick: bakes the level, finds the
/// targets and the routes to them, and has hunters make their first plans.
///
/// Call it while a level loads: once its targets are there, so that alert enemies set off as they
/// appear, and again once the enemies are. It does nothing without the plugins and a [`Grid`](crate::Grid).
pub fn warm_up(world: &mut World) {
    if !world.contains_resource::<TargetIndex>() {
        return;
    }
    world.run_system_once(place_fixtures).expect("the plugins are there");
    follow_grid(world);
    if world.contains_resource::<NavMesh>() {
        number_targets(world);
        let located = world.run_system_once(locate_targets).and(world.run_system_once(index_bodies));
        let listed = world.run_system_once(ask_for_routes).and(world.run_system_once(index_targets));
        located.and(listed).and(world.run_system_once(open_wanted_fields)).expect("the plugins are there");
        world.resource_mut::<RouteFields>().complete();
        if world.contains_resource::<SensesOn>() {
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
        let mobility = mobilities.of(&kinds[enemy.kind], body, brain.state.may_breach(), mesh.grid());
        mesh.prepare(mobility);
        brain.sensed_id().into_iter().for_each(|target| fields.ask_for(target, mobility));
    }
}
