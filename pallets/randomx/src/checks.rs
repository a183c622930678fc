//! The checks behind the calls, and the trait that offers them to other pallets.

use crate::{Config, Error, Event, KeyBytes, Pallet, V2Enabled, WeightInfo};
use alloc::vec::Vec;
use assay_randomx::{
    self as randomx, Hash, Hasher, Input, Key, Proof, Version,
    monero::{HashingBlob, Seed, VerifiedHeader},
};
use assay_work::Difficulty;
use frame_support::{
    dispatch::{DispatchErrorWithPostInfo, WithPostDispatchInfo},
    weights::Weight,
};
use sp_runtime::DispatchError;

/// RandomX checks for other pallets. They emit no event, and the caller charges their weight.
///
/// Anyone can copy a proof. Bind its input to the account that is to gain by it, and to a nonce.
pub trait VerifyRandomX {
    /// Checks a proof under an active key, and gives its hash.
    fn verify_proof(proof: &Proof<'_>) -> Result<Hash, DispatchError>;

    /// The most that [`Self::verify_proof`] takes.
    fn proof_weight() -> Weight;

    /// Checks several proofs, all or none, and gives their hashes. Adds its weight to `used`, whether or
    /// not it succeeds.
    ///
    /// Neighbours with one key and one version are hashed together, which costs less than one by one.
    fn verify_proofs(proofs: &[Proof<'_>], used: &mut Weight) -> Result<Vec<Hash>, DispatchError> {
        let verify = |proof| {
            used.saturating_accrue(Self::proof_weight());
            Self::verify_proof(proof)
        };
        proofs.iter().map(verify).collect()
    }

    /// The most that [`Self::verify_proofs`] takes for `len` proofs with one key and one version.
    fn proofs_weight(len: u32) -> Weight {
        Self::proof_weight().saturating_mul(len.into())
    }

    /// Checks a Monero hashing blob under an active seed.
    fn verify_monero(
        seed: &Seed,
        hashing_blob: &[u8],
        difficulty: Difficulty,
    ) -> Result<VerifiedHeader, DispatchError>;

    /// The most that [`Self::verify_monero`] takes.
    fn monero_header_weight() -> Weight;
}

impl<T: Config> VerifyRandomX for Pallet<T> {
    fn verify_proof(proof: &Proof<'_>) -> Result<Hash, DispatchError> {
        Ok(Self::check_proof::<T::Hasher>(proof)?)
    }

    fn proof_weight() -> Weight {
        Self::verify_weight(Version::V1).max(Self::verify_weight(Version::V2))
    }

    fn verify_proofs(proofs: &[Proof<'_>], used: &mut Weight) -> Result<Vec<Hash>, DispatchError> {
        Ok(Self::check_proofs(proofs, used)?)
    }

    fn proofs_weight(len: u32) -> Weight {
        Self::run_weight(len)
    }

    fn verify_monero(
        seed: &Seed,
        hashing_blob: &[u8],
        difficulty: Difficulty,
    ) -> Result<VerifiedHeader, DispatchError> {
        Ok(Self::check_header::<T::Hasher>(seed, hashing_blob, difficulty)?)
    }

    fn monero_header_weight() -> Weight {
        T::WeightInfo::verify_monero_header().saturating_add(T::WeightInfo::hash())
    }
}

impl<T: Config> Pallet<T> {
    /// The weight of checking one proof of that `version`.
    pub(crate) fn verify_weight(version: Version) -> Weight {
        let hash = match version {
            Version::V1 => T::WeightInfo::hash(),
            _ => T::WeightInfo::hash_batch_v2(1),
        };
        T::WeightInfo::verify_hash().saturating_add(hash)
    }
}

// These take the hasher as a parameter so that the benchmarks can time the rest on its own.
impl<T: Config> Pallet<T> {
    pub(crate) fn do_verify<H: Hasher>(
        who: T::AccountId,
        version: Version,
        key: KeyBytes,
        input: &[u8],
        difficulty: u128,
    ) -> Result<(), Error<T>> {
        let difficulty = Difficulty::new(difficulty).ok_or(Error::ZeroDifficulty)?;
        let proof = Proof { version, key: Key::new(&key)?, input: Input::new(input)?, difficulty };
        let hash = Self::check_proof::<H>(&proof)?;
        Self::deposit_event(Event::HashVerified {
            who,
            hash,
            work: difficulty.work(),
            key,
            version,
        });
        Ok(())
    }

    pub(crate) fn do_verify_monero_header<H: Hasher>(
        who: T::AccountId,
        seed: Seed,
        hashing_blob: &[u8],
        difficulty: u128,
    ) -> Result<(), Error<T>> {
        let difficulty = Difficulty::new(difficulty).ok_or(Error::ZeroDifficulty)?;
        let header = Self::check_header::<H>(&seed, hashing_blob, difficulty)?;
        let id = header.id();
        let pow_hash = header.pow_hash();
        let work = header.work();
        Self::deposit_event(Event::MoneroHeaderVerified { who, id, pow_hash, work, seed });
        Ok(())
    }

    pub(crate) fn ensure_version(version: Version) -> Result<(), Error<T>> {
        let is_enabled =
            version == Version::V1 || (version == Version::V2 && V2Enabled::<T>::get());
        is_enabled.then_some(()).ok_or(Error::VersionNotEnabled)
    }

    fn check_proof<H: Hasher>(proof: &Proof<'_>) -> Result<Hash, Error<T>> {
        Self::ensure_version(proof.version)?;
        Self::ensure_usable(proof.key)?;
        Ok(proof.verify::<H>()?)
    }

    fn check_header<H: Hasher>(
        seed: &Seed,
        hashing_blob: &[u8],
        difficulty: Difficulty,
    ) -> Result<VerifiedHeader, Error<T>> {
        let blob = HashingBlob::parse(hashing_blob)?;
        Self::ensure_usable(Key::new(seed)?)?;
        Ok(blob.verify::<H>(seed, difficulty)?)
    }
}

impl<T: Config> Error<T> {
    /// Charges only `without_hash`, unless it took a hash to find this error.
    pub(crate) fn charging(self, without_hash: Weight) -> DispatchErrorWithPostInfo {
        match self {
            Self::InsufficientWork => self.into(),
            _ => self.with_weight(without_hash),
        }
    }
}

impl<T> From<randomx::Error> for Error<T> {
    fn from(error: randomx::Error) -> Self {
        match error {
            randomx::Error::InvalidKeyLength => Self::InvalidKeyLength,
            randomx::Error::InvalidInputLength => Self::InvalidInputLength,
            randomx::Error::InsufficientWork => Self::InsufficientWork,
            randomx::Error::Truncated => Self::Truncated,
            randomx::Error::TrailingBytes => Self::TrailingBytes,
            randomx::Error::InvalidVarint => Self::InvalidVarint,
            randomx::Error::UnsupportedMoneroVersion => Self::UnsupportedMoneroVersion,
            randomx::Error::InvalidCoinbase => Self::InvalidCoinbase,
        }
    }
}
