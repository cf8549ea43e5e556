//! The run in progress and its timeline. Live play adds to the tape; anywhere behind the tape's
//! end, the tape plays instead. From the first check that playback fails, it follows the tape's keyframes.

use std::{collections::BTreeMap, fmt, io, path::Path, sync::Arc};

use bevy::prelude::*;

use super::{
    Edit, Keyframe, Recorder, Replay, ReplayStore, Scenario,
    snapshots::Snapshots,
    tape::{Tape, at_tick, check_of},
};
use crate::{
    ai::{
        level::Level,
        sim::{Checksum, Health, Part, SimClock, TICKS_PER_SECOND, run_tick},
        world::CellKind,
    },
    game::rules::{Input, Outcome, PlayerInput, PlayerTimers, RunStatus},
};

/// Where a seek backward starts playing from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rewind {
    FromStart,
    /// Quick, at the cost of memory.
    FromSnapshots,
}

/// The first check that playback failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub(crate) tick: u32,
    pub(crate) parts: Vec<Part>,
    /// Whether the replay has keyframes, which it follows from here on.
    pub(crate) is_followed: bool,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> = self.parts.iter().map(|part| part.name()).collect();
        write!(formatter, "the replay first differs at tick {}, in: {}", self.tick, parts.join(", "))?;
        if self.is_followed {
            write!(formatter, "; from there it follows the recorded run from moment to moment")?;
        }
        Ok(())
    }
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) scenario: Scenario,
    /// The level as its files were last read. It is the scenario's until one of them is saved.
    pub(crate) level_on_file: Arc<Level>,
    tape: Tape,
    /// Applied since the last tick. They go on the tape with the next.
    unrecorded: Vec<Edit>,
    snapshots: Option<Snapshots>,
    recorder: Option<Recorder>,
    /// The tape came from a file, and play stops at its end.
    pub(crate) is_replay: bool,
    /// It was edited, rewound or loaded, so it never counts as a best run.
    pub(crate) tampered: bool,
    pub(crate) mismatch: Option<Mismatch>,
    /// Failures to report. Whoever shows them drains them.
    pub(crate) problems: Vec<io::Error>,
}

impl Session {
    /// Ends any earlier run and starts a live one at tick 0.
    pub(crate) fn start(world: &mut World, scenario: Scenario, rewind: Rewind) {
        let problems = world.contains_resource::<Self>().then(|| {
            Self::stop_recording(world);
            std::mem::take(&mut world.resource_mut::<Self>().problems)
        });
        scenario.set_up(world);
        world.insert_resource(Self {
            level_on_file: scenario.level.clone(),
            scenario,
            tape: Tape::default(),
            unrecorded: Vec::new(),
            snapshots: (rewind == Rewind::FromSnapshots).then(Snapshots::default),
            recorder: None,
            is_replay: false,
            tampered: false,
            mismatch: None,
            problems: problems.unwrap_or_default(),
        });
    }

    /// Ends any earlier run and starts playing a replay at tick 0.
    pub(crate) fn start_replay(world: &mut World, replay: Replay, rewind: Rewind) {
        Self::start(world, replay.scenario, rewind);
        world.resource_scope(|world, mut session: Mut<Self>| {
            (session.tape, session.is_replay, session.tampered) = (replay.tape, true, true);
            session.verify(world, 0);
        });
    }

    /// The last tick on the tape.
    pub(crate) fn end(&self) -> u32 {
        self.tape.ticks()
    }

    /// Whether the player is in control at `tick`, and not the tape.
    pub(crate) fn is_live(&self, tick: u32) -> bool {
        !self.is_replay && tick == self.end()
    }

    /// Runs one tick, with `input` if play is live. Returns false if the run or the replay is over.
    pub(crate) fn step(world: &mut World, input: PlayerInput) -> bool {
        world.resource_scope(|world, mut session: Mut<Self>| {
            let tick = world.resource::<SimClock>().tick + 1;
            let is_live = session.is_live(tick - 1);
            if world.resource::<RunStatus>().outcome != Outcome::Running && is_live || tick > session.end() && !is_live
            {
                return false;
            }
            if is_live {
                let Self { tape, unrecorded, .. } = &mut *session;
                tape.inputs.push(input.into());
                tape.edits.extend(unrecorded.drain(..).map(|edit| (tick, edit)));
            } else {
                for edit in at_tick(&session.tape.edits, tick) {
                    // It worked when it was recorded. If it fails now, the next check says so.
                    let _ = edit.apply(world);
                }
            }
            *world.resource_mut::<Input>() = session.tape.inputs[tick as usize - 1];
            run_tick(world);

            if !is_live {
                session.keep_to_tape(world, tick);
            } else if tick.is_multiple_of(TICKS_PER_SECOND)
                && (session.recorder.is_some() || session.snapshots.is_some())
            {
                session.add_check(world);
                if session.tape.is_keyframe_due(world.resource::<RunStatus>().enemies) {
                    session.add_keyframe(world);
                }
                session.write(|recorder, session| recorder.catch_up(&session.tape, false));
            }
            if let Some(snapshots) = &mut session.snapshots {
                snapshots.offer(world, tick);
            }
            true
        })
    }

    /// Changes the live run at once, even while it is paused.
    pub(crate) fn edit(world: &mut World, edit: Edit) -> Result<(), String> {
        if !world.resource::<Self>().is_live(world.resource::<SimClock>().tick) {
            return Err("take over before changing a run that is being played back".into());
        }
        edit.apply(world)?;
        let mut session = world.resource_mut::<Self>();
        session.unrecorded.push(edit);
        session.tampered = true;
        Ok(())
    }

    /// Moves toward `target`, running at most `budget` ticks. Returns true once it is there.
    /// Edits made since the last tick are lost when it goes back.
    pub(crate) fn seek(world: &mut World, target: u32, budget: u32) -> bool {
        let target = target.min(world.resource::<Self>().end());
        let now = world.resource::<SimClock>().tick;
        world.resource_scope(|world, mut session: Mut<Self>| {
            if target < now {
                // The recording may be closed before play is back at its end.
                session.mark_end(world);
                session.unrecorded.clear();
                session.tampered = true;
            }
            match session.snapshots.as_ref().and_then(|snapshots| snapshots.before(target)) {
                Some((tick, snapshot)) if target < now || *tick > now => snapshot.replace(world),
                None if target < now => session.scenario.set_up(world),
                _ => {}
            }
        });
        let ticks_left = target - world.resource::<SimClock>().tick;
        for _ in 0..ticks_left.min(budget) {
            Self::step(world, PlayerInput::default());
        }
        ticks_left <= budget
    }

    /// Drops the tape after this tick and makes play live. The file recorded so far is closed as
    /// it stands; call [`Self::record_to`] to record the branch.
    pub(crate) fn take_over(world: &mut World) {
        Self::stop_recording(world);
        let tick = world.resource::<SimClock>().tick;
        world.resource_scope(|world, mut session: Mut<Self>| {
            session.tape.truncate(tick);
            // Checks that these rules did not produce would fail the branch's own recording.
            if let Some(mismatch) = session.mismatch.take() {
                session.tape.checks.retain(|(tick, _)| *tick < mismatch.tick);
            }
            session.snapshots.iter_mut().for_each(|snapshots| snapshots.truncate(tick));
            (session.is_replay, session.tampered) = (false, true);
            session.add_check(world);
        });
    }

    /// Records the run, from its beginning. A write that fails goes to `problems`, and play goes on.
    pub(crate) fn record_to(world: &mut World, recorder: Recorder) {
        Self::stop_recording(world);
        world.resource_scope(|world, mut session: Mut<Self>| {
            session.add_check(world);
            session.recorder = Some(recorder);
            session.write(|recorder, session| {
                recorder.begin(&session.scenario, &session.tape).and_then(|()| recorder.catch_up(&session.tape, false))
            });
        });
    }

    /// Closes the replay file, if there is one.
    pub(crate) fn stop_recording(world: &mut World) {
        world.resource_scope(|world, mut session: Mut<Self>| {
            session.mark_end(world);
            session.write(|recorder, session| recorder.catch_up(&session.tape, true));
            session.recorder = None;
        });
    }

    pub(crate) fn recording_path(&self) -> Option<&Path> {
        self.recorder.as_ref().map(|recorder| recorder.path.as_path())
    }

    /// Keeps the current recording for good, and returns where it is.
    pub(crate) fn keep_recording(&mut self, store: &ReplayStore) -> io::Result<&Path> {
        let recorder = self.recorder.as_mut().ok_or_else(|| io::Error::other("this run is not being recorded"))?;
        recorder.path = store.keep(&recorder.path)?;
        Ok(&recorder.path)
    }

    /// The ticks that have a snapshot, and the memory that those take.
    pub(crate) fn snapshot_summary(&self) -> (Vec<u32>, usize) {
        self.snapshots.as_ref().map_or_else(default, |snapshots| (snapshots.ticks().collect(), snapshots.bytes()))
    }

    pub(crate) fn edit_ticks(&self) -> impl Iterator<Item = u32> {
        self.tape.edits.iter().map(|(tick, _)| *tick)
    }

    /// The level whose pictures fit this run.
    pub(crate) fn level_shown(&self) -> &Arc<Level> {
        let fits = self.level_on_file.grid.extent() == self.scenario.level.grid.extent();
        if fits { &self.level_on_file } else { &self.scenario.level }
    }

    /// The edits that have shaped the run as it is at `tick`, in order.
    pub(crate) fn edits_until(&self, tick: u32) -> impl Iterator<Item = &Edit> {
        let recorded = self.tape.edits.iter().take_while(move |(due, _)| *due <= tick).map(|(_, edit)| edit);
        recorded.chain(self.unrecorded.iter().filter(move |_| tick == self.end()))
    }

    /// The cells painted up to `tick` that the level's file lacks. What play has opened or broken is no part of it.
    pub(crate) fn unsaved_paint(&self, tick: u32) -> Vec<(IVec2, CellKind)> {
        let mut painted = BTreeMap::new();
        for edit in self.edits_until(tick) {
            match edit {
                Edit::Cell { cell, kind } => _ = painted.insert((cell.y, cell.x), (*cell, *kind)),
                Edit::Reload(cells) => cells.iter().for_each(|(cell, _)| _ = painted.remove(&(cell.y, cell.x))),
                Edit::Settings(_) | Edit::Spawn { .. } => {}
            }
        }
        painted.into_values().filter(|&(cell, kind)| self.level_shown().grid.kind(cell) != kind).collect()
    }

    /// Notes the present state, if it is the one that the tape ends in and has no check yet.
    fn add_check(&mut self, world: &mut World) {
        let tick = world.resource::<SimClock>().tick;
        if tick == self.end()
            && self.unrecorded.is_empty()
            && self.tape.checks.last().is_none_or(|(last, _)| *last < tick)
        {
            self.tape.checks.push((tick, check_of(Checksum::of(world))));
        }
    }

    /// Notes the present moment, if it is the one that the tape ends in and has no keyframe yet.
    fn add_keyframe(&mut self, world: &mut World) {
        let tick = world.resource::<SimClock>().tick;
        // On a followed tick a new keyframe would be imposed in playback, though it never was in play.
        if tick == self.end() && self.tape.ticks_since_keyframe() > 0 && !self.tape.is_followed(tick) {
            self.tape.keyframes.push((tick, Keyframe::of(world).pack()));
        }
    }

    /// Gives a recording what it needs to end here.
    fn mark_end(&mut self, world: &mut World) {
        if self.recorder.is_some() {
            self.add_check(world);
            self.add_keyframe(world);
        }
    }

    /// Follows before it checks, since that is the order in which a branch from a followed replay took its checks.
    fn keep_to_tape(&mut self, world: &mut World, tick: u32) {
        let was_followed = self.tape.is_followed(tick);
        if was_followed {
            self.follow(world, tick);
        }
        self.verify(world, tick);
        if !was_followed && self.tape.is_followed(tick) {
            self.follow(world, tick);
        }
    }

    /// Puts the run where the recorded one was, if this tick has a keyframe. Only a keyframe may end it.
    fn follow(&mut self, world: &mut World, tick: u32) {
        if std::mem::take(&mut world.resource_mut::<RunStatus>().outcome) == Outcome::Died {
            let mut players = world.query_filtered::<&mut Health, With<PlayerTimers>>();
            players.iter_mut(world).for_each(|mut health| health.current = 1.0);
        }
        match at_tick(&self.tape.keyframes, tick).next().map(|packed| Keyframe::unpack(packed)) {
            Some(Ok(keyframe)) => keyframe.impose(world, self.scenario.seed()),
            Some(Err(cause)) => {
                self.problems
                    .push(io::Error::other(format!("the replay's moment at tick {tick} is passed over: {cause}")));
            }
            None => {}
        }
    }

    fn verify(&mut self, world: &mut World, tick: u32) {
        if self.mismatch.is_some() {
            return;
        }
        let is_followed = !self.tape.keyframes.is_empty();
        let parts: Vec<Part> = if let Some(recorded) = at_tick(&self.tape.checks, tick).next() {
            let actual = check_of(Checksum::of(world));
            Part::ALL.into_iter().filter(|&part| recorded.get(part as usize) != actual.get(part as usize)).collect()
        } else {
            // The recorded run went on, so an ending cannot wait for the next check.
            let ends_early = tick < self.end() && world.resource::<RunStatus>().outcome != Outcome::Running;
            Vec::from_iter((is_followed && ends_early).then_some(Part::Run))
        };
        if !parts.is_empty() {
            self.tape.followed.extend(is_followed.then_some(tick..=u32::MAX));
            self.mismatch = Some(Mismatch { tick, parts, is_followed });
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut Recorder, &Self) -> io::Result<()>) {
        let Some(mut recorder) = self.recorder.take() else {
            return;
        };
        match write(&mut recorder, self) {
            Ok(()) => self.recorder = Some(recorder),
            Err(error) => {
                let path = recorder.path.display();
                let message = format!("{path}: the replay cannot be written, so recording has stopped: {error}");
                self.problems.push(io::Error::new(error.kind(), message));
            }
        }
    }
}
