package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// A Change is the value of one field before and after a write. A field that was
// added or removed is null on the other side.
type Change struct {
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

// Changeset returns the fields that differ as JSON values, for the key changeset
// in the metadata of the host's own events. It is nil if there are none. A field
// whose name suggests a secret is left out; values are not searched for such names.
func Changeset(before, after map[string]json.RawMessage) (map[string]Change, error) {
	changes := map[string]Change{}
	for _, side := range []map[string]json.RawMessage{before, after} {
		for name := range side {
			if _, done := changes[name]; done || isSecretName(name) {
				continue
			}
			old, oldOK := canonical(before[name])
			next, nextOK := canonical(after[name])
			if !oldOK || !nextOK {
				return nil, errors.New("catalog: a field of the changeset is not valid JSON")
			}
			if !bytes.Equal(old, next) {
				changes[name] = Change{old, next}
			}
		}
	}
	if len(changes) == 0 {
		return nil, nil
	}
	return changes, nil
}

func canonical(value json.RawMessage) (json.RawMessage, bool) {
	if value == nil {
		return json.RawMessage("null"), true
	}
	v := jsonx.Value(bytes.Clone(value))
	err := v.Canonicalize(jsonx.CanonicalizeRawInts(false)) // 64-bit ids keep every digit
	return json.RawMessage(v), err == nil
}

func isSecretName(name string) bool {
	name = lowerCase(name)
	for _, separator := range []string{"_", "-", " "} { // api_key is as secret as apiKey
		name = strings.ReplaceAll(name, separator+"key", "key")
	}
	words := []string{"password", "hash", "secret", "privatekey", "token", "apikey", "masterkey", "encryption", "signing"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
