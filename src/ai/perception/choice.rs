//! The choice among the targets that an enemy senses: one that it can get to, then one in plain view, then the nearest.

use std::cell::LazyCell;

use bevy::prelude::*;

use super::{Cost, Perceiver, Seeker, Senses, Stimulus, senses::LOUDEST};
use crate::ai::{sim::TargetSnapshot, world::CELL};

/// An enemy that is not yet sure of any target attends to so many at once.
const MOST_ATTENDED: usize = 3;
/// What each adds to a target's rank.
const ONLY_HEARD: u8 = 1;
const CUT_OFF: u8 = 2;

/// The stimuli from the targets that an enemy attends to, the best first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sensed(pub(super) [Option<Stimulus>; MOST_ATTENDED]);

impl Senses<'_> {
    /// The enemy's target so far, if that is still there and hostile.
    #[inline]
    pub(super) fn own_target(&self, who: Perceiver) -> Option<&TargetSnapshot> {
        let own = self.target_index.get(who.contact.target?.id)?;
        self.alliances.are_hostile(who.faction, own.faction).then_some(own)
    }

    /// With the `world`, the host's senses and vetoes are asked.
    #[inline]
    pub(crate) fn sense_targets(&self, who: Perceiver, world: Option<&World>) -> Sensed {
        let own = self.own_target(who);
        let kept = own.and_then(|own| self.stimulus(who, own, world));
        let mut sensed = Sensed::default();
        if self.target_index.len() <= usize::from(own.is_some()) {
            sensed.0[0] = kept;
            return sensed;
        }
        let from = who.body.position;
        let mobility = LazyCell::new(|| self.mobilities.of(who.kind, who.body, true, self.mesh.grid()));
        let cut_off = |mobility, place: Vec2| if self.mesh.connects_for(mobility, from, place) { 0 } else { CUT_OFF };
        let rank_of = |place: Vec2, is_seen: bool| cut_off(*mobility, place) + if is_seen { 0 } else { ONLY_HEARD };

        // A target that was only just lost keeps its advantage, or a pillar would make the enemy waver.
        let remembered = Some(who.contact.last_known).filter(|_| !self.has_forgotten(who.contact.known_at));
        let to_beat = own.and(kept.map(|kept| kept.at).or(remembered)).map_or(Cost::WORST, |place| {
            let is_seen = kept.is_some_and(|kept| kept.sense.is_plain())
                || who.contact.seen_at.is_some_and(|tick| !self.has_forgotten(tick));
            Cost {
                rank: rank_of(place, is_seen),
                distance: from.distance(place) * self.settings.switch_below,
                index: 0,
            }
        });
        for slot in 0..if who.notice_seconds() > 0.0 { MOST_ATTENDED } else { 1 } {
            let rank = |index: u32| {
                let other = self.target_index.nth(index);
                let attended = sensed.0.iter().filter_map(|it| it.as_ref()?.source);
                let is_new = attended.chain(own.map(|own| own.handle)).all(|it| it.id != other.handle.id);
                let stimulus = is_new.then(|| self.stimulus(who, other, world))??;
                Some(rank_of(other.position, stimulus.sense.is_plain()))
            };
            let seeker = Seeker {
                from,
                range: self.range_of(who),
                lot: self.clock.tick.wrapping_add(who.handle.id.get()),
                // Regions are those of a small body, which goes wherever a large one does.
                least_rank: |place| cut_off(mobility.as_small(), place),
                rank,
            };
            let is_hostile = |faction| self.alliances.are_hostile(who.faction, faction);
            let Some(rival) = self.target_index.best(is_hostile, &seeker, to_beat) else {
                break;
            };
            sensed.0[slot] = self.stimulus(who, rival, world);
        }
        sensed.0[0] = sensed.0[0].or(kept);
        sensed
    }

    /// The farthest that the enemy could sense any target, in centimetres.
    #[inline]
    fn range_of(&self, who: Perceiver) -> f32 {
        if who.enemy.alert {
            return f32::INFINITY;
        }
        let (ranges, most) = (self.ranges_of(who), self.target_index.most_conspicuous);
        let (steps, touch) = if who.kind.is_gradual() { (LOUDEST, who.body.radius + CELL) } else { (1.0, 0.0) };
        let built_in = (ranges.sight * most.to_eye).max(ranges.hearing * steps * most.to_ear).max(touch);
        self.own.senses.iter().map(|own| own.reach / self.scale.units_per_cm()).fold(built_in, f32::max)
    }
}
