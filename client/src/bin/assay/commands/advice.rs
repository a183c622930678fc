//! What to do about a pallet's refusal.

use assay_client::{Error, Result};
use assay_sdk::runtime;
use std::fmt::Display;

pub trait Advise<T> {
    /// Adds any advice that `advice_for` has for the pallet's error.
    fn advise<A: Display>(self, advice_for: impl FnOnce(&runtime::Error) -> Option<A>)
    -> Result<T>;
}

impl<T> Advise<T> for assay_sdk::Result<T> {
    fn advise<A: Display>(
        self,
        advice_for: impl FnOnce(&runtime::Error) -> Option<A>,
    ) -> Result<T> {
        self.map_err(|error| match error.pallet_error().and_then(advice_for) {
            Some(advice) => Error::from(error).advising(advice),
            None => error.into(),
        })
    }
}
