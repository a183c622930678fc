//! What a node does when it is asked to stop.

use assay_testing::Node;
use std::fs;

/// ParityDb deletes these files last, once all that it was given is in its tables.
fn write_ahead_logs(node: &Node) -> Vec<String> {
    let files = fs::read_dir(node.base_path().join("chains/dev/paritydb/full")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("log")).collect()
}

#[test]
fn a_node_closes_its_database_before_it_ends() {
    let mut node = Node::instant();
    // The RPC server's threads outlive the node's other tasks only now and then.
    for round in 1..=12 {
        node.client().json("trie create --wait finalized");
        node.wait_until(|node| !write_ahead_logs(node).is_empty());

        node.stop("TERM");
        assert_eq!(write_ahead_logs(&node), [""; 0]);
        node.resume();
        assert_eq!(node.finalized_height(), round);
    }
}
