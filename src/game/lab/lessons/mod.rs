//! Four harmless scenes, each of which shows one technique by calling the function behind it.

mod chance;
mod chase;
mod hide;
mod idler;
mod page;
mod race;
mod vectors;

use bevy::prelude::*;
use bevy_egui::egui;

use crate::game::view::{Lesson, Pressed, Screen, Tap};

/// After a stall a lesson carries on from where it was, and does not leap. In seconds.
const LONGEST_FRAME: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    for lesson in [Lesson::Vectors, Lesson::Chance, Lesson::Chase, Lesson::Hide] {
        app.add_systems(OnEnter(Screen::Lesson(lesson)), move |world: &mut World| {
            world.insert_non_send_resource(Open::new(lesson));
        });
        app.add_systems(OnExit(Screen::Lesson(lesson)), |world: &mut World| {
            world.remove_non_send_resource::<Open>();
        });
    }
}

/// The lesson on screen. Three of them own whole apps, which cannot be sent between threads.
struct Open(Box<dyn page::Page>);

impl Open {
    fn new(lesson: Lesson) -> Self {
        Self(match lesson {
            Lesson::Vectors => Box::new(vectors::Vectors::default()),
            Lesson::Chance => Box::new(chance::Chance::default()),
            Lesson::Chase => Box::new(chase::ChaseLesson::default()),
            Lesson::Hide => Box::new(hide::Hide::default()),
        })
    }
}

pub(super) fn show(context: &egui::Context, world: &mut World, lesson: Lesson) {
    let seconds = world.resource::<Time<Real>>().delta_secs().min(LONGEST_FRAME);
    let escapes = world.resource::<Pressed>().has(Tap::Back);
    let Some(mut open) = world.get_non_send_resource_mut::<Open>() else {
        return;
    };
    open.0.advance(seconds);
    let next = page::show(context, lesson, &mut *open.0);
    if let Some(screen) = next.or(escapes.then_some(Screen::Title)) {
        world.resource_mut::<NextState<Screen>>().set(screen);
    }
}
