//! The execution ports of the simulated processor (6.2 and 6.3.3).

/// The cycle by which a program is complete.
pub const TARGET_LATENCY: usize = 170;

/// The cycles in which a port can be booked.
const CYCLES: usize = TARGET_LATENCY + 4;

#[derive(Clone, Copy)]
pub enum Port {
    P0,
    P1,
    P5,
}

/// The ports that a macro-op needs.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    /// The first of these that is free.
    OneOf(&'static [Port]),
    /// Both in one cycle.
    Both(Port, Port),
}

pub struct Ports {
    is_busy: [[bool; 3]; CYCLES],
}

impl Ports {
    pub fn new() -> Self {
        Self { is_busy: [[false; 3]; CYCLES] }
    }

    /// The first cycle, from `earliest` on, in which `needs` can be met.
    pub fn find(&self, needs: Needs, earliest: usize) -> Option<usize> {
        let mut cycles = earliest..CYCLES;
        match needs {
            Needs::Nothing => Some(earliest),
            Needs::OneOf(ports) => cycles.find(|&cycle| self.first_free(ports, cycle).is_some()),
            Needs::Both(first, second) => {
                cycles.find(|&cycle| self.is_free(first, cycle) && self.is_free(second, cycle))
            }
        }
    }

    /// Finds that cycle, and takes the ports in it.
    pub fn book(&mut self, needs: Needs, earliest: usize) -> Option<usize> {
        let cycle = self.find(needs, earliest)?;
        let taken = match needs {
            Needs::Nothing => [None, None],
            Needs::OneOf(ports) => [self.first_free(ports, cycle), None],
            Needs::Both(first, second) => [Some(first), Some(second)],
        };
        for port in taken.into_iter().flatten() {
            self.is_busy[cycle][port as usize] = true;
        }
        Some(cycle)
    }

    fn first_free(&self, ports: &[Port], cycle: usize) -> Option<Port> {
        ports.iter().copied().find(|&port| self.is_free(port, cycle))
    }

    fn is_free(&self, port: Port, cycle: usize) -> bool {
        !self.is_busy[cycle][port as usize]
    }
}
