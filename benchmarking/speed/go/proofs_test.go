package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/pokt-network/smt"
)

const rows = 60

// assay runs the command that is on the PATH, and gives its standard output.
func assay(t *testing.T, input []byte, arguments string) []byte {
	command, errors := exec.Command("assay", strings.Fields(arguments)...), new(bytes.Buffer)
	command.Stdin, command.Stderr = bytes.NewReader(input), errors
	output, err := command.Output()
	if err != nil {
		t.Fatalf("assay %s: %v\n%s", arguments, err, errors)
	}
	return output
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type proof interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func TestProofsPassBothWays(t *testing.T) {
	trie, table := fill(rows), []byte("key,value,weight\n")
	for number := 0; number < rows; number++ {
		row := rowOf(number)
		table = fmt.Appendf(table, "%s,%s,%d\n", row.key, row.value, row.weight)
	}
	root, spec := trie.Root(), trie.Spec()
	// The library hashes a closest proof's value again unless it is told not to.
	unhashed := smt.NewTrieSpec(sha256.New(), true, smt.WithValueHasher(nil))

	// Has Assay check the library's proof, and then reads Assay's own into `ours`.
	exchange := func(theirs, ours proof, question, answer, flags string) {
		assay(t, must(theirs.Marshal()), fmt.Sprintf("trie verify - --root %x %s %s", []byte(root), question, answer))
		check(ours.Unmarshal(assay(t, table, "trie prove --file - --format gob "+question+flags)))
	}

	// The second half of these keys are absent.
	for number := 0; number < 2*rows; number++ {
		row, count := rowOf(number), uint64(1)
		question, answer := "--key "+string(row.key), fmt.Sprintf("--value %s --weight %d", row.value, row.weight)
		if number >= rows {
			row.value, row.weight, count, answer = nil, 0, 0, "--absent"
		}
		theirs, full, compact := must(trie.Prove(row.key)), new(smt.SparseMerkleProof), new(smt.SparseCompactMerkleProof)
		exchange(theirs, full, question, answer, "")
		exchange(must(smt.CompactProof(theirs, spec)), compact, question, answer, " --compact")
		if !must(smt.VerifySumProof(full, root, row.key, row.value, row.weight, count, spec)) ||
			!must(smt.VerifyCompactSumProof(compact, root, row.key, row.value, row.weight, count, spec)) {
			t.Errorf("the library refuses Assay's proof for %s", row.key)
		}

		path := sha256.Sum256(row.key)
		question = "--closest " + hex.EncodeToString(path[:])
		closest := must(trie.ProveClosest(path[:]))
		fullClosest, compactClosest := new(smt.SparseMerkleClosestProof), new(smt.SparseCompactMerkleClosestProof)
		exchange(closest, fullClosest, question, "", "")
		exchange(must(smt.CompactClosestProof(closest, spec)), compactClosest, question, "", " --compact")
		if !must(smt.VerifyClosestProof(fullClosest, root, &unhashed)) ||
			!must(smt.VerifyCompactClosestProof(compactClosest, root, &unhashed)) {
			t.Errorf("the library refuses Assay's closest proof for %s", row.key)
		}
	}
}
