//! Damaged copies of good files, for the parsers' property tests.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// `text` with a few pieces cut, repeated, inserted or swapped for awkward numbers.
pub(crate) fn mangled(text: &str) -> impl Strategy<Value = String> + use<> {
    const NUMBERS: &[&str] = &["0", "-1", "7", "1025", "2147483647", "-2147483648", "4294967295", "1e30", "NaN", ""];
    const SYMBOLS: &[&str] = &["\n", " ", "\"", "<", ">", "/", ",", "é", "\0", "&", "P", "#"];
    let letters: Vec<char> = text.chars().collect();
    vec((0..10, any::<Index>(), 1..12usize, select(NUMBERS), select(SYMBOLS)), 1..3).prop_map(move |edits| {
        let mut text = letters.clone();
        for (edit, place, length, number, symbol) in edits {
            let from = place.index(text.len() + 1);
            let to = (from + length).min(text.len());
            match edit {
                0 => text.truncate(from),
                1 => drop(text.drain(from..to)),
                2 => drop(text.splice(to..to, text[from..to].to_vec())),
                3 => drop(text.splice(from..from, symbol.chars())),
                // Most edits keep the syntax whole, so that they reach the code behind it.
                _ => {
                    let from = from + text[from..].iter().take_while(|c| !c.is_ascii_digit()).count();
                    let to = from + text[from..].iter().take_while(|c| c.is_ascii_digit()).count();
                    text.splice(from..to, number.chars());
                }
            }
        }
        text.into_iter().collect()
    })
}
