//! What a scene says must happen in it.

use crate::{ai::EnemyState, schema::settings_section};

const STATES: [&str; 10] =
    ["wait", "look_around", "short_patrol", "pursue", "attack", "search", "flee", "go_to", "beat", "stunned"];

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
