//! The worst case is a network with the most eras, the longest window and the longest solutions.

use crate::{Network, Zcash};
use alloc::vec::Vec;
use assay_equihash::Params;
use assay_header_chain::{Eras, Height, MAX_ERAS, PAGE_LEN};
use assay_zcash::{
    Era, MAX_HISTORY, MAX_TRANSACTION_LEN, MAX_WINDOW,
    synthetic::{self, Builder, quick_network},
};
use core::array;
use pallet_equihash::VerifyEquihash;
use pallet_relay::benchmarking::{Branch, Buried, WorstCases};

/// A history that ends here lies on the most pages.
const HEIGHT: Height = 2 * MAX_HISTORY + PAGE_LEN / 2;

/// All eras but the first are far off, so that a search passes each.
fn network() -> Network {
    let quick = quick_network(Params::N200K9, MAX_WINDOW);
    let rules = quick.eras.all()[0].rules;
    let eras: [_; MAX_ERAS as usize] = array::from_fn(|index| (1_000 * index as u32, rules));
    Network { is_test: false, eras: Eras::new(eras), ..quick }
}

fn builder(height: Height) -> Builder {
    Builder::new(network(), height, height.into())
}

fn headers(mut builder: Builder, count: u32) -> Result<Vec<Vec<u8>>, &'static str> {
    (0..count).map(|_| Ok(builder.unsolved(builder.tip().time + 1, [0; 32])?)).collect()
}

impl<Equihash: VerifyEquihash + 'static> WorstCases for Zcash<Equihash> {
    const TIMED_HEADERS: u32 = 200;
    const TIMED_PROOF_LEN: u32 = MAX_TRANSACTION_LEN / 4;

    fn long_history(count: u32) -> Result<Branch<Self>, &'static str> {
        let builder = builder(HEIGHT);
        Ok((builder.checkpoint(), headers(builder, count)?))
    }

    fn last_era() -> Era {
        network().eras.all()[MAX_ERAS as usize - 1]
    }

    fn first_batch() -> Result<Branch<Self>, &'static str> {
        let builder = builder(0);
        Ok((builder.checkpoint(), headers(builder, 1)?))
    }

    fn slowest_proof(len: u32) -> Result<Buried<Self>, &'static str> {
        let builder = builder(PAGE_LEN - 1);
        let (proof, root) = synthetic::slowest_proof(builder.height(), builder.tip().id, len)?;
        let mut checkpoint = builder.checkpoint();
        checkpoint.history.iter_mut().for_each(|header| header.detail.merkle_root = root);
        Ok(((checkpoint, headers(builder, 1)?), proof))
    }

    fn slowest_payment(_: u32, _: u32) -> Result<Option<Buried<Self>>, &'static str> {
        Ok(None)
    }
}
