package schema

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Code says which kind of rule a value broke. Codes are stable; the words of
// a rule are not.
type Code string

// Codes named after the JSON Schema keyword that refuses the same value.
const (
	CodeType             Code = "type"
	CodeRequired         Code = "required"
	CodeUnknownKey       Code = "additionalProperties"
	CodeEnum             Code = "enum"
	CodeConst            Code = "const"
	CodeMinimum          Code = "minimum"
	CodeMaximum          Code = "maximum"
	CodeExclusiveMinimum Code = "exclusiveMinimum"
	CodeExclusiveMaximum Code = "exclusiveMaximum"
	CodeMultipleOf       Code = "multipleOf"
	CodeMinLength        Code = "minLength"
	CodeMaxLength        Code = "maxLength"
	CodePattern          Code = "pattern"
	CodeFormat           Code = "format"
	CodeMinItems         Code = "minItems"
	CodeMaxItems         Code = "maxItems"
	CodeUniqueItems      Code = "uniqueItems"
	CodeContains         Code = "contains"
	CodeMinProperties    Code = "minProperties"
	CodeMaxProperties    Code = "maxProperties"
	CodeAnyOf            Code = "anyOf"
)

// Codes for which JSON Schema has no keyword.
const (
	CodeSyntax       Code = "syntax"       // not JSON, or not UTF-8
	CodeDuplicateKey Code = "duplicateKey" // a key occurs twice in one object
	CodeSize         Code = "size"         // too many bytes
	CodeDepth        Code = "depth"        // nested too deeply
	CodeForbidden    Code = "forbidden"    // not allowed beside the other values
	CodeMismatch     Code = "mismatch"     // disagrees with another value
	CodeOrder        Code = "order"        // out of order
	CodePlaceholder  Code = "placeholder"  // Redacted, where the secret was needed
)

// A Fault is one broken rule. It never holds the value that broke it.
type Fault struct {
	Path string `json:"path"` // a JSON Pointer; empty for the whole value
	Code Code   `json:"code"`
	Rule string `json:"rule"` // such as "must be at most 3"
}

// String returns the path, the rule and the code in one line.
func (f Fault) String() string {
	path := f.Path
	if path == "" {
		path = "the value"
	}
	return path + " " + f.Rule + " (" + string(f.Code) + ")"
}

// An Error is a refusal, with its faults in the order found.
type Error struct {
	Faults    []Fault // from 1 to MaxFaults
	Truncated bool    // there were more
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Faults), len(e.Faults)+1)
	for i, f := range e.Faults {
		lines[i] = f.String()
	}
	if e.Truncated {
		lines = append(lines, "and more")
	}
	return strings.Join(lines, "; ")
}

// Faults collects faults. Paths are JSON Pointers from the value being checked,
// such as "/bounds/min"; rules state the limit and never the value.
// The zero value is empty and ready to use.
type Faults struct {
	list []Fault // one more than MaxFaults marks an overflow
}

// Add records a fault.
func (f *Faults) Add(path string, code Code, rule string) {
	if !f.full() {
		f.list = append(f.list, Fault{path, code, rule})
	}
}

// Check records a fault unless ok.
func (f *Faults) Check(ok bool, path string, code Code, rule string) {
	if !ok {
		f.Add(path, code, rule)
	}
}

// Equal records a [CodeMismatch] at path unless ok, where ok says that the
// value there equals the one that other describes.
func (f *Faults) Equal(ok bool, path, other string) {
	if !ok {
		f.Add(path, CodeMismatch, "must equal "+other)
	}
}

// In runs check and puts path in front of the faults that it records.
func (f *Faults) In(path string, check func()) {
	mark := len(f.list)
	check()
	f.prefix(mark, path)
}

// InItem is like [Faults.In] for item i of the list at path.
func (f *Faults) InItem(path string, i int, check func()) {
	mark := len(f.list)
	check()
	f.prefixIndex(mark, i)
	f.prefix(mark, path)
}

// InKey is like [Faults.In] for the member key of the map at path. A key that
// could be a secret is left out of the faults, which then stop at the map.
func (f *Faults) InKey(path, key string, check func()) {
	mark := len(f.list)
	check()
	f.prefixKey(mark, key)
	f.prefix(mark, path)
}

// Include records the faults of err, an [*Error] about the value at path.
// Any other error is recorded as one fault, without its text; nil adds nothing.
func (f *Faults) Include(path string, err error) {
	e, ok := errors.AsType[*Error](err)
	if !ok || e == nil || len(e.Faults) == 0 {
		f.Check(err == nil, path, CodeFormat, "must be valid")
		return
	}
	for _, fault := range e.Faults {
		f.Add(path+fault.Path, fault.Code, fault.Rule)
	}
	if e.Truncated {
		f.Add(path, CodeFormat, "must be valid")
	}
}

// Err returns the faults as an [*Error], or nil if there are none.
func (f *Faults) Err() error {
	if len(f.list) == 0 {
		return nil
	}
	return &Error{Faults: slices.Clone(f.list[:min(len(f.list), MaxFaults)]), Truncated: f.full()}
}

func (f *Faults) full() bool { return len(f.list) > MaxFaults }

// prefix puts path in front of the faults recorded since mark. Paths are built
// on the way back up, so a valid value pays nothing for them.
func (f *Faults) prefix(mark int, path string) {
	for i := mark; i < len(f.list); i++ {
		f.list[i].Path = path + f.list[i].Path
	}
}

func (f *Faults) prefixIndex(mark, index int) {
	if mark < len(f.list) {
		f.prefix(mark, "/"+strconv.Itoa(index))
	}
}

// prefixKey is for a key that the input chose. Unless it is safe to show, the
// faults stop at the object that holds it.
func (f *Faults) prefixKey(mark int, key string) {
	if mark == len(f.list) {
		return
	}
	if isNameable(key) {
		f.prefix(mark, "/"+key)
		return
	}
	for i := mark; i < len(f.list); i++ {
		f.list[i] = Fault{Code: f.list[i].Code, Rule: "has a member that " + f.list[i].Rule}
	}
}

// isNameable reports whether key is short and looks like an identifier, rather
// than like a URL, a token or a sentence.
func isNameable(key string) bool {
	const maxLength, maxDigits = 32, 4
	digits := 0
	for _, c := range []byte(key[:min(len(key), maxLength)]) {
		switch {
		case '0' <= c && c <= '9':
			digits++
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_', c == '-', c == '.', c == '$':
		default:
			return false
		}
	}
	return key != "" && len(key) <= maxLength && digits <= maxDigits
}
