//! Floating point in all four rounding modes (4.3), though Rust only rounds to the nearest.
//!
//! Each operation takes the nearest result, finds exactly on which side of it the true one lies, and
//! steps to the neighbour if the mode asks for it. RandomX meets infinities, but no NaN or subnormal.
//!
//! Like all Rust code with floats, this needs the thread to be in the default rounding mode.

/// A rounding mode, in the order of the register `fprc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Down,
    Up,
    TowardZero,
}

impl Rounding {
    pub fn from_register(fprc: u32) -> Self {
        [Self::Nearest, Self::Down, Self::Up, Self::TowardZero][fprc as usize % 4]
    }

    pub fn add(self, a: f64, b: f64) -> f64 {
        let sum = a + b;
        if sum == 0.0 && self == Self::Down {
            // Terms that cancel give a negative zero in this mode alone.
            return -(-a - b);
        }
        // Knuth's two-sum.
        let part_of_b = sum - a;
        let part_of_a = sum - part_of_b;
        self.round(sum, (a - part_of_a) + (b - part_of_b))
    }

    pub fn subtract(self, a: f64, b: f64) -> f64 {
        self.add(a, -b)
    }

    pub fn multiply(self, a: f64, b: f64) -> f64 {
        let product = a * b;
        self.round(product, a.mul_add(b, -product))
    }

    /// `b` is positive.
    pub fn divide(self, a: f64, b: f64) -> f64 {
        let quotient = a / b;
        self.round(quotient, (-quotient).mul_add(b, a))
    }

    pub fn square_root(self, a: f64) -> f64 {
        let root = a.sqrt();
        self.round(root, (-root).mul_add(root, a))
    }

    /// `error` has the sign of the true result less `nearest`.
    ///
    /// After an overflow it is the opposite infinity, so the step leads to the largest finite number.
    /// With an infinite operand it is NaN, so no step is taken.
    fn round(self, nearest: f64, error: f64) -> f64 {
        let rounds_down = self == Self::Down || (self == Self::TowardZero && nearest > 0.0);
        let rounds_up = self == Self::Up || (self == Self::TowardZero && nearest < 0.0);
        if rounds_down && error < 0.0 {
            nearest.next_down()
        } else if rounds_up && error > 0.0 {
            nearest.next_up()
        } else {
            nearest
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rounding::{self, *};

    fn in_each_mode(operation: impl Fn(Rounding) -> f64) -> [u64; 4] {
        [Nearest, Down, Up, TowardZero].map(|mode| operation(mode).to_bits())
    }

    #[test]
    fn an_inexact_result_goes_to_the_side_that_the_mode_names() {
        let (one, above) = (1f64, 1f64.next_up());
        assert_eq!(
            in_each_mode(|mode| mode.add(1.0, 1e-30)),
            [one, one, above, one].map(f64::to_bits)
        );
        assert_eq!(
            in_each_mode(|mode| mode.subtract(-1.0, 1e-30)),
            [-one, -above, -one, -one].map(f64::to_bits)
        );
        let third = 0x3fd5_5555_5555_5555;
        assert_eq!(in_each_mode(|mode| mode.divide(1.0, 3.0)), [third, third, third + 1, third]);
        let root = 0x3ff6_a09e_667f_3bcd;
        assert_eq!(in_each_mode(|mode| mode.square_root(2.0)), [root, root - 1, root, root - 1]);
    }

    #[test]
    fn cancelling_gives_a_negative_zero_only_when_rounding_down() {
        assert_eq!(in_each_mode(|mode| mode.subtract(5.0, 5.0)), [0, 1 << 63, 0, 0]);
        assert_eq!(in_each_mode(|mode| mode.add(0.0, 0.0)), [0; 4]);
        assert_eq!(in_each_mode(|mode| mode.add(-0.0, -0.0)), [1 << 63; 4]);
    }

    #[test]
    fn an_overflow_stops_at_the_largest_number_but_an_infinity_stays() {
        let overflowed = [f64::INFINITY, f64::MAX, f64::INFINITY, f64::MAX].map(f64::to_bits);
        assert_eq!(in_each_mode(|mode| mode.multiply(f64::MAX, 2.0)), overflowed);
        assert_eq!(in_each_mode(|mode| mode.divide(f64::MAX, 0.5)), overflowed);

        let infinite = [f64::INFINITY.to_bits(); 4];
        assert_eq!(in_each_mode(|mode| mode.multiply(f64::INFINITY, 2.0)), infinite);
        assert_eq!(in_each_mode(|mode| mode.divide(f64::INFINITY, 1.5)), infinite);
        assert_eq!(in_each_mode(|mode| mode.square_root(f64::INFINITY)), infinite);
    }
}
