//! A snapshot's folder: the receipts, and beside them a folder of what is public.

mod index;
mod lines;
mod public;
mod receipts;
mod write;

use crate::{
    error::{Error, Result},
    heading::{Heading, Unit},
    json::{self, Version},
    receipt::{CheckedReceipt, Receipt},
};
use assay_formats::data;
use assay_sum_trie::Root;
use index::{Index, position_of};
pub use public::check_private;
pub(crate) use receipts::Bookmark;
pub use receipts::Receipts;
use serde::{Deserialize, Serialize};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

const RECEIPTS: &str = "receipts.jsonl";
const INDEX: &str = "receipts.index";
const KEY_INDEX: &str = "keys.index";
const PUBLIC: &str = "public";
const PAGE: &str = "check.html";
const MANIFEST: &str = "snapshot.json";
/// The name of each file until it is whole.
const UNFINISHED: &str = ".unfinished";

/// What is public of a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(skip_deserializing)]
    version: Version,
    /// Its root.
    #[serde(with = "json::root")]
    pub root: Root,
    /// What its publisher calls it.
    pub label: String,
    /// What its weights count.
    pub unit: Unit,
    /// The number of rows.
    pub rows: u64,
    /// The leaves for each row.
    pub split: u8,
}

impl Manifest {
    /// Its label and unit.
    pub fn heading(&self) -> Heading {
        Heading { label: self.label.clone(), unit: self.unit.clone() }
    }

    fn read(file: &Path) -> Result<Self> {
        json::parse("manifest", &data::read_bounded(file)?)
            .map_err(|error| Error::damaged(file, error))
    }

    /// Checks that `receipt` is one of this snapshot's.
    pub(crate) fn check(&self, receipt: &Receipt) -> Result<CheckedReceipt> {
        let checked = receipt.check_proofs(&self.root)?;
        receipt.heading().check_against(&self.heading())?;
        Ok(checked)
    }
}

/// A folder whose build came to its end.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
}

impl Folder {
    /// Reads a folder's manifest.
    pub fn open(path: &Path) -> Result<Self> {
        let file = manifests_in(path).next().ok_or_else(|| Error::NoSnapshot(path.into()))?;
        Ok(Self { path: path.into(), manifest: Manifest::read(&file)? })
    }

    /// What is public of its snapshot.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The receipts, unchecked, in the order of the table.
    pub fn receipts(&self) -> Result<Receipts> {
        Receipts::open(self.path.join(RECEIPTS))
    }

    /// `None` if the folder has no index, as those of release 32d9b40 do not.
    pub(crate) fn index(&self) -> Option<Index> {
        Index::open(&self.path.join(INDEX)).ok()
    }

    /// The checked receipt of the row with `key`. Without a sound index, this reads all receipts.
    pub fn receipt_of(&self, key: &str) -> Result<Option<Receipt>> {
        if let Some(neighbours) = self.neighbours_of(key) {
            return Ok(neighbours.into_iter().find(|receipt| receipt.key == key));
        }
        let mut receipts = self.receipts()?;
        while let Some(receipt) = receipts.next().transpose()? {
            if receipt.key == key {
                self.manifest.check(&receipt).map_err(|error| receipts.damaged_line(error))?;
                return Ok(Some(receipt));
            }
        }
        Ok(None)
    }

    /// The checked receipts at the place of `key` in the index. If neither is its own, it has none.
    ///
    /// `None` if the index cannot tell. A damaged record that misleads the search is one of these two.
    fn neighbours_of(&self, key: &str) -> Option<Vec<Receipt>> {
        let index = Index::open(&self.path.join(KEY_INDEX)).ok();
        let index = index.filter(|index| index.records == self.manifest.rows)?;
        let mut receipts = self.receipts().ok()?;
        let wanted = position_of(key);
        let checked = |(position, bookmark)| {
            let receipt = receipts.read_at(bookmark).ok()?;
            self.manifest.check(&receipt).ok()?;
            // Further keys may share a position.
            let is_ambiguous = position == wanted && receipt.key != key;
            (position == position_of(&receipt.key) && !is_ambiguous).then_some(receipt)
        };
        index.around(wanted).ok()?.into_iter().map(checked).collect()
    }

    /// Checks that every leaf under the root is in a valid receipt. `on_receipt` is called after each receipt.
    pub fn check_complete(&self, mut on_receipt: impl FnMut()) -> Result<()> {
        let mut receipts = self.receipts()?;
        // Each row has a salt of its own, which is shorter to keep than a key may be.
        let mut salts = HashSet::new();
        let mut leaves = 0;
        let inspect = |receipt: Receipt| {
            self.manifest.check(&receipt)?;
            Ok((receipt.salt.0, receipt.leaves.len() as u64))
        };
        receipts.inspect_each(inspect, |(salt, leaves_of_row)| {
            if !salts.insert(salt) {
                return Err("it repeats an earlier receipt");
            }
            leaves += leaves_of_row;
            on_receipt();
            Ok(())
        })?;

        let expected = self.manifest.root.digest().count;
        if leaves != expected {
            let found = salts.len();
            return Err(receipts.damaged(format!(
                "receipts are missing, as its {found} have {leaves} of the root's {expected} leaves"
            )));
        }
        Ok(())
    }
}

/// The manifests that `folder` has. Release 32d9b40 wrote the public files beside the receipts.
fn manifests_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let places = [folder.join(PUBLIC).join(MANIFEST), folder.join(MANIFEST)];
    places.into_iter().filter(|file| file.exists())
}
