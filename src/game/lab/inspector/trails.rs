//! Where enemies have been, and how aware they were.
//!
//! Positions are filed by tick, for all who are near the player and not just the selected one. So
//! an enemy that is picked after a rewind already has its trail, and a restart or a branch simply
//! writes over the ticks as it plays them.

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::{Brain, traces_of},
        locomotion::Body,
        perception::{Awareness, Sense, SenseSettings},
        sim::{SimClock, SimId, SimStage, SimTick, TICKS_PER_SECOND},
        world::Enemy,
    },
    game::{
        lab::focus::Selection,
        rules::{PlayerBody, VIEW},
    },
};

/// The ticks between samples.
const PERIOD: u32 = 6;
const TRAIL_SAMPLES: u32 = 6 * TICKS_PER_SECOND / PERIOD;
pub(super) const PLOT_SAMPLES: u32 = 12 * TICKS_PER_SECOND / PERIOD;
/// Ten minutes of this many enemies take under 40 MB.
const KEPT_SAMPLES: u32 = 600 * TICKS_PER_SECOND / PERIOD;
const MAX_FOLLOWED: usize = 400;

pub(super) fn plugin(app: &mut App) {
    // Inside the tick, so that a seek or a fast frame leaves no gaps. It only reads the run.
    app.init_resource::<Trails>().add_systems(SimTick, sample.after(SimStage::Finish));
}

#[derive(Clone, Default)]
struct Sample {
    number: u32,
    places: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    id: SimId,
    at: Vec2,
    /// Its highest awareness, out of 255, and the sense that had just fed that.
    level: u8,
    sense: Option<Sense>,
}

/// A ring of samples.
#[derive(Resource)]
pub(super) struct Trails(Vec<Sample>);

impl Default for Trails {
    fn default() -> Self {
        Self(vec![Sample::default(); KEPT_SAMPLES as usize])
    }
}

impl Trails {
    /// Where an enemy was in the seconds up to `tick`, newest first.
    pub(super) fn of(&self, id: SimId, tick: u32) -> impl Iterator<Item = Vec2> {
        self.steps_of(id, tick).take(TRAIL_SAMPLES as usize).map(|step| step.at)
    }

    /// The same for its awareness, from 0 to 1.
    pub(super) fn awareness_of(&self, id: SimId, tick: u32) -> impl Iterator<Item = (f32, Option<Sense>)> {
        self.steps_of(id, tick).take(PLOT_SAMPLES as usize).map(|step| (f32::from(step.level) / 255.0, step.sense))
    }

    fn steps_of(&self, id: SimId, tick: u32) -> impl Iterator<Item = &Step> {
        (1..=tick / PERIOD).rev().map_while(move |number| {
            let sample = Some(&self.0[(number % KEPT_SAMPLES) as usize]).filter(|sample| sample.number == number)?;
            sample.places.iter().find(|step| step.id == id)
        })
    }
}

fn sample(
    mut trails: ResMut<Trails>,
    enemies: Query<(&SimId, &Body, &Brain, &Awareness), With<Enemy>>,
    settings: Res<SenseSettings>,
    (selection, player, clock): (Res<Selection>, PlayerBody, Res<SimClock>),
) {
    if !clock.tick.is_multiple_of(PERIOD) {
        return;
    }
    let number = clock.tick / PERIOD;
    let near = Rect::from_center_size(player.position, VIEW * 1.25);
    let mut places = Vec::new();
    for (&id, body, brain, awareness) in &enemies {
        if (places.len() < MAX_FOLLOWED && near.contains(body.position)) || selection.0 == Some(id) {
            let highest = traces_of(brain, awareness, &clock, &settings).first().copied();
            let sense = highest.map(|it| it.stimulus).filter(|it| it.tick + PERIOD > clock.tick).map(|it| it.sense);
            places.push(Step { id, at: body.position, level: highest.map_or(0, |it| (it.level * 255.0) as u8), sense });
        }
    }
    places.shrink_to_fit();
    trails.0[(number % KEPT_SAMPLES) as usize] = Sample { number, places };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ai::{sim::checksum, world::Grid},
        game::replay::{Rewind, Scenario, Session, headless_app},
    };

    fn hound_in_a_corridor(with_trails: bool) -> App {
        let scene = "waves.enabled = false\nplayer = { at = [1550, 50], armed = false }\n\
                     place = [{ kind = 'hound', at = [50, 50], alert = true }]";
        let mut app = headless_app();
        if with_trails {
            app.add_plugins((crate::game::lab::focus::plugin, plugin));
        }
        let scenario = Scenario::on_grid(Grid::from_fn(16, 1, |_, _| false), scene).unwrap();
        Session::start(app.world_mut(), scenario, Rewind::FromSnapshots);
        (0..120).for_each(|_| app.update());
        app
    }

    #[test]
    fn after_a_rewind_the_trail_ends_where_the_enemy_is() {
        let mut app = hound_in_a_corridor(true);
        let world = app.world_mut();
        Session::seek(world, 60, u32::MAX);
        let (&id, body) = world.query_filtered::<(&SimId, &Body), With<Enemy>>().single(world);
        let trail: Vec<Vec2> = world.resource::<Trails>().of(id, 60).collect();
        assert_eq!((trail.len(), trail[0]), (10, body.position));
        assert!(trail.is_sorted_by(|newer, older| newer.x > older.x));
    }

    #[test]
    fn keeping_trails_leaves_the_checksum_alone() {
        let [with, without] = [true, false].map(|with_trails| checksum(hound_in_a_corridor(with_trails).world_mut()));
        assert_eq!(with, without);
    }
}
