//! Fighting as a team. Each tactic gives a fighter a [`Manoeuvre`], which walks it in place of its state.

mod cover;
mod flank;
mod hazards;
mod laps;
mod manoeuvre;
mod pack;
mod planner;
mod positions;
mod turns;

use bevy::prelude::*;

pub(crate) use manoeuvre::{Manoeuvre, Purpose};
pub(super) use planner::{Fighting, has_tactics};
pub(crate) use turns::Turn;

use super::{orders::Obey, plan::report_route_failures, search::search};
use crate::ai::{
    locomotion::walking::Monitor,
    nav::NavMesh,
    perception::index_targets,
    sim::{Dangers, Hazards, Part, SimTick, Stage, Track},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Fighting>()
        .track_fresh::<Hazards>(Part::Minds, "hazards")
        .track_fresh::<Dangers>(Part::Minds, "dangers")
        .track_fresh::<laps::Laps>(Part::Minds, "laps")
        .track_each::<Manoeuvre>(Part::Minds, "manoeuvre")
        .track_each::<Turn>(Part::Minds, "turn");
    let decide = (turns::take_turns.run_if(any_with_component::<Turn>), planner::plan.run_if(planner::has_work));
    let keep_out = hazards::keep_out.run_if(|dangers: Res<Dangers>| !dangers.is_empty());
    let systems = (
        hazards::gather.after(index_targets).in_set(Stage::Field),
        decide.chain().after(search).in_set(Stage::Decide),
        manoeuvre::carry_out
            .run_if(any_with_component::<Manoeuvre>)
            .before(Obey)
            .in_set(Stage::Idle)
            .in_set(Manoeuvres),
        keep_out.after(Monitor).before(report_route_failures).in_set(Stage::Routes),
    );
    app.add_systems(SimTick, systems.run_if(resource_exists::<NavMesh>));
}

/// Manoeuvres are walked, and ended, in this set.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Manoeuvres;
