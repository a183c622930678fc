//! A chain whose headers state their own work, for tests and benchmarks of the store.

use crate::{Error, Hash, Header, Height, Link, Rules};
use alloc::vec::Vec;
use codec::{DecodeAll, Encode};
use core::marker::PhantomData;

/// The hash of the made-up block of that number.
pub fn id(number: u32) -> Hash {
    let mut id = [0xaa; 32];
    id[28..].copy_from_slice(&number.to_be_bytes());
    id
}

/// The header of the block `number`, which adds `work` to that of the block `parent`.
pub fn header(number: u32, parent: u32, work: u128) -> Vec<u8> {
    (id(number), id(parent), work).encode()
}

/// Rules that believe every [`header`]. Each one's time is its height.
#[derive(Default)]
pub struct Trusting<Detail>(PhantomData<Detail>);

impl<Detail: Default> Rules<'_> for Trusting<Detail> {
    type Detail = Detail;
    type Parsed = (Hash, u128);
    type Proof = Hash;
    type Error = Error;

    fn parse(&self, mut bytes: &[u8]) -> Result<(Link, (Hash, u128)), Error> {
        let fields = DecodeAll::decode_all(&mut bytes);
        let (id, parent, work) = fields.map_err(|_| Error::UnknownParent)?;
        Ok((Link { id, parent }, (id, work)))
    }

    fn check(
        &self,
        &(id, own_work): &(Hash, u128),
        height: Height,
        ancestors: &[Header<Detail>],
    ) -> Result<(Header<Detail>, Hash), Error> {
        let parent = ancestors.last().ok_or(Error::TooLittleHistory)?;
        let work = parent.work.checked_add(own_work).ok_or(Error::Overflow)?;
        Ok((Header { id, time: height.into(), work, detail: Detail::default() }, id))
    }
}
