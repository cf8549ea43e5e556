//! The state machine as a diagram.

use std::sync::LazyLock;

use bevy_egui::egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::ai::{
    decisions::{
        EnemyState::{
            self, Attack, Flee, Investigate, LookAround, Pursue, Return, Search, ShortPatrol, Suspicious, Wait,
        },
        edges,
    },
    lab::kit::arrow,
    overlay::palette,
};

/// In points.
const HEIGHT: f32 = 176.0;
const NODE_HEIGHT: f32 = 22.0;
const IDLE_BOX_HEIGHT: f32 = 36.0;

/// Each state's middle, as a share of the width and as points from the top, and its width.
const NODES: [(EnemyState, f32, f32, f32); 9] = [
    (Wait, 0.24, 18.0, 60.0),
    (LookAround, 0.505, 18.0, 84.0),
    (ShortPatrol, 0.82, 18.0, 84.0),
    (Suspicious, 0.27, 72.0, 76.0),
    (Investigate, 0.17, 118.0, 80.0),
    (Pursue, 0.6, 112.0, 60.0),
    (Attack, 0.6, 164.0, 60.0),
    (Search, 0.27, 164.0, 60.0),
    (Flee, 0.89, 112.0, 52.0),
];

/// `Wait` stands for the idle states, the orders and the walk back to a post, which share their transitions.
static EDGES: LazyLock<Vec<(EnemyState, EnemyState)>> =
    LazyLock::new(|| edges(&[Wait, Suspicious, Investigate, Pursue, Attack, Search, Flee]));

/// Lights the current state, and the transition that led to it. All the edges would be a tangle, so only the current
/// state's are drawn.
pub(super) fn diagram(ui: &mut Ui, current: EnemyState, previous: Option<EnemyState>) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let painter = ui.painter();
    let nodes = NODES.map(|(state, x, y, width)| {
        (state, Rect::from_center_size(frame.min + vec2(frame.width() * x, y), vec2(width, NODE_HEIGHT)))
    });
    let idle_box = frame.with_max_y(frame.top() + IDLE_BOX_HEIGHT);
    painter.rect(idle_box, 6.0, palette::NIGHT, Stroke::new(1.0, palette::EDGE), StrokeKind::Inside);
    let caption = idle_box.left_center() + vec2(9.0, 0.0);
    painter.text(
        caption,
        Align2::LEFT_CENTER,
        if current.is_ordered() { "order" } else { "idle" },
        FontId::proportional(12.0),
        palette::DIM.into(),
    );

    let node_of = |wanted| nodes.iter().find(|(state, _)| *state == wanted).map_or(frame, |(_, rect)| *rect);
    let grouped =
        |state: EnemyState| if state.is_idle() || state.is_ordered() || state == Return { Wait } else { state };
    let edge_in = previous.map(|previous| (grouped(previous), grouped(current)));
    for &(from, to) in EDGES.iter().filter(|&&edge| edge.0 == grouped(current) || Some(edge) == edge_in) {
        // An edge meets the idle box straight above its other end.
        let end = |state, other| match state {
            Wait => Rect::from_center_size(pos2(node_of(other).center().x, idle_box.center().y), idle_box.size()),
            _ => node_of(state),
        };
        let (tail, head) = (end(from, to), end(to, from));
        let aside = if EDGES.contains(&(to, from)) { 3.5 } else { 0.0 };
        let is_lit = edge_in == Some((from, to));
        let (width, tint) = if is_lit { (2.0, palette::of_state(current)) } else { (1.0, palette::DIM.faded(0.55)) };
        let shift = (head.center() - tail.center()).normalized().rot90() * aside;
        let (start, finish) = (tail.center() + shift, head.center() + shift);
        arrow(painter, leave(tail, start, finish), leave(head, finish, start), width, tint);
    }

    // An order, or the walk back, takes the place of idling.
    let order = (current.is_ordered() || current == Return).then(|| (current, node_of(LookAround)));
    for (state, rect) in nodes.into_iter().filter(|(state, _)| order.is_none() || !state.is_idle()).chain(order) {
        let tint = palette::of_state(state);
        let (fill, ink) = if state == current { (tint, palette::NIGHT) } else { (palette::RAISED, tint.faded(0.85)) };
        if state == current {
            painter.rect_filled(rect.expand(3.0), 14.0, tint.faded(0.3));
        }
        painter.rect_filled(rect, 11.0, fill);
        painter.text(rect.center(), Align2::CENTER_CENTER, state, FontId::proportional(12.5), ink.into());
    }
}

/// Where the line from a point inside a node toward `to` comes clear of the node.
fn leave(node: Rect, from: Pos2, to: Pos2) -> Pos2 {
    let (node, way) = (node.expand(2.0), to - from);
    let share = |axis: usize| {
        let side = if way[axis] > 0.0 { node.max[axis] } else { node.min[axis] };
        ((side - from[axis]) / way[axis]).abs()
    };
    from + way * share(0).min(share(1))
}
