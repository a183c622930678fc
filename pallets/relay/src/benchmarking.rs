//! The benchmarks that both relays have. Each function prepares one, and gives what is to be timed.

use crate::{Metered, RelayStorage, Tally};
use alloc::vec::Vec;
use assay_header_chain::{
    Chain, Error, ForkHeader, Header, Limits, MemoryStore, PAGE_LEN, Store,
    synthetic::{self, Trusting, id},
};
use core::hint::black_box;

/// The most pages that are measured.
pub const MAX_PAGES: u32 = 64;

/// A chain's refusal, as a benchmark's failure.
pub type Result<T> = core::result::Result<T, &'static str>;

/// The blocks of the first so many `pages`.
fn headers<Detail: Default>(pages: u32) -> Vec<Header<Detail>> {
    let header = |number| Header { id: id(number), work: number.into(), ..Header::default() };
    (0..pages * PAGE_LEN).map(header).collect()
}

fn start<S: Store>(store: S, headers: &[Header<S::Detail>]) -> Result<Chain<S>> {
    let len = headers.len() as u32;
    let limits = Limits { kept: len, depth: 0, history: len, fork_headers: u32::MAX };
    Ok(Chain::start(store, limits, len - 1, headers)?)
}

/// A search through every page finds nothing.
pub fn read_pages<S: RelayStorage>(pages: u32) -> Result<impl FnOnce()> {
    let headers = headers(pages);
    start(Metered::<S>::new(&mut Tally::default()), &headers)?;
    let mut chain = start(MemoryStore::default(), &headers)?;
    let strangers: Vec<_> = (u32::MAX - 64..u32::MAX).map(id).collect();
    Ok(move || {
        let mut tally = Tally::default();
        for place in 0..pages {
            black_box(Metered::<S>::new(&mut tally).page(place));
        }
        black_box(chain.last_known(&strangers, 0));
    })
}

/// Each header is also put in its place on a page.
pub fn write_pages<S: RelayStorage>(pages: u32) -> impl FnOnce() -> Result<()> {
    let headers = headers::<S::Detail>(pages);
    move || {
        start(MemoryStore::default(), &headers)?;
        let mut tally = Tally::default();
        for (place, page) in (0..).zip(headers.as_chunks().0) {
            Metered::<S>::new(&mut tally).put_page(place, page);
        }
        Ok(())
    }
}

/// The list is read, written back, and pruned whole, which takes longer than winning does.
pub fn fork_headers<S: RelayStorage>(count: u32) -> impl FnOnce() -> Result<()> {
    const FIRST: u32 = 1_000;
    let fork = |number| ForkHeader {
        parent: id(FIRST + number - 1),
        height: number,
        header: Header { id: id(FIRST + number), ..Header::default() },
    };
    Metered::<S>::new(&mut Tally::default()).put_forks((1..=count).map(fork).collect());

    || {
        let mut tally = Tally::default();
        let mut stored = Metered::<S>::new(&mut tally);
        let forks = stored.forks();
        stored.put_forks(forks.clone());

        let mut memory = MemoryStore::default();
        let state = start(&mut memory, &[Header { id: id(0), ..Header::default() }])?.state();
        memory.put_forks(forks);
        let limits = Limits { kept: 1, depth: 0, history: 1, fork_headers: u32::MAX };
        let mut chain = Chain::open(&mut memory, limits, state);
        let batch = chain.check(&Trusting::default(), [&synthetic::header(1, 0, 1)[..]])?;
        chain.accept(batch.verify(|_| Ok::<_, Error>(()))?);
        if memory.forks().is_empty() { Ok(()) } else { Err("the forks were not pruned") }
    }
}
