//! Starting the relay, and adding headers to it.

use crate::{
    Checkpoint, Config, EraRules, Error, Event, Followed, Forks, FreeTaken, HeaderBytes, Height,
    Network, Pages, Pallet,
};
use assay_equihash::{Params, Proof};
use assay_header_chain::{Chain, Limits, State};
use assay_pallet_relay::{Metered, RelayStorage, Tally, Usage, take_free_quota};
use assay_zcash::{Context, Detail, Era, MAX_HISTORY};
use frame_support::{pallet_prelude::*, traits::Time};
use pallet_equihash::VerifyEquihash;

/// A network, and where its chain stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo)]
pub struct Record {
    /// The network.
    pub network: Network,
    /// Its chain.
    pub chain: State,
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
            history: MAX_HISTORY,
            fork_headers: T::MaxForkHeaders::get(),
        }
    }

    pub(crate) fn record() -> Result<Record, Error<T>> {
        Followed::<T>::get().ok_or(Error::NotStarted)
    }

    pub(crate) fn open<'a>(record: &Record, tally: &'a mut Tally) -> Chain<Metered<'a, Self>> {
        Chain::open(Metered::new(tally), Self::limits(), record.chain)
    }

    /// The most that a batch of `len` headers takes, on any network.
    pub(crate) fn batch_weight(len: usize) -> Weight {
        let solutions = Params::ALL.iter().map(|params| T::Equihash::solution_weight(*params));
        let slowest = solutions.fold(Weight::zero(), |a, b| a.max(b));
        let proofs = slowest.saturating_mul(len as u64);
        Usage::most(len, Self::limits(), proofs).weight::<T::WeightInfo>()
    }

    pub(crate) fn do_start(checkpoint: Checkpoint) -> DispatchResult {
        let mut tally = Tally::default();
        let chain = checkpoint.start(Metered::<Self>::new(&mut tally), Self::limits());
        let mut chain = chain.map_err(Self::chain_refusal)?;
        Followed::<T>::put(Record { network: checkpoint.network, chain: chain.state() });
        Self::deposit_event(Event::Started { height: checkpoint.height, hash: chain.tip().id });
        Ok(())
    }

    pub(crate) fn do_schedule_era(height: Height, rules: EraRules) -> DispatchResult {
        let mut record = Self::record()?;
        let Record { network, chain } = &mut record;
        network
            .eras
            .schedule(Era { height, rules }, chain.height())
            .map_err(Self::chain_refusal)?;
        network.validate(chain.oldest(), chain.height()).map_err(Self::chain_refusal)?;

        // A fork can be higher than the tip, and was checked under the old rules.
        Forks::<T>::kill();
        Followed::<T>::put(record);
        Self::deposit_event(Event::EraScheduled { height });
        Ok(())
    }

    /// Takes `verify` as a parameter so that the benchmarks can time the rest on its own.
    pub(crate) fn do_submit(
        headers: &[HeaderBytes],
        usage: &mut Usage,
        verify: impl Fn(&Proof<'_>) -> DispatchResult,
    ) -> Result<Pays, DispatchError> {
        let mut record = Self::record()?;
        let mut chain = Self::open(&record, &mut usage.tally);
        let context = Context { network: &record.network, now: T::Clock::now() / 1_000 };
        let bytes = headers.iter().map(|header| &header[..]);
        let batch = chain.check(&context, bytes).map_err(Self::refusal)?;
        let batch = batch.verify(|proof| {
            usage.proofs.saturating_accrue(T::Equihash::solution_weight(proof.params));
            verify(proof)
        })?;

        let outcome = chain.accept(batch);
        let tip = chain.tip();
        record.chain = chain.state();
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

    #[cfg(any(feature = "try-runtime", test))]
    pub(crate) fn check_state() -> DispatchResult {
        let Some(record) = Followed::<T>::get() else { return Ok(()) };
        let Record { network, chain } = &record;
        network.validate(chain.oldest(), chain.final_height()).map_err(Self::chain_refusal)?;
        Ok(Self::open(&record, &mut Tally::default()).check_invariants()?)
    }
}
