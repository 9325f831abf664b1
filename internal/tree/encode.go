package tree

import (
	"crypto/sha256"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// JSON returns v as compact JSON.
func (v *Value) JSON() []byte { return v.encode(nil, math.MaxInt) }

// Excerpt returns v as compact JSON, and reports whether that has at most limit
// bytes. If not, it returns only the start, and costs no more than that.
func (v *Value) Excerpt(limit int) (text string, whole bool) {
	data := v.encode(nil, limit+1)
	if len(data) > limit {
		return strings.ToValidUTF8(string(data[:limit]), ""), false
	}
	return string(data), true
}

// encode appends v. What it writes past limit bytes is of no use.
func (v *Value) encode(dst []byte, limit int) []byte {
	switch {
	case v == nil || len(dst) >= limit:
		return dst
	case v.kind == Array:
		dst = append(dst, '[')
		for i := 0; i < len(v.items) && len(dst) < limit; i++ {
			dst = v.items[i].encode(comma(dst, i), limit)
		}
		return append(dst, ']')
	case v.kind == Object:
		dst = append(dst, '{')
		for i := 0; i < len(v.members) && len(dst) < limit; i++ {
			m := v.members[i]
			dst = m.Value.encode(append(quote(comma(dst, i), m.Name[:min(len(m.Name), limit)]), ':'), limit)
		}
		return append(dst, '}')
	}
	return append(dst, v.raw[:min(len(v.raw), limit)]...)
}

func comma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

func quote(dst []byte, s string) []byte {
	dst, _ = jsonx.AppendQuote(dst, s) // invalid UTF-8, the only error, is replaced
	return dst
}

// Key returns a short string that two values share exactly when JSON Schema
// calls them equal, whatever the order of their keys and the spelling of
// scalars. It is worked out once, so v must not change afterwards.
func (v *Value) Key() string {
	if v == nil {
		return ""
	}
	if v.key == "" {
		canonical := v.canonical()
		if len(canonical) > sha256.Size {
			sum := sha256.Sum256(canonical)
			canonical = append([]byte{'#'}, sum[:]...)
		}
		v.key = string(canonical)
	}
	return v.key
}

func (v *Value) canonical() []byte {
	switch v.kind {
	case Array:
		dst := []byte{'['}
		for i, item := range v.items {
			dst = append(comma(dst, i), item.Key()...)
		}
		return append(dst, ']')
	case Object:
		dst := []byte{'{'}
		for i, m := range slices.SortedFunc(slices.Values(v.members), func(a, b Member) int { return strings.Compare(a.Name, b.Name) }) {
			dst = append(append(quote(comma(dst, i), m.Name), ':'), m.Value.Key()...)
		}
		return append(dst, '}')
	case String:
		return quote(nil, v.text)
	}
	if n := v.Number(); n != nil {
		return n.Add(n, new(big.Float)).Append(nil, 'p', 0) // adding zero turns -0 into 0
	}
	return []byte(v.raw)
}

// Distinct returns the values without those that equal an earlier one.
func Distinct(values []*Value) []*Value {
	seen := make(map[string]bool)
	return slices.DeleteFunc(slices.Clone(values), func(v *Value) bool {
		repeated := seen[v.Key()]
		seen[v.Key()] = true
		return repeated
	})
}
