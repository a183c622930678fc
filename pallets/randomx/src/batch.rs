//! Several proofs under one key in one host call, and their price.

use crate::{Config, Error, Event, InputBytes, KeyBytes, Pallet, WeightInfo};
use alloc::vec::Vec;
use assay_randomx::{Hash, Hasher, Input, Key, MAX_BATCH_LEN, Proof, Version};
use assay_work::Difficulty;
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

// These take the hasher as a parameter so that the benchmarks can time the rest on its own.
impl<T: Config> Pallet<T> {
    /// Adds the weight of the hashes to `used`.
    pub(crate) fn do_verify_batch<H: Hasher>(
        who: T::AccountId,
        version: Version,
        key: KeyBytes,
        claims: &[Claim],
        used: &mut Weight,
    ) -> Result<(), Error<T>> {
        let mut proofs = Vec::with_capacity(claims.len());
        for Claim { input, difficulty } in claims {
            let difficulty = Difficulty::new(*difficulty).ok_or(Error::ZeroDifficulty)?;
            proofs.push(Proof {
                version,
                key: Key::new(&key)?,
                input: Input::new(input)?,
                difficulty,
            });
        }
        let hashes = Self::check_batch::<H>(&proofs, used)?;
        for (proof, hash) in proofs.iter().zip(hashes) {
            let (who, key) = (who.clone(), key.clone());
            let work = proof.difficulty.work();
            Self::deposit_event(Event::HashVerified { who, hash, work, key, version });
        }
        Ok(())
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
            hashes.extend(Self::check_batch::<T::Hasher>(batch, used)?);
        }
        Ok(hashes)
    }

    /// All `proofs` have the key and the version of the first. Adds the weight of their hashes to `used`.
    fn check_batch<H: Hasher>(
        proofs: &[Proof<'_>],
        used: &mut Weight,
    ) -> Result<Vec<Hash>, Error<T>> {
        let &Proof { version, key, .. } = proofs.first().ok_or(Error::EmptyBatch)?;
        Self::ensure_version(version)?;
        Self::ensure_usable(key)?;

        let len = proofs.len() as u32;
        used.saturating_accrue(if Self::has_resident_price(key) {
            Self::resident_hashes_weight(version, len)
        } else {
            Self::light_hashes_weight(version, len)
        });
        let inputs: Vec<_> = proofs.iter().map(|proof| proof.input).collect();
        let hashes = H::hash_batch(version, key, &inputs);
        assert_eq!(hashes.len(), proofs.len(), "a hasher gives one hash for each input");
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
            _ => T::WeightInfo::hash_batch_v2(len),
        }
    }

    fn resident_hashes_weight(version: Version, len: u32) -> Weight {
        let with_dataset = match version {
            Version::V1 => T::WeightInfo::resident_batch_v1(len),
            _ => T::WeightInfo::resident_batch_v2(len),
        };
        // A node without the dataset has twice the threads that weights count on. So it takes as long
        // as half the batch would, and for a batch of one no less than any node.
        let without_dataset = Self::light_hashes_weight(version, len.div_ceil(2));
        let floor = without_dataset.saturating_div(T::MAX_SLOWDOWN_WITHOUT_DATASET.max(1));
        with_dataset.max(floor).min(Self::light_hashes_weight(version, len))
    }
}
