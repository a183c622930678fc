//! The work that a command cannot avoid, and what that takes on this machine.

use crate::runner::Runner;
use assay_equihash::Params;
use assay_randomx::{
    Input, Key, Version,
    engine::{Cache, Machine, Memory, Settings},
};
use assay_reference::median;
use assay_speed::seconds_per_call;
use std::{fs::File, hint::black_box, io::Write, ops::Add, sync::Arc, time::Duration};

/// Counts of each kind of work. Every command also starts its program, and writes its output.
#[derive(Clone, Copy, Default)]
pub struct Floor {
    /// Bytes that are read or written.
    pub bytes: u64,
    pub sha256_blocks: u64,
    pub blake2b_blocks: u64,
    pub randomx_caches: u64,
    pub randomx_hashes: u64,
}

impl Floor {
    pub fn bytes(bytes: u64) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub fn sha256(sha256_blocks: u64) -> Self {
        Self { sha256_blocks, ..Self::default() }
    }

    /// The first layer of a search.
    pub fn equihash(params: Params, nonces: u64) -> Self {
        let leaves = 2_u64 << (params.n() / (params.k() + 1));
        let blake2b_blocks = nonces * leaves / u64::from(512 / params.n());
        Self { blake2b_blocks, ..Self::default() }
    }

    pub fn randomx(randomx_hashes: u64) -> Self {
        Self { randomx_caches: 1, randomx_hashes, ..Self::default() }
    }

    /// A key and a value of one block each; a leaf, and 1 / ln 2 inner nodes, of two.
    pub fn trie(leaves: u64) -> Self {
        Self::sha256(7 * leaves)
    }

    /// Checking `proofs` proofs in a trie of `leaves` leaves.
    pub fn proofs(proofs: u64, leaves: u64) -> Self {
        Self::sha256(2 * proofs * u64::from(leaves.ilog2() + 2))
    }
}

impl Add for Floor {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            sha256_blocks: self.sha256_blocks + other.sha256_blocks,
            blake2b_blocks: self.blake2b_blocks + other.blake2b_blocks,
            randomx_caches: self.randomx_caches + other.randomx_caches,
            randomx_hashes: self.randomx_hashes + other.randomx_hashes,
        }
    }
}

/// The seconds for one of each kind of work.
pub struct Rates {
    client_start: f64,
    node_start: f64,
    byte: f64,
    sha256_block: f64,
    blake2b_block: f64,
    randomx_cache: f64,
    randomx_hash: f64,
}

impl Rates {
    pub fn measure() -> Self {
        let time = |work: &mut dyn FnMut()| {
            median((0..5).map(|_| seconds_per_call(Duration::from_millis(20), &mut *work)))
        };
        let start = |program| median((0..9).map(|_| Runner::new(1).start_up(program)));
        let megabyte = vec![7; 1 << 20];
        let write = |mut file: File| file.write_all(&megabyte).unwrap();
        let blocks = [Default::default(); 1024];
        let key = Key::new(b"floor").unwrap();
        let new_cache = || Cache::new(key, Settings::default(), Version::V1).unwrap();
        let mut machine = Machine::new(Memory::Light(Arc::new(new_cache()))).unwrap();
        let inputs = [Input::new(b"floor").unwrap()];
        let hashes =
            [(); 4].map(|()| blake2b_simd::many::HashManyJob::new(&Default::default(), &megabyte));
        Self {
            client_start: start("assay"),
            node_start: start("assay-node"),
            byte: time(&mut || write(tempfile::tempfile().unwrap())) / megabyte.len() as f64,
            sha256_block: time(&mut || sha2::compress256(black_box(&mut [0; 8]), &blocks))
                / blocks.len() as f64,
            blake2b_block: time(&mut || blake2b_simd::many::hash_many(hashes.clone().iter_mut()))
                / (hashes.len() * megabyte.len() / 128) as f64,
            randomx_cache: time(&mut || drop(new_cache())),
            randomx_hash: time(&mut || drop(machine.hash_batch(Version::V1, &inputs))),
        }
    }

    pub fn seconds(&self, program: &str, floor: Floor) -> f64 {
        let start = if program == "assay" { self.client_start } else { self.node_start };
        start
            + floor.bytes as f64 * self.byte
            + floor.sha256_blocks as f64 * self.sha256_block
            + floor.blake2b_blocks as f64 * self.blake2b_block
            + floor.randomx_caches as f64 * self.randomx_cache
            + floor.randomx_hashes as f64 * self.randomx_hash
    }
}
