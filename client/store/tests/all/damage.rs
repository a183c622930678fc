//! A store on a disk that loses or garbles writes. It gives the right answer or `Damaged`, and nothing else.

use assay_store::{Error, ImportMode, Link, Result, Store};
use assay_sum_trie::{Batch, Change, Format, Leaf, MemoryTrie, Native, Query};
use fastrand::Rng;
use std::{fmt::Debug, fs, path::PathBuf};
use tempfile::TempDir;

const BLOCK_LEN: usize = 4096;

/// A store, and what it should hold.
struct Subject {
    _folder: TempDir,
    path: PathBuf,
    trie: MemoryTrie,
    link: Option<Link>,
    /// The states that the store can go back to, oldest first.
    history: Vec<MemoryTrie>,
    /// The leaves of the last change.
    changed: Vec<Leaf>,
}

impl Subject {
    fn new(format: Format, leaves: u64) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("store");
        let trie = MemoryTrie::new(format);
        let mut subject =
            Self { _folder: folder, path, trie, link: None, history: vec![], changed: vec![] };
        subject.commit(0..leaves, 0);
        subject
    }

    fn leaf(&self, key: u64, version: u64) -> Leaf {
        let weight = if self.trie.head().format() == Format::Sum { version + 1 } else { 0 };
        Leaf::hashed(&key.to_le_bytes(), &version.to_le_bytes(), weight)
    }

    /// Opens the store, sets `keys`, commits and closes it, as a command does.
    fn commit(&mut self, keys: impl IntoIterator<Item = u64>, version: u64) {
        self.changed = keys.into_iter().map(|key| self.leaf(key, version)).collect();
        let batch = setting(&self.changed);
        let mut store = Store::create(&self.path, self.trie.head().format()).unwrap();
        if let Some(link) = &mut self.link {
            link.block = version;
            store.set_link(*link);
            store.apply_with_undo(&batch).unwrap();
            self.history.push(self.trie.clone());
        } else {
            store.apply(&batch).unwrap();
        }
        store.commit().unwrap();
        self.trie.apply(&batch).unwrap();
    }

    fn roll_back(&mut self, batches: usize) {
        self.trie = self.history.split_off(self.history.len() - batches).swap_remove(0);
        let mut store = Store::open(&self.path).unwrap();
        assert_eq!(store.roll_back_to(self.trie.root()), Ok(true));
        store.commit().unwrap();
    }

    /// Runs every reader and then a writer on a store with these bytes. Tells whether any found damage.
    fn is_damage_found(&self, bytes: &[u8], case: &str) -> bool {
        let path = self.path.with_extension("damaged");
        fs::write(&path, bytes).unwrap();
        let mut verdicts = Verdicts { case, is_damage_found: false };
        if let Some(store) = verdicts.unless_damaged(Store::open_read_only(&path)) {
            self.check_readers(&store, &mut verdicts);
        }
        if let Some(store) = verdicts.unless_damaged(Store::open(&path)) {
            self.check_writer(store, &mut verdicts);
        }
        verdicts.is_damage_found
    }

    fn check_readers(&self, store: &Store, verdicts: &mut Verdicts<'_>) {
        let trie = &self.trie;
        verdicts.check(Ok((store.root(), store.link())), (trie.root(), self.link));
        for Leaf { path, .. } in &self.changed {
            verdicts.check(store.get(path), trie.get(path).unwrap());
            for query in [Query::Key(*path), Query::Closest(*path)] {
                verdicts.check(store.prove(query), trie.prove(query).unwrap());
            }
        }
        let batch = setting(&self.changed);
        let multiproof = trie.head().multiproof::<Native>(trie, &batch).unwrap();
        verdicts.check(store.multiproof(&batch), multiproof);

        let leaves = leaves_of(trie);
        verdicts.check(stored_leaves(store), leaves.clone());
        let difference = store.difference(&leaves, ImportMode::Merge);
        verdicts.check(difference.map(|it| (it.skipped, it.kept)), (leaves.len(), 0));
    }

    fn check_writer(&self, mut store: Store, verdicts: &mut Verdicts<'_>) {
        let mut trie = self.trie.clone();
        if let Some(oldest) = self.history.first() {
            match verdicts.unless_damaged(store.roll_back_to(oldest.root())) {
                Some(is_known) => assert!(is_known, "{}", verdicts.case),
                None => return,
            }
            trie = oldest.clone();
        }
        let batch = setting(&[self.leaf(0, 99), self.leaf(1_000, 99)]);
        trie.apply(&batch).unwrap();
        let committed = store.apply_with_undo(&batch).and_then(|()| store.commit());
        if verdicts.unless_damaged(committed).is_some() {
            verdicts.check(Ok(store.root()), trie.root());
            verdicts.check(stored_leaves(&store), leaves_of(&trie));
        }
    }
}

struct Verdicts<'a> {
    case: &'a str,
    is_damage_found: bool,
}

impl Verdicts<'_> {
    #[track_caller]
    fn unless_damaged<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            assert_eq!(*error, Error::Damaged, "{}", self.case);
            self.is_damage_found = true;
        }
        result.ok()
    }

    #[track_caller]
    fn check<T: PartialEq + Debug>(&mut self, answer: Result<T>, right: T) {
        if let Some(answer) = self.unless_damaged(answer) {
            assert_eq!(answer, right, "{}", self.case);
        }
    }
}

fn setting(leaves: &[Leaf]) -> Batch {
    Batch::new(leaves.iter().copied().map(Change::Set).collect()).unwrap()
}

fn leaves_of(trie: &MemoryTrie) -> Vec<Leaf> {
    let mut leaves = trie.leaves().unwrap();
    leaves.sort_by_key(|leaf| leaf.path);
    leaves
}

fn stored_leaves(store: &Store) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    store.for_each_leaf(|leaf| leaves.push(leaf))?;
    Ok(leaves)
}

/// For each block that differs: its number, and `new` with that block as it was in `old`.
fn with_each_write_lost<'a>(
    old: &'a [u8],
    new: &'a [u8],
) -> impl Iterator<Item = (usize, Vec<u8>)> + 'a {
    new.chunks(BLOCK_LEN).enumerate().filter_map(move |(number, block)| {
        let start = number * BLOCK_LEN;
        // Past the old end of the file, a block that was never written reads as zeros.
        let mut before = old.chunks(BLOCK_LEN).nth(number).unwrap_or_default().to_vec();
        before.resize(block.len(), 0);
        (before != block).then(|| {
            let mut bytes = new.to_vec();
            bytes[start..][..block.len()].copy_from_slice(&before);
            (number, bytes)
        })
    })
}

/// Makes a commit with `change`, loses each of its writes in turn, and counts the losses that were found.
fn losses_found(subject: &mut Subject, name: &str, change: impl FnOnce(&mut Subject)) -> usize {
    let old = fs::read(&subject.path).unwrap();
    change(subject);
    let new = fs::read(&subject.path).unwrap();
    assert!(!subject.is_damage_found(&new, name));
    with_each_write_lost(&old, &new)
        .filter(|(block, bytes)| subject.is_damage_found(bytes, &format!("{name}, block {block}")))
        .count()
}

#[test]
fn a_lost_write_never_gives_a_wrong_answer() {
    let mut rng = Rng::with_seed(1);
    // A trie of one leaf has no pages, so its head is all that there is to check.
    for (format, leaves) in [(Format::Sum, 1), (Format::Sum, 300), (Format::Plain, 100)] {
        let mut subject = Subject::new(format, leaves);
        for version in 1..=9 {
            // Changes of one key use the same few blocks again, so a lost write leaves a plausible one.
            let keys = if version <= 6 { vec![0] } else { rng.choose_multiple(0..2 * leaves, 5) };
            let name = format!("{format:?} of {leaves}, commit {version}");
            assert!(losses_found(&mut subject, &name, |it| it.commit(keys, version)) > 0);
        }
    }
}

#[test]
fn a_lost_write_never_gives_an_old_link_or_a_wrong_way_back() {
    let mut subject = Subject::new(Format::Sum, 100);
    let root = subject.trie.root();
    subject.link = Some(Link { genesis: [1; 32], id: 4, root, block: 0 });
    for version in 1..=10 {
        let name = format!("commit {version}");
        // The history uses its numbers again after a rollback. A commit without keys changes only the link.
        let change = |it: &mut Subject| match version {
            4 | 7 => it.roll_back(2),
            9 => it.commit([], version),
            _ => it.commit([version], version),
        };
        assert!(losses_found(&mut subject, &name, change) > 0);
    }
}

#[test]
fn a_store_without_a_stamp_opens_unchanged_and_is_checked_whole() {
    let mut subject = Subject::new(Format::Sum, 100);
    let unstamped = |subject: &Subject| {
        let mut bytes = fs::read(&subject.path).unwrap();
        assert_eq!(bytes.len() % BLOCK_LEN, 36);
        bytes.truncate(bytes.len() - 36);
        bytes
    };
    for version in 1..=6 {
        let old = unstamped(&subject);
        subject.commit([0], version);
        let new = unstamped(&subject);
        assert!(!subject.is_damage_found(&new, "whole"));
        // The first block names the last commit, and only a stamp could contradict it.
        for (block, bytes) in with_each_write_lost(&old, &new).filter(|(block, _)| *block > 0) {
            subject.is_damage_found(&bytes, &format!("commit {version}, block {block}"));
        }
    }

    let bytes = unstamped(&subject);
    fs::write(&subject.path, &bytes).unwrap();
    assert_eq!(Store::open_read_only(&subject.path).unwrap().root(), subject.trie.root());
    assert!(fs::read(&subject.path).unwrap() == bytes);
    drop(Store::open(&subject.path).unwrap());
    assert_eq!(fs::read(&subject.path).unwrap().len() % BLOCK_LEN, 36);
}

#[test]
fn a_write_that_is_lost_before_a_kill_does_not_bring_back_the_commit_before() {
    let mut subject = Subject::new(Format::Sum, 100);
    let old = fs::read(&subject.path).unwrap();
    subject.changed = vec![subject.leaf(0, 1)];
    let batch = setting(&subject.changed);
    subject.trie.apply(&batch).unwrap();
    let mut store = Store::open(&subject.path).unwrap();
    store.apply(&batch).and_then(|()| store.commit()).unwrap();
    let killed = fs::read(&subject.path).unwrap();

    assert!(!subject.is_damage_found(&killed, "whole"));
    let losses = with_each_write_lost(&old, &killed).filter(|(block, _)| *block > 0);
    let found =
        losses.filter(|(block, bytes)| subject.is_damage_found(bytes, &format!("block {block}")));
    assert!(found.count() > 0);
}

#[test]
fn a_write_that_is_lost_from_the_journal_never_gives_a_wrong_answer() {
    let mut subject = Subject::new(Format::Sum, 300);
    let mut store = Store::open(&subject.path).unwrap();
    for version in 1..=5 {
        let old = fs::read(&subject.path).unwrap();
        subject.changed = (0..60).map(|key| subject.leaf(key * version, version)).collect();
        let batch = setting(&subject.changed);
        subject.trie.apply(&batch).unwrap();
        store.apply(&batch).and_then(|()| store.commit()).unwrap();
        let killed = fs::read(&subject.path).unwrap();

        assert!(!subject.is_damage_found(&killed, "whole"));
        let losses = with_each_write_lost(&old, &killed).filter(|(block, _)| *block > 0);
        let found = losses.filter(|(block, bytes)| {
            subject.is_damage_found(bytes, &format!("commit {version}, block {block}"))
        });
        assert!(found.count() > 0);
    }
    assert!(losses_found(&mut subject, "writing back", |_| drop(store)) > 0);
}

#[test]
fn a_garbled_block_never_gives_a_wrong_answer() {
    let mut subject = Subject::new(Format::Sum, 200);
    subject.commit([0], 1);
    let whole = fs::read(&subject.path).unwrap();
    let mut found = 0;
    for (number, block) in whole.chunks(BLOCK_LEN).enumerate() {
        if block.iter().all(|byte| *byte == 0) {
            continue;
        }
        for filler in [0, 2] {
            let mut bytes = whole.clone();
            bytes[number * BLOCK_LEN..][..block.len()].fill(filler);
            let case = format!("block {number} of {filler}s");
            found += usize::from(subject.is_damage_found(&bytes, &case));
        }
    }
    assert!(found > 10, "{found}");
}
