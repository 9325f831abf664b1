// Package conformance runs the vectors in testdata/vectors, or in the folder
// that ASSETMCP_VECTORS names. It is for this repository's tests.
package conformance

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Case is one input with the reference implementation's verdict.
type Case struct {
	ID     string
	Input  []byte // as spelled in the file
	Accept bool
	Output []byte // if accepted
	Quirk  string // if set, the case may be refused all the same
}

// An Op takes a case's input through the public API.
type Op func(t *testing.T, input []byte) (output []byte, err error)

// Run runs every case of each op as the subtest op/id.
func Run(t *testing.T, ops map[string]Op) {
	for _, name := range slices.Sorted(maps.Keys(ops)) {
		Each(t, name, func(t *testing.T, c Case) {
			output, err := ops[name](t, c.Input)
			c.Check(t, output, err)
		})
	}
}

// Each calls test for every case of op, as the subtest op/id.
func Each(t *testing.T, op string, test func(*testing.T, Case)) {
	t.Run(op, func(t *testing.T) {
		for _, c := range Cases(t, op) {
			t.Run(c.ID, func(t *testing.T) { test(t, c) })
		}
	})
}

// Check compares an outcome with the case's verdict.
func (c Case) Check(t *testing.T, output []byte, err error) {
	t.Helper()
	if c.Accept && (err == nil || c.Quirk == "") {
		require.NoError(t, err)
		require.JSONEq(t, string(c.Output), string(output))
		return
	}
	var refusal *schema.Error
	require.ErrorAs(t, err, &refusal, "must be refused, with faults")
	require.NotEmpty(t, refusal.Faults)
}

// Bundled reports whether the vectors in use are the repository's own.
func Bundled() bool { return os.Getenv("ASSETMCP_VECTORS") == "" }

// Cases reads the cases of op. Another folder of vectors need not have every op.
func Cases(tb testing.TB, op string) []Case {
	tb.Helper()
	dir := os.Getenv("ASSETMCP_VECTORS")
	if Bundled() {
		dir = Path(tb, "testdata", "vectors")
	}
	require.DirExists(tb, dir)
	data, err := os.ReadFile(filepath.Join(dir, op+".json"))
	if !Bundled() && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	require.NoError(tb, err)

	var file struct {
		Bases map[string]json.RawMessage
		Cases []struct {
			ID, Base, Quirk    string
			Accept             bool
			Input, Output      json.RawMessage
			Patch, OutputPatch []Edit
		}
	}
	require.NoError(tb, json.Unmarshal(data, &file))
	cases := make([]Case, len(file.Cases))
	for i, c := range file.Cases {
		if c.Input == nil {
			require.Contains(tb, file.Bases, c.Base, c.ID)
			c.Input = Patch(tb, file.Bases[c.Base], c.Patch...)
		}
		if c.Accept && c.Output == nil {
			c.Output = Patch(tb, c.Input, c.OutputPatch...)
		}
		cases[i] = Case{ID: c.ID, Input: c.Input, Accept: c.Accept, Output: c.Output, Quirk: c.Quirk}
	}
	return cases
}

// Function returns the op that parses an In, calls f and writes the result.
func Function[In, Out any](f func(In) (Out, error)) Op {
	return func(_ *testing.T, input []byte) ([]byte, error) {
		in, err := schema.Parse[In](input)
		if err != nil {
			return nil, err
		}
		out, err := f(in)
		if err != nil {
			return nil, err
		}
		return schema.Marshal(out)
	}
}
