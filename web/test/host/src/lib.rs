//! A hound hunts a player on a built-in Tiled level.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use topdown_ai::prelude::*;
use wasm_bindgen::prelude::*;

const LIMIT_SECONDS: f32 = 30.0;

/// The seconds until it attacks, if it does.
#[wasm_bindgen]
pub fn hunt() -> Option<f32> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PursuitPlugin, IdleBehaviorPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
        .add_systems(Startup, set_up);
    while app.world().resource::<SimClock>().seconds() < LIMIT_SECONDS {
        app.update();
        let world = app.world_mut();
        if world.query::<&Brain>().iter(world).any(|brain| brain.state() == EnemyState::Attack) {
            return Some(world.resource::<SimClock>().seconds());
        }
    }
    None
}

fn set_up(mut commands: Commands, kinds: Res<Kinds>, scale: Res<GridScale>) {
    let level = LevelFile::new("crypt").without_markers().load(&kinds).expect("the level is built in");
    level.spawn(&mut commands, &scale);
    let start = level.start(&scale);
    commands.spawn((Player, Transform::from_translation(start.extend(0.0))));
    commands.spawn_alert_enemy("hound", start + Vec2::new(1500.0, 900.0));
}
