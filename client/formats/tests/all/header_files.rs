//! Files of headers, as nodes and people save them.

use assay_formats::{
    Error, Result,
    data::MAX_DATA_LEN,
    header_file::{RawHeader, from_reader},
};
use assay_zcash::{
    Network,
    synthetic::{Builder, payment},
};
use serde_json::json;
use std::io::{self, Read};

fn headers(network: Network) -> Vec<Vec<u8>> {
    let mut builder = Builder::new(network, 100, 1_700_000_000);
    (1..=3).map(|second| builder.unsolved(1_700_000_000 + second, [0; 32]).unwrap()).collect()
}

fn read(text: &str) -> Result<Vec<(u64, Vec<u8>)>> {
    let headers = from_reader(text.as_bytes(), RawHeader::zcash)?;
    Ok(headers.into_iter().map(|(line, header)| (line, header.bytes)).collect())
}

#[test]
fn replies_may_span_lines_or_share_one() {
    let headers = headers(Network::regtest());
    let reply = |header| json!({"id": "}{\"", "result": const_hex::encode(header)});
    let saved = |save: fn(serde_json::Value) -> String| -> String {
        headers.iter().map(reply).map(save).collect()
    };
    for (text, lines) in [
        (saved(|reply| format!("{reply:#}\n")), [1, 5, 9]),
        (saved(|reply| format!("{reply:#}").replace('\n', "\r\n")), [1, 4, 7]),
        (saved(|reply| reply.to_string()), [1, 1, 1]),
        (saved(|reply| format!("{} ", reply["result"])), [1, 1, 1]),
    ] {
        assert_eq!(read(&text).unwrap(), Vec::from_iter(lines.into_iter().zip(headers.clone())));
    }

    let cut = saved(|reply| format!("{reply:#}\n"));
    let message = read(&cut[..cut.len() - 20]).unwrap_err().to_string();
    assert!(message.starts_with("line 9: the JSON"), "{message}");
}

#[test]
fn a_header_that_comes_again_is_left_out() {
    let headers = headers(Network::regtest());
    let twice: String =
        headers.iter().map(|it| format!("{0}\n{0}\n", const_hex::encode(it))).collect();
    assert_eq!(read(&twice).unwrap(), Vec::from_iter([1, 3, 5].into_iter().zip(headers)));
}

#[test]
fn only_the_header_of_a_block_stays_in_memory() {
    let full_size = assay_zcash::synthetic::ZCASH_HEADER.to_vec();
    for header in [full_size, headers(Network::regtest()).remove(0)] {
        let block = [&header[..], &[1], &payment(&[(1, &[0; 50_000])])].concat();
        let (_, kept) = read(&const_hex::encode(block)).unwrap().remove(0);
        assert_eq!((kept.capacity(), &kept), (header.len(), &header));
    }
}

#[test]
fn an_endless_entry_is_refused_at_the_limit() {
    for (start, rest) in [("", b'0'), ("", b'\n'), ("{\"result\":\"", b'0')] {
        let file = start.as_bytes().chain(io::repeat(rest).take(2 * MAX_DATA_LEN));
        let error = from_reader(file, RawHeader::zcash).unwrap_err();
        assert!(matches!(error.cause(), Error::RowTooLong { .. }), "{error}");
    }
}

#[test]
fn a_saved_error_cannot_steer_a_terminal() {
    let reply = json!({"error": {"code": -5, "message": "not \u{202e}found\u{9b}"}});
    let message = read(&reply.to_string()).unwrap_err().to_string();
    assert!(message.contains(r"not \u{202e}found\u{9b}"), "{message}");
}
