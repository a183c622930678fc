//! A header that the project mined, whole and damaged.

use assay_testing::{flip_bit, vector_tests, vectors};
use assay_work::TargetError;
use assay_zcash::{
    Error, HEADER_LEN, INPUT_LEN, ParsedHeader, PublicNetwork as Network, synthetic::ZCASH_HEADER,
    verify_header,
};
use std::collections::HashMap;

fn with_bits(network: Network, bits: u32) -> Result<(), Error> {
    let mut header = *ZCASH_HEADER;
    header[104..108].copy_from_slice(&bits.to_le_bytes());
    verify_header(network, &header).map(drop)
}

#[test]
fn a_verified_header_tells_its_fields() {
    let header = verify_header(Network::Testnet, ZCASH_HEADER).unwrap();
    assert_eq!(header.parent().to_vec(), (0..32).rev().collect::<Vec<u8>>());
    assert_eq!(header.merkle_root().to_vec(), (32..64).rev().collect::<Vec<u8>>());
    assert_eq!((header.time(), header.network()), (1_700_000_000, Network::Testnet));
    assert_eq!(header.work().to_string(), "32");
    assert!(header.id()[0] < 8);
}

#[test]
fn any_flipped_bit_is_refused() {
    for bit in 0..8 * ZCASH_HEADER.len() {
        assert!(
            verify_header(Network::Testnet, &flip_bit(ZCASH_HEADER, bit)).is_err(),
            "bit {bit}"
        );
    }
}

#[test]
fn a_header_has_one_encoding() {
    let (input, solution) = (&ZCASH_HEADER[..INPUT_LEN], &ZCASH_HEADER[INPUT_LEN + 3..]);
    for (prefix, suffix, error) in [
        (&[0xfe, 0x40, 0x05, 0, 0][..], &[][..], Error::WrongHeaderLength),
        (&[0xfd, 0x41, 0x05], &[], Error::WrongSolutionPrefix),
        (&[0xfd, 0x41, 0x05], &[0], Error::WrongHeaderLength),
        (&[0xfd, 0x40, 0x05], &[0], Error::WrongHeaderLength),
    ] {
        assert_eq!(
            verify_header(Network::Testnet, &[input, prefix, solution, suffix].concat()),
            Err(error)
        );
    }
    assert_eq!(verify_header(Network::Testnet, &[]), Err(Error::WrongHeaderLength));
}

#[test]
fn each_network_has_its_easiest_target() {
    for (network, easiest, too_easy) in
        [(Network::Mainnet, 0x1f07_ffff, 0x1f08_0000), (Network::Testnet, 0x2007_ffff, 0x2008_0000)]
    {
        assert_ne!(with_bits(network, easiest), Err(Error::TargetAboveLimit));
        assert_eq!(with_bits(network, too_easy), Err(Error::TargetAboveLimit));
    }
    assert_eq!(with_bits(Network::Mainnet, 0x1c01_0000), Err(Error::HashAboveTarget));
    assert_eq!(
        with_bits(Network::Mainnet, 0x0492_3456),
        Err(Error::InvalidTarget(TargetError::Negative))
    );
}

#[test]
fn a_version_is_signed_and_at_least_4() {
    let with_version = |version: i32| [&version.to_le_bytes(), &ZCASH_HEADER[4..]].concat();
    for version in [i32::MIN, -1, 0, 3] {
        let header = with_version(version);
        assert_eq!(verify_header(Network::Testnet, &header), Err(Error::VersionTooLow));
    }
    for version in [4, 5, 0x2000_0000, i32::MAX] {
        assert!(
            ParsedHeader::parse(assay_equihash::Params::N200K9, &with_version(version)).is_ok()
        );
    }
}

vector_tests!(
    fn zcash_headers_have_their_published_hashes_and_parents() {
        let mut verified = HashMap::new();
        for record in [vectors("zcash-headers"), vectors("zcash-blocks")].concat() {
            let is_mainnet = record.text("network") == "mainnet";
            let bytes = if record.has("block") {
                record.bytes("block")[..HEADER_LEN].to_vec()
            } else {
                record.bytes("header")
            };
            let header =
                verify_header(if is_mainnet { Network::Mainnet } else { Network::Testnet }, &bytes)
                    .unwrap();
            assert_eq!(header.id(), record.array("hash"));
            verified.insert((is_mainnet, record.number::<u32>("height")), header);
        }
        for height in 3_000_001..=3_000_143 {
            assert_eq!(verified[&(true, height)].parent(), verified[&(true, height - 1)].id());
        }
    }
);
