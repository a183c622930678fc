//! RandomX, whose 256 MiB cache cannot live in Wasm.

use crate::{NODE_DIFFERS, Native};
use assay_randomx::{Hash, Hasher, Input, Key, Version};
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndRead, PassPointerAndWrite},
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
}

impl Hasher for Native {
    fn hash(version: Version, key: Key<'_>, input: Input<'_>) -> Hash {
        let mut hash = Hash::default();
        let is_hashed = version == Version::V1
            && assay_randomx_host::hash_v1(key.bytes(), input.bytes(), &mut hash);
        assert!(is_hashed, "{NODE_DIFFERS}");
        hash
    }
}

#[cfg(test)]
mod tests {
    use super::assay_randomx_host::hash_v1;
    use assay_randomx::engine::Engine;

    #[test]
    fn the_host_bounds_its_own_inputs() {
        for (key_len, input_len) in [(0, 1), (61, 1), (1, 0), (1, 1025)] {
            assert!(!hash_v1(&vec![0; key_len], &vec![0; input_len], &mut [0; 32]));
        }
        assert_eq!(Engine::global().statistics().cache_builds, 0);
    }
}
