//! The calls are measured with the least work on pages, and each kind of step on its own.

use crate::{
    BalanceOf, Call, Config, NextId, Pages, Pallet, Status, TrieId, Tries,
    deposit::Payer,
    metering::PricedSteps,
    pages::{HostSha256, StoredPages},
    witnessed::{MAX_WITNESS_LEN, MAX_WITNESS_STEPS},
};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use assay_pallet_support::carry;
use assay_sum_trie::{
    Batch, Change, Claim, Digest, Footprint, Format, Leaf, MAX_DEPTH, MAX_PAGE_LEN, PageId,
    PageStore, Path, Proof, Root, Trie, Unmetered,
};
use core::hint::black_box;
use frame_benchmarking::v2::*;
use frame_support::{
    pallet_prelude::*,
    traits::fungible::{Inspect, Unbalanced},
};
use frame_system::RawOrigin;
use sp_runtime::{Saturating, traits::Hash};

const LEFT: Path = Path([0; 32]);
const RIGHT: Path = Path([0xff; 32]);
const MAX_PAGES: u32 = 256;

fn set(path: Path, weight: u64) -> Change {
    Change::Set(Leaf { path, value: [7; 32], weight })
}

fn funded_caller<T: Config>() -> Result<T::AccountId, BenchmarkError> {
    // Not whitelisted: a proxy or a multisig can send the call, so the fee may not have read it.
    let who = account("owner", 0, 0);
    let deposit = Pallet::<T>::deposit_for(Footprint { pages: 1, bytes: MAX_PAGE_LEN as u64 });
    let funds: BalanceOf<T> = T::Currency::minimum_balance().saturating_add(deposit);
    T::Currency::write_balance(&who, funds)?;
    Ok(who)
}

fn trie_of<T: Config>(paths: &[Path]) -> Result<(RawOrigin<T::AccountId>, TrieId), BenchmarkError> {
    let who = funded_caller::<T>()?;
    let id = Pallet::<T>::do_create(who.clone(), Trie::new(Format::Sum), Payer::Owner)?;
    let origin = RawOrigin::Signed(who);
    for path in paths {
        Pallet::<T>::update(origin.clone().into(), id, *path, [7; 32], 1)?;
    }
    Ok((origin, id))
}

fn leaves<T: Config>(id: TrieId) -> Result<u64, BenchmarkError> {
    Ok(Pallet::<T>::root(id)?.digest().count)
}

fn longest_pages(count: u32) -> Vec<(PageId, Option<Vec<u8>>)> {
    let id = |number: u32| PageId::new(&Path::of(&number.to_le_bytes()), MAX_DEPTH - 1);
    (0..count).map(|number| (id(number), Some(vec![0xff; MAX_PAGE_LEN]))).collect()
}

/// A trie with an inner sibling at each of the first `levels` of [`LEFT`], which gives each visit the most
/// to read, copy and write.
fn comb(levels: usize) -> Result<(Trie, BTreeMap<PageId, Vec<u8>>), BenchmarkError> {
    let siblings = (0..levels).flat_map(|depth| {
        [LEFT.flipped(depth), LEFT.flipped(depth).flipped(depth + 1)].map(|path| set(path, 1))
    });
    let leaves =
        Batch::new(siblings.chain([set(LEFT, 1)]).collect()).map_err(|_| "not distinct")?;
    let built = Trie::new(Format::Sum)
        .apply::<HostSha256>(&BTreeMap::new(), &mut Unmetered, &leaves)
        .map_err(|_| "not built")?;
    let pages = built.pages.into_iter().filter_map(|(id, page)| Some((id, page?))).collect();
    Ok((built.trie, pages))
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn create() -> Result<(), BenchmarkError> {
        let who = funded_caller::<T>()?;
        #[extrinsic_call]
        _(RawOrigin::Signed(who), Format::Sum);

        assert_eq!(Tries::<T>::iter().count(), 1);
        Ok(())
    }

    #[benchmark]
    fn update() -> Result<(), BenchmarkError> {
        let (origin, id) = trie_of::<T>(&[LEFT])?;
        #[extrinsic_call]
        _(origin, id, RIGHT, [7; 32], 1);

        assert_eq!(leaves::<T>(id)?, 2);
        Ok(())
    }

    #[benchmark]
    fn remove() -> Result<(), BenchmarkError> {
        let (origin, id) = trie_of::<T>(&[LEFT, RIGHT])?;
        #[extrinsic_call]
        _(origin, id, RIGHT);

        assert_eq!(leaves::<T>(id)?, 1);
        Ok(())
    }

    #[benchmark]
    fn batch() -> Result<(), BenchmarkError> {
        let (origin, id) = trie_of::<T>(&[LEFT])?;
        let changes = BoundedVec::truncate_from(vec![set(RIGHT, 1)]);
        #[extrinsic_call]
        _(origin, id, changes, None, Weight::MAX);

        assert_eq!(leaves::<T>(id)?, 2);
        Ok(())
    }

    #[benchmark]
    fn sort_changes(c: Linear<0, { T::MaxBatchChanges::get() }>) -> Result<(), BenchmarkError> {
        // Shuffled, and alike in their first half so that comparing them takes longest.
        let path = |number: u32| {
            let mut path = Path::of(&number.to_le_bytes());
            path.0[..16].fill(0);
            path
        };
        let changes: Vec<_> = (0..c).map(|number| set(path(number), 1)).collect();
        #[block]
        {
            black_box(Batch::new(carry::<T, _>(changes)?).map_err(|_| "not distinct")?);
        }
        Ok(())
    }

    #[benchmark]
    fn seal() -> Result<(), BenchmarkError> {
        let (origin, id) = trie_of::<T>(&[LEFT])?;
        let root = Pallet::<T>::root(id)?;
        #[extrinsic_call]
        _(origin, id, Some(root));

        assert_eq!(Tries::<T>::get(id).map(|record| record.status), Some(Status::Sealed));
        Ok(())
    }

    #[benchmark]
    fn destroy() -> Result<(), BenchmarkError> {
        let (origin, id) = trie_of::<T>(&[LEFT])?;
        #[extrinsic_call]
        _(origin, id, 1);

        assert!(!Tries::<T>::contains_key(id));
        Ok(())
    }

    #[benchmark]
    fn verify_proof(d: Linear<0, { MAX_DEPTH as u32 }>) -> Result<(), BenchmarkError> {
        // A closest proof takes one more pass than the others.
        let leaf = Leaf { path: LEFT, value: vec![7; 32], weight: 1 };
        let side_nodes = vec![Digest { hash: [7; 32], sum: 1, count: 1 }; d as usize];
        let climb = |below, side| Format::Sum.inner_digest::<HostSha256>(&below, side);
        let top = side_nodes.iter().try_fold(Format::Sum.leaf_digest::<HostSha256>(&leaf), climb);
        let root = Root::Sum(top.ok_or("the sums overflow")?);
        let claim = Claim::Closest { path: LEFT, leaf: Some(leaf) };
        let proof = Proof { side_nodes, other_leaf: None }.compact(Format::Sum);
        #[extrinsic_call]
        verify(RawOrigin::Signed(whitelisted_caller()), root, claim, proof);

        Ok(())
    }

    #[benchmark]
    fn proof_bytes(b: Linear<0, { T::MaxProofLength::get() }>) -> Result<(), BenchmarkError> {
        // A value's bytes cost the most: they are hashed into their leaf, and for the event.
        let leaf = Leaf { path: LEFT, value: vec![7; b as usize], weight: 1 };
        #[block]
        {
            let leaf = carry::<T, _>(leaf)?;
            black_box((Format::Sum.leaf_digest::<HostSha256>(&leaf), T::Hashing::hash_of(&leaf)));
        }
        Ok(())
    }

    #[benchmark]
    fn visit_nodes(n: Linear<1, { MAX_DEPTH as u32 - 1 }>) -> Result<(), BenchmarkError> {
        let (trie, pages) = comb(n as usize)?;
        let change = Batch::single(set(LEFT, 2));
        let mut used = Weight::zero();
        let mut steps = PricedSteps::on_pages::<T>(&mut used, Weight::MAX);
        #[block]
        {
            let changed = trie.apply::<HostSha256>(&pages, &mut steps, &change);
            drop(black_box(changed.map_err(|_| "not changed")?));
        }
        Ok(())
    }

    #[benchmark]
    fn read_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let store = StoredPages::<T>::of(0);
        let pages = longest_pages(p);
        store.write(pages.clone()).map_err(<&str>::from)?;
        #[block]
        {
            for (id, _) in &pages {
                // An update copies the page that it reads.
                black_box(store.page(id).ok_or("no page")?.to_vec());
            }
        }
        Ok(())
    }

    #[benchmark]
    fn write_pages(p: Linear<1, MAX_PAGES>) -> Result<(), BenchmarkError> {
        let pages = longest_pages(p);
        #[block]
        {
            // The state root hashes every value written, and a database write's weight assumes a
            // short one.
            for page in pages.iter().filter_map(|(_, page)| page.as_deref()) {
                black_box(T::Hashing::hash(page));
            }
            StoredPages::<T>::of(0).write(pages).map_err(<&str>::from)?;
        }
        assert_eq!(Pages::<T>::iter_key_prefix(0).count(), p as usize);
        Ok(())
    }

    #[benchmark]
    fn batch_witnessed() -> Result<(), BenchmarkError> {
        let origin = RawOrigin::Signed(funded_caller::<T>()?);
        let id = NextId::<T>::get();
        Pallet::<T>::create_witnessed(origin.clone().into(), Format::Sum)?;
        let change = set(LEFT, 1);
        let multiproof = Trie::new(Format::Sum)
            .multiproof::<HostSha256>(&BTreeMap::new(), &Batch::single(change))
            .map_err(|_| "not proven")?;
        let changes = BoundedVec::truncate_from(vec![change]);
        let witness = BoundedVec::truncate_from(multiproof.nodes);
        #[extrinsic_call]
        _(origin, id, multiproof.root, changes, witness, u32::MAX);

        assert_eq!(leaves::<T>(id)?, 1);
        Ok(())
    }

    #[benchmark]
    fn witness_bytes(b: Linear<0, MAX_WITNESS_LEN>) -> Result<(), BenchmarkError> {
        let witness = vec![7_u8; b as usize];
        #[block]
        {
            black_box(carry::<T, _>(witness)?);
        }
        Ok(())
    }

    #[benchmark]
    fn witness_steps(s: Linear<0, { MAX_WITNESS_STEPS / 10 }>) -> Result<(), BenchmarkError> {
        // The costliest steps are those that make new nodes, as two leaves do that part at their last bit.
        let twins = vec![set(LEFT, 1), set(LEFT.flipped(MAX_DEPTH - 1), 1)];
        let change = Batch::new(twins).map_err(|_| "not distinct")?;
        let multiproof = Trie::new(Format::Sum)
            .multiproof::<HostSha256>(&BTreeMap::new(), &change)
            .map_err(|_| "not proven")?;
        let (_, per_update) = multiproof.rehearse(&change).map_err(|_| "not updated")?;
        let mut used = Weight::zero();
        let steps = &mut PricedSteps::in_witness::<T>(&mut used, Weight::MAX);
        #[block]
        {
            // A step's hash comes on the way back up, so only whole updates show what a step takes.
            for _ in 0..=u64::from(s) / per_update {
                let verified = multiproof.verify::<HostSha256>(&multiproof.root, &change, steps);
                let applied = verified.and_then(|verified| verified.apply::<HostSha256>(steps));
                black_box(applied.map_err(|_| "not updated")?);
            }
        }
        Ok(())
    }

    impl_benchmark_test_suite!(
        Pallet,
        sp_io::TestExternalities::default(),
        crate::tests::mock::Test
    );
}
