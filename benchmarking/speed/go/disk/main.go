// Command disk times pokt-network/smt on Pebble or on Badger, with the rows that Assay's store benchmark uses.
// It prints the root and the seconds of each step as JSON.
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log"
	"math/rand"
	"os"
	"sort"
	"strconv"
	"time"

	"github.com/pokt-network/smt"
)

const (
	batches   = 21
	batchSize = 1000
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func update(trie *smt.SMST, number int, extraWeight int) {
	digits := strconv.Itoa(number)
	check(trie.Update([]byte("key-"+digits), []byte("value-"+digits), uint64(number%1000+1+extraWeight)))
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: disk pebble|badger FOLDER ROWS")
	}
	rows, err := strconv.Atoi(os.Args[3])
	check(err)

	started := time.Now()
	nodes := map[string]func(string) store{"pebble": openPebble, "badger": openBadger}[os.Args[1]](os.Args[2])
	trie := smt.NewSparseMerkleSumTrie(nodes, sha256.New())
	commit := func() {
		check(trie.Commit())
		check(nodes.Sync())
	}
	for number := 0; number < rows; number++ {
		update(trie, number, 0)
	}
	commit()
	results := map[string]any{"fill": time.Since(started).Seconds(), "root": hex.EncodeToString(trie.Root())}

	// The library keeps every node in memory meanwhile, which is its best case.
	seconds := make([]float64, batches)
	for batch := range seconds {
		started := time.Now()
		for range batchSize {
			update(trie, rand.Intn(rows), batch+1)
		}
		commit()
		seconds[batch] = time.Since(started).Seconds()
	}
	sort.Float64s(seconds)
	results["update"] = seconds[batches/2]
	check(json.NewEncoder(os.Stdout).Encode(results))
}
