use crate::*;
use frame_support::{derive_impl, dispatch::GetDispatchInfo, weights::Weight};
use sp_runtime::{DispatchError, DispatchResult, traits::Dispatchable};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        HashChain: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type MaxIterations = ConstU32<100>;
    type WeightInfo = ();
}

impl WeightInfo for () {
    fn verify_chain(s: u32) -> Weight {
        Weight::from_parts(s.into(), 0)
    }

    fn native_iterations(_: u32) -> Weight {
        Weight::MAX
    }

    fn native_parallel_iterations(_: u32) -> Weight {
        Weight::MAX
    }

    fn wasm_iterations(i: u32) -> Weight {
        Weight::from_parts(1_000, 0) * u64::from(i)
    }
}

const START: Hash = [7; 32];

fn chain(iterations: u64, every: u64) -> Vec<Segment> {
    assay_hash_chain::segments(START, iterations, every).unwrap().collect()
}

/// The result of the call in a block of its own, the time that it pays for, and its events.
fn verify(
    origin: RuntimeOrigin,
    segments: Vec<Segment>,
) -> (DispatchResult, u64, Vec<RuntimeEvent>) {
    sp_io::TestExternalities::default().execute_with(|| {
        System::set_block_number(1);
        let call = RuntimeCall::from(Call::verify {
            start: START,
            segments: segments.try_into().unwrap(),
        });
        let time = call.get_dispatch_info().call_weight.ref_time();
        let result = call.dispatch(origin).map(drop).map_err(|failure| failure.error);
        (result, time, System::events().into_iter().map(|record| record.event).collect())
    })
}

#[test]
fn a_chain_is_announced_and_its_iterations_in_wasm_cost_the_same_in_any_shape() {
    let end = chain(100, 100)[0].checkpoint;
    let event = Event::ChainVerified { who: 7, start: START, end, iterations: 100 };
    for (every, time) in [(100, 100_001), (30, 100_004), (1, 100_100)] {
        assert_eq!(
            verify(RuntimeOrigin::signed(7), chain(100, every)),
            (Ok(()), time, vec![event.clone().into()])
        );
    }
}

#[test]
fn a_bad_chain_pays_for_the_work_that_it_caused() {
    let segment = |iterations| Segment { iterations, checkpoint: START };
    for (segments, error, time) in [
        (vec![], Error::<Test>::NoSegments, 0),
        (vec![segment(0)], Error::EmptySegment, 1),
        (chain(101, 100), Error::TooManyIterations, 2),
        (vec![segment(1 << 32)], Error::TooManyIterations, 1),
        (vec![segment(u64::MAX), segment(2)], Error::TooManyIterations, 2),
        ([chain(50, 25), vec![segment(50)]].concat(), Error::WrongCheckpoint, 100_003),
    ] {
        assert_eq!(verify(RuntimeOrigin::signed(7), segments), (Err(error.into()), time, vec![]));
    }
}

#[test]
fn the_call_must_be_signed() {
    assert_eq!(verify(RuntimeOrigin::none(), chain(1, 1)).0, Err(DispatchError::BadOrigin));
}

mod native {
    use super::START;
    use crate::*;
    use frame_support::{derive_impl, weights::Weight};

    frame_support::construct_runtime!(
        pub enum Test {
            System: frame_system,
            HashChain: crate,
        }
    );

    #[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
    impl frame_system::Config for Test {
        type Block = frame_system::mocking::MockBlock<Self>;
    }

    #[derive_impl(crate::config_preludes::TestDefaultConfig)]
    impl Config for Test {
        type Verifier = Native;
        type WeightInfo = Native;
    }

    pub struct Native;

    impl Verifier for Native {
        const IS_NATIVE: bool = true;

        fn first_wrong_segment(proof: &Proof<'_>) -> Option<u32> {
            InWasm::first_wrong_segment(proof)
        }
    }

    impl WeightInfo for Native {
        fn verify_chain(_: u32) -> Weight {
            Weight::zero()
        }

        fn native_iterations(i: u32) -> Weight {
            Weight::from_parts(7 + 100 * u64::from(i), 0)
        }

        fn native_parallel_iterations(i: u32) -> Weight {
            Weight::from_parts(70 + 50 * u64::from(i), 0)
        }

        fn wasm_iterations(_: u32) -> Weight {
            Weight::MAX
        }
    }

    #[test]
    fn only_the_longest_segment_is_priced_at_the_serial_rate() {
        for (lengths, time) in [
            (&[100][..], 10_007),
            (&[99, 1], 10_007),
            (&[10, 60, 30], 8_077),
            (&[25; 4], 6_327),
            (&[1; 100], 5_127),
            (&[1_000_000, 1], 7),
        ] {
            let segments: Vec<_> = lengths
                .iter()
                .map(|&iterations| Segment { iterations, checkpoint: START })
                .collect();
            let weight = HashChain::chain_weight(&Proof { start: START, segments: &segments });
            assert_eq!(weight.ref_time(), time, "{lengths:?}");
        }
    }
}
