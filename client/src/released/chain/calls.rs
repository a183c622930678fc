//! The chain's calls. Each is found in the metadata by name.

use crate::{Error, Result};
use assay_equihash::zcash::Network;
use assay_job::{JobId, RandomXShare, Scheme, Share, Terms};
use assay_randomx::{Key, monero::Seed};
pub use assay_sdk::Weight;
use assay_sdk::{
    TrieId,
    subxt::{
        Metadata,
        ext::{
            scale_encode::{self, EncodeAsFields, FieldIter},
            scale_type_resolver::TypeResolver,
        },
        tx::DynamicPayload,
    },
};
use assay_sum_trie::{Change, Claim, CompactProof, Format, Leaf, Path, Root};
use assay_work::Difficulty;
use codec::Encode;

/// A call, ready to be signed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pallet: &'static str,
    name: &'static str,
    arguments: Vec<u8>,
    needs_root: bool,
}

impl Call {
    /// Any call, given its arguments in the order and the types that the runtime declares.
    pub fn new(pallet: &'static str, name: &'static str, arguments: impl Encode) -> Self {
        Self { pallet, name, arguments: arguments.encode(), needs_root: false }
    }

    /// The same call, sent through sudo.
    fn as_root(&self) -> Self {
        Self { needs_root: true, ..self.clone() }
    }

    pub(super) fn payload(&self, metadata: &Metadata) -> Result<DynamicPayload<Encoded>> {
        let Self { pallet, name, arguments, needs_root } = self;
        let indices = metadata
            .pallet_by_name(pallet)
            .and_then(|found| Some([found.call_index(), found.call_variant_by_name(name)?.index]))
            .ok_or_else(|| {
                Error::local("NodeError", format!("the chain has no call {pallet}.{name}"))
            })?;
        Ok(if *needs_root {
            DynamicPayload::new("Sudo", "sudo", Encoded([&indices[..], arguments].concat()))
        } else {
            DynamicPayload::new(*pallet, *name, Encoded(arguments.clone()))
        })
    }
}

/// Arguments that the primitives' own types have encoded already.
pub(super) struct Encoded(Vec<u8>);

impl EncodeAsFields for Encoded {
    fn encode_as_fields_to<R: TypeResolver>(
        &self,
        _fields: &mut dyn FieldIter<'_, R::TypeId>,
        _types: &R,
        out: &mut Vec<u8>,
    ) -> std::result::Result<(), scale_encode::Error> {
        out.extend_from_slice(&self.0);
        Ok(())
    }
}

/// `Equihash.verify`.
pub fn verify_equihash(proof: &assay_equihash::Proof<'_>) -> Call {
    let assay_equihash::Proof { params, personalization, input, solution } = *proof;
    Call::new("Equihash", "verify", (params.n(), params.k(), personalization, input, solution))
}

/// `Equihash.verify_zcash_header`.
pub fn verify_zcash_header(network: Network, header: &[u8]) -> Call {
    Call::new("Equihash", "verify_zcash_header", (network, header))
}

/// `RandomX.verify`.
pub fn verify_randomx(proof: &assay_randomx::Proof<'_>) -> Call {
    Call::new(
        "RandomX",
        "verify",
        (proof.version, proof.key.bytes(), proof.input.bytes(), proof.difficulty),
    )
}

/// `RandomX.verify_monero_header`.
pub fn verify_monero_header(seed: &Seed, hashing_blob: &[u8], difficulty: Difficulty) -> Call {
    Call::new("RandomX", "verify_monero_header", (seed, hashing_blob, difficulty))
}

/// `RandomX.add_key`, through sudo.
pub fn add_key(key: Key<'_>) -> Call {
    Call::new("RandomX", "add_key", key.bytes()).as_root()
}

/// `RandomX.remove_key`, through sudo.
pub fn remove_key(key: Key<'_>) -> Call {
    Call::new("RandomX", "remove_key", key.bytes()).as_root()
}

/// `HashChain.verify`.
pub fn verify_hash_chain(proof: &assay_hash_chain::Proof<'_>) -> Call {
    Call::new("HashChain", "verify", (proof.start, proof.segments))
}

/// `SumTrie.create`.
pub fn create_trie(format: Format) -> Call {
    Call::new("SumTrie", "create", format)
}

/// `SumTrie.update`.
pub fn update_trie(id: TrieId, leaf: Leaf) -> Call {
    Call::new("SumTrie", "update", (id, leaf.path, leaf.value, leaf.weight))
}

/// `SumTrie.remove`.
pub fn remove_from_trie(id: TrieId, path: Path) -> Call {
    Call::new("SumTrie", "remove", (id, path))
}

/// `SumTrie.batch`.
pub fn batch(
    id: TrieId,
    changes: &[Change],
    expected_root: Option<Root>,
    max_weight: Weight,
) -> Call {
    Call::new("SumTrie", "batch", (id, changes, expected_root, max_weight))
}

/// `SumTrie.seal`.
pub fn seal_trie(id: TrieId, expected_root: Option<Root>) -> Call {
    Call::new("SumTrie", "seal", (id, expected_root))
}

/// `SumTrie.destroy`.
pub fn destroy_trie(id: TrieId, max_pages: u32) -> Call {
    Call::new("SumTrie", "destroy", (id, max_pages))
}

/// `SumTrie.verify`.
pub fn verify_trie_proof(root: Root, claim: &Claim, proof: &CompactProof) -> Call {
    Call::new("SumTrie", "verify", (root, claim, proof))
}

/// `Jobs.create`.
pub fn create_job(terms: &Terms<u128>, blocks: u32) -> Call {
    Call::new("Jobs", "create", (terms, blocks))
}

/// `Jobs.submit_equihash` or `Jobs.submit_randomx`.
pub fn submit_shares(id: JobId, scheme: &Scheme, shares: &[Share]) -> Result<Call> {
    Ok(match scheme {
        Scheme::Equihash { params } => Call::new("Jobs", "submit_equihash", (id, params, shares)),
        Scheme::RandomX { .. } => {
            let no_hash = |_| Error::refused("WrongSolutionLength", "a RandomX hash has 32 bytes");
            let convert = |share| RandomXShare::try_from(share).map_err(no_hash);
            let shares = shares.iter().map(convert).collect::<Result<Vec<_>>>()?;
            Call::new("Jobs", "submit_randomx", (id, shares))
        }
    })
}

/// `Jobs.close`.
pub fn close_job(id: JobId) -> Call {
    Call::new("Jobs", "close", id)
}

/// `Jobs.clear`.
pub fn clear_job(id: JobId, max_items: u32) -> Call {
    Call::new("Jobs", "clear", (id, max_items))
}
