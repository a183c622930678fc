//! The kind, code and advice of each failure to read a file.

use super::{
    Error, ErrorKind,
    relay_codes::{monero_code, zcash_code},
};

impl From<assay_formats::Error> for Error {
    fn from(error: assay_formats::Error) -> Self {
        use ErrorKind::{Local, Refused, Usage};
        use assay_formats::{Error::*, TableFault::*, monero_wallet::WalletFault};
        const NAME_COLUMNS: &str =
            "name the columns with --key-column, --value-column and --weight-column";
        let (kind, code) = match error.cause() {
            FileTooLarge { .. } | RowTooLong { .. } | TooManyRows(_) | JsonTooLarge => {
                (Usage, "InputTooLarge")
            }
            ExposedSecret { .. } => (Usage, "ExposedSecret"),
            OutOfMemory { .. } => (Local, "OutOfMemory"),
            SeveralBlocks { .. } => (Usage, "SeveralBlocks"),
            InvalidHex(_) => (Usage, "InvalidHex"),
            InvalidJson(_) | NotAHashChain => (Usage, "InvalidJson"),
            InvalidTable(_) | NotUnicode => (Usage, "InvalidTable"),
            InvalidWeight { .. } => (Usage, "InvalidWeight"),
            SumOverflow => (Usage, "SumOverflow"),
            DuplicateKey { .. } => (Usage, "DuplicateKey"),
            LookAlikeKey { .. } => (Usage, "LookAlikeKey"),
            UnknownVersion { .. } => (Usage, "UnknownVersion"),
            WeightNeeded => (Usage, "Usage"),
            Malformed(_) => (Refused, "Malformed"),
            ClaimMismatch(_) => (Refused, "ClaimMismatch"),
            OtherRoot => (Refused, assay_sum_trie::ProofError::RootMismatch.into()),
            Proof(reason) => (Refused, reason.into()),
            Trie(reason) => (Refused, reason.into()),
            OtherChain { .. } => (Usage, "OtherChain"),
            Zcash(reason) => (Refused, zcash_code(*reason)),
            Monero(reason) => (Refused, monero_code(*reason)),
            Wallet(WalletFault::InvalidAddress) => (Usage, "InvalidAddress"),
            Wallet(WalletFault::IntegratedAddress) => (Usage, "IntegratedAddress"),
            Wallet(WalletFault::OldProof | WalletFault::InvalidProof) => {
                (Usage, "InvalidWalletProof")
            }
            At { .. } | Unreadable(_) | NoHeaders => (Usage, "UnreadableInput"),
        };
        let failure = Self { kind, ..Self::refused(code, &error) };
        match error.cause() {
            InvalidTable(NoHeader { .. }) => {
                failure.advising(format!("{NAME_COLUMNS}, by number with --no-header"))
            }
            InvalidTable(MissingColumn { .. }) => failure.advising(NAME_COLUMNS).advising(
                "`assay trie build` and `create` make a trie without weights with --plain",
            ),
            NotAHashChain => failure.advising("`assay hash-chain run` writes one"),
            WeightNeeded => failure.advising("give --weight"),
            _ => failure,
        }
    }
}
