//! Scales times on this machine to the reference machine.

use crate::Result;
use assay_reference::{Kind, Profile, Yardsticks, median};

pub struct Seconds {
    pub here: f64,
    pub on_reference: f64,
}

pub struct Timer<'a> {
    yardsticks: Yardsticks,
    pub profile: &'a Profile,
}

impl<'a> Timer<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self { yardsticks: Yardsticks::default(), profile }
    }

    /// The median of the seconds that `work` returns. A machine's speed changes by the second, so each has yardsticks beside it.
    pub fn time(
        &mut self,
        kind: Kind,
        repeats: usize,
        mut work: impl FnMut() -> Result<f64>,
    ) -> Result<Seconds> {
        let mut times = Vec::new();
        let mut before = self.slowness(kind)?;
        for _ in 0..repeats {
            let here = work()?;
            let after = self.slowness(kind)?;
            times.push(Seconds { here, on_reference: here / f64::midpoint(before, after) });
            before = after;
        }
        Ok(Seconds {
            here: median(times.iter().map(|time| time.here)),
            on_reference: median(times.iter().map(|time| time.on_reference)),
        })
    }

    /// How many times as long as the reference this machine takes over `kind` just now.
    fn slowness(&mut self, kind: Kind) -> Result<f64> {
        const TURNS: usize = 3;
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            // Imports are timed in real time. So a busy machine can fail an audit, but not pass one.
            turns.push(self.yardsticks.turn(kind)?.cpu);
        }
        Ok(median(turns) / self.profile.yardstick(kind).value)
    }
}
