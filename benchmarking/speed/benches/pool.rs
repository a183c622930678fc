//! `assay job serve` with 1,000 simulated rigs on loopback, against a node that makes a block every six seconds.

use assay_equihash::Params;
use assay_job::PERSONALIZATION;
use assay_solver::{Budget, Solver};
use assay_stratum::rig::{Message, Session, Work};
use assay_testing::{Node, Record, free_port};
use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
    process::{Command, Stdio},
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

const RIGS: u64 = 1_000;
/// The job ends after so many shares, which takes about a minute.
const SHARES: u32 = 2_500;
const MEAN_SECONDS_BETWEEN_SHARES: f64 = 20.0;
/// A share is of the work that its rig had up to this long before.
const LONGEST_DELAY_MILLISECONDS: u64 = 2_000;

fn share_of(work: &Work, solver: &Mutex<Solver>, random: &mut fastrand::Rng) -> (u32, Vec<u8>) {
    loop {
        let nonce = random.u32(..);
        let solutions =
            solver.lock().unwrap().solve(&PERSONALIZATION, &work.parent.equihash_input(nonce));
        if let Some(solution) = solutions.unwrap().pop() {
            return (nonce, solution);
        }
    }
}

/// Works until the server ends the connection.
fn simulate_rig(address: &str, number: u64, solver: &Mutex<Solver>) -> io::Result<()> {
    let mut random = fastrand::Rng::with_seed(number);
    let pause = |random: &mut fastrand::Rng| {
        Duration::from_secs_f64(-(1.0 - random.f64()).ln() * MEAN_SECONDS_BETWEEN_SHARES)
    };
    let mut stream = BufReader::new(TcpStream::connect(address)?);
    let (mut session, login) = Session::open(&format!("rig-{number}"));
    stream.get_mut().write_all(login.as_bytes())?;
    let mut work = None;
    let mut next_share = Instant::now() + pause(&mut random);
    let mut line = String::new();
    loop {
        let wait = next_share.saturating_duration_since(Instant::now());
        if wait.is_zero() {
            if let Some(work) = &work {
                let (nonce, solution) = share_of(work, solver, &mut random);
                thread::sleep(Duration::from_millis(random.u64(..LONGEST_DELAY_MILLISECONDS)));
                stream.get_mut().write_all(session.submit(work, nonce, &solution).as_bytes())?;
            }
            next_share += pause(&mut random);
            continue;
        }
        stream.get_ref().set_read_timeout(Some(wait))?;
        match stream.read_line(&mut line) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
            other => other?,
        };
        match session.receive(&std::mem::take(&mut line)).map_err(io::Error::other)? {
            Message::Reply(lines) => stream.get_mut().write_all(lines.as_bytes())?,
            Message::Work(new) => work = Some(new),
            Message::Farewell(_) => return Ok(()),
            _ => {}
        }
    }
}

fn main() {
    let node = Node::start("--dev");
    let client = node.client();
    client.json(&format!("job create --scheme equihash --params 48,5 --difficulty 1 --reward 1ASY --budget {SHARES}ASY --blocks 50"));
    let address = format!("127.0.0.1:{}", free_port());
    let serve = client.command(&format!("job serve 0 --listen {address} --signer //Bob --json"));
    let usage_file = client.folder().join("usage");
    let mut timed = Command::new("/usr/bin/time");
    timed
        .args(["-f", "%M %U %S %e", "-o"])
        .arg(&usage_file)
        .arg(serve.get_program())
        .args(serve.get_args());
    let mut server = timed.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(server.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();

    let solver = Mutex::new(Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap());
    let output = thread::scope(|scope| {
        for number in 0..RIGS {
            let (address, solver) = (&address, &solver);
            scope.spawn(move || simulate_rig(address, number, solver));
            thread::sleep(Duration::from_millis(3));
        }
        server.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{output:?}");

    let report = Record::parse(&String::from_utf8_lossy(&output.stdout));
    let rigs = report.list("rigs");
    let [accepted, late] = ["accepted", "late"]
        .map(|field| rigs.iter().map(|rig| rig.number::<f64>(field)).sum::<f64>());
    let usage = fs::read_to_string(usage_file).unwrap();
    let usage: Vec<f64> = usage.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    let [peak_kib, user, system, elapsed] = usage[..] else { panic!("{usage:?}") };
    println!(
        "| Rigs | Shares paid | Peak memory | CPU, of one core | Late shares | Refused batches |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    println!(
        "| {} | {} in {elapsed:.0} s | {:.0} MiB | {:.1}% | {late} of {} | {} |",
        rigs.len(),
        report.text("accepted"),
        peak_kib / 1024.0,
        100.0 * (user + system) / elapsed,
        accepted + late,
        report.text("refused_batches"),
    );
}
