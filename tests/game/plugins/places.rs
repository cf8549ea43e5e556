//! A host's own questions about places.

use std::sync::{Arc, Mutex};

use super::host::*;

const TARGET: Vec2 = Vec2::new(250.0, 550.0);

/// Asked at (950, 150). A wall at 6 m runs from 4 m to 7 m north, and one at 11 m has a gap only at its far end.
fn answer(query: PlaceQuery) -> Option<Vec2> {
    let grid = Grid::from_fn(16, 11, |x, y| (x == 6 && (4..7).contains(&y)) || (x == 11 && y < 10));
    let (mut host, found) = (Host::fighting(grid).with_walkers(), Arc::new(Mutex::new(None)));
    let answer = found.clone();
    host.app.add_decision("ask", move |it, _: &mut ()| {
        *answer.lock().unwrap() = Some(query.best(&it.around));
        None
    });
    host.world().resource_mut::<Hazards>().mark(at(950.0, 950.0), 100.0, 9.0);
    host.enemy("walker", at(950.0, 150.0));
    host.run(0.2);
    found.lock().unwrap().unwrap()
}

#[test]
fn the_nearest_is_by_route_and_out_of_danger() {
    let (beyond_the_wall, in_the_fire, far) = (at(1250.0, 150.0), at(950.0, 950.0), at(50.0, 150.0));
    assert_eq!(answer(PlaceQuery::among([beyond_the_wall, in_the_fire, far])), Some(far));
}

#[test]
fn filters_leave_only_places_that_are_hidden_or_have_a_line_of_fire() {
    let (seen, hidden) = (at(850.0, 150.0), at(850.0, 550.0));
    assert_eq!(answer(PlaceQuery::among([seen, hidden]).against(TARGET).hidden()), Some(hidden));
    assert_eq!(answer(PlaceQuery::among([hidden]).against(TARGET).with_line_of_fire()), None);
    assert_eq!(answer(PlaceQuery::among([seen, hidden]).against(TARGET).between(0.0, 650.0)), Some(hidden));
}

#[test]
fn weights_trade_the_walk_against_room_from_allies() {
    let (near, far) = (at(850.0, 150.0), at(550.0, 150.0));
    let choices = [-2.0, -4.0].map(|crowding| {
        let mut weights = PlaceWeights::default();
        (weights.walk, weights.crowding) = (-1.0, crowding);
        answer(PlaceQuery::among([near, far]).apart_from([near], 200.0).weighed_by(weights))
    });
    assert_eq!(choices, [Some(near), Some(far)]);
}

#[test]
fn a_budget_ends_the_search() {
    let query = PlaceQuery::reachable(600.0).against(TARGET).hidden();
    assert!(answer(query.clone()).is_some() && answer(query.trying(1)).is_none());
}
