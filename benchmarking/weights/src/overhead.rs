//! What a block and an extrinsic cost before any call does, for a runtime with no benchmarks of that.
//!
//! It executes an empty block, and blocks of empty remarks under each signature scheme.

use crate::{
    Result,
    benchmark::{Benchmark, Point},
    calibration::{OVERHEAD, Run},
    chain::{Author, AuthoredBlock, BlockState, Header, Interface, fund},
    count::{Counter, fingerprints},
    executor::{Clock, Executor},
};
use assay_reference::{Blob, Kind, Profile, thread_time};
use codec::{Decode, Encode};
use sp_core::{H256, Pair, ecdsa, ed25519, sr25519, storage::Storage};
use sp_runtime::{
    AccountId32, MultiSignature, MultiSigner, OpaqueExtrinsic,
    traits::{BlakeTwo256, Header as _, IdentifyAccount},
};
use sp_state_machine::InMemoryBackend;
use std::{collections::BTreeMap, time::Duration};
use subxt::{SubstrateConfig, transactions::dynamic};

const EMPTY: &str = "block";
const EXECUTE: &str = "Core_execute_block";
const MOST_EXTRINSICS: u32 = 200;
const EXTRINSIC_COUNTS: [u32; 3] = [0, MOST_EXTRINSICS / 2, MOST_EXTRINSICS];

/// The blocks of each benchmark, by its name and its arguments.
pub struct Overhead {
    state: InMemoryBackend<BlakeTwo256>,
    blocks: BTreeMap<String, BTreeMap<Vec<u32>, AuthoredBlock>>,
}

impl Overhead {
    pub fn new(runtime: &Blob, mut genesis: Storage) -> Result<Self> {
        let schemes = [
            ("sr25519", Signer::many::<sr25519::Pair>()),
            ("ed25519", Signer::many::<ed25519::Pair>()),
            ("ecdsa", Signer::many::<ecdsa::Pair>()),
        ];
        let signers = schemes.iter().flat_map(|(_, signers)| signers);
        fund(&mut genesis, signers.map(|signer| signer.account.clone()))?;
        let state = InMemoryBackend::from((genesis, runtime.version().state_version()));
        let header = Header::new(0, H256::zero(), *state.root(), H256::zero(), Default::default());
        let author = Author::new(runtime, &header, &state)?;

        let block_of = |signers: &[Signer]| -> Result<_> {
            let remarks = signers.iter().map(|signer| signer.remark(author.interface()));
            let block = author.fill(&header, &state, author.recording(), remarks)?;
            if block.transactions < signers.len() {
                return Err(format!("a block has no room for {} remarks", signers.len()).into());
            }
            Ok(block)
        };
        let mut blocks = BTreeMap::from([(EMPTY.into(), [(Vec::new(), block_of(&[])?)].into())]);
        for (scheme, signers) in &schemes {
            let of_scheme: &mut BTreeMap<_, _> = blocks.entry((*scheme).to_owned()).or_default();
            for count in EXTRINSIC_COUNTS {
                of_scheme.insert(vec![count], block_of(&signers[..count as usize])?);
            }
        }
        Ok(Self { state, blocks })
    }

    pub fn count(&self, counter: &Counter, profile: &Profile) -> Result<Run> {
        let mut benchmarks = Vec::new();
        for (name, blocks) in &self.blocks {
            let mut points = Vec::new();
            for (at, block) in blocks {
                let state = &mut BlockState::new(&self.state, block.recording);
                let counts = counter.count_call(state, EXECUTE, &block.block.encode())?;
                points.push(Point { at: at.clone(), counts, ..Point::default() });
            }
            let components = if name == EMPTY { Vec::new() } else { vec!["n".into()] };
            let mut benchmark = Benchmark::new(name, Kind::Wasm, components, points);
            benchmark.proof_size = benchmark.cover(|point| proof_size(&blocks[&point.at]));
            let counts = benchmark.points.iter().map(|point| &point.counts);
            benchmark.fingerprints = fingerprints(counts, profile);
            benchmarks.push(benchmark);
        }
        Ok(Run::new(OVERHEAD, benchmarks))
    }

    /// The CPU time to execute the block of the benchmark `name`, where its component is `at`.
    pub fn time(&self, executor: &Executor, name: &str, at: &[u32]) -> Result<Duration> {
        let block = &self.blocks[name][at];
        let encoded = block.block.encode();
        let state = &mut BlockState::new(&self.state, block.recording);
        let started = thread_time();
        executor.call_in_block(state, Clock::Thread, EXECUTE, &encoded)?;
        Ok(thread_time() - started)
    }
}

/// FRAME charges each extrinsic's own bytes by its length, so they are left out.
fn proof_size(block: &AuthoredBlock) -> u64 {
    let extrinsics = block.block.extrinsics.encoded_size() as u64;
    block.candidate.as_ref().map_or(0, |candidate| candidate.pov_len() - extrinsics)
}

type Sign = Box<dyn Fn(&[u8]) -> MultiSignature>;

/// Each extrinsic has a signer of its own, whose account the storage root must then hash.
struct Signer {
    account: AccountId32,
    sign: Sign,
}

impl Signer {
    fn many<Key>() -> Vec<Self>
    where
        Key: Pair<Seed = [u8; 32], Public: Into<MultiSigner>, Signature: Into<MultiSignature>>
            + 'static,
    {
        let signer = |number: u32| {
            let key = Key::from_seed(&sp_io::hashing::blake2_256(&number.encode()));
            let account = key.public().into().into_account();
            Self { account, sign: Box::new(move |message| key.sign(message).into()) }
        };
        (0..MOST_EXTRINSICS).map(signer).collect()
    }

    fn remark(&self, interface: &Interface) -> Result<OpaqueExtrinsic> {
        interface.sign(&dynamic("System", "remark", (Vec::<u8>::new(),)), self, 0)
    }
}

impl subxt::transactions::Signer<SubstrateConfig> for Signer {
    fn account_id(&self) -> subxt::utils::AccountId32 {
        <[u8; 32]>::from(self.account.clone()).into()
    }

    fn sign(&self, payload: &[u8]) -> subxt::utils::MultiSignature {
        let signature = (self.sign)(payload).encode();
        Decode::decode(&mut &signature[..]).expect("both types have these three schemes")
    }
}
