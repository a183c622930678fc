//! A trie in one file on disk, whose pages are those that a chain would keep.
//!
//! Changes are seen at once, and last only once they are committed. After a crash or a full disk, a store opens
//! at its last commit. It has one writer, or any number of readers.
//!
//! All that is read is checked against the last commit, so a write that the disk has lost gives
//! [`Error::Damaged`] and no old answer. The one exception is the first block of a file that has no stamp, as after a
//! crash: losing that write shows the commit before the last.
//!
//! The database panics on some damage. The first store that is opened
//! wraps the program's panic hook, so that those panics are not printed. See also [`on_fatal_damage`].
//!
//! ```
//! use assay_store::Store;
//! use assay_sum_trie::{Format, Leaf, Path, Query};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("balances.store");
//! let mut store = Store::create(&path, Format::Sum)?;
//! store.update(Leaf::hashed(b"alice", b"savings", 250))?;
//! store.commit()?;
//! drop(store);
//!
//! let witness = Store::open_read_only(&path)?.prove(Query::Key(Path::of(b"alice")))?;
//! assert_eq!(witness.root.digest().sum, 250);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod difference;
mod disk;
mod draft;
mod error;
mod file;
mod guard;
mod history;
mod journal;
mod pages;
mod records;
mod store;

pub use difference::{Difference, ImportMode};
pub use error::{Error, Result};
pub use guard::on_fatal_damage;
pub use records::Link;
pub use store::Store;
