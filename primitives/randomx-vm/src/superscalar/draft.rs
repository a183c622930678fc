//! An instruction on its way through the simulated processor (tables 6.1.1 and 6.2.1).

use super::{
    ports::{Needs, Port::*},
    random::Random,
};
use crate::arithmetic::{Arithmetic, Operand, Operation, Register};
use std::iter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Subtract,
    Xor,
    AddShifted,
    Multiply,
    Rotate,
    AddConstant,
    XorConstant,
    MultiplyHigh,
    MultiplyHighSigned,
    MultiplyByReciprocal,
}

impl Kind {
    pub fn is_high_multiplication(self) -> bool {
        matches!(self, Self::MultiplyHigh | Self::MultiplyHighSigned)
    }

    pub fn is_multiplication(self) -> bool {
        matches!(self, Self::Multiply | Self::MultiplyByReciprocal) || self.is_high_multiplication()
    }

    fn macro_ops(self) -> &'static [MacroOp] {
        const ANY_PORT: Needs = Needs::OneOf(&[P5, P0, P1]);
        const MULTIPLIER: Needs = Needs::OneOf(&[P1]);
        const MOVE: MacroOp = MacroOp {
            needs: Needs::Nothing,
            latency: 0,
            waits_for_previous: false,
            chooses_src: false,
            chooses_dst: false,
            writes_result: false,
        };
        const WITH_CONSTANT: MacroOp =
            MacroOp { needs: ANY_PORT, latency: 1, chooses_dst: true, writes_result: true, ..MOVE };
        const WITH_REGISTER: MacroOp = MacroOp { chooses_src: true, ..WITH_CONSTANT };

        match self {
            Self::Subtract | Self::Xor => &[WITH_REGISTER],
            Self::AddShifted => &[MacroOp { needs: Needs::OneOf(&[P0, P1]), ..WITH_REGISTER }],
            Self::Multiply => &[MacroOp { needs: MULTIPLIER, latency: 3, ..WITH_REGISTER }],
            Self::Rotate => &[MacroOp { needs: Needs::OneOf(&[P5, P0]), ..WITH_CONSTANT }],
            Self::AddConstant | Self::XorConstant => &[WITH_CONSTANT],
            Self::MultiplyHigh | Self::MultiplyHighSigned => &[
                MacroOp { chooses_dst: true, ..MOVE },
                MacroOp {
                    needs: Needs::Both(P1, P5),
                    latency: 4,
                    chooses_dst: false,
                    ..WITH_REGISTER
                },
                MOVE,
            ],
            Self::MultiplyByReciprocal => &[
                MacroOp { needs: ANY_PORT, latency: 1, ..MOVE },
                MacroOp {
                    needs: MULTIPLIER,
                    latency: 3,
                    waits_for_previous: true,
                    ..WITH_CONSTANT
                },
            ],
        }
    }
}

/// One x86 instruction, and the part that it plays in a SuperscalarHash instruction.
#[derive(Clone, Copy)]
pub struct MacroOp {
    pub needs: Needs,
    pub latency: usize,
    pub waits_for_previous: bool,
    pub chooses_src: bool,
    pub chooses_dst: bool,
    pub writes_result: bool,
}

/// What may not be done to a register twice running, since the two could be merged (6.3.4).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Effect {
    pub kind: Kind,
    parameter: Option<u32>,
}

/// An instruction whose registers are chosen as its macro-ops are issued.
#[derive(Clone, Copy)]
pub struct Draft {
    pub kind: Kind,
    /// The macro-ops that are yet to be issued.
    pub remaining: &'static [MacroOp],
    pub src: Option<Register>,
    pub dst: Option<Register>,
    /// A shift, a rotation, a constant or a divisor. For a high multiplication, a mere tag.
    drawn: u32,
}

impl Draft {
    pub fn new(kind: Kind, random: &mut Random) -> Self {
        let drawn = match kind {
            Kind::Subtract | Kind::Xor | Kind::Multiply => 0,
            Kind::AddShifted => u32::from(random.byte() >> 2) % 4,
            Kind::Rotate => draw_until(|| u32::from(random.byte()) % 64, |count| count != 0),
            Kind::AddConstant | Kind::XorConstant => random.word(),
            Kind::MultiplyHigh | Kind::MultiplyHighSigned => random.word(),
            Kind::MultiplyByReciprocal => {
                draw_until(|| random.word(), |divisor| Operand::reciprocal(divisor).is_some())
            }
        };
        Self { kind, remaining: kind.macro_ops(), src: None, dst: None, drawn }
    }

    pub fn effect(&self) -> Effect {
        let kind = if self.kind == Kind::Subtract { Kind::AddShifted } else { self.kind };
        let parameter =
            if kind.is_high_multiplication() { Some(self.drawn) } else { self.src.map(u32::from) };
        Effect { kind, parameter }
    }

    /// The instruction, once all its macro-ops are issued.
    pub fn finish(&self) -> Arithmetic {
        let dst = self.dst.expect("a macro-op of each instruction chooses its destination");
        let src = self.src.unwrap_or(dst);
        let register = Operand::Register(src);
        let constant = Operand::sign_extended(self.drawn as i32);
        let binary = |operation, src| Arithmetic::Binary { operation, dst, src };
        match self.kind {
            Kind::Subtract => binary(Operation::Subtract, register),
            Kind::Xor => binary(Operation::Xor, register),
            Kind::AddShifted => {
                Arithmetic::AddShifted { dst, src, shift: self.drawn as u8, constant: 0 }
            }
            Kind::Multiply => binary(Operation::Multiply, register),
            Kind::Rotate => binary(Operation::RotateRight, constant),
            Kind::AddConstant => binary(Operation::Add, constant),
            Kind::XorConstant => binary(Operation::Xor, constant),
            Kind::MultiplyHigh => binary(Operation::MultiplyHigh, register),
            Kind::MultiplyHighSigned => binary(Operation::MultiplyHighSigned, register),
            Kind::MultiplyByReciprocal => {
                let reciprocal = Operand::reciprocal(self.drawn).expect("it was drawn to have one");
                binary(Operation::Multiply, reciprocal)
            }
        }
    }
}

fn draw_until(draw: impl FnMut() -> u32, suits: impl Fn(u32) -> bool) -> u32 {
    iter::repeat_with(draw).find(|&value| suits(value)).expect("the draws never end")
}
