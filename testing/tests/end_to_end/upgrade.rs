//! A runtime upgrade on a running chain.

use crate::calls::{next_runtime, runtime_stating};
use assay_runtime::{VERSION, WASM_BINARY};
use assay_testing::Node;
use serde_json::json;
use sp_core::bytes::to_hex;
use sp_version::RuntimeVersion;

#[test]
fn set_code_keeps_every_trie_job_and_key() {
    let node = Node::instant();
    let client = node.client();
    for command in [
        "randomx add-key 0a",
        "trie create",
        "trie set 0 alice savings 250",
        "trie set 0 bob checking 750",
        "job create --scheme randomx --key 0a --difficulty 2 --reward 5ASY --budget 15ASY",
        "job mine 0 --shares 2 --signer //Bob",
    ] {
        client.json(command);
    }
    let stored = || {
        ["RandomX", "SumTrie", "Jobs"].map(|pallet| {
            let prefix = to_hex(&sp_io::hashing::twox_128(pallet.as_bytes()), false);
            node.rpc("state_getPairs", json!([prefix])).get("result").0
        })
    };
    let answers = || {
        ["randomx keys", "trie prove --id 0 --key bob", "job show 0"].map(|it| client.json(it).0)
    };
    let before = (stored(), answers());

    client.write("next.wasm", next_runtime());
    let upgraded = client.json("upgrade next.wasm");
    let versions = ["old_version", "new_version"].map(|field| upgraded.number::<u32>(field));
    assert_eq!(versions, [VERSION.spec_version, VERSION.spec_version + 1]);
    let found = client.json(&format!("tx {}", upgraded.text("transaction")));
    assert!(found.list("events").iter().any(|it| it.text("event") == "System.CodeUpdated"));
    // The new code runs from the next block on.
    client.json("submit randomx --key 0a --input 00 --difficulty 1");
    let version = node.rpc("state_getRuntimeVersion", json!([])).get("result");
    assert_eq!(version.0["specVersion"], VERSION.spec_version + 1);
    assert_eq!((stored(), answers()), before);

    client.failure("randomx remove-key 0a", 1, "KeyInUse");
    assert_eq!(client.json("job mine 0 --signer //Bob").text("total_work"), "6");
    assert_eq!(client.json("trie set 0 carol savings 1").text("sum"), "1001");
}

#[test]
fn an_upgrades_block_is_decoded_with_the_types_of_the_runtime_that_made_it() {
    let node = Node::instant();
    let client = node.client();
    let mut blob =
        runtime_stating(RuntimeVersion { spec_version: VERSION.spec_version + 1, ..VERSION });
    let (old_name, new_name) = (b"CodeUpdated", b"CodeRenamed");
    let at = blob.windows(old_name.len()).position(|name| name == old_name).unwrap();
    blob[at..at + new_name.len()].copy_from_slice(new_name);
    client.write("next.wasm", blob);

    let upgraded = client.json("upgrade next.wasm");
    let metadata = node.rpc("state_getMetadata", json!([]));
    assert!(metadata.text("result").contains(&to_hex(new_name, false)[2..]));
    let found = client.json(&format!("tx {}", upgraded.text("transaction")));
    assert!(found.list("events").iter().any(|it| it.text("event") == "System.CodeUpdated"));
}

#[test]
fn an_unfit_blob_is_rejected_before_anything_is_sent() {
    let node = Node::instant();
    let client = node.client();
    let next = RuntimeVersion { spec_version: VERSION.spec_version + 1, ..VERSION };
    let foreign = runtime_stating(RuntimeVersion { spec_name: "other".into(), ..next.clone() });
    let mut needy = runtime_stating(next);
    let import = b"ext_storage_get_version_1";
    let at = needy.windows(import.len()).position(|name| name == import).unwrap();
    needy[at + import.len() - 1] = b'9';
    // A custom section of 5 MiB, without a name.
    let padded = [&needy[..], &[0, 0x80, 0x80, 0xc0, 0x02], &vec![0; 5 << 20]].concat();

    for (blob, exit_code, code, cause) in [
        (WASM_BINARY.unwrap(), 1, "NotNewer", "already"),
        (&foreign, 1, "OtherRuntime", "\"other\""),
        (&needy, 1, "MissingHostFunctions", "ext_storage_get_version_9"),
        (&padded, 1, "BlobTooLarge", "compressed"),
        (&needy[..needy.len() / 2], 2, "InvalidBlob", "end-of-file"),
        (b"\0asm\x01\0\0\0", 2, "InvalidBlob", "no runtime version"),
        (b"", 2, "InvalidBlob", "Wasm"),
    ] {
        client.write("blob.wasm", blob);
        let message = client.message("upgrade blob.wasm", exit_code, code);
        assert!(message.contains(cause), "{message}");
    }
    client.write("blob.wasm", next_runtime());
    assert!(!client.json("upgrade blob.wasm --dry-run").has("transaction"));
    assert_eq!(node.height(), 0);
    client.failure("upgrade blob.wasm --signer //Bob", 1, "RequireSudo");
}
