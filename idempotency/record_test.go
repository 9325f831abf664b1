package idempotency_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/idempotency"
)

// From: printf 'domain\0text' | sha256sum
const digest = "378663768049779b7d54022764ed732505d45b576c8c1c574e7f3a25fa195fe7"

var fingerprint = idempotency.Sum("domain", []byte("text"))

func TestFingerprint(t *testing.T) {
	assert.Equal(t, digest, fingerprint.String())
	text, err := json.Marshal(fingerprint)
	require.NoError(t, err)
	assert.Equal(t, `"`+digest+`"`, string(text))
	var back idempotency.Fingerprint
	require.NoError(t, json.Unmarshal(text, &back))
	assert.Equal(t, fingerprint, back)

	for _, bad := range []string{"", digest[1:], digest + "00", digest + "\n", strings.ToUpper(digest), "g" + digest[1:]} {
		require.Error(t, back.UnmarshalText([]byte(bad)), "%q", bad)
		assert.Equal(t, fingerprint, back)
	}
}

// These bytes are in hosts' databases. Add to them; never change them.
var storedRecords = map[string]idempotency.Record{
	"assetmcp-replay/1 claimed " + digest + " OP7\n":                   {State: idempotency.StateClaimed, Operation: "OP7"},
	"assetmcp-replay/1 failed " + digest + " OP7\n":                    {State: idempotency.StateFailed, Operation: "OP7"},
	"assetmcp-replay/1 done " + digest + " OP7\n":                      {State: idempotency.StateDone, Operation: "OP7"},
	"assetmcp-replay/1 done " + digest + " a._-\n{\"a\": 1}\n\x00\xff": {State: idempotency.StateDone, Operation: "a._-", Result: []byte("{\"a\": 1}\n\x00\xff")},
	"assetmcp-replay/1 failed " + digest + "\n":                        {State: idempotency.StateFailed},
	"assetmcp-replay/1 done " + digest + "\n{}":                        {State: idempotency.StateDone, Result: []byte("{}")},
}

func TestStoredFormat(t *testing.T) {
	for stored, want := range storedRecords {
		want.Fingerprint = fingerprint
		var got idempotency.Record
		data := []byte(stored)
		require.NoError(t, got.UnmarshalBinary(data))
		clear(data)
		assert.Equal(t, want, got)
		data, err := want.MarshalBinary()
		require.NoError(t, err)
		assert.Equal(t, stored, string(data))
	}
}

func TestMalformedRecords(t *testing.T) {
	const done = "assetmcp-replay/1 done " + digest
	for stored, want := range map[string]string{
		"":                            "not a replay record",
		`{"version":1}`:               "not a replay record",
		"assetmcp-replay/1 done\n":    "not a replay record",
		done + " OP7":                 "not a replay record",
		done + " \n":                  "not a replay record",
		"assetmcp-replay/2\x00binary": "unknown format version",
		"assetmcp-replay/10 done " + digest + "\n":                 "unknown format version",
		"assetmcp-replay/1 paused " + digest + "\n":                "state",
		"assetmcp-replay/1 claimed " + digest + "\n{}":             "result",
		"assetmcp-replay/1 done abc\n":                             "fingerprint",
		"assetmcp-replay/1 done " + strings.Repeat("0", 64) + "\n": "fingerprint",
		done + " -a\n":  "operation id",
		done + " a b\n": "operation id",
		done + " " + strings.Repeat("a", 65) + "\n": "operation id",
	} {
		assert.ErrorContains(t, new(idempotency.Record).UnmarshalBinary([]byte(stored)), want, "%q", stored)
	}
	_, err := idempotency.Record{}.MarshalBinary()
	require.Error(t, err)
}

func FuzzRecord(f *testing.F) {
	for stored := range storedRecords {
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		const secret = "s3cr3t!"
		var r idempotency.Record
		half := len(stored) / 2
		if err := r.UnmarshalBinary([]byte(stored[:half] + secret + stored[half:])); err != nil {
			assert.NotContains(t, err.Error(), secret)
		}
		if r.UnmarshalBinary([]byte(stored)) == nil {
			// The guard's swaps depend on a record having one stored form.
			again, err := r.MarshalBinary()
			require.NoError(t, err)
			assert.Equal(t, stored, string(again))
		}
	})
}

func FuzzParseFingerprint(f *testing.F) {
	f.Add(digest)
	f.Fuzz(func(t *testing.T, s string) {
		if parsed, err := idempotency.ParseFingerprint(s); err == nil {
			assert.Equal(t, s, parsed.String())
		}
		_, err := idempotency.ParseFingerprint("s3cr3t" + s)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "s3cr3t")
	})
}
