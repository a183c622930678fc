//! What fills a block, whether it is a case of Assay's own or comes from a file.

use crate::Result;
use assay_reference::Kind;
use sp_runtime::OpaqueExtrinsic;
use std::fmt;

/// A transaction, and the name of the error that it should end with.
#[derive(Clone)]
pub struct Signed {
    pub extrinsic: OpaqueExtrinsic,
    pub refusal: Option<String>,
}

/// More transactions than a block holds, for a chain that has had only those that open the case.
pub type Transactions<'a> = Box<dyn Iterator<Item = Result<Signed>> + 'a>;

/// One case of one call.
pub struct Load<'a> {
    /// `Pallet.call`.
    pub call: String,
    pub name: String,
    /// The kind of work that takes most of its time.
    pub kind: Kind,
    /// The transactions that prepare for the others, in earlier blocks.
    pub opening: Vec<Signed>,
    /// Whether what a run of such blocks writes to disk is measured.
    pub is_sustained: bool,
    /// If its batches are under the resident RandomX key, a number that divides the length of each.
    pub resident_batch_len: Option<usize>,
    /// Takes the number of the first. Blocks that start from different numbers change different state.
    pub transactions: Box<dyn Fn(u32) -> Transactions<'a> + 'a>,
}

impl fmt::Display for Load<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {}", self.call, self.name)
    }
}
