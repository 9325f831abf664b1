// Package rule holds the rules that the stored records of version 1 and of PVOX
// have in common.
package rule

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Of returns the constraint of a string type, to build on.
func Of[S schema.Constrained]() schema.String {
	var zero S
	return zero.Constraint().(schema.String)
}

// OnlyWhen says that the values at paths are present just when c holds.
func OnlyWhen(c schema.Condition, paths ...string) schema.Condition {
	var present, absent []schema.Condition
	for _, path := range paths {
		present, absent = append(present, schema.Has(path)), append(absent, schema.Not(schema.Has(path)))
	}
	return schema.If(c).Then(present...).Else(absent...)
}

// NotBefore checks that the time at path is not before another, which name
// describes. Both are normalized, so they sort as strings.
func NotBefore[T contracts.Timestamp | contracts.LaxTimestamp](f *schema.Faults, path string, t, earlier T, name string) {
	if t < earlier {
		f.Add(path, schema.CodeOrder, "must not be before "+name)
	}
}

// Position checks an index that restates an item's place in its list.
func Position(f *schema.Faults, path string, stated, position int) {
	f.Equal(stated == position, path, "its position in the list, from 0")
}

// SortByKind puts items into the order that their kinds have in order.
func SortByKind[T any, Kind comparable](items []T, order []Kind, kind func(T) Kind) {
	slices.SortFunc(items, func(a, b T) int { return slices.Index(order, kind(a)) - slices.Index(order, kind(b)) })
}

// FinalAsset checks that a resolution ends with the asset that its best candidate
// offered: the existing one if there is one, or else one of that kind and content.
func FinalAsset(f *schema.Faults, final, existing *contracts.AssetRef, kind contracts.AssetKind, content contracts.Hash) {
	if existing != nil {
		f.Equal(*final == *existing, "/finalAssetRef", "the best candidate's assetRef.asset")
		return
	}
	f.Equal(final.Kind == kind, "/finalAssetRef/kind", "the best candidate's")
	f.Equal(final.ContentHash == content, "/finalAssetRef/contentHash", "the best candidate's")
}
