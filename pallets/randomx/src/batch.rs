//! Several proofs under one key in one host call, and their price.

use crate::{Config, Error, InputBytes, Pallet, WeightInfo};
use alloc::vec::Vec;
use assay_randomx::{Hash, Hasher, MAX_BATCH_LEN, Proof, Version};
use frame_support::pallet_prelude::*;

/// One proof of a batch.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Claim {
    /// The bytes that the work is bound to, nonce included.
    pub input: InputBytes,
    /// The difficulty that their hash is claimed to meet.
    pub difficulty: u128,
}

/// The proofs of one `verify_batch` call.
pub type Claims = BoundedVec<Claim, ConstU32<{ MAX_BATCH_LEN as u32 }>>;

impl<T: Config> Pallet<T> {
    pub(crate) fn proofs_of<'a>(
        version: Version,
        key: &'a [u8],
        claims: &'a [Claim],
    ) -> Result<Vec<Proof<'a>>, Error<T>> {
        let proof = |claim: &'a Claim| Self::proof_of(version, key, &claim.input, claim.difficulty);
        claims.iter().map(proof).collect()
    }

    pub(crate) fn announce_batch(who: T::AccountId, proofs: &[Proof<'_>], hashes: Vec<Hash>) {
        for (proof, hash) in proofs.iter().zip(hashes) {
            Self::announce_hash(who.clone(), proof, hash);
        }
    }

    /// Checks proofs of any keys, in as few batches as their order allows.
    pub(crate) fn check_proofs(
        proofs: &[Proof<'_>],
        used: &mut Weight,
    ) -> Result<Vec<Hash>, Error<T>> {
        let runs = proofs.chunk_by(|a, b| a.version == b.version && a.key == b.key);
        let mut hashes = Vec::with_capacity(proofs.len());
        for batch in runs.flat_map(|run| run.chunks(MAX_BATCH_LEN)) {
            used.saturating_accrue(T::WeightInfo::verify_batch(batch.len() as u32));
            hashes.extend(Self::check_batch(batch, used)?);
        }
        Ok(hashes)
    }

    /// All `proofs` have the key and the version of the first. Adds the weight of their hashes to `used`.
    pub(crate) fn check_batch(
        proofs: &[Proof<'_>],
        used: &mut Weight,
    ) -> Result<Vec<Hash>, Error<T>> {
        let &Proof { version, key, .. } = Self::admit_batch(proofs, used)?;
        let inputs: Vec<_> = proofs.iter().map(|proof| proof.input).collect();
        Self::judge_batch(proofs, T::Hasher::hash_batch(version, key, &inputs))
    }

    /// Makes the checks that need no hash, adds the weight of the hashes to `used`, and returns the first proof.
    pub(crate) fn admit_batch<'a, 'b>(
        proofs: &'a [Proof<'b>],
        used: &mut Weight,
    ) -> Result<&'a Proof<'b>, Error<T>> {
        let first = proofs.first().ok_or(Error::EmptyBatch)?;
        Self::ensure_hashable(first)?;
        let len = proofs.len() as u32;
        used.saturating_accrue(if Self::has_resident_price(first.key) {
            Self::resident_hashes_weight(first.version, len)
        } else {
            Self::light_hashes_weight(first.version, len)
        });
        Ok(first)
    }

    pub(crate) fn judge_batch(
        proofs: &[Proof<'_>],
        hashes: Vec<Hash>,
    ) -> Result<Vec<Hash>, Error<T>> {
        assert_eq!(hashes.len(), proofs.len(), "a hasher returns one hash for each input");
        proofs.iter().zip(hashes).map(|(proof, hash)| Ok(proof.judge(hash)?)).collect()
    }

    /// The most that one batch takes, which is what it takes under a key that is not resident.
    pub(crate) fn light_batch_weight(version: Version, len: u32) -> Weight {
        T::WeightInfo::verify_batch(len).saturating_add(Self::light_hashes_weight(version, len))
    }

    /// The most that [`Self::check_proofs`] takes for `len` proofs of one key and one version.
    pub(crate) fn run_weight(len: u32) -> Weight {
        let of_batch = |len: u32| match len {
            0 => Weight::zero(),
            _ => Self::light_batch_weight(Version::V1, len)
                .max(Self::light_batch_weight(Version::V2, len)),
        };
        let longest = MAX_BATCH_LEN as u32;
        of_batch(longest)
            .saturating_mul((len / longest).into())
            .saturating_add(of_batch(len % longest))
    }

    fn light_hashes_weight(version: Version, len: u32) -> Weight {
        match version {
            Version::V1 => T::WeightInfo::hash_batch_v1(len),
            Version::V2 => T::WeightInfo::hash_batch_v2(len),
        }
    }

    fn resident_hashes_weight(version: Version, len: u32) -> Weight {
        let with_dataset = match version {
            Version::V1 => T::WeightInfo::resident_batch_v1(len),
            Version::V2 => T::WeightInfo::resident_batch_v2(len),
        };
        // A node without the dataset must have twice the threads that weights count on. It therefore needs
        // the light time of half the batch. That is rounded up, since threads cannot share one hash.
        let without_dataset = Self::light_hashes_weight(version, len.div_ceil(2));
        let floor = without_dataset.saturating_div(T::MAX_SLOWDOWN_WITHOUT_DATASET.max(1));
        with_dataset.max(floor).min(Self::light_hashes_weight(version, len))
    }
}
