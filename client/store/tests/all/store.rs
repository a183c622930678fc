//! A store, against a trie in memory.

use assay_store::{Error, ImportMode, Link, Store};
use assay_sum_trie::{Batch, Change, Format, Leaf, MAX_DEPTH, MemoryTrie, Query};
use fastrand::Rng;
use std::{fs, ops::Range, path::PathBuf};
use tempfile::TempDir;

fn leaf(number: u64, weight: u64) -> Leaf {
    Leaf::hashed(&number.to_le_bytes(), b"value", weight)
}

fn setting(numbers: Range<u64>, weight: u64) -> Batch {
    Batch::new(numbers.map(|number| Change::Set(leaf(number, weight))).collect()).unwrap()
}

/// A committed store of 500 leaves of weight 1.
fn filled() -> (TempDir, PathBuf, Store) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("store");
    let mut store = Store::create(&path, Format::Sum).unwrap();
    store.apply(&setting(0..500, 1)).unwrap();
    store.commit().unwrap();
    (folder, path, store)
}

#[test]
fn a_store_answers_as_a_trie_in_memory_does_across_reopening() {
    for format in [Format::Sum, Format::Plain] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("store");
        let mut memory = MemoryTrie::new(format);
        let mut rng = Rng::with_seed(1);
        for _ in 0..12 {
            let change = |number| {
                let leaf = leaf(number, if format == Format::Sum { number } else { 0 });
                let is_there = memory.get(&leaf.path).unwrap().is_some();
                if is_there { Change::Remove(leaf.path) } else { Change::Set(leaf) }
            };
            let count = rng.usize(1..400);
            let numbers = rng.choose_multiple(0..500, count);
            let batch = Batch::new(numbers.into_iter().map(change).collect()).unwrap();
            let mut store = Store::create(&path, format).unwrap();
            let multiproof = memory.head().multiproof::<assay_sum_trie::Native>(&memory, &batch);
            assert_eq!(store.multiproof(&batch).ok(), multiproof.ok());
            store.apply(&batch).unwrap();
            memory.apply(&batch).unwrap();
            store.commit().unwrap();
            drop(store);

            let store = Store::open_read_only(&path).unwrap();
            for number in 0..50 {
                let path = leaf(number, 0).path;
                assert_eq!(store.get(&path), Ok(memory.get(&path).unwrap()));
                for query in [Query::Key(path), Query::Closest(path), Query::AtWeight(number * 999)]
                {
                    assert_eq!(store.prove(query), memory.prove(query).map_err(Error::Trie));
                }
            }
        }
    }
}

#[test]
fn only_what_is_committed_lasts_and_a_refused_batch_changes_nothing() {
    let (_folder, path, mut store) = filled();
    let committed = store.root();
    let half_wrong = Batch::new(vec![Change::Set(leaf(0, 9)), Change::Remove(leaf(999, 0).path)]);
    let refusal = Error::Trie(assay_sum_trie::Error::LeafNotFound);
    assert_eq!(store.apply(&half_wrong.unwrap()), Err(refusal));
    assert_eq!(store.root(), committed);

    store.update(leaf(0, 9)).unwrap();
    store.remove(leaf(1, 0).path).unwrap();
    assert_eq!(store.get(&leaf(0, 0).path), Ok(Some(leaf(0, 9))));
    drop(store);
    let store = Store::open(&path).unwrap();
    assert_eq!((store.root(), store.get(&leaf(0, 0).path)), (committed, Ok(Some(leaf(0, 1)))));
}

/// The journal entries in a store's file, whose version must say whether there are any.
fn journal_len(path: &std::path::Path) -> usize {
    use redb::{ReadableDatabase, ReadableTable, ReadableTableMetadata};
    let copy = path.with_extension("unstamped");
    let bytes = fs::read(path).unwrap();
    fs::write(&copy, &bytes[..bytes.len() / 4096 * 4096]).unwrap();
    let database = redb::Database::open(copy).unwrap();
    let meta = redb::TableDefinition::<&[u8], &[u8]>::new("assay");
    let meta = database.begin_read().unwrap().open_table(meta).unwrap();
    let entries = meta.len().unwrap() as usize - 2;
    let version = meta.get(&b"version"[..]).unwrap().unwrap().value()[0];
    assert_eq!(version, if entries == 0 { 1 } else { 2 });
    entries
}

#[test]
fn journalled_commits_last_whether_or_not_they_are_written_back() {
    let (_folder, path, mut store) = filled();
    let mut memory = MemoryTrie::new(Format::Sum);
    memory.apply(&setting(0..500, 1)).unwrap();
    let removal = Batch::new((100..400).map(|it| Change::Remove(leaf(it, 0).path)).collect());
    for batch in [setting(450..600, 2), removal.unwrap(), setting(0..150, 3)] {
        store.apply(&batch).and_then(|()| store.commit()).unwrap();
        memory.apply(&batch).unwrap();
    }
    let check = |store: Store| {
        for query in (0..700).map(|number| Query::Key(leaf(number, 0).path)) {
            assert_eq!(store.prove(query).ok(), memory.prove(query).ok());
        }
    };

    // The pages in memory have a change that is not committed, so they cannot be written back.
    store.update(leaf(0, 9)).unwrap();
    drop(store);
    let mut reader = Store::open_read_only(&path).unwrap();
    assert_eq!(reader.update(leaf(0, 9)), Err(Error::ReadOnly));
    check(reader);
    assert_eq!(journal_len(&path), 3);
    check(Store::open(&path).unwrap());
    assert_eq!(journal_len(&path), 0);
    check(Store::open_read_only(&path).unwrap());
}

#[test]
fn a_full_journal_is_written_back_with_the_commit_that_would_overfill_it() {
    let (_folder, path, mut store) = filled();
    for (batch, entries) in
        [(setting(0..40_000, 2), 1), (setting(0..40_000, 3), 0), (setting(0..9, 4), 1)]
    {
        store.apply(&batch).and_then(|()| store.commit()).unwrap();
        let killed = path.with_extension("killed");
        fs::copy(&path, &killed).unwrap();
        assert_eq!(journal_len(&killed), entries);
        let reopened = Store::open_read_only(&killed).unwrap();
        let query = Query::Key(leaf(5, 0).path);
        assert_eq!(reopened.prove(query).unwrap(), store.prove(query).unwrap());
        assert_eq!(journal_len(&killed), 0);
    }
}

#[test]
fn a_store_has_one_writer_or_many_readers() {
    let (_folder, path, writer) = filled();
    assert_eq!(Store::open(&path).err(), Some(Error::InUse));
    assert_eq!(Store::open_read_only(&path).err(), Some(Error::InUse));
    drop(writer);
    let mut readers = [(); 2].map(|()| Store::open_read_only(&path).unwrap());
    assert_eq!(Store::open(&path).err(), Some(Error::InUse));
    assert_eq!(readers[0].update(leaf(0, 2)), Err(Error::ReadOnly));
}

#[test]
fn any_other_file_is_refused_and_left_as_it_is() {
    let (folder, path, store) = filled();
    drop(store);
    assert_eq!(Store::create(&path, Format::Plain).err(), Some(Error::OtherFormat));
    assert_eq!(Store::open(&folder.path().join("none")).err(), Some(Error::NotFound));
    assert_eq!(Store::create(folder.path(), Format::Sum).err(), Some(Error::NotAStore));
    for rows in [0, 1, 10_000] {
        let table = folder.path().join("rows.csv");
        let contents = "key,value,weight\n".repeat(rows);
        fs::write(&table, &contents).unwrap();
        assert_eq!(Store::create(&table, Format::Sum).err(), Some(Error::NotAStore), "{rows}");
        assert_eq!(fs::read_to_string(&table).unwrap(), contents);
    }

    let later = folder.path().join("later");
    let database = redb::Database::create(&later).unwrap();
    let transaction = database.begin_write().unwrap();
    let meta = redb::TableDefinition::<&[u8], &[u8]>::new("assay");
    transaction.open_table(meta).unwrap().insert(&b"version"[..], &[3, 0, 0, 0][..]).unwrap();
    transaction.commit().unwrap();
    drop(database);
    assert_eq!(Store::open(&later).err(), Some(Error::UnknownVersion { found: 3, known: 2 }));
}

#[test]
fn a_changed_bit_in_a_leaf_is_damage_and_no_verdict() {
    let (_folder, path, store) = filled();
    drop(store);
    let wanted = leaf(7, 1).path;
    let mut bytes = fs::read(&path).unwrap();
    let place = bytes.windows(32).position(|window| window == wanted.0).unwrap();
    bytes[place + 31] ^= 1;
    fs::write(&path, bytes).unwrap();

    let mut store = Store::open(&path).unwrap();
    assert_eq!(store.get(&wanted), Err(Error::Damaged));
    assert_eq!(store.prove(Query::Key(wanted)), Err(Error::Damaged));
    assert_eq!(store.remove(wanted), Err(Error::Damaged));
}

#[test]
fn a_new_store_appears_with_its_first_commit_and_replaces_no_other() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("store");
    let [mut first, mut second, abandoned] =
        [(); 3].map(|()| Store::create(&path, Format::Sum).unwrap());
    first.update(leaf(0, 1)).unwrap();
    drop(abandoned);
    assert!(!path.exists());

    first.commit().unwrap();
    assert_eq!(Store::open(&path).err(), Some(Error::InUse));
    assert_eq!(second.commit(), Err(Error::InUse));
    drop((first, second));
    assert_eq!(Store::open(&path).unwrap().get(&leaf(0, 0).path), Ok(Some(leaf(0, 1))));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn paths_that_part_at_any_depth_are_read_back() {
    let folder = TempDir::new().unwrap();
    let mut store = Store::create(&folder.path().join("store"), Format::Sum).unwrap();
    let first = leaf(0, 1);
    let twin = |depth| Leaf { path: first.path.flipped(depth), ..first };
    let leaves: Vec<_> = (0..MAX_DEPTH).map(twin).chain([first]).collect();
    store.apply_all(leaves.iter().copied().map(Change::Set)).unwrap();
    for leaf in leaves {
        assert_eq!(store.get(&leaf.path), Ok(Some(leaf)));
    }
}

#[test]
fn a_linked_store_goes_back_to_any_root_that_is_not_forgotten() {
    let (_folder, path, mut store) = filled();
    let mut roots = vec![store.root()];
    store.set_link(Link { genesis: [1; 32], id: 4, root: roots[0], block: 9 });
    assert_eq!(store.update(leaf(0, 2)), Err(Error::Linked(4)));
    let removal = Batch::single(Change::Remove(leaf(3, 0).path));
    for batch in [setting(400..600, 2), removal, setting(0..700, 3)] {
        store.apply_with_undo(&batch).unwrap();
        roots.push(store.root());
    }
    store.forget_before(roots[1]).unwrap();
    store.commit().unwrap();
    drop(store);

    let mut store = Store::open(&path).unwrap();
    assert_eq!(store.known_roots().unwrap(), roots[1..]);
    assert_eq!((store.roll_back_to(roots[0]), store.root()), (Ok(false), roots[3]));
    assert_eq!((store.roll_back_to(roots[1]), store.root()), (Ok(true), roots[1]));
    assert_eq!(store.known_roots().unwrap(), roots[1..2]);
}

#[test]
fn a_difference_counts_each_leaf_once() {
    let (_folder, _, mut store) = filled();
    let mut leaves: Vec<_> = (100..600).map(|number| leaf(number, number % 3)).collect();
    leaves.sort_by_key(|leaf| leaf.path);
    let merge = store.difference(&leaves, ImportMode::Merge).unwrap();
    assert_eq!((merge.changed, merge.skipped, merge.removed, merge.kept), (366, 134, 0, 100));
    let replace = store.difference(&leaves, ImportMode::Replace).unwrap();
    assert_eq!((replace.changed, replace.removed, replace.kept), (366, 100, 0));

    store.apply_all(replace.changes).unwrap();
    let mut stored = Vec::new();
    store.for_each_leaf(|leaf| stored.push(leaf)).unwrap();
    assert_eq!(stored, leaves);
}
