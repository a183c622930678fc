//! The worst case is a network with the most eras, whose seed changes, and whose blocks' times are out of order.

use crate::{Checkpoint, Monero, Network, Proof, Protocol};
use alloc::vec::Vec;
use assay_header_chain::{Eras, Height, MAX_ERAS, PAGE_LEN};
use assay_monero::{
    Detail, Era,
    synthetic::{self, Builder},
};
use core::array;
use pallet_randomx::{ReserveKeys, VerifyRandomX};
use pallet_relay::benchmarking::{Branch, Buried, WorstCases};

/// A checkpoint here has two seeds, and a history that lies on the most pages.
const HEIGHT: Height = 2_048;
/// Later than any ancestor's, and within two hours of a clock that stands at 0.
const TIME: u64 = 7_000;

/// All eras but the first are far off, so that a search passes each.
fn network() -> Network {
    let eras: [_; MAX_ERAS as usize] = array::from_fn(|index| (10_000 * index as u32, 16));
    Network { is_test: false, eras: Eras::new(eras), ..Network::regtest() }
}

fn builder(height: Height) -> Builder {
    let scattered = |place: usize| (place as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) % TIME;
    Builder::new(height, 0).with_times(scattered)
}

fn headers(mut builder: Builder, count: u32) -> Result<Vec<Vec<u8>>, &'static str> {
    (0..count).map(|_| Ok(builder.next(TIME, [0; 32], u32::MAX)?)).collect()
}

/// Puts a proof into the checkpoint's block, whose header must state `detail`.
fn bury<P>(proof: Proof, detail: Detail) -> Result<Buried<P>, &'static str>
where
    P: Protocol<Checkpoint = Checkpoint, Proof = Proof>,
{
    let builder = builder(PAGE_LEN - 1);
    let proof = Proof { height: builder.height(), block: builder.tip().id, ..proof };
    let mut checkpoint = builder.checkpoint(network());
    checkpoint.history.iter_mut().for_each(|header| header.detail = detail);
    Ok(((checkpoint, headers(builder, 1)?), proof))
}

impl<RandomX: VerifyRandomX + ReserveKeys + 'static> WorstCases for Monero<RandomX> {
    const TIMED_HEADERS: u32 = 32;
    const TIMED_PROOF_LEN: u32 = 1_024;

    fn long_history(count: u32) -> Result<Branch<Self>, &'static str> {
        let builder = builder(HEIGHT);
        Ok((builder.checkpoint(network()), headers(builder, count)?))
    }

    fn last_era() -> Era {
        network().eras.all()[MAX_ERAS as usize - 1]
    }

    fn first_batch() -> Result<Branch<Self>, &'static str> {
        let builder = builder(0);
        let network = Network { seed_epoch: 1, seed_lag: 1, ..network() };
        Ok((builder.checkpoint(network), headers(builder, 2)?))
    }

    fn slowest_proof(len: u32) -> Result<Buried<Self>, &'static str> {
        let (proof, detail) = synthetic::proof(0, [0; 32], len / 32)?;
        bury::<Self>(proof, detail)
    }

    fn slowest_payment(
        prefix_len: u32,
        outputs: u32,
    ) -> Result<Option<Buried<Self>>, &'static str> {
        let (transaction, payment) = synthetic::slowest_payment(prefix_len, outputs)?;
        let (proof, detail) = synthetic::proof_of(transaction, 0, [0; 32], 32)?;
        bury::<Self>(Proof { payment: Some(payment), ..proof }, detail).map(Some)
    }
}
