//! A header whose only fault is its version.

use crate::wasm::Chain;
use assay_equihash::Params;
use assay_runtime::Runtime;
use assay_solver::{Budget, Solver, with_nonce};
use assay_zcash::{PublicNetwork, synthetic::ZCASH_HEADER};
use sp_io::hashing::sha2_256;
use sp_keyring::Sr25519Keyring::Bob;

/// The sample header with version 3, mined again for the easiest target of the test network.
fn old_header() -> Vec<u8> {
    let prefix = [&3_u32.to_le_bytes(), &ZCASH_HEADER[4..108]].concat();
    let mut solver = Solver::new(Params::N200K9, &Budget::new(256 << 20)).unwrap();
    let headers = |nonce| {
        let input = with_nonce(&prefix, nonce);
        let solutions = solver.solve(&assay_zcash::PERSONALIZATION, &input).unwrap().into_iter();
        solutions
            .map(move |solution| [&input[..], &assay_zcash::SOLUTION_PREFIX, &solution].concat())
    };
    (0..).flat_map(headers).find(|header| sha2_256(&sha2_256(header))[31] < 7).unwrap()
}

#[test]
fn a_header_of_version_3_is_refused() {
    let header = old_header();
    let bytes = header.clone().try_into().unwrap();
    let call = pallet_equihash::Call::verify_zcash_header {
        network: PublicNetwork::Testnet,
        header: bytes,
    };
    let too_low = pallet_equihash::Error::<Runtime>::VersionTooLow;
    assert_eq!(Chain::today().block(Bob, [call.into()]).errors(), [too_low.into()]);
    assert!(assay_zcash::verify_header(PublicNetwork::Testnet, &header).is_err());

    let client = assay_testing::Client::offline();
    client.failure(
        &format!("verify zcash {} --network testnet", hex::encode(header)),
        1,
        "VersionTooLow",
    );
}
