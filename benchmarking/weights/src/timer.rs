//! Times benchmarks, each point between two turns of its yardstick.
//!
//! Both are timed on the thread's CPU clock, so waiting for a core counts for neither. Work that other
//! threads share must be timed in real time, which a busy machine can only make longer.

use crate::{
    Result,
    benchmark::Benchmark,
    executor::{Clock, Executor},
    overhead::Overhead,
    suite::{Listed, Settings, State, Suite},
};
use assay_reference::{Blob, Kind, Turn, Yardsticks, median, quiet, thread_time};
use sp_core::traits::CallContext;
use std::{
    iter::zip,
    time::{Duration, Instant},
};

/// Passes go over all the benchmarks, so that one slow spell cannot cover every sample of any.
const PASSES: usize = 9;
const BRIEF_PASSES: usize = 3;
/// A few quick benchmarks get more passes, until these have taken so long.
const LEAST_RUN_DURATION: Duration = Duration::from_secs(3);
const MOST_PASSES: usize = 45;

/// The first repeat pays for a fresh instance's memory, which a block's calls share.
const REPEATS: u32 = 2;
/// A short benchmark is run again and again for about as long as a yardstick takes. Its fastest run would
/// find quiet moments that no yardstick can, so a sample is the median.
const LEAST_SAMPLE_DURATION: Duration = Duration::from_millis(10);
/// RandomX's time depends on its input, so a sample takes several.
const LEAST_RANDOMX_SAMPLE_DURATION: Duration = Duration::from_millis(200);
/// A machine is busy if a yardstick takes this many times its CPU time.
const BUSY_SLOWDOWN: f64 = 1.25;

/// A benchmark that was counted, and is to get its times.
pub struct Task<'a> {
    pub source: Source<'a>,
    pub benchmark: &'a mut Benchmark,
}

/// Where a benchmark's work comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Runtime(Listed<'a>),
    Blocks(&'a Overhead),
}

pub struct Timer<'a> {
    executor: Executor,
    state: State,
    yardsticks: &'a mut Yardsticks,
    is_brief: bool,
}

impl<'a> Timer<'a> {
    pub fn new(
        runtime: &Blob,
        suite: &Suite,
        yardsticks: &'a mut Yardsticks,
        is_brief: bool,
    ) -> Result<Self> {
        let executor = Executor::new(runtime.code().into(), CallContext::Offchain);
        Ok(Self { executor, state: suite.state(false)?, yardsticks, is_brief })
    }

    pub fn time(&mut self, tasks: &mut [Task<'_>], say: &dyn Fn(&str)) -> Result<()> {
        say(&format!("Verifying {} benchmarks", tasks.len()));
        tasks.iter().try_for_each(|task| self.verify(task))?;

        let passes = if self.is_brief { BRIEF_PASSES } else { PASSES };
        let started = Instant::now();
        for pass in 1..=MOST_PASSES {
            if pass <= passes {
                let seconds = started.elapsed().as_secs();
                say(&format!("Timing: pass {pass} of {passes}, after {seconds} s"));
            } else if self.is_brief || started.elapsed() >= LEAST_RUN_DURATION {
                break;
            }
            tasks.iter_mut().try_for_each(|task| self.sample_each_point(task))?;
        }

        for Task { benchmark, .. } in tasks {
            let yardsticks = benchmark.points.iter().flat_map(|it| &it.yardstick_picoseconds);
            benchmark.settle(quiet(yardsticks.map(|picoseconds| *picoseconds as f64 / 1e3)));
        }
        Ok(())
    }

    fn verify(&self, task: &Task<'_>) -> Result<()> {
        let Source::Runtime(listed) = task.source else { return Ok(()) };
        let settings = Settings { clock: Clock::Thread, repeats: 1, verify: true };
        for point in &task.benchmark.points {
            listed.run(&self.executor, &self.state, &point.at, settings)?;
        }
        Ok(())
    }

    fn sample_each_point(&mut self, Task { source, benchmark }: &mut Task<'_>) -> Result<()> {
        let uses_threads = benchmark.points.iter().any(|point| point.counts.uses_threads());
        let clock = if uses_threads { Clock::Wall } else { Clock::Thread };
        let least_duration = match benchmark.kind {
            Kind::RandomxHash => LEAST_RANDOMX_SAMPLE_DURATION,
            _ => LEAST_SAMPLE_DURATION,
        };
        let mut turns = vec![self.yardsticks.turn(benchmark.kind)?];
        for point in &mut benchmark.points {
            let time_once = || self.time_once(*source, &benchmark.name, &point.at, clock);
            let sample = median_over(least_duration, time_once)?;
            point.nanoseconds.push(sample);
            turns.push(self.yardsticks.turn(benchmark.kind)?);
        }
        for (point, pair) in zip(&mut benchmark.points, turns.windows(2)) {
            // A disturbed turn is a slow one, which would make the weight lighter.
            let faster = f64::min(pair[0].cpu, pair[1].cpu);
            point.yardstick_picoseconds.push((1e3 * faster) as u64);
        }
        if let Source::Runtime(listed) = source
            && uses_threads
            && !self.is_brief
        {
            ensure_idle(&turns, &format!("{}::{}", listed.pallet.name, benchmark.name))?;
        }
        Ok(())
    }

    /// The nanoseconds of one run of the benchmark `name`.
    fn time_once(&self, source: Source<'_>, name: &str, at: &[u32], clock: Clock) -> Result<f64> {
        match source {
            Source::Runtime(listed) => {
                let settings = Settings { clock, repeats: REPEATS, verify: false };
                let (result, _) = listed.run(&self.executor, &self.state, at, settings)?;
                Ok(result.ok_or_else(|| format!("{name} gave no time"))?.extrinsic_time as f64)
            }
            Source::Blocks(blocks) => Ok(blocks.time(&self.executor, name, at)?.as_nanos() as f64),
        }
    }
}

/// The median of as many times as take this thread `least_duration` to get.
fn median_over(least_duration: Duration, time_once: impl Fn() -> Result<f64>) -> Result<u64> {
    let started = thread_time();
    let mut times = Vec::new();
    while times.is_empty() || thread_time() - started < least_duration {
        times.push(time_once()?);
    }
    Ok(median(times) as u64)
}

/// Some turns of a yardstick, which take a fraction of a second.
pub fn turns_of(kind: Kind, yardsticks: &mut Yardsticks) -> Result<Vec<Turn>> {
    (0..25).map(|_| Ok(yardsticks.turn(kind)?)).collect()
}

/// Rejects the run if `turns` had to wait for a core, since `what` would then come out far too heavy.
pub fn ensure_idle(turns: &[Turn], what: &str) -> Result<()> {
    let slowdown = median(turns.iter().map(|turn| turn.wall / turn.cpu));
    if slowdown <= BUSY_SLOWDOWN {
        return Ok(());
    }
    let share = 100.0 / slowdown;
    Err(format!(
        "{what} is timed in real time, and this machine is busy: a thread gets {share:.0}% of a \
         core. No weight was written. Stop the other programs, or name other pallets with --pallet"
    )
    .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_is_busy_if_most_turns_wait_for_a_core() {
        let turns = |walls: [f64; 3]| walls.map(|wall| Turn { cpu: 8.0, wall });
        assert!(ensure_idle(&turns([8.0, 8.1, 90.0]), "storage").is_ok());
        let refusal = ensure_idle(&turns([8.0, 32.0, 40.0]), "storage").unwrap_err();
        assert!(refusal.to_string().contains("25% of a core"), "{refusal}");
    }
}
