//! The runtime's interface, generated from `metadata.scale`. A test keeps that file equal to the runtime's.

use std::sync::LazyLock;
use subxt::Metadata;

/// An account, which is shown as SS58.
pub type AccountId = subxt::utils::AccountId32;

/// An amount, in the smallest unit.
pub type Balance = runtime::transaction_payment::events::transaction_fee_paid::ActualFee;

/// The time, in picoseconds on the reference machine, and the proof size of a call.
pub type Weight = runtime::runtime_types::sp_weights::weight_v2::Weight;

/// Every call, event, error, storage item, constant and runtime API. Assay's own types appear as they are,
/// inside [`Static`](subxt::utils::Static).
#[subxt::subxt(
    runtime_metadata_path = "metadata.scale",
    derive_for_all_types = "Clone, PartialEq, Eq",
    derive_for_type(
        path = "sp_weights::weight_v2::Weight",
        derive = "Copy, ::codec::Encode, ::codec::Decode"
    ),
    derive_for_type(path = "pallet_sum_trie::record::Status", derive = "Copy, ::codec::Decode"),
    derive_for_type(path = "pallet_sum_trie::pallet::Error", derive = "::strum::IntoStaticStr"),
    derive_for_type(path = "pallet_snapshots::pallet::Error", derive = "::strum::IntoStaticStr"),
    derive_for_type(path = "pallet_jobs::pallet::Error", derive = "::strum::IntoStaticStr"),
    derive_for_type(path = "pallet_balances::pallet::Error", derive = "::strum::IntoStaticStr"),
    derive_for_type(path = "assay_runtime::SessionKeys", derive = "::codec::Decode", recursive),
    substitute_type(
        path = "bounded_collections::bounded_vec::BoundedVec<T>",
        with = "::std::vec::Vec<T>"
    ),
    substitute_type(
        path = "assay_equihash::params::Params",
        with = "::subxt::utils::Static<::assay_equihash::Params>"
    ),
    substitute_type(
        path = "assay_zcash::network::PublicNetwork",
        with = "::subxt::utils::Static<::assay_zcash::PublicNetwork>"
    ),
    substitute_type(
        path = "assay_hash_chain::proof::Segment",
        with = "::subxt::utils::Static<::assay_hash_chain::Segment>"
    ),
    substitute_type(
        path = "assay_header_chain::confirmed::Confirmed<W>",
        with = "::subxt::utils::Static<::assay_header_chain::Confirmed<W>>"
    ),
    substitute_type(
        path = "assay_header_chain::chain::Known",
        with = "::subxt::utils::Static<::assay_header_chain::Known>"
    ),
    substitute_type(
        path = "assay_header_chain::status::Status",
        with = "::subxt::utils::Static<::assay_header_chain::Status>"
    ),
    substitute_type(
        path = "assay_job::Job<A, B, N>",
        with = "::subxt::utils::Static<::assay_job::Job<A, B, N>>"
    ),
    substitute_type(
        path = "assay_job::Terms<B>",
        with = "::subxt::utils::Static<::assay_job::Terms<B>>"
    ),
    substitute_type(
        path = "assay_job::Worker",
        with = "::subxt::utils::Static<::assay_job::Worker>"
    ),
    substitute_type(
        path = "assay_monero::checkpoint::Checkpoint",
        with = "::subxt::utils::Static<::assay_monero::Checkpoint>"
    ),
    substitute_type(
        path = "assay_monero::proof::Included",
        with = "::subxt::utils::Static<::assay_monero::Included>"
    ),
    substitute_type(
        path = "assay_monero::proof::Proof",
        with = "::subxt::utils::Static<::assay_monero::Proof>"
    ),
    substitute_type(
        path = "assay_randomx::Version",
        with = "::subxt::utils::Static<::assay_randomx::Version>"
    ),
    substitute_type(
        path = "assay_sum_trie::batch::Change",
        with = "::subxt::utils::Static<::assay_sum_trie::Change>"
    ),
    substitute_type(
        path = "assay_sum_trie::digest::Format",
        with = "::subxt::utils::Static<::assay_sum_trie::Format>"
    ),
    substitute_type(
        path = "assay_sum_trie::digest::Root",
        with = "::subxt::utils::Static<::assay_sum_trie::Root>"
    ),
    substitute_type(
        path = "assay_sum_trie::path::Path",
        with = "::subxt::utils::Static<::assay_sum_trie::Path>"
    ),
    substitute_type(
        path = "assay_sum_trie::proof::Claim",
        with = "::subxt::utils::Static<::assay_sum_trie::Claim>"
    ),
    substitute_type(
        path = "assay_sum_trie::proof::compact::CompactProof",
        with = "::subxt::utils::Static<::assay_sum_trie::CompactProof>"
    ),
    substitute_type(
        path = "assay_sum_trie::prove::Query",
        with = "::subxt::utils::Static<::assay_sum_trie::Query>"
    ),
    substitute_type(
        path = "assay_sum_trie::store::Footprint",
        with = "::subxt::utils::Static<::assay_sum_trie::Footprint>"
    ),
    substitute_type(
        path = "assay_sum_trie::store::Tally",
        with = "::subxt::utils::Static<::assay_sum_trie::Tally>"
    ),
    substitute_type(
        path = "assay_sum_trie::trie::Trie",
        with = "::subxt::utils::Static<::assay_sum_trie::Trie>"
    ),
    substitute_type(
        path = "assay_work::Work",
        with = "::subxt::utils::Static<::assay_work::Work>"
    ),
    substitute_type(
        path = "assay_zcash::checkpoint::Checkpoint",
        with = "::subxt::utils::Static<::assay_zcash::Checkpoint>"
    ),
    substitute_type(
        path = "assay_zcash::network::EraRules",
        with = "::subxt::utils::Static<::assay_zcash::EraRules>"
    ),
    substitute_type(
        path = "assay_zcash::proof::Included",
        with = "::subxt::utils::Static<::assay_zcash::Included>"
    ),
    substitute_type(
        path = "assay_zcash::proof::Proof",
        with = "::subxt::utils::Static<::assay_zcash::Proof>"
    )
)]
pub mod runtime {}

/// The metadata that [`runtime`] is generated from.
pub static OWN_METADATA: LazyLock<Metadata> = LazyLock::new(|| {
    Metadata::decode_from(include_bytes!("../metadata.scale")).expect("the macro has decoded it")
});
