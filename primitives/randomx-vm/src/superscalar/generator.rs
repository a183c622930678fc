//! Generating a program, by simulating the processor that it is to keep busy (6.3).
//!
//! The specification leaves out the order in which random bytes are drawn, and what happens when no
//! register is ready. Those follow the behaviour of the reference library's
//! [`superscalar.cpp`](https://github.com/tevador/RandomX/blob/v2.0/src/superscalar.cpp).

use super::{
    draft::{Draft, Effect, Kind, MacroOp},
    ports::{Ports, TARGET_LATENCY},
    random::Random,
};
use crate::arithmetic::{Arithmetic, R5, Register};

const MAX_INSTRUCTIONS: usize = 3 * TARGET_LATENCY + 2;
/// The cycles that an instruction waits for a register before it is discarded.
const MAX_WAIT: usize = 4;
/// The instructions that are discarded in a row before a decoder group is given up.
const MAX_DISCARDED: usize = 256;

/// The sizes in bytes of the macro-ops that are decoded in one cycle (table 6.3.1).
type Group = &'static [u8];
const ORDINARY_GROUPS: [Group; 4] = [&[4, 8, 4], &[7, 3, 3, 3], &[3, 7, 3, 3], &[4, 9, 3]];
const MULTIPLYING_GROUP: Group = &[4, 4, 4, 4];
const GROUP_AFTER_HIGH_MULTIPLICATION: Group = &[3, 3, 10];

/// Why a macro-op was not issued.
enum Refusal {
    NoPort,
    NoRegister,
}

#[derive(Clone, Copy, Default)]
struct RegisterState {
    ready_at: usize,
    last_effect: Option<Effect>,
}

pub struct Generator<'a> {
    random: &'a mut Random,
    instructions: Vec<Arithmetic>,
    multiplications: usize,
    ports: Ports,
    registers: [RegisterState; 8],
    /// The instruction that is being issued.
    unfinished: Option<Draft>,
    cycle: usize,
    /// When the result of the last macro-op is ready.
    previous_ready_at: usize,
    discarded: usize,
    is_saturated: bool,
}

impl<'a> Generator<'a> {
    pub fn new(random: &'a mut Random) -> Self {
        Self {
            random,
            instructions: Vec::new(),
            multiplications: 0,
            ports: Ports::new(),
            registers: Default::default(),
            unfinished: None,
            cycle: 0,
            previous_ready_at: 0,
            discarded: 0,
            is_saturated: false,
        }
    }

    pub fn generate(mut self) -> Vec<Arithmetic> {
        for decode_cycle in 0..TARGET_LATENCY {
            if self.is_complete() {
                break;
            }
            let group = self.choose_group(decode_cycle);
            self.fill_group(group);
            self.cycle += 1;
        }
        self.instructions
    }

    fn is_complete(&self) -> bool {
        self.is_saturated || self.instructions.len() >= MAX_INSTRUCTIONS
    }

    /// 6.3.1
    fn choose_group(&mut self, decode_cycle: usize) -> Group {
        let unfinished = self.unfinished.map(|draft| draft.kind);
        if unfinished.is_some_and(Kind::is_high_multiplication) {
            GROUP_AFTER_HIGH_MULTIPLICATION
        } else if self.multiplications <= decode_cycle {
            MULTIPLYING_GROUP
        } else if unfinished == Some(Kind::MultiplyByReciprocal) {
            self.random.choose(&[ORDINARY_GROUPS[3], ORDINARY_GROUPS[0]])
        } else {
            self.random.choose(&ORDINARY_GROUPS)
        }
    }

    /// 6.3.2
    fn choose_kind(&mut self, group: Group, slot: usize) -> Kind {
        use Kind::*;
        let is_last = slot + 1 == group.len();
        match group[slot] {
            3 if is_last => self.random.choose(&[Subtract, Xor, MultiplyHigh, MultiplyHighSigned]),
            3 => self.random.choose(&[Subtract, Xor]),
            4 if group == MULTIPLYING_GROUP && !is_last => Multiply,
            4 => self.random.choose(&[Rotate, AddShifted]),
            7..=9 => self.random.choose(&[XorConstant, AddConstant]),
            _ => MultiplyByReciprocal,
        }
    }

    fn fill_group(&mut self, group: Group) {
        let mut slot = 0;
        while slot < group.len() {
            let draft = match self.unfinished.take() {
                Some(draft) => draft,
                None if self.is_complete() => return,
                None => Draft::new(self.choose_kind(group, slot), self.random),
            };
            match self.issue_macro_op(draft) {
                Ok(()) => slot += 1,
                Err(Refusal::NoRegister) if self.discarded < MAX_DISCARDED => self.discarded += 1,
                Err(Refusal::NoRegister) => return,
                Err(Refusal::NoPort) => {
                    self.is_saturated = true;
                    return;
                }
            }
        }
    }

    /// Issues the next macro-op of `draft`.
    fn issue_macro_op(&mut self, mut draft: Draft) -> Result<(), Refusal> {
        let macro_op = *draft.remaining.split_off_first().expect("a finished draft is not kept");
        let earliest = self.choose_registers(&mut draft, macro_op)?;
        self.discarded = 0;

        let cycle = self.ports.book(macro_op.needs, earliest).ok_or(Refusal::NoPort)?;
        self.previous_ready_at = cycle + macro_op.latency;
        self.is_saturated |= cycle >= TARGET_LATENCY;
        if macro_op.writes_result
            && let Some(dst) = draft.dst
        {
            self.registers[usize::from(dst)] = RegisterState {
                ready_at: self.previous_ready_at,
                last_effect: Some(draft.effect()),
            };
        }

        if draft.remaining.is_empty() {
            self.instructions.push(draft.finish());
            self.multiplications += usize::from(draft.kind.is_multiplication());
        } else {
            self.unfinished = Some(draft);
        }
        Ok(())
    }

    /// Returns the first cycle in which both a port and the registers are ready (6.3.3 and 6.3.4).
    fn choose_registers(&mut self, draft: &mut Draft, macro_op: MacroOp) -> Result<usize, Refusal> {
        let after = if macro_op.waits_for_previous { self.previous_ready_at } else { 0 };
        let start =
            self.ports.find(macro_op.needs, self.cycle.max(after)).ok_or(Refusal::NoPort)?;
        let mut cycle = start;
        if macro_op.chooses_src {
            draft.src = self.wait_for(&mut cycle, |this, cycle| this.choose_src(draft, cycle));
        }
        let lacks_src = macro_op.chooses_src && draft.src.is_none();
        if macro_op.chooses_dst && !lacks_src {
            draft.dst = self.wait_for(&mut cycle, |this, cycle| this.choose_dst(draft, cycle));
        }
        if lacks_src || (macro_op.chooses_dst && draft.dst.is_none()) {
            // The decoder loses the wait only when it was in vain.
            self.cycle += cycle - start;
            return Err(Refusal::NoRegister);
        }
        Ok(cycle)
    }

    /// Advances `cycle` until `choose` finds a register, or the wait is too long.
    fn wait_for(
        &mut self,
        cycle: &mut usize,
        choose: impl Fn(&mut Self, usize) -> Option<Register>,
    ) -> Option<Register> {
        for _ in 0..MAX_WAIT {
            if let Some(register) = choose(self, *cycle) {
                return Some(register);
            }
            *cycle += 1;
        }
        None
    }

    fn choose_src(&mut self, draft: &Draft, cycle: usize) -> Option<Register> {
        let ready = self.ready_registers(cycle);
        // It cannot be the destination, so the other one has to be.
        if draft.kind == Kind::AddShifted && ready.len() == 2 && ready.contains(&R5) {
            return Some(R5);
        }
        self.choose_among(&ready)
    }

    fn choose_dst(&mut self, draft: &Draft, cycle: usize) -> Option<Register> {
        let mut candidates = self.ready_registers(cycle);
        candidates.retain(|&register| {
            let last_effect = self.registers[usize::from(register)].last_effect;
            let was_multiplied = last_effect.is_some_and(|effect| effect.kind == Kind::Multiply);
            let chains_products = draft.kind == Kind::Multiply && was_multiplied;
            Some(register) != draft.src
                && (!chains_products || self.discarded > 0)
                && last_effect != Some(draft.effect())
                && (draft.kind != Kind::AddShifted || register != R5)
        });
        self.choose_among(&candidates)
    }

    fn ready_registers(&self, cycle: usize) -> Vec<Register> {
        (0..8).filter(|&register| self.registers[usize::from(register)].ready_at <= cycle).collect()
    }

    fn choose_among(&mut self, registers: &[Register]) -> Option<Register> {
        match registers {
            [] => None,
            [only] => Some(*only),
            _ => Some(registers[self.random.word() as usize % registers.len()]),
        }
    }
}
