package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"github.com/pokt-network/smt"
	"github.com/pokt-network/smt/kvstore/simplemap"
)

const rootsFile = "../../../primitives/sum-trie/tests/roots.jsonl"

// roots gives a line for the sum trie and the plain trie of so many rows, and another for each
// once every third row is removed.
func roots(rows int) []byte {
	sum := fill(rows)
	plain := smt.NewSparseMerkleTrie(simplemap.NewSimpleMap(), sha256.New())
	for number := 0; number < rows; number++ {
		check(plain.Update(rowOf(number).key, rowOf(number).value))
	}
	line := func(thinned bool) []byte {
		const form = `{"rows": %d, "thinned": %t, "sum": "%x", "plain": "%x"}` + "\n"
		return fmt.Appendf(nil, form, rows, thinned, []byte(sum.Root()), []byte(plain.Root()))
	}
	whole := line(false)
	for number := 0; number < rows; number += 3 {
		check(sum.Delete(rowOf(number).key))
		check(plain.Delete(rowOf(number).key))
	}
	return append(whole, line(true)...)
}

// The Rust tests hold Assay's roots against that file, and need no Go for it.
func TestTheRecordedRootsAreTheLibrarys(t *testing.T) {
	var lines []byte
	for _, rows := range []int{0, 1, 2, 3, 17, 2_000} {
		lines = append(lines, roots(rows)...)
	}
	if os.Getenv("ASSAY_RECORD") != "" {
		check(os.WriteFile(rootsFile, lines, 0o644))
	}
	if !bytes.Equal(must(os.ReadFile(rootsFile)), lines) {
		t.Error("the file has other roots; run this with ASSAY_RECORD=1")
	}
}
