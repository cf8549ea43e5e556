//! The faults that the watchdogs have found in this run, kept through seeks for the timeline.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::{
    ai::{
        lab::{AiLab, list_faults},
        sim::SimClock,
        watchdogs::{AiFault, Watchdogs},
    },
    game::{
        replay::Session,
        settings::Settings,
        view::{Gaze, Pace, TickSet, Viewpoint},
        watched_game::{WatchedGamePlugin, watch_afresh},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(WatchedGamePlugin).init_resource::<FaultMarks>();

    app.add_systems(Update, collect.after(TickSet).run_if(resource_exists::<Session>));
}

/// Insert it to have the first run open paused, with these faults marked, and the last one's culprit selected.
#[derive(Resource)]
pub(crate) struct KnownFaults(pub(crate) Vec<AiFault>);

#[derive(Resource, Default)]
pub(super) struct FaultMarks {
    pub(super) faults: Vec<AiFault>,
    /// Ticks up to here have been judged, and playing them again adds nothing.
    watched_to: u32,
    /// What the run began with, which tells one run from the next.
    run: Option<Arc<Settings>>,
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let faults = world.get_resource::<FaultMarks>().map_or(&[][..], |marks| &marks.faults);
    if let Some((_, lab)) =
        (!faults.is_empty()).then(|| list_faults(ui, faults, world.resource(), *world.resource())).flatten()
    {
        *world.resource_mut() = lab;
        world.resource_mut::<Viewpoint>().gaze = Gaze::Spotlight;
    }
}

fn collect(world: &mut World) {
    let session = world.resource::<Session>();
    let (run, end, tick) = (session.scenario.settings.clone(), session.end(), world.resource::<SimClock>().tick);
    if world.resource::<FaultMarks>().run.as_ref().is_none_or(|old| !Arc::ptr_eq(old, &run)) {
        watch_afresh(world, &run, None);
        let faults = world.remove_resource::<KnownFaults>().map_or_else(Vec::new, |known| known.0);
        faults
            .last()
            .and_then(|fault| fault.ids.first())
            .into_iter()
            .for_each(|&culprit| world.resource_mut::<AiLab>().select(culprit));
        // Or the fault would be over before anybody looked.
        if let Some(mut pace) = world.get_resource_mut::<Pace>().filter(|_| !faults.is_empty()) {
            pace.frozen = true;
        }
        let watched_to = if faults.is_empty() { 0 } else { end };
        world.insert_resource(FaultMarks { faults, watched_to, run: Some(run) });
    }
    let found = world.resource_mut::<Watchdogs>().take_faults();
    let FaultMarks { faults, watched_to, .. } = &mut *world.resource_mut::<FaultMarks>();
    // Taking over drops the rest of the run.
    faults.retain(|fault| fault.tick <= end);
    faults.extend(found.into_iter().filter(|fault| fault.tick > *watched_to));
    *watched_to = tick.max(*watched_to).min(end);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ai::{sim::checksum, world::Grid},
        game::replay::{Rewind, Scenario, headless_app},
    };

    #[test]
    fn a_fault_is_marked_once_through_seeks_and_goes_with_its_branch() {
        let scene = "waves.enabled = false\nplayer = { at = [950, 50], armed = false, invulnerable = true }\n\
                     place = [{ kind = 'hound', at = [50, 50], alert = true }]\nexpect = [{ kind = 'hound', never = true }]";
        let scenario = Scenario::on_grid(Grid::from_fn(10, 1, |_, _| false), scene).unwrap();
        let (mut app, mut unwatched) = (headless_app(), scenario.clone().into_app());
        Session::start(app.init_resource::<AiLab>().add_plugins(plugin).world_mut(), scenario, Rewind::FromSnapshots);
        let marks_after = |app: &mut App, ticks| {
            (0..ticks).for_each(|_| app.update());
            app.world().resource::<FaultMarks>().faults.len()
        };
        assert_eq!(marks_after(&mut app, 240), 1);
        (0..240).for_each(|_| unwatched.update());
        assert_eq!(checksum(app.world_mut()), checksum(unwatched.world_mut()));
        Session::seek(app.world_mut(), 60, u32::MAX);
        assert_eq!(marks_after(&mut app, 170), 1);
        Session::seek(app.world_mut(), 60, u32::MAX);
        Session::take_over(app.world_mut());
        assert_eq!(marks_after(&mut app, 2), 0);
    }
}
