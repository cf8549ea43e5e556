//! A host's own senses and vetoes.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Sense, Sensed};
use crate::ai::sim::{SimId, sealed::Sealed};

/// One enemy that may sense one target. Points are in world units.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Sensing<'a> {
    /// The enemy.
    pub enemy: Entity,
    /// The name of its kind.
    pub kind: &'a str,
    /// Where it is.
    pub from: Vec2,
    /// The target.
    pub target: Entity,
    /// Where that is.
    pub at: Vec2,
    /// The sense in question.
    pub sense: Sense,
    /// For reading your own components and resources.
    pub world: &'a World,
}

type Hook<T> = Box<dyn Fn(&Sensing) -> T + Send + Sync>;

pub(super) struct OwnSense {
    pub(super) name: String,
    /// In world units.
    pub(super) reach: f32,
    pub(super) strength: Hook<f32>,
}

/// In the order that they were added.
#[derive(Resource, Default)]
pub(crate) struct OwnSenses {
    pub(super) senses: Vec<OwnSense>,
    pub(super) vetoes: Vec<(String, Hook<bool>)>,
}

impl OwnSenses {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.senses.is_empty() && self.vetoes.is_empty()
    }

    pub(crate) fn name_of(&self, own_sense: u16) -> Option<&str> {
        self.senses.get(usize::from(own_sense)).map(|sense| sense.name.as_str())
    }
}

/// What each enemy whose turn it is senses. The host's closures read the whole world, so with any of them that is
/// found ahead of the system that changes brains. It is made anew in every tick.
#[derive(Resource, Default)]
pub(crate) struct SensedAhead(pub(crate) BTreeMap<SimId, Sensed>);

/// Adds senses and vetoes of your own to an app. They are asked before an enemy chooses a target, each time that it
/// looks: once in four ticks. A name that is used again replaces its earlier closure.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// #[derive(Component)]
/// struct Disguised;
///
/// App::new()
///     .add_veto("disguise", |it| it.sense == Sense::Sight && it.world.get::<Disguised>(it.target).is_some())
///     .add_sense("smell", 600.0, |it| if it.kind == "hound" { 0.5 } else { 0.0 });
/// ```
pub trait AddSense: Sealed {
    /// A sense that is asked about hostile targets within `reach`, in world units, through walls too. It gives a
    /// strength: 0 senses nothing, and 1 makes an enemy sure in its kind's `notice_seconds`.
    fn add_sense(
        &mut self,
        name: &str,
        reach: f32,
        strength: impl Fn(&Sensing) -> f32 + Send + Sync + 'static,
    ) -> &mut Self;

    /// While it gives `true`, that enemy does not sense that target by that sense. Its other senses, other targets
    /// and noises are not affected.
    fn add_veto(&mut self, name: &str, forbids: impl Fn(&Sensing) -> bool + Send + Sync + 'static) -> &mut Self;
}

impl AddSense for App {
    fn add_sense(
        &mut self,
        name: &str,
        reach: f32,
        strength: impl Fn(&Sensing) -> f32 + Send + Sync + 'static,
    ) -> &mut Self {
        let senses = &mut own_senses(self).senses;
        senses.retain(|sense| sense.name != name);
        senses.push(OwnSense { name: name.to_owned(), reach, strength: Box::new(strength) });
        self
    }

    fn add_veto(&mut self, name: &str, forbids: impl Fn(&Sensing) -> bool + Send + Sync + 'static) -> &mut Self {
        let vetoes = &mut own_senses(self).vetoes;
        vetoes.retain(|(other, _)| other != name);
        vetoes.push((name.to_owned(), Box::new(forbids)));
        self
    }
}

fn own_senses(app: &mut App) -> &mut OwnSenses {
    app.init_resource::<OwnSenses>().world_mut().resource_mut::<OwnSenses>().into_inner()
}
