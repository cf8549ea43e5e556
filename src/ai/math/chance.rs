//! Weighted choice with one roll.

use rand::Rng;
use serde::{Deserialize, Serialize};

/// The outcome of a weighted choice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roll {
    /// Which weight was chosen.
    pub(crate) index: usize,
    /// The number rolled, from 0 up to `total`.
    pub(crate) value: f32,
    pub(crate) total: f32,
}

/// Rolls once in the total of the weights, and picks the one whose cumulative interval holds the
/// roll. Weights that are not positive and finite have no interval. With none left, nothing is drawn.
pub(crate) fn weighted_choice(weights: &[f32], rng: &mut impl Rng) -> Option<Roll> {
    let width = |&weight: &f32| if weight.is_finite() { f64::from(weight.max(0.0)) } else { 0.0 };
    let total: f64 = weights.iter().map(width).sum();
    let last = weights.iter().rposition(|weight| width(weight) > 0.0)?;
    let value = rng.r#gen::<f64>() * total;
    let mut end = 0.0;
    let index = weights.iter().position(|weight| {
        end += width(weight);
        value < end
    });
    Some(Roll { index: index.unwrap_or(last), value: value as f32, total: total as f32 })
}

/// Names the first weight at which the running total stops being a finite number.
pub(crate) fn check_weights<'a>(weights: impl IntoIterator<Item = (&'a str, f32)>) -> Result<(), &'a str> {
    let mut total = 0.0_f32;
    for (name, weight) in weights {
        total += weight.max(0.0);
        if !weight.is_finite() || !total.is_finite() {
            return Err(name);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn shares(weights: &[f32]) -> Vec<f32> {
        let mut rng = ChaCha8Rng::seed_from_u64(12345);
        let mut shares = vec![0.0; weights.len()];
        for _ in 0..10_000 {
            shares[weighted_choice(weights, &mut rng).unwrap().index] += 1.0;
        }
        shares.iter().map(|count| count / 100.0).collect()
    }

    #[test]
    fn shares_follow_the_weights_whatever_their_sum() {
        for weights in [[6.0, 3.0, 1.0], [0.06, 0.03, 0.01], [600.0, 300.0, 100.0]] {
            for (share, expected) in shares(&weights).into_iter().zip([60.0, 30.0, 10.0]) {
                assert!((share - expected).abs() < 2.0, "{share}% for {expected}%");
            }
        }
    }

    #[test]
    fn zero_and_negative_weights_are_never_chosen() {
        assert_eq!(shares(&[0.0, 1.0]), [0.0, 100.0]);
        assert_eq!(shares(&[-1.0, 2.0]), [0.0, 100.0]);
    }

    #[test]
    fn no_usable_weight_gives_no_choice() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for weights in [&[][..], &[0.0, 0.0], &[f32::NAN, f32::INFINITY]] {
            assert_eq!(weighted_choice(weights, &mut rng), None);
        }
    }

    #[test]
    fn unusable_weights_are_refused_by_name() {
        assert_eq!(check_weights([("a", 1.0), ("b", f32::NAN)]), Err("b"));
        assert_eq!(check_weights([("a", f32::NEG_INFINITY)]), Err("a"));
        assert_eq!(check_weights([("a", 3e38), ("b", 3e38)]), Err("b"));
        assert_eq!(check_weights([("a", -1.0), ("b", 2.0)]), Ok(()));
    }
}
