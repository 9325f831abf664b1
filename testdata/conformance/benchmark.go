package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// BenchmarkParse reads a workload in four ways, as the sub-benchmarks
// workload/method:
//
//   - assetmcp: bytes to a checked and normalized T;
//   - json-v2: Unmarshal of encoding/json/v2 into plain structs of T's shape, unchecked;
//   - encoding-json: the same with encoding/json;
//   - jsonschema-go: decode, validate against T's schema, decode into those structs.
func BenchmarkParse[T any](b *testing.B, workload string) {
	data, plain := Workload(b, workload), plainType(reflect.TypeFor[T]())
	unmarshal := func() error { return json.Unmarshal(data, reflect.New(plain).Interface()) }
	resolved, err := schema.ForShared[T]().Resolve(nil)
	require.NoError(b, err)

	// The baseline is fair only if its structs have a place for every key.
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	require.NoError(b, dec.Decode(reflect.New(plain).Interface()))
	require.NoError(b, jsonx.Unmarshal(data, reflect.New(plain).Interface(), jsonx.RejectUnknownMembers(true)))

	run := func(method string, parse func() error) {
		b.Run(workload+"/"+method, func(b *testing.B) {
			require.NoError(b, parse()) // also builds whatever is cached
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := parse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("assetmcp", func() error {
		_, err := schema.Parse[T](data)
		return err
	})
	run("json-v2", func() error { return jsonx.Unmarshal(data, reflect.New(plain).Interface()) })
	run("encoding-json", unmarshal)
	run("jsonschema-go", func() error {
		var instance any
		if err := json.Unmarshal(data, &instance); err != nil {
			return err
		}
		if err := resolved.Validate(instance); err != nil {
			return err
		}
		return unmarshal()
	})
}

// plainType returns a type of t's shape that has no methods. Embedded records
// are flattened, and a union is one struct with the keys of all its alternatives.
func plainType(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return reflect.PointerTo(plainType(t.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(plainType(t.Elem()))
	case reflect.Array:
		return reflect.ArrayOf(t.Len(), plainType(t.Elem()))
	case reflect.Struct:
		if t.Implements(reflect.TypeFor[schema.Secret]()) {
			return reflect.TypeFor[string]()
		}
		return reflect.StructOf(appendPlainFields(nil, t))
	}
	for _, basic := range []any{"", false, 0, int64(0), 0.0} {
		if reflect.TypeOf(basic).Kind() == t.Kind() {
			return reflect.TypeOf(basic)
		}
	}
	return t
}

func appendPlainFields(fields []reflect.StructField, t reflect.Type) []reflect.StructField {
	isUnion := false
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		tag := reflect.StructTag(fmt.Sprintf("json:%q", name))
		switch {
		case f.Type == reflect.TypeFor[schema.Union]():
			isUnion = true
		case isUnion:
			fields = appendPlainFields(fields, f.Type.Elem())
		case f.Anonymous && name == "":
			fields = appendPlainFields(fields, f.Type)
		case !slices.ContainsFunc(fields, func(other reflect.StructField) bool { return other.Tag == tag }):
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: plainType(f.Type), Tag: tag})
		}
	}
	return fields
}
