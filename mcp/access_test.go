package mcp_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func TestTheFirstFailureDecides(t *testing.T) {
	on, off := mcp.FlagsOn("notes"), mcp.FlagsOn("other")
	broken := mcp.Flags(func(context.Context, mcp.Caller, string) (bool, error) {
		return true, &mcp.Error{Code: mcp.CodeDisabled}
	})
	panicking := mcp.Flags(func(context.Context, mcp.Caller, string) (bool, error) { panic("no flag service") })
	scopes, capabilities := writer().Scopes, writer().Capabilities
	for name, c := range map[string]struct {
		flags  mcp.Flags
		caller mcp.Caller
		code   mcp.Code
		status int // of the challenge
		listed bool
	}{
		"entitled":                  {on, writer(), "", 0, true},
		"anonymous":                 {off, mcp.Caller{}, mcp.CodeUnauthenticated, 401, false},
		"no subject":                {on, mcp.Caller{Scopes: scopes, Capabilities: capabilities, Superuser: true}, mcp.CodeUnauthenticated, 401, false},
		"flag off":                  {off, mcp.Caller{Subject: "ada"}, mcp.CodeDisabled, 0, false},
		"nothing held":              {on, mcp.Caller{Subject: "ada"}, mcp.CodePermissionDenied, 403, false},
		"one scope short":           {on, mcp.Caller{Subject: "ada", Scopes: scopes[:1], Capabilities: capabilities}, mcp.CodePermissionDenied, 403, true},
		"scope for a capability":    {on, mcp.Caller{Subject: "ada", Scopes: []string{"base", "write", "note"}}, mcp.CodePermissionDenied, 0, false},
		"capabilities for scopes":   {on, mcp.Caller{Subject: "ada", Capabilities: []string{"base", "write", "note"}}, mcp.CodePermissionDenied, 403, true},
		"superuser":                 {on, mcp.Caller{Subject: "root", Scopes: scopes, Superuser: true}, mcp.CodePermissionDenied, 0, false},
		"flags fail with a refusal": {broken, writer(), mcp.CodeUnavailable, 0, false},
		"flags panic":               {panicking, writer(), mcp.CodeUnavailable, 0, false},
		"no flags":                  {nil, writer(), mcp.CodeUnavailable, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			family := mcp.Family{Tools: []mcp.Tool{noteTool(noteContract("note"), c.flags, noteSteps{})}}
			h := newHost(t, mcp.Options{}, family)
			result, event := h.note(c.caller, `{}`)
			require.Equal(t, c.code, event.Code)

			challenge := h.Challenge(t.Context(), c.caller, "note")
			if c.status == 0 {
				require.Nil(t, challenge)
				require.Nil(t, result.Meta)
				require.Len(t, h.events, 1, "the call itself is still to come")
			} else {
				require.Equal(t, c.status, challenge.Status())
				challenge.NoToken = false // the _meta form always names an error
				require.Equal(t, []string{challenge.Header()}, result.Meta.Authenticate)
				require.Len(t, h.events, 2)
			}

			list, err := h.List(t.Context(), c.caller)
			if c.code == mcp.CodeUnavailable {
				require.Equal(t, c.code, mcp.Refusal(err).Code)
				require.Zero(t, list)
				return
			}
			require.NoError(t, err)
			require.Equal(t, c.listed, len(list.Tools) == 1)
			require.Equal(t, "private", list.Scope)
		})
	}
}

func TestChallengeKeepsTheScopesHeld(t *testing.T) {
	h := newHost(t, mcp.Options{ResourceMetadata: "https://host.example/meta"}, notes(noteSteps{}))
	result, _ := h.note(mcp.Caller{Subject: "ada", Scopes: []string{"profile", "base"}}, `{}`)
	require.Equal(t, []string{"base", "write", "profile"}, result.Refusal.Challenge.Scopes)
	const header = `Bearer error="insufficient_scope", error_description="The access token lacks a scope", ` +
		`scope="base write profile", resource_metadata="https://host.example/meta"`
	require.Contains(t, toJSON(t, result), `"_meta":{"mcp/www_authenticate":[`+toJSON(t, header)+`]}`)
	require.Nil(t, h.Challenge(t.Context(), mcp.Caller{}, "other"))
}

func TestChallengeQuoting(t *testing.T) {
	const start = `Bearer error="invalid_token", error_description="Sign in to use this server"`
	for want, c := range map[string]mcp.Challenge{
		``:              {Scopes: []string{"", "a b", `a", error="x`, `a\`, "a\r\nSet-Cookie: x", "é"}},
		`, scope="a b"`: {Scopes: []string{"a", "b", "a"}},
		`, resource_metadata="https://h/%22%5C%0D%0A%20%C3%A9%7F"`: {ResourceMetadata: "https://h/\"\\\r\n é\x7f"},
	} {
		require.Equal(t, start+want, c.Header())
	}
}

func TestFlagsSeeTheCaller(t *testing.T) {
	cause := errors.New("timeout")
	flags := mcp.Flags(func(_ context.Context, caller mcp.Caller, _ string) (bool, error) {
		if caller.Subject == "eve" {
			return false, cause
		}
		return caller.Subject == "ada", nil
	})
	require.NoError(t, flags.Require(t.Context(), mcp.Caller{Subject: "ada"}, "beta"))
	require.Equal(t, mcp.CodeDisabled, mcp.Refusal(flags.Require(t.Context(), mcp.Caller{Subject: "bob"}, "beta")).Code)
	require.ErrorIs(t, flags.Require(t.Context(), mcp.Caller{Subject: "eve"}, "beta"), cause)
}

func TestAChallengeWithoutAToken(t *testing.T) {
	require.Equal(t, "Bearer", mcp.Challenge{NoToken: true}.Header())
	result, _ := newHost(t, mcp.Options{ResourceMetadata: "https://h/m"}, notes(noteSteps{})).note(mcp.Caller{}, `{}`)
	require.Equal(t, `Bearer scope="base write", resource_metadata="https://h/m"`, result.Refusal.Challenge.Header())
	require.Contains(t, result.Meta.Authenticate[0], `error="invalid_token", error_description=`)
}

func TestAChallengeNeverAsksForOfflineAccess(t *testing.T) {
	result, _ := newHost(t, mcp.Options{}, notes(noteSteps{})).note(mcp.Caller{Subject: "ada", Scopes: []string{"offline_access"}}, `{}`)
	require.Equal(t, []string{"base", "write"}, result.Refusal.Challenge.Scopes)
	require.Equal(t, `Bearer scope="a"`, mcp.Challenge{NoToken: true, Scopes: []string{"offline_access", "a"}}.Header())
}
