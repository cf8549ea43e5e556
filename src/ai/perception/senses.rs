//! Whether an enemy sees, hears or feels one target, and how strongly.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{OwnSenses, Sense, SenseSettings, SensedAhead, Sensing, Signs, Stimulus, TargetIndex};
use crate::ai::{
    locomotion::{Body, Mobilities},
    nav::NavMesh,
    sim::{Alliances, Faction, Handle, Noises, SimClock, TargetSnapshot},
    world::{CellKind, Enemy, Grid, GridScale, Kind, Kinds},
};

/// Each enemy senses and decides once in this many ticks, on a tick set by its id.
pub(crate) const SENSING_PERIOD: u32 = Noises::LIFETIME;
/// How far past touching an attack begins, and how much farther it holds, in centimetres.
const REACH: f32 = 15.0;
const REACH_SLACK: f32 = 40.0;
/// Steps at this speed, in cm/s, are heard as far as a kind's `hearing`. They carry in proportion, up to `LOUDEST` times that.
const RUNNING: f32 = 400.0;
pub(super) const LOUDEST: f32 = 2.0;
/// A stimulus from arm's length is this many times as strong as one from the edge of its range.
const NEAREST: f32 = 6.0;
/// The strength of sight at the side of the cone, of the sight of a runner, and of sound. That of a still target dead ahead is 1.
const SIDELONG: f32 = 0.5;
const IN_MOTION: f32 = 1.5;
const BY_EAR: f32 = 0.6;

/// Present when enemies can notice anything at all.
#[derive(Resource)]
pub(crate) struct SensesOn;

/// How far an enemy senses just now, in centimetres.
#[derive(Clone, Copy)]
pub(crate) struct Ranges {
    pub(crate) sight: f32,
    /// How far it sees into tall grass.
    pub(crate) grass_sight: f32,
    pub(crate) hearing: f32,
    /// In degrees.
    pub(crate) view_angle: f32,
}

impl Ranges {
    /// Keeping a target is easier than finding one, so a range's edge causes no flicker.
    #[inline]
    pub(crate) fn of(kind: &Kind, is_aware: bool, settings: &SenseSettings) -> Self {
        let (keen, view_angle) = if is_aware { (settings.keep_range, 360.0) } else { (1.0, kind.view_angle) };
        let grass_sight = settings.grass_sight * keen;
        Self { sight: kind.sight * keen, grass_sight, hearing: kind.hearing * keen, view_angle }
    }
}

/// A cone of sight, which walls and tall grass cut short.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) eye: Vec2,
    pub(crate) facing: Vec2,
    pub(super) sight: f32,
    pub(super) grass_sight: f32,
    /// The cosine of half its width, unless it goes all round.
    edge: Option<f32>,
}

impl View {
    #[inline(always)]
    pub(crate) fn of(body: &Body, ranges: Ranges) -> Self {
        let edge = (ranges.view_angle < 360.0).then(|| libm::cosf(ranges.view_angle.to_radians() / 2.0));
        Self { eye: body.position, facing: body.facing, sight: ranges.sight, grass_sight: ranges.grass_sight, edge }
    }

    #[inline(always)]
    pub(crate) fn shows(&self, point: Vec2, grid: &Grid) -> bool {
        let offset = point - self.eye;
        let distance = offset.length();
        distance < self.sight
            && self.edge.is_none_or(|edge| offset.dot(self.facing) >= distance * edge - 0.01)
            && (distance < self.grass_sight || grid.kind(Grid::cell_at(point)) != CellKind::TallGrass)
            && grid.sees(self.eye, point)
    }

    /// From 1 in the middle of the cone to `SIDELONG` at its side.
    fn directness(&self, point: Vec2) -> f32 {
        let ahead = (point - self.eye).normalize_or(self.facing).dot(self.facing);
        self.edge.map_or(1.0, |edge| 1.0_f32.lerp(SIDELONG, ((1.0 - ahead) / (1.0 - edge).max(1e-6)).min(1.0)))
    }
}

/// How far steps are heard, as a multiple of a kind's hearing.
#[inline(always)]
pub(crate) fn loudness_of_steps(velocity: Vec2) -> f32 {
    (velocity.length() / RUNNING).min(LOUDEST)
}

/// The parts of an enemy that its senses depend on.
#[derive(Clone, Copy)]
pub(crate) struct Perceiver<'a> {
    pub(crate) handle: Handle,
    pub(crate) enemy: Enemy,
    pub(crate) faction: Faction,
    pub(crate) kind: &'a Kind,
    pub(crate) body: &'a Body,
    pub(crate) contact: Contact,
}

impl Perceiver<'_> {
    /// The time that it takes to be sure just now. One that expects a target takes none.
    #[inline]
    pub(super) fn notice_seconds(&self) -> f32 {
        if self.enemy.alert || self.contact.is_expecting { 0.0 } else { self.kind.notice_seconds }
    }

    /// How far it hears a target, as a multiple of its hearing.
    #[inline(always)]
    fn loudness_of(&self, target: &TargetSnapshot) -> f32 {
        let steps = if self.kind.is_gradual() { loudness_of_steps(target.velocity) } else { 1.0 };
        steps * target.conspicuous.to_ear
    }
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
    /// The tick on which it last had the target in plain view.
    pub(crate) seen_at: Option<u32>,
    /// An enemy that is aware of a target senses farther, and all round.
    pub(crate) is_aware: bool,
    /// It hunts or searches.
    pub(crate) is_expecting: bool,
    /// A target that is in reach stays so a little farther out.
    pub(crate) is_in_reach: bool,
}

/// All that there is to sense.
#[derive(SystemParam)]
pub(crate) struct Senses<'w> {
    pub(super) on: Option<Res<'w, SensesOn>>,
    pub(super) mesh: Res<'w, NavMesh>,
    pub(super) mobilities: Mobilities<'w>,
    pub(super) scale: Res<'w, GridScale>,
    pub(super) target_index: Res<'w, TargetIndex>,
    pub(super) noises: Res<'w, Noises>,
    pub(super) signs: Res<'w, Signs>,
    pub(super) alliances: Res<'w, Alliances>,
    pub(super) own: Res<'w, OwnSenses>,
    pub(super) sensed_ahead: Res<'w, SensedAhead>,
    pub(crate) kinds: Res<'w, Kinds>,
    pub(crate) settings: Res<'w, SenseSettings>,
    pub(crate) clock: Res<'w, SimClock>,
}

impl Senses<'_> {
    /// The target, when there is no other to choose and the host has no say in it.
    pub(crate) fn only_target(&self) -> Option<&TargetSnapshot> {
        self.target_index.only().filter(|_| self.on.is_some() && self.own.is_empty())
    }

    /// How the enemy senses this target, if it did at its last look too and cannot reach it yet.
    #[inline(always)]
    pub(crate) fn on_trail(&self, who: Perceiver, target: &TargetSnapshot) -> Option<Sense> {
        let is_own = who.contact.is_sensed
            && who.contact.target == Some(target.handle)
            && self.alliances.are_hostile(who.faction, target.faction);
        is_own.then(|| self.detect(who, target, |_| true))?.filter(|_| !self.in_reach(who, target))
    }

    #[inline(always)]
    pub(super) fn ranges_of(&self, who: Perceiver) -> Ranges {
        Ranges::of(who.kind, who.contact.is_aware, &self.settings)
    }

    #[inline(always)]
    fn view_of(&self, who: Perceiver, target: &TargetSnapshot) -> View {
        let ranges = self.ranges_of(who);
        View::of(who.body, Ranges { sight: ranges.sight * target.conspicuous.to_eye, ..ranges })
    }

    /// The first of the built-in senses that finds a target and is allowed to.
    #[inline(always)]
    fn detect(&self, who: Perceiver, target: &TargetSnapshot, allows: impl Fn(Sense) -> bool) -> Option<Sense> {
        if who.enemy.alert {
            return allows(Sense::Known).then_some(Sense::Known);
        }
        let (grid, from, kind) = (self.mesh.grid(), who.body.position, who.kind);
        // One that hears only what moves would otherwise walk into a still target and not know it.
        let feels = || {
            let has_senses = kind.is_gradual() && kind.sight.max(kind.hearing) > 0.0;
            has_senses
                && from.distance(target.position) <= touch(who, target)
                && grid.has_line_of_fire(from, target.position)
        };
        let hearing = self.ranges_of(who).hearing * who.loudness_of(target);
        if self.view_of(who, target).shows(target.position, grid) && allows(Sense::Sight) {
            Some(Sense::Sight)
        } else if feels() && allows(Sense::Touch) {
            Some(Sense::Touch)
        } else {
            (grid.carries(target.position, from, hearing, kind.muffle) && allows(Sense::Sound)).then_some(Sense::Sound)
        }
    }

    /// How the enemy senses a target now, if it does. With the `world`, the host's senses and vetoes are asked.
    #[inline]
    pub(super) fn stimulus(&self, who: Perceiver, target: &TargetSnapshot, world: Option<&World>) -> Option<Stimulus> {
        let question = |sense: Sense, world| Sensing {
            enemy: who.handle.entity,
            kind: who.enemy.kind(&self.kinds),
            from: self.scale.to_world(who.body.position),
            target: target.handle.entity,
            at: self.scale.to_world(target.position),
            sense,
            world,
        };
        let allows = |sense| {
            world.is_none_or(|world| !self.own.vetoes.iter().any(|(_, forbids)| forbids(&question(sense, world))))
        };
        let of = |sense, strength| Stimulus {
            source: Some(target.handle),
            strength,
            ..Stimulus::new(sense, target.position, self.clock.tick)
        };
        let built_in = self.detect(who, target, allows).map(|sense| of(sense, self.strength(who, target, sense)));
        let Some(world) = world.filter(|_| !built_in.is_some_and(|it| it.sense.is_plain())) else {
            return built_in;
        };
        let asked = question(Sense::Own, world);
        let is_on_storey = self.mesh.grid().are_on_one_storey(who.body.position, target.position);
        let in_reach =
            (0..).zip(&self.own.senses).filter(|(_, own)| is_on_storey && asked.from.distance(asked.at) <= own.reach);
        let own = in_reach.map(|(own_sense, own)| Stimulus { own_sense, ..of(Sense::Own, (own.strength)(&asked)) });
        let own = own.filter(|it| it.strength > 0.0 && allows(Sense::Own));
        own.chain(built_in).max_by(|a, b| a.strength.total_cmp(&b.strength))
    }

    fn strength(&self, who: Perceiver, target: &TargetSnapshot, sense: Sense) -> f32 {
        let nearness = |range: f32| {
            let share = 1.0 - who.body.position.distance(target.position) / range;
            1.0_f32.lerp(NEAREST, share * share)
        };
        match sense {
            _ if who.notice_seconds() <= 0.0 => 1.0,
            Sense::Sight => {
                let view = self.view_of(who, target);
                let motion = 1.0_f32.lerp(IN_MOTION, (target.velocity.length() / RUNNING).min(1.0));
                nearness(view.sight) * view.directness(target.position) * motion
            }
            Sense::Sound => nearness(who.kind.hearing * who.loudness_of(target)) * BY_EAR,
            _ => 1.0,
        }
    }

    #[inline]
    pub(crate) fn has_forgotten(&self, known_at: u32) -> bool {
        self.clock.seconds_since(known_at) > self.settings.memory_seconds
    }

    #[inline(always)]
    pub(crate) fn in_reach(&self, who: Perceiver, target: &TargetSnapshot) -> bool {
        let slack = if who.contact.is_in_reach { REACH_SLACK + who.kind.range * 0.2 } else { 0.0 };
        let reach = touch(who, target).max(who.kind.range) + slack;
        who.body.position.distance_squared(target.position) <= reach * reach
            && self.mesh.grid().has_line_of_fire(who.body.position, target.position)
    }
}

/// The distance between centres at which an enemy can touch a target.
#[inline(always)]
fn touch(who: Perceiver, target: &TargetSnapshot) -> f32 {
    who.body.radius + target.radius + REACH
}
