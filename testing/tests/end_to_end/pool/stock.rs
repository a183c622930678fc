//! Rigs that behave as stock miners do, and share no code with Assay's own.

use assay_equihash::Params;
use assay_randomx::{Input, Key, Version, engine::Engine};
use assay_solver::{Budget, Solver};
use assay_testing::Record;
use serde_json::{Value, json};
use sp_io::hashing::{blake2_256, sha2_256};
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Duration,
};

pub struct Connection {
    pub stream: TcpStream,
    lines: BufReader<TcpStream>,
    /// The notifications so far.
    pub news: Vec<Record>,
}

impl Connection {
    pub fn new(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Self { lines: BufReader::new(stream.try_clone().unwrap()), stream, news: Vec::new() }
    }

    /// `None` once the server has closed the connection.
    pub fn read(&mut self) -> Option<Record> {
        let mut line = String::new();
        match self.lines.read_line(&mut line) {
            Err(error) if error.kind() != std::io::ErrorKind::ConnectionReset => panic!("{error}"),
            Ok(1..) => {}
            _ => return None,
        }
        assert!(line.len() > 22, "XMRig would not read {line}");
        let message = Record::parse(&line);
        if !message.has("id") {
            self.news.push(message.clone());
        }
        Some(message)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Record {
        let request = json!({"id": 1, "jsonrpc": "2.0", "method": method, "params": params});
        self.stream.write_all(format!("{request}\r\n").as_bytes()).unwrap();
        std::iter::from_fn(|| self.read()).find(|message| message.0["id"] == 1).unwrap()
    }

    /// The parameters of the next notification of `method`.
    pub fn next(&mut self, method: &str) -> Record {
        let mut messages = std::iter::from_fn(|| self.read());
        messages.find(|message| message.0["method"] == method).unwrap().get("params")
    }

    /// Reads to the end, and returns the last notification.
    pub fn last_words(mut self) -> Record {
        while self.read().is_some() {}
        self.news.pop().unwrap()
    }
}

/// Logs in as XMRig does, and returns the first job.
pub fn xmrig(address: &str, name: &str) -> (Connection, Record) {
    let mut connection = Connection::new(address);
    let login = json!({"login": "x", "pass": "x", "agent": "test", "algo": ["rx/0", "rx/2"], "rigid": name});
    let job = connection.call("login", login).get("result").get("job");
    (connection, job)
}

/// The parameters of `submit` for each of a job's shares.
pub fn randomx_shares(job: &Record) -> impl Iterator<Item = Value> {
    let version = if job.text("algo") == "rx/0" { Version::V1 } else { Version::V2 };
    let (mut blob, seed) = (job.bytes("blob"), job.array::<32>("seed_hash"));
    assert_eq!(blob[39..43], [0; 4], "XMRig would keep a byte of the nonce fixed");
    let target = u64::from_le_bytes(job.array("target"));
    (0_u32..).filter_map(move |nonce| {
        blob[39..43].copy_from_slice(&nonce.to_le_bytes());
        let hash =
            Engine::global().hash(version, Key::from(&seed), Input::new(&blob).unwrap()).unwrap();
        let mut share =
            json!({"id": "x", "job_id": job.0["job_id"], "nonce": hex::encode(&blob[39..43])});
        let mut result = hash;
        if version == Version::V2 {
            share["commitment"] = hex::encode(hash).into();
            result = blake2_256(&[&blob[..], &hash].concat());
        }
        share["result"] = hex::encode(result).into();
        (u64::from_le_bytes(*result.last_chunk().unwrap()) < target).then_some(share)
    })
}

/// A rig that follows ZIP 301, with (48,5).
pub struct ZipRig {
    pub connection: Connection,
    first_nonce: Vec<u8>,
    target: Vec<u8>,
}

impl ZipRig {
    pub fn new(address: &str, name: &str) -> Self {
        let mut connection = Connection::new(address);
        let subscribed = connection.call("mining.subscribe", json!(["test", null, "host", 1]));
        assert_eq!(connection.call("mining.authorize", json!([name, "x"])).0["result"], true);
        let target = bytes(&connection.next("mining.set_target").0[0]);
        Self { connection, first_nonce: bytes(&subscribed.0["result"][1]), target }
    }

    pub fn next_job(&mut self) -> Value {
        self.connection.next("mining.notify").0
    }

    /// The parameters of `mining.submit` for so many shares of `job`, each with a nonce of its own.
    pub fn shares(&self, job: &Value, count: usize) -> Vec<Value> {
        assert_eq!(job[1], "04000000");
        let fields: Vec<_> = (1..=6).flat_map(|index| bytes(&job[index])).collect();
        let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap();
        let share = |counter: u32| {
            // Counting from the other end gives nonces that do not rise.
            let second_nonce = counter.reverse_bits().to_le_bytes();
            let input = [&fields[..], &self.first_nonce, &second_nonce].concat();
            let solutions = solver.solve(b"ZcashPoW", &input).unwrap();
            let mut prefixed = solutions.iter().map(|solution| [&[36][..], solution].concat());
            let solution = prefixed.find(|solution| {
                let hash = sha2_256(&sha2_256(&[&input[..], solution].concat()));
                hash.iter().rev().le(&self.target)
            })?;
            Some(json!(["rig", job[0], job[5], hex::encode(second_nonce), hex::encode(solution)]))
        };
        (0..).filter_map(share).take(count).collect()
    }

    /// The code of the share's error, or `None` if it is accepted.
    pub fn submit(&mut self, share: &Value) -> Option<u64> {
        let answer = self.connection.call("mining.submit", share.clone());
        assert_eq!(answer.0["result"] == true, !answer.has("error"));
        answer.0["error"][0].as_u64()
    }
}

fn bytes(field: &Value) -> Vec<u8> {
    hex::decode(field.as_str().unwrap()).unwrap()
}
