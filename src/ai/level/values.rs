//! The single values of an editor's file, each checked in the same way whether XML or JSON held it.

use std::{convert::Infallible, fmt, ops::Deref, path::PathBuf, rc::Rc};

use serde::{
    Deserialize, Deserializer,
    de::{Error, Visitor},
};

use crate::ai::files::excerpt;

/// A value as it was written.
pub(super) struct Written(pub String);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AnyScalar;
        macro_rules! write_out {
            ($($visit:ident: $type:ty),+) => {
                $(fn $visit<E: Error>(self, value: $type) -> Result<Written, E> {
                    Ok(Written(value.to_string()))
                })+
            };
        }
        impl Visitor<'_> for AnyScalar {
            type Value = Written;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("text, a number, true or false")
            }

            write_out!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);
        }
        deserializer.deserialize_any(AnyScalar)
    }
}

#[derive(thiserror::Error, Debug)]
#[error("`{found}` is not {wanted}")]
pub(super) struct Unfit {
    pub found: String,
    pub wanted: String,
}

impl From<Infallible> for Unfit {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl Written {
    fn read<T>(&self, wanted: impl fmt::Display, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Unfit> {
        read(self.0.trim()).ok_or_else(|| Unfit { found: excerpt(&self.0), wanted: wanted.to_string() })
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Whole<const LEAST: i64, const MOST: i64>(pub i64);

pub(super) type Id = Whole<0, { u32::MAX as i64 }>;
pub(super) type Pixels = Whole<0, { 1 << 16 }>;
pub(super) type TileSide = Whole<1, { 1 << 16 }>;
pub(super) type Signed = Whole<{ -(1 << 24) }, { 1 << 24 }>;

impl<const LEAST: i64, const MOST: i64> TryFrom<Written> for Whole<LEAST, MOST> {
    type Error = Unfit;

    fn try_from(written: Written) -> Result<Self, Unfit> {
        written.read(format_args!("a whole number from {LEAST} to {MOST}"), |text| {
            let number = text.parse::<f64>().ok().filter(|number| number.fract() == 0.0)? as i64;
            (LEAST..=MOST).contains(&number).then_some(Self(number))
        })
    }
}

impl<const LEAST: i64, const MOST: i64> Whole<LEAST, MOST> {
    pub(super) fn unsigned(self) -> u32 {
        const { assert!(LEAST >= 0 && MOST <= u32::MAX as i64) };
        self.0 as u32
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Decimal(pub f64);

impl TryFrom<Written> for Decimal {
    type Error = Unfit;

    fn try_from(written: Written) -> Result<Self, Unfit> {
        let in_range = |text: &str| text.parse().ok().filter(|number: &f64| number.abs() <= 1e9);
        written.read("a number between -1e9 and 1e9", in_range).map(Self)
    }
}

/// From 0 to 1, and 1 if it is not given.
pub(super) fn opacity_of(written: Option<Decimal>) -> f32 {
    written.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0) as f32)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Flag(pub bool);

impl From<Written> for Flag {
    fn from(written: Written) -> Self {
        Self(is_true(&written.0))
    }
}

pub(super) fn is_true(value: &str) -> bool {
    ["true", "1", "yes"].iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

pub(super) fn is_false(value: &str) -> bool {
    ["false", "0", "no"].iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

/// A name or a word, trimmed, cut short and safe to print. Copies share it.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Text(Rc<str>);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let letters = text.trim().chars().take(256).map(|letter| if letter.is_control() { ' ' } else { letter });
        Self(letters.collect::<String>().into())
    }
}

impl From<Written> for Text {
    fn from(written: Written) -> Self {
        written.0.as_str().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// From the folder of the file that holds it.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct RelativePath(pub PathBuf);

impl TryFrom<Written> for RelativePath {
    type Error = Unfit;

    fn try_from(written: Written) -> Result<Self, Unfit> {
        written.read("a file's path", |text| (text.len() <= 4096).then(|| Self(text.replace('\\', "/").into())))
    }
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Colour(pub [u8; 4]);

impl TryFrom<Written> for Colour {
    type Error = Unfit;

    fn try_from(written: Written) -> Result<Self, Unfit> {
        written.read("a colour such as #ff00ff", |text| {
            let digits = text.trim_start_matches('#');
            let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            match digits.len() {
                6 => Some(Self([red, green, blue, u8::MAX])),
                8 => Some(Self([red, green, blue, alpha])),
                _ => None,
            }
        })
    }
}

/// For a message: the first `most` of them, and how many more there are.
pub(crate) fn listed(items: Vec<String>, most: usize) -> String {
    match items.split_at_checked(most) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
