//! The parts of the panel, the lab's own and a host's alike.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::{AiLab, controls, faults, idle_log, inspector, layers, seed, timing, tuning};
use crate::ai::sim::sealed::Sealed;

type Draw = dyn Fn(&mut Ui, &mut World) + Send + Sync;

/// Adds to the panel of [`AiLabPlugin`](super::AiLabPlugin), or changes it.
pub trait AddLabSection: Sealed {
    /// Adds a section to a tab, or replaces the one of that name. A new tab goes last.
    ///
    /// The lab's own are `Seed`, `Idle choices`, `Faults` and `Overlays` in `Run`; `Inspector` in `Inspect`; `Settings` in
    /// `Tune`; `Stages` in `Cost`; and `Time` in [`AiLab::HEADER`].
    ///
    /// ```
    /// # use {bevy::prelude::*, topdown_survival::prelude::*};
    /// App::new().add_lab_section("Loot", "Count", |ui, world| {
    ///     ui.label(format!("{} things", world.entities().len()));
    /// });
    /// ```
    fn add_lab_section(
        &mut self,
        tab: &'static str,
        name: &'static str,
        draw: impl Fn(&mut Ui, &mut World) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddLabSection for App {
    fn add_lab_section(
        &mut self,
        tab: &'static str,
        name: &'static str,
        draw: impl Fn(&mut Ui, &mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        self.init_resource::<Sections>().world_mut().resource_mut::<Sections>().put(tab, name, draw);
        self
    }
}

#[derive(Resource, Clone)]
pub(super) struct Sections(Vec<(&'static str, &'static str, Arc<Draw>)>);

impl Default for Sections {
    fn default() -> Self {
        let mut sections = Self(Vec::new());
        sections.put(AiLab::HEADER, "Time", controls::show);
        sections.put("Run", "Seed", seed::show);
        sections.put("Run", "Idle choices", idle_log::show);
        sections.put("Run", "Faults", faults::show);
        sections.put("Run", "Overlays", layers::show);
        sections.put("Inspect", "Inspector", inspector::show);
        sections.put("Tune", "Settings", tuning::show);
        sections.put("Cost", "Stages", |ui, world| timing::show(ui, world));
        sections
    }
}

impl Sections {
    fn put(
        &mut self,
        tab: &'static str,
        name: &'static str,
        draw: impl Fn(&mut Ui, &mut World) + Send + Sync + 'static,
    ) {
        match self.0.iter_mut().find(|section| (section.0, section.1) == (tab, name)) {
            Some(section) => section.2 = Arc::new(draw),
            None => self.0.push((tab, name, Arc::new(draw))),
        }
    }

    pub(super) fn tabs(&self) -> Vec<&'static str> {
        let firsts =
            self.0.iter().enumerate().filter(|&(index, it)| self.0[..index].iter().all(|other| other.0 != it.0));
        firsts.map(|(_, section)| section.0).filter(|&tab| tab != AiLab::HEADER).collect()
    }

    pub(super) fn show(&self, tab: &str, ui: &mut Ui, world: &mut World) {
        for (_, name, draw) in self.0.iter().filter(|section| section.0 == tab) {
            ui.push_id(name, |ui| draw(ui, world));
        }
    }
}
