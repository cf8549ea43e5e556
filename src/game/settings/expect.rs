//! What a scene tells `check`: what must happen in it, and how to play it.

use crate::{
    ai::{decisions::EnemyState, schema::settings_section},
    game::rules::STATES,
};

settings_section! {
    #[serde(default)]
    pub(crate) struct Expect {
        /// It holds for every enemy of this kind.
        pub(crate) kind: String => EntryOf("kinds"),
        /// The state in question.
        pub(crate) state: EnemyState => Choice(&STATES),
        /// Each must enter the state this soon after it appears. Omitted: by the end of the run.
        pub(crate) within: Option<f32> => Number(0.0, 86_400.0, "s"),
        /// None may ever enter it.
        pub(crate) never: bool => Flag,
    }
}

impl Default for Expect {
    fn default() -> Self {
        Self { kind: String::new(), state: EnemyState::Attack, within: None, never: false }
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct CheckSettings {
        /// Who plays, unless `--bot` says.
        pub(crate) bot: String => Choice(&["still", "route", "circle", "kite", "sneak"]),
        /// Whether the bot takes upgrades.
        pub(crate) upgrades: bool => Flag,
        /// How long it plays, unless `--ticks` says. 0: as long as usual.
        pub(crate) ticks: u32 => Whole(0, u32::MAX, "ticks"),
        /// Whether the scene shows a fault, so that the window opens on the bot's run just before it.
        pub(crate) shows_fault: bool => Flag,
    }
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { bot: "still".into(), upgrades: true, ticks: 0, shows_fault: false }
    }
}
