//! One look: every stimulus goes into the enemy's awareness, and what it is sure of or suspects comes out.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{Awareness, Perceiver, Sense, Senses, Stimulus, Trace, View, signs::Sign};
use crate::ai::sim::TargetSnapshot;

/// The level to which a noise lifts awareness: enough to go and look, and never enough to be sure.
const NOISE: f32 = 0.7;
/// A searcher has been told of older signs. It minds only those that are this new, in seconds.
const NEWS: f32 = 1.0;

/// What one look has told an enemy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Percept<'a> {
    /// What has made it sure of where to hunt.
    pub(crate) clue: Option<Stimulus>,
    /// Failing that, the trace that this look has left highest, if that is enough to be suspicious of.
    pub(crate) hint: Option<Trace>,
    /// The enemy's target from now on, sensed or remembered.
    pub(crate) target: Option<&'a TargetSnapshot>,
    is_sensed: bool,
}

impl<'a> Percept<'a> {
    #[inline]
    pub(crate) fn sensed(&self) -> Option<&'a TargetSnapshot> {
        self.target.filter(|_| self.is_sensed)
    }
}

impl Senses<'_> {
    #[inline]
    pub(crate) fn look(&self, who: Perceiver, awareness: &mut Awareness) -> Percept<'_> {
        if self.on.is_none() {
            return Percept::default();
        }
        let sensed = match self.own.is_empty() {
            true => self.sense_targets(who, None),
            false => self.sensed_ahead.0.get(&who.handle.id).copied().unwrap_or_default(),
        };
        let reported = awareness.reported.take().map(|stimulus| *stimulus);
        let mut percept = Percept { target: self.own_target(who), ..default() };
        for &stimulus in sensed.0.iter().flatten() {
            self.weigh(stimulus, who, awareness, &mut percept);
        }
        percept.is_sensed = percept.clue.is_some();
        if let Some(target) = percept.sensed() {
            awareness.target_velocity = target.velocity;
            return percept;
        }
        for stimulus in [reported, self.sign_seen(who, awareness), self.noise_heard(who)].into_iter().flatten() {
            self.weigh(stimulus, who, awareness, &mut percept);
        }
        percept.hint = percept.hint.filter(|hint| percept.clue.is_none() && hint.level >= Trace::SUSPICIOUS);
        percept
    }

    /// Of stimuli that count the same, the first wins.
    #[inline]
    fn weigh<'a>(&'a self, stimulus: Stimulus, who: Perceiver, awareness: &mut Awareness, percept: &mut Percept<'a>) {
        let source = stimulus.source.and_then(|source| self.target_index.get(source.id));
        let source = source.filter(|source| self.alliances.are_hostile(who.faction, source.faction));
        // A kind that is sure at once has nothing to add up, and takes a noise for a target too.
        let is_hunted = source.is_some() || (stimulus.sense == Sense::Noise && !who.kind.is_gradual());
        let trace = match is_hunted && (who.enemy.alert || !who.kind.is_gradual()) {
            true => Trace { stimulus, level: Trace::SURE },
            false => awareness.take_in(stimulus, who.notice_seconds(), &self.clock, &self.settings),
        };
        // An old alarm does not make a new noise alarming.
        let trace =
            if stimulus.source.is_some() || is_hunted { trace } else { Trace { level: stimulus.strength, ..trace } };
        if is_hunted && trace.level >= Trace::SURE {
            if percept.clue.is_none() {
                (percept.clue, percept.target) = (Some(stimulus), source.or(percept.target));
                awareness.target_velocity = Vec2::ZERO;
            }
        } else if (source.is_some() || stimulus.source.is_none())
            && percept.hint.is_none_or(|it| it.level < trace.level)
        {
            percept.hint = Some(trace);
        }
    }

    /// The newest noise that the enemy hears and minds.
    #[inline]
    fn noise_heard(&self, who: Perceiver) -> Option<Stimulus> {
        let is_hostile = |maker| self.alliances.are_hostile(who.faction, maker);
        let minded = self.noises.newest_first().filter(|noise| noise.maker.is_none_or(is_hostile));
        let mut sounds = minded.map(|noise| (self.scale.to_cm(noise.at), who.kind.hearing * noise.loudness));
        let (at, _) =
            sounds.find(|&(at, reach)| self.mesh.grid().carries(at, who.body.position, reach, who.kind.muffle))?;
        Some(Stimulus { strength: NOISE, ..Stimulus::new(Sense::Noise, at, self.clock.tick) })
    }

    /// The newest body of an ally that the enemy sees for the first time, or else the newest such sign of the host's.
    #[inline]
    fn sign_seen(&self, who: Perceiver, awareness: &mut Awareness) -> Option<Stimulus> {
        let newest = |signs: &VecDeque<Sign>, noticed: &mut u32, sense: Sense| {
            let is_new = |sign: &&Sign| sign.serial > *noticed && (!who.contact.is_expecting || sign.age < NEWS);
            let is_minded = |sign: &&Sign| sign.side.is_none_or(|side| !self.alliances.are_hostile(who.faction, side));
            let place = |sign: &Sign| if sense == Sense::Sign { self.scale.to_cm(sign.at) } else { sign.at };
            let is_near =
                |sign: &&Sign| place(sign).distance_squared(who.body.position) < who.kind.sight * who.kind.sight;
            let is_seen = |sign: &&Sign| View::of(who.body, self.ranges_of(who)).shows(place(sign), self.mesh.grid());
            let sign = signs.iter().take_while(is_new).filter(is_near).filter(is_minded).find(is_seen)?;
            *noticed = sign.serial;
            Some(Stimulus { strength: sign.strength, ..Stimulus::new(sense, place(sign), self.clock.tick) })
        };
        let [body, sign] = &mut awareness.noticed;
        let fallen = who.kind.is_gradual().then(|| newest(&self.signs.bodies, body, Sense::Fallen)).flatten();
        fallen.or_else(|| newest(&self.signs.left, sign, Sense::Sign))
    }
}
