//! What arrives, and when.

mod camps;
mod director;
mod entrance;
mod settings;
mod stragglers;

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use camps::pitch_camps;
pub(crate) use director::{Director, DirectorSettings};
pub(super) use director::{Record, direct};
use entrance::{Entrance, Entrances};
pub(crate) use entrance::{LevelEntrances, VIEW, is_on_screen};
use settings::Group;
pub(crate) use settings::{DEFAULTS, TIERS, WaveSettings};

use super::{
    Foe, FoeKind, GameEvent, GameEvents, MAX_ENEMIES, Objectives, RunStatus, SearchPlaces, Stealth, StealthSettings,
    objectives::wave_pace, run::Streams, spawn_foe,
};
use crate::ai::{
    api::*,
    math::{scatter_direction, weighted_choice},
};

/// How long a spawn in plain view is announced for, in seconds.
const WARNING: f32 = 1.5;
/// A large event arrives in parties of this size, one a tick, from all sides.
const PARTY: u32 = 12;
/// How far the members of a party stand from its middle, in centimetres.
const PARTY_SPREAD: f32 = 90.0;
/// An endless run's rate stops rising here, in enemies a second.
const MOST_RATE: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Party {
    pub(super) kind: KindId,
    pub(super) count: u32,
    pub(super) elite: bool,
    /// Events come even when `max_alive` holds groups back.
    pub(super) is_event: bool,
}

/// A party that is about to appear in plain view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SpawnTelegraph {
    pub(crate) at: Vec2,
    pub(crate) lands_at: u32,
    pub(super) party: Party,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Waves {
    /// Enemies owed to the schedule. A group is sent whenever it is not negative.
    pub(super) owed: f32,
    pub(super) waiting: VecDeque<Party>,
    pub(crate) telegraphs: Vec<SpawnTelegraph>,
}

pub(super) fn send_waves(world: &mut World) {
    if !world.resource::<WaveSettings>().enabled {
        return;
    }
    let clock = *world.resource::<SimClock>();
    world.resource_scope(|world, mut waves: Mut<Waves>| {
        world.resource_scope(|world, mut streams: Mut<Streams>| {
            if clock.tick.is_multiple_of(stragglers::PERIOD) {
                stragglers::gather(world, !waves.waiting.is_empty(), &mut streams.waves);
            }
            waves.follow_schedule(world);
            waves.draw_groups(world, clock, &mut streams);
            waves.admit(world, clock, &mut streams);
        });
    });
}

impl Waves {
    fn follow_schedule(&mut self, world: &mut World) {
        let clock = run_clock(world);
        let (settings, kinds) = (world.resource::<WaveSettings>(), world.resource::<Kinds>());
        let tick_of = |seconds: f32| SimClock::default().after(seconds).max(1);
        let is_now = |seconds: f32| tick_of(seconds) == clock.tick;
        let lap = if settings.endless { tick_of(settings.duration) } else { u32::MAX };
        let is_due = |seconds: f32| clock.tick.checked_sub(tick_of(seconds)).is_some_and(|ago| ago.is_multiple_of(lap));
        let mut news = Vec::new();
        let has_finale = world.resource::<Objectives>().0.is_empty();
        for event in settings.events.values().filter(|it| is_due(it.at) && it.count > 0 && (has_finale || !it.finale)) {
            self.waiting.extend(kinds.id(&event.kind).map(|kind| Party {
                kind,
                count: event.count,
                elite: event.elite,
                is_event: true,
            }));
            news.push(event.news.clone());
        }
        // A group's first appearance is not left to chance, though only an announced one breaks the opening lull.
        let is_lull = clock.tick == 1 && self.owed < 0.0;
        let is_new = |group: &&Group| is_now(group.from) && group.weight > 0.0 && !group.is_over(group.from);
        for group in settings.groups.values().filter(is_new).filter(|group| !is_lull || !group.news.is_empty()) {
            self.waiting.extend(kinds.id(&group.kind).map(|kind| Party {
                kind,
                count: group.size,
                elite: false,
                is_event: false,
            }));
            news.push(group.news.clone());
        }
        for line in news.into_iter().filter(|line| !line.is_empty()) {
            world.resource_mut::<GameEvents>().note(GameEvent::News(line));
        }
    }

    fn draw_groups(&mut self, world: &World, clock: SimClock, streams: &mut Streams) {
        let (settings, kinds, director) =
            (world.resource::<WaveSettings>(), world.resource::<Kinds>(), world.resource::<Director>());
        if !self.waiting.is_empty() {
            return;
        }
        let rise = progress(world) * progress(world);
        let is_lost = world.resource::<Stealth>().has_shaken_off(&clock, &run_clock(world));
        let pace = director.pace(clock) * if is_lost { world.resource::<StealthSettings>().hidden_pace } else { 1.0 };
        let rate = settings.first_rate.lerp(settings.last_rate, rise).clamp(0.0, MOST_RATE);
        self.owed += rate * settings.severity() * pace * wave_pace(world) * clock.dt;
        if self.owed <= 0.0 {
            return;
        }
        let now = run_clock(world).seconds();
        let chase = world.resource::<Stealth>().chased_for as f32 * clock.dt;
        let is_open = |group: &&Group| group.from <= now && !group.is_over(now) && group.after_chase <= chase;
        let open = settings.groups.values().filter(is_open);
        let open: Vec<_> = open.filter_map(|group| Some((kinds.id(&group.kind)?, group))).collect();
        let weights: Vec<f32> = open.iter().map(|(kind, group)| group.weight * director.favour(*kind)).collect();
        while self.owed > 0.0 {
            let Some(roll) = weighted_choice(&weights, &mut streams.waves) else {
                self.owed = 0.0;
                break;
            };
            let (kind, group) = open[roll.index];
            self.waiting.push_back(Party { kind, count: group.size, elite: false, is_event: false });
            self.owed -= group.size as f32;
        }
    }

    /// Lets in each waiting party, or as much of it as there is room for.
    fn admit(&mut self, world: &mut World, clock: SimClock, streams: &mut Streams) {
        if self.waiting.is_empty() && self.telegraphs.is_empty() {
            return;
        }
        let mut entrances = Entrances::of(world);
        let mut promised: u32 = self.telegraphs.iter().map(|telegraph| telegraph.party.count).sum();
        for waiting in &mut self.waiting {
            let limit = if waiting.is_event { MAX_ENEMIES } else { world.resource::<WaveSettings>().max_alive };
            let room = limit.saturating_sub(world.resource::<RunStatus>().enemies + promised);
            let party = Party { count: waiting.count.min(PARTY).min(room), ..*waiting };
            if party.count == 0 {
                continue;
            }
            waiting.count -= party.count;
            match entrances.draw(&world.resource::<Kinds>()[party.kind], &mut streams.waves) {
                Entrance::Hidden(at) => spawn_party(world, party, at, streams),
                Entrance::InView(at) => {
                    self.telegraphs.push(SpawnTelegraph { at, lands_at: clock.after(WARNING), party });
                    promised += party.count;
                }
            }
        }
        self.waiting.retain(|party| party.count > 0);
        for telegraph in self.telegraphs.extract_if(.., |telegraph| telegraph.lands_at <= clock.tick) {
            spawn_party(world, telegraph.party, telegraph.at, streams);
        }
    }
}

fn run_clock(world: &World) -> SimClock {
    world.resource::<RunStatus>().clock(*world.resource())
}

/// How far through the run it is, from 0 to 1. An endless run goes past that.
fn progress(world: &World) -> f32 {
    let settings = world.resource::<WaveSettings>();
    (run_clock(world).seconds() / settings.duration).min(if settings.endless { f32::INFINITY } else { 1.0 })
}

fn spawn_party(world: &mut World, party: Party, middle: Vec2, streams: &mut Streams) {
    let goal = SearchPlaces::now(world).draw(world, &mut streams.waves);
    let settings = world.resource::<WaveSettings>();
    let growth = (1.0 + settings.health_growth * progress(world)) * settings.severity();
    let toughness = growth * if party.elite { settings.elite_health } else { 1.0 };
    let kind = FoeKind::of(&world.resource::<Kinds>()[party.kind]);
    let (is_boss, is_prize) = (kind.boss, party.elite || kind.loot);
    for _ in 0..party.count.min(MAX_ENEMIES.saturating_sub(world.resource::<RunStatus>().enemies)) {
        let at = world
            .resource::<Grid>()
            .slide(middle, scatter_direction(world.resource::<RunStatus>().spawned + 1) * PARTY_SPREAD);
        let enemy = NewEnemy::new(party.kind, at);
        let (enemy, toughness) = if is_boss { (enemy.alert(), 1.0) } else { (enemy.searching(goal), toughness) };
        let foe = Foe { elite: party.elite, transient: !is_prize && !is_boss, ..default() };
        spawn_foe(world, enemy, foe, toughness);
    }
    world.resource_mut::<Director>().note_sent(party.kind, party.count);
}
