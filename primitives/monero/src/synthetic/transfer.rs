//! Made-up payments, with the proofs that wallets would give for them.

use crate::{
    Address, Error, MAX_MESSAGE_LEN, PaymentProof, Prover, SharedSecret, Transaction,
    payment::{
        curve::{Point, hash_to_scalar},
        derivation::{Derivation, HiddenOutput},
        signature::Verifier,
    },
    wire::{TAGGED_KEY_OUTPUT, keccak, varint},
};
use alloc::{vec, vec::Vec};
use bounded_collections::BoundedVec;
use curve25519_dalek::{EdwardsPoint, Scalar};

/// An address with its secret view key.
#[derive(Clone, Copy, Debug)]
pub struct Wallet {
    /// The address.
    pub address: Address,
    view_secret: Scalar,
    spend_key: EdwardsPoint,
}

impl Wallet {
    /// A main address or a subaddress, whose keys follow from `seed`.
    pub fn new(seed: u8, is_subaddress: bool) -> Self {
        let view_secret = hash_to_scalar(&[b"view", &[seed]]);
        let spend_key = EdwardsPoint::mul_base(&hash_to_scalar(&[b"spend", &[seed]]));
        let address =
            Address { spend_key: spend_key.compress().0, view_key: [0; 32], is_subaddress };
        let mut wallet = Self { address, view_secret, spend_key };
        wallet.address.view_key = wallet.public_key(&view_secret);
        wallet
    }

    fn public_key(&self, secret: &Scalar) -> [u8; 32] {
        let is_subaddress = self.address.is_subaddress;
        let key =
            if is_subaddress { secret * self.spend_key } else { EdwardsPoint::mul_base(secret) };
        key.compress().0
    }

    fn hide(&self, secret: &Scalar, index: usize, amount: u64) -> Result<HiddenOutput, Error> {
        let shared = secret * Point::parse(self.address.view_key)?.point;
        let secrets = Derivation::new(&shared).at(index);
        Ok(HiddenOutput {
            key: secrets.key(&self.spend_key),
            view_tag: secrets.view_tag,
            encrypted_amount: amount ^ secrets.amount_pad(),
            commitment: secrets.commitment(amount)?,
        })
    }
}

/// A transaction without valid inputs. A test changes its fields to make a dishonest one.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// The height or the time until which it is locked.
    pub unlock_time: usize,
    /// The members of its one input's ring, which take a byte each.
    pub ring_len: usize,
    /// Its RingCT type.
    pub kind: u8,
    /// Its outputs.
    pub outputs: Vec<HiddenOutput>,
    /// Its main key, and any additional ones.
    pub keys: Vec<[u8; 32]>,
    /// The bytes before and after those keys in its extra field.
    pub around_keys: [Vec<u8>; 2],
    secrets: Vec<Scalar>,
}

impl Transfer {
    /// Pays each wallet its amount. The main key pays the first, and with `additional_keys` no other.
    pub fn new(payments: &[(Wallet, u64)], additional_keys: bool) -> Result<Self, Error> {
        let secret = |key_index: usize| hash_to_scalar(&[b"transaction", &varint(key_index)]);
        let (first, _) = payments.first().ok_or(Error::NothingPaid)?;
        let mut secrets = vec![secret(0)];
        let mut keys = vec![first.public_key(&secret(0))];
        let mut outputs = Vec::new();
        for (index, (wallet, amount)) in payments.iter().enumerate() {
            if additional_keys {
                secrets.push(secret(index + 1));
                keys.push(wallet.public_key(&secret(index + 1)));
            }
            let key_index = if additional_keys && index > 0 { index + 1 } else { 0 };
            outputs.push(wallet.hide(&secret(key_index), index, *amount)?);
        }
        let around_keys = Default::default();
        Ok(Self { unlock_time: 0, ring_len: 16, kind: 6, outputs, keys, around_keys, secrets })
    }

    fn extra(&self) -> Vec<u8> {
        let [before, after] = &self.around_keys;
        let mut extra = before.clone();
        if let [main_key, additional_keys @ ..] = &self.keys[..] {
            extra.extend([&[1], &main_key[..]].concat());
            if !additional_keys.is_empty() {
                extra.extend([&[4], &varint(additional_keys.len())[..]].concat());
                extra.extend(additional_keys.as_flattened());
            }
        }
        extra.extend(after);
        extra
    }

    fn prefix(&self) -> Vec<u8> {
        let ring = vec![1; self.ring_len];
        let input = [&[2, 0][..], &varint(ring.len()), &ring, &[9; 32]].concat();
        let mut prefix = [&[2][..], &varint(self.unlock_time), &[1], &input].concat();
        prefix.extend(varint(self.outputs.len()));
        for output in &self.outputs {
            prefix.extend([&[0, TAGGED_KEY_OUTPUT][..], &output.key, &[output.view_tag]].concat());
        }
        let extra = self.extra();
        [prefix, varint(extra.len()), extra].concat()
    }

    fn base(&self) -> Vec<u8> {
        let mut base = [vec![self.kind], varint(30_000_000)].concat();
        base.extend(self.outputs.iter().flat_map(|output| output.encrypted_amount.to_le_bytes()));
        base.extend(self.outputs.iter().flat_map(|output| output.commitment));
        base
    }

    /// What its id is made from.
    pub fn transaction(&self) -> Transaction {
        let [prefix, base] = [self.prefix(), self.base()].map(|bytes| keccak(&[&bytes]));
        Transaction { prefix, base, prunable: [4; 32] }
    }

    /// A wallet's proof for an address: one secret for each key, whomever that pays.
    pub fn sign(
        &self,
        wallet: &Wallet,
        prover: Prover,
        message: &[u8],
    ) -> Result<Vec<SharedSecret>, Error> {
        let Address { spend_key, view_key, is_subaddress } = wallet.address;
        let verifier = Verifier {
            digest: keccak(&[&self.transaction().txid(), message]),
            prover,
            view_key: Point::parse(view_key)?,
            base_point: is_subaddress.then_some(Point::parse(spend_key)?),
        };
        let sign = |((key, key_secret), key_index): ((&[u8; 32], &Scalar), u8)| {
            let key = Point::parse(*key)?;
            let secret = if prover == Prover::Sender { key_secret } else { &wallet.view_secret };
            let [_, other] = verifier.own_and_other(key);
            let point = (secret * other.point).compress().0;
            let nonce = hash_to_scalar(&[secret.as_bytes(), &verifier.digest, &point]);
            let nonces = [nonce * verifier.generator(), nonce * other.point];
            let challenge = verifier.challenge(key, &point, nonces);
            let response = (nonce - challenge * secret).to_bytes();
            Ok(SharedSecret { key_index, point, challenge: challenge.to_bytes(), response })
        };
        self.keys.iter().zip(&self.secrets).zip(0..).map(sign).collect()
    }

    /// A proof with the secrets of the keys at `key_indices`, whether or not that makes it valid.
    pub fn proof(
        &self,
        wallet: &Wallet,
        prover: Prover,
        message: &[u8],
        key_indices: &[u8],
    ) -> Result<PaymentProof, Error> {
        let mut secrets = self.sign(wallet, prover, message)?;
        secrets.retain(|secret| key_indices.contains(&secret.key_index));
        Ok(PaymentProof {
            prefix: BoundedVec::truncate_from(self.prefix()),
            base: BoundedVec::truncate_from(self.base()),
            address: wallet.address,
            message: BoundedVec::truncate_from(message.into()),
            prover,
            secrets: BoundedVec::truncate_from(secrets),
        })
    }
}

/// A proof with a signature for each of so many `outputs`, whose prefix has `prefix_len` bytes or the fewest possible.
pub fn slowest_payment(
    prefix_len: u32,
    outputs: u32,
) -> Result<(Transaction, PaymentProof), Error> {
    let wallet = Wallet::new(0, true);
    // Its bits lie far enough apart that each takes an addition, and the most outputs still fit 64 bits.
    let amount = 0x0842_1084_2108_4210;
    let mut transfer = Transfer::new(&vec![(wallet, amount); outputs as usize], true)?;
    // The ring's length takes up to two more bytes as it grows.
    transfer.ring_len += (prefix_len as usize).saturating_sub(transfer.prefix().len() + 2);
    // The main key is tried on every output, and opens the first alone.
    let key_indices: Vec<_> = (0..=outputs as u8).filter(|index| *index != 1).collect();
    let message = [b'm'; MAX_MESSAGE_LEN as usize];
    let proof = transfer.proof(&wallet, Prover::Sender, &message, &key_indices)?;
    Ok((transfer.transaction(), proof))
}
