//! How many headers go in a batch.

use assay_sdk::{Error, relays::Relay};

/// The most headers to send at once. It never rises, so a source of invalid headers can cause only a few rejections.
pub struct BatchLimit(usize);

impl Default for BatchLimit {
    fn default() -> Self {
        Self(usize::MAX)
    }
}

impl BatchLimit {
    /// How many of the headers with these `lengths` go in the next batch. That is at least one.
    pub fn count(&self, lengths: impl Iterator<Item = usize>, max_bytes: usize) -> usize {
        let mut bytes = 0;
        let fitting = lengths.take(self.0).take_while(|len| {
            bytes += len;
            bytes <= max_bytes
        });
        fitting.count().max(1)
    }

    /// Halves the limit if a part of the `len` headers that failed with `error` could pass. Returns whether it did.
    pub fn halve_after<R: Relay>(&mut self, len: usize, error: &Error) -> bool {
        let part_could_pass =
            error.is_too_large() || error.pallet_error().is_some_and(R::blames_a_header);
        let is_halved = part_could_pass && len > 1;
        if is_halved {
            self.0 = len.div_ceil(2);
        }
        is_halved
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use assay_sdk::{Rejection, relays::Zcash};
    use std::iter::repeat_n;

    fn rejected(cause: &str) -> Error {
        Rejection::Invalid(format!("Invalid Transaction {cause}")).into()
    }

    #[test]
    fn a_batch_ends_at_the_bytes_that_a_block_holds() {
        let limit = BatchLimit::default();
        assert_eq!(limit.count(repeat_n(1_487, 2_000), 3_500_000), 2_000);
        assert_eq!(limit.count(repeat_n(1_487, 6_200), 3_500_000), 2_353);
        assert_eq!(limit.count(repeat_n(1_487, 5), 100), 1);
    }

    #[test]
    fn a_batch_that_does_not_fit_is_halved_down_to_one_header() {
        let too_large = rejected("Transaction would exhaust the block limits");
        let mut limit = BatchLimit::default();
        let mut tried = vec![20];
        while limit.halve_after::<Zcash>(tried[tried.len() - 1], &too_large) {
            tried.push(limit.count(repeat_n(1, 20), usize::MAX));
        }
        assert_eq!(tried, [20, 10, 5, 3, 2, 1]);
    }

    #[test]
    fn other_rejections_leave_the_limit_alone() {
        let mut limit = BatchLimit::default();
        for error in [rejected("Transaction has a bad signature"), Rejection::CannotPayFee.into()] {
            assert!(!limit.halve_after::<Zcash>(20, &error));
        }
        assert_eq!(limit.count(repeat_n(1, 20), usize::MAX), 20);
    }
}
