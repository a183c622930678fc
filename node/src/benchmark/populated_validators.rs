//! The validators of the populated chain.

use super::populated::Signer;
use assay_runtime::{Runtime, SessionKeys, config::MAX_AUTHORITIES};
use codec::Encode;
use pallet_session::{NextKeys, Validators};
use sp_core::{Pair, ed25519, proof_of_possession::ProofOfPossessionGenerator};

/// Those beside Alice, who fill the set. They have no slots and no votes, since no session starts.
pub const VALIDATORS: u32 = MAX_AUTHORITIES - 1;

/// Session keys for `signer`, and the proof that it has them.
pub fn registration(signer: Signer) -> (SessionKeys, Vec<u8>) {
    let owner = signer.account();
    let mut aura = signer.pair();
    let mut grandpa = ed25519::Pair::from_seed(owner.as_ref());
    let proof = (
        aura.generate_proof_of_possession(owner.as_ref()),
        grandpa.generate_proof_of_possession(owner.as_ref()),
    );
    (SessionKeys { aura: aura.public().into(), grandpa: grandpa.public().into() }, proof.encode())
}

pub fn add() {
    for signer in (0..VALIDATORS).map(Signer::Validator) {
        NextKeys::<Runtime>::insert(signer.account(), registration(signer).0);
        Validators::<Runtime>::append(signer.account());
    }
}
