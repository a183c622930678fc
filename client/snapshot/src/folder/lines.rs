//! Writes the receipts' lines, and notes where each starts.

use super::{
    Bookmark, Folder,
    index::{IndexDraft, position_of},
};
use crate::{
    build::Snapshot,
    error::{Error, Result},
    json,
    receipt::span_of,
};
use assay_formats::json_lines::{self, Digests};
use assay_sum_trie::{Digest, Format, Leaf};
use serde::Serialize;
use std::{
    fs::File,
    io::Write,
    ops::{ControlFlow, Range},
};

const BYTES_BETWEEN_RELEASES: u64 = 16 << 20;

/// The fields of a [`ReceiptLeaf`](crate::ReceiptLeaf), in the form that is fastest to write.
#[derive(Serialize)]
struct ListedLeaf {
    #[serde(with = "json::weight")]
    weight: u64,
    side_nodes: Digests,
    #[serde(skip)]
    span: Range<u64>,
}

impl ListedLeaf {
    fn new(leaf: &Leaf, side_nodes: Vec<Digest>) -> Self {
        let span = span_of(leaf, &side_nodes);
        Self { weight: leaf.weight, side_nodes: Digests(Format::Sum, side_nodes), span }
    }
}

/// The indexes of the receipts so far.
#[derive(Default)]
pub(super) struct Indexes {
    pub by_weight: IndexDraft,
    pub by_key: IndexDraft,
}

/// What the indexes need of one receipt.
struct Line {
    len: usize,
    key_position: u64,
    spans: Vec<Range<u64>>,
}

impl Folder {
    pub(super) fn write_receipts(
        &self,
        mut file: &File,
        snapshot: &Snapshot,
        indexes: &mut Indexes,
        mut on_receipt: impl FnMut() -> ControlFlow<()>,
    ) -> Result<()> {
        let render = |rows: Range<usize>, text: &mut Vec<u8>| {
            let mut lines = Vec::with_capacity(rows.len());
            for receipt in snapshot.receipts(rows, ListedLeaf::new)? {
                let start = text.len();
                json_lines::append(text, &receipt).map_err(|error| self.unwritable(error))?;
                let spans = receipt.leaves.iter().map(|leaf| leaf.span.clone()).collect();
                lines.push(Line {
                    len: text.len() - start,
                    key_position: position_of(&receipt.key),
                    spans,
                });
            }
            Ok(lines)
        };
        let mut bookmark = Bookmark::default();
        let mut released = 0;
        json_lines::write_in_order(
            snapshot.rows(),
            snapshot.max_receipt_len(),
            render,
            |text, lines| {
                file.write_all(text).map_err(|error| self.unwritable(error))?;
                for Line { len, key_position, spans } in lines {
                    indexes.by_key.add(key_position, bookmark);
                    for span in spans.into_iter().filter(|span| !span.is_empty()) {
                        indexes.by_weight.add(span.start, bookmark);
                    }
                    bookmark.pass_line(len as u64);
                    if on_receipt().is_break() {
                        return Err(Error::Stopped);
                    }
                }
                if bookmark.bytes_before >= released + BYTES_BETWEEN_RELEASES {
                    release_cache(file);
                    released = bookmark.bytes_before;
                }
                Ok(())
            },
        )
    }
}

/// Has the system start on what is written, and reuse its memory, where it would keep all for the end.
#[cfg(target_os = "linux")]
fn release_cache(file: &File) {
    // This is only advice.
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn release_cache(_: &File) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Heading, Rows, Secret, Unit, folder::RECEIPTS};
    use assay_formats::table::Layout;
    use std::fs;

    #[test]
    fn each_line_is_its_receipt_as_serde_writes_it() {
        let scratch = tempfile::tempdir().unwrap();
        let [table, out] = ["table.csv", "out"].map(|name| scratch.path().join(name));
        let rows: String =
            (0..500).map(|row| format!("é\\{row},\"a \"\"b\"\"\",{row}\n")).collect();
        fs::write(&table, format!("key,value,weight\n{rows}")).unwrap();
        let rows = Rows::open(&table, &Layout::default()).unwrap();
        let heading =
            Heading { label: "May".into(), unit: Unit { asset: "X".into(), decimals: 0 } };
        let secret = Secret::new(b"a secret that only this test uses").unwrap();
        let snapshot = Snapshot::build(rows, heading, 3, &secret).unwrap();
        Folder::write(&out, &snapshot, || ControlFlow::Continue(())).unwrap();

        let line = |row| serde_json::to_string(&snapshot.receipt(row).unwrap()).unwrap() + "\n";
        let expected: String = (0..500).map(line).collect();
        assert_eq!(fs::read_to_string(out.join(RECEIPTS)).unwrap(), expected);
    }
}
