//! Runs the real node, on loopback alone.

use crate::{Client, Record, free_port, program, send_signal};
use serde_json::{Value, json};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};
use tempfile::TempDir;
use ureq::Agent;

/// A node that is killed when this is dropped.
pub struct Node {
    process: Child,
    arguments: String,
    base_path: PathBuf,
    /// Holds the log, and the database unless that has a place of its own.
    folder: TempDir,
    ports: Ports,
}

#[derive(Clone, Copy)]
struct Ports {
    rpc: u16,
    metrics: u16,
    peers: u16,
}

impl Node {
    /// A development node that makes a block for each transaction.
    pub fn instant() -> Self {
        Self::start("--dev --instant-seal")
    }

    /// Starts a node with `arguments`, which are split at spaces, and waits until it answers.
    pub fn start(arguments: &str) -> Self {
        Self::start_with(arguments, None)
    }

    /// As [`Self::start`], with the database under `base_path`.
    pub fn start_in(base_path: &Path, arguments: &str) -> Self {
        Self::start_with(arguments, Some(base_path))
    }

    fn start_with(arguments: &str, base_path: Option<&Path>) -> Self {
        let folder = TempDir::new().expect("a folder can be made");
        let base_path = base_path.unwrap_or(folder.path()).to_owned();
        let ports = Ports { rpc: free_port(), metrics: free_port(), peers: free_port() };
        let process = spawn(arguments, &base_path, &folder, ports);
        let mut node = Self { process, arguments: arguments.into(), base_path, folder, ports };
        node.wait_for_rpc();
        node
    }

    /// Stops the node with `signal`, such as `TERM`, and waits until it has ended.
    pub fn stop(&mut self, signal: &str) {
        send_signal(&self.process, signal);
        self.process.wait().expect("the node ends");
        let log = self.log();
        assert!(!log.contains("database is still in use") && !log.contains("panicked"));
    }

    /// Waits up to a minute for the node to end by itself.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            if let Some(status) = self.process.try_wait().expect("the node is a child") {
                return status;
            }
            assert!(Instant::now() < deadline, "the node is still up");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Starts a stopped node again, on the same database and ports.
    pub fn resume(&mut self) {
        self.process = spawn(&self.arguments, &self.base_path, &self.folder, self.ports);
        self.wait_for_rpc();
    }

    /// Stops the node, and starts it again.
    pub fn restart(&mut self, signal: &str) {
        self.stop(signal);
        self.resume();
    }

    /// Where other nodes reach it.
    pub fn address(&self) -> String {
        let id = self.rpc("system_localPeerId", json!([]));
        format!("/ip4/127.0.0.1/tcp/{}/p2p/{}", self.ports.peers, id.text("result"))
    }

    /// The most memory that it has had resident, in MiB.
    pub fn peak_memory(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let status = status.expect("this is Linux");
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        kib.and_then(|kib| kib.trim().parse::<u64>().ok()).expect("the peak is stated") >> 10
    }

    /// The CPU time that it has used, in steps of 10 ms.
    pub fn cpu_seconds(&self) -> f64 {
        const TICKS_PER_SECOND: f64 = 100.0;
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id()));
        let stat = stat.expect("this is Linux");
        let user_and_system = stat.split(' ').skip(13).take(2);
        let ticks = user_and_system.map(|ticks| ticks.parse::<f64>().expect("it is a number"));
        ticks.sum::<f64>() / TICKS_PER_SECOND
    }

    /// The names of its threads.
    pub fn thread_names(&self) -> Vec<String> {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.process.id())).expect("this is Linux");
        let names = threads.flatten().flat_map(|it| fs::read_to_string(it.path().join("comm")));
        names.map(|name| name.trim().into()).collect()
    }

    /// The folder that its database is under.
    pub fn base_path(&self) -> &Path {
        &self.base_path
    }

    /// Where clients reach it.
    pub fn url(&self) -> String {
        format!("ws://127.0.0.1:{}", self.ports.rpc)
    }

    /// A client of this node.
    pub fn client(&self) -> Client {
        Client::at(self.url())
    }

    /// The whole reply to a JSON-RPC request.
    pub fn rpc(&self, method: &str, params: Value) -> Record {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        Record::parse(&http(self.ports.rpc, "/", Some(body)).expect("the node answers"))
    }

    /// The number of the best block.
    pub fn height(&self) -> u64 {
        self.number_of(Value::Null)
    }

    /// The number of the last finalised block.
    pub fn finalized_height(&self) -> u64 {
        self.number_of(self.rpc("chain_getFinalizedHead", json!([])).get("result").0)
    }

    fn number_of(&self, block: Value) -> u64 {
        let header = self.rpc("chain_getHeader", json!([block])).get("result");
        u64::from_str_radix(&header.text("number")[2..], 16).expect("it is hex")
    }

    /// The value of a Prometheus metric.
    pub fn metric(&self, name: &str) -> f64 {
        metric(self.ports.metrics, name).expect(name)
    }

    /// Waits up to five minutes for `condition`.
    #[track_caller]
    pub fn wait_until(&self, mut condition: impl FnMut(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !condition(self) {
            assert!(Instant::now() < deadline, "the node never got there");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// All that the node has logged since it last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    fn wait_for_rpc(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while [self.ports.rpc, self.ports.metrics]
            .iter()
            .any(|port| http(*port, "/", None).is_err())
        {
            let is_running = matches!(self.process.try_wait(), Ok(None));
            assert!(is_running && Instant::now() < deadline, "the node did not start");
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        if thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

fn spawn(
    arguments: &str,
    base_path: &Path,
    folder: &TempDir,
    Ports { rpc, metrics, peers }: Ports,
) -> Child {
    let process = Command::new(program("assay-node"))
        .args(arguments.split(' '))
        .args(["--no-telemetry", "--no-mdns"])
        .arg(format!("--listen-addr=/ip4/127.0.0.1/tcp/{peers}"))
        .args([format!("--rpc-port={rpc}"), format!("--prometheus-port={metrics}")])
        .arg("--base-path")
        .arg(base_path)
        .stderr(File::create(folder.path().join("log")).expect("the log can be written"))
        .spawn();
    process.expect("the node starts")
}

/// The value of a Prometheus metric, if it is served on that port.
pub fn metric(port: u16, name: &str) -> Option<f64> {
    let page = http(port, "/metrics", None).ok()?;
    let line = page.lines().find(|line| line.starts_with(name))?;
    line.rsplit(' ').next()?.parse().ok()
}

/// The body of the reply to a request on loopback, which is a POST if it has a `json` body.
pub fn http(port: u16, path: &str, json: Option<Value>) -> Result<String, ureq::Error> {
    let config = Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(Duration::from_secs(300)));
    let agent = Agent::from(config.build());
    let url = format!("http://127.0.0.1:{port}{path}");
    let reply = match json {
        Some(json) => agent.post(url).content_type("application/json").send(json.to_string())?,
        None => agent.get(url).call()?,
    };
    reply.into_body().into_with_config().limit(u64::MAX).read_to_string()
}
