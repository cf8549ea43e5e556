//! A pursuit style of your own, with no window: `cargo run --example custom_style`.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use topdown_survival::prelude::*;

/// Spirals in, by always aiming beside the player.
fn spiral(chase: &Chase) -> Aim {
    let to_prey = chase.prey_position - chase.position;
    Aim::Toward(chase.prey_position + to_prey.perp() * 1.5)
}

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PursuitPlugin))
        .add_pursuit_style("spiral", spiral)
        .insert_resource(Grid::from_fn(30, 30, |_, _| false))
        // One update is one tick, however fast this loop runs.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()));

    let mut shark = Kind::default();
    shark.pursuit = "spiral".into();
    let world = app.world_mut();
    world.resource_mut::<Kinds>().define("shark", shark);
    world.spawn((Player, Transform::from_xyz(1500.0, 1500.0, 0.0)));
    let shark = world.commands().spawn_alert_enemy("shark", Vec2::new(800.0, 1500.0)).id();

    for _ in 0..10 {
        (0..32).for_each(|_| app.update());
        let shark = app.world().entity(shark);
        if let (Some(body), Some(brain)) = (shark.get::<Body>(), shark.get::<Brain>()) {
            println!("{} at {}", brain.state(), body.position.round());
        }
    }
}
