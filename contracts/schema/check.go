package schema

import (
	"encoding/binary"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// The checks in this file serve both Parse and Normalize, so that the two
// cannot disagree.

// checkString returns s in its normal form, or records one fault.
func (n *node) checkString(s string, f *Faults) string {
	if n.clean != nil {
		s = n.clean(s)
	}
	if n.enum != nil {
		checkEnum(n, s, f)
		return s
	}
	// A character takes one to four bytes, so most lengths need no counting.
	if (len(s) > n.maxSize || (len(s)+3)/4 < n.minSize) && !n.checkSize(n.length(s), f) {
		return s
	}
	for i := range n.patterns {
		if p := &n.patterns[i]; p.compiled.Match(s) != p.wanted {
			f.Add("", CodePattern, p.Rule)
			return s
		}
	}
	if n.format != nil && n.format.valid != nil && !n.format.valid(s) {
		f.Add("", CodeFormat, n.format.rule)
		return s
	}
	if n.check == nil {
		return s
	}
	s, err := n.check(s)
	if err != nil {
		f.Add("", CodeFormat, err.Error())
	}
	return s
}

func (n *node) length(s string) int {
	if isASCII(s) {
		return len(s)
	}
	if !n.utf16 {
		return utf8.RuneCountInString(s)
	}
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// isASCII looks at eight bytes at a time; every hash passes through here.
func isASCII(s string) bool {
	var bits uint64
	for ; len(s) >= 8; s = s[8:] {
		bits |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	for i := range len(s) {
		bits |= uint64(s[i])
	}
	return bits&0x8080808080808080 == 0
}

// setNumber checks x and stores it in v.
func (n *node) setNumber(v reflect.Value, x float64, f *Faults) {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		f.Add("", CodeType, "must be a finite number")
	case n.integer && x != math.Trunc(x):
		f.Add("", CodeType, "must be an integer")
	case n.enum != nil && !checkEnum(n, x, f):
	case x < n.minimum || x < n.lowest:
		f.Add("", CodeMinimum, "must be at least "+spell(max(n.minimum, n.lowest)))
	case x > n.maximum || x > n.highest:
		f.Add("", CodeMaximum, "must be at most "+spell(min(n.maximum, n.highest)))
	case n.exclusive && min(x, n.rounded(x)) <= n.above:
		f.Add("", CodeExclusiveMinimum, "must be above "+spell(n.above))
	case n.exclusive && max(x, n.rounded(x)) >= n.below:
		f.Add("", CodeExclusiveMaximum, "must be below "+spell(n.below))
	case n.multipleOf != 0 && !isMultiple(x, n.multipleOf):
		f.Add("", CodeMultipleOf, "must be a multiple of "+spell(n.multipleOf))
	default:
		storeNumber(v, x)
	}
}

// rounded returns x as n's type keeps it. A float32 may round it onto a bound.
func (n *node) rounded(x float64) float64 {
	if n.typ.Kind() != reflect.Float32 {
		return x
	}
	return numberOf(reflect.ValueOf(float32(x)))
}

func storeNumber(v reflect.Value, x float64) {
	switch {
	case v.CanInt():
		v.SetInt(int64(x))
	case v.CanUint():
		v.SetUint(uint64(x))
	case x == 0:
		v.SetFloat(0) // never negative zero
	default:
		v.SetFloat(x)
	}
}

// numberOf returns the number that v is in JSON.
func numberOf(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.Kind() == reflect.Float32:
		x, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
		return x
	}
	return v.Float()
}

func isMultiple(x, step float64) bool {
	if whole := func(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= maxInteger }; whole(x) && whole(step) {
		return int64(x)%int64(step) == 0 // the common case, with no allocation
	}
	return new(big.Rat).Quo(decimal(x), decimal(step)).IsInt()
}

// decimal returns x as it is written, so that 19.99 is a multiple of 0.01.
func decimal(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(spell(x))
	return r
}

func checkEnum[T string | float64 | bool](n *node, x T, f *Faults) bool {
	if n.enum == nil || isAmong(n.enum, x) {
		return true
	}
	n.enumFault("", f)
	return false
}

func isAmong[T string | float64 | bool](literals []any, x T) bool {
	for _, l := range literals {
		if l, ok := l.(T); ok && l == x {
			return true
		}
	}
	return false
}

func (n *node) enumFault(path string, f *Faults) {
	f.Add(path, enumCode(n.enum), "must be "+spellChoice(n.enum))
}

func enumCode(literals []any) Code {
	if len(literals) == 1 {
		return CodeConst
	}
	return CodeEnum
}

// fillConst gives a constant that was left at zero its value.
func (n *node) fillConst(v reflect.Value) {
	if !n.isConst || !v.IsZero() {
		return
	}
	switch c := n.enum[0].(type) {
	case string:
		v.SetString(c)
	case bool:
		v.SetBool(c)
	case float64:
		storeNumber(v, c)
	}
}

// literalOf returns the scalar v as a string, a float64 or a bool.
func literalOf(v reflect.Value) any {
	switch v.Kind() {
	case reflect.String:
		return v.String()
	case reflect.Bool:
		return v.Bool()
	}
	return numberOf(v)
}

// spell writes a literal of the declaration for a rule's words.
func spell(literal any) string {
	switch l := literal.(type) {
	case string:
		return strconv.Quote(l)
	case bool:
		return strconv.FormatBool(l)
	}
	return string(jsonx.AppendFloat(nil, literal.(float64), 64))
}

func spellChoice(literals []any) string {
	words := make([]string, len(literals))
	for i, l := range literals {
		words[i] = spell(l)
	}
	if len(words) > 2 {
		return "one of " + strings.Join(words, ", ")
	}
	return strings.Join(words, " or ")
}

// checkDepth checks an array or object that has depth others around it. It also
// fails once f is full, which ends the walk of a value that holds itself.
func checkDepth(depth int, f *Faults) bool {
	if depth >= MaxDepth {
		f.Add("", CodeDepth, "must be nested at most "+strconv.Itoa(MaxDepth)+" deep")
		return false
	}
	return !f.full()
}

// checkSize checks the length of a string or list, or the members of an object.
func (n *node) checkSize(size int, f *Faults) bool {
	if n.minSize <= size && size <= n.maxSize {
		return true
	}
	tooFew, tooMany, unit := CodeMinProperties, CodeMaxProperties, "key"
	switch {
	case n.kind == kindList || n.kind == kindTuple:
		tooFew, tooMany, unit = CodeMinItems, CodeMaxItems, "item"
	case n.utf16 && size > n.maxSize:
		tooMany, unit = CodeMaxLength, "UTF-16 code unit"
	case n.kind == kindString || n.kind == kindText:
		tooFew, tooMany, unit = CodeMinLength, CodeMaxLength, "character"
	}
	code, bound, limit := tooMany, "at most ", n.maxSize
	if size < n.minSize {
		code, bound, limit = tooFew, "at least ", n.minSize
	}
	if n.minSize == n.maxSize {
		bound = "exactly "
	}
	if limit != 1 {
		unit += "s"
	}
	f.Add("", code, "must have "+bound+strconv.Itoa(limit)+" "+unit)
	return false
}
