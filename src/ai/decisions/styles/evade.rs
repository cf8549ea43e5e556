//! Running away without getting cornered: to the best refuge that can be walked to without going
//! near the threat.

use super::{Aim, Chase};
use crate::ai::{math::scatter_direction, perception::PlaceQuery};

/// How far each way it looks for a refuge, the distance at which it stops, and the nearest to the threat that its path
/// may go. In centimetres.
const LOOK: f32 = 900.0;
const SAFE: f32 = 2000.0;
const BERTH: f32 = 350.0;
/// The longest prediction of the threat's position, in seconds.
const FORESIGHT: f32 = 0.6;
/// So many of the best refuges are tested for cover.
const TRIED: usize = 8;

/// Flees from where its target is about to be, toward open floor and not into corners. It stands when
/// no place is better than its own.
pub fn evade(chase: &Chase) -> Aim {
    let (from, distance) = (chase.position, chase.position.distance(chase.prey_position));
    if distance > SAFE {
        return Aim::Stay;
    }
    // Predicting past the evader would send it back into the threat's arms.
    let threat = chase.prey_after(FORESIGHT.min(0.5 * distance / chase.prey_velocity.length().max(1.0)));
    let Some(places) = chase.around.places() else {
        let away = (from - threat).try_normalize().unwrap_or(scatter_direction(chase.around.id.get()));
        return Aim::GoTo(from + away * LOOK);
    };
    let is_chased = chase.prey_velocity.dot(from - chase.prey_position) > 0.0;
    let (name, weights) = if is_chased { ("escape", places.escape) } else { ("refuge", places.refuge) };
    let refuges = PlaceQuery::reachable(LOOK).named(name).weighed_by(weights).or_staying().trying(TRIED);
    let query = refuges.against(threat).keeping_clear((from.distance(threat) * 0.9).min(BERTH));
    let next = query.choose(&chase.around, &|_| true).way.pop();
    next.filter(|&next| next != from).map_or(Aim::Stay, Aim::GoTo)
}
