//! The checks behind the calls, and the trait that offers them to other pallets.

use crate::{Config, Error, Event, KeyBytes, Pallet, Seed, V2Enabled, WeightInfo};
use alloc::vec::Vec;
use assay_monero::{DecodeError, HashingBlob, VerifiedHeader};
use assay_randomx::{self as randomx, Hash, Input, Key, Proof, Version};
use assay_work::Difficulty;
use frame_support::weights::Weight;
use sp_runtime::DispatchError;

/// RandomX checks for other pallets. They emit no event, and the caller charges their weight.
///
/// Anyone can copy a proof. Bind its input to the account that is to gain by it, and to a nonce.
pub trait VerifyRandomX {
    /// Checks a proof under an active key, and returns its hash.
    fn verify_proof(proof: &Proof<'_>) -> Result<Hash, DispatchError>;

    /// The most that [`Self::verify_proof`] takes.
    fn proof_weight() -> Weight;

    /// Checks several proofs, all or none, and returns their hashes. Adds its weight to `used`, whether or
    /// not it succeeds.
    ///
    /// Neighbours with one key and one version are hashed together, which costs less than one by one.
    fn verify_proofs(proofs: &[Proof<'_>], used: &mut Weight) -> Result<Vec<Hash>, DispatchError>;

    /// The most that [`Self::verify_proofs`] takes for `len` proofs with one key and one version.
    fn proofs_weight(len: u32) -> Weight;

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
        Self::ensure_hashable(proof)?;
        Ok(proof.verify::<T::Hasher>().map_err(Error::<T>::from)?)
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
        let (blob, difficulty) = Self::admit_header(seed, hashing_blob, difficulty.get())?;
        Ok(blob.verify::<T::Hasher>(seed, difficulty).map_err(Error::<T>::from)?)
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
            Version::V2 => T::WeightInfo::hash_batch_v2(1),
        };
        T::WeightInfo::verify_hash().saturating_add(hash)
    }

    /// Checks the lengths and the difficulty of a call's arguments.
    pub(crate) fn proof_of<'a>(
        version: Version,
        key: &'a [u8],
        input: &'a [u8],
        difficulty: u128,
    ) -> Result<Proof<'a>, Error<T>> {
        let difficulty = Difficulty::new(difficulty).ok_or(Error::ZeroDifficulty)?;
        Ok(Proof { version, key: Key::new(key)?, input: Input::new(input)?, difficulty })
    }

    /// Makes every check of a proof that needs no hash.
    pub(crate) fn admit<'a>(
        version: Version,
        key: &'a [u8],
        input: &'a [u8],
        difficulty: u128,
    ) -> Result<Proof<'a>, Error<T>> {
        let proof = Self::proof_of(version, key, input, difficulty)?;
        Self::ensure_hashable(&proof)?;
        Ok(proof)
    }

    /// Makes every check of a Monero header that needs no hash.
    pub(crate) fn admit_header<'a>(
        seed: &Seed,
        hashing_blob: &'a [u8],
        difficulty: u128,
    ) -> Result<(HashingBlob<'a>, Difficulty), Error<T>> {
        let difficulty = Difficulty::new(difficulty).ok_or(Error::ZeroDifficulty)?;
        let blob = HashingBlob::parse(hashing_blob)?;
        Self::ensure_usable(seed.into())?;
        Ok((blob, difficulty))
    }

    pub(crate) fn ensure_hashable(proof: &Proof<'_>) -> Result<(), Error<T>> {
        Self::ensure_version(proof.version)?;
        Self::ensure_usable(proof.key)
    }

    pub(crate) fn ensure_version(version: Version) -> Result<(), Error<T>> {
        let is_enabled = match version {
            Version::V1 => true,
            Version::V2 => V2Enabled::<T>::get(),
        };
        is_enabled.then_some(()).ok_or(Error::VersionNotEnabled)
    }

    pub(crate) fn announce_hash(who: T::AccountId, proof: &Proof<'_>, hash: Hash) {
        let key = KeyBytes::truncate_from(proof.key.bytes().into());
        let work = proof.difficulty.work();
        Self::deposit_event(Event::HashVerified { who, hash, work, key, version: proof.version });
    }

    pub(crate) fn announce_header(who: T::AccountId, header: &VerifiedHeader) {
        Self::deposit_event(Event::MoneroHeaderVerified {
            who,
            id: header.id(),
            pow_hash: header.pow_hash(),
            work: header.work(),
            seed: header.seed(),
        });
    }
}

impl<T> From<randomx::Error> for Error<T> {
    fn from(error: randomx::Error) -> Self {
        match error {
            randomx::Error::InvalidKeyLength => Self::InvalidKeyLength,
            randomx::Error::InvalidInputLength => Self::InvalidInputLength,
            randomx::Error::InsufficientWork => Self::InsufficientWork,
        }
    }
}

impl<T> From<DecodeError> for Error<T> {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Truncated => Self::Truncated,
            DecodeError::TrailingBytes => Self::TrailingBytes,
            DecodeError::InvalidVarint => Self::InvalidVarint,
            DecodeError::UnsupportedMoneroVersion => Self::UnsupportedMoneroVersion,
            DecodeError::InvalidCoinbase => Self::InvalidCoinbase,
        }
    }
}
