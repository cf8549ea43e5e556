//! Checks a scene through `App::update`, as a test would: `cargo run --example headless_check`.

use topdown_survival::prelude::*;

const MAP: &str = "
    ..#..
    ..#..
    .....
";

const SCENE: &str = r#"
    waves.enabled = false
    player = { at = [450, 250], invulnerable = true, armed = false }
    place = [{ kind = "hound", at = [50, 250], alert = true }]
"#;

fn main() -> Result<(), InputError> {
    let mut app = Scenario::on_grid(Grid::parse(MAP)?, SCENE)?.into_app();
    let attacked_at = (1..=180).find(|_| {
        app.update(); // one tick
        let world = app.world_mut();
        world.query::<&Brain>().single(world).state() == EnemyState::Attack
    });
    let tick = attacked_at.expect("the hound gets round the wall within three seconds");
    println!("The hound attacked at tick {tick}. Checksum: {:016x}", checksum(app.world_mut()));
    Ok(())
}
