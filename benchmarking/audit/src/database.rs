//! Makes blocks on a node's state, and imports them as a node that got them from a peer would.

use crate::{
    Result,
    load::{Load, Signed},
};
use assay_reference::{Blob, HostFunctions};
use assay_weights::{
    Counter, Counts,
    chain::{Author, AuthoredBlock, Block, BlockState, Header, Recording},
};
use codec::Encode;
use sc_client_api::{Backend, StorageProvider, TrieCacheContext};
use sc_consensus::{BlockImport, BlockImportParams, ForkChoiceStrategy, ImportResult, StateAction};
use sc_executor::{DEFAULT_HEAP_ALLOC_STRATEGY, WasmExecutor, with_externalities_safe};
use sp_blockchain::HeaderBackend;
use sp_consensus::BlockOrigin;
use sp_consensus_aura::AURA_ENGINE_ID;
use sp_core::{
    H256,
    storage::{StorageKey, well_known_keys::CODE},
    traits::{ReadRuntimeVersionExt, RuntimeCode, WrappedRuntimeCode},
};
use sp_runtime::DigestItem;
use sp_state_machine::Ext;
use std::{sync::Arc, time::Instant};

/// An executor like a node's. It tells how much heap a call took, which the client's own does not.
pub type Executor = WasmExecutor<HostFunctions>;

/// The parts of a node that an audit needs. Its database must keep the state of every block.
pub trait Node {
    /// Its database.
    type Backend: Backend<Block>;
    /// Its client.
    type Client: HeaderBackend<Block> + StorageProvider<Block, Self::Backend>;

    /// Its database.
    fn backend(&self) -> &Arc<Self::Backend>;
    /// Its client.
    fn client(&self) -> &Arc<Self::Client>;
    /// What it hands the blocks of its peers to.
    fn block_import(&self) -> &impl BlockImport<Block>;
    /// An executor with its settings.
    fn executor(&self) -> &Executor;
}

/// A node whose best block stays genesis.
pub struct Database<N> {
    node: N,
    pub genesis: Header,
    imports: u32,
}

impl<N: Node> Database<N> {
    pub fn new(node: N) -> Result<Self> {
        let genesis = node.client().header(node.client().info().genesis_hash)?;
        Ok(Self { genesis: genesis.ok_or("the node has no block 0")?, node, imports: 0 })
    }

    pub fn author(&self, runtime: &Blob) -> Result<Author> {
        Author::new(runtime, &self.genesis, &self.state(self.genesis.hash())?)
    }

    fn state(&self, block: H256) -> Result<<N::Backend as Backend<Block>>::State> {
        Ok(self.node.backend().state_at(block, TrieCacheContext::Trusted)?)
    }

    /// Makes and stores as many blocks as the transactions that open `load` need. Returns them in order.
    pub fn open(&self, author: &Author, load: &Load<'_>) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        let mut waiting = load.opening.as_slice();
        while !waiting.is_empty() {
            let transactions = waiting.iter().cloned().map(Ok);
            let made = self.fill(author, self.last_of(&blocks), author.recording(), transactions);
            let made = made.map_err(|cause| format!("among the first calls, {cause}"))?;
            waiting = &waiting[made.transactions..];
            self.store(&made.block)?;
            blocks.push(made.block);
        }
        Ok(blocks)
    }

    /// The header that a chain of `blocks` from genesis ends with.
    pub fn last_of<'a>(&'a self, blocks: &'a [Block]) -> &'a Header {
        blocks.last().map_or(&self.genesis, |block| &block.header)
    }

    /// Takes `transactions` until a block is full, and checks that each ended as it should.
    ///
    /// A case that fails early by mistake would take no time, and pass.
    pub fn fill(
        &self,
        author: &Author,
        parent: &Header,
        recording: Recording,
        transactions: impl Iterator<Item = Result<Signed>>,
    ) -> Result<AuthoredBlock> {
        let mut expected = Vec::new();
        let extrinsics = transactions.map(|transaction| {
            let Signed { extrinsic, refusal } = transaction?;
            expected.push(refusal);
            Ok(extrinsic)
        });
        let made = author.fill(parent, &self.state(parent.hash())?, recording, extrinsics)?;

        let refusals = author.interface().refusals_in(made.events.clone())?;
        let inherents = made.block.extrinsics.len() - made.transactions;
        for (number, expected) in expected[..made.transactions].iter().enumerate() {
            let [found, expected] = [refusals.get(&(inherents + number)), expected.as_ref()]
                .map(|error| error.map_or("success", String::as_str));
            if found != expected {
                return Err(format!(
                    "transaction {number} ended with {found}, and not with {expected}"
                )
                .into());
            }
        }
        Ok(made)
    }

    /// Executes and stores a block that others are to follow.
    pub fn store(&self, block: &Block) -> Result<()> {
        self.import_with(block, None).map(drop)
    }

    /// Executes and stores a copy of the block that the database has not seen, and returns the seconds.
    pub fn import(&mut self, block: &Block) -> Result<f64> {
        // The runtime never sees a seal, but it gives the block a hash of its own.
        self.imports += 1;
        self.import_with(block, Some(DigestItem::Seal(AURA_ENGINE_ID, self.imports.encode())))
    }

    fn import_with(&self, block: &Block, seal: Option<DigestItem>) -> Result<f64> {
        let mut params =
            BlockImportParams::new(BlockOrigin::NetworkBroadcast, block.header.clone());
        params.post_digests.extend(seal);
        params.body = Some(block.extrinsics.clone());
        params.state_action = StateAction::Execute;
        params.fork_choice = Some(ForkChoiceStrategy::Custom(false));

        let started = Instant::now();
        match futures::executor::block_on(self.node.block_import().import_block(params)) {
            Ok(ImportResult::Imported(_)) => Ok(started.elapsed().as_secs_f64()),
            other => Err(format!("the block was not imported: {other:?}").into()),
        }
    }

    /// What executing the block does.
    pub fn count(&self, counter: &Counter, made: &AuthoredBlock) -> Result<Counts> {
        let parent = self.state(made.block.header.parent_hash)?;
        let state = &mut BlockState::new(&parent, made.recording);
        counter.count_call(state, "Core_execute_block", &made.block.encode())
    }

    /// How many bytes of an importer's heap the block reaches.
    pub fn heap_for(&self, made: &AuthoredBlock) -> Result<u64> {
        let code = self.node.client().storage(self.genesis.hash(), &StorageKey(CODE.into()))?;
        let code = WrappedRuntimeCode(code.ok_or("the chain has no runtime")?.0.into());
        let code = RuntimeCode { code_fetcher: &code, heap_pages: None, hash: Vec::new() };
        let parent = self.state(made.block.header.parent_hash)?;
        let mut state = BlockState::new(&parent, made.recording);
        let mut extensions = state.extensions();
        extensions.register(ReadRuntimeVersionExt::new(self.node.executor().clone()));

        let block = made.block.encode();
        let heap = self.node.executor().with_instance(
            &code,
            &mut Ext::new(&mut state.changes, &state.backend, Some(&mut extensions)),
            DEFAULT_HEAP_ALLOC_STRATEGY.double(),
            |_, mut instance, _, mut state| {
                with_externalities_safe(&mut **state, move || {
                    let (reply, heap) =
                        instance.call_with_allocation_stats("Core_execute_block", &block);
                    reply.map(|_| heap)
                })
            },
        )?;
        Ok(heap.ok_or("the executor kept no count of its heap")?.address_space_used.into())
    }
}
