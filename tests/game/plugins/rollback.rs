//! Snapshots in memory, restored in place.

use super::{
    host::*,
    saves::{busy_host, checksums, next_checksum},
};

#[test]
fn seven_ticks_rolled_back_on_every_tick_play_out_alike() {
    let (mut straight, mut rolled) = (busy_host(), busy_host());
    let expected = checksums(&mut straight, 60);
    let mut snapshots = vec![AiSnapshot::take(rolled.world())];
    for now in 1..=60_u32 {
        let from = now.saturating_sub(8);
        snapshots.truncate(from as usize + 1);
        snapshots[from as usize].restore(rolled.world());
        for tick in from..now {
            assert_eq!(next_checksum(&mut rolled, tick), expected[tick as usize], "{tick} of {now}");
            snapshots.push(AiSnapshot::take(rolled.world()));
        }
    }
}

#[test]
fn entities_keep_their_children_and_components_and_the_dead_come_back() {
    let mut host = Host::on(open_floor(20, 9));
    host.app.insert_resource(ManualTicks::default());
    let player = host.player(at(1850.0, 450.0));
    let [kept, killed] = [250.0, 650.0].map(|y| host.hunter("hound", at(150.0, y)));
    let hat = host.world().spawn_empty().id();
    host.world().entity_mut(kept).insert(Name::new("Rex")).add_child(hat);
    (0..10).for_each(|_| step_ai(host.world(), TICK));
    let (snapshot, sum, place) = (AiSnapshot::take(host.world()), checksum(host.world()), host.position(kept));
    host.world().despawn(killed);
    let newcomer = host.hunter("bat", at(950.0, 450.0));
    host.command(|commands| _ = commands.entity(kept).insert(Order::hold()).stun(3.0));
    (0..10).for_each(|_| step_ai(host.world(), TICK));
    snapshot.restore(host.world());
    host.run(1.0);
    assert_eq!(
        (checksum(host.world()), host.position(kept), host.get::<Brain>(kept).target()),
        (sum, place, Some(player))
    );
    assert!(
        host.world().get::<Name>(kept).is_some()
            && host.world().get::<Children>(kept).is_some_and(|it| it[..] == [hat])
    );
    assert!(host.world().get_entity(newcomer).is_err());
}
