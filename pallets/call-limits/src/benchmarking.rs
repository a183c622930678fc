//! Each benchmark takes the call that costs the most for one count of its size.

use crate::{Config, Pallet};
use alloc::{vec, vec::Vec};
use assay_pallet_support::carry;
use codec::{Decode, Encode};
use core::hint::black_box;
use frame_benchmarking::v2::*;
use frame_support::{
    dispatch::{DispatchClass, GetDispatchInfo},
    traits::Get,
};
use sp_runtime::{generic::UncheckedExtrinsic, traits::TrailingZeroInput};

type Bare<T> = UncheckedExtrinsic<(), <T as frame_system::Config>::RuntimeCall, (), ()>;

/// An extrinsic with a list of `count` lists, each of `len` bytes.
fn lists<T: Config>(count: usize, len: usize) -> Bare<T> {
    let call = frame_system::Call::<T>::kill_storage { keys: vec![vec![0; len]; count] };
    Bare::<T>::new_bare(call.into())
}

/// Up to `count` items of `len` bytes, as take half a block. A longer call than a block is never measured.
fn within_a_block<T: Config>(count: u32, len: u32) -> u32 {
    count.min(T::BlockLength::get().max.get(DispatchClass::Operational) / 2 / len)
}

/// The executive decodes a call twice, and the extension measures it twice. The audit shows that an importer pays
/// up to half as much again, as for memory that it has not touched before, so there is a third turn.
fn decode_and_measure<T: Config>(encoding: &[u8]) -> Result<(), BenchmarkError> {
    let decode = || Bare::<T>::decode(&mut &encoding[..]).map_err(|_| "not an extrinsic");
    for extrinsic in [decode()?, decode()?, decode()?] {
        black_box(Pallet::<T>::size_of(&extrinsic.function).map_err(<&str>::from)?);
    }
    Ok(())
}

/// Of all the runtime's calls, with zeros for arguments, the one that takes longest to weigh.
fn slowest_to_weigh<T: Config>() -> Option<T::RuntimeCall> {
    let decode = |indices: u16| {
        T::RuntimeCall::decode(&mut TrailingZeroInput::new(&indices.to_be_bytes())).ok()
    };
    let time = |call: &T::RuntimeCall| {
        let started = frame_benchmarking::current_time();
        for _ in 0..50 {
            black_box(black_box(call).get_dispatch_info());
        }
        frame_benchmarking::current_time().saturating_sub(started)
    };
    // The calls take turns, or one slow spell of the machine would cover all of a quick call's tries.
    let mut calls: Vec<_> =
        (0..=u16::MAX).filter_map(decode).map(|call| (call, u128::MAX)).collect();
    for _ in 0..20 {
        for (call, least) in &mut calls {
            *least = time(call).min(*least);
        }
    }
    calls.into_iter().max_by_key(|(_, least)| *least).map(|(call, _)| call)
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn carry_bytes(b: Linear<0, { 2 << 20 }>) -> Result<(), BenchmarkError> {
        let bytes = vec![0_u8; b as usize];
        #[block]
        {
            carry::<T, _>(bytes)?;
        }
        Ok(())
    }

    #[benchmark]
    fn decode_bytes(
        b: Linear<0, { within_a_block::<T>(2 << 20, 1) }>,
    ) -> Result<(), BenchmarkError> {
        let encoding = lists::<T>(b as usize / size_of::<Vec<u8>>(), 0).encode();
        #[block]
        {
            decode_and_measure::<T>(&encoding)?;
        }
        Ok(())
    }

    #[benchmark]
    fn allocate(a: Linear<0, { within_a_block::<T>(50_000, 32) }>) -> Result<(), BenchmarkError> {
        let encoding = lists::<T>(a as usize, 1).encode();
        #[block]
        {
            decode_and_measure::<T>(&encoding)?;
        }
        Ok(())
    }

    #[benchmark]
    fn weigh_bytes(b: Linear<0, { 2 << 20 }>) -> Result<(), BenchmarkError> {
        let call = slowest_to_weigh::<T>().ok_or("the runtime has no call")?;
        let calls = vec![call; b as usize / size_of::<T::RuntimeCall>()];
        #[block]
        {
            for call in &calls {
                black_box(call.get_dispatch_info());
            }
        }
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::mock::Test);
}
