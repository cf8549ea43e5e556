//! Whether bodies that cannot move, with the walls, shut a body or its goal in.

use std::collections::HashSet;

use bevy::prelude::*;

use super::distance::PathQueryFilter;
use crate::ai::world::{Grid, SIDES};

/// The floor is sampled at points this far apart, and an enclosure is at most twice `WIDEST` across. In centimetres.
const SPACING: f32 = 5.0;
const WIDEST: f32 = 800.0;

pub(super) struct Enclosure<'a> {
    pub(super) grid: &'a Grid,
    pub(super) filter: PathQueryFilter,
    /// The centre of each fixed body, and how near to it the walker's can come.
    pub(super) posts: Vec<(Vec2, f32)>,
}

impl Enclosure<'_> {
    /// Whether nothing leads from within `leeway` of one point to within `near_enough` of another.
    pub(super) fn part(&self, [(from, leeway), (goal, near_enough)]: [(Vec2, f32); 2]) -> bool {
        self.shut_in((from, leeway), (goal, near_enough)) || self.shut_in((goal, near_enough), (from, leeway))
    }

    fn shut_in(&self, (centre, radius): (Vec2, f32), (other, other_radius): (Vec2, f32)) -> bool {
        let point = |node: IVec2| node.as_vec2() * SPACING;
        let is_free = |node: &IVec2| {
            self.filter.stands_at(self.grid, point(*node))
                && self.posts.iter().all(|(post, contact)| post.distance(point(*node)) >= *contact)
        };
        let (middle, reach) = ((centre / SPACING).as_ivec2(), (radius.min(WIDEST) / SPACING) as i32 + 1);
        let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y)));
        let mut open: Vec<IVec2> =
            square.filter(|&node| point(node).distance(centre) <= radius).filter(is_free).collect();
        let mut seen: HashSet<IVec2> = open.iter().copied().collect();
        while let Some(node) = open.pop() {
            if point(node).distance(other) <= other_radius || point(node).distance(centre) > WIDEST {
                return false;
            }
            open.extend(SIDES.map(|side| node + side).into_iter().filter(|&next| seen.insert(next)).filter(is_free));
        }
        true
    }
}
