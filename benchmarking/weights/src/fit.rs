//! The lines that are fitted to a benchmark's points.
//!
//! A least-squares line can pass under either end of a range, and its base can come out negative. These
//! lines do neither.

use crate::benchmark::{Benchmark, Point};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, iter::zip};

/// A base, and so much more for each unit of a component.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The value with every component at 0.
    pub base: u64,
    /// The slopes that are not 0, by component.
    #[serde(flatten)]
    pub slopes: BTreeMap<String, u64>,
}

impl Line {
    pub(crate) fn slope(&self, component: &str) -> u64 {
        self.slopes.get(component).copied().unwrap_or(0)
    }
}

impl Benchmark {
    /// The line's value where the components have the values `at`.
    pub fn value(&self, line: &Line, at: &[u32]) -> u64 {
        let term =
            |(name, value): (&String, &u32)| line.slope(name).saturating_mul((*value).into());
        zip(&self.components, at).map(term).fold(line.base, u64::saturating_add)
    }

    /// The largest value of each component.
    pub fn largest(&self) -> Vec<u32> {
        let largest = |component: usize| self.points.iter().map(|point| point.at[component]).max();
        (0..self.components.len()).filter_map(largest).collect()
    }

    /// The points at which one component varies and the others are at their largest, in its order.
    pub fn sweep(&self, component: usize) -> Vec<&Point> {
        let largest = self.largest();
        let is_on_it = |point: &&Point| {
            (0..largest.len()).all(|other| other == component || point.at[other] == largest[other])
        };
        let mut points: Vec<_> = self.points.iter().filter(is_on_it).collect();
        points.sort_by_key(|point| point.at.get(component));
        points
    }

    /// Its picoseconds, each multiplied by `factor`. The line starts at the low end's time, and is steep
    /// enough to reach the high end's.
    pub fn fit(&self, factor: f64) -> Line {
        let picoseconds = |point: &Point| 1e3 * point.time as f64;
        let slopes = self.slopes(picoseconds);
        let left_over = |point: &Point| picoseconds(point) - rise(&slopes, point);
        let low_ends = (0..slopes.len().max(1)).map(|component| self.sweep(component)[0]);
        let smallest = self.points.iter().min_by_key(|point| &point.at);
        let mut base = low_ends.chain(smallest).map(left_over).fold(0.0, f64::max);
        if base == 0.0 {
            base = self.points.iter().map(picoseconds).fold(f64::INFINITY, f64::min);
        }
        self.line(base * factor, slopes.iter().map(|slope| slope * factor))
    }

    /// A line with whole slopes that is nowhere under the `count` of a point.
    pub(crate) fn cover(&self, count: impl Fn(&Point) -> u64) -> Line {
        let count = |point: &Point| count(point) as f64;
        let slopes: Vec<_> = self.slopes(count).into_iter().map(f64::round).collect();
        let left_over = self.points.iter().map(|point| count(point) - rise(&slopes, point));
        self.line(left_over.fold(0.0, f64::max), slopes)
    }

    fn line(&self, base: f64, slopes: impl IntoIterator<Item = f64>) -> Line {
        let slopes = slopes.into_iter().map(|slope| slope.ceil() as u64);
        let slopes = zip(self.components.clone(), slopes).filter(|(_, slope)| *slope > 0);
        Line { base: base.ceil() as u64, slopes: slopes.collect() }
    }

    /// For each component, the steeper of the least-squares slope from the low end, and that to the high end.
    fn slopes(&self, value: impl Fn(&Point) -> f64) -> Vec<f64> {
        let slope = |component: usize| {
            let sweep = self.sweep(component);
            let low_end = sweep[0];
            let step = |point: &&Point| {
                let x = f64::from(point.at[component] - low_end.at[component]);
                (x, value(point) - value(low_end))
            };
            let steps: Vec<(f64, f64)> = sweep.iter().map(step).collect();
            let least_squares = steps.iter().map(|(x, y)| x * y).sum::<f64>()
                / steps.iter().map(|(x, _)| x * x).sum::<f64>();
            let to_high_end = steps.last().map_or(0.0, |(x, y)| y / x);
            // With a single point both are NaN, which `max` passes over.
            least_squares.max(to_high_end).max(0.0)
        };
        (0..self.components.len()).map(slope).collect()
    }
}

/// What `slopes` add to a line's base at `point`.
fn rise(slopes: &[f64], point: &Point) -> f64 {
    zip(slopes, &point.at).map(|(slope, value)| slope * f64::from(*value)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use assay_reference::Kind;

    const CURVES: [fn(u64) -> u64; 4] =
        [|x| x * x, |x| 100 * x.isqrt(), |x| 1_000 - x, |x| 5 + x / 100 * 900];

    fn measured(values: &[u32], time: impl Fn(u64) -> u64) -> Benchmark {
        let point = |&x: &u32| Point { at: vec![x], time: time(x.into()), ..Point::default() };
        Benchmark::new("", Kind::Wasm, vec!["x".into()], values.iter().map(point).collect())
    }

    #[test]
    fn a_straight_line_is_found_exactly_and_scaled() {
        let straight = measured(&[100, 1, 50], |x| 700 + 3 * x);
        let line = |base, slope| Line { base, slopes: [("x".into(), slope)].into() };
        assert_eq!(straight.fit(2.0), line(1_400_000, 6_000));
        assert_eq!(straight.cover(|point| point.time), line(700, 3));
        assert_eq!(measured(&[5], |_| 9).fit(1.0), Line { base: 9_000, ..Line::default() });
    }

    #[test]
    fn a_curve_of_times_is_covered_at_both_ends_and_keeps_a_base() {
        for curve in CURVES {
            let benchmark = measured(&[10, 25, 50, 75, 100], curve);
            let line = benchmark.fit(1.0);
            assert!(line.base > 0);
            for x in [10, 100] {
                assert!(benchmark.value(&line, &[x]) >= 1_000 * curve(x.into()));
            }
        }
    }

    #[test]
    fn a_product_of_two_components_keeps_its_base() {
        let point = |at: [u32; 2]| Point {
            at: at.into(),
            time: (2 + at[0] * at[1]).into(),
            ..Point::default()
        };
        let points = [[0, 0], [0, 9], [9, 0], [9, 9]].map(point).into();
        let benchmark = Benchmark::new("", Kind::Wasm, vec!["a".into(), "b".into()], points);
        assert_eq!(benchmark.fit(1.0).base, 2_000);
        assert_eq!(benchmark.cover(|point| point.time).base, 2);
    }

    #[test]
    fn a_curve_of_counts_is_covered_at_every_point() {
        for curve in CURVES.into_iter().chain([(|x| x / 64) as fn(u64) -> u64]) {
            let benchmark = measured(&[10, 25, 50, 75, 100], curve);
            let line = benchmark.cover(|point| point.time);
            assert!(benchmark.points.iter().all(|it| benchmark.value(&line, &it.at) >= it.time));
        }
    }
}
