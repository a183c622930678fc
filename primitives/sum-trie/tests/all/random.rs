//! Seeded tries and batches, with a plain map beside each trie.

use assay_sum_trie::*;
use fastrand::Rng;
use std::collections::BTreeMap;

pub type Model = BTreeMap<Path, Leaf>;

/// Paths that share prefixes of every length, as a hostile caller's would.
pub fn clustered_paths(rng: &mut Rng, count: usize) -> Vec<Path> {
    let mut paths = vec![Path::of(&rng.u64(..).to_le_bytes())];
    while paths.len() < count {
        let near = paths[rng.usize(..paths.len())];
        let path = match rng.u8(..4) {
            0 => near.flipped(rng.usize(248..256)),
            1 => near.flipped(rng.usize(..256)),
            _ => Path::of(&near.0),
        };
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

pub fn random_batch(rng: &mut Rng, format: Format, paths: &mut [Path], model: &mut Model) -> Batch {
    rng.shuffle(paths);
    let size = if rng.bool() { 1 } else { rng.usize(..paths.len()) };
    let change = |&path: &Path| {
        if rng.bool() && model.remove(&path).is_some() {
            return Change::Remove(path);
        }
        let leaf = Leaf {
            path,
            value: [rng.u8(..2); 32],
            weight: if format == Format::Sum { rng.u64(..4) } else { 0 },
        };
        model.insert(path, leaf);
        Change::Set(leaf)
    };
    Batch::new(paths[..size].iter().map(change).collect()).unwrap()
}

/// Runs `check` on tries of both formats, after some random batches each.
pub fn for_random_tries(mut check: impl FnMut(&mut Rng, &MemoryTrie, &Model, &[Path])) {
    for seed in 0..60 {
        println!("seed {seed}");
        let (rng, format) =
            (&mut Rng::with_seed(seed), [Format::Sum, Format::Plain][seed as usize % 2]);
        let mut paths = clustered_paths(rng, 2 + seed as usize);
        let (mut trie, mut model) = (MemoryTrie::new(format), Model::new());
        for _ in 0..6 {
            check(rng, &trie, &model, &paths);
            trie.apply(&random_batch(rng, format, &mut paths, &mut model)).unwrap();
        }
    }
}
