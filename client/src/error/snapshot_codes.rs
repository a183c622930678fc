//! The kinds and codes of a snapshot's errors.

use super::Error;

impl From<assay_snapshot::Error> for Error {
    fn from(error: assay_snapshot::Error) -> Self {
        use assay_snapshot::Error::*;
        match error {
            Format(error) => error.into(),
            NoRows | EmptyKey { .. } => Self::usage("InvalidTable", error),
            AmountTooLong { .. } => Self::usage("InvalidWeight", error),
            OutOfRange { .. } => Self::usage("Usage", error),
            ShortSecret(_) | RepetitiveSecret => Self::usage("InvalidSaltFile", error)
                .advising("name a file that does not exist, and a secret is made for it"),
            InPublicFolder { .. } => Self::usage("ExposedSecret", error),
            StrayPublicFile(_) => {
                Self::usage("ExposedSecret", error).advising("move it out of that folder")
            }
            FolderTaken(_) => {
                Self::usage("FileExists", error).advising("give each snapshot its own --out")
            }
            FolderInUse(_) => Self::local("InUse", error),
            NoSnapshot(_) | DamagedFolder { .. } => {
                Self::usage("UnreadableInput", error).advising("`assay snapshot build` writes it")
            }
            Unwritable { .. } => Self::local("UnwritableOutput", error),
            Stopped => Self::local("Interrupted", error),
            TooManyObjects(_) => Self::usage("InvalidJson", error)
                .advising("a receipt is one line of receipts.jsonl"),
            OtherSnapshot { .. } | FalseReceipt => Self::refused("RootMismatch", error),
            OtherKey { .. } => {
                Self::refused("ClaimMismatch", error).advising("--key names another")
            }
            ReceiptTooLarge | SampleTooLarge => Self::usage("InputTooLarge", error),
            TooManyDraws { .. } => Self::usage("InputTooLarge", error)
                .advising("draw several samples, each with a lower --count and its own --seed"),
            AmountMismatch { .. } => Self::refused("AmountMismatch", error),
            OtherUnit { .. } => Self::refused("UnitMismatch", error),
            OtherLabel { .. } => Self::refused("ClaimMismatch", error),
            NothingToDraw => Self::refused("PositionOutOfRange", error),
            OtherCount { .. } | ExtraRows { .. } => Self::refused("NotDrawn", error)
                .advising("--count is the number that was asked for"),
            NotDrawn => Self::refused("NotDrawn", error),
            InSample { number, cause } => {
                Self::from(*cause).about(format!("row {number} of the sample"))
            }
            _ => Self::refused("Malformed", error),
        }
    }
}
