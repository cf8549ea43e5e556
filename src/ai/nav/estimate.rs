//! A*'s heuristic on a level with links: the quickest way to the goal if there were no walls.

use bevy::prelude::*;

use crate::ai::world::Link;

/// Each link that is kept adds to the cost of every estimate.
const MOST_SHORTCUTS: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Estimate {
    /// The goal, and the entrance of each link that beats the straight line to it, with the least that is left from there.
    places: Vec<(Vec2, f32)>,
    /// No other link leaves less than this.
    most: f32,
}

impl Estimate {
    /// By Dijkstra's algorithm, back from the goal. Each link leads one way, and comes with its cost.
    pub(super) fn toward(goal: Vec2, links: impl Iterator<Item = (Link, f32)>) -> Self {
        let mut open: Vec<_> = links.map(|(link, cost)| (link, cost, cost + link.to.distance(goal))).collect();
        let mut estimate = Self { places: vec![(goal, 0.0)], most: f32::INFINITY };
        loop {
            open.sort_by(|a, b| a.2.total_cmp(&b.2));
            let Some(index) = open.iter().position(|(link, _, left)| *left < estimate.left_from(link.from)) else {
                return estimate;
            };
            let (Link { from, .. }, _, left) = open.remove(index);
            if estimate.places.len() > MOST_SHORTCUTS {
                return Self { most: left, ..estimate };
            }
            estimate.places.push((from, left));
            open.iter_mut().for_each(|(link, cost, own)| *own = own.min(*cost + link.to.distance(from) + left));
        }
    }

    /// At least how far the goal is. With no goal, 0.
    #[inline]
    pub(super) fn left_from(&self, at: Vec2) -> f32 {
        self.places.iter().fold(self.most, |least, &(place, left)| least.min(at.distance(place) + left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each leaps 90 m east for the cost of 1 m, and the next begins 10 m on.
    fn leaps(count: usize) -> Estimate {
        let link = |index: usize| Link::new(Vec2::X * index as f32 * 1e4, Vec2::X * (index as f32 * 1e4 + 9000.0));
        Estimate::toward(Vec2::X * count as f32 * 1e4, (0..count).map(|index| (link(index), 100.0)))
    }

    #[test]
    fn it_counts_the_walks_to_and_between_links() {
        assert_eq!([-500.0, 9500.0, 29_000.0].map(|x| leaps(3).left_from(Vec2::X * x)), [3800.0, 2700.0, 1000.0]);
    }

    #[test]
    fn with_more_links_than_it_keeps_it_is_still_never_too_high() {
        assert_eq!(leaps(20).left_from(Vec2::ZERO), 9.0 * 1100.0);
    }
}
