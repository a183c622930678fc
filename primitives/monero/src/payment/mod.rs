//! Who was paid, and how much: the check of a wallet's `OutProofV2` or `InProofV2`.
//!
//! A transaction has a main key, and may have an additional one for each output. For a key and an address there is a
//! secret that only the sender and the recipient know. A wallet's proof reveals that secret, with a signature that it is
//! the right one. The secret shows which outputs are the address's, and opens their amounts.
//!
//! Monero's code is the specification: see `check_tx_proof` and `process_new_transaction` in [`wallet2.cpp`][source].
//!
//! [source]: https://github.com/monero-project/monero/blob/v0.18.3.4/src/wallet/wallet2.cpp

mod body;
pub(crate) mod curve;
pub(crate) mod derivation;
pub(crate) mod signature;

use crate::{Error, Transaction, wire::keccak};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use assay_header_chain::{Error as ChainError, Hash};
use body::{BASE_LEN_PER_OUTPUT, Body};
use bounded_collections::{BoundedVec, ConstU32};
use codec::{Decode, DecodeWithMemTracking, Encode};
use curve::Point;
use derivation::Derivation;
use scale_info::TypeInfo;
use signature::Verifier;
pub use signature::{Prover, SharedSecret};

/// The most outputs that Monero allows a transaction.
pub const MAX_OUTPUTS: u32 = 16;
/// The most bytes in a transaction's prefix. The heaviest transaction that wallets make has about 12,000.
pub const MAX_PREFIX_LEN: u32 = 32 << 10;
/// The most bytes in a proof's message.
pub const MAX_MESSAGE_LEN: u32 = 256;
/// The type, the longest fee, and the outputs' amounts.
const MAX_BASE_LEN: u32 = 1 + 10 + MAX_OUTPUTS * BASE_LEN_PER_OUTPUT;

/// The text that a wallet signed with its proof.
pub type Message = BoundedVec<u8, ConstU32<MAX_MESSAGE_LEN>>;

/// A main address or a subaddress. Compare whole addresses: the same keys of the other kind are not the same recipient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Address {
    /// Its public spend key.
    pub spend_key: [u8; 32],
    /// Its public view key.
    pub view_key: [u8; 32],
    /// Whether it is a subaddress.
    pub is_subaddress: bool,
}

/// Shows what a transaction pays to one address.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct PaymentProof {
    /// The transaction's inputs, outputs and extra field.
    pub prefix: BoundedVec<u8, ConstU32<MAX_PREFIX_LEN>>,
    /// Its type, its fee and its hidden amounts.
    pub base: BoundedVec<u8, ConstU32<MAX_BASE_LEN>>,
    /// The recipient.
    pub address: Address,
    /// The text that the signatures cover.
    pub message: Message,
    /// Who made the signatures.
    pub prover: Prover,
    /// The secrets, in the order of their keys. Each must open an amount that no earlier one has.
    pub secrets: BoundedVec<SharedSecret, ConstU32<MAX_OUTPUTS>>,
}

/// What a transaction pays to one address.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Payment {
    /// The recipient.
    pub address: Address,
    /// The sum of the outputs, in piconero.
    pub amount: u64,
    /// The outputs that the proof opens, in their order. Another proof of the transaction may open more.
    pub outputs: Vec<Output>,
    /// The text that the sender or the recipient signed.
    pub message: Vec<u8>,
}

/// An output that pays the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
pub struct Output {
    /// Its index in the transaction.
    pub index: u32,
    /// Its one-time key. Of all outputs that have one key, in any transactions, only one can be spent.
    pub key: [u8; 32],
    /// Its piconero, which are never 0.
    pub amount: u64,
}

impl Payment {
    /// Whether the message is the encoding of `account`, in lower-case hex without `0x`.
    pub fn names(&self, account: &impl Encode) -> bool {
        let hex: String = account.encode().iter().map(|byte| format!("{byte:02x}")).collect();
        self.message == hex.as_bytes()
    }
}

impl PaymentProof {
    /// Takes those of a wallet's `secrets` that belong in the proof, in place of any that it has.
    ///
    /// A wallet signs with each of the transaction's keys, also with those that pay others.
    pub fn with_secrets(self, txid: Hash, secrets: &[SharedSecret]) -> Result<Self, Error> {
        let mut scan = Scan::new(&self, txid)?;
        let mut failure = Error::WrongSignature;
        let mut kept = Vec::new();
        for secret in secrets {
            match scan.open_with(secret) {
                Ok(()) => kept.push(*secret),
                Err(Error::WrongSignature) => {}
                Err(cause @ (Error::NothingPaid | Error::InvalidPoint)) => failure = cause,
                Err(cause) => return Err(cause),
            }
        }
        if kept.is_empty() {
            return Err(failure);
        }
        Ok(Self { secrets: BoundedVec::truncate_from(kept), ..self })
    }

    /// The transaction's outputs, if it is well formed. The time of [`Self::verify`] grows with them.
    pub fn output_count(&self) -> u32 {
        self.base.len() as u32 / BASE_LEN_PER_OUTPUT
    }

    /// Checks the proof against the `transaction` that a block holds.
    pub fn verify(&self, transaction: &Transaction) -> Result<Payment, Error> {
        let hashes = [&self.prefix[..], &self.base].map(|bytes| keccak(&[bytes]));
        if hashes != [transaction.prefix, transaction.base] {
            return Err(Error::OtherTransaction);
        }
        let is_ordered = self.secrets.is_sorted_by(|a, b| a.key_index < b.key_index);
        let mut scan = Scan::new(self, transaction.txid())?;
        if !is_ordered || self.secrets.len() > scan.body.outputs.len() {
            return Err(Error::WrongSignature);
        }
        self.secrets.iter().try_for_each(|secret| scan.open_with(secret))?;

        // Wallets ignore an output of nothing.
        let outputs: Vec<_> = scan.opened.into_values().filter(|it| it.amount > 0).collect();
        if outputs.is_empty() {
            return Err(Error::NothingPaid);
        }
        let amount = outputs.iter().try_fold(0_u64, |sum, output| sum.checked_add(output.amount));
        let amount = amount.ok_or(ChainError::Overflow)?;
        Ok(Payment { address: self.address, amount, outputs, message: self.message.to_vec() })
    }
}

/// The search of one transaction for one address's outputs.
struct Scan {
    body: Body,
    spend_key: Point,
    verifier: Verifier,
    opened: BTreeMap<usize, Output>,
}

impl Scan {
    fn new(proof: &PaymentProof, txid: Hash) -> Result<Self, Error> {
        let body = Body::parse(&proof.prefix, &proof.base)?;
        let spend_key = Point::parse(proof.address.spend_key)?;
        let view_key = Point::parse(proof.address.view_key)?;
        let verifier = Verifier {
            digest: keccak(&[&txid, &proof.message]),
            prover: proof.prover,
            view_key,
            base_point: proof.address.is_subaddress.then_some(spend_key),
        };
        Ok(Self { body, spend_key, verifier, opened: BTreeMap::new() })
    }

    /// Checks a secret's signature, and opens the outputs that it pays.
    fn open_with(&mut self, secret: &SharedSecret) -> Result<(), Error> {
        let key_index = usize::from(secret.key_index);
        let key = self.body.keys.get(key_index).ok_or(Error::WrongSignature)?;
        let derivation = Derivation::new(&self.verifier.verify(*key, secret)?);

        let mut has_paid = false;
        for (index, hidden) in self.body.outputs.iter().enumerate() {
            let may_use_key = key_index == 0 || key_index == index + 1;
            if !may_use_key || self.opened.contains_key(&index) {
                continue;
            }
            if let Some(amount) = derivation.at(index).open(hidden, &self.spend_key.point)? {
                has_paid |= amount > 0;
                self.opened.insert(index, Output { index: index as u32, key: hidden.key, amount });
            }
        }
        if has_paid { Ok(()) } else { Err(Error::NothingPaid) }
    }
}
