package pvox

import (
	"cmp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// This file holds the small checks that many records share.

func checkAtMost[N cmp.Ordered](f *schema.Faults, path string, n, limit N, name string) {
	if n > limit {
		f.Add(path, schema.CodeMaximum, "must be at most "+name)
	}
}

func checkAtLeast[N cmp.Ordered](f *schema.Faults, path string, n, limit N, name string) {
	if n < limit {
		f.Add(path, schema.CodeMinimum, "must be at least "+name)
	}
}

// checkNotBefore checks that the time at path is not before another.
func checkNotBefore(f *schema.Faults, path string, t, earlier contracts.Timestamp, name string) {
	if t < earlier {
		f.Add(path, schema.CodeOrder, "must not be before "+name)
	}
}

// checkPosition checks an index that restates an item's place in its list.
func checkPosition(f *schema.Faults, path string, stated, position int) {
	f.Equal(stated == position, path, "its position in the list, from 0")
}

// onlyWhen says that the values at paths are present just when c holds.
func onlyWhen(c schema.Condition, paths ...string) schema.Condition {
	var present, absent []schema.Condition
	for _, path := range paths {
		present, absent = append(present, schema.Has(path)), append(absent, schema.Not(schema.Has(path)))
	}
	return schema.If(c).Then(present...).Else(absent...)
}
