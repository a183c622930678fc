//! The worst case is a network with the most eras, whose seed changes, and whose blocks' times are out of order.

use crate::{Call, Config, Followed, HeaderBytes, Network, Pallet};
use alloc::{boxed::Box, vec::Vec};
use assay_header_chain::{Eras, Height, MAX_ERAS, MemoryStore, PAGE_LEN};
use assay_monero::{
    Context,
    synthetic::{self, Builder},
};
use assay_pallet_common::carry;
use assay_pallet_relay::{
    Usage,
    benchmarking::{self as shared, MAX_PAGES},
};
use core::array;
use frame_benchmarking::v2::*;
use frame_support::traits::{EnsureOrigin, Get};
use frame_system::RawOrigin;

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

fn headers(builder: &mut Builder, count: u32) -> Result<Vec<HeaderBytes>, &'static str> {
    let next = |_| Ok(HeaderBytes::truncate_from(builder.next(TIME, [0; 32], u32::MAX)?));
    (0..count).map(next).collect()
}

fn submit_unhashed<T: Config>(headers: &[HeaderBytes]) -> Result<(), BenchmarkError> {
    Pallet::<T>::do_submit(headers, &mut Usage::new(headers.len()), |_, _| Ok(Vec::new()))?;
    Ok(())
}

fn admin<T: Config>() -> Result<T::RuntimeOrigin, BenchmarkError> {
    T::AdminOrigin::try_successful_origin().map_err(|()| BenchmarkError::Weightless)
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn start() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        let checkpoint = builder(HEIGHT).checkpoint(network());
        Pallet::<T>::do_start(checkpoint.clone())?;
        #[block]
        {
            Pallet::<T>::start(origin, carry::<T, _>(checkpoint)?)?;
        }
        Ok(())
    }

    #[benchmark]
    fn schedule_era() -> Result<(), BenchmarkError> {
        let origin = admin::<T>()?;
        Pallet::<T>::do_start(builder(HEIGHT).checkpoint(network()))?;
        let last = network().eras.all()[MAX_ERAS as usize - 1];
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, last.height, last.rules);
        Ok(())
    }

    #[benchmark]
    fn submit() -> Result<(), BenchmarkError> {
        let mut builder = builder(0);
        let network = Network { seed_epoch: 1, seed_lag: 1, ..network() };
        Pallet::<T>::do_start(builder.checkpoint(network))?;
        let headers = headers(&mut builder, 2)?;
        #[block]
        {
            submit_unhashed::<T>(&headers)?;
        }
        assert_eq!(Followed::<T>::get().map(|record| record.seeds.len()), Some(2));
        Ok(())
    }

    #[benchmark]
    fn check_headers(n: Linear<1, 32>) -> Result<(), BenchmarkError> {
        let mut builder = builder(HEIGHT);
        let checkpoint = builder.checkpoint(network());
        let chain = checkpoint.start(MemoryStore::default(), Pallet::<T>::limits());
        let mut chain = chain.map_err(<&str>::from)?;
        let context = Context { network: &checkpoint.network, seeds: &checkpoint.seeds, now: TIME };
        let headers = headers(&mut builder, n)?;
        #[block]
        {
            let headers = carry::<T, _>(headers)?;
            let bytes = headers.iter().map(|header| &header[..]);
            chain.check(&context, bytes).map_err(<&str>::from)?;
        }
        Ok(())
    }

    #[benchmark]
    fn read_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let read = shared::read_pages::<Pallet<T>>(p)?;
        #[block]
        {
            read();
        }
        Ok(())
    }

    #[benchmark]
    fn write_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let write = shared::write_pages::<Pallet<T>>(p);
        #[block]
        {
            write()?;
        }
        Ok(())
    }

    #[benchmark]
    fn fork_headers(f: Linear<0, { T::MaxForkHeaders::get() }>) -> Result<(), BenchmarkError> {
        let handle = shared::fork_headers::<Pallet<T>>(f);
        #[block]
        {
            handle()?;
        }
        Ok(())
    }

    #[benchmark]
    fn confirm(b: Linear<0, 1_024>) -> Result<(), BenchmarkError> {
        // The block and the tip are on two pages.
        let mut builder = builder(PAGE_LEN - 1);
        let mut checkpoint = builder.checkpoint(network());
        let (proof, detail) =
            synthetic::proof(builder.height(), builder.tip().id, b / 32).map_err(<&str>::from)?;
        checkpoint.history.iter_mut().for_each(|header| header.detail = detail);
        Pallet::<T>::do_start(checkpoint)?;
        submit_unhashed::<T>(&headers(&mut builder, 1)?)?;
        let origin = RawOrigin::Signed(whitelisted_caller());
        #[block]
        {
            Pallet::<T>::confirm(origin.into(), Box::new(carry::<T, _>(proof)?), 2)?;
        }
        Ok(())
    }

    impl_benchmark_test_suite!(
        Pallet,
        sp_io::TestExternalities::default(),
        crate::tests::mock::Test
    );
}
