// Package conformance runs the vectors in testdata/vectors, or in the folder
// that ASSETMCP_VECTORS names. It is for this repository's tests.
package conformance

import (
	"cmp"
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

	pins *pins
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

// Check compares an outcome with the case's verdict, and with its pin.
func (c Case) Check(t *testing.T, output []byte, err error) {
	t.Helper()
	c.check(t, output, err)
}

func (c Case) check(t testing.TB, output []byte, err error) {
	t.Helper()
	if c.Accept && (err == nil || c.Quirk == "") {
		require.NoError(t, err)
		require.JSONEq(t, string(c.Output), string(output))
	} else {
		require.Error(t, err, "must be refused")
	}
	c.CheckPin(t, err)
}

// Bundled reports whether the vectors in use are the repository's own.
func Bundled() bool { return os.Getenv("ASSETMCP_VECTORS") == "" }

// Cases reads the cases of op. Another folder of vectors need not have every op,
// but it must have one of ours, and a file must have cases: a run that tries
// nothing must not pass.
func Cases(tb testing.TB, op string) []Case {
	tb.Helper()
	ours := Path(tb, "testdata", "vectors")
	dir := cmp.Or(os.Getenv("ASSETMCP_VECTORS"), ours)
	require.DirExists(tb, dir)
	data, err := os.ReadFile(filepath.Join(dir, op+".json"))
	if !Bundled() && errors.Is(err, fs.ErrNotExist) {
		require.True(tb, sharesAFile(tb, dir, ours), "%s has no file <op>.json for any op", dir)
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
	require.NotEmpty(tb, file.Cases, "%s.json has no cases", op)
	cases := make([]Case, len(file.Cases))
	pins := readPins(tb, op, cases)
	for i, c := range file.Cases {
		if c.Input == nil {
			require.Contains(tb, file.Bases, c.Base, c.ID)
			c.Input = Patch(tb, file.Bases[c.Base], c.Patch...)
		}
		if c.Accept && c.Output == nil {
			c.Output = Patch(tb, c.Input, c.OutputPatch...)
		}
		cases[i] = Case{ID: c.ID, Input: c.Input, Accept: c.Accept, Output: c.Output, Quirk: c.Quirk, pins: pins}
	}
	return cases
}

func sharesAFile(tb testing.TB, dir, other string) bool {
	entries, err := os.ReadDir(other)
	require.NoError(tb, err)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		_, err := os.Stat(filepath.Join(dir, e.Name()))
		return err == nil
	})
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
