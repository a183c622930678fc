//! Rules that change at set heights.

use crate::{Error, Height};
use alloc::vec::Vec;
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use scale_info::TypeInfo;

/// The most eras that a network has.
pub const MAX_ERAS: u32 = 32;

/// The rules from one height on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Era<Rules> {
    /// The first block's height.
    pub height: Height,
    /// The rules.
    pub rules: Rules,
}

/// A network's eras, oldest first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub struct Eras<Rules>(BoundedVec<Era<Rules>, ConstU32<MAX_ERAS>>);

impl<Rules> Eras<Rules> {
    /// Takes up to [`MAX_ERAS`], each after its first height.
    pub fn new<const N: usize>(eras: [(Height, Rules); N]) -> Self {
        const { assert!(N <= MAX_ERAS as usize) };
        let eras: Vec<_> = eras.map(|(height, rules)| Era { height, rules }).into();
        Self(BoundedVec::truncate_from(eras))
    }

    /// All of them.
    pub fn all(&self) -> &[Era<Rules>] {
        &self.0
    }

    /// Whether their heights rise.
    pub fn are_in_order(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.height < b.height)
    }

    /// The rules for the block at `height`, unless that is before the first era.
    pub fn at(&self, height: Height) -> Option<&Rules> {
        let era = self.0.iter().rfind(|era| era.height <= height)?;
        Some(&era.rules)
    }

    /// Adds an era above the `tip`, replacing any that start with it or later.
    pub fn schedule(&mut self, era: Era<Rules>, tip: Height) -> Result<(), Error> {
        if era.height <= tip {
            return Err(Error::EraTooEarly);
        }
        self.0.retain(|earlier| earlier.height < era.height);
        self.0.try_push(era).map_err(|_| Error::TooManyEras)
    }
}
