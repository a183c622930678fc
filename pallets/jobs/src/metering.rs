//! The most that each call may take, and the check that the limits fit a block.

use crate::{Config, Pallet, WeightInfo};
use assay_job::{RandomXShare, Share};
use assay_pallet_support::fits_extrinsic;
use frame_support::pallet_prelude::*;
use pallet_equihash::{Params, VerifyEquihash};
use pallet_randomx::{ManageKeys, VerifyRandomX};
use pallet_sum_trie::KeepTries;

impl<T: Config> Pallet<T> {
    pub(crate) fn create_weight() -> Weight {
        T::WeightInfo::create()
            .saturating_add(T::Tries::create_weight())
            .saturating_add(T::RandomX::key_change_weight())
    }

    /// What so many shares pay even if none is verified.
    pub(crate) fn equihash_base(shares: u32) -> Weight {
        T::WeightInfo::credit().saturating_add(T::WeightInfo::equihash_shares(shares))
    }

    /// What so many shares pay even if none is hashed.
    pub(crate) fn randomx_base(shares: u32) -> Weight {
        T::WeightInfo::credit().saturating_add(T::WeightInfo::randomx_shares(shares))
    }

    pub(crate) fn equihash_weight(params: Params, shares: u32) -> Weight {
        let checks = T::Equihash::solution_weight(params).saturating_mul(shares.into());
        Self::equihash_base(shares).saturating_add(checks).saturating_add(T::Tries::update_weight())
    }

    pub(crate) fn randomx_weight(shares: u32) -> Weight {
        let checks = T::RandomX::proofs_weight(shares);
        Self::randomx_base(shares).saturating_add(checks).saturating_add(T::Tries::update_weight())
    }

    pub(crate) fn close_weight() -> Weight {
        T::WeightInfo::close()
            .saturating_add(T::Tries::seal_weight())
            .saturating_add(T::RandomX::key_change_weight())
    }

    pub(crate) fn clear_weight(max_items: u32) -> Weight {
        let items = max_items.min(T::MaxClearItems::get());
        T::WeightInfo::clear()
            .saturating_add(T::WeightInfo::clear_workers(items))
            .saturating_add(T::Tries::destroy_weight(items))
    }

    /// Panics unless the configured limits let every job be opened, mined and cleared.
    pub(crate) fn check_limits() {
        let check = |name: &str, limit: u32, item_len: usize, weight: &dyn Fn(u32) -> Weight| {
            let len = u64::from(limit) * item_len as u64;
            let fits = limit > 0 && fits_extrinsic::<T>(weight(limit), len);
            assert!(fits, "{name} is 0 or does not fit an extrinsic");
        };
        for &params in Params::ALL {
            let weight = |shares| Self::equihash_weight(params, shares);
            let share_len = size_of::<Share>() + params.solution_len();
            check("MaxEquihashShares", T::MaxEquihashShares::get(), share_len, &weight);
        }
        let share_len = size_of::<RandomXShare>();
        check("MaxRandomXShares", T::MaxRandomXShares::get(), share_len, &Self::randomx_weight);
        check("MaxClearItems", T::MaxClearItems::get(), 0, &Self::clear_weight);
        assert!(T::MaxWorkers::get() > 0, "MaxWorkers is 0");
        assert!(!T::MaxDuration::get().is_zero(), "MaxDuration is 0");
    }
}
