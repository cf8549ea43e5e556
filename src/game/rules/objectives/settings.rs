//! What a run is for, as data: `[[objective]]`.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{ai::schema::settings_section, game::rules::moment::LONGEST};

/// The most objectives in a run, and the most points in one.
pub(crate) const MOST: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Task {
    Collect,
    Kill,
    Reach,
    Survive,
}

settings_section! {
    #[serde(default)]
    pub(crate) struct Objective {
        /// What the player must do.
        pub(crate) r#do: Option<Task> => Choice(&["collect", "kill", "reach", "survive"]),
        /// Its line on screen. Omitted: one made from its other keys.
        pub(crate) title: String => Text,
        /// How many to collect or kill. Omitted: all of its `points`, or one.
        pub(crate) count: Option<u32> => Whole(1, 1_000_000_000, ""),
        /// Where things to collect may lie. The seed chooses `count` of them.
        pub(crate) points: Vec<Vec2> => Points,
        /// The place to reach.
        pub(crate) at: Option<Vec2> => Point,
        /// How near a point or a place the player must come.
        pub(crate) radius: f32 => Number(10.0, 5000.0, "cm"),
        /// The kind to kill. Kills from earlier in the run count. Omitted: any.
        pub(crate) kind: Option<String> => EntryOf("kinds"),
        /// How long to survive once its turn has come, or to stay by a point or a place, all visits added up.
        pub(crate) seconds: f32 => Number(0.0, LONGEST, "s"),
        /// The run is lost if it is not met by then, on the run's clock. Omitted: no limit.
        pub(crate) within: Option<f32> => Number(0.0, LONGEST, "s"),
        /// How long an alarm rings after each thing that is collected. Meanwhile no point or place counts.
        pub(crate) alarm: f32 => Number(0.0, LONGEST, "s"),
        /// The name of a key that the player gets by meeting it.
        pub(crate) key: String => Text,
        /// The share of their usual rate at which waves come while it is the player's task.
        pub(crate) waves: f32 => Number(0.0, 100.0, "×"),
    }
}

impl Default for Objective {
    fn default() -> Self {
        Self {
            r#do: None,
            title: String::new(),
            count: None,
            points: Vec::new(),
            at: None,
            radius: 100.0,
            kind: None,
            seconds: 0.0,
            within: None,
            alarm: 0.0,
            key: String::new(),
            waves: 1.0,
        }
    }
}

impl Objective {
    /// An error is the key that is amiss, if it is one key, and the cause.
    pub(crate) fn check(&self) -> Result<(), (Option<&'static str>, String)> {
        use Task::*;
        let task = self.r#do.ok_or((None, "needs a `do`: collect, kill, reach or survive".into()))?;
        // Each key, whether it is set, the tasks that read it, and the one that needs it.
        let keys: [(_, _, &[Task], _); 7] = [
            ("points", !self.points.is_empty(), &[Collect], Some(Collect)),
            ("at", self.at.is_some(), &[Reach], Some(Reach)),
            ("seconds", self.seconds > 0.0, &[Collect, Reach, Survive], Some(Survive)),
            ("count", self.count.is_some(), &[Collect, Kill], None),
            ("kind", self.kind.is_some(), &[Kill], None),
            ("radius", self.radius != Self::default().radius, &[Collect, Reach], None),
            ("alarm", self.alarm > 0.0, &[Collect], None),
        ];
        let word = format!("{task:?}").to_lowercase();
        for (key, is_set, readers, needer) in keys {
            if !is_set && needer == Some(task) {
                return Err((None, format!("needs `{key}` to {word}")));
            } else if is_set && !readers.contains(&task) {
                return Err((Some(key), format!("cannot go with do = \"{word}\"")));
            }
        }
        match (self.count.filter(|_| task == Collect), self.points.len()) {
            (_, points) if points > MOST => Err((Some("points"), format!("has {points}, and the limit is {MOST}"))),
            (Some(count), points) if count as usize > points => {
                Err((Some("count"), format!("is {count}, but `points` has only {points}")))
            }
            _ => Ok(()),
        }
    }
}
