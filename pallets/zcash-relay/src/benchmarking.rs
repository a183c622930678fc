//! The worst case is a network with the most eras, the longest window and the longest solutions.

use crate::{Call, Config, Followed, FreeTaken, HeaderBytes, Network, Pallet};
use alloc::{boxed::Box, vec::Vec};
use assay_equihash::Params;
use assay_header_chain::{Eras, Height, MAX_ERAS, MemoryStore, PAGE_LEN};
use assay_pallet_common::carry;
use assay_pallet_relay::{
    Usage,
    benchmarking::{self as shared, MAX_PAGES},
};
use assay_zcash::{
    Context, MAX_HISTORY, MAX_TRANSACTION_LEN, MAX_WINDOW,
    synthetic::{Builder, quick_network, slowest_proof},
};
use core::array;
use frame_benchmarking::v2::*;
use frame_support::traits::{EnsureOrigin, Get};
use frame_system::RawOrigin;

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

fn headers(builder: &mut Builder, count: u32) -> Result<Vec<HeaderBytes>, &'static str> {
    let next = |_| {
        let header = builder.unsolved(builder.tip().time + 1, [0; 32])?;
        Ok(HeaderBytes::truncate_from(header))
    };
    (0..count).map(next).collect()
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
        let checkpoint = builder(HEIGHT).checkpoint();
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
        Pallet::<T>::do_start(builder(HEIGHT).checkpoint())?;
        let last = network().eras.all()[MAX_ERAS as usize - 1];
        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, last.height, last.rules);
        Ok(())
    }

    #[benchmark]
    fn submit() -> Result<(), BenchmarkError> {
        let mut builder = builder(0);
        Pallet::<T>::do_start(builder.checkpoint())?;
        let headers = headers(&mut builder, 1)?;
        #[block]
        {
            Pallet::<T>::do_submit(&headers, &mut Usage::new(1), |_| Ok(()))?;
        }
        assert_eq!(Followed::<T>::get().map(|record| record.chain.height()), Some(1));
        assert_eq!(FreeTaken::<T>::get().1, T::FreeHeaders::get().min(1));
        Ok(())
    }

    #[benchmark]
    fn check_headers(n: Linear<1, 200>) -> Result<(), BenchmarkError> {
        let mut builder = builder(HEIGHT);
        let checkpoint = builder.checkpoint();
        let chain = checkpoint.start(MemoryStore::default(), Pallet::<T>::limits());
        let mut chain = chain.map_err(<&str>::from)?;
        let context = Context { network: &checkpoint.network, now: u64::MAX };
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
    fn confirm(b: Linear<0, { MAX_TRANSACTION_LEN / 4 }>) -> Result<(), BenchmarkError> {
        // The block and the tip are on two pages.
        let mut builder = builder(PAGE_LEN - 1);
        let mut checkpoint = builder.checkpoint();
        let (proof, root) =
            slowest_proof(builder.height(), builder.tip().id, b).map_err(<&str>::from)?;
        checkpoint.history.iter_mut().for_each(|header| header.detail.merkle_root = root);
        Pallet::<T>::do_start(checkpoint)?;
        Pallet::<T>::do_submit(&headers(&mut builder, 1)?, &mut Usage::new(1), |_| Ok(()))?;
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
