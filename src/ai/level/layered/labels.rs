//! What a designer has written on a layer, a tile or an object.

use std::{collections::BTreeMap, rc::Rc};

use crate::ai::level::values::{Text, is_true};

#[derive(Clone, Default)]
pub(in crate::ai::level) struct Labels {
    pub name: Text,
    pub classes: Vec<Text>,
    pub properties: Properties,
}

impl Labels {
    pub(in crate::ai::level) fn new(
        name: Option<Text>,
        classes: impl IntoIterator<Item = Text>,
        properties: Properties,
    ) -> Self {
        let classes = classes.into_iter().filter(|class| !class.is_empty()).collect();
        Self { name: name.unwrap_or_default(), classes, properties }
    }

    /// Whatever these leave unsaid comes from `base`: a template, a tile or a tileset.
    pub(in crate::ai::level) fn over(mut self, base: &Self) -> Self {
        if self.name.is_empty() {
            self.name = base.name.clone();
        }
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        Self { properties: self.properties.over(&base.properties), ..self }
    }

    /// A layer's name has a flag of its own, and is no class.
    pub(in crate::ai::level) fn without_name(&self) -> Self {
        Self { name: Text::default(), ..self.clone() }
    }

    /// The name, if there is one, and then the classes.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.classes).map(|word| &**word).filter(|word| !word.is_empty())
    }
}

/// Names and values as they were written, by the name in lower case.
type Table = BTreeMap<String, (Text, Text)>;

/// Its own come first, and hide those that it inherits.
#[derive(Clone, Default)]
pub(in crate::ai::level) struct Properties(Vec<Rc<Table>>);

impl FromIterator<(Text, Text)> for Properties {
    /// Of two with one name, the first counts.
    fn from_iter<T: IntoIterator<Item = (Text, Text)>>(pairs: T) -> Self {
        let mut table = Table::new();
        for pair in pairs {
            table.entry(pair.0.to_lowercase()).or_insert(pair);
        }
        Self(Vec::from_iter((!table.is_empty()).then(|| table.into())))
    }
}

impl Properties {
    pub(in crate::ai::level) fn over(mut self, base: &Self) -> Self {
        self.0.extend(base.0.iter().cloned());
        self
    }

    /// `name` is in lower case.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find_map(|table| table.get(name)).map(|(_, value)| &**value)
    }

    /// Whether any of `names` is true in the nearest place that has one of them.
    pub(super) fn says(&self, names: &[&str]) -> Option<bool> {
        let in_table = |table: &Rc<Table>| names.iter().filter_map(|&name| Some(is_true(&table.get(name)?.1))).max();
        self.0.iter().find_map(in_table)
    }

    pub(super) fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(is_true)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|table| table.values()).map(|(name, value)| (&**name, &**value))
    }
}

/// As people compare names: in any letter case.
pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
}
