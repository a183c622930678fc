//! Each call, with the longest text.

use crate::{
    Call, Config, Label, MAX_ASSET_LEN, MAX_LABEL_LEN, NextId, Pallet, Series, SeriesId, Snapshots,
    Unit,
};
use alloc::{vec, vec::Vec};
use frame_benchmarking::v2::*;
use frame_support::{
    pallet_prelude::*,
    traits::fungible::{Inspect, Unbalanced},
};
use frame_system::RawOrigin;
use pallet_sum_trie::{Claim, CompactProof, Digest, Path, Root};
use sp_runtime::Saturating;

const ROOT: Root = Root::Sum(Digest::EMPTY);

fn longest_text() -> (Label, Unit) {
    let label = BoundedVec::truncate_from(vec![b'a'; MAX_LABEL_LEN as usize]);
    let asset = BoundedVec::truncate_from(vec![b'a'; MAX_ASSET_LEN as usize]);
    (label, Unit { asset, decimals: 8 })
}

fn publisher<T: Config>() -> Result<RawOrigin<T::AccountId>, BenchmarkError> {
    // Not whitelisted: a proxy or a multisig can send the call, so the fee may not have read it.
    let who = account("publisher", 0, 0);
    let for_snapshot = Pallet::<T>::deposit_for((MAX_LABEL_LEN + MAX_ASSET_LEN) as usize);
    let deposits = T::SeriesDeposit::get().saturating_add(for_snapshot);
    T::Currency::write_balance(&who, T::Currency::minimum_balance().saturating_add(deposits))?;
    Ok(RawOrigin::Signed(who))
}

fn empty_series<T: Config>() -> Result<(RawOrigin<T::AccountId>, SeriesId), BenchmarkError> {
    let origin = publisher::<T>()?;
    let series = NextId::<T>::get();
    Pallet::<T>::open(origin.clone().into(), 0)?;
    Ok((origin, series))
}

fn series_of_one<T: Config>() -> Result<(RawOrigin<T::AccountId>, SeriesId), BenchmarkError> {
    let (origin, series) = empty_series::<T>()?;
    let (label, unit) = longest_text();
    Pallet::<T>::publish(origin.clone().into(), series, ROOT, label, unit)?;
    Ok((origin, series))
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn open() -> Result<(), BenchmarkError> {
        let origin = publisher::<T>()?;
        let series = NextId::<T>::get();
        #[extrinsic_call]
        _(origin, u64::MAX);

        assert!(Series::<T>::contains_key(series));
        Ok(())
    }

    #[benchmark]
    fn publish() -> Result<(), BenchmarkError> {
        let (origin, series) = empty_series::<T>()?;
        let (label, unit) = longest_text();
        #[extrinsic_call]
        _(origin, series, ROOT, label, unit);

        assert!(Snapshots::<T>::contains_key(series, 0));
        Ok(())
    }

    #[benchmark]
    fn prune() -> Result<(), BenchmarkError> {
        let (origin, series) = series_of_one::<T>()?;
        #[extrinsic_call]
        _(origin, series, 0);

        assert!(!Snapshots::<T>::contains_key(series, 0));
        Ok(())
    }

    #[benchmark]
    fn close() -> Result<(), BenchmarkError> {
        let (origin, series) = empty_series::<T>()?;
        #[extrinsic_call]
        _(origin, series);

        assert!(!Series::<T>::contains_key(series));
        Ok(())
    }

    #[benchmark]
    fn verify_published() -> Result<(), BenchmarkError> {
        let (origin, series) = series_of_one::<T>()?;
        let claim = Claim::Absent { path: Path::default() };
        let proof = CompactProof {
            depth: 0,
            empty_mask: Vec::new(),
            side_nodes: Vec::new(),
            other_leaf: None,
        };
        #[extrinsic_call]
        verify(origin, series, 0, claim, proof);

        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, sp_io::TestExternalities::default(), crate::tests::Test);
}
