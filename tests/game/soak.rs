//! Long, careless play on every built-in level, watching for anything impossible.
//!
//! The full run is `cargo soak`.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

/// A hunter that stays put this long, far from the player and with nobody in its way, is stuck.
const STUCK_SECONDS: u32 = 10;

/// A random bot plays the waves, with every kind about from the start.
fn soak(seed: u32, seconds: u32) {
    let kinds =
        ["crab", "sentry", "hound", "mantis", "wasp", "seer", "thief", "bat", "wolf", "spitter", "brute", "warden"];
    let three = |kind, alert| format!("[[place]]\nkind = '{kind}'\ncount = 3\nalert = {alert}\n");
    let cast: String = kinds.iter().flat_map(|kind| [three(kind, true), three(kind, false)]).collect();
    let level = ["keep", "moor", "crypt", "generated"][seed as usize % 4];
    let loadout = ["ranger", "gunner", "mystic"][seed as usize % 3];
    let settings =
        format!("seed = {seed}\nlevel = '{level}'\nplayer = {{ invulnerable = true, loadout = '{loadout}' }}\n{cast}");
    let mut game = TestGame { app: Scenario::parse(&settings).unwrap().into_app() };
    let mut rng = ChaCha8Rng::seed_from_u64(seed.into());
    let mut resting_since: BTreeMap<SimId, (Vec2, u32)> = BTreeMap::new();
    for second in 0..seconds {
        let mut input = game.input();
        input.movement = Vec2::from_angle(rng.gen_range(0.0..6.3));
        (input.dash, input.hold_fire, input.pick) = (rng.gen_bool(0.3), rng.gen_bool(0.2), Some(rng.gen_range(0..3)));
        for _ in 0..10 {
            game.run_seconds(0.1);
            game.assert_clear_of_walls();
        }
        let (bodies, player) = (game.enemies(), game.player().position);
        assert_eq!(bodies.len(), game.status().enemies as usize);
        assert!(game.each::<Health>().iter().all(|health| health.current > 0.0 && health.max.is_finite()));
        for ((id, brain), body) in game.each::<SimId>().into_iter().zip(game.each::<Brain>()).zip(&bodies) {
            let is_hunting = matches!(brain.state(), EnemyState::Pursue | EnemyState::Search)
                && body.position.distance(player) > 200.0;
            let (place, since) = resting_since.entry(id).or_insert((body.position, second));
            let is_alone = || bodies.iter().filter(|other| other.position.distance(body.position) < 100.0).count() == 1;
            if !is_hunting || place.distance(body.position) > 30.0 || !is_alone() {
                (*place, *since) = (body.position, second);
            }
            assert!(second - *since < STUCK_SECONDS, "seed {seed}: {id:?} is stuck at {place} in {brain:?}");
        }
    }
}

#[test]
fn a_quick_soak() {
    (1..=4).for_each(|seed| soak(seed, 40));
}

#[test]
#[ignore = "takes several minutes"]
fn two_hundred_seeds() {
    (1..=200).for_each(|seed| soak(seed, 120));
}
