//! What one enemy sensed and decided at one moment, packed small.

use bevy::{ecs::query::QueryData, math::U16Vec2, prelude::*};

use crate::{
    ai::{
        decisions::{
            AbilityUse, Asleep, Brain, EnemyState, Manoeuvre, Plan, Purpose, Reason, Rulings, Turn, traces_of,
        },
        locomotion::{Body, Intent},
        perception::{Awareness, Sense, SenseSettings, Stimulus, Trace},
        sim::{Health, SimClock, SimId},
        world::{Enemy, KindId},
    },
    platform::engine::item,
};

/// A place is kept to so many centimetres, with which 16 bits span the largest level.
const GRAIN: f32 = 3.2;
/// A strength is kept in so many parts of 1.
const STRENGTH_PARTS: f32 = 20.0;

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) id: SimId,
    pub(super) kind: KindId,
    pub(super) state: EnemyState,
    pub(super) reason: Reason,
    pub(super) since: u32,
    /// In hundredths.
    pub(super) health: u8,
    pub(super) target: Option<SimId>,
    pub(super) senses_target: bool,
    /// The place in their list of the host's decision that is in force, and the index of its verdict.
    pub(super) ruling: Option<(u8, u8)>,
    /// What a tactic or an ability has it doing, and why.
    pub(super) doing: Option<&'static str>,
    at: U16Vec2,
    facing: [i8; 2],
    last_known: U16Vec2,
    /// Its next corner and its goal, while it walks.
    way: Option<[U16Vec2; 2]>,
    strongest: [Option<Felt>; 2],
}

#[derive(Clone, Copy)]
struct Felt {
    sense: Sense,
    own_sense: u16,
    level: u8,
    strength: u8,
    at: U16Vec2,
    tick: u32,
}

#[derive(QueryData)]
pub(super) struct Recorded {
    pub(super) id: &'static SimId,
    enemy: &'static Enemy,
    body: &'static Body,
    intent: &'static Intent,
    brain: &'static Brain,
    plan: &'static Plan,
    awareness: &'static Awareness,
    health: &'static Health,
    rulings: Option<&'static Rulings>,
    manoeuvre: Option<&'static Manoeuvre>,
    turn: Option<&'static Turn>,
    is_asleep: Has<Asleep>,
    uses_ability: Has<AbilityUse>,
}

fn pack(point: Vec2) -> U16Vec2 {
    (point / GRAIN + 0.5).as_u16vec2()
}

fn unpack(point: U16Vec2) -> Vec2 {
    point.as_vec2() * GRAIN
}

impl item!(RecordedItem<'_>) {
    pub(super) fn record(&self, clock: &SimClock, settings: &SenseSettings) -> Record {
        let (brain, traces) = (self.brain, traces_of(self.brain, self.awareness, clock, settings));
        let felt = |&Trace { stimulus: Stimulus { sense, own_sense, strength, at, tick, .. }, level }: &Trace| Felt {
            sense,
            own_sense,
            level: (level * 255.0) as u8,
            strength: (strength * STRENGTH_PARTS) as u8,
            at: pack(at),
            tick,
        };
        let ruling = self.rulings.and_then(|rulings| rulings.at(clock.tick));
        let way = [self.intent.target, self.plan.goal.unwrap_or(self.intent.target)];
        Record {
            id: *self.id,
            kind: self.enemy.kind,
            state: brain.state(),
            reason: brain.reason(),
            since: brain.since(),
            health: (self.health.fraction() * 100.0).ceil() as u8,
            target: brain.target.map(|target| target.id),
            senses_target: brain.senses_target(),
            ruling: ruling.map(|ruling| (ruling.decision as u8, ruling.verdict.index())),
            doing: self.doing(),
            at: pack(self.body.position),
            facing: (self.body.facing * 127.0).to_array().map(|part| part as i8),
            last_known: pack(brain.last_known),
            way: (self.intent.speed > 0.0).then(|| way.map(pack)),
            strongest: [0, 1].map(|rank| traces.get(rank).map(felt)),
        }
    }

    fn doing(&self) -> Option<&'static str> {
        let (is_there, waits) = (self.intent.speed == 0.0, self.turn.is_some_and(|turn| !turn.is_held));
        let either = |there, on_the_way| if is_there { there } else { on_the_way };
        Some(match self.manoeuvre.map(|manoeuvre| manoeuvre.purpose) {
            _ if self.uses_ability => "Using an ability",
            Some(Purpose::TakeCover { .. }) if is_there && waits => "Behind cover, waiting for a turn",
            Some(Purpose::TakeCover { .. }) => either("Behind cover, reloading", "Taking cover to reload"),
            Some(Purpose::StepOut { .. }) => either("Out of cover, to fire", "Stepping out to fire"),
            Some(Purpose::ClearLine) => "Stepping aside: an ally is in its line of fire",
            Some(Purpose::Reposition) => "Moving to another position",
            Some(Purpose::Flank(_)) => "Circling, to close in from another side",
            Some(Purpose::CoverExit) => either("Covering a way out of its target's room", "Going round to a way out"),
            Some(Purpose::Ambush) => either("Waiting at a door: it cannot catch its target", "Heading its target off"),
            Some(Purpose::Directed { .. }) => "Where your decision puts it",
            Some(Purpose::LeaveHazard) => "Getting out of danger",
            Some(Purpose::WaitForHazard) => "Waiting at the edge of danger",
            Some(Purpose::GoRound { crosses: true, .. }) => "Crossing a hazard: there is no way round",
            Some(Purpose::GoRound { .. }) => "Going round a hazard",

            _ if self.is_asleep => "Asleep, until it is hurt",
            _ if waits => "Waiting for a turn",
            _ => self.turn.map(|_| "It has a turn to attack")?,
        })
    }
}

impl Record {
    pub(crate) fn at(&self) -> Vec2 {
        unpack(self.at)
    }

    pub(super) fn facing(&self) -> Vec2 {
        Vec2::from(self.facing.map(f32::from)).normalize_or(Vec2::X)
    }

    pub(super) fn last_known(&self) -> Vec2 {
        unpack(self.last_known)
    }

    pub(super) fn way(&self) -> impl Iterator<Item = Vec2> {
        self.way.into_iter().flatten().map(unpack)
    }

    /// The two things that it had most in mind.
    pub(super) fn traces(&self) -> impl Iterator<Item = Trace> {
        self.strongest.into_iter().flatten().map(|Felt { sense, own_sense, level, strength, at, tick }| {
            let strength = f32::from(strength) / STRENGTH_PARTS;
            Trace {
                stimulus: Stimulus { own_sense, strength, ..Stimulus::new(sense, unpack(at), tick) },
                level: f32::from(level) / 255.0,
            }
        })
    }
}
