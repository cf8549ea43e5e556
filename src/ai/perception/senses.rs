//! Sight and hearing, and the choice of a target among those sensed.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{SenseSettings, TargetIndex};
use crate::ai::{
    locomotion::{Body, Mobilities},
    nav::NavMesh,
    sim::{Alliances, Faction, Handle, Noises, SimClock, TargetSnapshot},
    world::{Enemy, GridScale, Kind},
};

/// Each enemy senses and decides once in this many ticks, on a tick set by its id.
pub(crate) const SENSING_PERIOD: u32 = Noises::LIFETIME;
/// How far past touching an attack begins, and how much farther it holds, in centimetres.
const REACH: f32 = 15.0;
const REACH_SLACK: f32 = 40.0;
/// A target with no route to it counts as this much farther off, which is more than any level is wide.
const CUT_OFF: f32 = 1e6;

/// Present when enemies can notice anything at all.
#[derive(Resource)]
pub(crate) struct SensesOn;

/// How far an enemy senses just now, in centimetres.
#[derive(Clone, Copy)]
pub(crate) struct Ranges {
    pub(crate) sight: f32,
    pub(crate) hearing: f32,
    /// In degrees.
    pub(crate) view_angle: f32,
}

impl Ranges {
    /// Keeping a target is easier than finding one, so a range's edge causes no flicker.
    #[inline]
    pub(crate) fn of(kind: &Kind, is_aware: bool, settings: &SenseSettings) -> Self {
        let (keen, view_angle) = if is_aware { (settings.keep_range, 360.0) } else { (1.0, kind.view_angle) };
        Self { sight: kind.sight * keen, hearing: kind.hearing * keen, view_angle }
    }
}

/// The parts of an enemy that its senses depend on.
#[derive(Clone, Copy)]
pub(crate) struct Perceiver<'a> {
    pub(crate) enemy: Enemy,
    pub(crate) faction: Faction,
    pub(crate) kind: &'a Kind,
    pub(crate) body: &'a Body,
    pub(crate) contact: Contact,
}

/// What an enemy knew of its target after its last look.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub(crate) target: Option<Handle>,
    /// Whether that look sensed the target, or the enemy was going by memory.
    pub(crate) is_sensed: bool,
    pub(crate) last_known: Vec2,
    /// The tick on which `last_known` was learnt.
    pub(crate) known_at: u32,
    /// An enemy that is aware of a target senses farther, and all round.
    pub(crate) is_aware: bool,
    /// A target that is in reach stays so a little farther out.
    pub(crate) is_in_reach: bool,
}

/// How an enemy learns of a place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stimulus {
    /// An alert enemy knows without sensing.
    Known,
    Seen,
    Heard,
    /// A noise, which tells it of no target.
    Noise,
}

/// What one look has told an enemy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Percept<'a> {
    /// The stimulus, and where it came from.
    pub(crate) clue: Option<(Stimulus, Vec2)>,
    /// The enemy's target from now on, sensed or remembered.
    pub(crate) target: Option<&'a TargetSnapshot>,
}

impl<'a> Percept<'a> {
    #[inline]
    pub(crate) fn sensed(&self) -> Option<&'a TargetSnapshot> {
        self.target.filter(|_| self.clue.is_some_and(|(stimulus, _)| stimulus != Stimulus::Noise))
    }
}

/// All that there is to sense.
#[derive(SystemParam)]
pub(crate) struct Senses<'w> {
    on: Option<Res<'w, SensesOn>>,
    mesh: Res<'w, NavMesh>,
    mobilities: Mobilities<'w>,
    scale: Res<'w, GridScale>,
    target_index: Res<'w, TargetIndex>,
    noises: Res<'w, Noises>,
    alliances: Res<'w, Alliances>,
    pub(crate) settings: Res<'w, SenseSettings>,
    pub(crate) clock: Res<'w, SimClock>,
}

impl Senses<'_> {
    #[inline]
    pub(crate) fn look(&self, who: Perceiver) -> Percept<'_> {
        if self.on.is_none() {
            return Percept::default();
        }
        let (at, ranges) = (who.body.position, Ranges::of(who.kind, who.contact.is_aware, &self.settings));
        let is_hostile = |faction| self.alliances.are_hostile(who.faction, faction);
        let own =
            who.contact.target.and_then(|own| self.target_index.get(own.id)).filter(|own| is_hostile(own.faction));
        let kept = own.and_then(|own| self.sense(who, ranges, own));

        if self.target_index.len() > usize::from(own.is_some()) {
            let mobility = self.mobilities.of(who.kind, who.body, true, self.mesh.grid());
            let cost_at = |place: Vec2| {
                at.distance(place) + if self.mesh.connects_for(mobility, at, place) { 0.0 } else { CUT_OFF }
            };
            // A target that was only just lost keeps its advantage, or a pillar would make the enemy waver.
            let limit = match own {
                Some(own) if kept.is_some() => cost_at(own.position) * self.settings.switch_below,
                Some(_) if !self.has_forgotten(who.contact.known_at) => {
                    cost_at(who.contact.last_known) * self.settings.switch_below
                }
                _ => f32::INFINITY,
            };
            let range = if who.enemy.alert { f32::INFINITY } else { ranges.sight.max(ranges.hearing) };
            let cost = |other: &TargetSnapshot, to_beat: f32| {
                let is_rival = own.is_none_or(|own| own.handle.id != other.handle.id);
                (is_rival && at.distance(other.position) <= to_beat && self.sense(who, ranges, other).is_some())
                    .then(|| cost_at(other.position))
            };
            if let Some(rival) = self.target_index.cheapest(at, (range, limit), is_hostile, cost) {
                return Percept {
                    clue: self.sense(who, ranges, rival).map(|how| (how, rival.position)),
                    target: Some(rival),
                };
            }
        }
        let heard = || {
            let minded = self.noises.newest_first().filter(|noise| noise.maker.is_none_or(is_hostile));
            let mut places = minded.map(|noise| (self.scale.to_cm(noise.at), noise.loudness));
            let (place, _) = places.find(|(place, loudness)| place.distance(at) < who.kind.hearing * loudness)?;
            Some((Stimulus::Noise, place))
        };
        Percept { clue: kept.zip(own.map(|own| own.position)).or_else(heard), target: own }
    }

    /// The target, when there is no other to choose.
    pub(crate) fn only_target(&self) -> Option<&TargetSnapshot> {
        self.target_index.only().filter(|_| self.on.is_some())
    }

    /// Whether the enemy sensed this target at its last look, still does, and cannot reach it yet.
    #[inline(always)]
    pub(crate) fn is_on_trail(&self, who: Perceiver, target: &TargetSnapshot) -> bool {
        who.contact.is_sensed
            && who.contact.target == Some(target.handle)
            && self.alliances.are_hostile(who.faction, target.faction)
            && self.sense(who, Ranges::of(who.kind, who.contact.is_aware, &self.settings), target).is_some()
            && !self.in_reach(who, target)
    }

    /// How the enemy senses a target now, if it does.
    #[inline(always)]
    fn sense(&self, who: Perceiver, ranges: Ranges, target: &TargetSnapshot) -> Option<Stimulus> {
        if who.enemy.alert {
            return Some(Stimulus::Known);
        }
        let offset = target.position - who.body.position;
        let distance = offset.length();
        let in_cone = || {
            ranges.view_angle >= 360.0
                || offset.dot(who.body.facing) >= (distance * libm::cosf(ranges.view_angle.to_radians() / 2.0)) - 0.01
        };
        if distance < ranges.sight && in_cone() && self.mesh.grid().sees(who.body.position, target.position) {
            Some(Stimulus::Seen)
        } else {
            (distance < ranges.hearing).then_some(Stimulus::Heard)
        }
    }

    #[inline]
    pub(crate) fn has_forgotten(&self, known_at: u32) -> bool {
        self.clock.seconds_since(known_at) > self.settings.memory_seconds
    }

    #[inline(always)]
    pub(crate) fn in_reach(&self, who: Perceiver, target: &TargetSnapshot) -> bool {
        let slack = if who.contact.is_in_reach { REACH_SLACK + who.kind.range * 0.2 } else { 0.0 };
        let reach = (who.body.radius + target.radius + REACH).max(who.kind.range) + slack;
        who.body.position.distance_squared(target.position) <= reach * reach
            && self.mesh.grid().sees(who.body.position, target.position)
    }
}
