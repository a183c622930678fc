//! A benchmark's times, and the line that is fitted to them.
//!
//! A least-squares line can pass under either end of a range, and its base can come out negative. This
//! one starts at the low end's time, and is steep enough to reach the high end's.

use assay_reference::{Kind, median, quiet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    /// Whether it is nowhere below `other`.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let is_as_steep = |(name, slope): (&String, &u64)| self.slopes.get(name) >= Some(slope);
        self.base >= other.base && other.slopes.iter().all(is_as_steep)
    }
}

/// One benchmark's measurements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// The name of its weight function.
    pub name: String,
    /// The kind of work that it measures.
    pub kind: Kind,
    /// That function's parameters.
    pub components: Vec<String>,
    /// Storage items read.
    pub reads: Line,
    /// Storage items written.
    pub writes: Line,
    /// Bytes of storage proof, as FRAME works them out: for the costliest storage prefix alone.
    pub proof_size: Line,
    /// The times taken.
    pub points: Vec<Point>,
}

/// The times taken at one set of component values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The value of each component.
    pub at: Vec<u32>,
    /// Each repeat's time.
    pub nanoseconds: Vec<u64>,
}

impl Benchmark {
    /// The time that stands for a point's samples where no yardstick was beside them, in picoseconds.
    pub fn picoseconds(&self, point: &Point) -> f64 {
        let times = point.nanoseconds.iter().map(|time| 1e3 * *time as f64);
        match self.kind {
            // A hash's time also varies with its input and with where its cache lies in memory, and
            // writes slow down as a database works. A block cannot count on the lucky ones.
            Kind::RandomxHash | Kind::Storage => median(times),
            _ => quiet(times),
        }
    }

    /// Whether `other` has the same name, ranges, reads and writes.
    pub(crate) fn is_same_work(&self, other: &Self) -> bool {
        self.name == other.name
            && self.components == other.components
            && self.largest() == other.largest()
            && self.reads == other.reads
            && self.writes == other.writes
    }

    /// The line's value where the components have the values `at`.
    pub fn value(&self, line: &Line, at: &[u32]) -> u64 {
        let term = |(name, value): (&String, &u32)| {
            line.slopes.get(name).unwrap_or(&0).saturating_mul(u64::from(*value))
        };
        self.components.iter().zip(at).map(term).fold(line.base, u64::saturating_add)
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

    /// Its picoseconds, each multiplied by `factor`.
    pub fn fit(&self, factor: f64) -> Line {
        let slopes: Vec<f64> =
            (0..self.components.len()).map(|component| self.slope(component)).collect();
        let left_over = |point: &Point| {
            self.picoseconds(point)
                - slopes
                    .iter()
                    .zip(&point.at)
                    .map(|(slope, value)| slope * f64::from(*value))
                    .sum::<f64>()
        };
        let low_ends =
            (0..slopes.len().max(1)).map(|component| left_over(self.sweep(component)[0]));
        let base = match low_ends.fold(0.0, f64::max) {
            0.0 => self
                .points
                .iter()
                .map(|point| self.picoseconds(point))
                .fold(f64::INFINITY, f64::min),
            base => base,
        };

        let scaled = |picoseconds: f64| (picoseconds * factor).ceil() as u64;
        let slopes = self.components.iter().cloned().zip(slopes.into_iter().map(scaled));
        Line { base: scaled(base), slopes: slopes.filter(|(_, slope)| *slope > 0).collect() }
    }

    fn slope(&self, component: usize) -> f64 {
        let sweep = self.sweep(component);
        let from_low_end = |point: &&Point| {
            (
                f64::from(point.at[component] - sweep[0].at[component]),
                self.picoseconds(point) - self.picoseconds(sweep[0]),
            )
        };
        let steps: Vec<(f64, f64)> = sweep.iter().map(from_low_end).collect();
        let least_squares = steps.iter().map(|(x, y)| x * y).sum::<f64>()
            / steps.iter().map(|(x, _)| x * x).sum::<f64>();
        let to_high_end = steps.last().map_or(0.0, |(x, y)| y / x);
        // With a single point both are NaN, which `max` passes over.
        least_squares.max(to_high_end).max(0.0)
    }

    /// Bytes of storage proof. FRAME counts only the costliest prefix, so each read is taken at that.
    pub fn proof(&self) -> Line {
        let slope = |(name, bytes): (&String, &u64)| {
            (name.clone(), bytes * self.reads.slopes.get(name).unwrap_or(&1).max(&1))
        };
        Line {
            base: self.proof_size.base * self.reads.base.max(1),
            slopes: self.proof_size.slopes.iter().map(slope).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(values: &[u32], nanoseconds: impl Fn(u64) -> u64) -> Benchmark {
        // One repeat in three is an outlier.
        let point = |&x: &u32| Point {
            at: vec![x],
            nanoseconds: vec![nanoseconds(x.into()), 1 << 40, nanoseconds(x.into())],
        };
        let (reads, writes, proof_size) = Default::default();
        let name = String::new();
        let kind = Kind::Wasm;
        let components = vec!["x".into()];
        Benchmark {
            name,
            kind,
            components,
            reads,
            writes,
            proof_size,
            points: values.iter().map(point).collect(),
        }
    }

    #[test]
    fn a_straight_line_is_found_exactly_and_scaled() {
        let line = measured(&[100, 1, 50], |x| 700 + 3 * x).fit(2.0);
        assert_eq!(line, Line { base: 1_400_000, slopes: [("x".into(), 6_000)].into() });
        assert_eq!(measured(&[5], |_| 9).fit(1.0), Line { base: 9_000, ..Line::default() });
    }

    #[test]
    fn a_curve_is_covered_at_both_ends_and_keeps_a_base() {
        let curves: [fn(u64) -> u64; 4] =
            [|x| x * x, |x| 100 * x.isqrt(), |x| 1_000 - x, |x| 5 + x / 100 * 900];
        for curve in curves {
            let benchmark = measured(&[10, 25, 50, 75, 100], curve);
            let line = benchmark.fit(1.0);
            assert!(
                line.base > 0
                    && [10, 100]
                        .iter()
                        .all(|x| benchmark.value(&line, &[*x]) >= 1_000 * curve((*x).into()))
            );
        }
    }
}
