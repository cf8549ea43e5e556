//! A tree of UI nodes as a plain value, and the pieces that the screens are made of.

use bevy::{prelude::*, ui::Val::Px};

use crate::{
    ai::sim::TICKS_PER_SECOND,
    game::view::{
        atlas::{ATLAS, LETTER_ADVANCE, Slot},
        palette::{EDGE, INK, PANEL, RAISED},
    },
};

type Insert = Box<dyn FnOnce(&mut EntityWorldMut) + Send>;

#[derive(Default)]
pub(super) struct Widget {
    node: Node,
    inserts: Vec<Insert>,
    children: Vec<Widget>,
}

impl Widget {
    pub(super) fn with(mut self, bundle: impl Bundle) -> Self {
        self.inserts.push(Box::new(|entity| _ = entity.insert(bundle)));
        self
    }

    pub(super) fn style(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.node);
        self
    }

    pub(super) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(super) fn wide(self, width: f32) -> Self {
        self.style(|node| node.width = Px(width))
    }

    pub(super) fn sized(self, width: f32, height: f32) -> Self {
        self.wide(width).style(|node| (node.height, node.flex_shrink) = (Px(height), 0.0))
    }

    pub(super) fn aligned(self, items: AlignItems) -> Self {
        self.style(|node| node.align_items = items)
    }

    pub(super) fn justified(self, content: JustifyContent) -> Self {
        self.style(|node| node.justify_content = content)
    }

    /// Takes it out of the flow, and holds it at the distances that are not `Auto` from its parent's edges.
    pub(super) fn pinned(self, edges: UiRect) -> Self {
        self.style(|node| {
            node.position_type = PositionType::Absolute;
            (node.left, node.right, node.top, node.bottom) = (edges.left, edges.right, edges.top, edges.bottom);
        })
    }

    pub(super) fn framed(self, across: f32, down: f32) -> Self {
        self.style(|node| (node.padding, node.border) = (UiRect::axes(Px(across), Px(down)), UiRect::all(Px(2.0))))
            .with((BackgroundColor(PANEL.with_alpha(0.96)), BorderColor(EDGE), BorderRadius::all(Px(10.0))))
    }

    pub(super) fn spawn(self, world: &mut World) -> Entity {
        let children: Vec<Entity> = self.children.into_iter().map(|child| child.spawn(world)).collect();
        let mut entity = world.spawn(self.node);
        self.inserts.into_iter().for_each(|insert| insert(&mut entity));
        entity.add_children(&children).id()
    }
}

/// Leaves an edge free, for [`Widget::pinned`].
pub(super) const FREE: UiRect = UiRect::all(Val::Auto);

pub(super) fn row(gap: f32, children: impl IntoIterator<Item = Widget>) -> Widget {
    Widget::default().style(|node| node.column_gap = Px(gap)).aligned(AlignItems::Center).holding(children)
}

pub(super) fn column(gap: f32, children: impl IntoIterator<Item = Widget>) -> Widget {
    row(0.0, children).style(|node| (node.flex_direction, node.row_gap) = (FlexDirection::Column, Px(gap)))
}

/// A row with its children pushed apart.
pub(super) fn spread(children: impl IntoIterator<Item = Widget>) -> Widget {
    row(12.0, children).justified(JustifyContent::SpaceBetween).style(|node| node.align_self = AlignSelf::Stretch)
}

pub(super) fn text(words: impl Into<String>, size: f32, colour: Color) -> Widget {
    Widget::default().with((Text::new(words), TextFont::from_font_size(size), TextColor(colour)))
}

pub(super) fn centred_text(words: impl Into<String>, size: f32, colour: Color) -> Widget {
    text(words, size, colour).with(TextLayout::new_with_justify(JustifyText::Center))
}

pub(super) fn icon(slot: Slot, side: f32) -> Widget {
    tinted_icon(slot, side, Color::WHITE)
}

fn tinted_icon(slot: Slot, side: f32, tint: Color) -> Widget {
    Widget::default().sized(side, side).with(ImageNode::new(ATLAS).with_rect(slot.pixels()).with_color(tint))
}

/// Capitals and digits in the atlas's own lettering.
pub(super) fn heading(words: &str, side: f32, tint: Color) -> Widget {
    let letter = |letter: char| {
        let advance = side * if letter.is_ascii_alphanumeric() { LETTER_ADVANCE } else { LETTER_ADVANCE / 2.0 };
        let picture = Slot::letter(letter).map(|slot| tinted_icon(slot, side, tint));
        row(0.0, picture).sized(advance, side * 0.9).justified(JustifyContent::Center)
    };
    row(0.0, words.chars().map(letter))
}

/// `share` runs from 0 to 1.
pub(super) fn bar(width: f32, height: f32, share: f32, colour: Color) -> Widget {
    let round = BorderRadius::all(Px(height / 2.0));
    let filling = Widget::default().sized((width - 4.0) * share.clamp(0.0, 1.0), height - 4.0);
    row(0.0, [filling.with((BackgroundColor(colour), round))])
        .sized(width, height)
        .style(|node| node.border = UiRect::all(Px(2.0)))
        .with((BackgroundColor(RAISED), BorderColor(INK), round))
}

/// One dot for each rank, lit up to `rank`.
pub(super) fn pips(rank: u32, top: u32, side: f32, lit: Color) -> Widget {
    let pip = |pip| {
        let colour = BackgroundColor(if pip < rank { lit } else { EDGE });
        Widget::default().sized(side, side).with((colour, BorderRadius::MAX))
    };
    // Rounding can wrap a row that just fits, so only a long one is allowed to.
    let wrap = if top > 6 { FlexWrap::Wrap } else { FlexWrap::NoWrap };
    row(side / 3.0, (0..top).map(pip)).style(|node| node.flex_wrap = wrap)
}

pub(super) fn minutes_and_seconds(ticks: u32) -> String {
    let seconds = ticks / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(super) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
