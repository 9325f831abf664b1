package pvox

import (
	"cmp"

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
