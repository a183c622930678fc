//! The kind, code and advice of each failure of a store.

use super::Error;

impl From<assay_store::Error> for Error {
    fn from(error: assay_store::Error) -> Self {
        use assay_store::Error::*;
        match error {
            NotFound => Self::usage("UnreadableInput", error)
                .advising("`assay trie build FILE --store PATH` makes one"),
            NotAStore => Self::usage("UnreadableInput", error),
            UnknownVersion { .. } => Self::usage("UnknownVersion", error),
            OtherFormat => Self::usage("OtherStore", error),
            Linked(id) => {
                Self::usage("OtherStore", error).advising(format!("give {id} in place of `local`"))
            }
            InUse => Self::local("InUse", error),
            Damaged => Self::local("DamagedStore", error).advising(
                "restore a backup, or make a new one with `assay trie sync` or `assay trie build`",
            ),
            Trie(reason) => reason.into(),
            ReadOnly | Disk(_) => Self::local("DiskError", error),
        }
    }
}
