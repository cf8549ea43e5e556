//! `--trace` and `--events`.

use std::{fmt::Write, path::Path};

use bevy::prelude::*;
use serde::Serialize;

use super::{
    args::RecordArgs,
    output::{Failure, Output, is_stdout, note, print},
};
use crate::ai::{
    decisions::{Brain, EnemyState, Plan, Reason, StateChanged},
    locomotion::Body,
    sim::{SimClock, SimId},
    world::{Enemy, Kinds},
};

impl RecordArgs {
    pub(super) fn outputs(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![
            ("--trace", self.trace.as_deref()),
            ("--events", self.events.as_deref()),
            ("--json", self.json.then_some(Path::new("-"))),
        ]
    }
}

/// Prints the result as asked. The text goes to stderr if a stream has taken stdout.
pub(super) fn report(
    outputs: &[(&str, Option<&Path>)],
    json: Option<serde_json::Value>,
    text: String,
) -> Result<(), Failure> {
    match json {
        Some(json) => print(json),
        None if outputs.iter().any(|(_, path)| path.is_some_and(is_stdout)) => {
            note(text);
            Ok(())
        }
        None => print(text),
    }
}

#[derive(Serialize)]
struct EventLine {
    tick: u32,
    id: SimId,
    state: EnemyState,
    reason: Reason,
    at: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<Vec2>,
}

pub(super) struct Records {
    trace: Option<Output>,
    trace_every: u32,
    events: Option<Output>,
    first_tick: u32,
}

impl Records {
    pub(super) fn create(args: &RecordArgs, first_tick: u32) -> Result<Self, Failure> {
        // The trace is emptied next, which a refusal must not do.
        args.events.as_deref().map_or(Ok(()), Output::check_opens)?;
        let mut trace = args.trace.as_deref().map(Output::create).transpose()?;
        trace.iter_mut().try_for_each(|trace| trace.write("tick,id,kind,state,x,y,goal_x,goal_y\n"))?;
        Ok(Self {
            trace,
            trace_every: args.trace_every,
            events: args.events.as_deref().map(Output::create).transpose()?,
            first_tick,
        })
    }

    /// Call it at tick 0 and after every tick.
    pub(super) fn write_tick(&mut self, world: &mut World) -> Result<(), Failure> {
        let tick = world.resource::<SimClock>().tick;
        if tick < self.first_tick {
            world.resource_mut::<Events<StateChanged>>().clear();
            return Ok(());
        }
        if let Some(trace) = self.trace.as_mut().filter(|_| tick.is_multiple_of(self.trace_every)) {
            trace.write(&trace_rows(world, tick))?;
        }
        if let Some(events) = &mut self.events {
            for StateChanged { tick, id, to, reason, at, goal, .. } in
                world.resource_mut::<Events<StateChanged>>().drain()
            {
                let line = EventLine { tick, id, state: to, reason, at, goal };
                events.write(&(serde_json::to_string(&line).expect("an event serialises") + "\n"))?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        self.trace.into_iter().chain(self.events).try_for_each(Output::finish)
    }
}

/// A kind's name is letters, digits and underscores, so no field ever needs quoting.
fn trace_rows(world: &mut World, tick: u32) -> String {
    let mut query = world.query::<(&SimId, &Body, Option<(&Enemy, &Brain, &Plan)>)>();
    let mut bodies: Vec<_> = query.iter(world).collect();
    bodies.sort_unstable_by_key(|(id, ..)| **id);
    let mut rows = String::new();
    for (id, body, mind) in bodies {
        let (id, [x, y]) = (id.get(), body.position.to_array());
        // Writing to a `String` cannot fail.
        let _ = match mind {
            Some((enemy, brain, _)) => {
                write!(rows, "{tick},{id},{},{},{x},{y},", enemy.kind(world.resource::<Kinds>()), brain.state())
            }
            None => write!(rows, "{tick},{id},player,player,{x},{y},"),
        };
        let _ = match mind.and_then(|(.., plan)| plan.goal) {
            Some(goal) => writeln!(rows, "{},{}", goal.x, goal.y),
            None => writeln!(rows, ","),
        };
    }
    rows
}
