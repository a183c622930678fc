//! The way to a source, and its faults. `relay prove` needs no Assay node.

use super::{
    server::{Reply, Server},
    zcash_daemon::{Miner, REGTEST, ZcashDaemon, txid},
};
use assay_testing::{Client, Record, program};
use serde_json::{Value, json};
use std::{process::Command, thread};

/// Set aside for documentation. It exists only in the network namespace that `scripts/test.sh` makes.
const OTHER_HOST: &str = "192.0.2.1";
const KEY: &str = "k3y-of-the-user";

/// A Zebra with one block, and the id of that block's coinbase.
fn zebra() -> (ZcashDaemon, String) {
    let blocks = Miner::new().mine(1, 0, &[]);
    let coinbase = hex::encode(txid(&blocks[0].transactions[0]));
    (ZcashDaemon::new(REGTEST, blocks), coinbase)
}

fn proving(chain: &str, url: &str) -> String {
    format!("relay prove {chain} --from {url} --txid {}", "07".repeat(32))
}

/// What a command prints under `--json`, with these environment variables and no proxy besides.
fn json_with(variables: &[(&str, &str)], arguments: &str) -> Record {
    let client = Client::offline();
    let mut command = client.command(&format!("--json {arguments}"));
    let output = command.env_clear().envs(variables.iter().copied()).output().unwrap();
    Record::parse(&String::from_utf8_lossy(&output.stdout))
}

fn code_with(variables: &[(&str, &str)], arguments: &str) -> Value {
    json_with(variables, arguments).0["error"]["code"].clone()
}

#[test]
fn a_url_goes_as_it_was_given() {
    let (daemon, coinbase) = zebra();
    let server = Server::new(daemon);
    for target in ["/zec/?key=K", "/v1/K", "/v1/K/"] {
        let url = format!("{}{target}", server.url);
        let arguments = format!("relay prove zcash --txid {coinbase}");
        assert_eq!(json_with(&[("ASSAY_SOURCE_URL", &url)], &arguments).text("txid"), coinbase);
        assert_eq!(server.take_heads()[0][0], format!("POST {target} HTTP/1.1"));
    }

    let monerod = Server::new(|_: &Value, _: &str| Reply::json(json!({"status": "OK"})));
    let url = format!("{}/xmr/?key=K", monerod.url);
    Client::offline().failure(&proving("monero", &url), 2, "NotAtSource");
    assert_eq!(monerod.take_heads()[0][0], "POST /xmr/get_transactions?key=K HTTP/1.1");
}

#[test]
fn a_lasting_status_is_named_with_its_message_and_without_the_secrets_that_it_repeats() {
    let words = format!("no plan for /v1/{KEY} of ann:s3same, key {KEY} \u{202e}\u{9b}");
    let bodies = [
        (301, words.clone()),
        (402, json!({"error": {"code": -5, "message": words}}).to_string()),
        (403, json!({"message": words}).to_string()),
    ];
    thread::scope(|scope| {
        for (status, body) in bodies {
            scope.spawn(move || {
                let server =
                    Server::new(move |_: &Value, _: &str| Reply::Whole(status, body.clone()));
                let arguments = proving("zcash", &format!("{}/v1/{KEY}", server.url));
                let error =
                    json_with(&[("ASSAY_SOURCE_LOGIN", "ann:s3same")], &arguments).get("error");
                let message = error.text("message");
                assert_eq!(error.text("code"), "SourceDenied");
                assert!(message.contains(&format!("HTTP {status}")), "{message}");
                assert!(
                    message.contains(r"no plan for *** of ann:***, key *** \u{202e}\u{9b}"),
                    "{message}"
                );
            });
        }
    });
}

#[test]
fn an_unknown_network_is_named_briefly_and_safely() {
    let nettype = format!("main\u{202e}\u{85}{}", "t".repeat(10_000));
    let info = json!({"result": {"nettype": nettype, "height": 100}});
    let server = Server::new(move |_: &Value, _: &str| Reply::json(info.clone()));
    let start = format!("relay start monero --from {} --height 1", server.url);
    let message = Client::offline().message(&start, 2, "UnknownNetwork");
    assert!(message.contains(r"main\u{202e}\u{85}t") && message.len() < 300, "{message}");
}

#[test]
fn a_rate_limit_is_waited_out_until_the_timeout() {
    let (mut daemon, coinbase) = zebra();
    let limited = |code, message| json!({"error": {"code": code, "message": message}}).to_string();
    daemon.faults.extend([
        Reply::Whole(200, limited(-32_005, "slow down")),
        Reply::Whole(200, limited(-1, "Rate limit reached")),
        Reply::Whole(429, limited(-32_000, "slow down")),
    ]);
    let server = Server::new(daemon);
    let client = Client::offline();
    let arguments = format!("relay prove zcash --from {} --txid {coinbase}", server.url);
    assert_eq!(client.json(&arguments).text("txid"), coinbase);

    server.daemon().faults.push_back(Reply::WithField(429, "retry-after: 3600"));
    assert!(client.message(&arguments, 3, "RateLimited").contains("HTTP 429"));
}

#[test]
fn a_wrong_cookie_is_named_though_zebra_does_not_reply() {
    let (mut daemon, _) = zebra();
    daemon.login = Some("__cookie__:new");
    let server = Server::new(daemon);
    let client = Client::offline();
    client.write("cookie", "__cookie__:old");
    let arguments = format!("{} --cookie cookie", proving("zcash", &server.url));
    assert!(client.message(&arguments, 2, "LoginRefused").contains("~/.cache/zebra/.cookie"));
}

#[test]
fn a_login_is_short_may_come_from_a_pipe_and_is_never_repeated() {
    let (mut daemon, coinbase) = zebra();
    daemon.login = Some("ann:s3same");
    let server = Server::new(daemon);
    let client = Client::offline();
    let arguments = format!("relay prove zcash --from {} --txid {coinbase} --cookie", server.url);
    assert_eq!(client.run(&format!("{arguments} /dev/stdin"), b"ann:s3same\n").code, 0);
    assert!(client.message(&format!("{arguments} /dev/zero"), 2, "InvalidLogin").contains("4096"));
    let mistyped = client.message(&format!("{arguments} ann:s3same"), 2, "InvalidLogin");
    assert!(!mistyped.contains("s3same"), "{mistyped}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_reply_of_many_small_objects_takes_little_memory() {
    let result = format!(r#"{{"result":{{"junk":[{}0]}}}}"#, r#"{"":0},"#.repeat(1 << 20));
    let (mut daemon, coinbase) = zebra();
    daemon.faults.push_back(Reply::Whole(200, result));
    let server = Server::new(daemon);
    let mut command = Command::new(program("assay"));
    command.args(["relay", "prove", "zcash", "--from", &server.url, "--txid", &coinbase]);
    let (proof, peak_kib) = assay_testing::with_peak_memory(&command);
    assert_eq!(proof.text("txid"), coinbase);
    // As a tree of values, these 7 MiB would take 700.
    assert!(peak_kib < 100 << 10, "{peak_kib}");
}

#[test]
fn a_monero_transaction_of_version_1_is_named() {
    let found = json!({"in_pool": false, "block_height": 5, "pruned_as_hex": "013c01ff05", "prunable_hash": ""});
    let server = Server::new(move |_: &Value, _: &str| Reply::json(json!({"txs": [found]})));
    let message =
        Client::offline().message(&proving("monero", &server.url), 1, "UnsupportedTransaction");
    assert!(message.contains("version 1"), "{message}");
}

#[test]
#[ignore = "needs a network namespace with a second address, which scripts/test.sh makes"]
fn a_password_goes_in_clear_to_another_host_only_under_its_flag() {
    let login = [("ASSAY_SOURCE_LOGIN", "ann:s3same")];
    let (mut daemon, coinbase) = zebra();
    daemon.login = Some("ann:s3same");
    let server = Server::at(OTHER_HOST, daemon);
    let arguments = format!("relay prove zcash --from {} --txid {coinbase}", server.url);
    assert_eq!(code_with(&login, &arguments), "LoginInClear");
    assert!(server.take_heads().is_empty());
    let allowed = json_with(&login, &format!("{arguments} --allow-login-in-clear"));
    assert_eq!(allowed.text("txid"), coinbase);

    for (challenge, code, logins) in [
        (r#"www-authenticate: Basic realm="r""#, "LoginInClear", 0),
        (r#"www-authenticate: Digest realm="r", nonce="n", qop="auth""#, "NotAtSource", 1),
    ] {
        let monerod =
            Server::at(OTHER_HOST, move |_: &Value, authorization: &str| match authorization {
                "" => Reply::WithField(401, challenge),
                _ => Reply::json(json!({"status": "OK"})),
            });
        assert_eq!(code_with(&login, &proving("monero", &monerod.url)), code);
        let heads = monerod.take_heads().concat();
        assert_eq!(heads.iter().filter(|field| field.starts_with("authorization")).count(), logins);
    }
}

#[test]
#[ignore = "needs a network namespace with a second address, which scripts/test.sh makes"]
fn a_proxy_is_used_for_every_host_but_loopback() {
    let (_, coinbase) = zebra();
    let [remote, local, proxy] =
        [OTHER_HOST, "127.0.0.1", "127.0.0.1"].map(|host| Server::at(host, zebra().0));
    let socks = proxy.url.replace("http", "socks5h");
    let from = |url: &str| format!("relay prove zcash --from {url} --txid {coinbase}");
    let was_asked = || [&remote, &local, &proxy].map(|server| !server.take_heads().is_empty());

    for variable in
        [("ALL_PROXY", &socks[..]), ("http_proxy", &proxy.url), ("HTTPS_PROXY", &proxy.url)]
    {
        assert_eq!(json_with(&[variable], &from(&remote.url)).text("txid"), coinbase);
        assert_eq!(was_asked(), [false, false, true], "{variable:?}");
        assert_eq!(json_with(&[variable], &from(&local.url)).text("txid"), coinbase);
        assert_eq!(was_asked(), [false, true, false], "{variable:?}");
    }
    json_with(&[("ALL_PROXY", &socks), ("NO_PROXY", OTHER_HOST)], &from(&remote.url));
    assert_eq!(was_asked(), [true, false, false]);
    assert_eq!(
        code_with(&[("ALL_PROXY", "sock5://127.0.0.1:1")], &from(&remote.url)),
        "InvalidProxy"
    );
    assert_eq!(was_asked(), [false; 3]);
}
