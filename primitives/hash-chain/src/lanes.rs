//! Keeps the lanes full while segments of different lengths finish.

use crate::{
    Proof,
    kernels::{self, MAX_LANES, State, state_of},
};
use assay_cpu::Cpu;
use core::iter;

/// A segment in a lane.
#[derive(Clone, Copy, Default)]
struct Task {
    index: u32,
    /// The value of the clock, which counts the steps of all lanes together, when it is done.
    due: u64,
}

/// Hashes all segments, whatever it finds, so that the answer does not depend on the number of lanes.
pub fn first_wrong_segment(cpu: Cpu, proof: &Proof<'_>) -> Option<u32> {
    let starts =
        iter::once(&proof.start).chain(proof.segments.iter().map(|segment| &segment.checkpoint));
    let mut waiting = (0..).zip(starts.zip(proof.segments));
    let mut states = [State::default(); MAX_LANES];
    let mut tasks = [Task::default(); MAX_LANES];
    let width = kernels::lanes(cpu);
    let mut busy = 0;
    let mut clock = 0_u64;
    let mut first_wrong = None;
    loop {
        for (index, (start, segment)) in waiting.by_ref().take(width - busy) {
            states[busy] = state_of(start);
            tasks[busy] = Task { index, due: clock.saturating_add(segment.iterations) };
            busy += 1;
        }
        let Some(next_due) = tasks[..busy].iter().map(|task| task.due).min() else {
            return first_wrong;
        };
        kernels::advance(cpu, &mut states[..busy], next_due - clock);
        clock = next_due;

        for lane in (0..busy).rev() {
            let Task { index, due } = tasks[lane];
            if due == clock {
                if states[lane] != state_of(&proof.segments[index as usize].checkpoint) {
                    first_wrong = Some(index.min(first_wrong.unwrap_or(index)));
                }
                busy -= 1;
                (states[lane], tasks[lane]) = (states[busy], tasks[busy]);
            }
        }
    }
}
