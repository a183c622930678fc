//! The real blocks that the Zcash Foundation's `zebra-test` crate ships.

use assay_equihash::Params;
use assay_header_chain::{Limits, MemoryStore};
use assay_zcash::{
    Checkpoint, Context, HEADER_LEN, MAX_HISTORY, Network, ParsedHeader, PublicNetwork,
    Transaction, merkle, verify_header, wire::Reader,
};
use std::{collections::BTreeMap, env, fs};

/// The valid blocks of `main` or `test`, by their height.
fn blocks(network: &str) -> BTreeMap<u32, Vec<u8>> {
    let files = fs::read_dir(env::var("ASSAY_ZCASH_BLOCKS").unwrap()).unwrap();
    let block = |file: fs::DirEntry| {
        let name = file.file_name().into_string().unwrap();
        let height = name.strip_prefix(&format!("block-{network}-"))?.strip_suffix(".txt")?;
        let height = height.replace('-', "").parse().ok()?;
        Some((height, hex::decode(fs::read_to_string(file.path()).unwrap().trim()).unwrap()))
    };
    files.map(Result::unwrap).filter_map(block).collect()
}

#[test]
#[ignore = "needs the blocks of zebra-test, which scripts/test.sh fetches"]
fn each_real_block_has_its_work_and_the_merkle_root_of_its_transactions() {
    for (name, network) in [("main", PublicNetwork::Mainnet), ("test", PublicNetwork::Testnet)] {
        let blocks = blocks(name);
        assert!(blocks.len() >= 40);
        for (height, block) in blocks {
            let (header, body) = block.split_at(HEADER_LEN);
            assert!(verify_header(network, header).is_ok(), "{name} {height}");

            let mut reader = Reader::new(body);
            let count = reader.compact_size().unwrap();
            let txid = |_| Transaction::read(&mut reader).unwrap().txid().unwrap();
            let txids: Vec<_> = (0..count).map(txid).collect();
            let root = merkle::root(txids[0], 0, &merkle::branch(&txids, 0).unwrap()).unwrap();
            let stated = ParsedHeader::parse(Params::N200K9, header).unwrap().detail.merkle_root;
            assert!(root == stated && reader.rest().is_empty(), "{name} {height}");
        }
    }
}

#[test]
#[ignore = "needs the blocks of zebra-test, which scripts/test.sh fetches"]
fn the_first_real_blocks_are_relayed_from_genesis() {
    for (name, network) in [("main", Network::mainnet()), ("test", Network::testnet())] {
        let blocks = blocks(name);
        let genesis = ParsedHeader::parse(Params::N200K9, &blocks[&0][..HEADER_LEN]).unwrap();
        let history = vec![genesis.with_work(0)].try_into().unwrap();
        let checkpoint = Checkpoint { network, height: 0, history };
        let limits = Limits { kept: 1_000, depth: 600, history: MAX_HISTORY, fork_headers: 600 };
        let mut chain = checkpoint.start(MemoryStore::default(), limits).unwrap();

        let context = Context { network: &checkpoint.network, now: u64::MAX };
        let headers = blocks.range(1..=10).map(|(_, block)| &block[..HEADER_LEN]);
        let batch = chain.check(&context, headers).unwrap();
        chain.accept(batch.verify(|proof| proof.verify()).unwrap());
        assert_eq!(chain.state().height(), 10);
    }
}
