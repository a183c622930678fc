// Command peer times pokt-network/smt on the rows that Assay's trie benchmark uses.
// It takes their number, and prints the root and each operation's seconds as JSON.
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log"
	"math/rand"
	"os"
	"strconv"
	"time"

	"github.com/pokt-network/smt"
	"github.com/pokt-network/smt/kvstore/simplemap"
)

const operations = 50_000

type row struct {
	key, value []byte
	weight     uint64
}

func rowOf(number int) row {
	digits := strconv.Itoa(number)
	return row{[]byte("key-" + digits), []byte("value-" + digits), uint64(number%1000 + 1)}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func fill(rows int) *smt.SMST {
	trie := smt.NewSparseMerkleSumTrie(simplemap.NewSimpleMap(), sha256.New())
	for number := 0; number < rows; number++ {
		row := rowOf(number)
		check(trie.Update(row.key, row.value, row.weight))
	}
	return trie
}

func sample(rows int) []row {
	sample := make([]row, operations)
	for index := range sample {
		sample[index] = rowOf(rand.Intn(rows))
	}
	return sample
}

func secondsEach(sample []row, work func(int, row)) float64 {
	started := time.Now()
	for index, row := range sample {
		work(index, row)
	}
	return time.Since(started).Seconds() / operations
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: peer ROWS")
	}
	rows, err := strconv.Atoi(os.Args[1])
	check(err)

	started := time.Now()
	trie := fill(rows)
	root := trie.Root()
	results := map[string]any{"fill": time.Since(started).Seconds(), "root": hex.EncodeToString(root)}

	results["prove"] = secondsEach(sample(rows), func(_ int, row row) {
		_, err := trie.Prove(row.key)
		check(err)
	})
	proven, proofs := sample(rows), make([]*smt.SparseMerkleProof, operations)
	for index, row := range proven {
		proofs[index], err = trie.Prove(row.key)
		check(err)
	}
	results["verify"] = secondsEach(proven, func(index int, row row) {
		valid, err := smt.VerifySumProof(proofs[index], root, row.key, row.value, row.weight, 1, trie.Spec())
		if !valid {
			log.Fatal("a proof is invalid: ", err)
		}
	})
	results["update"] = secondsEach(sample(rows), func(index int, row row) {
		check(trie.Update(row.key, row.value, row.weight+uint64(index)+1))
		trie.Root()
	})
	check(json.NewEncoder(os.Stdout).Encode(results))
}
