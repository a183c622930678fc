//! Measures a call, by watching it being decoded.

use alloc::vec::Vec;
use codec::{Decode, DecodeLimit, Encode, Input};
use sp_runtime::{SaturatedConversion, Saturating, transaction_validity::InvalidTransaction};

/// What the executor's allocator adds to each allocation.
const ALLOCATION_HEADER: u32 = 8;

/// The counts that the cost of handling a call follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallSize {
    /// The bytes of its encoding.
    pub encoded: u32,
    /// The bytes that it takes on the heap once it is decoded.
    pub decoded: u32,
    /// How often decoding it allocates.
    pub allocations: u32,
    /// The decoded bytes, each counted once and again for every level above it, since each wrapper
    /// weighs all that it holds.
    pub weighed: u32,
}

impl CallSize {
    /// Measures `call`, and stops as soon as it passes `max_nesting` levels or `max_decoded` bytes.
    pub fn of<Call: Encode + Decode>(
        call: &Call,
        max_nesting: u32,
        max_decoded: u32,
    ) -> Result<Self, InvalidTransaction> {
        // A buffer that grew would leave its smaller selves behind on the heap.
        let mut encoding = Vec::with_capacity(call.encoded_size());
        call.encode_to(&mut encoding);

        let size = Self { encoded: encoding.len().saturated_into(), ..Self::default() };
        let mut meter = Meter { unread: &encoding, depth: 0, size, max_decoded };
        match Call::decode_with_depth_limit(max_nesting, &mut meter) {
            Ok(_) => Ok(meter.size),
            Err(_) if meter.size.decoded > max_decoded => {
                Err(InvalidTransaction::ExhaustsResources)
            }
            // The SDK returns the same error past its own, far deeper limit.
            Err(_) => Err(InvalidTransaction::Call),
        }
    }
}

struct Meter<'a> {
    unread: &'a [u8],
    depth: u32,
    size: CallSize,
    max_decoded: u32,
}

impl Input for Meter<'_> {
    fn remaining_len(&mut self) -> Result<Option<usize>, codec::Error> {
        self.unread.remaining_len()
    }

    fn read(&mut self, into: &mut [u8]) -> Result<(), codec::Error> {
        self.unread.read(into)
    }

    fn descend_ref(&mut self) -> Result<(), codec::Error> {
        self.depth.saturating_inc();
        Ok(())
    }

    fn ascend_ref(&mut self) {
        self.depth.saturating_dec();
    }

    fn on_before_alloc_mem(&mut self, bytes: usize) -> Result<(), codec::Error> {
        let bytes: u32 = bytes.saturated_into();
        self.size.allocations.saturating_inc();
        self.size.decoded.saturating_accrue(bytes.saturating_add(ALLOCATION_HEADER));
        self.size.weighed.saturating_accrue(bytes.saturating_mul(self.depth.saturating_add(1)));
        if self.size.decoded > self.max_decoded {
            return Err("the call is too large".into());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_allocation_counts_at_its_depth() {
        let lists = (7_u64, vec![vec![1_u8; 10], vec![], vec![2; 20]]);
        let heap = 3 * size_of::<Vec<u8>>() as u32 + 30;
        let expected =
            CallSize { encoded: 42, decoded: heap + 3 * 8, allocations: 3, weighed: 2 * heap };
        assert_eq!(CallSize::of(&lists, 1, expected.decoded), Ok(expected));
        assert_eq!(
            CallSize::of(&lists, 1, expected.decoded - 1),
            Err(InvalidTransaction::ExhaustsResources)
        );
    }

    #[test]
    fn boxes_and_lists_are_levels_and_bytes_are_not() {
        let nested = Box::new(vec![Box::new(vec![0_u8; 100])]);
        assert!(CallSize::of(&nested, 3, u32::MAX).is_ok());
        assert_eq!(CallSize::of(&nested, 2, u32::MAX), Err(InvalidTransaction::Call));
    }
}
