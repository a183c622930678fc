//! What a rig reads and writes, when it works for an Assay server of either scheme.

use crate::{Malformed, Puzzle, TIME, algorithm_name, array_of, bytes_of, lines};
use assay_equihash::Params;
use assay_job::{Parent, Scheme, randomx_result};
use assay_randomx::Version;
use assay_work::{Difficulty, U256};
use assay_zcash::wire::compact_size;
use serde_json::{Value, json};

const AGENT: &str = concat!("assay/", env!("CARGO_PKG_VERSION"));
// The ids of the requests.
const LOGIN: u64 = 1;
const SUBSCRIBE: u64 = 2;
const AUTHORIZE: u64 = 3;
const SUBMIT: u64 = 4;

/// One round's work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    /// What to look for.
    pub puzzle: Puzzle,
    /// What the inputs are made from.
    pub parent: Parent,
    job_id: Value,
}

/// What a line from the server means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// These lines are to be sent next.
    Reply(String),
    /// There is new work.
    Work(Work),
    /// The oldest share that had no answer is accepted.
    Accepted,
    /// That share is rejected, with these words.
    Rejected(String),
    /// The server has no more work, for this reason.
    Farewell(String),
    /// Nothing is to be done.
    Nothing,
}

/// A rig's side of one connection.
pub struct Session {
    name: String,
    params: Option<Params>,
    difficulty: Option<Difficulty>,
}

impl Session {
    /// A session for the rig of that `name`, and the line that opens it.
    pub fn open(name: &str) -> (Self, String) {
        let algorithms = [Version::V1, Version::V2].map(algorithm_name);
        let login = json!({"login": name, "pass": "", "agent": AGENT, "algo": algorithms});
        let session = Self { name: name.into(), params: None, difficulty: None };
        (session, lines([request(LOGIN, "login", login)]))
    }

    /// Reads the server's next line.
    pub fn receive(&mut self, line: &str) -> Result<Message, Malformed> {
        let message = serde_json::from_str(line).map_err(|_| Malformed)?;
        self.interpret(&message).ok_or(Malformed)
    }

    fn interpret(&mut self, message: &Value) -> Option<Message> {
        let (params, error) = (&message["params"], &message["error"]);
        let words = || Some(error.get("message").unwrap_or(&error[1]).as_str()?.to_owned());
        Some(match (message["id"].as_u64(), message["method"].as_str()) {
            (Some(LOGIN), _) if error["equihash"].is_array() => {
                self.subscribe(&error["equihash"])?
            }
            (Some(SUBMIT), _) if error.is_null() => Message::Accepted,
            (Some(SUBMIT), _) => Message::Rejected(words()?),
            (Some(_), _) if !error.is_null() => Message::Farewell(words()?),
            (Some(LOGIN), _) => Message::Work(randomx_work(&message["result"]["job"])?),
            (_, Some("job")) => Message::Work(randomx_work(params)?),
            (_, Some("mining.notify")) => Message::Work(self.equihash_work(params)?),
            (_, Some("mining.set_target")) => {
                let target = U256::from_big_endian(&array_of::<32>(&params[0])?);
                self.difficulty = Difficulty::new(U256::MAX.checked_div(target)?.try_into().ok()?);
                Message::Nothing
            }
            (_, Some("client.show_message")) => Message::Farewell(params[0].as_str()?.into()),
            _ => Message::Nothing,
        })
    }

    fn subscribe(&mut self, pair: &Value) -> Option<Message> {
        let number = |index: usize| pair[index].as_u64()?.try_into().ok();
        self.params = Some(Params::new(number(0)?, number(1)?).ok()?);
        Some(Message::Reply(lines([
            request(SUBSCRIBE, "mining.subscribe", json!([AGENT, null, null, null])),
            request(AUTHORIZE, "mining.authorize", json!([self.name, ""])),
        ])))
    }

    fn equihash_work(&self, job: &Value) -> Option<Work> {
        let parent = Parent(array_of(&job[2])?);
        let fields: Vec<_> = (1..=6).map(|index| bytes_of(&job[index])).collect::<Option<_>>()?;
        let scheme = Scheme::Equihash { params: self.params? };
        let puzzle = Puzzle { scheme, difficulty: self.difficulty? };
        let is_assays = fields.concat() == parent.equihash_input(0)[..108];
        is_assays.then(|| Work { puzzle, parent, job_id: job[0].clone() })
    }

    /// The line that submits a share of `work`.
    pub fn submit(&self, work: &Work, low_half: u32, solution: &[u8]) -> String {
        let nonce = hex::encode(low_half.to_le_bytes());
        let Scheme::RandomX { version, .. } = work.puzzle.scheme else {
            let solution = hex::encode([&compact_size(solution.len() as u32), solution].concat());
            let share = json!([self.name, work.job_id, TIME, nonce, solution]);
            return lines([request(SUBMIT, "mining.submit", share)]);
        };
        let hash = solution.try_into().unwrap_or_default();
        let result = randomx_result(version, &work.parent.randomx_input(low_half), &hash);
        let [result, hash] = [result, hash].map(hex::encode);
        let share = json!({"id": "assay", "job_id": work.job_id, "nonce": nonce, "result": result, "commitment": hash});
        lines([request(SUBMIT, "submit", share)])
    }
}

fn randomx_work(job: &Value) -> Option<Work> {
    let blob: [u8; 76] = array_of(&job["blob"])?;
    let parent = Parent(blob[7..39].try_into().ok()?);
    let version = *Version::ALL.iter().find(|version| job["algo"] == algorithm_name(**version))?;
    let scheme = Scheme::RandomX { version, key: bytes_of(&job["seed_hash"])?.try_into().ok()? };
    let target = u64::from_le_bytes(array_of(&job["target"])?);
    let difficulty = Difficulty::new((1_u128 << 64).checked_div(target.into())?)?;
    let puzzle = Puzzle { scheme, difficulty };
    (blob == parent.randomx_input(0)).then(|| Work {
        puzzle,
        parent,
        job_id: job["job_id"].clone(),
    })
}

fn request(id: u64, method: &str, params: Value) -> Value {
    json!({"id": id, "jsonrpc": "2.0", "method": method, "params": params})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        MAX_LINE_LEN,
        server::{Call, MAX_NAME_LEN},
    };
    use assay_job::{Share, nonce_of};

    /// Takes a rig through its login, and returns its first work.
    fn log_in(puzzle: &Puzzle, name: &str) -> (Session, Work) {
        let (mut session, mut sent) = Session::open(name);
        loop {
            let answer = |line| {
                let request = puzzle.parse_request(line).unwrap();
                match request.call {
                    Call::Other(answer) => answer,
                    Call::LogIn(_) => puzzle.welcome(&request.id, 7, &Parent([3; 32])),
                    Call::Submit(_) => panic!("{line}"),
                }
            };
            let answers: String = sent.lines().map(answer).collect();
            for line in answers.lines() {
                match session.receive(line).unwrap() {
                    Message::Reply(reply) => sent = reply,
                    Message::Work(work) => return (session, work),
                    other => assert_eq!(other, Message::Nothing),
                }
            }
        }
    }

    #[test]
    fn a_rig_learns_each_puzzle_and_its_share_arrives_whole_within_a_line() {
        let randomx =
            |&version| (Scheme::RandomX { version, key: vec![9; 32].try_into().unwrap() }, 32);
        let equihash = |&params: &Params| (Scheme::Equihash { params }, params.solution_len());
        for (scheme, len) in
            Version::ALL.iter().map(randomx).chain(Params::ALL.iter().map(equihash))
        {
            for difficulty in [1, 2, 3, 1_000_003, 1 << 32] {
                let puzzle = Puzzle {
                    scheme: scheme.clone(),
                    difficulty: Difficulty::new(difficulty).unwrap(),
                };
                let (session, work) = log_in(&puzzle, &"\u{1b}".repeat(MAX_NAME_LEN));
                assert_eq!((&work.puzzle, work.parent), (&puzzle, Parent([3; 32])));
                let line = session.submit(&work, 0x0102, &vec![5; len]);
                let share = Share {
                    nonce: nonce_of(7, 0x0102),
                    solution: vec![5; len].try_into().unwrap(),
                };
                assert_eq!(puzzle.parse_request(&line).unwrap().call, Call::Submit(Some(share)));
                assert!(line.len() <= MAX_LINE_LEN);
            }
        }
    }

    #[test]
    fn work_of_a_real_coin_is_not_taken() {
        let job = json!({"blob": "10".repeat(76), "target": "ff".repeat(8), "seed_hash": "00", "algo": "rx/0"});
        let line = json!({"method": "job", "params": job}).to_string();
        assert_eq!(Session::open("rig").0.receive(&line), Err(Malformed));
    }
}
