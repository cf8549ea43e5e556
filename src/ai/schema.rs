//! How a layer declares its settings: one declaration gives the struct, the checks on a settings
//! file, and the panel's editor.

/// One key of the settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) key: &'static str,
    pub(crate) help: &'static str,
    pub(crate) rule: Rule,
}

/// The values that a key accepts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    /// A number from the first bound to the second, in the given unit.
    Number(f64, f64, &'static str),
    /// As `Number`, without a fraction.
    Whole(u32, u32, &'static str),
    /// Any finite number; a negative one is dropped with a warning.
    Weight,
    /// A table from the names of idle actions to their weights.
    IdleWeights,
    /// The name of a pursuit style.
    Style,
    Flag,
    Text,
    Texts,
    /// One of a fixed list of words.
    Choice(&'static [&'static str]),
    /// The name of an entry in another table, such as `kinds`.
    EntryOf(&'static str),
    EntriesOf(&'static str),
    /// A table from names in another table to a figure for each.
    PerEntry(&'static str, &'static Rule),
    /// `[x, y]` in centimetres.
    Point,
    Points,
    /// A table such as `[idle]`.
    Section(&'static [Field]),
    /// Tables with names of the user's choosing, such as `[kinds.hound]`.
    Named(&'static [Field]),
    /// A list of tables, such as `[[place]]`.
    List(&'static [Field]),
}

/// Declares a settings struct, and its keys as `FIELDS`. Each field's doc comment is its help.
/// A `serde` attribute may follow a rule, and fields that are not keys go in a `with` block.
macro_rules! settings_section {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $field_visibility:vis $key:ident: $type:ty => $rule:expr $(; $serde:meta)?,)+
        }
        $(with { $($unlisted:tt)+ })?
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[doc = $help])+ $(#[$serde])? $field_visibility $key: $type,)+
            $($($unlisted)+)?
        }

        impl $name {
            pub(crate) const FIELDS: &[$crate::ai::schema::Field] = {
                use $crate::ai::schema::{Field, Rule::*};
                &[$(Field { key: $crate::ai::schema::unescaped(stringify!($key)), help: concat!($($help),+).trim_ascii(), rule: $rule },)+]
            };
        }
    };
}
pub(crate) use settings_section;

/// A key that is a Rust keyword is declared as a raw identifier, such as `r#do`.
pub(crate) const fn unescaped(key: &str) -> &str {
    if let [b'r', b'#', ..] = key.as_bytes() { key.split_at(2).1 } else { key }
}

/// The table `key` of an embedded settings file.
pub(crate) fn embedded<T: serde::de::DeserializeOwned>(text: &str, key: &str) -> T {
    let mut file: toml::Table = text.parse().expect("embedded settings are TOML");
    let section = file.remove(key).expect("embedded settings hold every section");
    section.try_into().expect("embedded settings match their structs")
}
