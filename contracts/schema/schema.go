package schema

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Limits on what [Parse] reads and reports.
const (
	MaxSize   = 64 << 20 // bytes of input
	MaxDepth  = 64       // arrays and objects inside one another
	MaxFaults = 32       // faults in one Error
)

// Compile reports the first mistake in the declaration of T, naming the type,
// the field and the cure. Call it at set-up or in a test; the other functions
// compile T themselves when they first meet it.
func Compile[T any]() error {
	_, err := planOf(reflect.TypeFor[T]())
	return err
}

// Parse reads one JSON value, checks it against the declaration of T and
// returns it normalized. The result shares no memory with data.
// If the value is refused, the error is an [*Error] and the result is zero.
func Parse[T any](data []byte) (T, error) {
	var v T
	return run(&v, func(n *node, v reflect.Value) error { return parse(n, v, data, 0) })
}

// Normalize applies the rules of [Parse] to a value built in Go. It returns a
// deep copy with defaults and constants filled in, and leaves v unchanged.
// If the value is refused, the error is an [*Error] and the result is zero.
func Normalize[T any](v T) (T, error) {
	return run(&v, func(n *node, v reflect.Value) error {
		var f Faults
		n.normalize(v, 0, &f)
		return f.Err()
	})
}

func run[T any](v *T, pass func(*node, reflect.Value) error) (T, error) {
	n, err := planOf(reflect.TypeFor[T]())
	if err == nil {
		err = pass(n, reflect.ValueOf(v).Elem())
	}
	if err != nil {
		var zero T
		return zero, err
	}
	return *v, nil
}

// Marshal writes v as JSON whose bytes are stable, and so fit for hashing: no
// white space, keys in the order declared (sorted, for a map), and strings and
// numbers as ECMAScript's JSON.stringify writes them. A nil list that is not
// optional is [], and a [Secret] is [Redacted].
//
// Marshal neither checks v nor fills in its defaults: normalize it first. It
// fails only for what JSON cannot hold, such as NaN or a union with no
// alternative set, and for a value nested deeper than [MaxDepth].
func Marshal[T any](v T) ([]byte, error) { return marshal(&v, false) }

// MarshalRevealed is like [Marshal] but writes every [Secret] in the clear.
// It is for clients and tests that have to send one.
func MarshalRevealed[T any](v T) ([]byte, error) { return marshal(&v, true) }

// For returns a new JSON Schema 2020-12 document for T, with every record
// written out in place, unless it contains itself and so goes under $defs.
// Whatever [Parse] returns fits the document. The parser remains the authority:
// it also tidies some input that the document refuses, and applies rules that
// no schema can state.
//
// For panics if [Compile] reports a mistake in T.
func For[T any]() *jsonschema.Schema { return document(reflect.TypeFor[T](), false) }

// ForShared is like [For] but writes each named type that T uses more than once
// under $defs. The document is smaller; not every client can follow it.
func ForShared[T any]() *jsonschema.Schema { return document(reflect.TypeFor[T](), true) }
