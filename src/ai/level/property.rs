//! A property's value in JSON, which may have any shape. Only what a level can use is kept, and only so much.

use std::{cell::Cell, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor},
};

use super::values::Text;

/// Each takes a few bytes to write and about a hundred to hold.
const MAX_MEMBERS: usize = 1_000_000;

#[derive(Default)]
pub(super) enum Property {
    #[default]
    Null,
    Scalar(Text),
    Table(Vec<(Text, Property)>),
    /// Its tables. Nothing reads a list's other entries.
    List(Vec<Property>),
}

impl Property {
    pub(super) fn text(&self) -> Option<&Text> {
        if let Self::Scalar(text) = self { Some(text) } else { None }
    }

    pub(super) fn members(&self) -> &[(Text, Self)] {
        if let Self::Table(members) = self { members } else { &[] }
    }

    pub(super) fn member(&self, name: &str) -> Option<&Self> {
        self.members().iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }

    pub(super) fn list(&self) -> Option<&[Self]> {
        if let Self::List(tables) = self { Some(tables) } else { None }
    }
}

impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader { room: &Cell::new(MAX_MEMBERS), keeps_scalar: true }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    /// How many more members the whole property may have.
    room: &'a Cell<usize>,
    keeps_scalar: bool,
}

impl Reader<'_> {
    fn scalar<E>(self, value: impl ToString) -> Result<Property, E> {
        Ok(if self.keeps_scalar { Property::Scalar(value.to_string().as_str().into()) } else { Property::Null })
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Property;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Property, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($visit:ident: $type:ty),+) => {
        $(fn $visit<E: Error>(self, value: $type) -> Result<Property, E> {
            self.scalar(value)
        })+
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Property;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(self) -> Result<Property, E> {
        Ok(Property::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Property, A::Error> {
        let mut tables = Vec::new();
        while let Some(entry) = list.next_element_seed(Self { keeps_scalar: false, ..self })? {
            tables.extend((!entry.members().is_empty()).then_some(entry));
        }
        Ok(Property::List(tables))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Property, A::Error> {
        let mut members = Vec::new();
        while let Some(name) = table.next_key()? {
            let too_many = || Error::custom(format!("a property passes the limit of {MAX_MEMBERS} members"));
            self.room.set(self.room.get().checked_sub(1).ok_or_else(too_many)?);
            members.push((name, table.next_value_seed(Self { keeps_scalar: true, ..self })?));
        }
        Ok(Property::Table(members))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_keeps_only_its_tables_and_too_many_members_are_refused() {
        let list = format!(r#"[{}{{"cx": 3}}]"#, r#"0, "", [], {}, "#.repeat(1000));
        let property: Property = serde_json::from_str(&list).unwrap();
        let [point] = property.list().unwrap() else { panic!("one table is kept") };
        assert_eq!(&**point.member("cx").and_then(Property::text).unwrap(), "3");

        let table = |members: usize| format!(r#"{{"a": {{{}"a": 0}}}}"#, r#""": null,"#.repeat(members - 2));
        assert!(serde_json::from_str::<Property>(&table(MAX_MEMBERS)).is_ok());
        assert!(serde_json::from_str::<Property>(&table(MAX_MEMBERS + 1)).is_err());
    }
}
