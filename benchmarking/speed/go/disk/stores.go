package main

import (
	"errors"

	"github.com/cockroachdb/pebble"
	"github.com/dgraph-io/badger/v4"
	"github.com/pokt-network/smt/kvstore"
)

// A store gathers a commit's writes in one batch, and Sync puts that on disk.
type store interface {
	kvstore.MapStore
	Sync() error
}

// The benchmark never reads: the trie has every node in memory.
type writeOnly struct{}

func (writeOnly) Get([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }
func (writeOnly) Len() (int, error)          { return 0, errors.ErrUnsupported }
func (writeOnly) ClearAll() error            { return errors.ErrUnsupported }

type pebbleStore struct {
	writeOnly
	database *pebble.DB
	batch    *pebble.Batch
}

func openPebble(folder string) store {
	database, err := pebble.Open(folder, &pebble.Options{MemTableSize: 64 << 20})
	check(err)
	return &pebbleStore{database: database, batch: database.NewBatch()}
}

func (s *pebbleStore) Set(key, value []byte) error { return s.batch.Set(key, value, nil) }
func (s *pebbleStore) Delete(key []byte) error     { return s.batch.Delete(key, nil) }

func (s *pebbleStore) Sync() error {
	err := s.batch.Commit(pebble.Sync)
	s.batch = s.database.NewBatch()
	return err
}

type badgerStore struct {
	writeOnly
	database *badger.DB
	batch    *badger.WriteBatch
}

func openBadger(folder string) store {
	database, err := badger.Open(badger.DefaultOptions(folder).WithLogger(nil))
	check(err)
	return &badgerStore{database: database, batch: database.NewWriteBatch()}
}

func (s *badgerStore) Set(key, value []byte) error { return s.batch.Set(key, value) }
func (s *badgerStore) Delete(key []byte) error     { return s.batch.Delete(key) }

func (s *badgerStore) Sync() error {
	err := errors.Join(s.batch.Flush(), s.database.Sync())
	s.batch = s.database.NewWriteBatch()
	return err
}
