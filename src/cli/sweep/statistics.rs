//! 95% intervals, and the samples that it takes to show a difference.

use std::f64::consts::FRAC_PI_2;

/// `[low, high]`.
pub(super) type Interval = [f64; 2];

/// The normal distribution's 97.5% and 80% points.
const Z: f64 = 1.959_963_984_540_054;
const Z_POWER: f64 = 0.841_621_233_572_914;

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// A sample's standard deviation. It needs two values.
pub(super) fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
}

/// Wilson's score interval for a share.
pub(super) fn wilson(successes: usize, trials: usize) -> Interval {
    let low = |successes: usize| {
        let (k, n) = (successes as f64, trials as f64);
        ((k + Z * Z / 2.0 - Z * (k * (n - k) / n + Z * Z / 4.0).sqrt()) / (n + Z * Z)).max(0.0)
    };
    [low(successes), 1.0 - low(trials - successes)]
}

/// Student's t interval for a mean. It needs two values.
pub(super) fn t_interval(values: &[f64]) -> Interval {
    let margin = t_critical(values.len() - 1) * deviation(values) / (values.len() as f64).sqrt();
    [mean(values) - margin, mean(values) + margin]
}

/// The 97.5% point, from the finite series in Abramowitz and Stegun's 26.7.3 and 26.7.4.
fn t_critical(freedom: usize) -> f64 {
    let share_within = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        let is_odd = freedom % 2 == 1;
        let (mut sum, mut term) = (0.0, if is_odd { cos } else { 1.0 });
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
    };
    (freedom as f64).sqrt() * libm::tan(boundary(0.0, FRAC_PI_2, |angle| share_within(angle) < 0.95))
}

/// The most that a share can be if it was never seen in `trials`: the exact form of the rule of three.
pub(super) fn unseen_share(trials: usize) -> f64 {
    1.0 - libm::pow(0.05, 1.0 / trials as f64)
}

/// The values needed to show, four times in five, a mean of this size.
pub(super) fn samples_to_show(mean: f64, deviation: f64) -> f64 {
    // The last term is Guenther's allowance for a deviation that is itself estimated.
    ((Z + Z_POWER) * deviation / mean).powi(2) + Z * Z / 2.0
}

/// Pairs of trials, of which some succeeded only the second time and some only the first.
#[derive(Clone, Copy)]
pub(super) struct Pairs {
    pub(super) gained: usize,
    pub(super) lost: usize,
    pub(super) total: usize,
}

impl Pairs {
    pub(super) fn difference(self) -> f64 {
        (self.gained as f64 - self.lost as f64) / self.total as f64
    }

    /// Without the continuity correction, four pairs could show a difference that one sweep in eight has by chance.
    pub(super) fn interval(self) -> Interval {
        self.tango(0.5)
    }

    /// Tango's score interval for a difference of paired shares. It keeps a width when no pair disagrees.
    fn tango(self, correction: f64) -> Interval {
        let (b, c, n) = (self.gained as f64, self.lost as f64, self.total as f64);
        let is_plausible = |delta: f64| {
            let linear = (2.0 * n - b + c) * delta - b - c;
            let root = (linear * linear + 8.0 * n * c * delta * (1.0 - delta)).max(0.0).sqrt();
            let likeliest_lost = (root - linear) / (4.0 * n);
            let variance = n * (2.0 * likeliest_lost + delta * (1.0 - delta));
            (b - c - n * delta).abs() - correction <= Z * variance.max(0.0).sqrt()
        };
        [-1.0, 1.0].map(|end| boundary(self.difference(), end, is_plausible))
    }

    /// The pairs needed to show a difference of this size four times in five, by Connor's formula.
    pub(super) fn samples_to_show(self) -> f64 {
        let (gap, discordant) = (self.difference().abs(), (self.gained + self.lost) as f64 / self.total as f64);
        ((Z * discordant.sqrt() + Z_POWER * (discordant - gap * gap).sqrt()) / gap).powi(2) + 1.0 / gap
    }
}

/// Bisects for the point at which `holds` stops being true.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = (inside + outside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(actual: Interval, expected: Interval, tolerance: f64) {
        assert!((0..2).all(|end| (actual[end] - expected[end]).abs() < tolerance), "{actual:?} is not {expected:?}");
    }

    #[test]
    fn wilson_intervals_match_known_values() {
        assert_near(wilson(81, 263), [0.2553, 0.3662], 1e-4);
        assert_near(wilson(15, 148), [0.0624, 0.1605], 1e-4);
        assert_near(wilson(0, 20), [0.0, 0.1611], 1e-4);
        assert_near(wilson(29, 29), [0.8830, 1.0], 1e-4);
    }

    #[test]
    fn critical_values_match_a_t_table() {
        for (freedom, value) in [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (39, 2.023), (1000, 1.962)] {
            assert!((t_critical(freedom) - value).abs() < 1e-3, "{freedom}: {}", t_critical(freedom));
        }
    }

    #[test]
    fn students_sleep_data_gives_its_known_interval() {
        assert_near(t_interval(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]), [0.700_114, 2.459_886], 1e-6);
    }

    #[test]
    fn tango_intervals_match_known_values() {
        assert_near(Pairs { gained: 1, lost: 7, total: 21 }.tango(0.0), [-0.517, -0.026], 1e-3);
        // With no discordant pair the ends are ±z²/(n + z²).
        assert_near(Pairs { gained: 0, lost: 0, total: 50 }.tango(0.0), [-0.071_35, 0.071_35], 1e-5);
    }

    #[test]
    fn the_paired_interval_covers_the_truth_even_with_few_pairs() {
        let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
        let chances: [(f64, f64); 7] =
            [(0.5, 0.5), (0.1, 0.1), (0.05, 0.0), (0.3, 0.0), (0.6, 0.2), (0.9, 0.05), (0.0, 0.97)];
        for (total, (gain, loss)) in (1..=20).flat_map(|total| chances.map(|chances| (total, chances))) {
            let mut coverage = 0.0;
            for (gained, lost) in (0..=total).flat_map(|gained| (0..=total - gained).map(move |lost| (gained, lost))) {
                let [low, high] = Pairs { gained, lost, total }.interval();
                if (low..=high).contains(&(gain - loss)) {
                    let outcomes = [(gain, gained), (loss, lost), (1.0 - gain - loss, total - gained - lost)];
                    let terms = outcomes.map(|(chance, count)| chance.powi(count as i32) / factorial(count));
                    coverage += factorial(total) * terms.iter().product::<f64>();
                }
            }
            // Outcomes are whole numbers, so coverage swings about its aim.
            assert!(coverage > 0.92, "{total} pairs at {gain} and {loss}: {coverage}");
        }
    }

    #[test]
    fn sample_sizes_match_a_power_table() {
        // A paired t test needs 34 pairs for half a deviation, and 199 for a fifth.
        assert_eq!([0.5, -0.2].map(|mean| samples_to_show(mean, 1.0).ceil()), [34.0, 199.0]);
    }
}
