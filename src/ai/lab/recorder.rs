//! A flight recorder, as in Unreal's Visual Logger: ten times a second, what every enemy sensed and decided.
//!
//! Frames are filed by tick. So after a rewind, a restart or a load, play simply writes over them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    AiLab,
    record::{Record, Recorded},
};
use crate::ai::{
    perception::SenseSettings,
    sim::{SimClock, SimId, Targets},
};

/// The seconds between frames.
const PERIOD: f32 = 0.1;
/// It holds no more, however long it is asked to. That is a minute of 1,000 enemies.
const MOST_BYTES: usize = 64 << 20;
/// A larger horde is recorded in part, with the selected enemy.
const MOST_ENEMIES: usize = 5000;

pub(super) struct Frame {
    /// In order of id.
    pub(super) enemies: Box<[Record]>,
    pub(super) targets: Box<[Vec2]>,
}

#[derive(Resource)]
pub(crate) struct Recorder {
    seconds: f32,
    frames: BTreeMap<u32, Frame>,
    bytes: usize,
}

impl Frame {
    pub(super) fn of(&self, id: SimId) -> Option<&Record> {
        self.enemies.binary_search_by_key(&id, |record| record.id).ok().map(|index| &self.enemies[index])
    }

    fn bytes(&self) -> usize {
        2 * size_of::<(u32, Self)>() + size_of_val(&*self.enemies) + size_of_val(&*self.targets)
    }
}

impl Recorder {
    pub(super) fn keeping(seconds: f32) -> Self {
        Self { seconds, frames: BTreeMap::new(), bytes: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn first_tick(&self) -> Option<u32> {
        self.frames.keys().next().copied()
    }

    /// The first frame that shows what happened on a tick, or else the last.
    pub(super) fn frame_at(&self, tick: u32) -> Option<(u32, &Frame)> {
        self.frames.range(tick..).next().or(self.frames.last_key_value()).map(|(&tick, frame)| (tick, frame))
    }

    /// An enemy in each frame up to `tick`, newest first.
    pub(crate) fn past_of(&self, id: SimId, tick: u32) -> impl Iterator<Item = (u32, &Record)> {
        self.frames.range(..=tick).rev().map_while(move |(&tick, frame)| Some((tick, frame.of(id)?)))
    }

    fn file(&mut self, frame: Frame, clock: &SimClock) {
        self.bytes += frame.bytes();
        self.bytes -= self.frames.insert(clock.tick, frame).map_or(0, |old| old.bytes());
        while let Some((&first, &last)) = self.frames.keys().next().zip(self.frames.keys().next_back()) {
            let farthest = if clock.tick - first >= last - clock.tick { first } else { last };
            if self.bytes <= MOST_BYTES && farthest.abs_diff(clock.tick) as f32 * clock.dt <= self.seconds {
                break;
            }
            self.bytes -= self.frames.remove(&farthest).map_or(0, |old| old.bytes());
        }
    }
}

/// It runs inside the tick, so that a fast frame leaves no gaps.
pub(super) fn record(
    mut recorder: ResMut<Recorder>,
    enemies: Query<Recorded>,
    (lab, targets, settings, clock): (Res<AiLab>, Res<Targets>, Res<SenseSettings>, Res<SimClock>),
) {
    if !clock.tick.is_multiple_of(clock.period(PERIOD)) {
        return;
    }
    let mut records = Vec::with_capacity(enemies.iter().len().min(MOST_ENEMIES));
    for enemy in &enemies {
        if records.len() < MOST_ENEMIES || lab.selected == Some(*enemy.id) {
            records.push(enemy.record(&clock, &settings));
        }
    }
    records.sort_unstable_by_key(|record| record.id);
    recorder.file(Frame { enemies: records.into(), targets: targets.iter().map(|it| it.position).collect() }, &clock);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(recorder: &mut Recorder, ticks: impl Iterator<Item = u32>, bytes: usize) {
        for tick in ticks.step_by(6) {
            let frame = Frame { enemies: [].into(), targets: vec![Vec2::ZERO; bytes / 8].into() };
            recorder.file(frame, &SimClock { tick, ..default() });
        }
    }

    #[test]
    fn it_keeps_a_minute_of_a_thousand_enemies_and_never_more_bytes_than_it_says() {
        let mut recorder = Recorder::keeping(60.0);
        play(&mut recorder, 0..=6000, 1000 * size_of::<Record>());
        assert!(recorder.first_tick().is_some_and(|first| (2400..=2406).contains(&first)));
        play(&mut recorder, 6006..=7200, MOST_ENEMIES * size_of::<Record>());
        assert!(recorder.bytes() <= MOST_BYTES && recorder.first_tick() > Some(6006));
        assert_eq!(recorder.bytes(), recorder.frames.values().map(Frame::bytes).sum::<usize>());
    }

    #[test]
    fn a_restart_drops_what_is_far_ahead() {
        let mut recorder = Recorder::keeping(60.0);
        play(&mut recorder, 6000..=9000, 0);
        play(&mut recorder, 6..=12, 0);
        assert_eq!(Vec::from_iter(recorder.frames.keys().copied()), [6, 12]);
    }
}
