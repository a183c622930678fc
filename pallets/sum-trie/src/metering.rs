//! The weight of work on pages: a price for each step, charged before the step is taken.

use crate::{Config, Pallet, WeightInfo};
use assay_pallet_support::fits_extrinsic;
use assay_sum_trie::{Change, Format, MAX_DEPTH, Meter, Step, Tally};
use frame_support::pallet_prelude::*;

#[derive(Clone, Copy)]
struct Prices {
    node: Weight,
    read: Weight,
    write: Weight,
}

impl Prices {
    fn of<W: WeightInfo>() -> Self {
        Self {
            node: slope(W::visit_nodes),
            read: slope(W::read_pages),
            write: slope(W::write_pages),
        }
    }
}

fn slope(line: fn(u32) -> Weight) -> Weight {
    line(1).saturating_sub(line(0))
}

/// The weight of a call that takes `steps` on top of its `base`.
pub(crate) fn weight_of<T: Config>(base: Weight, steps: Tally) -> Weight {
    let prices = Prices::of::<T::WeightInfo>();
    base.saturating_add(prices.node.saturating_mul(steps.nodes))
        .saturating_add(prices.read.saturating_mul(steps.reads))
        .saturating_add(prices.write.saturating_mul(steps.writes))
}

/// Adds the price of each step to a call's weight, and allows none past the `limit`.
pub(crate) struct PricedSteps<'a> {
    prices: Prices,
    used: &'a mut Weight,
    limit: Weight,
}

impl<'a> PricedSteps<'a> {
    pub fn on_pages<T: Config>(used: &'a mut Weight, limit: Weight) -> Self {
        Self { prices: Prices::of::<T::WeightInfo>(), used, limit }
    }

    /// Every step in a witness has the same price, so the `limit` bounds their number unless that is zero.
    pub fn in_witness<T: Config>(used: &'a mut Weight, limit: Weight) -> Self {
        let step = slope(T::WeightInfo::witness_steps);
        Self { prices: Prices { node: step, read: step, write: step }, used, limit }
    }
}

impl Meter for PricedSteps<'_> {
    fn allows(&mut self, step: Step) -> bool {
        let used = self.used.saturating_add(match step {
            Step::Node => self.prices.node,
            Step::Read => self.prices.read,
            Step::Write => self.prices.write,
        });
        let fits = used.all_lte(self.limit);
        if fits {
            *self.used = used;
        }
        fits
    }
}

impl<T: Config> Pallet<T> {
    /// The weight of a batch of `changes` that takes `steps`.
    pub fn batch_weight(changes: u32, steps: Tally) -> Weight {
        weight_of::<T>(Self::batch_base(changes), steps)
    }

    pub(crate) fn batch_base(changes: u32) -> Weight {
        T::WeightInfo::batch().saturating_add(T::WeightInfo::sort_changes(changes))
    }

    pub(crate) fn most_for_update() -> Weight {
        weight_of::<T>(T::WeightInfo::update(), Tally::WORST_SINGLE_CHANGE)
    }

    pub(crate) fn most_for_destroy(max_pages: u32) -> Weight {
        let pages = max_pages.min(T::MaxDestroyPages::get());
        weight_of::<T>(T::WeightInfo::destroy(), Tally::worst_dismantling(pages))
    }

    /// The weight of checking a claim and a proof of `depth` that take `length` bytes.
    pub(crate) fn proof_weight(depth: u32, length: u32) -> Weight {
        T::WeightInfo::verify_proof(depth.min(MAX_DEPTH as u32))
            .saturating_add(T::WeightInfo::proof_bytes(length))
    }

    /// Panics unless the configured limits leave every trie usable, however deep.
    pub(crate) fn check_limits() {
        let batch = T::MaxBatchWeight::get();
        let changes_len = u64::from(T::MaxBatchChanges::get()) * size_of::<Change>() as u64;
        assert!(
            fits_extrinsic::<T>(batch, changes_len),
            "MaxBatchWeight and MaxBatchChanges do not fit an extrinsic"
        );
        assert!(
            Self::batch_weight(T::MaxBatchChanges::get(), Tally::WORST_SINGLE_CHANGE)
                .all_lte(batch),
            "MaxBatchWeight does not cover MaxBatchChanges and the deepest change"
        );

        let pages = T::MaxDestroyPages::get();
        assert!(
            pages > 0 && fits_extrinsic::<T>(Self::most_for_destroy(pages), 0),
            "MaxDestroyPages is 0 or does not fit an extrinsic"
        );

        // A side node at every level, and room for the mask and for a claim about a value hash.
        let deepest_proof = MAX_DEPTH * Format::Sum.digest_len() + 256;
        let length = T::MaxProofLength::get();
        assert!(length as usize >= deepest_proof, "MaxProofLength is below the deepest proof");
        assert!(
            fits_extrinsic::<T>(Self::proof_weight(u32::MAX, length), length.into()),
            "MaxProofLength does not fit an extrinsic"
        );
    }
}
