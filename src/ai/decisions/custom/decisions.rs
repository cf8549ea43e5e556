//! A host's decisions, asked ahead of the state machine.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Behaviours, Memories};
use crate::ai::{
    decisions::{Brain, EnemyState, decide::perceiver},
    locomotion::Body,
    perception::{Awareness, SENSING_PERIOD, Senses, Surroundings, Vicinity},
    sim::{Faction, Health, Neighbour, SimId},
    world::Enemy,
};

/// What a decision knows of one enemy. Lengths are in centimetres.
#[non_exhaustive]
pub struct Situation<'a> {
    /// The enemy.
    pub entity: Entity,
    /// The name of its kind.
    pub kind: &'a str,
    /// What it is doing.
    pub state: EnemyState,
    /// Where it is.
    pub position: Vec2,
    /// Its hit points.
    pub health: Health,
    /// The target that it senses now, which it will go for unless the verdict says otherwise.
    pub target: Option<Neighbour>,
    /// The walls and bodies round it.
    pub around: Vicinity<'a>,
    /// For reading your own components and resources.
    pub world: &'a World,
}

/// What a decision has an enemy do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// Run from its target, or from where it last knew one to be.
    Flee,
    /// Go on as usual, but fear nothing, however timid or hurt it is.
    Fight,
    /// Sense nothing, and so idle or follow its order.
    Ignore,
    /// Drop everything and go to this point, in centimetres, in [`EnemyState::Directed`].
    GoTo(Vec2),
    /// Go to this point, in centimetres, and face its target from there. It keeps its state, its target and its abilities,
    /// even out of sight.
    MoveTo(Vec2),
    /// As `MoveTo`, but it stands where it is and looks at this point.
    Face(Vec2),
}

impl Verdict {
    pub(crate) fn is_manoeuvre(self) -> bool {
        matches!(self, Self::MoveTo(_) | Self::Face(_))
    }

    fn is_finite(&self) -> bool {
        !matches!(self, Self::GoTo(point) | Self::MoveTo(point) | Self::Face(point) if !point.is_finite())
    }
}

/// The verdicts in force. Each stands until its enemy's next look, so that a call cannot override it.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Verdicts(BTreeMap<SimId, Verdict>);

impl Verdicts {
    #[inline]
    pub(crate) fn of(&self, id: SimId) -> Option<Verdict> {
        self.0.get(&id).copied()
    }
}

type Subject<'a> = (Entity, &'a SimId, &'a Enemy, &'a Faction, &'a Body, &'a Health, Mind<'a>);
type Mind<'a> = (&'a Brain, &'a Awareness, &'a Memories);

/// Decisions may read the whole world, so what they change is written back afterwards.
pub(crate) fn ask_decisions(
    mut commands: Commands,
    world: &World,
    enemies: Query<Subject>,
    (senses, surroundings, behaviours): (Senses, Surroundings, Res<Behaviours>),
) {
    let clock = *senses.clock;
    let (mut verdicts, mut remembered) = (Vec::new(), Vec::new());
    for (entity, &id, &enemy, &faction, body, &health, (brain, awareness, memories)) in &enemies {
        if !clock.is_turn_of(id, SENSING_PERIOD) || (brain.state == EnemyState::Stunned && clock.tick < brain.until) {
            continue;
        }
        let kind = &surroundings.kinds[enemy.kind];
        let situation = Situation {
            entity,
            kind: enemy.kind(&surroundings.kinds),
            state: brain.state,
            position: body.position,
            health,
            target: senses
                .look(perceiver(entity, (&id, &enemy, &faction), kind, body, brain), &mut awareness.clone())
                .sensed()
                .map(Neighbour::from),
            around: Vicinity::of(Some(&surroundings), entity, id, body),
            world,
        };
        let mut memories = memories.clone();
        let verdict = behaviours.decisions.iter().find_map(|(_, decide)| decide(&situation, &mut memories));
        let verdict = verdict.filter(Verdict::is_finite);
        verdicts.extend(verdict.map(|verdict| (id, verdict)));
        remembered.push((entity, memories));
    }
    commands.queue(move |world: &mut World| {
        let mut in_force = world.resource_mut::<Verdicts>();
        in_force.0.retain(|&id, _| !clock.is_turn_of(id, SENSING_PERIOD));
        in_force.0.extend(verdicts);
        for (entity, new) in remembered {
            if let Some(mut memories) = world.get_mut::<Memories>(entity) {
                *memories = new;
            }
        }
    });
}
