//! The one time that stands for many.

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

fn quantile(values: impl IntoIterator<Item = f64>, one_in: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / one_in]
}
