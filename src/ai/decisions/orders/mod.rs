//! Work that a host gives an enemy.

mod obey;
mod order;
mod resume;
mod squads;
mod stops;

use bevy::prelude::*;

pub use order::Order;
pub(crate) use resume::Mind;
pub use squads::Formation;

use crate::ai::{
    nav::NavMesh,
    sim::{Part, SimTick, Stage, Track},
};

/// Orders are carried out in this set.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Obey;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<Order>()
        .init_resource::<squads::Duties>()
        .track_fresh::<squads::Marches>(Part::Minds, "marches")
        .track_each_observed(Part::Minds, "order", Order::summary)
        .before_save(obey::identify_leaders);
    app.after_restore(|world, entities| {
        for mut order in world.query::<&mut Order>().iter_mut(world) {
            order.leader_mut().into_iter().for_each(|leader| leader.relink(entities));
        }
    });
    let systems =
        (obey::identify_leaders.run_if(obey::has_unknown_leader), obey::locate_leaders, squads::muster, obey::obey)
            .chain();
    app.add_systems(
        SimTick,
        systems.in_set(Obey).in_set(Stage::Idle).run_if(resource_exists::<NavMesh>).run_if(any_with_component::<Order>),
    );
}
