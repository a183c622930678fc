//! Medians and percentiles of noisy samples.

/// The middle of `values`, of which there are some.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 2)
}

/// What `times` come to while nothing else slows the machine: their tenth percentile.
///
/// On a shared machine a neighbour can halve the speed for seconds on end. A median would take a benchmark
/// in one such spell and its probe outside it. The quiet time is the one that repeats.
pub fn quiet(times: impl IntoIterator<Item = f64>) -> f64 {
    quantile(times, 10)
}

/// How many yardsticks some work takes, from `pairs` of its time and the yardstick's beside it.
///
/// Drift cancels within a pair. Other tenants of the machine add noise that does not, so only the least
/// disturbed third of the pairs is kept, and their median is used.
pub fn steady_ratio(pairs: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    let together = |(work, yardstick): &(f64, f64)| work * yardstick;
    pairs.sort_by(|a, b| together(a).total_cmp(&together(b)));
    pairs.truncate(pairs.len().div_ceil(3));
    median(pairs.iter().map(|(work, yardstick)| work / yardstick))
}

/// The ratio for work that slows more than its yardstick does when it shares a core: the ratio that only a
/// fifth of the pairs reach.
pub fn crowded_ratio(pairs: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut ratios: Vec<_> = pairs.into_iter().map(|(work, yardstick)| work / yardstick).collect();
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() * 4 / 5]
}

fn quantile(values: impl IntoIterator<Item = f64>, one_in: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / one_in]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_spell_cancels_whether_it_hits_both_sides_or_one() {
        let calm = [(30.0, 10.0); 4];
        for disturbed in [(60.0, 20.0), (90.0, 10.0), (30.0, 25.0)] {
            assert_eq!(steady_ratio([disturbed; 8].into_iter().chain(calm)), 3.0);
        }
        assert_eq!(steady_ratio([(60.0, 20.0)]), 3.0);
    }

    #[test]
    fn a_crowded_core_counts_once_a_fifth_of_the_pairs_show_it() {
        let with_crowded =
            |count| (0..15).map(move |pass| (if pass < count { 60.0 } else { 45.0 }, 15.0));
        assert_eq!(crowded_ratio(with_crowded(2)), 3.0);
        assert_eq!(crowded_ratio(with_crowded(3)), 4.0);
        assert_eq!(crowded_ratio([(60.0, 20.0)]), 3.0);
    }
}
