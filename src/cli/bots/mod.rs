//! Players for runs with no window. They act only through [`PlayerInput`], so their runs replay.

mod kite;
mod objectives;
mod sneak;

use bevy::prelude::*;

use crate::{
    ai::{
        locomotion::{Body, Crossing},
        nav::{Mobility, NavMesh},
        sim::{Player, SimClock},
        world::{CellKind, Grid},
    },
    game::{
        race::round_circle,
        replay::Scenario,
        rules::{Armory, Offers, PlayerInput, PlayerSettings, Reward, Stat},
        settings::Fault,
    },
};

/// In centimetres.
const CIRCLE_RADIUS: f32 = 400.0;

#[derive(clap::ValueEnum, Clone, Copy)]
pub(super) enum BotKind {
    /// Stands and fires
    Still,
    /// Walks `player.route` in a loop, round walls
    Route,
    /// Runs anticlockwise on a circle of radius 4 m through its start
    Circle,
    /// Keeps its distance, dodges, gathers drops, and makes for objectives
    Kite,
    /// As kite, but takes chests unseen, and shakes the horde off with lures, doors, held fire and sneaking
    Sneak,
}

impl BotKind {
    /// As `--bot` takes it.
    pub(super) fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).expect("every bot has a name").get_name().to_owned()
    }
}

pub(super) struct Bot {
    policy: Policy,
    takes_upgrades: bool,
}

enum Policy {
    Still,
    Route { next_stop: usize, corners: Vec<Vec2> },
    Circle { centre: Vec2 },
    Kite(Box<kite::Kite>, objectives::Guide),
    Sneak(Box<sneak::Sneak>),
}

impl Bot {
    pub(super) fn new(kind: BotKind, takes_upgrades: bool, scenario: &Scenario) -> Result<Self, Fault> {
        let policy = match kind {
            BotKind::Still => Policy::Still,
            BotKind::Route if scenario.settings.player.route.is_empty() => {
                return Err(Fault::new(&["player", "route"], "needs at least one point for the `route` bot"));
            }
            BotKind::Route => Policy::Route { next_stop: 0, corners: Vec::new() },
            BotKind::Circle => Policy::Circle { centre: scenario.start() - Vec2::X * CIRCLE_RADIUS },
            BotKind::Kite => Policy::Kite(Box::new(kite::Kite::new(scenario.seed())), default()),
            BotKind::Sneak => Policy::Sneak(Box::new(sneak::Sneak::new(scenario.seed()))),
        };
        Ok(Self { policy, takes_upgrades })
    }

    /// The controls for the next tick.
    pub(super) fn play(&mut self, world: &mut World) -> PlayerInput {
        let (&body, is_crossing) = world.query_filtered::<(&Body, Has<Crossing>), With<Player>>().single(world);
        let mut input = PlayerInput::default();
        match &mut self.policy {
            Policy::Still => {}
            Policy::Circle { centre } => input.movement = round_circle(body.position, *centre, CIRCLE_RADIUS),
            Policy::Kite(kite, guide) => {
                let is_looking = world.resource::<SimClock>().tick.is_multiple_of(kite::REACTION);
                let heading =
                    is_looking.then(|| guide.heading(world, body.position)).flatten().filter(|it| it.is_due());
                input = kite.play(world, &body, heading.map_or(Vec2::ZERO, |it| it.way * kite::PURPOSE));
            }
            Policy::Sneak(sneak) => input = sneak.play(world, &body),
            Policy::Route { next_stop, corners } => {
                let settings = world.resource::<PlayerSettings>();
                let step = body.velocity.length().max(settings.speed) * world.resource::<SimClock>().dt;
                let (grid, mobility) = (world.resource::<Grid>(), Mobility::default().slowed_by(world.resource()));
                // A wall has appeared in the way. A door it opens.
                let is_blocked = |corner: &Vec2| {
                    !grid.is_open_to_feet(body.position, *corner) && grid.kind(Grid::cell_at(*corner)) != CellKind::Door
                };
                if corners.last().is_some_and(|corner| is_crossing || is_blocked(corner)) {
                    (*next_stop, *corners) = (*next_stop - 1, Vec::new());
                }
                // A stop that cannot be reached is skipped.
                for _ in 0..=settings.route.len() {
                    while corners.pop_if(|corner| corner.distance(body.position) <= step * 0.75).is_some() {}
                    if let Some(&corner) = corners.last() {
                        input.movement = corner - body.position;
                        break;
                    }
                    let stop = settings.route[*next_stop % settings.route.len()];
                    let route = world.resource::<NavMesh>().route_for(mobility.through_doors(0.0), body.position, stop);
                    *corners = route.into_iter().flatten().rev().collect();
                    *next_stop += 1;
                }
            }
        }
        if self.takes_upgrades {
            input.pick = favourite(world, matches!(self.policy, Policy::Sneak(_)));
        }
        input
    }
}

/// Evolutions first, then weapons, then whatever comes first but a trick that the bot has no use for.
fn favourite(world: &World, sneaks: bool) -> Option<u8> {
    let (cards, upgrades) = (&world.resource::<Offers>().cards, &world.resource::<Armory>().upgrades);
    let suits = |stat| match stat {
        Stat::Fury | Stat::DashStrike | Stat::Bloodlust | Stat::Retaliation | Stat::Slayer => !sneaks,
        _ => sneaks || !stat.is_trick(),
    };
    let rank = |card: &Reward| match card {
        Reward::Evolution { .. } => 0,
        Reward::Weapon(_) => 1,
        Reward::Upgrade(name) if upgrades.get(name).is_none_or(|it| suits(it.stat)) => 2,
        Reward::Upgrade(_) => 3,
        Reward::Rations => 4,
    };
    (0..).zip(cards).min_by_key(|(_, card)| rank(card)).map(|(index, _)| index)
}
