//! Abilities as a host sees them: events, and a charge that the AI runs.

use super::host::*;

#[derive(Resource, Default)]
struct Phases(Vec<(AbilityPhase, Vec2)>);

/// A bull that is 5 m from the player, in a world of 32 units to a cell.
fn bullring() -> (Host, Entity) {
    let mut host = Host::with(AbilityPlugin, open_floor(20, 9));
    host.app.insert_resource(GridScale::new(32.0)).init_resource::<Phases>();
    host.app.add_systems(Last, |mut events: MessageReader<AbilityEvent>, mut phases: ResMut<Phases>| {
        phases.0.extend(events.read().map(|event| (event.phase, event.aim)));
    });
    host.define("bull", |kind| {
        let mut rush = Ability::default();
        (rush.action, rush.windup, rush.cooldown) = (AbilityAction::Charge, 1.0, Some(60.0));
        kind.abilities.insert("rush".into(), rush);
    });
    host.player(at(160.0, 144.0));
    host.tick();
    let bull = host.hunter("bull", at(320.0, 144.0));
    assert!(host.run_until(0.2, |host| host.world().get::<AbilityUse>(bull).is_some()));
    (host, bull)
}

fn phases(host: &mut Host) -> Vec<AbilityPhase> {
    host.world().resource::<Phases>().0.iter().map(|(phase, _)| *phase).collect()
}

#[test]
fn a_charge_begins_lands_and_strikes_in_world_units() {
    let (mut host, _) = bullring();
    host.run(2.0);
    assert_eq!(phases(&mut host), [AbilityPhase::Began, AbilityPhase::Landed, AbilityPhase::Struck]);
    assert!(host.world().resource::<Phases>().0.iter().all(|(_, aim)| aim.distance(at(96.0, 144.0)) < 0.1));
}

#[test]
fn a_stun_or_death_cancels_the_wind_up() {
    for is_killed in [false, true] {
        let (mut host, bull) = bullring();
        if is_killed {
            host.world().get_mut::<Health>(bull).unwrap().current = 0.0;
        } else {
            host.command(|commands| _ = commands.entity(bull).stun(0.1));
        }
        host.run(2.0);
        assert_eq!(phases(&mut host), [AbilityPhase::Began, AbilityPhase::Cancelled]);
    }
}

#[test]
fn a_wind_up_is_saved_and_loaded_exactly() {
    let [(mut host, _), (mut copy, _)] = [(); 2].map(|()| bullring());
    host.run(0.5);
    SavedAi::take(host.world()).unwrap().load(copy.world()).unwrap();
    [&mut host, &mut copy].into_iter().for_each(|host| host.run(0.8));
    assert_eq!(phases(&mut copy), [AbilityPhase::Began, AbilityPhase::Landed]);
    assert_eq!(checksum(host.world()), checksum(copy.world()));
}

#[test]
fn without_the_plugin_a_warden_never_stops_to_wind_up() {
    let mut host = Host::on(open_floor(20, 9));
    host.player(at(250.0, 450.0));
    let warden = host.hunter("warden", at(1250.0, 450.0));
    assert!(host.run_until(3.6, |host| host.state(warden) == EnemyState::Attack));
}
