//! Sight and hearing, and the choice of a target among those sensed.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Brain, Enemy, EnemyState, Kind, Mobilities, Reason, SenseSettings, hunted::Hunted};
use crate::{
    grid::GridScale,
    movement::Body,
    nav::NavMesh,
    sim::{Alliances, Faction, Huntable, Noises, SimClock},
};

/// Each enemy senses and decides once in this many ticks, on a tick set by its id.
pub(super) const PERIOD: u32 = Noises::LIFETIME;
/// How far past touching an attack begins, and how much farther it holds, in centimetres.
const REACH: f32 = 15.0;
const REACH_SLACK: f32 = 40.0;
/// A target with no route to it counts as this much farther off, which is more than any level is wide.
const CUT_OFF: f32 = 1e6;

/// Present when enemies can notice anything at all.
#[derive(Resource)]
pub(super) struct SensesOn;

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
    pub(crate) fn of(kind: &Kind, state: EnemyState, settings: &SenseSettings) -> Self {
        let (keen, view_angle) = if state.is_aware() { (settings.keep_range, 360.0) } else { (1.0, kind.view_angle) };
        Self { sight: kind.sight * keen, hearing: kind.hearing * keen, view_angle }
    }
}

/// The parts of an enemy that its senses depend on.
#[derive(Clone, Copy)]
pub(super) struct Onlooker<'a> {
    pub(super) enemy: Enemy,
    pub(super) faction: Faction,
    pub(super) kind: &'a Kind,
    pub(super) body: &'a Body,
    pub(super) brain: &'a Brain,
}

/// What one look has told an enemy.
#[derive(Clone, Copy, Default)]
pub(super) struct Look<'a> {
    /// How it learnt of a place, and the place.
    pub(super) clue: Option<(Reason, Vec2)>,
    /// Its target from now on, sensed or remembered.
    pub(super) target: Option<&'a Huntable>,
}

impl<'a> Look<'a> {
    #[inline]
    pub(super) fn sensed(&self) -> Option<&'a Huntable> {
        self.target.filter(|_| self.clue.is_some_and(|(reason, _)| reason != Reason::HeardNoise))
    }
}

/// All that there is to sense.
#[derive(SystemParam)]
pub(super) struct Senses<'w> {
    on: Option<Res<'w, SensesOn>>,
    mesh: Res<'w, NavMesh>,
    mobilities: Mobilities<'w>,
    scale: Res<'w, GridScale>,
    hunted: Res<'w, Hunted>,
    noises: Res<'w, Noises>,
    alliances: Res<'w, Alliances>,
    pub(super) settings: Res<'w, SenseSettings>,
    pub(super) clock: Res<'w, SimClock>,
}

impl Senses<'_> {
    #[inline]
    pub(super) fn look(&self, who: Onlooker) -> Look<'_> {
        if self.on.is_none() {
            return Look::default();
        }
        let (at, ranges) = (who.body.position, Ranges::of(who.kind, who.brain.state, &self.settings));
        let is_hostile = |faction| self.alliances.are_hostile(who.faction, faction);
        let own = who.brain.target.and_then(|own| self.hunted.get(own.id)).filter(|own| is_hostile(own.faction));
        let kept = own.and_then(|own| self.sense(who, ranges, own));

        if self.hunted.len() > usize::from(own.is_some()) {
            let mobility = self.mobilities.of(who.kind, who.body, EnemyState::Pursue, self.mesh.grid());
            let cost_at = |place: Vec2| {
                at.distance(place) + if self.mesh.connects_for(mobility, at, place) { 0.0 } else { CUT_OFF }
            };
            // It stays true to a target that it has only just lost, or a pillar would make it waver.
            let limit = match own {
                Some(own) if kept.is_some() => cost_at(own.position) * self.settings.switch_below,
                Some(_) if !self.has_forgotten(who.brain) => cost_at(who.brain.last_known) * self.settings.switch_below,
                _ => f32::INFINITY,
            };
            let range = if who.enemy.alert { f32::INFINITY } else { ranges.sight.max(ranges.hearing) };
            let cost = |other: &Huntable, to_beat: f32| {
                let is_rival = own.is_none_or(|own| own.handle.id != other.handle.id);
                (is_rival && at.distance(other.position) <= to_beat && self.sense(who, ranges, other).is_some())
                    .then(|| cost_at(other.position))
            };
            if let Some(rival) = self.hunted.cheapest(at, (range, limit), is_hostile, cost) {
                return Look {
                    clue: self.sense(who, ranges, rival).map(|how| (how, rival.position)),
                    target: Some(rival),
                };
            }
        }
        let heard = || {
            let minded = self.noises.newest_first().filter(|noise| noise.maker.is_none_or(is_hostile));
            let mut places = minded.map(|noise| (self.scale.to_cm(noise.at), noise.loudness));
            let (place, _) = places.find(|(place, loudness)| place.distance(at) < who.kind.hearing * loudness)?;
            Some((Reason::HeardNoise, place))
        };
        Look { clue: kept.zip(own.map(|own| own.position)).or_else(heard), target: own }
    }

    /// The target, when there is no other to choose.
    pub(super) fn only_target(&self) -> Option<&Huntable> {
        self.hunted.only().filter(|_| self.on.is_some())
    }

    /// Whether it sensed this target at its last look, still does, and cannot reach it yet.
    #[inline(always)]
    pub(super) fn is_on_trail(&self, who: Onlooker, target: &Huntable) -> bool {
        who.brain.senses_target
            && who.brain.target == Some(target.handle)
            && self.alliances.are_hostile(who.faction, target.faction)
            && self.sense(who, Ranges::of(who.kind, who.brain.state, &self.settings), target).is_some()
            && !self.in_reach(who, target)
    }

    /// How the enemy senses a target now, if it does.
    #[inline(always)]
    fn sense(&self, who: Onlooker, ranges: Ranges, target: &Huntable) -> Option<Reason> {
        if who.enemy.alert {
            return Some(Reason::Alert);
        }
        let offset = target.position - who.body.position;
        let distance = offset.length();
        let in_cone = || {
            ranges.view_angle >= 360.0
                || offset.dot(who.body.facing) >= (distance * libm::cosf(ranges.view_angle.to_radians() / 2.0)) - 0.01
        };
        if distance < ranges.sight && in_cone() && self.mesh.grid().sees(who.body.position, target.position) {
            Some(Reason::SawPlayer)
        } else {
            (distance < ranges.hearing).then_some(Reason::HeardPlayer)
        }
    }

    #[inline]
    pub(super) fn has_forgotten(&self, brain: &Brain) -> bool {
        self.clock.seconds_since(brain.known_at) > self.settings.memory_seconds
    }

    #[inline(always)]
    pub(super) fn in_reach(&self, who: Onlooker, target: &Huntable) -> bool {
        let slack = if who.brain.state == EnemyState::Attack { REACH_SLACK + who.kind.range * 0.2 } else { 0.0 };
        let reach = (who.body.radius + target.radius + REACH).max(who.kind.range) + slack;
        who.body.position.distance_squared(target.position) <= reach * reach
            && self.mesh.grid().sees(who.body.position, target.position)
    }
}
