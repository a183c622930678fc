//! Runs commands in a folder, and keeps what each one took.

use crate::floor::Floor;
use assay_testing::{Node, Record, program};
use fastrand::Rng;
use std::{
    fs::{self, File},
    mem,
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;
use walkdir::WalkDir;

/// One run of a command.
pub struct Sample {
    pub program: &'static str,
    /// Its words up to the first argument, and then what sets this run apart.
    pub name: String,
    pub seconds: f64,
    pub peak_mib: u64,
    /// What the node that served it took meanwhile, runtime APIs included.
    pub node_seconds: Option<f64>,
    pub floor: Floor,
}

pub struct Runner {
    /// Inputs are this many times their smallest size.
    pub scale: u64,
    pub rng: Rng,
    pub node: Option<Node>,
    folder: TempDir,
    samples: Vec<Sample>,
}

impl Runner {
    pub fn new(scale: u64) -> Self {
        let folder = TempDir::new().unwrap();
        Self { scale, rng: Rng::with_seed(scale), node: None, folder, samples: Vec::new() }
    }

    pub fn into_samples(self) -> Vec<Sample> {
        self.samples
    }

    pub fn start_node(&mut self) {
        self.node = Some(Node::start_in(&self.path("chain"), "--dev --instant-seal"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn random_hex(&mut self, bytes: usize) -> String {
        hex::encode(Vec::from_iter((0..bytes).map(|_| self.rng.u8(..))))
    }

    /// Reading the file or folder `name`.
    pub fn reading(&self, name: &str) -> Floor {
        Floor::bytes(len_of(&self.path(name)))
    }

    /// Adds the file or folder `name` to the last command's floor, as something that it wrote.
    pub fn wrote(&mut self, name: &str) {
        let written = self.reading(name);
        let last = self.samples.last_mut().unwrap();
        last.floor = last.floor + written;
    }

    /// The last command's JSON.
    pub fn reply(&self) -> Record {
        Record::parse(&fs::read_to_string(self.path("output")).unwrap())
    }

    pub fn keep_output(&self, name: &str) {
        fs::rename(self.path("output"), self.path(name)).unwrap();
    }

    /// Times a command of the client. `name` is its words, and after a comma any remark.
    pub fn client(&mut self, name: &str, arguments: &str, floor: Floor) {
        self.measure("assay", name, arguments, floor, 0);
    }

    /// Times a command whose success would take days to prepare. The chain's refusal takes the same steps.
    pub fn rejected(&mut self, words: &str, arguments: &str) {
        self.measure("assay", &format!("{words}, rejected"), arguments, Floor::default(), 1);
    }

    pub fn node_command(&mut self, name: &str, arguments: &str, floor: Floor) {
        self.measure("assay-node", name, arguments, floor, 0);
    }

    /// Runs a command of the client that only prepares for others.
    pub fn prepare(&mut self, command: &str) {
        self.client(command, "", Floor::default());
        self.samples.pop();
    }

    /// The seconds for `program` to start and end.
    pub fn start_up(mut self, program: &'static str) -> f64 {
        self.measure(program, "--version", "", Floor::default(), 0);
        self.samples[0].seconds
    }

    fn measure(
        &mut self,
        program: &'static str,
        name: &str,
        arguments: &str,
        floor: Floor,
        exit_code: i32,
    ) {
        let words = name.split(", ").next().unwrap();
        let mut command = self.command(program, &format!("{words} {arguments}"));
        let node_seconds = || self.node.as_ref().map(Node::cpu_seconds);
        let node_before = node_seconds();
        let before = seconds_of_children();
        let run = command.output().unwrap();
        let seconds = seconds_of_children() - before;
        let node_seconds = node_seconds().zip(node_before).map(|(after, before)| after - before);

        let errors = String::from_utf8_lossy(&run.stderr);
        let output = || fs::read_to_string(self.path("output")).unwrap_or_default();
        assert_eq!(run.status.code(), Some(exit_code), "{name}: {:.500}{errors}", output());
        let peak_mib = errors.lines().last().unwrap().parse::<u64>().unwrap() >> 10;
        let floor = floor + self.reading("output");
        self.samples.push(Sample {
            program,
            name: name.into(),
            seconds,
            peak_mib,
            node_seconds,
            floor,
        });
    }

    /// GNU time starts it, since a child's peak memory would otherwise begin at this program's.
    fn command(&self, name: &str, arguments: &str) -> Command {
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M"]).arg(program(name)).args(arguments.split_whitespace());
        if name == "assay" {
            command
                .arg("--json")
                .args(self.node.iter().map(|node| format!("--url={}", node.url())));
        }
        command
            .current_dir(self.folder.path())
            .env_remove("ASSAY_SIGNER")
            .env("ASSAY_CPU_CAP", "avx2");
        command.stdout(File::create(self.path("output")).unwrap());
        command
    }
}

fn len_of(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().map(|entry| entry.unwrap().metadata().unwrap());
    entries.filter(|entry| entry.is_file()).map(|file| file.len()).sum()
}

/// The CPU time of all children that have ended.
#[allow(unsafe_code)]
fn seconds_of_children() -> f64 {
    // SAFETY: zeros are a valid `rusage`, and the call writes nothing else.
    let usage = unsafe {
        let mut usage = mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}
