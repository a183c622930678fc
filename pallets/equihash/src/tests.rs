use crate::*;
use assay_equihash::samples;
use assay_testing::flip_bit;
use assay_zcash::synthetic::ZCASH_HEADER;
use frame_support::{
    assert_noop, assert_ok, derive_impl,
    dispatch::{GetDispatchInfo, extract_actual_weight},
    weights::Weight,
};
use sp_runtime::{DispatchError, traits::Dispatchable};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Equihash: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(crate::config_preludes::TestDefaultConfig)]
impl Config for Test {
    type WeightInfo = ();
}

/// Numbers that show in a sum which benchmarks went into it.
macro_rules! test_weights {
    ($($name:ident $time:literal),*) => {
        impl WeightInfo for () {
            $(fn $name() -> Weight { Weight::from_parts($time, 0) })*
        }
    };
}
test_weights!(
    verify_solution 1, verify_zcash_header 2, native_k5 10, native_k7 20, native_k9 30, native_zcash 40,
    wasm_k5 100, wasm_k7 200, wasm_k9 300, wasm_zcash 400
);

fn in_block(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        System::set_block_number(1);
        test();
    });
}

/// The result of a signed call, and the time that it pays for.
fn dispatch(call: Call<Test>) -> (Result<(), DispatchError>, u64) {
    let info = call.get_dispatch_info();
    let result = RuntimeCall::from(call).dispatch(RuntimeOrigin::signed(7));
    (
        result.map(drop).map_err(|failure| failure.error),
        extract_actual_weight(&result, &info).ref_time(),
    )
}

fn solution_call((n, k): (u32, u32), proof: Proof<'_>) -> Call<Test> {
    let (input, solution) =
        (proof.input.to_vec().try_into().unwrap(), proof.solution.to_vec().try_into().unwrap());
    Call::verify { n, k, personalization: proof.personalization, input, solution }
}

fn header_call(network: Network, header: &[u8]) -> Call<Test> {
    Call::verify_zcash_header { network, header: header.to_vec().try_into().unwrap() }
}

#[test]
fn a_valid_solution_is_announced_and_pays_for_its_parameters() {
    in_block(|| {
        for (&params, time) in Params::ALL.iter().zip([301, 101, 201, 101, 101]) {
            let proof = samples::proof(params);
            assert_eq!(dispatch(solution_call((params.n(), params.k()), proof)), (Ok(()), time));
            let (id, personalization) = (proof.id(), proof.personalization);
            System::assert_last_event(
                Event::SolutionVerified { who: 7, id, params, personalization }.into(),
            );
        }
    });
}

#[test]
fn a_bad_solution_pays_for_the_work_that_it_caused() {
    in_block(|| {
        let valid = samples::proof(Params::N200K9);
        for (pair, proof, error, time) in [
            ((24, 3), valid, Error::<Test>::UnsupportedParams, 1),
            ((96, 5), valid, Error::WrongSolutionLength, 1),
            ((200, 9), Proof { solution: &[0; 1344], ..valid }, Error::IndicesOutOfOrder, 1),
            ((200, 9), Proof { input: b"another", ..valid }, Error::NoCollision, 301),
        ] {
            assert_eq!(dispatch(solution_call(pair, proof)), (Err(error.into()), time));
        }
        assert_eq!(System::events(), []);
    });
}

#[test]
fn a_valid_header_is_announced() {
    in_block(|| {
        assert_eq!(dispatch(header_call(Network::Testnet, ZCASH_HEADER)), (Ok(()), 402));
        let header = Equihash::verify_zcash(Network::Testnet, ZCASH_HEADER).unwrap();
        let event = Event::ZcashHeaderVerified {
            who: 7,
            id: header.id(),
            work: header.work(),
            network: Network::Testnet,
        };
        assert_eq!(
            System::events().into_iter().map(|record| record.event).collect::<Vec<_>>(),
            [event.into()]
        );
    });
}

#[test]
fn a_bad_header_pays_for_the_work_that_it_caused() {
    in_block(|| {
        for (network, header, error) in [
            (
                Network::Testnet,
                [&ZCASH_HEADER[..], &[0]].concat(),
                Error::<Test>::WrongHeaderLength,
            ),
            (Network::Testnet, flip_bit(ZCASH_HEADER, 5), Error::VersionTooLow),
            (Network::Testnet, flip_bit(ZCASH_HEADER, 8 * 141), Error::WrongSolutionPrefix),
            (Network::Testnet, flip_bit(ZCASH_HEADER, 8 * 106), Error::InvalidTarget),
            (Network::Mainnet, ZCASH_HEADER.to_vec(), Error::TargetAboveLimit),
        ] {
            assert_eq!(dispatch(header_call(network, &header)), (Err(error.into()), 2));
        }
        // One changed nonce in 32 still meets the target, and so reaches the solution.
        let outcomes: Vec<_> = (8 * 108..8 * 140)
            .map(|bit| dispatch(header_call(Network::Testnet, &flip_bit(ZCASH_HEADER, bit))))
            .collect();
        let expected = [
            (Err(Error::<Test>::HashAboveTarget.into()), 2),
            (Err(Error::<Test>::NoCollision.into()), 402),
        ];
        assert!(outcomes.iter().all(|outcome| expected.contains(outcome)));
        assert!(expected.iter().all(|outcome| outcomes.contains(outcome)));
    });
}

#[test]
fn calls_must_be_signed() {
    in_block(|| {
        for call in [
            header_call(Network::Testnet, ZCASH_HEADER),
            solution_call((48, 5), samples::proof(Params::N48K5)),
        ] {
            assert_noop!(
                RuntimeCall::from(call).dispatch(RuntimeOrigin::none()),
                DispatchError::BadOrigin
            );
        }
    });
}

#[test]
fn other_pallets_get_the_verdict_without_an_event() {
    in_block(|| {
        let proof = samples::proof(Params::N96K5);
        assert_ok!(Equihash::verify_solution(&proof));
        assert_noop!(
            Equihash::verify_solution(&Proof { input: &[0; 1025], ..proof }),
            Error::<Test>::InputTooLong
        );
        assert_eq!(System::events(), []);
    });
}
