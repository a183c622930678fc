//! The solver under each budget against the `equihash` crate's, on the same nonces and one thread.
//!
//! Speed is taken here, with the contenders taking turns at each nonce. Memory is taken from the whole
//! `assay solve` process on the same nonces, since this one holds all the solvers at once. It also
//! draws docs/solver.svg.

use assay_equihash::Params;
use assay_miner::Memory;
use assay_peers::plot::{Point, speed_against_memory};
use assay_solver::{Solver, with_nonce};
use assay_testing::{program, with_peak_memory};
use std::{env, fs, process::Command, time::Instant};

const PREFIX: [u8; 108] = [7; 108];
const NONCES: u64 = 100;
/// MiB for the whole process, and whether it spills.
const BUDGETS: [(usize, bool); 4] = [(100, false), (64, false), (64, true), (48, false)];

/// Other solvers' Sol/s and MiB, as docs/performance.md has them. The first is the peer.
const OTHERS: [(&str, f64, f64); 7] = [
    ("equihash 0.3.1", 5.85, 146.0),
    ("Tromp", 4.92, 142.0),
    ("CIP", 1.46, 157.0),
    ("CIP-EM", 1.19, 60.0),
    ("CIP-EMC", 1.00, 73.0),
    ("CIP-PR", 0.26, 60.0),
    ("CIP-APR", 0.43, 64.0),
];

#[derive(Default)]
struct Score {
    seconds: f64,
    solutions: usize,
    shared_with_peer: usize,
}

impl Score {
    fn time(&mut self, solve: impl FnOnce() -> Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let started = Instant::now();
        let solutions = solve();
        self.seconds += started.elapsed().as_secs_f64();
        self.solutions += solutions.len();
        solutions
    }

    fn rate(&self) -> f64 {
        self.solutions as f64 / self.seconds
    }
}

fn solver((mib, spills): (usize, bool)) -> Solver {
    let budget = Memory(mib << 20).for_solver();
    let budget = if spills { budget.spilling_to(env::temp_dir()) } else { budget };
    Solver::new(Params::N200K9, &budget).unwrap()
}

/// The command's peak resident memory in MiB, once it has found as many solutions as it should.
fn peak_of_command((mib, spills): (usize, bool), solutions: usize) -> f64 {
    let input = hex::encode(PREFIX);
    let flags =
        format!("solve --json --threads 1 --nonces {NONCES} --memory {mib}MiB --input {input}");
    let mut command = Command::new(program("assay"));
    command.args(flags.split(' '));
    if spills {
        command.arg("--spill").arg(env::temp_dir());
    }
    let (reply, peak_kib) = with_peak_memory(&command);
    assert_eq!(reply.list("solutions").len(), solutions);
    peak_kib as f64 / 1024.0
}

fn main() {
    let mut peer = Score::default();
    let mut ours = BUDGETS.map(|it| (solver(it), Score::default()));
    for input in (0..NONCES).map(|nonce| with_nonce(&PREFIX, nonce)) {
        let mut once = input.last_chunk::<32>().copied();
        let theirs = peer.time(|| equihash::tromp::solve_200_9(&PREFIX, || once.take()));
        for (solver, score) in &mut ours {
            for solution in score.time(|| solver.solve(b"ZcashPoW", &input).unwrap()) {
                equihash::is_valid_solution(200, 9, &input, &[], &solution).unwrap();
                score.shared_with_peer += usize::from(theirs.contains(&solution));
            }
        }
    }

    println!(
        "The peer finds {} solutions in {NONCES} nonces, at {:.2} Sol/s.\n",
        peer.solutions,
        peer.rate()
    );
    println!(
        "| Budget | Peak RSS, MiB | Sol/s | Speed against the peer | Solutions | Of the peer's | Method |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut points = Vec::new();
    for (budget @ (mib, spills), (solver, score)) in BUDGETS.into_iter().zip(ours) {
        let name = format!("{mib} MiB{}", if spills { ", spilling" } else { "" });
        let peak = peak_of_command(budget, score.solutions);
        let ratio = score.rate() / peer.rate();
        let shared = 100.0 * score.shared_with_peer as f64 / peer.solutions as f64;
        let rate = score.rate();
        let solutions = score.solutions;
        let plan = solver.plan();
        println!(
            "| {name} | {peak:.1} | {rate:.2} | {ratio:.2} | {solutions} | {shared:.1}% | {plan} |"
        );
        points.push(Point { name, mib: peak, ratio });
    }
    let others =
        OTHERS.map(|(name, rate, mib)| Point { name: name.into(), mib, ratio: rate / OTHERS[0].1 });
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/solver.svg");
    fs::write(picture, speed_against_memory(&points, &others)).unwrap();
}
