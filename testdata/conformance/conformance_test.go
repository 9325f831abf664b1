package conformance_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

const op = "request-spec"

// A spy is a test whose failure is noted instead of reported.
type spy struct {
	testing.TB
	failed bool
}

func (s *spy) Errorf(string, ...any) { s.failed = true }
func (s *spy) FailNow()              { runtime.Goexit() }

func fails(t *testing.T, test func(testing.TB)) bool {
	s, done := &spy{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	return s.failed
}

func checkFails(t *testing.T, c conformance.Case, output []byte, err error) bool {
	return fails(t, func(tb testing.TB) { conformance.CheckCase(c, tb, output, err) })
}

func useFolder(t *testing.T, name, content string) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	t.Setenv("ASSETMCP_VECTORS", dir)
}

func bundledCase(t *testing.T, wanted func(conformance.Case) bool) (c conformance.Case, refusal error) {
	t.Setenv("ASSETMCP_VECTORS", "")
	cases := conformance.Cases(t, op)
	c = cases[slices.IndexFunc(cases, wanted)]
	_, refusal = schema.Parse[contracts.RequestSpec](c.Input)
	return c, refusal
}

func fault(path string, code schema.Code) error {
	return &schema.Error{Faults: []schema.Fault{{Path: path, Code: code, Rule: "must be otherwise"}}}
}

func TestARefusalIsHeldToItsFirstFault(t *testing.T) {
	c, refusal := bundledCase(t, func(c conformance.Case) bool { return !c.Accept })
	first, _ := errors.AsType[*schema.Error](refusal)
	require.False(t, checkFails(t, c, nil, refusal))
	require.True(t, checkFails(t, c, nil, fault("/elsewhere", first.Faults[0].Code)))
	require.True(t, checkFails(t, c, nil, fault(first.Faults[0].Path, "otherCode")))
	require.True(t, checkFails(t, c, c.Input, nil))
}

func TestAQuirkMayNotChangeSides(t *testing.T) {
	c, refusal := bundledCase(t, func(c conformance.Case) bool { return c.Accept && c.Quirk != "" })
	require.False(t, checkFails(t, c, c.Output, refusal))
	if refusal == nil {
		require.True(t, checkFails(t, c, nil, fault("", schema.CodeFormat)))
	} else {
		require.True(t, checkFails(t, c, c.Output, nil))
	}
}

func TestAnotherFolder(t *testing.T) {
	ours, _ := bundledCase(t, func(c conformance.Case) bool { return !c.Accept })
	useFolder(t, op+".json", fmt.Sprintf(`{"cases":[{"id":%[1]q,"input":"another input"},{"id":%[1]q,"input":%s}]}`, ours.ID, ours.Input))
	cases, other := conformance.Cases(t, op), fault("/elsewhere", schema.CodeFormat)

	require.False(t, checkFails(t, cases[0], nil, other), "only the id is the same, so the verdict decides")
	require.True(t, checkFails(t, cases[1], nil, other), "a copy of one of ours keeps its pin")
	for _, improper := range []error{nil, errors.New("any error"), &schema.Error{}} {
		require.True(t, checkFails(t, cases[0], nil, improper))
	}
	require.Empty(t, conformance.Cases(t, "provenance"), "it need not have every op")
}

func TestAFolderWithNothingToRunFails(t *testing.T) {
	read := func(tb testing.TB) { conformance.Cases(tb, op) }
	t.Setenv("ASSETMCP_VECTORS", t.TempDir())
	require.True(t, fails(t, read))
	for name, content := range map[string]string{"unknown-op.json": `{"cases":[{"id":"a","input":1}]}`, op + ".json": `{"cases":[]}`} {
		useFolder(t, name, content)
		require.True(t, fails(t, read), name)
	}
}
