//! Other implementations' cases, and other chains' headers.

use assay_cpu::{Cap, Cpu};
use assay_equihash::{Error, Params, Proof};
use assay_testing::{Record, vector_tests, vectors};
use assay_work::Target;

fn verdict(case: &Record, personalization: &str, cap: Cap) -> Result<(), Error> {
    let proof = Proof {
        params: Params::new(case.number("n"), case.number("k"))?,
        personalization: personalization.as_bytes().try_into().unwrap(),
        input: &case.bytes("input"),
        solution: &case.bytes("solution"),
    };
    proof.verify_on(Cpu::capped(cap))
}

vector_tests!(
    fn solutions_get_their_recorded_verdicts() {
        for case in [vectors("equihash-cases"), vectors("equihash-chains")].concat() {
            for &cap in Cap::ALL {
                let fault = match verdict(&case, case.text("personalization"), cap) {
                    Ok(()) => {
                        assert!(case.flag("valid"), "{case:?}");
                        continue;
                    }
                    Err(Error::IndicesOutOfOrder) => "order",
                    Err(Error::NoCollision) => "collision",
                    Err(Error::NonZeroRoot) => "non-zero root",
                    Err(Error::DuplicateIndex) => "duplicate index",
                    Err(other) => panic!("{other} in {case:?}"),
                };
                let faults: Vec<_> =
                    case.list("all_faults").into_iter().map(|fault| fault.0).collect();
                // Two subtrees that start with one index break the order as well.
                let is_repeat_seen_first =
                    fault == "order" && faults.contains(&"duplicate index".into());
                assert!(
                    faults.contains(&fault.into()) || is_repeat_seen_first,
                    "{fault} in {case:?}"
                );
            }
        }
    }

    fn other_chains_meet_their_targets_and_need_their_own_personalisation() {
        for case in vectors("equihash-chains") {
            assert_eq!(verdict(&case, "OtherPoW", Cap::Avx512), Err(Error::NoCollision));
            let mut hash = case.array::<32>("hash");
            hash.reverse();
            let target = Target::from_compact(u32::from_be_bytes(case.array("bits"))).unwrap();
            assert_eq!(target.is_met_by(&hash), case.flag("meets_bits"));
        }
    }
);
