//! What to do about a pallet's rejection.

use crate::error::{Error, Result};
use assay_sdk::runtime::{self, sum_trie};
use std::fmt::Display;

pub const LARGER_UNIT: &str = "state the weights in a larger unit";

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

/// For any call that goes through sudo.
pub fn sudo_advice(error: &runtime::Error) -> Option<&'static str> {
    let is_other_signer = *error == runtime::Error::Sudo(runtime::sudo::Error::RequireSudo);
    is_other_signer.then_some("on a development chain that is --signer //Alice")
}

pub fn trie_advice(error: &runtime::Error) -> Option<&'static str> {
    let runtime::Error::SumTrie(error) = error else { return None };
    match error {
        sum_trie::Error::UnknownTrie => Some("make one with `assay trie create`"),
        sum_trie::Error::Witnessed => Some("give its store with --store PATH"),
        sum_trie::Error::NotWitnessed => Some("leave out --store"),
        sum_trie::Error::SumOverflow => Some(LARGER_UNIT),
        sum_trie::Error::UnexpectedRoot => Some("see its root with `assay trie root ID`"),
        _ => None,
    }
}
