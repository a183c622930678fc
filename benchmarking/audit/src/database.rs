//! Fills a block on top of genesis, and imports it as a node that got it from a peer would.

use crate::{case::Transaction, error::Result};
use assay_runtime::{OpaqueBlock, RuntimeEvent, config::SLOT_MILLISECONDS, sign};
use codec::{Decode, Encode};
use frame_support::storage::storage_prefix;
use frame_system::{ConsumedWeight, EventRecord, Phase};
use sc_block_builder::{BlockBuilderApi, BlockBuilderBuilder};
use sc_client_api::{Backend as _, StorageProvider, TrieCacheContext};
use sc_consensus::{BlockImport, BlockImportParams, ForkChoiceStrategy, ImportResult, StateAction};
use sc_executor::{DEFAULT_HEAP_ALLOC_STRATEGY, WasmExecutor, with_externalities_safe};
use sp_api::{ApiExt, CallApiAt, ProvideRuntimeApi};
use sp_blockchain::{ApplyExtrinsicFailed, HeaderBackend};
use sp_consensus::BlockOrigin;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::{
    H256,
    storage::{StorageKey, well_known_keys::CODE},
    traits::{ReadRuntimeVersionExt, RuntimeCode, WrappedRuntimeCode},
};
use sp_inherents::InherentData;
use sp_runtime::{Digest, DigestItem, DispatchError};
use sp_state_machine::{Ext, OverlayedChanges};
use std::{collections::HashMap, sync::Arc, time::Instant};

/// An executor like a node's. It tells how much heap a call took, which the client's own does not.
pub type Executor = WasmExecutor<(sp_io::SubstrateHostFunctions, assay_host::HostFunctions)>;

/// The parts of a node that an audit needs. Its database must keep the state of every block.
pub trait Node {
    /// Its database.
    type Backend: sc_client_api::Backend<OpaqueBlock>;
    /// The runtime's APIs.
    type Api: BlockBuilderApi<OpaqueBlock> + ApiExt<OpaqueBlock>;
    /// Its client.
    type Client: ProvideRuntimeApi<OpaqueBlock, Api = Self::Api>
        + CallApiAt<OpaqueBlock>
        + HeaderBackend<OpaqueBlock>
        + StorageProvider<OpaqueBlock, Self::Backend>;

    /// Its database.
    fn backend(&self) -> &Arc<Self::Backend>;
    /// Its client.
    fn client(&self) -> &Arc<Self::Client>;
    /// What it hands the blocks of its peers to.
    fn block_import(&self) -> &impl BlockImport<OpaqueBlock>;
    /// An executor with its settings.
    fn executor(&self) -> &Executor;
}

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

/// A node whose best block stays genesis.
pub struct Database<N> {
    node: N,
    imports: u32,
    last_import: H256,
}

impl<N: Node> Database<N> {
    pub fn new(node: N) -> Self {
        Self { node, imports: 0, last_import: H256::zero() }
    }

    pub fn genesis(&self) -> H256 {
        self.node.client().info().genesis_hash
    }

    /// Takes `transactions` until the block has no room for the next.
    pub fn fill(&self, transactions: impl Iterator<Item = Transaction>) -> Result<FullBlock> {
        let genesis = self.genesis();
        let mut inherents = InherentData::new();
        inherents.put_data(sp_timestamp::INHERENT_IDENTIFIER, &SLOT_MILLISECONDS)?;
        let mut builder = BlockBuilderBuilder::new(&**self.node.client())
            .on_parent_block(genesis)
            .with_parent_block_number(0)
            .with_inherent_digests(Digest {
                logs: vec![DigestItem::PreRuntime(AURA_ENGINE_ID, 1_u64.encode())],
            })
            .build()?;
        for inherent in builder.create_inherents(inherents)? {
            builder.push(inherent)?;
        }

        let mut signers = HashMap::new();
        let mut refusals = Vec::new();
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
        match futures::executor::block_on(self.node.block_import().import_block(params)) {
            Ok(ImportResult::Imported(_)) => Ok(started.elapsed().as_secs_f64()),
            other => Err(format!("the block was not imported: {other:?}").into()),
        }
    }

    /// Executes the block with an importer's heap, and gives how many bytes of that it reached.
    pub fn heap_for(&self, FullBlock { block, .. }: &FullBlock) -> Result<u64> {
        let code = self.node.client().storage(self.genesis(), &StorageKey(CODE.into()))?;
        let code = WrappedRuntimeCode(code.ok_or("the chain has no runtime")?.0.into());
        let code = RuntimeCode { code_fetcher: &code, heap_pages: None, hash: Vec::new() };
        let state = self.node.backend().state_at(self.genesis(), TrieCacheContext::Trusted)?;
        let mut changes = OverlayedChanges::default();
        let mut extensions = sp_externalities::Extensions::new();
        extensions.register(ReadRuntimeVersionExt::new(self.node.executor().clone()));

        let block = block.encode();
        let executed = self.node.executor().with_instance(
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
        Ok(executed?.ok_or("the executor kept no count of its heap")?.address_space_used.into())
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
        let value = self
            .node
            .client()
            .storage(self.last_import, &key)?
            .ok_or("the block left no record")?;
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
