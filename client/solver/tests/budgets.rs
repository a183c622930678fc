//! Every strategy finds the same valid solutions.

use assay_cpu::Cap;
use assay_equihash::{Params, Proof};
use assay_solver::{Budget, Error, Solver, Strategy, with_nonce};
use std::{collections::BTreeSet, fs, ops::Range};

const PREFIX: [u8; 108] = [7; 108];
const MIB: usize = 1 << 20;

/// The solutions of `nonces`, each of which the `equihash` crate accepts.
fn solve(params: Params, budget: &Budget, nonces: Range<u64>) -> Vec<Vec<Vec<u8>>> {
    let mut solver = Solver::new(params, budget).unwrap();
    let solve = |input: Vec<u8>| {
        let solutions = solver.solve(b"ZcashPoW", &input).unwrap();
        for solution in &solutions {
            equihash::is_valid_solution(params.n(), params.k(), &input, &[], solution).unwrap();
        }
        solutions
    };
    nonces.map(|nonce| with_nonce(&PREFIX, nonce)).map(solve).collect()
}

fn least(params: Params, budget: &Budget) -> usize {
    match Strategy::fastest(params, budget) {
        Err(Error::TooLittleMemory { least }) => least,
        other => panic!("{other:?}"),
    }
}

/// The (200,9) solutions that the `equihash` crate finds.
fn peers_solutions(nonces: Range<u64>) -> Vec<Vec<Vec<u8>>> {
    let solve = |nonce| {
        let mut once = with_nonce(&[], nonce).first_chunk::<32>().copied();
        equihash::tromp::solve_200_9(&PREFIX, || once.take())
    };
    nonces.map(solve).collect()
}

#[test]
fn zcash_solutions_are_the_peers_under_each_kind_of_strategy() {
    let expected = peers_solutions(0..3);
    assert!(expected.concat().len() >= 3);

    let folder = tempfile::tempdir().unwrap();
    for (budget, words) in [
        (Budget::new(57 * MIB), "logs kept in memory"),
        (Budget::new(52 * MIB), "in 1 replay"),
        (Budget::new(57 * MIB).spilling_to(&folder), "logs spilled to a file"),
        (Budget::new(37 * MIB), "hashed again from their leaves"),
        (Budget::new(41 * MIB), "in 1 replay; some rows hashed again from their leaves"),
        (
            Budget::new(41 * MIB).spilling_to(&folder),
            "file; some rows hashed again from their leaves",
        ),
    ] {
        let strategy = Strategy::fastest(Params::N200K9, &budget).unwrap();
        assert!(strategy.to_string().ends_with(words), "{strategy}");
        assert_eq!(solve(Params::N200K9, &budget, 0..3), expected, "{strategy}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_peers_solutions_of_200_nonces_are_found() {
    let nonces = 1_000_000..1_000_200;
    let expected = peers_solutions(nonces.clone()).concat();
    for (mib, least_percent) in [(57, 100), (41, 97)] {
        let found = solve(Params::N200K9, &Budget::new(mib * MIB), nonces.clone()).concat();
        let shared = expected.iter().filter(|solution| found.contains(solution)).count();
        println!(
            "{mib} MiB: {} solutions, with {shared} of the peer's {}",
            found.len(),
            expected.len()
        );
        assert!(100 * shared >= least_percent * expected.len());
    }
}

#[test]
fn every_instruction_cap_gives_the_same_solutions() {
    let solve_under = |cap: &Cap| {
        cap.apply();
        solve(Params::N96K5, &Budget::new(8 * MIB), 0..6)
    };
    let solutions: Vec<_> = Cap::ALL.iter().map(solve_under).collect();
    assert!(solutions[0].concat().len() >= 8 && solutions.iter().all(|it| *it == solutions[0]));
}

#[test]
fn neither_the_budget_nor_the_threads_change_the_solutions() {
    let (params, folder) = (Params::N96K5, tempfile::tempdir().unwrap());
    let expected = solve(params, &Budget::new(usize::MAX), 0..6);
    assert!(expected.concat().len() >= 8);

    let mut plans = BTreeSet::new();
    for memory in (least(params, &Budget::new(0))..9 * MIB).step_by(50_000) {
        for threads in [1, 3] {
            let budget = Budget::new(memory).with_threads(threads.try_into().unwrap());
            for budget in [budget.clone(), budget.spilling_to(&folder)] {
                let plan = Strategy::fastest(params, &budget).unwrap();
                assert!(plan.memory() <= memory && plan.threads() <= threads);
                if plans.insert((plan.to_string(), plan.threads())) {
                    assert_eq!(solve(params, &budget, 0..6), expected, "{plan:?}");
                }
            }
        }
    }
    assert!(plans.len() >= 10 && plans.iter().any(|(_, threads)| *threads == 3), "{plans:?}");
}

#[test]
fn the_least_budget_is_exact() {
    for &params in Params::ALL {
        let least = least(params, &Budget::new(1));
        assert!(Strategy::fastest(params, &Budget::new(least)).is_ok());
        assert!(Strategy::fastest(params, &Budget::new(least - 1)).is_err());
    }
}

#[test]
fn the_smallest_and_the_widest_digits_are_solved() {
    // Most trees of (48,5) repeat an index.
    assert!(solve(Params::N48K5, &Budget::new(2 * MIB), 0..200).concat().len() > 120);
    let budget = Budget::new(800 * MIB).with_threads(2.try_into().unwrap());
    assert!(!solve(Params::N144K5, &budget, 0..1).concat().is_empty());
}

#[test]
fn any_personalisation_and_length_of_input_is_solved() {
    let (params, personalization) = (Params::N96K5, *b"whatever");
    let (mut solver, mut found) = (Solver::new(params, &Budget::new(8 * MIB)).unwrap(), 0);
    for input in [0, 1, 123, 124, 125, 127, 128, 129, 1_024].map(|len| vec![3; len]) {
        for solution in &solver.solve(&personalization, &input).unwrap() {
            assert_eq!(Proof { params, personalization, input: &input, solution }.verify(), Ok(()));
            found += 1;
        }
    }
    assert!(found >= 9, "{found}");
}

#[test]
fn the_spill_file_never_has_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut solver =
        Solver::new(Params::N96K5, &Budget::new(8 * MIB).spilling_to(&folder)).unwrap();
    solver.solve(b"ZcashPoW", b"").unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let missing = Budget::new(8 * MIB).spilling_to(folder.path().join("missing"));
    assert!(matches!(Solver::new(Params::N96K5, &missing), Err(Error::Spill(_))));
}
