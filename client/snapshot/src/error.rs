//! Why a snapshot cannot be built, or a receipt is rejected.

use crate::{receipt::MAX_RECEIPT_LEN, sample::MAX_SAMPLE_LEN};
use assay_formats::quoted_list;
use assay_sum_trie::Root;
use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
    slice,
};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read.
    #[error(transparent)]
    Format(#[from] assay_formats::Error),
    /// The table has no rows, as an export that failed would.
    #[error("the table has no rows")]
    NoRows,
    /// A row has no key, so that anyone could be shown its receipt.
    #[error("line {line}: the key is empty, so the row is nobody's")]
    EmptyKey {
        /// Where it is.
        line: u64,
    },
    /// An amount is longer than a receipt's may be.
    #[error("line {line}: the amount is over the limit of {limit} characters")]
    AmountTooLong {
        /// Where it is.
        line: u64,
        /// The most characters.
        limit: usize,
    },
    /// A setting is past its limits.
    #[error("{what} must be from {least} to {most}")]
    OutOfRange {
        /// The setting.
        what: &'static str,
        /// Its least value.
        least: usize,
        /// Its greatest.
        most: usize,
    },
    /// The secret has fewer bytes than this.
    #[error("the salt file has fewer than {0} bytes, so its secret could be guessed")]
    ShortSecret(usize),
    /// The secret is all zeros, or as plain as that.
    #[error("the salt file only repeats a few characters, so its secret could be guessed")]
    RepetitiveSecret,
    /// A private file would be in a folder that is there to be hosted.
    #[error("{public:?} is a public folder, which must hold no receipt or salt")]
    InPublicFolder {
        /// The public folder.
        public: PathBuf,
    },
    /// The public folder has this file, which a build does not put there.
    #[error("{0:?} would be hosted with the snapshot's page")]
    StrayPublicFile(PathBuf),
    /// Writing to this folder would lose the receipts that it has.
    #[error("{0:?} holds another snapshot")]
    FolderTaken(PathBuf),
    /// Another build is writing to this folder.
    #[error("another build is writing to {0:?}")]
    FolderInUse(PathBuf),
    /// This folder has no manifest.
    #[error("{0:?} holds no complete snapshot")]
    NoSnapshot(PathBuf),
    /// A folder's files are not those of one snapshot.
    #[error("{path:?} is damaged: {cause}")]
    DamagedFolder {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A folder cannot be written.
    #[error("cannot write to {path:?}: {cause}")]
    Unwritable {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The build ended early, as its caller asked.
    #[error("stopped on request")]
    Stopped,
    /// The file is not what it should be, for this reason.
    #[error("the {what} is malformed: {cause}")]
    Malformed {
        /// A receipt, a sample or a manifest.
        what: &'static str,
        /// The field, and what is wrong with it.
        cause: String,
    },
    /// There is more than one JSON object.
    #[error("the file holds too many JSON objects; give at most {0}")]
    TooManyObjects(usize),
    /// The receipt or the sample states another root.
    #[error("it belongs to another snapshot, whose root is {}", const_hex::encode(stated.to_bytes()))]
    OtherSnapshot {
        /// Its own root.
        stated: Root,
    },
    /// The receipt is somebody else's.
    #[error("the receipt is for the key {}", quoted_list(slice::from_ref(stated)))]
    OtherKey {
        /// Its own key.
        stated: String,
    },
    /// A receipt, in a folder or in a sample, is longer than any that a build writes.
    #[error("a row is over the limit of {} MiB", MAX_RECEIPT_LEN >> 20)]
    ReceiptTooLarge,
    /// A sample's file is too long.
    #[error("the sample is over the limit of {} MiB", MAX_SAMPLE_LEN >> 20)]
    SampleTooLarge,
    /// The drawn rows would not fit in a sample's file.
    #[error(
        "the sample would take {} MiB, and the limit is {} MiB",
        file_len.div_ceil(1 << 20),
        MAX_SAMPLE_LEN >> 20
    )]
    TooManyDraws {
        /// The bytes that they would take.
        file_len: u64,
    },
    /// The amount is not the leaves' weights in the unit.
    #[error("the receipt states {stated}, but its leaves count {counted} in the total")]
    AmountMismatch {
        /// The receipt's amount.
        stated: String,
        /// What its leaves come to.
        counted: String,
    },
    /// A proof does not hold.
    #[error("the receipt does not lead to its root, so it was changed or damaged")]
    FalseReceipt,
    /// The receipt's unit is not the published one.
    #[error("the receipt is in {stated}, but the root was published in {published}")]
    OtherUnit {
        /// The receipt's.
        stated: crate::Unit,
        /// The published one.
        published: crate::Unit,
    },
    /// The receipt's label is not the published one.
    #[error("the receipt is labelled {stated:?}, but the root was published as {published:?}")]
    OtherLabel {
        /// The receipt's.
        stated: String,
        /// The published one.
        published: String,
    },
    /// No row has any weight.
    #[error("the snapshot's sum is 0, so no row can be drawn by weight")]
    NothingToDraw,
    /// The sample has too many rows.
    #[error("the sample has more than {expected} rows")]
    ExtraRows {
        /// The auditor's number.
        expected: usize,
    },
    /// The sample has too few rows.
    #[error("the sample has {found} rows, and not {expected}")]
    OtherCount {
        /// Its own.
        found: usize,
        /// The auditor's.
        expected: usize,
    },
    /// The row does not cover the position that the seed gives.
    #[error("it is not the row that this seed draws")]
    NotDrawn,
    /// A row of a sample is rejected.
    #[error("row {number} of the sample: {cause}")]
    InSample {
        /// Its number, counted from 1.
        number: usize,
        /// Why.
        cause: Box<Error>,
    },
}

impl Error {
    pub(crate) fn damaged(path: &Path, cause: impl Display) -> Self {
        Self::DamagedFolder { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn check_range(
        what: &'static str,
        found: usize,
        least: usize,
        most: usize,
    ) -> Result<()> {
        (least..=most).contains(&found).then_some(()).ok_or(Self::OutOfRange { what, least, most })
    }
}

impl From<assay_sum_trie::Error> for Error {
    fn from(error: assay_sum_trie::Error) -> Self {
        Self::Format(error.into())
    }
}
