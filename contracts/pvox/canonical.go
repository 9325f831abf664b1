package pvox

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// Limits on canonical JSON. No valid record comes close to any of them.
const (
	maxCanonicalDepth  = 33 // arrays and objects inside one another
	maxCanonicalItems  = 10_000
	maxCanonicalString = 1 << 20
	maxCanonicalSize   = 16 << 20

	maxTotalValues  = 1 << 18
	maxTotalMembers = 1 << 17
	maxTotalItems   = 1 << 17
	maxTotalText    = 8 << 20
)

// CanonicalJSON returns the one JSON value in data in the form of RFC 8785,
// which is the form that hashes cover.
//
// It refuses what that standard does, numbers that overflow, more than 33 levels
// of nesting, an array of over 10,000 items, a string of over 1 MiB and a result
// of over 16 MiB; and in all, over 262,144 values, 131,072 members, 131,072 array
// items or 8 MiB of strings and names. A refusal is a [*schema.Error].
func CanonicalJSON(data []byte) ([]byte, error) {
	var f schema.Faults
	if checkCanonical(&f, data); f.Err() != nil {
		return nil, f.Err()
	}
	canonical := jsonx.Value(bytes.Clone(data))
	f.Check(canonical.Canonicalize() == nil, "", schema.CodeSyntax, ruleStrictJSON)
	f.Check(len(canonical) <= maxCanonicalSize, "", schema.CodeSize, "must be at most 16 MiB in canonical form")
	if err := f.Err(); err != nil {
		return nil, err
	}
	return canonical, nil
}

const ruleStrictJSON = "must be one JSON value in UTF-8, with no repeated key and no lone surrogate"

// checkCanonical applies the limits that Canonicalize lacks.
func checkCanonical(f *schema.Faults, data []byte) {
	if len(data) > schema.MaxSize {
		f.Add("", schema.CodeSize, "must be at most 64 MiB")
		return
	}
	var total canonicalTally
	dec := jsonx.NewDecoder(bytes.NewBuffer(data))
	for ok := true; ok; ok = dec.StackDepth() > 0 {
		within, count := dec.StackIndex(dec.StackDepth())
		token, err := dec.ReadToken()
		if err != nil {
			f.Add("", schema.CodeSyntax, ruleStrictJSON) // err may quote the input
			return
		}
		if code, rule := total.add(token, within, count); rule != "" {
			f.Add("", code, rule)
			return
		}
		if dec.StackDepth() > maxCanonicalDepth {
			f.Add("", schema.CodeDepth, "must have at most 33 levels of arrays and objects")
			return
		}
	}
}

type canonicalTally struct{ values, members, items, text int }

// add counts a token that follows count others within an array or object, and
// returns the limit that it breaks, if any.
func (t *canonicalTally) add(token jsonx.Token, within jsonx.Kind, count int64) (schema.Code, string) {
	kind, length := token.Kind(), 0
	switch {
	case kind == ']' || kind == '}':
		return "", ""
	case within == '{' && count%2 == 0:
		t.members++
	case within == '[':
		t.items++
		t.values++
	default:
		t.values++
	}
	if kind == '"' {
		length = len(token.String())
		t.text += length
	}
	switch {
	case kind == '0' && overflows(token.String()):
		return schema.CodeType, "must have only finite numbers"
	case within == '[' && count >= maxCanonicalItems:
		return schema.CodeMaxItems, "must have no array of more than 10000 items"
	case length > maxCanonicalString:
		return schema.CodeMaxLength, "must have no string or name above 1 MiB"
	case t.values > maxTotalValues || t.members > maxTotalMembers || t.items > maxTotalItems || t.text > maxTotalText:
		return schema.CodeSize, "must have at most 262144 values, 131072 members, 131072 array items and 8 MiB of text in all"
	}
	return "", ""
}

func overflows(number string) bool {
	_, err := strconv.ParseFloat(number, 64)
	return err != nil
}

// marshal returns the JSON of a record, or nil for one that JSON cannot hold,
// which validation refuses before any hash of it is used.
func marshal[T any](record *T) []byte {
	data, _ := schema.Marshal(*record)
	return data
}

// canonicalWithout rewrites the object in data in canonical form, less the
// members with the given names. The object is known to be within the limits.
func canonicalWithout(data []byte, names []string) []byte {
	object := jsonx.Value(data)
	if object.Canonicalize() != nil {
		return nil
	}
	return dropMembers(object, names)
}

// dropMembers removes top-level members, in place, from a canonical object.
func dropMembers(object []byte, names []string) []byte {
	if len(names) == 0 {
		return object
	}
	dec := jsonx.NewDecoder(bytes.NewBuffer(object), jsonx.AllowDuplicateNames(true))
	if _, err := dec.ReadToken(); err != nil {
		return nil
	}
	kept := object[:1]
	for dec.PeekKind() == '"' {
		name, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		start := dec.InputOffset() - int64(len(name))
		drop := slices.ContainsFunc(names, func(n string) bool { return n == string(name[1:len(name)-1]) })
		if _, err := dec.ReadValue(); err != nil {
			return nil
		}
		if drop {
			continue
		}
		if len(kept) > 1 {
			kept = append(kept, ',')
		}
		kept = append(kept, object[start:dec.InputOffset()]...)
	}
	return append(kept, '}')
}
