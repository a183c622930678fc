//! Fills a block on top of genesis, and imports it as a node that got it from a peer would.

use crate::{
    Result,
    interface::Interface,
    load::{Load, Signed},
};
use assay_reference::Blob;
use assay_runtime::{OpaqueBlock, config::SLOT_MILLISECONDS};
use assay_weights::{Counter, Counts};
use codec::{Decode, Encode};
use frame_support::storage::storage_prefix;
use frame_system::ConsumedWeight;
use sc_block_builder::{BlockBuilderApi, BlockBuilderBuilder};
use sc_client_api::{Backend as _, StorageProvider, TrieCacheContext};
use sc_consensus::{BlockImport, BlockImportParams, ForkChoiceStrategy, ImportResult, StateAction};
use sc_executor::{
    DEFAULT_HEAP_ALLOC_STRATEGY, RuntimeVersion, WasmExecutor, with_externalities_safe,
};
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
use sp_runtime::{Digest, DigestItem};
use sp_state_machine::{Ext, OverlayedChanges};
use std::{sync::Arc, time::Instant};

const METADATA_VERSION: u32 = 15;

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
    refusals: Vec<Option<String>>,
}

impl FullBlock {
    pub fn calls(&self) -> usize {
        self.refusals.len()
    }
}

/// A node whose best block stays genesis.
pub struct Database<N> {
    node: N,
    /// A runtime without Aura is taken to have Assay's.
    pub slot_milliseconds: u64,
    imports: u32,
    last_import: H256,
}

impl<N: Node> Database<N> {
    pub fn new(node: N, runtime: &Blob) -> Result<Self> {
        let mut database = Self {
            node,
            slot_milliseconds: SLOT_MILLISECONDS,
            imports: 0,
            last_import: H256::zero(),
        };
        if runtime.has_api("AuraApi") {
            let (reply, _) = database.execute("AuraApi_slot_duration", &[])?;
            database.slot_milliseconds = u64::decode(&mut &reply[..])?;
        }
        Ok(database)
    }

    pub fn genesis(&self) -> H256 {
        self.node.client().info().genesis_hash
    }

    /// What the runtime's metadata says.
    pub fn interface(&self, version: &RuntimeVersion) -> Result<Interface> {
        let (reply, _) =
            self.execute("Metadata_metadata_at_version", &METADATA_VERSION.encode())?;
        let metadata = Option::<Vec<u8>>::decode(&mut &reply[..])?;
        let metadata =
            metadata.ok_or(format!("the runtime has no metadata of version {METADATA_VERSION}"))?;
        Interface::new(&metadata, version, self.genesis())
    }

    /// A block with up to `most_calls` of `load`, after those that open it.
    pub fn fill_with(&self, load: &Load<'_>, most_calls: usize) -> Result<FullBlock> {
        let block =
            self.fill((load.transactions)(0).take(most_calls.saturating_add(load.opening)))?;
        if block.calls() <= load.opening {
            return Err("the block has no room for the call".into());
        }
        Ok(block)
    }

    /// Takes `transactions` until the block of the first slot has no room for the next.
    pub fn fill(&self, transactions: impl Iterator<Item = Result<Signed>>) -> Result<FullBlock> {
        let mut inherents = InherentData::new();
        inherents.put_data(sp_timestamp::INHERENT_IDENTIFIER, &self.slot_milliseconds)?;
        let mut builder = BlockBuilderBuilder::new(&**self.node.client())
            .on_parent_block(self.genesis())
            .with_parent_block_number(0)
            .with_inherent_digests(Digest {
                logs: vec![DigestItem::PreRuntime(AURA_ENGINE_ID, 1_u64.encode())],
            })
            .build()?;
        for inherent in builder.create_inherents(inherents)? {
            builder.push(inherent)?;
        }

        let mut refusals = Vec::new();
        for transaction in transactions {
            let Signed { extrinsic, refusal } = transaction?;
            match builder.push(extrinsic) {
                Err(sp_blockchain::Error::ApplyExtrinsicFailed(
                    ApplyExtrinsicFailed::Validity(error),
                )) => {
                    if error.exhausted_resources() && !refusals.is_empty() {
                        break;
                    }
                    return Err(
                        format!("transaction {} is invalid: {error}", refusals.len()).into()
                    );
                }
                pushed => pushed?,
            }
            refusals.push(refusal);
        }
        Ok(FullBlock { block: builder.build()?.block, refusals })
    }

    /// Executes and stores a copy of the block that the database has not seen, and returns the seconds.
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

    /// How many bytes of an importer's heap the block reaches.
    pub fn heap_for(&self, FullBlock { block, .. }: &FullBlock) -> Result<u64> {
        let (_, heap) = self.execute("Core_execute_block", &block.encode())?;
        Ok(heap)
    }

    /// What executing the block does.
    pub fn count(&self, counter: &Counter, FullBlock { block, .. }: &FullBlock) -> Result<Counts> {
        let state = self.node.backend().state_at(self.genesis(), TrieCacheContext::Trusted)?;
        counter.count_call(&state, "Core_execute_block", &block.encode())
    }

    /// Calls the runtime at genesis, with an importer's heap. Returns its reply, and the heap that it reached.
    fn execute(&self, method: &str, arguments: &[u8]) -> Result<(Vec<u8>, u64)> {
        let code = self.node.client().storage(self.genesis(), &StorageKey(CODE.into()))?;
        let code = WrappedRuntimeCode(code.ok_or("the chain has no runtime")?.0.into());
        let code = RuntimeCode { code_fetcher: &code, heap_pages: None, hash: Vec::new() };
        let state = self.node.backend().state_at(self.genesis(), TrieCacheContext::Trusted)?;
        let mut changes = OverlayedChanges::default();
        let mut extensions = sp_externalities::Extensions::new();
        extensions.register(ReadRuntimeVersionExt::new(self.node.executor().clone()));

        let (reply, heap) = self.node.executor().with_instance(
            &code,
            &mut Ext::new(&mut changes, &state, Some(&mut extensions)),
            DEFAULT_HEAP_ALLOC_STRATEGY.double(),
            |_, mut instance, _, mut state| {
                with_externalities_safe(&mut **state, move || {
                    let (reply, heap) = instance.call_with_allocation_stats(method, arguments);
                    reply.map(|reply| (reply, heap))
                })
            },
        )?;
        let heap = heap.ok_or("the executor kept no count of its heap")?;
        Ok((reply, heap.address_space_used.into()))
    }

    /// Checks that each call of the last import ended as it should.
    ///
    /// A case that fails early by mistake would take no time, and pass.
    pub fn check_outcomes(&self, block: &FullBlock, interface: &Interface) -> Result<()> {
        let refusals = interface.refusals_in(self.system_item("Events")?)?;
        let inherents = block.block.extrinsics.len() - block.calls();
        for (number, expected) in block.refusals.iter().enumerate() {
            let [found, expected] = [refusals.get(&(inherents + number)), expected.as_ref()]
                .map(|error| error.map_or("success", String::as_str));
            if found != expected {
                return Err(format!(
                    "transaction {number} ended with {found}, and not with {expected}"
                )
                .into());
            }
        }
        Ok(())
    }

    /// The weight that the last import was charged, in picoseconds.
    pub fn weight(&self) -> Result<u64> {
        let weight = ConsumedWeight::decode(&mut &self.system_item("BlockWeight")?[..])?;
        Ok(weight.total().ref_time())
    }

    fn system_item(&self, item: &str) -> Result<Vec<u8>> {
        let key = StorageKey(storage_prefix(b"System", item.as_bytes()).into());
        let value = self.node.client().storage(self.last_import, &key)?;
        Ok(value.ok_or(format!("the block left no System.{item}"))?.0)
    }
}
