//! Fills a block on top of genesis, and imports it as a node that got it from a peer would.

use super::case::Transaction;
use crate::benchmark::extrinsics::inherents_at;
use crate::service::{Base, HostFunctions};
use assay_runtime::{OpaqueBlock, RuntimeEvent, config::SLOT_MILLISECONDS, sign};
use codec::{Decode, Encode};
use frame_support::storage::storage_prefix;
use frame_system::{ConsumedWeight, EventRecord, Phase};
use sc_block_builder::BlockBuilderBuilder;
use sc_cli::Result;
use sc_client_api::{Backend, StorageProvider, TrieCacheContext};
use sc_consensus::{BlockImport, BlockImportParams, ForkChoiceStrategy, ImportResult, StateAction};
use sc_executor::{DEFAULT_HEAP_ALLOC_STRATEGY, WasmExecutor, with_externalities_safe};
use sc_service::{Configuration, DatabaseSource, PruningMode, TaskManager};
use sp_blockchain::{ApplyExtrinsicFailed, HeaderBackend};
use sp_consensus::BlockOrigin;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::{
    H256,
    storage::{StorageKey, well_known_keys::CODE},
    traits::{ReadRuntimeVersionExt, RuntimeCode, WrappedRuntimeCode},
};
use sp_runtime::{Digest, DigestItem, DispatchError};
use sp_state_machine::{Ext, OverlayedChanges};
use std::{collections::HashMap, time::Instant};

/// A block, and how each of its signed calls should end.
pub struct FullBlock {
    block: OpaqueBlock,
    refusals: Vec<Option<DispatchError>>,
}

impl FullBlock {
    pub fn calls(&self) -> usize {
        self.refusals.len()
    }
}

/// A client on a ParityDb of its own, whose best block stays genesis.
pub struct Database {
    base: Base,
    /// The client's own does not tell how much heap a call took.
    executor: WasmExecutor<HostFunctions>,
    imports: u32,
    last_import: H256,
    _tasks: TaskManager,
}

impl Database {
    pub fn open(config: &mut Configuration, name: &str) -> Result<Self> {
        config.database = DatabaseSource::ParityDb { path: config.data_path.join(name) };
        // A pruning node puts off writing a block's state until it is final. This one writes it at once.
        config.state_pruning = Some(PruningMode::ArchiveAll);
        let (base, tasks) = Base::open(config)?;
        let executor = sc_service::new_wasm_executor(&config.executor);
        Ok(Self { base, executor, imports: 0, last_import: H256::zero(), _tasks: tasks })
    }

    pub fn genesis(&self) -> H256 {
        self.base.client.info().genesis_hash
    }

    /// Takes `transactions` until the block has no room for the next.
    pub fn fill(&self, transactions: impl Iterator<Item = Transaction>) -> Result<FullBlock> {
        let (genesis, inherents) = (self.genesis(), inherents_at(SLOT_MILLISECONDS)?);
        let mut builder = BlockBuilderBuilder::new(&*self.base.client)
            .on_parent_block(genesis)
            .with_parent_block_number(0)
            .with_inherent_digests(Digest {
                logs: vec![DigestItem::PreRuntime(AURA_ENGINE_ID, 1_u64.encode())],
            })
            .build()?;
        builder
            .create_inherents(inherents)?
            .into_iter()
            .try_for_each(|inherent| builder.push(inherent))?;

        let (mut signers, mut refusals) = (HashMap::new(), Vec::new());
        for Transaction { signer, call, refusal } in transactions {
            let (pair, nonce) = signers.entry(signer).or_insert_with(|| (signer.pair(), 0));
            match builder.push(sign(genesis, pair, *nonce, call).into()) {
                Err(sp_blockchain::Error::ApplyExtrinsicFailed(
                    ApplyExtrinsicFailed::Validity(error),
                )) if error.exhausted_resources() && !refusals.is_empty() => break,
                pushed => pushed?,
            }
            *nonce += 1;
            refusals.push(refusal);
        }
        Ok(FullBlock { block: builder.build()?.block, refusals })
    }

    /// Executes and stores a copy of the block that the database has not seen, and gives the seconds.
    pub fn import(&mut self, FullBlock { block, .. }: &FullBlock) -> Result<f64> {
        let mut params =
            BlockImportParams::new(BlockOrigin::NetworkBroadcast, block.header.clone());
        // The runtime never sees a seal, but it gives the block a hash of its own.
        self.imports += 1;
        params.post_digests.push(DigestItem::Seal(AURA_ENGINE_ID, self.imports.encode()));
        self.last_import = params.post_hash();
        params.body = Some(block.extrinsics.clone());
        params.state_action = StateAction::Execute;
        params.fork_choice = Some(ForkChoiceStrategy::Custom(false));

        let started = Instant::now();
        match futures::executor::block_on(self.base.block_import.import_block(params)) {
            Ok(ImportResult::Imported(_)) => Ok(started.elapsed().as_secs_f64()),
            other => Err(format!("the block was not imported: {other:?}").into()),
        }
    }

    /// Executes the block with an importer's heap, and gives how many bytes of that it reached.
    pub fn heap_for(&self, FullBlock { block, .. }: &FullBlock) -> Result<u64> {
        let code = self.base.client.storage(self.genesis(), &StorageKey(CODE.into()))?;
        let code = WrappedRuntimeCode(code.ok_or("the chain has no runtime")?.0.into());
        let code = RuntimeCode { code_fetcher: &code, heap_pages: None, hash: Vec::new() };
        let state = self.base.backend.state_at(self.genesis(), TrieCacheContext::Trusted)?;
        let mut changes = OverlayedChanges::default();
        let mut extensions = sp_externalities::Extensions::new();
        extensions.register(ReadRuntimeVersionExt::new(self.executor.clone()));

        let block = block.encode();
        let executed = self.executor.with_instance(
            &code,
            &mut Ext::new(&mut changes, &state, Some(&mut extensions)),
            DEFAULT_HEAP_ALLOC_STRATEGY.double(),
            |_, mut instance, _, mut state| {
                with_externalities_safe(&mut **state, move || {
                    let (result, heap) =
                        instance.call_with_allocation_stats("Core_execute_block", &block);
                    result.map(|_| heap)
                })
            },
        );
        let heap = executed.map_err(|error| error.to_string())?;
        Ok(heap.ok_or("the executor kept no count of its heap")?.address_space_used.into())
    }

    /// Checks that each call of the last import ended as it should, and gives the block's weight in seconds.
    ///
    /// A case that fails early by mistake would take no time, and pass.
    pub fn check_outcomes(&self, block: &FullBlock) -> Result<f64> {
        let mut refusals = vec![None; block.block.extrinsics.len()];
        for record in self.read::<Vec<EventRecord<RuntimeEvent, H256>>>("Events")? {
            if let Phase::ApplyExtrinsic(index) = record.phase
                && let Some(error) = refusal_in(record.event)
            {
                refusals[index as usize] = Some(error);
            }
        }
        let signed = &refusals[refusals.len() - block.calls()..];
        if let Some((found, expected)) =
            signed.iter().zip(&block.refusals).find(|(found, expected)| found != expected)
        {
            return Err(
                format!("a call was refused with {found:?}, and not with {expected:?}").into()
            );
        }
        Ok(self.read::<ConsumedWeight>("BlockWeight")?.total().ref_time() as f64 / 1e12)
    }

    fn read<T: Decode>(&self, item: &str) -> Result<T> {
        let key = StorageKey(storage_prefix(b"System", item.as_bytes()).into());
        let value =
            self.base.client.storage(self.last_import, &key)?.ok_or("the block left no record")?;
        Ok(T::decode(&mut &value.0[..])?)
    }
}

/// The error that `event` reports, of a call or of one that it wrapped.
fn refusal_in(event: RuntimeEvent) -> Option<DispatchError> {
    use {
        frame_system::Event as System, pallet_sudo::Event as Sudo, pallet_utility::Event as Utility,
    };
    match event {
        RuntimeEvent::System(System::ExtrinsicFailed { dispatch_error: error, .. })
        | RuntimeEvent::Utility(
            Utility::BatchInterrupted { error, .. } | Utility::ItemFailed { error },
        ) => Some(error),
        RuntimeEvent::Sudo(
            Sudo::Sudid { sudo_result: result } | Sudo::SudoAsDone { sudo_result: result },
        )
        | RuntimeEvent::Utility(Utility::DispatchedAs { result }) => result.err(),
        _ => None,
    }
}
