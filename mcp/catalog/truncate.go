package catalog

import (
	"encoding/json"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// NormalizeOutput returns a checked copy of one of this package's outputs. It
// first cuts over-long [Text] and lists, replaces metadata above [MaxMetadata]
// with {}, and sets Truncated if it did any of that. Any other breach is a
// [*schema.Error]. Holding a page to the input's limit is up to the caller.
func NormalizeOutput[Out any](out Out) (Out, error) { return schema.Normalize(truncate(out)) }

// truncate leaves any type without a [Truncation] as it is.
func truncate[Out any](out Out) Out {
	t, ok := any(&out).(interface{ markTruncated() })
	if !ok {
		return out
	}
	out, cut := schema.Truncate[Text](out)
	if m, ok := t.(interface{ dropOversizeMetadata() bool }); ok && m.dropOversizeMetadata() || cut {
		t.markTruncated()
	}
	return out
}

// These two write through no pointer or slice, since those may be the backend's own.

func (out *GetAssetOutput) dropOversizeMetadata() bool {
	if out.Asset.Asset == nil || !oversize(out.Asset.Asset.Metadata) {
		return false
	}
	out.Asset.Asset = new(*out.Asset.Asset)
	out.Asset.Asset.Metadata = json.RawMessage("{}")
	return true
}

func (out *QueryAuditOutput) dropOversizeMetadata() (dropped bool) {
	out.Items = slices.Clone(out.Items)
	for i, e := range out.Items {
		if oversize(e.Metadata) {
			out.Items[i].Metadata, dropped = json.RawMessage("{}"), true
		}
	}
	return dropped
}
