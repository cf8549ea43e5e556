//! What befell the player on each tick: hits, level-ups and the events of the waves.
//!
//! They are noted inside the tick, so a seek leaves no gaps, and a restart or a branch writes over the ticks as it plays them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    ai::{
        sim::{SimClock, SimStage, SimTick},
        world::Kinds,
    },
    game::rules::{RunStatus, WaveSettings},
};

pub(in crate::game::lab) fn plugin(app: &mut App) {
    app.init_resource::<Marks>().init_resource::<Before>();
    app.add_systems(SimTick, (remember.before(SimStage::Prepare), note.after(SimStage::Finish)));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MarkKind {
    Hit,
    LevelUp,
    Event,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    pub(super) kind: MarkKind,
    pub(super) words: String,
}

/// By tick. Any past the end of the run are left over from an earlier one.
#[derive(Resource, Default)]
pub(super) struct Marks(pub(super) BTreeMap<u32, Vec<Mark>>);

/// How the run stood as the tick began.
#[derive(Resource, Default)]
struct Before(RunStatus);

fn remember(mut before: ResMut<Before>, status: Res<RunStatus>) {
    before.0.clone_from(&status);
}

fn note(
    mut marks: ResMut<Marks>,
    (before, status, clock): (Res<Before>, Res<RunStatus>, Res<SimClock>),
    (waves, kinds): (Res<WaveSettings>, Res<Kinds>),
) {
    let mut found = Vec::new();
    let mut mark = |kind, words| found.push(Mark { kind, words });
    let damage = status.damage_taken - before.0.damage_taken;
    if let Some(attacker) = status.last_hurt_by.filter(|_| damage > 0.0) {
        mark(MarkKind::Hit, format!("Hit for {damage:.0} by {}", kinds.name(attacker)));
    }
    if status.level() > before.0.level() {
        mark(MarkKind::LevelUp, format!("Reached level {}", status.level()));
    }
    let is_now = |seconds| waves.enabled && SimClock::default().after(seconds).max(1) == status.clock(*clock).tick;
    for (name, event) in waves.events.iter().filter(|(_, event)| is_now(event.at) && event.count > 0) {
        mark(MarkKind::Event, format!("Event {name}: {} × {}", event.count, event.kind));
    }
    for group in
        waves.groups.values().filter(|group| is_now(group.from) && group.weight > 0.0 && !group.news.is_empty())
    {
        mark(MarkKind::Event, group.news.clone());
    }
    if found.is_empty() {
        marks.0.remove(&clock.tick);
    } else {
        marks.0.insert(clock.tick, found);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{
        ai::world::Grid,
        game::{
            replay::{Edit, Rewind, Scenario, Session, headless_app},
            rules::PlayerInput,
        },
    };

    /// A biter hits the player at once and is killed for a level, and a bat is due after five seconds.
    pub(in crate::game::lab::timeline) fn skirmish() -> App {
        let scene = "player = { at = [250, 250], health = 1000 }\n\
                     waves = { first_rate = 0, last_rate = 0, camps = 0, events.visit = { at = 5, kind = 'bat', count = 1 } }\n\
                     kinds.biter = { damage = 7, health = 1, experience = 5 }\n\
                     place = [{ kind = 'biter', at = [270, 250], alert = true }]";
        let mut app = headless_app();
        let scenario = Scenario::on_grid(Grid::from_fn(5, 5, |_, _| false), scene).unwrap();
        Session::start(app.add_plugins(plugin).world_mut(), scenario, Rewind::FromSnapshots);
        app
    }

    pub(in crate::game::lab::timeline) fn play(world: &mut World, ticks: u32) {
        for _ in 0..ticks {
            let mut input = PlayerInput { pick: Some(0), ..default() };
            input.hold_fire = world.resource::<SimClock>().tick < 20;
            Session::step(world, input);
        }
    }

    fn ticks_saying(world: &World, words: &str) -> Vec<u32> {
        let marks = world.resource::<Marks>().0.iter();
        marks.filter(|(_, marks)| marks.iter().any(|mark| mark.words == words)).map(|(&tick, _)| tick).collect()
    }

    #[test]
    fn hits_level_ups_and_events_are_marked_once_and_go_with_their_branch() {
        let mut app = skirmish();
        let world = app.world_mut();
        play(world, 310);
        let first = world.resource::<Marks>().0.clone();
        assert!(ticks_saying(world, "Hit for 7 by biter")[0] < 20, "{first:?}");
        assert_eq!(ticks_saying(world, "Reached level 2").len(), 1, "{first:?}");
        assert_eq!(ticks_saying(world, "Event visit: 1 × bat"), [300]);

        for tick in [0, 310, 290] {
            Session::seek(world, tick, u32::MAX);
            assert_eq!(world.resource::<Marks>().0, first);
        }
        Session::take_over(world);
        Session::edit(world, Edit::Settings(serde_json::json!({ "waves": { "enabled": false } }))).unwrap();
        play(world, 20);
        assert!(ticks_saying(world, "Event visit: 1 × bat").is_empty());
    }
}
