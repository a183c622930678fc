//! Zcash's rules, as a relay's protocol.

use crate::{Checkpoint, EraRules, Included, MaxHeaderLen, Network, Output, Proof};
use assay_equihash::Params;
use assay_header_chain::{Batch, Chain, Error as ChainError, Limits, NetworkName, Store};
use assay_zcash::{Context, Detail, Era, Error as ZcashError, MAX_HISTORY};
use frame_support::pallet_prelude::*;
use pallet_equihash::VerifyEquihash;
use pallet_relay::{Error, Hash, Height, Protocol, WeightInfo};

type Record = pallet_relay::Record<Network, ()>;

/// The protocol of Zcash and of its test networks. `Equihash` checks the solutions.
pub struct Zcash<Equihash>(PhantomData<Equihash>);

impl<Equihash: VerifyEquihash + 'static> Protocol for Zcash<Equihash> {
    const HISTORY: u32 = MAX_HISTORY;
    type MaxHeaderLen = MaxHeaderLen;
    type Network = Network;
    type Seeds = ();
    type Detail = Detail;
    type Checkpoint = Checkpoint;
    type EraRules = EraRules;
    type Proof = Proof;
    type Transaction = Included;
    type Payment = Output;
    type Work<'a> = assay_equihash::Proof<'a>;
    type Error = ZcashError;

    fn name(network: &Network) -> NetworkName {
        network.name.clone()
    }

    fn is_test(network: &Network) -> bool {
        network.is_test
    }

    fn limits(_: &Network, limits: Limits) -> Limits {
        limits
    }

    fn batch_limit(_: &Network, _: Height) -> u32 {
        u32::MAX
    }

    fn start<S: Store<Detail = Detail>>(
        checkpoint: Checkpoint,
        store: S,
        limits: Limits,
    ) -> Result<(Record, Chain<S>), ChainError> {
        let chain = checkpoint.start(store, limits)?;
        Ok((Record { network: checkpoint.network, chain: chain.state(), seeds: () }, chain))
    }

    fn schedule_era(
        Record { network, chain, .. }: &mut Record,
        era: Era,
    ) -> Result<(), ChainError> {
        network.eras.schedule(era, chain.height())?;
        network.validate(chain.oldest(), chain.height())
    }

    fn check<'a, S: Store<Detail = Detail>>(
        record: &'a Record,
        chain: &mut Chain<S>,
        now: u64,
        headers: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Batch<Detail, Self::Work<'a>>, ZcashError> {
        chain.check(&Context { network: &record.network, now }, headers)
    }

    fn verify_work(work: &[Self::Work<'_>], used: &mut Weight) -> DispatchResult {
        for proof in work {
            used.saturating_accrue(Equihash::solution_weight(proof.params));
            Equihash::verify_solution(proof)?;
        }
        Ok(())
    }

    fn work_weight(headers: u32) -> Weight {
        let solutions = Params::ALL.iter().map(|params| Equihash::solution_weight(*params));
        let slowest = solutions.fold(Weight::zero(), |a, b| a.max(b));
        slowest.saturating_mul(headers.into())
    }

    fn next_seeds<S: Store>(_: &Record, _: &mut Chain<S>) -> Result<(), ChainError> {
        Ok(())
    }

    fn reserve_seeds((): &()) -> DispatchResult {
        Ok(())
    }

    fn block_of(proof: &Proof) -> (Height, Hash) {
        (proof.height, proof.block)
    }

    fn verify(proof: &Proof, block: &Detail) -> Result<Included, ZcashError> {
        proof.verify(&block.merkle_root)
    }

    fn confirm_weight<W: WeightInfo>(proof: &Proof) -> Weight {
        W::confirm(proof.transaction.hashed_len())
    }

    fn txid_and_payment(Included { txid, output }: Included) -> (Hash, Option<Output>) {
        (txid, output)
    }

    fn pallet_error<T, I>(error: &ZcashError) -> Option<Error<T, I>> {
        Some(match *error {
            ZcashError::Chain(error) => error.into(),
            ZcashError::WrongHeaderLength => Error::WrongHeaderLength,
            ZcashError::WrongSolutionPrefix => Error::WrongSolutionPrefix,
            ZcashError::VersionTooLow => Error::VersionTooLow,
            ZcashError::WrongTarget => Error::WrongTarget,
            ZcashError::HashAboveTarget => Error::HashAboveTarget,
            ZcashError::TimeTooLate => Error::TimeTooLate,
            ZcashError::MalformedTransaction => Error::MalformedTransaction,
            ZcashError::UnknownOutput => Error::UnknownOutput,
            ZcashError::InvalidTarget(_)
            | ZcashError::TargetAboveLimit
            | ZcashError::Solution(_) => {
                return None;
            }
        })
    }

    fn check_record(Record { network, chain, .. }: &Record) -> DispatchResult {
        Ok(network.validate(chain.oldest(), chain.final_height()).map_err(<&str>::from)?)
    }
}
