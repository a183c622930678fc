//! RandomX, whose 256 MiB cache cannot live in Wasm.

use crate::{NODE_DIFFERS, Native};
use alloc::{vec, vec::Vec};
use assay_randomx::{Hash, Hasher, Input, Key, Version};
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndRead, PassFatPointerAndReadWrite, PassPointerAndWrite},
    runtime_interface,
};

#[runtime_interface]
pub trait AssayRandomxHost {
    /// Writes the RandomX v1 hash. False, with nothing hashed, if a length is out of bounds.
    #[version(1)]
    fn hash_v1(
        key: PassFatPointerAndRead<&[u8]>,
        input: PassFatPointerAndRead<&[u8]>,
        hash: PassPointerAndWrite<&mut Hash, 32>,
    ) -> bool {
        let (Ok(key), Ok(input)) = (Key::new(key), Input::new(input)) else {
            return false;
        };
        *hash = <assay_randomx::engine::Engine as Hasher>::hash(Version::V1, key, input);
        true
    }

    /// Writes the RandomX v1 hash of each input, on several threads. False, with nothing hashed, if a
    /// length is out of bounds.
    ///
    /// `inputs` has one SCALE-encoded byte string for each 32 bytes of `hashes`.
    #[version(1)]
    fn hash_batch_v1(
        key: PassFatPointerAndRead<&[u8]>,
        inputs: PassFatPointerAndRead<&[u8]>,
        hashes: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        hash_batch(Version::V1, key, inputs, hashes).is_some()
    }

    /// Writes the RandomX v2 hash of each input, as `hash_batch_v1` does for v1.
    #[version(1)]
    fn hash_batch_v2(
        key: PassFatPointerAndRead<&[u8]>,
        inputs: PassFatPointerAndRead<&[u8]>,
        hashes: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        hash_batch(Version::V2, key, inputs, hashes).is_some()
    }
}

#[cfg(not(substrate_runtime))]
fn hash_batch(version: Version, key: &[u8], mut encoded: &[u8], hashes: &mut [u8]) -> Option<()> {
    use assay_randomx::{MAX_BATCH_LEN, engine::Engine};
    use codec::{Compact, Decode};

    let key = Key::new(key).ok()?;
    let (hashes, []) = hashes.as_chunks_mut() else { return None };
    if hashes.len() > MAX_BATCH_LEN {
        return None;
    }
    let mut inputs = Vec::new();
    for _ in 0..hashes.len() {
        let Compact(len) = Compact::<u32>::decode(&mut encoded).ok()?;
        inputs.push(Input::new(encoded.split_off(..len as usize)?).ok()?);
    }
    encoded.is_empty().then(|| {
        hashes.copy_from_slice(&<Engine as Hasher>::hash_batch(version, key, &inputs));
    })
}

impl Hasher for Native {
    fn hash(version: Version, key: Key<'_>, input: Input<'_>) -> Hash {
        if version != Version::V1 {
            return Self::hash_batch(version, key, &[input])[0];
        }
        let mut hash = Hash::default();
        let is_hashed = assay_randomx_host::hash_v1(key.bytes(), input.bytes(), &mut hash);
        assert!(is_hashed, "{NODE_DIFFERS}");
        hash
    }

    fn hash_batch(version: Version, key: Key<'_>, inputs: &[Input<'_>]) -> Vec<Hash> {
        let mut encoded = Vec::new();
        for input in inputs {
            codec::Encode::encode_to(input.bytes(), &mut encoded);
        }
        let mut hashes = vec![Hash::default(); inputs.len()];
        let output = hashes.as_flattened_mut();
        let is_hashed = match version {
            Version::V1 => assay_randomx_host::hash_batch_v1(key.bytes(), &encoded, output),
            Version::V2 => assay_randomx_host::hash_batch_v2(key.bytes(), &encoded, output),
        };
        assert!(is_hashed, "{NODE_DIFFERS}");
        hashes
    }
}

#[cfg(test)]
mod tests {
    use super::assay_randomx_host::{hash_batch_v1, hash_batch_v2, hash_v1};
    use assay_randomx::engine::Engine;
    use codec::Encode;

    #[test]
    fn the_host_bounds_its_own_inputs() {
        for (key_len, input_len) in [(0, 1), (61, 1), (1, 0), (1, 1025)] {
            let (key, input) = (vec![0; key_len], vec![0_u8; input_len]);
            assert!(!hash_v1(&key, &input, &mut [0; 32]));
            assert!(!hash_batch_v1(&key, &input.encode(), &mut [0; 32]));
        }
        let one = vec![7_u8].encode();
        for (inputs, hash_bytes) in [
            (one.repeat(33), 33 * 32),
            (one.repeat(2), 32),
            (one.clone(), 64),
            (one.clone(), 33),
            (one[..1].to_vec(), 32),
            (vec![0xff; 9], 32),
        ] {
            assert!(!hash_batch_v1(b"key", &inputs, &mut vec![0; hash_bytes]));
            assert!(!hash_batch_v2(b"key", &inputs, &mut vec![0; hash_bytes]));
        }
        assert_eq!(Engine::global().statistics().cache_builds, 0);
    }
}
