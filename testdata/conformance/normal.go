package conformance

import (
	"bytes"
	"encoding/json"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Normalizer returns the op that parses a T and writes it out again. On the way
// it checks what is promised of every normalized value: normalizing or parsing
// it again changes nothing, it fits T's schema, and it survives encoding/json.
func Normalizer[T any](parse func([]byte) (T, error)) Op {
	fits := Validator(schema.ForShared[T])
	return func(t *testing.T, input []byte) ([]byte, error) {
		v, err := parse(input)
		if err != nil {
			require.Zero(t, v)
			return nil, err
		}
		output, err := schema.MarshalRevealed(v)
		require.NoError(t, err)
		require.NoError(t, fits(t, output), "the output must fit the schema")

		again, err := schema.Normalize(v)
		require.NoError(t, err)
		require.Equal(t, v, again, "normalizing again")
		again, err = schema.Parse[T](output)
		require.NoError(t, err)
		require.Equal(t, v, again, "parsing the output")

		var decoded T
		require.NoError(t, json.Unmarshal(output, &decoded))
		require.Equal(t, v, decoded, "json.Unmarshal")
		encoded, err := json.Marshal(v)
		require.NoError(t, err)
		if !bytes.Contains(encoded, []byte(schema.Redacted)) {
			require.JSONEq(t, string(output), string(encoded), "json.Marshal")
		}
		return output, nil
	}
}

// Validator returns a function that judges JSON by a schema with jsonschema-go.
func Validator(doc func() *jsonschema.Schema) func(testing.TB, []byte) error {
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) { return doc().Resolve(nil) })
	return func(tb testing.TB, data []byte) error {
		tb.Helper()
		resolved, err := resolve()
		require.NoError(tb, err)
		var instance any
		if err := json.Unmarshal(data, &instance); err != nil {
			return err
		}
		return resolved.Validate(instance)
	}
}

// Faults returns the path and code of each fault in err, as "path code".
func Faults(tb testing.TB, err error) []string {
	tb.Helper()
	var faults []string
	for _, f := range faultsOf(tb, err) {
		faults = append(faults, f.Path+" "+string(f.Code))
	}
	return faults
}

// faultsOf requires err to be a proper refusal, and returns its faults.
func faultsOf(tb testing.TB, err error) []schema.Fault {
	tb.Helper()
	var refusal *schema.Error
	require.ErrorAs(tb, err, &refusal, "a refusal must have faults")
	require.NotEmpty(tb, refusal.Faults)
	for _, f := range refusal.Faults {
		require.NotEmpty(tb, f.Code)
		require.NotEmpty(tb, f.Rule)
	}
	return refusal.Faults
}

// Fuzz is [FuzzParser], seeded with some short cases of op.
func Fuzz[T any](f *testing.F, op string, parse func([]byte) (T, error)) {
	const maxSeeds, maxSeedSize = 40, 32 << 10
	cases := Cases(f, op)
	for i := 0; i < len(cases); i += 1 + len(cases)/maxSeeds {
		if len(cases[i].Input) <= maxSeedSize {
			f.Add(cases[i].Input)
		}
	}
	FuzzParser(f, parse)
}

// FuzzParser fuzzes parse. Whatever it accepts must keep the promises that
// [Normalizer] checks, and no refusal may repeat the input.
func FuzzParser[T any](f *testing.F, parse func([]byte) (T, error)) {
	normalize := Normalizer(parse)
	f.Fuzz(func(t *testing.T, input []byte) {
		if _, err := normalize(t, input); err != nil {
			Faults(t, err)
		}
		// The secret lands in a key or a value, wherever the input's length says.
		const secret = "k7/Qx9=Zr41"
		cut := len(input) * (1 + len(input)%7) / 8
		if _, err := parse([]byte(string(input[:cut]) + secret + string(input[cut:]))); err != nil {
			require.NotContains(t, err.Error(), secret)
		}
	})
}
