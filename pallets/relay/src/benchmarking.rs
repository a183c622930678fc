//! The benchmarks of every relay. Its protocol supplies the worst cases.

use crate::{
    Call, Config, DetailOf, Followed, Forks, FreeTaken, HeaderOf, Pallet, PalletStore, ProofOf,
    Protocol, StoreUse,
};
use alloc::{boxed::Box, vec::Vec};
use assay_header_chain::{
    Chain, Era, ForkHeader, Header, Limits, MemoryStore, PAGE_LEN, Store,
    synthetic::{self, Trusting, id},
};
use assay_pallet_support::carry;
use core::hint::black_box;
use frame_benchmarking::{benchmarking::add_to_whitelist, v2::*};
use frame_support::{pallet_prelude::*, traits::Time};
use frame_system::RawOrigin;

const MAX_PAGES: u32 = 64;
// A Monero payment's bounds. A shorter prefix has no room for the most outputs.
const PREFIX_LENS: [u32; 2] = [2 << 10, 32 << 10];
const MAX_OUTPUTS: u32 = 16;

/// A checkpoint, and headers after it that are valid but for their work.
pub type Branch<P> = (<P as Protocol>::Checkpoint, Vec<Vec<u8>>);

/// A proof in the checkpoint's block, and one header, which lies on another page.
pub type Buried<P> = (Branch<P>, <P as Protocol>::Proof);

/// The inputs on which a protocol is slowest.
pub trait WorstCases: Protocol {
    /// The most headers whose checks are timed.
    const TIMED_HEADERS: u32;
    /// The most bytes for which `confirm` is timed.
    const TIMED_PROOF_LEN: u32;

    /// The checkpoint whose history lies on the most pages, and so many `headers` after it.
    fn long_history(headers: u32) -> Result<Branch<Self>, &'static str>;

    /// The last era that the network of [`Self::long_history`] has room for.
    fn last_era() -> Era<Self::EraRules>;

    /// A checkpoint at height 0, and the shortest batch that is free and changes the seeds, if there are any.
    fn first_batch() -> Result<Branch<Self>, &'static str>;

    /// A proof that has grown to `len` bytes.
    fn slowest_proof(len: u32) -> Result<Buried<Self>, &'static str>;

    /// The proof of a hidden payment, unless the protocol has none.
    fn slowest_payment(prefix_len: u32, outputs: u32)
    -> Result<Option<Buried<Self>>, &'static str>;
}

fn bounded<T: Config<I>, I: 'static>(headers: Vec<Vec<u8>>) -> Vec<HeaderOf<T, I>> {
    headers.into_iter().map(BoundedVec::truncate_from).collect()
}

/// The proofs of work have benchmarks in their own pallets.
fn submit_without_work<T: Config<I>, I: 'static>(headers: &[HeaderOf<T, I>]) -> DispatchResult {
    let record = Pallet::<T, I>::record()?;
    let mut store_use = StoreUse::default();
    let mut chain = Pallet::<T, I>::open(&record, &mut store_use);
    let batch = Pallet::<T, I>::check(&record, &mut chain, headers)?;
    let batch = batch.verify(|_| DispatchResult::Ok(()))?;
    Pallet::<T, I>::accept(record, chain, batch, headers.len()).map(drop)
}

fn prepare_proof<T: Config<I>, I: 'static>(
    ((checkpoint, headers), proof): Buried<T::Protocol>,
) -> Result<ProofOf<T, I>, DispatchError> {
    Pallet::<T, I>::do_start(checkpoint)?;
    submit_without_work::<T, I>(&bounded::<T, I>(headers))?;
    Ok(proof)
}

/// The call, and the reading of the clock that the trait has in place of the call's event.
fn confirm_call<T: Config<I>, I: 'static>(
    caller: T::AccountId,
    proof: ProofOf<T, I>,
) -> DispatchResult {
    black_box(T::Clock::now());
    Pallet::<T, I>::confirm(RawOrigin::Signed(caller).into(), Box::new(carry::<T, _>(proof)?), 2)
}

fn admin<T: Config<I>, I: 'static>() -> Result<T::RuntimeOrigin, BenchmarkError> {
    T::AdminOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)
}

/// The headers of the first so many `pages`.
fn stored_headers<Detail: Default>(pages: u32) -> Vec<Header<Detail>> {
    let header = |number| Header { id: id(number), work: number.into(), ..Header::default() };
    (0..pages * PAGE_LEN).map(header).collect()
}

fn chain_of<S: Store>(store: S, headers: &[Header<S::Detail>]) -> Result<Chain<S>, &'static str> {
    let len = headers.len() as u32;
    let limits = Limits { kept: len, depth: 0, history: len, fork_headers: u32::MAX };
    Ok(Chain::start(store, limits, len - 1, headers)?)
}

/// Has a chain in memory prune all of `forks`, which takes longer than if one of them won.
fn prune<Detail: Copy + Default>(forks: Vec<ForkHeader<Detail>>) -> Result<(), &'static str> {
    let mut memory = MemoryStore::default();
    let state = chain_of(&mut memory, &[Header { id: id(0), ..Header::default() }])?.state();
    memory.put_forks(forks);
    let limits = Limits { kept: 1, depth: 0, history: 1, fork_headers: u32::MAX };
    let mut chain = Chain::open(&mut memory, limits, state);
    let batch = chain.check(&Trusting::default(), [&synthetic::header(1, 0, 1)[..]])?;
    chain.accept(batch.verify(|_| Ok::<_, &'static str>(()))?);
    ensure!(memory.forks().is_empty(), "the forks were not pruned");
    Ok(())
}

#[instance_benchmarks(where <T as Config<I>>::Protocol: WorstCases)]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn start() -> Result<(), BenchmarkError> {
        let origin = admin::<T, I>()?;
        let (checkpoint, _) = T::Protocol::long_history(0)?;
        Pallet::<T, I>::do_start(checkpoint.clone())?;
        #[block]
        {
            Pallet::<T, I>::start(origin, carry::<T, _>(checkpoint)?)?;
        }
        Ok(())
    }

    #[benchmark]
    fn schedule_era() -> Result<(), BenchmarkError> {
        let origin = admin::<T, I>()?;
        let (checkpoint, _) = T::Protocol::long_history(0)?;
        Pallet::<T, I>::do_start(checkpoint)?;
        let Era { height, rules } = T::Protocol::last_era();
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, height, rules);
        Ok(())
    }

    #[benchmark]
    fn submit() -> Result<(), BenchmarkError> {
        let (checkpoint, headers) = T::Protocol::first_batch()?;
        Pallet::<T, I>::do_start(checkpoint)?;
        let before = Followed::<T, I>::get().ok_or("not started")?;
        let headers = bounded::<T, I>(headers);
        // `fork_headers` pays for the forks, by their number.
        add_to_whitelist(Forks::<T, I>::hashed_key().to_vec().into());
        #[block]
        {
            submit_without_work::<T, I>(&headers)?;
        }
        let after = Followed::<T, I>::get().ok_or("not started")?;
        let len = headers.len() as u32;
        assert_eq!(after.chain.height(), len);
        assert!(after.seeds != before.seeds || after.seeds.encoded_size() == 0);
        assert!(FreeTaken::<T, I>::get().1 == len || T::FreeHeaders::get() < len);
        Ok(())
    }

    #[benchmark]
    fn check_headers(n: Linear<1, { T::Protocol::TIMED_HEADERS }>) -> Result<(), BenchmarkError> {
        let (checkpoint, headers) = T::Protocol::long_history(n)?;
        let started =
            T::Protocol::start(checkpoint, MemoryStore::default(), Pallet::<T, I>::limits());
        let (record, mut chain) = started.map_err(<&str>::from)?;
        let headers = bounded::<T, I>(headers);
        #[block]
        {
            let headers = carry::<T, _>(headers)?;
            let bytes = headers.iter().map(|header| header.as_slice());
            let checked = T::Protocol::check(&record, &mut chain, u64::MAX, bytes);
            checked.map_err(Pallet::<T, I>::dispatch_error)?;
        }
        Ok(())
    }

    /// A search through every page finds nothing.
    #[benchmark]
    fn read_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let headers = stored_headers::<DetailOf<T, I>>(p);
        let mut store_use = StoreUse::default();
        let mut store = PalletStore::<T, I>::new(&mut store_use);
        chain_of(&mut store, &headers)?;
        let mut in_memory = chain_of(MemoryStore::default(), &headers)?;
        let strangers: Vec<_> = (u32::MAX - 64..u32::MAX).map(id).collect();
        #[block]
        {
            for place in 0..p {
                black_box(store.page(place));
            }
            black_box(in_memory.last_known(&strangers, 0));
        }
        Ok(())
    }

    /// Each header is also put on its page.
    #[benchmark]
    fn write_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let headers = stored_headers::<DetailOf<T, I>>(p);
        let mut store_use = StoreUse::default();
        let mut store = PalletStore::<T, I>::new(&mut store_use);
        #[block]
        {
            chain_of(MemoryStore::default(), &headers)?;
            for (place, page) in (0..).zip(headers.as_chunks().0) {
                store.put_page(place, page);
            }
        }
        Ok(())
    }

    /// All headers have one length, so the measured proof holds for any `f` of them.
    #[benchmark(pov_mode = Measured)]
    fn fork_headers(f: Linear<0, { T::MaxForkHeaders::get() }>) -> Result<(), BenchmarkError> {
        const FIRST: u32 = 1_000;
        let fork = |number| ForkHeader {
            parent: id(FIRST + number - 1),
            height: number,
            header: Header { id: id(FIRST + number), ..Header::default() },
        };
        let mut store_use = StoreUse::default();
        let mut store = PalletStore::<T, I>::new(&mut store_use);
        store.put_forks((1..=f).map(fork).collect());
        #[block]
        {
            let forks = store.forks();
            store.put_forks(forks.clone());
            prune(forks)?;
        }
        Ok(())
    }

    #[benchmark]
    fn confirm(b: Linear<0, { T::Protocol::TIMED_PROOF_LEN }>) -> Result<(), BenchmarkError> {
        let proof = prepare_proof::<T, I>(T::Protocol::slowest_proof(b)?)?;
        let caller = whitelisted_caller();
        #[block]
        {
            confirm_call::<T, I>(caller, proof)?;
        }
        Ok(())
    }

    #[benchmark]
    fn confirm_payment(
        b: Linear<{ PREFIX_LENS[0] }, { PREFIX_LENS[1] }>,
        n: Linear<1, MAX_OUTPUTS>,
    ) -> Result<(), BenchmarkError> {
        let buried = T::Protocol::slowest_payment(b, n)?.ok_or(BenchmarkError::Weightless)?;
        let proof = prepare_proof::<T, I>(buried)?;
        let caller = whitelisted_caller();
        #[block]
        {
            confirm_call::<T, I>(caller, proof)?;
        }
        Ok(())
    }
}
