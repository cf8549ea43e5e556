//! Orders that go to a group.

use super::host::*;

const GOAL: Vec2 = Vec2::new(4550.0, 1050.0);

/// Five march east. The last is half as fast as the rest, and a wall at 20 m has a gap of one cell.
fn march(formation: Formation) -> (Host, Vec<Entity>) {
    let mut host = Host::fighting(Grid::from_fn(50, 21, |x, y| x == 20 && y != 10)).with_walkers();
    host.define("porter", |kind| (kind.speed, kind.sight, kind.hearing) = (150.0, 0.0, 0.0));
    let order = Order::go_to(GOAL).in_squad(1, formation);
    let kinds =
        ["walker", "walker", "walker", "walker", "porter"].into_iter().zip([1050.0, 1150.0, 950.0, 1250.0, 850.0]);
    let squad = kinds.map(|(kind, y)| host.enemy_with(kind, at(450.0, y), order.clone())).collect();
    (host, squad)
}

/// From the hindmost to the foremost, and from side to side.
fn extent(host: &Host, squad: &[Entity]) -> Vec2 {
    let places = || squad.iter().map(|&it| host.position(it));
    places().fold(Vec2::MIN, Vec2::max) - places().fold(Vec2::MAX, Vec2::min)
}

#[test]
fn a_squad_keeps_its_shape_files_through_a_gap_and_forms_up_again() {
    // Bodies of 40 cm march 90 cm apart.
    let shapes =
        [(Formation::Line, at(0.0, 360.0)), (Formation::Column, at(360.0, 0.0)), (Formation::Wedge, at(144.0, 288.0))];
    for (formation, shape) in shapes {
        let (mut host, squad) = march(formation);
        for x in [1500.0, 3800.0] {
            host.seconds_until(30.0, |host| host.position(squad[0]).x > x);
            assert!(extent(&host, &squad).distance(shape) < 60.0, "{formation:?} at {x}: {}", extent(&host, &squad));
            assert!(squad.iter().all(|&it| host.get::<Body>(it).velocity.length() < 190.0));
        }
        host.run(10.0);
        let arrivals = host.heard::<Arrived>().len();
        assert!(arrivals == 5 && extent(&host, &squad).distance(shape) < 60.0, "{formation:?}: {arrivals}");
        host.assert_no_faults();
    }
}

#[test]
fn a_squad_marches_on_without_its_leader_and_faster_without_its_slowest() {
    let (mut host, squad) = march(Formation::Wedge);
    host.run(3.0);
    host.world().despawn(squad[0]);
    host.world().despawn(squad[4]);
    // At the porter's pace this would take 25 s.
    host.seconds_until(20.0, |host| squad[1..4].iter().all(|&it| host.position(it).distance(GOAL) < 250.0));
}

#[test]
fn a_march_is_saved_and_loaded_exactly() {
    let [(mut host, _), (mut copy, _)] = [Formation::Line; 2].map(march);
    host.run(11.0);
    SavedAi::take(host.world()).unwrap().load(copy.world()).unwrap();
    [&mut host, &mut copy].into_iter().for_each(|host| host.run(5.0));
    assert_eq!(checksum(host.world()), checksum(copy.world()));
}
