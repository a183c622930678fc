//! A Monero proof's file.

use super::{File, ProofFile, VERSION};
use crate::{
    error::{Error, Result},
    json::Hex,
};
use assay_header_chain::Hash;
use assay_monero::{Address, PaymentProof, Prover, SharedSecret};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MoneroTransaction {
    prefix: Hex<Hash>,
    base: Hex<Hash>,
    prunable: Hex<Hash>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    spend_key: Hex<[u8; 32]>,
    view_key: Hex<[u8; 32]>,
    is_subaddress: bool,
    message: Hex<Vec<u8>>,
    by_sender: bool,
    secrets: Vec<Secret>,
    prefix: Hex<Vec<u8>>,
    base: Hex<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Secret {
    key_index: u8,
    point: Hex<[u8; 32]>,
    challenge: Hex<[u8; 32]>,
    response: Hex<[u8; 32]>,
}

impl Payment {
    fn of(proof: &PaymentProof) -> Self {
        let secret = |secret: &SharedSecret| Secret {
            key_index: secret.key_index,
            point: Hex(secret.point),
            challenge: Hex(secret.challenge),
            response: Hex(secret.response),
        };
        Self {
            spend_key: Hex(proof.address.spend_key),
            view_key: Hex(proof.address.view_key),
            is_subaddress: proof.address.is_subaddress,
            message: Hex(proof.message.to_vec()),
            by_sender: proof.prover == Prover::Sender,
            secrets: proof.secrets.iter().map(secret).collect(),
            prefix: Hex(proof.prefix.to_vec()),
            base: Hex(proof.base.to_vec()),
        }
    }

    fn into_proof(self) -> Result<PaymentProof> {
        let secret = |secret: Secret| SharedSecret {
            key_index: secret.key_index,
            point: secret.point.0,
            challenge: secret.challenge.0,
            response: secret.response.0,
        };
        let Self { spend_key: Hex(spend_key), view_key: Hex(view_key), is_subaddress, .. } = self;
        Ok(PaymentProof {
            prefix: bounded(self.prefix.0, "prefix")?,
            base: bounded(self.base.0, "base")?,
            address: Address { spend_key, view_key, is_subaddress },
            message: bounded(self.message.0, "message")?,
            prover: if self.by_sender { Prover::Sender } else { Prover::Recipient },
            secrets: bounded(self.secrets.into_iter().map(secret).collect(), "list of secrets")?,
        })
    }
}

fn bounded<Item, List: TryFrom<Vec<Item>>>(items: Vec<Item>, name: &str) -> Result<List> {
    items.try_into().map_err(|_| Error::malformed(format!("its payment's {name} is too long")))
}

impl ProofFile for assay_monero::Proof {
    fn parse(contents: Vec<u8>) -> Result<Self> {
        let file = File::parse(contents, "monero")?;
        let MoneroTransaction { prefix: Hex(prefix), base: Hex(base), prunable: Hex(prunable) } =
            file.transaction;
        let transaction = assay_monero::Transaction { prefix, base, prunable };
        file.check_txid(transaction.txid())?;
        if file.output.is_some() {
            return Err(Error::malformed("a Monero proof has a payment, and names no output"));
        }
        let siblings = file.siblings()?;
        let File { height, block: Hex(block), index, payment, .. } = file;
        let payment = payment.map(Payment::into_proof).transpose()?;
        Ok(Self { height, block, index, siblings, transaction, payment })
    }

    fn to_json(&self) -> Result<impl Serialize> {
        let assay_monero::Transaction { prefix, base, prunable } = self.transaction;
        Ok(File {
            version: VERSION,
            chain: "monero".into(),
            txid: Hex(self.transaction.txid()),
            output: None,
            height: self.height,
            block: Hex(self.block),
            index: self.index,
            siblings: self.siblings.iter().copied().map(Hex).collect(),
            transaction: MoneroTransaction {
                prefix: Hex(prefix),
                base: Hex(base),
                prunable: Hex(prunable),
            },
            payment: self.payment.as_ref().map(Payment::of),
        })
    }
}
