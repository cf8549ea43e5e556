//! What speed must not cost: 2,000 enemies press on a still player for 20 s.

use bevy::prelude::*;
use topdown_survival::prelude::*;

use crate::{Result, row};

const SCENE: &str = "
    waves.enabled = false
    player = { at = [2500, 2500], invulnerable = true, armed = false }
    kinds.probe = { pursuit = 'path', speed = 300, radius = 20 }
    place = [{ kind = 'probe', count = 2000, alert = true }]
";

pub fn run() -> Result<()> {
    let mut app = Scenario::on_grid(Grid::from_fn(50, 50, |_, _| false), SCENE)?.into_app();
    (0..1200).for_each(|_| app.update());
    let world = app.world_mut();
    let bodies: Vec<Body> = world.query_filtered::<&Body, With<Enemy>>().iter(world).copied().collect();
    let player = *world.query_filtered::<&Body, With<Player>>().single(world);

    let is_crushed =
        |body: &&Body| bodies.iter().filter(|other| other.position.distance(body.position) < body.radius).count() > 1;
    let percent = |total: f32| format!("{:.2}%", 100.0 * total / bodies.len() as f32);
    row(
        "2,000 on a still player: nearer than a radius",
        percent(bodies.iter().filter(is_crushed).count() as f32),
        "under 5%",
    );
    row("  mean speed, of full", percent(bodies.iter().map(|body| body.velocity.length() / 300.0).sum()), "under 5%");
    row("  touching the player", bodies.iter().filter(|body| body.touches(&player)).count(), "some");
    Ok(())
}
