package shape

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These types are built by reflection, which a generic function cannot take.

func structOf(n int, t reflect.Type, tag reflect.StructTag) reflect.Type {
	fields := make([]reflect.StructField, n)
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: tag}
	}
	return reflect.StructOf(fields)
}

func TestAnyOfMembersAreNodes(t *testing.T) {
	for _, c := range []struct {
		most int
		typ  reflect.Type
		tag  reflect.StructTag
	}{
		{333, reflect.TypeFor[*string](), ""},
		{333, reflect.TypeFor[string](), `enum:"a,b"`},
		{249, reflect.TypeFor[*string](), `enum:"a,b"`}, // flattened: one list of three
		{999, reflect.TypeFor[string](), `enum:"a"`},
	} {
		assert.NoError(t, check(structOf(c.most, c.typ, c.tag)))
		assert.ErrorContains(t, check(structOf(c.most+1, c.typ, c.tag)), "more than 1000 nodes")
	}
}

func TestUnreadableTags(t *testing.T) {
	for _, tag := range []reflect.StructTag{`minimum:1`, `minimum`, `minimum:"1" minimum:"2"`, "minimum:\"1\"\n\tjson:\"a\""} {
		assert.ErrorContains(t, check(structOf(1, reflect.TypeFor[int](), tag)), "write each once", tag)
	}
}
