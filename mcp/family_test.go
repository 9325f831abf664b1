package mcp_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
)

func TestOverride(t *testing.T) {
	c := noteContract("a.b")
	c.Descriptor.Title, c.Descriptor.Annotations = "Note", mcp.Annotations{Idempotent: true, OpenWorld: true}
	family := mcp.Family{Tools: []mcp.Tool{noteTool(c, mcp.FlagsOn("notes"), noteSteps{})}}
	want := newHost(t, mcp.Options{}, family).descriptor()

	changed := family.
		Override("a.b", mcp.Override{Description: "Ours.", Destructive: new(true), Meta: mcp.Meta{"ui": []byte(`{}`)}}).
		Override("a_b", mcp.Override{OpenWorld: new(false), Meta: mcp.Meta{"com.example/team": []byte(`1`)}})
	require.Equal(t, want, newHost(t, mcp.Options{}, family).descriptor(), "the original is as it was")

	want.Description, want.Annotations = "Ours.", mcp.Annotations{Idempotent: true, Destructive: true}
	want.Meta = mcp.Meta{"ui": []byte(`{}`), "com.example/team": []byte(`1`)}
	require.Equal(t, want, newHost(t, mcp.Options{}, changed).descriptor())
	require.Contains(t, toJSON(t, newHost(t, mcp.Options{Portable: true}, changed).descriptor()), `"com.example/team":1,"ui":{}}`)
}

func TestFamilyMistakes(t *testing.T) {
	withMeta := func(key, value string) mcp.Family {
		return named("a").Override("a", mcp.Override{Meta: mcp.Meta{key: []byte(value)}})
	}
	extension := func(settings string) mcp.Family {
		return mcp.Family{Extensions: map[string]json.RawMessage{"com.example/x": []byte(settings)}}
	}
	stray := shelf("a://")
	stray.Resources[0].Fixed = []mcp.Resource{{URI: "b://1", Name: "b"}}
	for want, families := range map[string][]mcp.Family{
		`no tool "b"`:        {named("a").Override("b", mcp.Override{})},
		"permission denied":  {mcp.Family{Err: fs.ErrPermission}.Override("b", mcp.Override{})},
		`Meta["a b"]`:        {withMeta("a b", `1`)},
		`Meta["ui"]`:         {withMeta("ui", `{`)},
		"other fields":       {withMeta("plasius/featureFlags", `[]`)},
		"from 1 to 100000":   {{RateLimit: mcp.RateLimit{PerMinute: 100_001, Burst: 1}}},
		"a JSON object":      {extension(`null`)},
		"different settings": {extension(`{}`), extension(`{"a":1}`)},
		"starts with":        {stray},
	} {
		_, err := mcp.NewRegistry(nil, families...)
		require.ErrorContains(t, err, want)
	}
	require.Equal(t, extension(`{"a":1}`).Extensions, newHost(t, mcp.Options{}, extension(`{"a": 1}`), extension(`{"a":1}`)).Extensions())
}

func TestRateLimits(t *testing.T) {
	family := named("note", "other").Override("note", mcp.Override{RateLimit: mcp.RateLimit{PerMinute: 1, Burst: 1}})
	family.Resources, family.RateLimit = shelf("notes://").Resources, mcp.RateLimit{PerMinute: 6, Burst: 3}
	now := time.Unix(1e9, 0)
	h := newHost(t, mcp.Options{Now: func() time.Time { return now }}, family, named("free"))
	wait := func(caller mcp.Caller, name string) time.Duration {
		result, err := h.Call(t.Context(), caller, name, nil)
		require.NoError(t, err)
		if result.Refusal == nil {
			return 0
		}
		require.Equal(t, mcp.CodeRateLimited, result.Refusal.Code)
		return result.Refusal.RetryAfter
	}
	ada, otherToken, bob := writer(), writer(), writer()
	otherToken.TokenID, otherToken.Kind, bob.Subject = "t2", mcp.CallerUser, "bob"

	h.note(mcp.Caller{Subject: "ada"}, `{}`) // refused before it is counted
	require.Zero(t, wait(ada, "note"))
	require.Equal(t, time.Minute, wait(otherToken, "note"), "the tool's limit, and the refusal costs nothing")
	require.Zero(t, wait(ada, "other"))
	_, err := h.Read(t.Context(), ada, "notes://1")
	require.NoError(t, err)
	require.Equal(t, 10*time.Second, wait(ada, "other"), "the family's limit")
	_, err = h.Read(t.Context(), ada, "notes://1")
	require.Equal(t, mcp.CodeRateLimited, mcp.Refusal(err).Code)
	require.Zero(t, wait(ada, "free"))
	require.Zero(t, wait(bob, "note"))

	now = now.Add(-time.Hour)
	require.Equal(t, 10*time.Second, wait(ada, "other"), "a clock set back refills nothing")
	now = now.Add(10 * time.Second)
	require.Zero(t, wait(ada, "other"), "and stalls nothing")
}

type brokenLimiter struct{ asked []mcp.Bucket }

func (l *brokenLimiter) Take(_ context.Context, buckets []mcp.Bucket) (time.Duration, error) {
	l.asked = buckets
	return 0, fs.ErrClosed
}

func TestALimiterThatFailsAdmitsNobody(t *testing.T) {
	family, limiter := named("note"), &brokenLimiter{}
	family.RateLimit = mcp.RateLimit{PerMinute: 1, Burst: 1}
	_, event := newHost(t, mcp.Options{Limiter: limiter}, family).note(writer(), `{}`)
	require.Equal(t, mcp.CodeUnavailable, event.Code)
	require.ErrorIs(t, event.Cause, fs.ErrClosed)
	require.Equal(t, []mcp.Bucket{{Key: "family:note user:ada", Limit: family.RateLimit}}, limiter.asked)
}
