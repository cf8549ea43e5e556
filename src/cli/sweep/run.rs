//! One seed of one variant.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde_json::Value;

use super::{SweepArgs, variants::Variant};
use crate::{
    ai::{files::InputError, sim::TICKS_PER_SECOND, world::Grid},
    cli::{
        batch::is_interrupted,
        summary::{Measures, summarise},
    },
    game::{
        replay::{Rewind, Session},
        rules::{Ledger, Outcome, RunStatus, player_position},
    },
};

/// How many seeds keep their level, for a page to draw where each seed has its own.
pub(super) const MAPPED_SEEDS: usize = 3;

pub(super) struct Run {
    pub(super) seed: u32,
    pub(super) outcome: Outcome,
    pub(super) seconds: f64,
    /// As `sim --json`.
    pub(super) summary: Value,
    /// The hit points lost in each cell.
    pub(super) hurts: BTreeMap<[i32; 2], f32>,
    pub(super) ended_at: Vec2,
    pub(super) grid: Option<Grid>,
}

impl Run {
    pub(super) fn play(
        app: &mut App,
        args: &SweepArgs,
        variant: &Variant,
        seed_index: usize,
    ) -> Result<Self, InputError> {
        let seed = args.seeds.nth(seed_index);
        let scenario = variant.scenario(seed)?;
        let grid = (seed_index < MAPPED_SEEDS).then(|| scenario.level.grid.clone());
        let mut bot = variant.bot(args, &scenario)?;
        Session::start(app.world_mut(), scenario, Rewind::FromStart);

        let outcome = |app: &App| app.world().resource::<RunStatus>().outcome;
        let lost = |app: &App| app.world().resource::<Ledger>().taken.values().sum::<f32>();
        let (mut measures, mut hurts) = (Measures::default(), BTreeMap::new());
        while measures.millis.len() < variant.ticks as usize && outcome(app) == Outcome::Running && !is_interrupted() {
            let (input, lost_before) = (bot.play(app.world_mut()), lost(app));
            app.insert_resource(input);
            measures.time_update(app);
            let hurt = lost(app) - lost_before;
            if hurt > 0.0 {
                *hurts.entry(Grid::cell_at(player_position(app.world_mut())).to_array()).or_default() += hurt;
            }
        }
        Ok(Self {
            seed,
            outcome: outcome(app),
            seconds: measures.millis.len() as f64 / f64::from(TICKS_PER_SECOND),
            summary: summarise(app.world_mut(), seed, measures),
            hurts,
            ended_at: player_position(app.world_mut()),
            grid,
        })
    }

    pub(super) fn is_won(&self) -> bool {
        self.outcome == Outcome::Won
    }

    /// A text of the summary, or nothing if it is null.
    pub(super) fn text(&self, key: &str) -> &str {
        self.summary[key].as_str().unwrap_or_default()
    }

    /// The entries of `damage_taken` or `damage_dealt`.
    pub(super) fn amounts(&self, key: &str) -> impl Iterator<Item = (&str, f64)> {
        let entries = self.summary[key].as_object().into_iter().flatten();
        entries.map(|(name, amount)| (name.as_str(), amount.as_f64().unwrap_or_default()))
    }
}
