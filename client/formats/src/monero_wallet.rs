//! What a Monero wallet prints: addresses, and proofs of payments.

use crate::{
    data::read_up_to,
    error::{Error, Place, Result},
    json, text,
};
use assay_monero::{Address, MAX_OUTPUTS, Prover, SharedSecret, wire::keccak};
use std::{path::Path, str::FromStr};

/// Each network, with the first bytes of its main addresses, its integrated addresses and its subaddresses.
const NETWORKS: [(&str, [u8; 3]); 3] =
    [("mainnet", [18, 19, 42]), ("testnet", [53, 54, 63]), ("stagenet", [24, 25, 36])];
const PROVERS: [(&str, Prover); 2] =
    [("OutProofV2", Prover::Sender), ("InProofV2", Prover::Recipient)];
/// The characters of a shared secret, and of its signature.
const POINT_LEN: usize = 44;
const SIGNATURE_LEN: usize = 88;
const MAX_FILE_LEN: u64 = 1 << 20;

/// What is wrong with an address or a wallet's proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WalletFault {
    /// The text is no address.
    #[error("expected a Monero address of 95 characters, with a valid checksum")]
    InvalidAddress,
    /// The address has a payment id, which no proof covers.
    #[error("an integrated address's payment id cannot be proved; give each customer a subaddress")]
    IntegratedAddress,
    /// The proof is of the first version.
    #[error("a proof of version 1 is not bound to its keys; have a current wallet make one")]
    OldProof,
    /// The text is no proof of a payment.
    #[error("expected a wallet's whole proof, which starts with OutProofV2 or InProofV2")]
    InvalidProof,
}

/// An address, with the network that its text names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NetworkAddress {
    /// Its keys.
    pub address: Address,
    /// `mainnet`, `testnet` or `stagenet`.
    pub network: &'static str,
}

impl NetworkAddress {
    /// Whether wallets on the network of that `name` use it. On regtest they use mainnet's addresses.
    pub fn is_of(&self, name: &str) -> bool {
        self.network == if name == "regtest" { "mainnet" } else { name }
    }
}

impl FromStr for NetworkAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = WalletFault::InvalidAddress;
        let bytes = base58_monero::decode(text.trim()).map_err(|_| invalid)?;
        let (body, checksum) = bytes.split_last_chunk::<4>().ok_or(invalid)?;
        let (tag, keys) = body.split_first().ok_or(invalid)?;
        let known = NETWORKS.into_iter().find(|(_, tags)| tags.contains(tag));
        let known = known.filter(|_| keccak(&[body]).starts_with(checksum));
        let (network, [_, integrated_tag, subaddress_tag]) = known.ok_or(invalid)?;
        if *tag == integrated_tag {
            return Err(WalletFault::IntegratedAddress.into());
        }
        let (&[spend_key, view_key], []) = keys.as_chunks() else { return Err(invalid.into()) };
        let address = Address { spend_key, view_key, is_subaddress: *tag == subaddress_tag };
        Ok(Self { address, network })
    }
}

/// A wallet's proof of a payment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalletProof {
    /// Whose wallet made it.
    pub prover: Prover,
    /// A secret for each of the transaction's keys.
    pub secrets: Vec<SharedSecret>,
}

impl WalletProof {
    /// Reads a file, or with `-` standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_up_to(path, MAX_FILE_LEN)?).map_err(|error| error.at(Place::of(path)))
    }

    /// Takes the proof alone, on any number of lines, or the reply of `get_tx_proof`.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        let text = text::from_bytes(contents)?;
        if !text.trim_start().starts_with(['{', '"']) {
            return Ok(Self::from_text(&text)?);
        }
        let reply = json::parse(&text)?;
        let result = json::content_of(&reply)?;
        let proof = result.get("signature").unwrap_or(result).as_str();
        Ok(Self::from_text(proof.unwrap_or_default())?)
    }

    fn from_text(text: &str) -> Result<Self, WalletFault> {
        let text: String = text.split_whitespace().collect();
        if ["OutProofV1", "InProofV1"].iter().any(|header| text.starts_with(header)) {
            return Err(WalletFault::OldProof);
        }
        let after_header = |(header, prover)| Some((text.strip_prefix(header)?, prover));
        let (digits, prover) =
            PROVERS.into_iter().find_map(after_header).ok_or(WalletFault::InvalidProof)?;
        let (entries, rest) = digits.as_bytes().as_chunks::<{ POINT_LEN + SIGNATURE_LEN }>();
        if !rest.is_empty() || !(1..=MAX_OUTPUTS as usize + 1).contains(&entries.len()) {
            return Err(WalletFault::InvalidProof);
        }
        // Both parts are whole blocks of base58, so they decode as one.
        let secret = |(entry, key_index): (&[u8; POINT_LEN + SIGNATURE_LEN], u8)| {
            let bytes = base58_monero::decode(str::from_utf8(entry).ok()?).ok()?;
            let [point, challenge, response] = bytes.as_chunks().0.try_into().ok()?;
            Some(SharedSecret { key_index, point, challenge, response })
        };
        let secrets: Option<_> = entries.iter().zip(0..).map(secret).collect();
        Ok(Self { prover, secrets: secrets.ok_or(WalletFault::InvalidProof)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(tag: u8, len: usize) -> String {
        let body = [&[tag][..], &vec![7; len]].concat();
        base58_monero::encode(&[&body[..], &keccak(&[&body])[..4]].concat()).unwrap()
    }

    fn fault<T: std::fmt::Debug>(result: Result<T>) -> WalletFault {
        match result {
            Err(Error::Wallet(fault)) => fault,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_address_gives_its_kind_and_network_and_an_integrated_one_is_named() {
        let parsed: NetworkAddress = format!(" {}\n", address(36, 64)).parse().unwrap();
        assert_eq!((parsed.network, parsed.address.is_subaddress), ("stagenet", true));
        let parsed: NetworkAddress = address(18, 64).parse().unwrap();
        assert_eq!(
            ["mainnet", "regtest", "testnet"].map(|name| parsed.is_of(name)),
            [true, true, false]
        );
        assert_eq!(
            fault(address(19, 72).parse::<NetworkAddress>()),
            WalletFault::IntegratedAddress
        );
        let mistyped = address(18, 64).replacen('4', "3", 1);
        for text in ["", "11", "é", &mistyped, &address(18, 72), &address(1, 64)] {
            assert_eq!(fault(text.parse::<NetworkAddress>()), WalletFault::InvalidAddress);
        }
    }

    #[test]
    fn a_proof_reads_the_same_however_it_was_saved() {
        let digits = base58_monero::encode(&Vec::from_iter(0..192)).unwrap();
        let clean = format!("InProofV2{digits}");
        let proof = WalletProof::parse(clean.as_bytes()).unwrap();
        assert_eq!(
            (proof.prover, proof.secrets[1].key_index, proof.secrets[1].challenge[0]),
            (Prover::Recipient, 1, 128)
        );

        let (start, end) = clean.split_at(72);
        let wide =
            format!("\u{feff}{clean}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [
            format!("\u{feff}{start}\r\n  {end}\r\n").into_bytes(),
            format!("\"{clean}\"\n").into_bytes(),
            format!(r#"{{"id": 0, "result": {{"signature": "{clean}"}}}}"#).into_bytes(),
            wide,
        ] {
            assert_eq!(WalletProof::parse(&saved).unwrap(), proof);
        }
        let parse = |text: &str| fault(WalletProof::parse(text.as_bytes()));
        assert_eq!(parse(&format!("OutProofV1{digits}")), WalletFault::OldProof);
        for text in
            ["", "InProofV2", start, &format!("SpendProofV1{digits}"), &clean.replace('1', "0")]
        {
            assert_eq!(parse(text), WalletFault::InvalidProof);
        }
    }
}
