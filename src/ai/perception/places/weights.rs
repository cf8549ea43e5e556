//! What each test is worth, for each kind of place that enemies look for.

use bevy::prelude::*;

use crate::ai::{
    schema::{embedded, settings_section},
    world::ENEMY_DEFAULTS,
};

settings_section! {
    /// What each test adds to a place's score. A negative weight counts against it. The default has none.
    #[derive(Reflect, Copy, Default)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct PlaceWeights {
        /// For each metre of the route there.
        pub walk: f32 => Number(-1000.0, 1000.0, ""),
        /// For each metre from the target.
        pub far: f32 => Number(-1000.0, 1000.0, ""),
        /// For each metre off the distance from the target that is wanted.
        pub off_range: f32 => Number(-1000.0, 1000.0, ""),
        /// For being out of the target's sight.
        pub hidden: f32 => Number(-1000.0, 1000.0, ""),
        /// For a line to the target that is clear of walls and allies.
        pub line_of_fire: f32 => Number(-1000.0, 1000.0, ""),
        /// For being in a hazard, or under an ally's blow.
        pub danger: f32 => Number(-1000.0, 1000.0, ""),
        /// For each ally that has claimed the same spot. One that is farther off counts less.
        pub crowding: f32 => Number(-1000.0, 1000.0, ""),
        /// For having no wall within 3 m. Some walls leave a share of it.
        pub open_floor: f32 => Number(-1000.0, 1000.0, ""),
        /// For lying the way that the enemy is going. Straight behind counts as much against.
        pub ahead: f32 => Number(-1000.0, 1000.0, ""),
        /// For being where the enemy is.
        pub staying: f32 => Number(-1000.0, 1000.0, ""),
    }
}

/// A figure for each test, in the order of [`PlaceWeights`].
pub(crate) type Tests = [f32; PlaceWeights::FIELDS.len()];

impl PlaceWeights {
    /// Each test's part of the score.
    pub(crate) fn terms(&self, results: &Self) -> Tests {
        let list = |it: &Self| {
            let Self { walk, far, off_range, hidden, line_of_fire, danger, crowding, open_floor, ahead, staying } = *it;
            [walk, far, off_range, hidden, line_of_fire, danger, crowding, open_floor, ahead, staying]
        };
        let (weights, results) = (list(self), list(results));
        std::array::from_fn(|test| weights[test] * results[test])
    }
}

settings_section! {
    /// How enemies weigh each kind of place that they look for, as a resource.
    #[derive(Resource, Reflect)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct PlaceSettings {
        /// Where a fleer goes while its target does not come after it.
        pub refuge: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where a fleer runs while it is chased.
        pub escape: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where a shooter backs off to, or steps aside to.
        pub firing: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where a shooter hides between shots.
        pub cover: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where a `reposition` ability leads.
        pub reposition: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where a fighter waits for its turn.
        pub waiting: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// From where a member of a pack closes in.
        pub flank: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Which door a member of a pack covers, or waits at.
        pub door: PlaceWeights => Section(PlaceWeights::FIELDS),
        /// Where an enemy goes to get out of a hazard.
        pub safety: PlaceWeights => Section(PlaceWeights::FIELDS),
    }
}

impl Default for PlaceSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "places")
    }
}
