package mcp_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
)

func TestErrorsIsSeesThroughARefusal(t *testing.T) {
	full, locked := &mcp.Error{Code: mcp.CodeConflict, Message: "Full."}, &mcp.Error{Code: mcp.CodeConflict, Message: "Locked."}
	all := []error{model.ErrNotFound, full, locked, &mcp.Error{Code: mcp.CodeNotFound, Message: "Withdrawn."}}
	for _, returned := range all {
		result, _ := newHost(t, mcp.Options{}, notes(failing(returned))).note(writer(), `{}`)
		var read mcp.Error
		require.NoError(t, json.Unmarshal([]byte(result.Content[0].Text), &read))
		for _, target := range all {
			if target == returned { //nolint:errorlint // which of them it is
				require.ErrorIs(t, result.Refusal, target)
				require.ErrorIs(t, &read, target)
			} else {
				require.NotErrorIs(t, result.Refusal, target)
				require.NotErrorIs(t, returned, target, "a host tells its own errors apart")
			}
		}
	}
	success, _ := newHost(t, mcp.Options{}, notes(noteSteps{})).note(writer(), `{}`)
	require.NotErrorIs(t, success.Refusal, model.ErrNotFound)
}

func TestTheObserverHearsWhatTheClientDoesNot(t *testing.T) {
	caused := &mcp.Error{Code: mcp.CodeConflict, Cause: fs.ErrExist}
	for want, err := range map[string]error{
		"reading back: NOT_FOUND":                     fmt.Errorf("reading back: %w", model.ErrNotFound),
		"saving: " + caused.Error() + ": file alread": fmt.Errorf("saving: %w", caused),
		`"NOTFOUND" is not one of the package's`:      &mcp.Error{Code: "NOTFOUND"},
		`"" is not one of the package's`:              &mcp.Error{Message: "No code."},
	} {
		result, event := newHost(t, mcp.Options{}, notes(failing(err))).note(writer(), `{}`)
		require.ErrorContains(t, event.Cause, want)
		require.ErrorIs(t, event.Cause, err)
		require.NotContains(t, result.Content[0].Text, want)
	}
	_, event := newHost(t, mcp.Options{}, notes(failing(model.ErrNotFound))).note(writer(), `{}`)
	require.NoError(t, event.Cause, "a bare refusal has nothing to add")
}

func TestReadRPC(t *testing.T) {
	for _, c := range []struct {
		refusal      mcp.Code
		uri, version string
		code         int64
		data         string
	}{
		{mcp.CodeNotFound, `a://"`, "2025-11-25", -32002, `{"uri":"a://\""}`},
		{mcp.CodeNotFound, "a://", "2026-07-28", -32602, `{"uri":"a://"}`},
		{mcp.CodeNotFound, strings.Repeat("a", mcp.MaxURI+1), "2026-07-28", -32602, ""},
		{mcp.CodeDisabled, "a://", "2025-11-25", -32602, ""},
		{mcp.CodeUnavailable, "a://", "2025-11-25", -32603, ""},
	} {
		code, data := (&mcp.Error{Code: c.refusal}).ReadRPC(c.uri, c.version)
		require.Equal(t, c.code, code)
		require.Equal(t, c.data, string(data))
	}
}
