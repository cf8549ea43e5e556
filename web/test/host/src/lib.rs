//! A hunter, whose kind and level are fetched as assets, goes after a player.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use topdown_ai::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Hunt(App);

#[wasm_bindgen]
impl Hunt {
    pub fn start() -> Self {
        let files = AiAssetPlugin::default().with_kinds("kinds.toml").with_level(LevelFile::new("yard.map"));
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), PursuitPlugin, IdleBehaviorPlugin, files))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
            .add_systems(Update, enter_level);
        Self(app)
    }

    /// Plays one frame, and returns whether the hunter attacks.
    pub fn step(&mut self) -> bool {
        self.0.update();
        let world = self.0.world_mut();
        world.query::<&Brain>().iter(world).any(|brain| brain.state() == EnemyState::Attack)
    }
}

fn enter_level(mut commands: Commands, mut loads: MessageReader<LevelLoaded>, scale: Res<GridScale>) {
    for load in loads.read() {
        commands.spawn((Player, Transform::from_translation(load.level.start(&scale).extend(0.0))));
        commands.spawn_alert_enemy("tracker", Vec2::new(50.0, 250.0));
    }
}
