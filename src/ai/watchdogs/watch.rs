//! Runs every watchdog, and keeps what they find.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    AiFault, Watchdog,
    agent::{AgentRecord, ROUND, WatchedAgent, WatchedAgentItem},
    arrival::Arrival,
    bodies::misplaced,
    distance::{Distances, PathQueryFilter},
    expectations::{self, Expectation},
    fault::Finding,
    harm::{EnemySample, HarmRecord},
    progress::{GoalSample, Round},
};
use crate::{
    ai::{
        decisions::{Arrived, Breaches, EnemyState},
        locomotion::{Body, Crowd, OwnPhysics},
        sim::{Alliances, Dangers, Health, Neighbour, SimClock, SimId, Targets},
        world::{Grid, GridScale, KindId, Kinds, TerrainSettings},
    },
    platform::engine::MessageReader,
};

/// Past these, more of the same would say nothing new.
const MAX_FAULTS: usize = 1000;
const MAX_IDS: usize = 100;

/// What [`WatchdogPlugin`](crate::WatchdogPlugin) has found, as a resource. Each rule reports a body once.
#[derive(Resource, Default)]
pub struct Watchdogs {
    faults: Vec<AiFault>,
    expectations: Vec<Expectation>,
    record: Record,
}

/// What is known of the ticks up to `tick`. It begins afresh after a jump in time.
#[derive(Default)]
struct Record {
    tick: u32,
    next_round: u32,
    agents: BTreeMap<SimId, AgentRecord>,
    harm: HarmRecord,
    distances: Distances,
    /// As they were in the last round.
    breaches: BTreeMap<[i32; 2], f32>,
}

impl Watchdogs {
    /// The first thousand faults, in order of time.
    pub fn faults(&self) -> &[AiFault] {
        &self.faults
    }

    /// Takes the faults found so far.
    pub fn take_faults(&mut self) -> Vec<AiFault> {
        std::mem::take(&mut self.faults)
    }

    /// Every enemy of the kind must enter `state` within so many seconds of appearing, unless it is gone by then.
    pub fn expect(&mut self, kind: &str, state: EnemyState, seconds: f32) {
        self.expectations.push(Expectation { kind: kind.to_owned(), state, within: Some(seconds) });
    }

    /// No enemy of the kind may ever be in `state`.
    pub fn forbid(&mut self, kind: &str, state: EnemyState) {
        self.expectations.push(Expectation { kind: kind.to_owned(), state, within: None });
    }

    /// Says which kind did the harm of this tick. Without that, any enemy with a clear line explains it.
    pub fn blame(&mut self, kind: KindId) {
        self.record.harm.blamed = Some(kind);
    }

    /// Makes one fault of each rule's new findings.
    fn file(&mut self, mut findings: Vec<Finding>, clock: SimClock) {
        findings.sort_by_key(|finding| (finding.rule, finding.culprit));
        findings.retain(|finding| {
            let (bit, agent_record) =
                (1 << finding.rule as u32, self.record.agents.entry(finding.culprit).or_default());
            let is_new = agent_record.reported & bit == 0;
            (agent_record.reported, agent_record.seen_at) = (agent_record.reported | bit, clock.tick);
            is_new
        });
        for alike in findings.chunk_by(|a, b| a.rule == b.rule).take(MAX_FAULTS.saturating_sub(self.faults.len())) {
            let mut ids = Vec::new();
            for id in alike.iter().flat_map(|finding| [Some(finding.culprit), finding.other]).flatten() {
                if ids.len() < MAX_IDS && !ids.contains(&id) {
                    ids.push(id);
                }
            }
            let since = clock.tick.saturating_sub((alike[0].seconds / clock.dt) as u32);
            self.faults.push(AiFault { rule: alike[0].rule, tick: clock.tick, since, ids, at: alike[0].at });
        }
    }
}

pub(super) fn watch(
    mut watchdogs: ResMut<Watchdogs>,
    enemies: Query<WatchedAgent>,
    bodies: Query<(&SimId, &Body), Without<OwnPhysics>>,
    (healths, mut arrivals): (Query<&Health>, MessageReader<Arrived>),
    (grid, crowd, targets, scale): (Res<Grid>, Res<Crowd>, Res<Targets>, Res<GridScale>),
    (kinds, alliances, clock): (Res<Kinds>, Res<Alliances>, Res<SimClock>),
    (terrain, breaches, dangers): (Res<TerrainSettings>, Res<Breaches>, Res<Dangers>),
) {
    let (Watchdogs { record, expectations, .. }, clock) = (&mut *watchdogs, *clock);
    if std::mem::replace(&mut record.tick, clock.tick) + 1 != clock.tick {
        *record = Record { tick: clock.tick, ..default() };
    }
    let mut findings: Vec<Finding> = bodies.iter().filter_map(|(&id, body)| misplaced(id, body, &grid)).collect();
    for agent in &enemies {
        let agent_record =
            record.agents.entry(*agent.id).or_insert_with(|| AgentRecord { opened_at: clock.tick, ..default() });
        agent_record.seen_at = clock.tick;
        let near_enough = agent.order.map(|order| match order.squad {
            // A member of a squad arrives at its slot.
            Some(_) => f32::INFINITY,
            None => order.near_enough(scale.units_per_cm()),
        });
        agent_record.near_enough = near_enough.or(agent_record.near_enough);
        findings.extend(agent_record.motion.follow(&agent, clock.seconds()));
        findings.extend(expectations::judge(expectations, &agent, agent_record, &kinds, clock));
    }

    for (agent, goal) in arrivals.read().filter_map(|it| Some((enemies.get(it.entity).ok()?, scale.to_cm(it.goal)))) {
        let (body, filter) = (agent.body, PathQueryFilter::of(agent.body, &kinds[agent.enemy.kind], &grid));
        let arrival =
            record.agents[agent.id].near_enough.map(|near_enough| Arrival { body, filter, goal, near_enough });
        let bodies_within = |reach| crowd.within(&targets, goal, reach);
        if arrival.is_some_and(|arrival| arrival.is_short(&grid, &mut record.distances, bodies_within)) {
            findings.push(agent.finding(Watchdog::EndsShort, 0.0));
        }
    }

    let enemy_samples = || -> Vec<EnemySample> {
        let of = |it: WatchedAgentItem| EnemySample {
            id: *it.id,
            kind: it.enemy.kind,
            faction: *it.faction,
            at: it.body.position,
        };
        enemies.iter().map(of).collect()
    };
    for (target, health) in targets.iter().filter_map(|target| Some((target, healths.get(target.handle.entity).ok()?)))
    {
        let is_in_hazard = dangers.iter().any(|it| it.striker.is_none() && it.touches(target.position, target.radius));
        let finding = record.harm.judge(target, health.current, enemy_samples, &grid, &alliances);
        findings.extend(finding.filter(|_| !is_in_hazard));
    }
    (record.harm.blamed, record.harm.last_tick) = (None, enemy_samples());

    if clock.tick >= record.next_round {
        record.next_round = clock.after(ROUND);
        record.agents.retain(|_, agent_record| clock.seconds_since(agent_record.seen_at) < ROUND);
        record.harm.note_round(enemy_samples(), &targets, &grid);
        let target_of = |agent: &WatchedAgentItem| {
            let entity = agent.brain.target()?;
            let enemy = enemies.get(entity).ok().map(|other| (*other.id, *other.body));
            let enemy = enemy.map(|(id, Body { position, velocity, radius, .. })| Neighbour {
                entity,
                id,
                position,
                velocity,
                radius,
            });
            enemy.or_else(|| targets.iter().find(|target| target.handle.entity == entity).map(Neighbour::from))
        };
        let sample_of = |it: WatchedAgentItem| {
            (
                *it.id,
                GoalSample::of(
                    &it,
                    &kinds[it.enemy.kind],
                    target_of(&it),
                    scale.units_per_cm(),
                    (&grid, &terrain),
                    &mut record.distances,
                ),
            )
        };
        let samples: BTreeMap<SimId, GoalSample> = enemies.iter().map(sample_of).collect();
        let now = breaches.iter().map(|(cell, share)| (cell.to_array(), share)).collect();
        let before = std::mem::replace(&mut record.breaches, now);
        let worked_on = breaches.iter().filter(|(cell, share)| before.get(&cell.to_array()) != Some(share));
        let mut round = Round {
            samples: &samples,
            grid: &grid,
            crowd: &crowd,
            worked_on: worked_on.map(|(cell, _)| cell).collect(),
            distances: &mut record.distances,
            tick: clock.tick,
        };
        for agent in &enemies {
            let AgentRecord { motion, progress, .. } = record.agents.entry(*agent.id).or_default();
            let can_part = |other: &Neighbour| {
                [agent.id, &other.id].iter().any(|id| samples.get(id).is_none_or(GoalSample::can_move))
            };
            findings.extend(motion.shaking(&agent, target_of(&agent)));
            findings.extend(motion.crushed(&agent, &crowd, can_part));
            findings.extend(motion.fleeing_into(&agent, target_of(&agent)));
            findings.extend(progress.judge(&agent, &mut round));
        }
    }
    watchdogs.file(findings, clock);
}
