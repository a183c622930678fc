//! A runtime's blob, run with the heaps that a node gives it but without a node.

#![allow(dead_code, reason = "each test program takes what it needs")]

use crate::calls::{fees, sign};
use assay_runtime::{
    Block, Header, RuntimeCall, RuntimeEvent, UncheckedExtrinsic, config::SLOT_MILLISECONDS,
};
use codec::{Decode, Encode};
use frame_support::storage::storage_prefix;
use frame_system::EventRecord;
use sc_executor::{
    DEFAULT_HEAP_ALLOC_STRATEGY, HeapAllocStrategy, WasmExecutor, with_externalities_safe,
};
use serde_json::Value;
use sp_core::{
    H256,
    traits::{Externalities, ReadRuntimeVersionExt, RuntimeCode, WrappedRuntimeCode},
};
use sp_io::TestExternalities;
use sp_keyring::Sr25519Keyring;
use sp_runtime::{
    ApplyExtrinsicResult, Digest, DigestItem,
    traits::Header as _,
    transaction_validity::{TransactionSource, TransactionValidity},
};
use sp_version::RuntimeVersion;
use std::{collections::HashMap, fs, sync::LazyLock};

type Executor = WasmExecutor<(sp_io::SubstrateHostFunctions, assay_host::HostFunctions)>;

/// Shared, so that each blob is compiled once. The one with benchmarks imports functions for them.
static EXECUTOR: LazyLock<Executor> = LazyLock::new(assay_reference::code_cache::executor);

const GENESIS: H256 = H256([7; 32]);

pub struct Chain {
    code: Vec<u8>,
    code_hash: [u8; 32],
    pub state: TestExternalities,
    pub spec_version: u32,
    number: u32,
    head: H256,
    nonces: HashMap<Sr25519Keyring, u32>,
}

/// A block that its author made and a second node imported.
pub struct Imported {
    pub header: Header,
    /// Of the transactions that were offered, how many are in the block.
    pub included: usize,
    pub events: Vec<RuntimeEvent>,
    pub heap_bytes: u32,
}

impl Chain {
    pub fn today() -> Self {
        Self::from_preset(assay_runtime::WASM_BINARY.unwrap(), "development")
    }

    pub fn released() -> Self {
        Self::from_preset(
            &fs::read(assay_testing::released("adf9aef/runtime.wasm")).unwrap(),
            "development",
        )
    }

    pub fn from_preset(code: &[u8], preset: &str) -> Self {
        let mut chain = Self::with_state(code, Vec::new());
        let [mut genesis, patch] = [None, Some(preset)].map(|name| {
            let json: Option<Vec<u8>> = chain.call("GenesisBuilder_get_preset", name).unwrap();
            serde_json::from_slice::<Value>(&json.unwrap()).unwrap()
        });
        for (pallet, fields) in patch.as_object().unwrap() {
            genesis[pallet].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        }
        let built: Result<(), String> =
            chain.call("GenesisBuilder_build_state", genesis.to_string()).unwrap();
        built.unwrap();
        chain.state.commit_all().unwrap();
        chain
    }

    pub fn with_state(code: &[u8], pairs: Vec<(Vec<u8>, Vec<u8>)>) -> Self {
        let mut state = TestExternalities::default();
        state.batch_insert(pairs);
        state.register_extension(ReadRuntimeVersionExt::new(EXECUTOR.clone()));
        let mut chain = Self {
            code: Vec::new(),
            code_hash: [0; 32],
            state,
            spec_version: 0,
            number: 0,
            head: GENESIS,
            nonces: HashMap::new(),
        };
        chain.upgrade_to(code);
        chain
    }

    /// Runs `code` from the next block on.
    pub fn upgrade_to(&mut self, code: &[u8]) {
        self.code = code.into();
        self.code_hash = sp_io::hashing::blake2_256(code);
        self.spec_version = self.call::<RuntimeVersion>("Core_version", ()).unwrap().spec_version;
    }

    /// Calls a runtime API in a fresh instance, as an author does.
    pub fn call<T: Decode>(&mut self, method: &str, arguments: impl Encode) -> Result<T, String> {
        let (result, _) = self.run(DEFAULT_HEAP_ALLOC_STRATEGY, method, arguments.encode())?;
        Ok(T::decode(&mut &result[..]).unwrap())
    }

    pub fn read<T: Decode>(&mut self, pallet: &str, item: &str) -> Option<T> {
        let value =
            self.state.ext().storage(&storage_prefix(pallet.as_bytes(), item.as_bytes()))?;
        Some(T::decode(&mut &value[..]).unwrap())
    }

    /// The next transaction of `who`.
    pub fn sign(
        &self,
        who: Sr25519Keyring,
        call: RuntimeCall,
        metadata_hash: Option<[u8; 32]>,
    ) -> UncheckedExtrinsic {
        let nonce = self.nonces.get(&who).copied().unwrap_or(0);
        sign(GENESIS, self.spec_version, who, nonce, call, metadata_hash)
    }

    /// What the pool would say.
    pub fn validate(&mut self, transaction: UncheckedExtrinsic) -> TransactionValidity {
        let arguments = (TransactionSource::External, transaction, self.head);
        self.state.ext().storage_start_transaction();
        let verdict = self.call("TaggedTransactionQueue_validate_transaction", arguments);
        self.state.ext().storage_rollback_transaction().unwrap();
        verdict.unwrap()
    }

    /// How many of `calls` an author can put in a block unsigned, past the pool.
    pub fn bare_calls_taken(&mut self, calls: Vec<RuntimeCall>) -> usize {
        self.state.ext().storage_start_transaction();
        self.start_block();
        let extrinsics = calls.into_iter().map(UncheckedExtrinsic::new_bare);
        let taken = extrinsics.filter(|extrinsic| self.apply(extrinsic)).count();
        self.state.ext().storage_rollback_transaction().unwrap();
        taken
    }

    /// Has an author take what it can of `calls`, and a second node import the block.
    pub fn try_block(
        &mut self,
        who: Sr25519Keyring,
        calls: impl IntoIterator<Item = RuntimeCall>,
    ) -> Result<Imported, String> {
        self.state.ext().storage_start_transaction();
        let block = self.author(who, calls);
        self.state.ext().storage_rollback_transaction().unwrap();

        let importer_heap = DEFAULT_HEAP_ALLOC_STRATEGY.double();
        let (_, heap_bytes) = self.run(importer_heap, "Core_execute_block", block.encode())?;
        self.state.commit_all().unwrap();
        self.number += 1;
        self.head = block.header.hash();
        let records: Vec<EventRecord<RuntimeEvent, H256>> = self.read("System", "Events").unwrap();
        let events = records.into_iter().map(|record| record.event).collect();
        Ok(Imported {
            header: block.header,
            included: block.extrinsics.len() - 1,
            events,
            heap_bytes,
        })
    }

    /// A block that must take all of `calls`.
    #[track_caller]
    pub fn block<const N: usize>(
        &mut self,
        who: Sr25519Keyring,
        calls: [RuntimeCall; N],
    ) -> Imported {
        let block = self.try_block(who, calls).unwrap();
        assert_eq!(block.included, N);
        block
    }

    /// The first `count` blocks on top of `genesis`, empty and sealed by `authors` in turn.
    pub fn sealed_blocks(
        mut self,
        genesis: H256,
        count: u32,
        authors: &[Sr25519Keyring],
    ) -> Vec<Block> {
        self.head = genesis;
        let next = |number| {
            let author = authors[number as usize % authors.len()];
            let mut block = self.author(author, []);
            let seal = author.sign(block.header.hash().as_ref());
            block.header.digest.push(DigestItem::Seal(*b"aura", seal.encode()));
            self.state.commit_all().unwrap();
            self.number = number;
            self.head = block.header.hash();
            block
        };
        (1..=count).map(next).collect()
    }

    /// Returns the inherent.
    fn start_block(&mut self) -> UncheckedExtrinsic {
        let slot = u64::from(self.number) + 1;
        let digest = Digest { logs: vec![DigestItem::PreRuntime(*b"aura", slot.encode())] };
        let header = Header::new(self.number + 1, H256::zero(), H256::zero(), self.head, digest);
        self.call::<()>("Core_initialize_block", header).unwrap();

        let time = pallet_timestamp::Call::set { now: slot * SLOT_MILLISECONDS };
        let inherent = UncheckedExtrinsic::new_bare(time.into());
        assert!(self.apply(&inherent));
        inherent
    }

    fn author(
        &mut self,
        who: Sr25519Keyring,
        calls: impl IntoIterator<Item = RuntimeCall>,
    ) -> Block {
        let mut extrinsics = vec![self.start_block()];
        for call in calls {
            let transaction = self.sign(who, call, None);
            if self.apply(&transaction) {
                *self.nonces.entry(who).or_default() += 1;
                extrinsics.push(transaction);
            }
        }
        Block { header: self.call("BlockBuilder_finalize_block", ()).unwrap(), extrinsics }
    }

    /// An author leaves out what is invalid or traps.
    fn apply(&mut self, extrinsic: &UncheckedExtrinsic) -> bool {
        self.state.ext().storage_start_transaction();
        let result = self.call::<ApplyExtrinsicResult>("BlockBuilder_apply_extrinsic", extrinsic);
        let is_included = matches!(result, Ok(Ok(_)));
        let mut state = self.state.ext();
        let ended = if is_included {
            state.storage_commit_transaction()
        } else {
            state.storage_rollback_transaction()
        };
        ended.unwrap();
        is_included
    }

    /// Returns the encoded result, and the bytes of heap that the call reached.
    fn run(
        &mut self,
        heap: HeapAllocStrategy,
        method: &str,
        arguments: Vec<u8>,
    ) -> Result<(Vec<u8>, u32), String> {
        let code = WrappedRuntimeCode(self.code.as_slice().into());
        let code =
            RuntimeCode { code_fetcher: &code, heap_pages: None, hash: self.code_hash.into() };
        let mut state = self.state.ext();
        let result =
            EXECUTOR.with_instance(&code, &mut state, heap, |_, mut instance, _, mut state| {
                with_externalities_safe(&mut **state, move || {
                    let (result, stats) = instance.call_with_allocation_stats(method, &arguments);
                    result.map(|result| (result, stats.unwrap().address_space_used))
                })
            });
        result.map_err(|error| error.to_string())
    }
}

impl Imported {
    /// The error of each transaction or sudo call that failed, and of each batch that was cut short.
    pub fn errors(&self) -> Vec<sp_runtime::DispatchError> {
        use {
            frame_system::Event as System, pallet_sudo::Event as Sudo,
            pallet_utility::Event as Utility,
        };
        let error = |event: &RuntimeEvent| match event {
            RuntimeEvent::System(System::ExtrinsicFailed { dispatch_error: error, .. })
            | RuntimeEvent::Sudo(Sudo::Sudid { sudo_result: Err(error) })
            | RuntimeEvent::Utility(Utility::BatchInterrupted { error, .. }) => Some(*error),
            _ => None,
        };
        self.events.iter().filter_map(error).collect()
    }

    /// All that its transactions paid.
    pub fn fees(&self) -> u128 {
        fees(self.events.clone())
    }
}
