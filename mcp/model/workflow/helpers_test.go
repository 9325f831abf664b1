package workflow_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

var (
	errDown = errors.New("it is down")
	rex     = enginetest.Reviewer("rex")
)

func newHost(t *testing.T, studio *enginetest.Studio, edits ...func(*workflow.Config)) *enginetest.Host {
	return enginetest.NewHost(t, studio, enginetest.Memory, edits...)
}

func asking(query contracts.Phrase) contracts.RequestSpec { return contracts.RequestSpec{Query: query} }

// standing returns the state of out, and its reason if it has one.
func standing(out model.ResolutionOutput) string {
	if reason := out.Resolution.StateReasonCode; reason != "" {
		return string(out.Resolution.State) + " " + string(reason)
	}
	return string(out.Resolution.State)
}

// offers reports whether the candidate of out is the described model.
func offers(t *testing.T, words string, out model.ResolutionOutput) {
	t.Helper()
	require.Equal(t, "awaiting-confirmation", standing(out))
	assert.Equal(t, enginetest.Bundle(words).ContentHash, out.Resolution.Seen().ContentHash, "the candidate is not %q", words)
}

// refused returns a function that expects a refusal with that code.
func refused(t *testing.T, code mcp.Code) func(model.ResolutionOutput, *mcp.Error) mcp.Error {
	return func(_ model.ResolutionOutput, refusal *mcp.Error) mcp.Error {
		t.Helper()
		require.NotNil(t, refusal)
		require.Equal(t, code, refusal.Code, refusal)
		return *refusal
	}
}

// counting has the studio count the calls of each method, and fail those that fail says.
func counting(studio *enginetest.Studio, fail func(method string, call int) error) map[string]int {
	calls := map[string]int{}
	studio.Hook = func(method string) error {
		if calls[method]++; fail == nil {
			return nil
		}
		return fail(method, calls[method])
	}
	return calls
}

// failing makes the first n calls of a method return err.
func failing(method string, n int, err error) func(string, int) error {
	return func(called string, call int) error {
		if called == method && call <= n {
			return err
		}
		return nil
	}
}
