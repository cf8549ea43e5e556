//! What in a map counts as a wall.

use super::{Labels, Layer, labels::is_same};
use crate::ai::level::{WallChoice, values::is_false};

const WALL_NAMES: [&str; 7] = ["wall", "walls", "collision", "collisions", "solid", "obstacle", "obstacles"];
const SOLID: [&str; 2] = ["solid", "collides"];

#[derive(Clone, Copy)]
pub(super) enum WallRule<'a> {
    /// The map's own names, properties and collision shapes.
    Usual,
    /// For a map in which those find nothing: layers with `collision` in their name.
    Guess,
    /// What the user names, and nothing else.
    Chosen(WallChoice<'a>),
}

/// Why something is a wall, in a few words.
pub(super) type Because = &'static str;

impl<'a> WallRule<'a> {
    pub(super) fn of(choice: WallChoice<'a>) -> Self {
        if choice.flags().next().is_none() { Self::Usual } else { Self::Chosen(choice) }
    }

    /// Whether all that is on the layer is wall.
    pub(super) fn takes_layer(self, layer: &Layer) -> Option<Because> {
        match self {
            Self::Chosen(choice) if choice.layers.iter().any(|name| is_called(layer, name)) => Some("--wall-layer"),
            Self::Chosen(_) => self.chooses(&layer.labels.without_name()),
            _ if layer.is_generated => None,
            Self::Usual if layer.names().any(is_wall_name) => Some("its name"),
            Self::Usual => self.takes(&layer.labels, false),
            Self::Guess => layer.names().any(mentions_collision).then_some("`collision` in its name"),
        }
    }

    /// Whether the user has picked out a tile or an object, which then is nothing but wall.
    pub(super) fn chooses(self, labels: &Labels) -> Option<Because> {
        let Self::Chosen(choice) = self else { return None };
        let by_class = choice.classes.iter().any(|class| has_class(labels, class)).then_some("--wall-class");
        by_class
            .or_else(|| choice.properties.iter().any(|test| has_property(labels, test)).then_some("--wall-property"))
    }

    /// Whether a tile or an object is a wall on any layer.
    pub(super) fn takes(self, labels: &Labels, has_shapes: bool) -> Option<Because> {
        match (self, labels.properties.says(&SOLID)) {
            (Self::Usual, Some(true)) => Some("a `solid` or `collides` property"),
            (Self::Usual, None) if has_shapes => Some("collision shapes"),
            _ => self.chooses(labels),
        }
    }

    /// Whether an IntGrid value is a wall on any layer.
    pub(super) fn takes_value(self, labels: &Labels) -> Option<Because> {
        (matches!(self, Self::Usual) && labels.words().any(is_wall_name)).then_some("a value's name")
    }

    /// Whether an object says that it is no wall, whatever its layer.
    pub(super) fn excuses(self, labels: &Labels) -> bool {
        !matches!(self, Self::Chosen(_)) && labels.properties.says(&SOLID) == Some(false)
    }
}

/// Whether a layer of this name is one that walls are likely to come from.
pub(in crate::ai::level) fn is_wall_layer(name: &str, choice: WallChoice) -> bool {
    match choice.layers {
        [] => is_wall_name(name) || mentions_collision(name),
        chosen => chosen.iter().any(|layer| is_same(layer, name)),
    }
}

fn is_wall_name(name: &str) -> bool {
    WALL_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Not in the sense of "no collision".
fn mentions_collision(name: &str) -> bool {
    name.to_lowercase().split_once("collision").is_some_and(|(before, _)| {
        let last_word = before.rsplit(|letter: char| !letter.is_alphanumeric()).find(|word| !word.is_empty());
        !matches!(last_word, Some("no" | "non" | "without"))
    })
}

/// By its own name, a group's, or the path of them all.
pub(super) fn is_called(layer: &Layer, name: &str) -> bool {
    !layer.path().is_empty() && (layer.names().any(|own| is_same(own, name)) || is_same(&layer.path(), name))
}

pub(super) fn has_class(labels: &Labels, class: &str) -> bool {
    labels.words().any(|word| is_same(word, class))
}

/// `test` is `NAME=VALUE`, or `NAME` for any value that is not false.
pub(super) fn has_property(labels: &Labels, test: &str) -> bool {
    let (name, wanted) = test.split_once('=').map_or((test, None), |(name, value)| (name, Some(value.trim())));
    let number = |text: &str| text.parse::<f64>().ok();
    labels.properties.get(&name.trim().to_lowercase()).is_some_and(|value| match wanted {
        Some(wanted) => is_same(value, wanted) || (number(value).is_some() && number(value) == number(wanted)),
        None => !is_false(value),
    })
}
