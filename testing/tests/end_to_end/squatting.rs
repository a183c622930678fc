//! What root and a job's creator can do about someone who sits on a key or on a job's places.

use crate::raw;
use assay_testing::Node;

const TERMS: &str = "--difficulty 1 --reward 5 --budget 50";

#[test]
fn a_retired_key_takes_no_new_job_and_goes_with_its_last() {
    let node = Node::instant();
    let client = node.client();
    let squat = format!("job create --scheme randomx --key 0a {TERMS} --signer //Eve");
    client.json("randomx add-key 0a");
    client.json(&squat);
    assert!(client.message("randomx remove-key 0a", 1, "KeyInUse").contains("retire-key"));

    client.failure("randomx retire-key 0a --signer //Bob", 1, "RequireSudo");
    let keys = client.json("randomx retire-key 0a");
    assert_eq!([keys.byte_strings("keys"), keys.byte_strings("retired")], [[[0x0a]]; 2]);
    client.failure(&squat, 1, "KeyRetired");

    raw::as_root(&node, pallet_jobs::Call::close { id: 0 });
    let keys = client.json("randomx keys");
    assert!(keys.list("keys").is_empty() && keys.list("retired").is_empty());
}

#[test]
fn a_creator_adds_places_when_all_are_taken() {
    let node = Node::instant();
    let client = node.client();
    let created =
        client.json(&format!("job create --scheme equihash --params 48,5 {TERMS} --max-workers 1"));
    client.json("job mine 0 --shares 1 --at-a-loss --signer //Eve");
    client.failure("job mine 0 --shares 1 --at-a-loss --signer //Bob", 1, "JobFull");

    client.failure("job add-places 0 2 --signer //Bob", 1, "NotCreator");
    let added = client.json("job add-places 0 2");
    assert_eq!(added.number::<u32>("max_workers"), 3);
    assert!(added.number::<u128>("deposit") > created.number("deposit"));
    assert_eq!(
        client.json("job mine 0 --shares 1 --at-a-loss --signer //Bob").list("workers").len(),
        2
    );
}
