//! Hashes, one at a time or several in step.

use crate::{
    Cache, Dataset, Fault, Hash, Line, Options, Version,
    item::MAX_ITEMS_AT_ONCE,
    machine::{Machine, Running},
    program::{ITERATIONS, Reads},
};
use std::iter;

/// The programs in one hash.
const PROGRAMS: usize = 8;

/// Where dataset items come from.
#[derive(Clone, Copy)]
pub enum Memory<'a> {
    /// Light mode, which computes each item when it is needed.
    Light(&'a Cache),
    /// Fast mode.
    Fast(&'a Dataset),
}

/// Hashes under any key, on one thread. It keeps a scratchpad of 2 MiB between calls.
pub struct Hasher {
    options: Options,
    machine: Machine,
}

impl Hasher {
    /// Allocates the scratchpad.
    pub fn new(options: Options) -> Result<Self, Fault> {
        Ok(Self { options, machine: Machine::new(options)? })
    }

    /// Hashes each of `inputs`. In light mode, several take less time together than apart.
    pub fn hash(
        &mut self,
        memory: Memory<'_>,
        version: Version,
        inputs: &[&[u8]],
    ) -> Result<Vec<Hash>, Fault> {
        let in_step = match memory {
            // Each hash knows the addresses of two items.
            Memory::Light(cache) => cache.items_at_full_speed() / 2,
            Memory::Fast(_) => 1,
        };
        let others = (1..in_step.min(inputs.len())).map(|_| Machine::new(self.options));
        let mut others = others.collect::<Result<Vec<_>, _>>()?;
        let mut machines: Vec<_> = iter::once(&mut self.machine).chain(&mut others).collect();

        let mut hashes = Vec::with_capacity(inputs.len());
        for inputs in inputs.chunks(in_step) {
            let machines = &mut machines[..inputs.len()];
            for (machine, input) in machines.iter_mut().zip(inputs) {
                machine.begin_hash(input);
            }
            for _ in 0..PROGRAMS {
                run_next_program(machines, memory, version)?;
            }
            hashes.extend(machines.iter().map(|machine| machine.end_hash()));
        }
        Ok(hashes)
    }
}

fn run_next_program(
    machines: &mut [&mut Machine],
    memory: Memory<'_>,
    version: Version,
) -> Result<(), Fault> {
    let reads = match memory {
        Memory::Light(_) => Reads::GivenItems,
        Memory::Fast(_) => Reads::Dataset,
    };
    let loaded = machines.iter_mut().map(|machine| machine.load_program(version, reads));
    let mut running = loaded.collect::<Result<Vec<_>, _>>()?;
    match memory {
        Memory::Light(cache) => run_in_step(&mut running, cache, version),
        Memory::Fast(dataset) => running.iter_mut().for_each(|machine| machine.run(dataset)),
    }
    running.into_iter().for_each(Running::end_program);
    Ok(())
}

/// Runs every machine as far as it can go, computes the items that they wait for together, and repeats.
fn run_in_step(machines: &mut [Running<'_>], cache: &Cache, version: Version) {
    let items_each = if version == Version::V2 && machines.len() == 1 { 3 } else { 2 };
    let mut numbers = [0; MAX_ITEMS_AT_ONCE];
    let mut items = [Line::default(); MAX_ITEMS_AT_ONCE];
    let numbers = &mut numbers[..machines.len() * items_each];
    let items = &mut items[..numbers.len()];

    for machine in machines.iter_mut() {
        machine.resume(&[]);
    }
    for _ in (0..ITERATIONS).step_by(items_each) {
        for (machine, numbers) in machines.iter().zip(numbers.chunks_mut(items_each)) {
            numbers.copy_from_slice(&machine.next_items()[..items_each]);
        }
        cache.compute_items(numbers, items);
        for (machine, items) in machines.iter_mut().zip(items.chunks(items_each)) {
            machine.resume(items);
        }
    }
}
