package catalog

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// NormalizeOutput returns a checked copy of one of this package's outputs. It
// first cuts over-long [Text] and lists, replaces metadata above [MaxMetadata]
// with {}, and sets Truncated if it did any of that. Any other breach is a
// [*schema.Error]. Holding a page to the input's limit is up to the caller.
func NormalizeOutput[Out any](out Out) (Out, error) { return schema.Normalize(truncate(out)) }

// truncate leaves any type without a [Truncation] as it is.
func truncate[Out any](out Out) Out {
	if t, ok := any(&out).(interface{ markTruncated() }); ok && cut(reflect.ValueOf(&out).Elem(), "") {
		t.markTruncated()
	}
	return out
}

// cut holds v to the limits in its tag, which are the ones that the schema
// shows, and reports whether it changed v. It writes through no pointer or
// slice, since those may be the backend's own.
func cut(v reflect.Value, tag reflect.StructTag) (changed bool) {
	switch {
	case v.Type() == reflect.TypeFor[Text]():
		return cutText(v, limitOf(tag, "maxLength"))
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		if changed = oversize(v.Bytes()); changed {
			v.SetBytes([]byte("{}"))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			changed = field.IsExported() && cut(value, field.Tag) || changed
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		v.Set(own)
		return cut(own.Elem(), tag)
	case v.Kind() == reflect.Slice && v.Len() > 0:
		n := min(v.Len(), limitOf(tag, "maxItems"))
		own := reflect.MakeSlice(v.Type(), n, n)
		changed = reflect.Copy(own, v) < v.Len()
		v.Set(own)
		for i := range n {
			changed = cut(own.Index(i), "") || changed
		}
	}
	return changed
}

func cutText(v reflect.Value, limit int) bool {
	if v.Len() <= limit {
		return false
	}
	for i := range v.String() {
		if limit--; limit < 0 {
			v.SetString(v.String()[:i])
			return true
		}
	}
	return false
}

func limitOf(tag reflect.StructTag, key string) int {
	limit, err := strconv.Atoi(tag.Get(key))
	if err != nil {
		return schema.MaxSize
	}
	return limit
}
