//! A wedged hunter gets out, whatever else goes on in its mind meanwhile.

use super::host::*;

const PREY: Vec2 = Vec2::new(1500.0, 550.0);

/// A hunter, and between it and `PREY` a cup of fixed bodies that is open toward it.
fn before_a_cup() -> (Host, Entity) {
    let mut host = Host::on(open_floor(20, 11));
    host.define("post", |kind| kind.speed = 0.0);
    for (x, y) in [(0.0, -90.0), (40.0, -65.0), (60.0, -22.0), (60.0, 22.0), (40.0, 65.0), (0.0, 90.0)] {
        host.enemy("post", at(1000.0 + x, 550.0 + y));
    }
    let hunter = host.hunter("hound", at(850.0, 550.0));
    (host, hunter)
}

#[test]
fn it_keeps_its_way_out_when_its_target_changes() {
    let (mut host, hunter) = before_a_cup();
    let mut player = host.player(PREY);
    for _ in 0..50 {
        host.run(0.2);
        host.world().despawn(player);
        player = host.player(PREY);
    }
    assert!(host.changes().iter().filter(|(_, reason)| *reason == Reason::NewTarget).count() > 40);
    assert!(host.position(hunter).x > 1200.0, "{}", host.position(hunter));
}

#[test]
fn a_pause_does_not_start_its_wait_afresh() {
    let (mut host, hunter) = before_a_cup();
    host.player(PREY);
    // It never tries for as long as its patience at one go.
    for _ in 0..6 {
        host.run(2.0);
        host.run_until(0.8, |host| {
            host.world().entity_mut(hunter).insert(Intent::default());
            false
        });
    }
    assert!(host.position(hunter).x > 1200.0, "{}", host.position(hunter));
}
