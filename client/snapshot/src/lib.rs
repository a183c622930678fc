//! Snapshots: one root for a table of balances, and a receipt with which each person checks their own row.
//!
//! Keys are salted and each balance is split over several leaves, so a receipt shows only an unnamed part of a
//! neighbour's. `docs/snapshots.md` states the bytes.
//!
//! ```
//! use assay_formats::table::Layout;
//! use assay_snapshot::{Heading, Rows, Secret, Snapshot, Unit};
//!
//! # let folder = tempfile::tempdir()?;
//! # let export = folder.path().join("export.csv");
//! # std::fs::write(&export, "key,weight\nalice@example.com,2.5\nbob@example.com,0.75\n")?;
//! let mut layout = Layout::default();
//! layout.scale.decimals = Some(8);
//! let rows = Rows::open(&export, &layout)?;
//!
//! let unit = Unit { asset: "BTC".into(), decimals: 8 };
//! let heading = Heading { label: "May 31".into(), unit: unit.clone() };
//! let secret = Secret::new(b"32 random bytes, kept in a file.")?;
//! let snapshot = Snapshot::build(rows, heading, 2, &secret)?;
//!
//! let receipt = snapshot.receipt(0)?;
//! assert_eq!(receipt.check("alice@example.com", &snapshot.root(), &unit)?.weight, 250_000_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod error;
mod fields;
mod folder;
mod heading;
mod json;
mod leaves;
mod limits;
mod page;
mod receipt;
mod rows;
mod salts;
mod sample;

pub use build::Snapshot;
pub use error::{Error, Result};
pub use folder::{Folder, Manifest, Receipts, check_private};
pub use heading::{Heading, Unit};
pub use limits::{MAX_ASSET_LEN, MAX_LABEL_LEN, MAX_SPLIT};
pub use page::page_for;
pub use receipt::{CheckedReceipt, MAX_AMOUNT_LEN, Receipt, ReceiptLeaf};
pub use rows::Rows;
pub use salts::Secret;
pub use sample::{Draws, MAX_SAMPLE_LEN, MAX_SAMPLE_ROWS, Sample, SampledRow};
