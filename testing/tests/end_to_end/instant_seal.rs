//! A node that makes blocks for transactions alone.

use crate::raw;
use assay_testing::Node;
use sp_keyring::Sr25519Keyring::{Alice, Bob, Charlie, Dave, Eve, Ferdie};
use std::{
    thread,
    time::{Duration, Instant},
};

#[test]
fn a_transaction_sent_on_the_heels_of_a_block_gets_its_own() {
    let node = Node::instant();
    for nonce in 0..400 {
        let reply = raw::send(&node, Alice, nonce, frame_system::Call::remark { remark: vec![] });
        assert!(reply.has("result"), "{reply:?}");
        // No pause between looks: the next one is to arrive while the pool still takes this block in.
        let deadline = Instant::now() + Duration::from_secs(60);
        while node.height() <= nonce.into() {
            assert!(Instant::now() < deadline, "transaction {nonce} got no block");
        }
    }
}

#[test]
fn senders_who_do_not_wait_for_blocks_lose_no_transaction() {
    const EACH: u32 = 200;
    let node = &Node::instant();
    thread::scope(|scope| {
        for who in [Alice, Bob, Charlie, Dave, Eve, Ferdie] {
            scope.spawn(move || {
                for nonce in 0..EACH {
                    let reply =
                        raw::send(node, who, nonce, frame_system::Call::remark { remark: vec![] });
                    assert!(reply.has("result"), "{reply:?}");
                }
                node.wait_until(|node| raw::nonce(node, who) == EACH);
            });
        }
    });
}
