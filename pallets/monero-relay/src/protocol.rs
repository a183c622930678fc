//! Monero's rules, as a relay's protocol.

use crate::{Checkpoint, Included, MaxHeaderLen, Network, Payment, Proof};
use alloc::vec::Vec;
use assay_header_chain::{Batch, Chain, Error as ChainError, Limits, NetworkName, Store};
use assay_monero::{Context, DecodeError, Detail, Era, Error as MoneroError, HISTORY, Seeds};
use frame_support::pallet_prelude::*;
use pallet_randomx::{ReserveKeys, VerifyRandomX};
use pallet_relay::{Error, Hash, Height, Protocol, WeightInfo};

type Record = pallet_relay::Record<Network, Seeds>;

/// The protocol of Monero and of its test networks. `RandomX` checks the hashes, and holds the seeds.
pub struct Monero<RandomX>(PhantomData<RandomX>);

impl<RandomX: VerifyRandomX + ReserveKeys + 'static> Protocol for Monero<RandomX> {
    const HISTORY: u32 = HISTORY;
    type MaxHeaderLen = MaxHeaderLen;
    type Network = Network;
    type Seeds = Seeds;
    type Detail = Detail;
    type Checkpoint = Checkpoint;
    type EraRules = u8;
    type Proof = Proof;
    type Transaction = Included;
    type Payment = Payment;
    type Work<'a> = assay_randomx::Proof<'a>;
    type Error = MoneroError;

    fn name(network: &Network) -> NetworkName {
        network.name.clone()
    }

    fn is_test(network: &Network) -> bool {
        network.is_test
    }

    fn limits(network: &Network, limits: Limits) -> Limits {
        network.within_seed_lag(limits)
    }

    fn batch_limit(network: &Network, height: Height) -> u32 {
        // The next seed becomes final with the last header before it, and usable a block later.
        network.headers_under_seed(height)
    }

    fn start<S: Store<Detail = Detail>>(
        checkpoint: Checkpoint,
        store: S,
        limits: Limits,
    ) -> Result<(Record, Chain<S>), ChainError> {
        let chain = checkpoint.start(store, limits)?;
        let Checkpoint { network, seeds, .. } = checkpoint;
        Ok((Record { network, chain: chain.state(), seeds }, chain))
    }

    fn schedule_era(record: &mut Record, era: Era) -> Result<(), ChainError> {
        record.network.eras.schedule(era, record.chain.height())
    }

    fn check<'a, S: Store<Detail = Detail>>(
        record: &'a Record,
        chain: &mut Chain<S>,
        now: u64,
        headers: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Batch<Detail, Self::Work<'a>>, MoneroError> {
        chain.check(&Context { network: &record.network, seeds: &record.seeds, now }, headers)
    }

    fn verify_work(work: &[Self::Work<'_>], used: &mut Weight) -> DispatchResult {
        RandomX::verify_proofs(work, used).map(drop)
    }

    fn work_weight(headers: u32) -> Weight {
        // The seed can change once within a batch, and the proofs after that are hashed apart.
        let second_seed = RandomX::proofs_weight(u32::from(headers > 1));
        RandomX::proofs_weight(headers).saturating_add(second_seed)
    }

    fn next_seeds<S: Store<Detail = Detail>>(
        record: &Record,
        chain: &mut Chain<S>,
    ) -> Result<Seeds, ChainError> {
        record.network.next_seeds(&record.seeds, chain)
    }

    fn reserve_seeds(seeds: &Seeds) -> DispatchResult {
        let ids: Vec<_> = seeds.iter().map(|seed| seed.id).collect();
        RandomX::reserve(&ids)
    }

    fn block_of(proof: &Proof) -> (Height, Hash) {
        (proof.height, proof.block)
    }

    fn verify(proof: &Proof, block: &Detail) -> Result<Included, MoneroError> {
        proof.verify(block)
    }

    fn confirm_weight<W: WeightInfo>(proof: &Proof) -> Weight {
        let Some(payment) = &proof.payment else {
            return W::confirm(proof.siblings.as_flattened().len() as u32);
        };
        W::confirm_payment(payment.prefix.len() as u32, payment.output_count())
    }

    fn txid_and_payment(Included { txid, payment }: Included) -> (Hash, Option<Payment>) {
        (txid, payment)
    }

    fn pallet_error<T, I>(error: &MoneroError) -> Option<Error<T, I>> {
        Some(match *error {
            MoneroError::Chain(error) => error.into(),
            MoneroError::WrongVersion => Error::WrongVersion,
            MoneroError::SeedNotFinal => Error::SeedNotFinal,
            MoneroError::Blob(DecodeError::UnsupportedMoneroVersion) => {
                Error::UnsupportedMoneroVersion
            }
            MoneroError::Blob(_) => Error::MalformedHeader,
            MoneroError::MalformedTransaction => Error::MalformedTransaction,
            MoneroError::OtherTransaction => Error::OtherTransaction,
            MoneroError::UnsupportedTransaction => Error::UnsupportedTransaction,
            MoneroError::LockedOutput => Error::LockedOutput,
            MoneroError::InvalidPoint => Error::InvalidPoint,
            MoneroError::WrongSignature => Error::WrongSignature,
            MoneroError::NothingPaid => Error::NothingPaid,
            MoneroError::WrongViewTag => Error::WrongViewTag,
            MoneroError::WrongCommitment => Error::WrongCommitment,
        })
    }

    fn check_record(record: &Record) -> DispatchResult {
        let needed = record.network.final_seed_heights(record.chain.final_height());
        ensure!(record.seeds.iter().map(|seed| seed.height).eq(needed), "a seed is missing");
        let ids = record.seeds.iter().map(|seed| seed.id.to_vec());
        ensure!(ids.eq(RandomX::reserved()), "the reserved keys are not the seeds");
        Ok(())
    }
}
