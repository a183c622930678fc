//! Stratum lines, as a server and as a rig read them.

#![no_main]

use assay_equihash::Params;
use assay_job::{Parent, Scheme};
use assay_randomx::Version;
use assay_stratum::{
    Puzzle,
    rig::{Message, Session},
    server::{Call, MAX_NAME_LEN},
};
use assay_work::Difficulty;

fn serve(scheme: Scheme, solution_len: usize, line: &str) {
    let puzzle = Puzzle { scheme, difficulty: Difficulty::ONE };
    let Ok(request) = puzzle.parse_request(line) else { return };
    let answer = match request.call {
        Call::Other(answer) => answer,
        Call::LogIn(name) => {
            assert!(name.chars().count() <= MAX_NAME_LEN);
            puzzle.welcome(&request.id, 1, &Parent([0; 32]))
        }
        Call::Submit(share) => {
            assert!(share.is_none_or(|share| share.solution.len() == solution_len));
            puzzle.verdict(&request.id, Ok(()))
        }
    };
    // Nothing that a rig sends can add a line to the answer.
    assert!(answer.lines().all(|line| line.starts_with('{') && line.ends_with('}')));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut session, _) = Session::open("rig");
    for line in text.lines() {
        serve(Scheme::Equihash { params: Params::N48K5 }, Params::N48K5.solution_len(), line);
        for &version in Version::ALL {
            serve(Scheme::RandomX { version, key: Default::default() }, 32, line);
        }
        if let Ok(Message::Work(work)) = session.receive(line) {
            session.submit(&work, 0, &[0; 32]);
        }
    }
});
