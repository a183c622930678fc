//! Starting the relay, and adding headers to it.

use crate::{
    Checkpoint, Config, Error, Event, Followed, Forks, FreeTaken, HeaderBytes, Height, Network,
    Pages, Pallet,
};
use alloc::vec::Vec;
use assay_header_chain::{Chain, Limits, State};
use assay_monero::{Context, Detail, Era, HISTORY, Seeds};
use assay_pallet_relay::{Metered, RelayStorage, Tally, Usage, take_free_quota};
use assay_randomx::{Hash, Proof};
use frame_support::{pallet_prelude::*, traits::Time};
use pallet_randomx::{ReserveKeys, VerifyRandomX};

/// A network, and where its chain stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Record {
    /// The network.
    pub network: Network,
    /// Its chain.
    pub chain: State,
    /// The seeds of the headers above the final one.
    pub seeds: Seeds,
}

impl<T: Config> RelayStorage for Pallet<T> {
    type Detail = Detail;
    type MaxForkHeaders = T::MaxForkHeaders;
    type Pages = Pages<T>;
    type Forks = Forks<T>;
}

impl<T: Config> Pallet<T> {
    /// The limits that the runtime has set.
    pub fn limits() -> Limits {
        Limits {
            kept: T::KeptHeaders::get(),
            depth: T::MaxForkDepth::get(),
            history: HISTORY,
            fork_headers: T::MaxForkHeaders::get(),
        }
    }

    pub(crate) fn record() -> Result<Record, Error<T>> {
        Followed::<T>::get().ok_or(Error::NotStarted)
    }

    pub(crate) fn open<'a>(record: &Record, tally: &'a mut Tally) -> Chain<Metered<'a, Self>> {
        let limits = record.network.within_seed_lag(Self::limits());
        Chain::open(Metered::new(tally), limits, record.chain)
    }

    /// The most that a batch of `len` headers takes.
    pub(crate) fn batch_weight(len: usize) -> Weight {
        // The seed can change once within a batch, and the proofs after that are hashed apart.
        let second_seed = T::RandomX::proofs_weight(u32::from(len > 1));
        let proofs = T::RandomX::proofs_weight(len as u32).saturating_add(second_seed);
        Usage::most(len, Self::limits(), proofs).weight::<T::WeightInfo>()
    }

    pub(crate) fn do_start(checkpoint: Checkpoint) -> DispatchResult {
        let mut tally = Tally::default();
        let chain = checkpoint.start(Metered::<Self>::new(&mut tally), Self::limits());
        let mut chain = chain.map_err(Self::chain_refusal)?;
        let Checkpoint { network, height, seeds, .. } = checkpoint;
        Self::reserve(&seeds)?;
        Followed::<T>::put(Record { network, chain: chain.state(), seeds });
        Self::deposit_event(Event::Started { height, hash: chain.tip().id });
        Ok(())
    }

    pub(crate) fn do_schedule_era(height: Height, version: u8) -> DispatchResult {
        let mut record = Self::record()?;
        let era = Era { height, rules: version };
        record.network.eras.schedule(era, record.chain.height()).map_err(Self::chain_refusal)?;

        // A fork can be higher than the tip, and was checked under the old version.
        Forks::<T>::kill();
        Followed::<T>::put(record);
        Self::deposit_event(Event::EraScheduled { height });
        Ok(())
    }

    /// Takes `verify` as a parameter so that the benchmarks can time the rest on its own.
    pub(crate) fn do_submit(
        headers: &[HeaderBytes],
        usage: &mut Usage,
        verify: impl FnOnce(&[Proof<'_>], &mut Weight) -> Result<Vec<Hash>, DispatchError>,
    ) -> Result<Pays, DispatchError> {
        let mut record = Self::record()?;
        let mut chain = Self::open(&record, &mut usage.tally);
        let now = T::Clock::now() / 1_000;
        let context = Context { network: &record.network, seeds: &record.seeds, now };
        let bytes = headers.iter().map(|header| &header[..]);
        let batch = chain.check(&context, bytes).map_err(Self::refusal)?;
        let batch = batch.verify_together(|proofs| verify(proofs, &mut usage.proofs).map(drop))?;

        let outcome = chain.accept(batch);
        let tip = chain.tip();
        record.chain = chain.state();
        let seeds = record.network.next_seeds(&record.seeds, &mut chain);
        let seeds = seeds.map_err(Self::chain_refusal)?;
        if seeds != record.seeds {
            Self::reserve(&seeds)?;
            record.seeds = seeds;
        }
        Followed::<T>::put(&record);
        Self::deposit_event(Event::HeadersAccepted {
            new: outcome.new,
            replaced: outcome.replaced,
            height: record.chain.height(),
            hash: tip.id,
        });

        if record.network.is_test {
            return Ok(Pays::Yes);
        }
        Ok(take_free_quota::<T, FreeTaken<T>>(outcome, headers.len(), T::FreeHeaders::get()))
    }

    fn reserve(seeds: &Seeds) -> DispatchResult {
        let ids: Vec<_> = seeds.iter().map(|seed| seed.id).collect();
        T::RandomX::reserve(&ids)
    }

    #[cfg(any(feature = "try-runtime", test))]
    pub(crate) fn check_state() -> DispatchResult {
        let Some(record) = Followed::<T>::get() else { return Ok(()) };
        let needed = record.network.final_seed_heights(record.chain.final_height());
        ensure!(record.seeds.iter().map(|seed| seed.height).eq(needed), "a seed is missing");
        let ids = record.seeds.iter().map(|seed| seed.id.to_vec());
        ensure!(ids.eq(T::RandomX::reserved()), "the reserved keys are not the seeds");
        Ok(Self::open(&record, &mut Tally::default()).check_invariants()?)
    }
}
