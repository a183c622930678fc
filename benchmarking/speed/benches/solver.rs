//! `assay solve` under each budget against the `equihash` crate's solver, whole process against whole
//! process, on the same nonces. It also draws docs/solver.svg.

use assay_cpu::{Cap, Cpu};
use assay_reference::median;
use assay_speed::plot::{Point, speed_against_memory};
use assay_testing::{program, with_peak_memory};
use std::{env, fs, process::Command, time::Instant};

/// Each round has a prefix of its own, and gives every contender one turn.
const ROUNDS: u8 = 10;
const NONCES_PER_TURN: &str = "5";

#[derive(Clone, Copy)]
struct Contender {
    mib: usize,
    spills: bool,
    threads: usize,
    cap: Cap,
}

impl Contender {
    fn all() -> Vec<Self> {
        let within = |mib| Self { mib, spills: false, threads: 1, cap: Cap::Avx2 };
        let budgets = [100, 64, 48].map(within);
        let mut all = budgets.to_vec();
        all.push(Self { spills: true, ..within(64) });
        all.push(Self { threads: 2, ..within(100) });
        if Cpu::current().has_avx512() {
            all.extend(budgets.map(|capped| Self { cap: Cap::Avx512, ..capped }));
        }
        all
    }

    fn name(self) -> String {
        let spilling = if self.spills { ", spilling" } else { "" };
        let threads = if self.threads == 2 { ", two threads" } else { "" };
        let instructions = if self.cap == Cap::Avx512 { ", AVX-512" } else { "" };
        format!("{} MiB{spilling}{threads}{instructions}", self.mib)
    }

    fn command(self, prefix: &str) -> Command {
        let Self { mib, threads, cap, .. } = self;
        let flags = format!("--json --cpu-cap {cap} --threads {threads} --memory {mib}MiB");
        let mut command = Command::new(program("assay"));
        command.args(["solve", "--nonces", NONCES_PER_TURN, "--input", prefix]);
        command.args(flags.split(' '));
        if self.spills {
            command.arg("--spill").arg(env::temp_dir());
        }
        command
    }
}

struct Turn {
    seconds: f64,
    peak_mib: f64,
    solutions: Vec<Vec<u8>>,
}

/// The peer's verifier checks every solution.
fn take_turn(command: &Command) -> Turn {
    let started = Instant::now();
    let (reply, peak_kib) = with_peak_memory(command);
    let seconds = started.elapsed().as_secs_f64();
    let mut solutions = Vec::new();
    for item in reply.list("solutions") {
        let solution = item.bytes("solution");
        equihash::is_valid_solution(200, 9, &item.bytes("input"), &[], &solution).unwrap();
        solutions.push(solution);
    }
    Turn { seconds, peak_mib: peak_kib as f64 / 1024.0, solutions }
}

fn solutions_of(turns: &[Turn]) -> Vec<&Vec<u8>> {
    turns.iter().flat_map(|turn| &turn.solutions).collect()
}

/// Prints a contender's row, and returns its position in the picture.
fn report(name: String, turns: &[Turn], peers_turns: &[Turn]) -> Point {
    let mib = turns.iter().map(|turn| turn.peak_mib).fold(0.0, f64::max);
    let ratio = median(turns.iter().zip(peers_turns).map(|(own, peer)| peer.seconds / own.seconds));
    let solutions = solutions_of(turns);
    let count = solutions.len();
    let rate = count as f64 / turns.iter().map(|turn| turn.seconds).sum::<f64>();
    let shared = solutions_of(peers_turns).iter().filter(|it| solutions.contains(it)).count();
    println!("| {name} | {mib:.1} | {rate:.2} | {ratio:.2} | {count} | {shared} |");
    Point { name, mib, ratio }
}

fn main() {
    let contenders = Contender::all();
    let mut peers_turns = Vec::new();
    let mut our_turns: Vec<Vec<Turn>> = contenders.iter().map(|_| Vec::new()).collect();
    for round in 0..ROUNDS {
        let prefix = hex::encode([round; 108]);
        let mut peer = Command::new(program("../peer/peer-solver"));
        peers_turns.push(take_turn(peer.args([&prefix, NONCES_PER_TURN])));
        for (contender, turns) in contenders.iter().zip(&mut our_turns) {
            turns.push(take_turn(&contender.command(&prefix)));
        }
    }

    println!(
        "| Solver | Peak RSS, MiB | Sol/s | Speed against the peer | Solutions | Of the peer's |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    let peer = report("equihash 0.3.1".into(), &peers_turns, &peers_turns);
    let mut points = Vec::new();
    for (contender, turns) in contenders.iter().zip(&our_turns) {
        let point = report(contender.name(), turns, &peers_turns);
        points.extend((contender.threads == 1 && contender.cap == Cap::Avx2).then_some(point));
    }
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/solver.svg");
    fs::write(picture, speed_against_memory(&points, &[peer])).unwrap();
}
