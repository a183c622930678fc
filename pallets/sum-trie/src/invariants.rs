//! What must hold of the whole storage. This reads all of it, so it is for `try_state` and tests.

use crate::{
    BalanceOf, Config, HoldReason, NextId, Pages, Pallet, Status, Tries, pages::HostSha256,
};
use alloc::collections::BTreeMap;
use assay_sum_trie::Footprint;
use frame_support::{ensure, traits::fungible::InspectHold};
use sp_runtime::{DispatchResult, Saturating};

impl<T: Config> Pallet<T> {
    pub(crate) fn check_state() -> DispatchResult {
        let mut deposits = BTreeMap::<T::AccountId, BalanceOf<T>>::new();
        for (id, record) in Tries::<T>::iter() {
            ensure!(id < NextId::<T>::get(), "a trie has an id that is yet to be given out");
            let pages: BTreeMap<_, _> =
                Pages::<T>::iter_prefix(id).map(|(id, page)| (id, page.into_inner())).collect();
            let bytes = pages.values().map(|page| page.len() as u64).sum();
            ensure!(
                record.trie.footprint() == Footprint { pages: pages.len() as u64, bytes },
                "a trie's footprint is not that of its pages"
            );
            ensure!(
                record.status == Status::BeingDestroyed
                    || record.trie.is_witnessed()
                    || record.trie.check::<HostSha256>(&pages).is_ok(),
                "a trie's root, sums or pages are not those of its leaves"
            );
            deposits.entry(record.owner).or_default().saturating_accrue(record.deposit);
        }
        ensure!(
            Pages::<T>::iter_keys().all(|(id, _)| Tries::<T>::contains_key(id)),
            "a page belongs to no trie"
        );
        let held = |owner| T::Currency::balance_on_hold(&HoldReason::Storage.into(), owner);
        ensure!(
            deposits.iter().all(|(owner, deposit)| held(owner) == *deposit),
            "what is held from an owner is not the sum of their deposits"
        );
        Ok(())
    }
}
