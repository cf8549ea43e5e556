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
    /// What each means, by [`Self::index`].
    pub(crate) const WORDS: [&str; 6] =
        ["flee", "fight", "ignore all", "go to a point", "move to a point", "face a point"];

    pub(crate) fn index(self) -> u8 {
        match self {
            Self::Flee => 0,
            Self::Fight => 1,
            Self::Ignore => 2,
            Self::GoTo(_) => 3,
            Self::MoveTo(_) => 4,
            Self::Face(_) => 5,
        }
    }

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

/// A verdict, the place in the list of the decision that gave it, and the first and last ticks on which it did.
#[derive(Clone, Copy)]
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    pub(crate) decision: usize,
    ticks: [u32; 2],
}

/// An enemy's latest, newest first. They are for the lab alone.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Rulings([Option<Ruling>; 4]);

impl Rulings {
    /// The one in force on a tick, or that had just ended.
    pub(crate) fn at(&self, tick: u32) -> Option<Ruling> {
        self.0.into_iter().flatten().find(|it| (it.ticks[0]..=it.ticks[1] + SENSING_PERIOD).contains(&tick))
    }

    fn note(&mut self, decision: usize, verdict: Verdict, tick: u32) {
        let going_on = self.at(tick).filter(|last| last.decision == decision);
        if going_on.is_none() {
            self.0.rotate_right(1);
        }
        self.0[0] = Some(Ruling { verdict, decision, ticks: [going_on.map_or(tick, |last| last.ticks[0]), tick] });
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
        let mut decisions = behaviours.decisions.iter().enumerate();
        let ruling = decisions.find_map(|(index, (_, decide))| Some((index, decide(&situation, &mut memories)?)));
        let ruling = ruling.filter(|(_, verdict)| verdict.is_finite());
        verdicts.extend(ruling.map(|(_, verdict)| (id, verdict)));
        remembered.push((entity, memories, ruling));
    }
    commands.queue(move |world: &mut World| {
        let mut in_force = world.resource_mut::<Verdicts>();
        in_force.0.retain(|&id, _| !clock.is_turn_of(id, SENSING_PERIOD));
        in_force.0.extend(verdicts);
        for (entity, new, ruling) in remembered {
            let Ok(mut enemy) = world.get_entity_mut(entity) else { continue };
            if let Some(mut memories) = enemy.get_mut::<Memories>() {
                *memories = new;
            }
            if let Some((decision, verdict)) = ruling {
                enemy.insert_if_new(Rulings::default());
                enemy
                    .get_mut::<Rulings>()
                    .into_iter()
                    .for_each(|mut rulings| rulings.note(decision, verdict, clock.tick));
            }
        }
    });
}
