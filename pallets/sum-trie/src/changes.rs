//! A trie's life, from creation to destruction. Each step checks everything before it writes.

use crate::{
    Config, Error, Event, NextId, Pallet, Status, TrieId, TrieRecord, Tries, WeightInfo,
    deposit::Payer,
    metering::PricedSteps,
    pages::{HostSha256, StoredPages},
    record,
};
use assay_pallet_support::metered;
use assay_sum_trie::{Batch, Change, Leaf, Root, Trie};
use frame_support::pallet_prelude::*;
use sp_runtime::ArithmeticError;

impl<T: Config> Pallet<T> {
    pub(crate) fn do_create(
        owner: T::AccountId,
        trie: Trie,
        payer: Payer,
    ) -> Result<TrieId, DispatchError> {
        let id = NextId::<T>::get();
        let next_id = id.checked_add(1).ok_or(ArithmeticError::Overflow)?;
        let mut record =
            TrieRecord { owner: owner.clone(), deposit: Zero::zero(), status: Status::Open, trie };
        if payer == Payer::Owner {
            Self::set_deposit(&mut record, Self::deposit_for(trie.footprint()))?;
        }

        NextId::<T>::put(next_id);
        Tries::<T>::insert(id, record);
        Self::deposit_event(Event::Created { id, owner, format: trie.format() });
        Ok(id)
    }

    pub(crate) fn do_update(
        who: &T::AccountId,
        id: TrieId,
        leaf: Leaf,
        payer: Payer,
    ) -> DispatchResultWithPostInfo {
        let batch = Batch::single(Change::Set(leaf));
        metered(T::WeightInfo::update(), |used| {
            let steps = &mut PricedSteps::on_pages::<T>(used, Weight::MAX);
            Self::change(who, id, &batch, None, payer, steps)
        })
    }

    pub(crate) fn change(
        who: &T::AccountId,
        id: TrieId,
        batch: &Batch,
        expected_root: Option<Root>,
        payer: Payer,
        steps: &mut PricedSteps<'_>,
    ) -> DispatchResult {
        let mut record = record::open::<T>(who, id)?;
        ensure!(!record.trie.is_witnessed(), Error::<T>::Witnessed);
        let pages = StoredPages::<T>::of(id);
        let changeset =
            record.trie.apply::<HostSha256>(&pages, steps, batch).map_err(Error::<T>::from)?;
        let root = changeset.trie.root::<HostSha256>();
        Self::ensure_expected(root, expected_root)?;
        match payer {
            Payer::Owner => Self::replace_trie(&mut record, changeset.trie).map(drop)?,
            Payer::Keeper => record.trie = changeset.trie,
        }

        pages.write(changeset.pages)?;
        Tries::<T>::insert(id, record);
        Self::deposit_event(Event::Changed { id, root });
        Ok(())
    }

    pub(crate) fn do_seal(
        who: &T::AccountId,
        id: TrieId,
        expected_root: Option<Root>,
    ) -> Result<Root, DispatchError> {
        let record = record::open::<T>(who, id)?;
        let root = record.root();
        Self::ensure_expected(root, expected_root)?;
        Tries::<T>::insert(id, TrieRecord { status: Status::Sealed, ..record });
        Self::deposit_event(Event::Sealed { id, root });
        Ok(root)
    }

    /// No step raises a deposit, so it is the same whoever pays.
    pub(crate) fn do_destroy(
        who: &T::AccountId,
        id: TrieId,
        max_pages: u32,
    ) -> DispatchResultWithPostInfo {
        let pages = max_pages.min(T::MaxDestroyPages::get());
        metered(T::WeightInfo::destroy(), |used| {
            Self::dismantle(who, id, pages, &mut PricedSteps::on_pages::<T>(used, Weight::MAX))
        })
    }

    fn dismantle(
        who: &T::AccountId,
        id: TrieId,
        max_pages: u32,
        steps: &mut PricedSteps<'_>,
    ) -> DispatchResult {
        let mut record = record::owned::<T>(who, id)?;
        let pages = StoredPages::<T>::of(id);
        let changeset =
            record.trie.dismantle(&pages, steps, max_pages).map_err(Error::<T>::from)?;
        let pages_left = changeset.trie.footprint().pages;
        let refunded = match pages_left {
            0 => Self::set_deposit(&mut record, Zero::zero())?,
            _ => Self::replace_trie(&mut record, changeset.trie)?,
        };

        pages.write(changeset.pages)?;
        Self::deposit_event(Event::Dismantled { id, refunded, pages_left });
        if pages_left == 0 {
            Tries::<T>::remove(id);
            Self::deposit_event(Event::Destroyed { id });
        } else {
            Tries::<T>::insert(id, TrieRecord { status: Status::BeingDestroyed, ..record });
        }
        Ok(())
    }

    fn ensure_expected(root: Root, expected: Option<Root>) -> Result<(), Error<T>> {
        ensure!(expected.is_none_or(|expected| expected == root), Error::UnexpectedRoot);
        Ok(())
    }
}
