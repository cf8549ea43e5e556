//! Sight, hearing and the state machine.

use EnemyState::*;

use crate::support::*;

const STANDING: &str = "idle = { look_around = 0, short_patrol = 0 }\n";

/// One enemy at (550, 550) that faces along +x, with a pillar in cell (8, 8).
fn watcher(kind: &str, player: Vec2) -> TestGame {
    let grid = Grid::from_fn(30, 12, |x, y| (x, y) == (8, 8));
    let mut game = TestGame::new(
        grid,
        player,
        &format!("{STANDING}kinds.probe = {{ {kind} }}\n{}", place("probe", 1, at(550.0, 550.0), false)),
    );
    game.of_enemy::<Body>(1).facing = Vec2::X;
    game
}

fn notices(kind: &str, player: Vec2) -> Option<Reason> {
    let mut game = watcher(kind, player);
    game.run_until(0.5, |game| !game.state().is_idle())?;
    Some(game.each::<Brain>()[0].reason())
}

#[test]
fn sight_is_a_cone_that_walls_block() {
    let eyes = "sight = 900, hearing = 0";
    assert_eq!(notices(eyes, at(1400.0, 550.0)), Some(Reason::SawPlayer));
    assert_eq!(notices(eyes, at(1500.0, 550.0)), None, "too far");
    assert_eq!(notices(eyes, at(250.0, 550.0)), None, "behind it");
    assert_eq!(notices(eyes, at(1050.0, 1050.0)), None, "behind the pillar");
}

#[test]
fn hearing_goes_all_round_and_through_walls() {
    assert_eq!(notices("sight = 0, hearing = 350", at(250.0, 550.0)), Some(Reason::HeardPlayer));
    assert_eq!(notices("sight = 0, hearing = 750", at(1050.0, 1050.0)), Some(Reason::HeardPlayer));
    assert_eq!(notices("sight = 0, hearing = 250", at(250.0, 550.0)), None);
    assert_eq!(notices("sight = 0, hearing = 0", at(550.0, 550.0)), None);
}

fn states_over(game: &mut TestGame, seconds: f32, mut each_tick: impl FnMut(&mut TestGame)) -> Vec<EnemyState> {
    let mut states = Vec::new();
    game.run_until(seconds, |game| {
        each_tick(game);
        states.push(game.state());
        false
    });
    states.dedup();
    states
}

#[test]
fn a_hunt_runs_through_every_state_and_back_to_idle() {
    let mut game = watcher("sight = 900", at(1200.0, 550.0));
    assert_eq!(states_over(&mut game, 3.0, |_| {}), [Wait, Pursue, Attack]);
    game.teleport(at(2950.0, 50.0));
    assert_eq!(states_over(&mut game, 6.0, |_| {}), [Attack, Pursue, Search, Wait]);
    assert!(game.enemy().position.distance(at(1200.0, 550.0)) < 60.0);
}

#[test]
fn nothing_flickers_at_the_edge_of_sight_or_of_reach() {
    for (edge, expected) in [(900.0, Pursue), (55.0, Attack)] {
        let mut game = watcher("sight = 900, hearing = 0, speed = 0", at(545.0 + edge, 550.0));
        game.run_seconds(0.5);
        let mut tick = 0;
        let wobble = |game: &mut TestGame| {
            tick += 1;
            game.teleport(at(550.0 + edge + if tick / 100 % 2 == 0 { 10.0 } else { -10.0 }, 550.0));
        };
        assert_eq!(states_over(&mut game, 10.0, wobble), [expected]);
    }
}

#[test]
fn a_badly_hurt_enemy_flees() {
    let mut game = watcher("health = 20, flee_below = 0.5", at(1200.0, 550.0));
    game.run_seconds(1.0);
    game.of_enemy::<Health>(1).current = 9.0;
    let gap = game.enemy().position.distance(game.player().position);
    game.run_seconds(1.0);
    assert_eq!((game.state(), game.each::<Brain>()[0].reason()), (Flee, Reason::Hurt));
    assert!(game.enemy().position.distance(game.player().position) > gap + 150.0);
}

#[test]
fn a_searcher_is_not_drawn_to_a_player_it_cannot_sense() {
    let trail = |hiding_places: [Vec2; 2]| {
        let grid = Grid::from_fn(30, 12, |x, y| x == 20 && y > 0);
        let mut game = TestGame::new(
            grid,
            at(1200.0, 550.0),
            &format!("kinds.probe.view_angle = 360\n{}", place("probe", 3, at(550.0, 550.0), false)),
        );
        game.run_seconds(0.5);
        assert_eq!(game.state(), Pursue);
        // Between looks, it still follows what it last saw.
        game.teleport(at(2550.0, 1150.0));
        game.run_seconds(0.1);
        let step = |tick: usize| {
            game.teleport(hiding_places[tick / 30 % 2]);
            game.tick();
            game.enemies().iter().map(|body| body.position).collect::<Vec<_>>()
        };
        (0..600).map(step).collect::<Vec<_>>()
    };
    assert_eq!(trail([at(2550.0, 1150.0); 2]), trail([at(2950.0, 650.0), at(2650.0, 950.0)]));
}

/// The player runs from three hounds along a hall, round a bend, and into a side room with a target in it.
fn hunters_after_a_getaway(hold_fire: bool) -> usize {
    let (grid, [start, hounds, bend, hideout, target]) = read_map(
        "
        ....................
        .t..h.............r.
        ....................
        #################...
        #################...
        e......P..........b.
        ....................
        ",
        ['P', 'e', 'b', 'h', 't'],
    );
    let settings = format!(
        "waves.enabled = false\nplayer = {{ at = {start}, invulnerable = true }}\nweapons.crossbow.damage = 0\n{STANDING}\
         kinds.hound.notice_seconds = 0\nkinds.hound.muffle = 1\nkinds.hound.view_angle = 360\nkinds.hound.speed = 250\nkinds.hound.hearing = 300\nkinds.target = {{ sight = 0, hearing = 0, mass = 1000 }}\n{}{}",
        place("hound", 3, hounds, false),
        place("target", 1, target, false),
    );
    let mut game = TestGame::with_settings(grid, &settings);
    game.input().hold_fire = hold_fire;
    game.run_seconds(0.2);
    assert_eq!(game.state(), Pursue);
    for stop in [bend, bend.with_y(hideout.y), hideout] {
        game.run_until(10.0, |game| {
            game.input().movement = stop - game.player().position;
            game.player().position.distance(stop) < 10.0
        });
    }
    game.input().movement = Vec2::ZERO;
    game.run_seconds(12.0);
    game.each::<Brain>().iter().filter(|brain| !brain.state().is_idle()).count()
}

#[test]
fn breaking_sight_shakes_pursuers_off_only_if_the_player_holds_fire() {
    assert_eq!((hunters_after_a_getaway(true), hunters_after_a_getaway(false)), (0, 3));
}
