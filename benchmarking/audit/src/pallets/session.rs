//! Session keys.

use crate::{
    case::{Case, PalletAudit, Transaction},
    population::Signer,
};
use assay_reference::Kind::Storage;
use assay_runtime::{Runtime, SessionKeys};
use codec::Encode;
use pallet_session::{Call, Error};
use sp_core::{Pair, ed25519, proof_of_possession::ProofOfPossessionGenerator};

pub const AUDIT: PalletAudit = PalletAudit::of(cases);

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

fn cases() -> Vec<Case> {
    vec![
        Case::new(("Session.set_keys", "valid, with a first deposit", Storage), |number| {
            let signer = Signer::Funded(number);
            let (keys, proof) = registration(signer);
            Transaction::new(signer, Call::set_keys { keys, proof })
        }),
        Case::new(("Session.purge_keys", "valid, each after its keys", Storage), |number| {
            let signer = Signer::Funded(number / 2);
            let (keys, proof) = registration(signer);
            let is_first = number.is_multiple_of(2);
            let call = if is_first { Call::set_keys { keys, proof } } else { Call::purge_keys {} };
            Transaction::new(signer, call)
        }),
        Case::new(("Session.purge_keys", "refused", Storage), |number| {
            Transaction::new(Signer::Poor(number), Call::purge_keys {})
                .refused(Error::<Runtime>::NoKeys)
        }),
    ]
}
