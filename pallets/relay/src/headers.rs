//! Starting the relay, and adding headers to it.

use crate::{
    CheckpointOf, Config, DetailOf, EraRulesOf, Error, Event, Followed, Forks, HeaderOf, Height,
    Pallet, PalletStore, Protocol, RecordOf, StoreUse,
};
use assay_header_chain::{Batch, Chain, Era, Limits, Verified};
use frame_support::{pallet_prelude::*, traits::Time};

type StoredChain<'a, T, I> = Chain<PalletStore<'a, T, I>>;
type CheckedBatch<'a, T, I> =
    Batch<DetailOf<T, I>, <crate::ProtocolOf<T, I> as Protocol>::Work<'a>>;

impl<T: Config<I>, I: 'static> Pallet<T, I> {
    /// The limits that the runtime has set.
    pub fn limits() -> Limits {
        Limits {
            kept: T::KeptHeaders::get(),
            depth: T::MaxForkDepth::get(),
            history: T::Protocol::HISTORY,
            fork_headers: T::MaxForkHeaders::get(),
        }
    }

    pub(crate) fn record() -> Result<RecordOf<T::Protocol>, Error<T, I>> {
        Followed::<T, I>::get().ok_or(Error::NotStarted)
    }

    pub(crate) fn open<'a>(
        record: &RecordOf<T::Protocol>,
        store_use: &'a mut StoreUse,
    ) -> StoredChain<'a, T, I> {
        let limits = T::Protocol::limits(&record.network, Self::limits());
        Chain::open(PalletStore::new(store_use), limits, record.chain)
    }

    pub(crate) fn do_start(checkpoint: CheckpointOf<T, I>) -> DispatchResult {
        let mut store_use = StoreUse::default();
        let store = PalletStore::<T, I>::new(&mut store_use);
        let (record, mut chain) =
            T::Protocol::start(checkpoint, store, Self::limits()).map_err(Error::<T, I>::from)?;
        T::Protocol::reserve_seeds(&record.seeds)?;
        Followed::<T, I>::put(&record);
        Self::deposit_event(Event::Started { height: record.chain.height(), hash: chain.tip().id });
        Ok(())
    }

    pub(crate) fn do_schedule_era(height: Height, rules: EraRulesOf<T, I>) -> DispatchResult {
        let mut record = Self::record()?;
        T::Protocol::schedule_era(&mut record, Era { height, rules })
            .map_err(Error::<T, I>::from)?;

        // A fork can be higher than the tip, and was checked under the old rules.
        Forks::<T, I>::kill();
        Followed::<T, I>::put(record);
        Self::deposit_event(Event::EraScheduled { height });
        Ok(())
    }

    /// Adds the weight of the proofs of work to `used`.
    pub(crate) fn do_submit(
        headers: &[HeaderOf<T, I>],
        store_use: &mut StoreUse,
        used: &mut Weight,
    ) -> Result<Pays, DispatchError> {
        let record = Self::record()?;
        let mut chain = Self::open(&record, store_use);
        let batch = Self::check(&record, &mut chain, headers)?;
        let batch = batch.verify_together(|work| T::Protocol::verify_work(work, used))?;
        Self::accept(record, chain, batch, headers.len())
    }

    /// Makes every check of a batch but that of its work.
    pub(crate) fn check<'a>(
        record: &'a RecordOf<T::Protocol>,
        chain: &mut StoredChain<'_, T, I>,
        headers: &'a [HeaderOf<T, I>],
    ) -> Result<CheckedBatch<'a, T, I>, DispatchError> {
        let now = T::Clock::now() / 1_000;
        let headers = headers.iter().map(|header| header.as_slice());
        T::Protocol::check(record, chain, now, headers).map_err(Self::dispatch_error)
    }

    /// Stores a batch of `len` headers, and returns whether it pays a fee.
    pub(crate) fn accept(
        mut record: RecordOf<T::Protocol>,
        mut chain: StoredChain<'_, T, I>,
        batch: Verified<DetailOf<T, I>>,
        len: usize,
    ) -> Result<Pays, DispatchError> {
        let outcome = chain.accept(batch);
        let tip = chain.tip();
        record.chain = chain.state();
        let seeds = T::Protocol::next_seeds(&record, &mut chain).map_err(Error::<T, I>::from)?;
        if seeds != record.seeds {
            T::Protocol::reserve_seeds(&seeds)?;
            record.seeds = seeds;
        }
        Followed::<T, I>::put(&record);
        Self::deposit_event(Event::HeadersAccepted {
            new: outcome.new,
            replaced: outcome.replaced,
            height: record.chain.height(),
            hash: tip.id,
        });

        if T::Protocol::is_test(&record.network) {
            return Ok(Pays::Yes);
        }
        Ok(Self::take_free_quota(outcome, len))
    }

    /// Checks what must hold between blocks. This is not metered.
    pub fn check_state() -> DispatchResult {
        let Some(record) = Followed::<T, I>::get() else { return Ok(()) };
        T::Protocol::check_record(&record)?;
        Ok(Self::open(&record, &mut StoreUse::default()).check_invariants()?)
    }
}
