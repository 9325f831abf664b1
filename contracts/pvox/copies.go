package pvox

import (
	"reflect"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A copier either checks the fields that repeat another value or, for [Seal],
// fills them in. A record thus lists its copies once for both.
type copier struct{ faults *schema.Faults }

// filling is the copier that writes.
var filling copier

// mirror ties a copy to its original. Sealing overwrites it.
func mirror[T comparable](c copier, path string, field *T, original T, name string) {
	if c == filling {
		*field = original
		return
	}
	c.faults.Equal(*field == original, path, name)
}

// mirrorRecord is like mirror for a record that holds lists or pointers.
// Both are normalized, so a nil list differs from an empty one.
func mirrorRecord[T any](c copier, path string, field, original *T, name string) {
	if c == filling {
		*field = *original
		return
	}
	c.faults.Equal(reflect.DeepEqual(field, original), path, name)
}

// claim is like mirror for a field in which someone says what they examined.
// Sealing fills it only if it is empty, so that a verdict on one thing is never
// moved to another.
func claim[S ~string](c copier, path string, field *S, original S, name string) {
	if c != filling || *field == "" {
		mirror(c, path, field, original, name)
	}
}

// in runs tie on the record at path.
func (c copier) in(path string, tie func()) {
	if c == filling {
		tie()
		return
	}
	c.faults.In(path, tie)
}

// inItem runs tie on item i of the list at path.
func (c copier) inItem(path string, i int, tie func()) {
	if c == filling {
		tie()
		return
	}
	c.faults.InItem(path, i, tie)
}
