package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// An Edit is one operation of an RFC 6902 patch.
type Edit struct {
	Op, Path, From string
	Value          json.RawMessage
}

// Set returns the edit that adds or replaces a key with the JSON text value.
func Set(path, value string) Edit { return Edit{Op: "add", Path: path, Value: []byte(value)} }

// Remove returns the edit that removes a key or an item.
func Remove(path string) Edit { return Edit{Op: "remove", Path: path} }

// Patch applies the edits to doc. Keys keep their order and numbers their
// spelling, which some cases turn on.
func Patch(tb testing.TB, doc []byte, edits ...Edit) []byte {
	tb.Helper()
	root := &tree{raw: doc}
	for _, e := range edits {
		value := &tree{raw: e.Value}
		if e.Op == "move" || e.Op == "copy" {
			value = &tree{raw: root.edit(tb, e.Op, e.From, nil).appendTo(nil)}
			e.Op = "add"
		}
		require.Contains(tb, []string{"add", "replace", "remove"}, e.Op)
		root.edit(tb, e.Op, e.Path, value)
	}
	return root.appendTo(nil)
}

// A tree is raw JSON until an edit has to look inside it.
type tree struct {
	raw     []byte
	object  bool
	names   []string
	members []*tree
}

func (t *tree) open(tb testing.TB) {
	if t.raw == nil {
		return
	}
	dec := jsonx.NewDecoder(bytes.NewBuffer(t.raw), jsonx.AllowInvalidUTF8(true))
	first, err := dec.ReadToken()
	require.NoError(tb, err)
	t.raw, t.object = nil, first.Kind() == '{'
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		name := ""
		if t.object {
			token, err := dec.ReadToken()
			require.NoError(tb, err)
			name = token.String()
		}
		value, err := dec.ReadValue()
		require.NoError(tb, err)
		t.names, t.members = append(t.names, name), append(t.members, &tree{raw: value})
	}
}

// find returns the position of step in t, or the end for a new member.
func (t *tree) find(tb testing.TB, step string) int {
	t.open(tb)
	if i := slices.Index(t.names, step); t.object && i >= 0 {
		return i
	}
	if t.object || step == "-" {
		return len(t.members)
	}
	i, err := strconv.Atoi(step)
	require.NoError(tb, err)
	return i
}

// edit applies op at path and returns what was there.
func (t *tree) edit(tb testing.TB, op, path string, value *tree) (old *tree) {
	if path == "" {
		if value != nil {
			*t = *value
		}
		return t
	}
	pointer := jsonx.Pointer(path)
	for step := range pointer.Parent().Tokens() {
		i := t.find(tb, step)
		t = t.members[i]
	}
	i := t.find(tb, pointer.LastToken())
	if op == "add" && (!t.object || i == len(t.members)) {
		t.names, t.members = slices.Insert(t.names, i, pointer.LastToken()), slices.Insert(t.members, i, value)
		return nil
	}
	switch old = t.members[i]; op {
	case "add", "replace":
		t.members[i] = value
	case "remove", "move":
		t.names, t.members = slices.Delete(t.names, i, i+1), slices.Delete(t.members, i, i+1)
	}
	return old
}

func (t *tree) appendTo(b []byte) []byte {
	if t.raw != nil {
		return append(b, t.raw...)
	}
	members := make([][]byte, len(t.members))
	for i, m := range t.members {
		if t.object {
			name, _ := jsonx.AppendQuote(nil, t.names[i]) // the decoder made it valid
			members[i] = append(members[i], append(name, ':')...)
		}
		members[i] = m.appendTo(members[i])
	}
	if t.object {
		return fmt.Appendf(b, "{%s}", bytes.Join(members, []byte(",")))
	}
	return fmt.Appendf(b, "[%s]", bytes.Join(members, []byte(",")))
}
