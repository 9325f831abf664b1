// Package schema derives a strict JSON parser, a normalizer for Go values and a
// JSON Schema 2020-12 document from one Go declaration.
//
//	type Shelf struct {
//		Label string `json:"label" minLength:"1" maxLength:"40"`
//		Depth int    `json:"depth,omitzero" minimum:"10" maximum:"90" default:"30"`
//	}
//
//	shelf, err := schema.Parse[Shelf](data) // untrusted bytes to a checked value
//	shelf, err = schema.Normalize(shelf)    // the same rules for a value built in Go
//	doc := schema.For[Shelf]()              // the JSON Schema
//
// A refusal is an [*Error] that lists each [Fault] with its JSON Pointer, a
// stable code and the rule in words. It never quotes a value.
//
// # Types
//
// A struct is a record: a JSON object with the struct's fields and no others.
// The fields of embedded structs are flattened into it. A struct that embeds
// [Union] is one of several alternatives. A slice is a list, an array a list of
// exactly that length, and a map an object with any keys. Integer types take
// whole numbers, however spelled, that fit the type and are at most 2^53-1 in
// magnitude; the document shows only the limits that are declared. A type may
// contain itself.
//
// A [time.Time] is an RFC 3339 string, and a []byte a string in base64. Any
// other type with both MarshalText and UnmarshalText is a string that those
// methods check, even if it has JSON methods too, and may be the key of a map.
//
// An any and an [encoding/json.RawMessage] each take any JSON value. Once parsed
// or normalized, an any holds nil, a bool, a float64, a string, a []any or a
// map[string]any. A RawMessage keeps numbers and strings as they were written.
//
// # Optional and null
//
// A field is required unless it has the omitempty or omitzero option, or a
// default. With omitempty, a zero or empty value means the same as a missing key.
//
// With omitzero or a default, the two are kept apart. In a Go value such a field
// is absent when it is zero, so where zero is a legal value the field must be a
// pointer. An optional list is absent when nil; other lists come out non-nil.
// In either case, a zero written in JSON is checked like any other value.
//
// Null is not absence. Only a required pointer, an [Optional] and a field of any
// JSON take null, and a field tagged null:"absent", for which it stands for a
// missing key.
//
// # Tags
//
// Tags are named after the JSON Schema keywords that they become:
//
//	title, description, deprecated       any field
//	default                              a bare string, or else JSON
//	examples                             values separated by commas, or a JSON array
//	enum                                 strings, numbers, booleans; separated by commas
//	const                                the same, with one value
//	minLength, maxLength, pattern        strings; lengths count code points
//	format                               strings; see below
//	minimum, maximum, multipleOf         numbers; multipleOf is exact in decimals
//	exclusiveMinimum, exclusiveMaximum   numbers
//	minItems, maxItems, uniqueItems      lists
//	minProperties, maxProperties         records and maps
//
// On a list, enum and format apply to the items. The formats date-time, date,
// time, duration, email, hostname, ipv4, ipv6, uri, uri-reference, uuid and
// json-pointer are checked, and password is only a hint. A type with text methods
// may name any format, and a number int32, int64, float or double.
//
// Three more tags have no keyword of their own. integer:"true" makes a float
// whole. uniqueBy names a key in which the records of a list must differ.
// type:"object" narrows a RawMessage.
//
// The jsonschema tag of go-sdk and the doc tag of Huma are read as the
// description. Other packages' tags, such as db and yaml, are ignored, but one
// that looks like a misspelling of ours is a mistake.
//
// A const field tells the reader nothing, so Go code may leave it at zero and
// it is filled in. A claim that the writer has to make, such as "passed" or
// true, is an enum of one value, which is never filled in.
//
// # Rules that tags cannot say
//
// A named type states its own rule once for all its uses: see [Constrained].
// Rules between fields run once the fields are valid. Those that JSON Schema
// can express are declared by [Conditional] and appear in the document; the
// rest are code, in [Ruler].
//
// # Differences from encoding/json
//
// Keys match in exact case. Unknown and repeated keys, invalid UTF-8, lone
// surrogates, trailing data and input beyond [MaxSize] or [MaxDepth] are
// refused. A normalized value survives encoding/json in both directions, but
// json.Unmarshal checks none of these rules. The exceptions are a [Secret], and
// a type such as big.Int whose JSON methods disagree with its text methods.
//
// A type is analysed on first use. All functions are safe for concurrent use.
package schema
