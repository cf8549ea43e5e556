//! Plays a scene as fast as it goes, and fails if its story does not end.

use bevy::time::TimeUpdateStrategy;

use super::*;

const LIMIT_SECONDS: f32 = 120.0;

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
        .init_resource::<Story>()
        .add_systems(Last, |story: Res<Story>, clock: Res<SimClock>, mut exit: MessageWriter<AppExit>| {
            if story.has_ended || clock.seconds() > LIMIT_SECONDS {
                exit.write(if story.has_ended { AppExit::Success } else { AppExit::error() });
            }
        });
    app
}
