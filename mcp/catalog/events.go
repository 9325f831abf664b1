package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

type object = map[string]json.RawMessage

// queryAudit shows the log without what this viewer could not learn elsewhere.
// The stored events are not changed.
func (c *call) queryAudit(ctx context.Context, in QueryAuditInput) (out QueryAuditOutput, err error) {
	page, total, err := c.backend.QueryAudit(ctx, c.viewer, in)
	if err := checkPage(page.Items, in.Limit, err); err != nil {
		return out, err
	}
	out.Items, out.Total, out.NextCursor = slices.Clone(page.Items), total, page.Next
	metadata := make([]object, len(out.Items))
	for i, e := range out.Items {
		if metadata[i], err = parseMetadata(e.Metadata); err != nil {
			return out, fmt.Errorf("catalog: the metadata of event %d: %w", i, err)
		}
	}
	for key, kind := range map[string]RecordKind{"asset_ids": KindAsset, "collection_ids": KindCollection} {
		if err := c.dropHiddenIDs(ctx, metadata, key, kind); err != nil {
			return out, err
		}
	}
	for i := range out.Items {
		if !c.viewer.Caller.Can(CapabilityReadPII) {
			out.Items[i].IP = ""
		}
		if out.Items[i].Metadata, err = schema.Marshal(metadata[i]); err != nil {
			return out, err
		}
	}
	return out, nil
}

// parseMetadata reads an event's metadata without the secrets of its changeset,
// which the host may have built by other means than [Changeset].
func parseMetadata(data json.RawMessage) (object, error) {
	if data == nil {
		return object{}, nil
	}
	metadata, err := schema.Parse[object](data)
	if err != nil || metadata["changeset"] == nil {
		return metadata, err
	}
	changes, _ := schema.Parse[object](metadata["changeset"]) // any other shape cannot be checked, so it goes
	maps.DeleteFunc(changes, func(name string, _ json.RawMessage) bool { return isSecretName(name) })
	if delete(metadata, "changeset"); len(changes) > 0 {
		metadata["changeset"], err = schema.Marshal(changes)
	}
	return metadata, err
}

// dropHiddenIDs filters the list of UUIDs that any of the objects has under key.
func (c *call) dropHiddenIDs(ctx context.Context, objects []object, key string, kind RecordKind) error {
	lists := map[int][]UUID{}
	var all []UUID
	for i, o := range objects {
		if o[key] != nil {
			lists[i], _ = schema.Parse[[]UUID](o[key]) // any other shape cannot be checked, so it is emptied
			all = append(all, lists[i]...)
		}
	}
	visible, err := c.visible(ctx, kind, all)
	if err != nil {
		return err
	}
	for i, ids := range lists {
		if objects[i][key], err = schema.Marshal(slices.DeleteFunc(ids, visible.hides)); err != nil {
			return err
		}
	}
	return nil
}
