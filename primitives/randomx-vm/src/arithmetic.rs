//! Integer arithmetic on registers, which the virtual machine (5.2) and SuperscalarHash (6.1) share.

use crate::Line;

/// The index of a register in its group.
pub type Register = u8;

/// The only register to which `IADD_RS` also adds a constant.
pub const R5: Register = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    MultiplyHighSigned,
    Xor,
    RotateRight,
    RotateLeft,
}

impl Operation {
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((u128::from(a) * u128::from(b)) >> 64) as u64,
            Self::MultiplyHighSigned => {
                ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64
            }
            Self::Xor => a ^ b,
            Self::RotateRight => a.rotate_right(b as u32 % 64),
            Self::RotateLeft => a.rotate_left(b as u32 % 64),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Constant(u64),
}

impl Operand {
    pub fn sign_extended(immediate: i32) -> Self {
        Self::Constant(i64::from(immediate) as u64)
    }

    /// The largest `2^x / divisor` that fits in 64 bits (5.2.6). None for zero or a power of two.
    pub fn reciprocal(divisor: u32) -> Option<Self> {
        (divisor.count_ones() > 1).then(|| {
            let dividend = 1 << (64 + divisor.ilog2());
            Self::Constant((dividend / u128::from(divisor)) as u64)
        })
    }
}

/// An instruction that changes the register `dst`, and touches no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// `dst = dst operation src`
    Binary { operation: Operation, dst: Register, src: Operand },
    /// `dst += (src << shift) + constant`
    AddShifted { dst: Register, src: Register, shift: u8, constant: i32 },
}

impl Arithmetic {
    pub fn dst(self) -> Register {
        match self {
            Self::Binary { dst, .. } | Self::AddShifted { dst, .. } => dst,
        }
    }

    pub fn src(self) -> Option<Register> {
        match self {
            Self::Binary { src: Operand::Constant(_), .. } => None,
            Self::Binary { src: Operand::Register(src), .. } | Self::AddShifted { src, .. } => {
                Some(src)
            }
        }
    }

    pub fn execute(self, r: &mut Line) {
        let read = |register: Register| r[usize::from(register)];
        r[usize::from(self.dst())] = match self {
            Self::Binary { operation, dst, src: Operand::Register(src) } => {
                operation.apply(read(dst), read(src))
            }
            Self::Binary { operation, dst, src: Operand::Constant(constant) } => {
                operation.apply(read(dst), constant)
            }
            Self::AddShifted { dst, src, shift, constant } => {
                read(dst).wrapping_add(read(src) << shift).wrapping_add_signed(constant.into())
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::Operand;

    #[test]
    fn a_reciprocal_fills_64_bits() {
        assert_eq!(Operand::reciprocal(3), Some(Operand::Constant(0xaaaa_aaaa_aaaa_aaaa)));
        assert_eq!(Operand::reciprocal(u32::MAX), Some(Operand::Constant(0x8000_0000_8000_0000)));
        for skipped in [0, 1, 2, 1 << 31] {
            assert_eq!(Operand::reciprocal(skipped), None);
        }
    }
}
