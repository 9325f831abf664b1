package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/uuid"
)

// An AuditSink stores audit events.
//
// AuditSink never gains a method. New abilities come as optional interfaces.
type AuditSink interface {
	// Record stores one event durably; if it fails, the call's result is withheld.
	// Its context has the request's values, from which it may add IP and
	// UserAgent. It outlives a client that hangs up, and ends after ten seconds.
	Record(ctx context.Context, e Event) error
}

// Each has its own time, so that a backend that hangs costs no event.
const (
	actorTimeout = 2 * time.Second
	auditTimeout = 10 * time.Second
)

// EventToolInvoked is the type of the event that each call leaves.
const EventToolInvoked = "mcp.tool.invoked"

// An Invocation is what the audit log keeps of one call. It has no place for
// arguments or any other free text.
type Invocation struct {
	Actor   Ref    // zero if nobody is signed in
	TokenID string // the caller's, if any
	Tool    ToolName
	Refusal mcp.Code // empty for a success

	// The ids that a valid input named, and those of the records returned.
	AssetIDs, CollectionIDs []UUID

	Provider Code // the last one that was sent assets
}

// invocationMetadata is stored by hosts: keys may be added, never changed.
type invocationMetadata struct {
	TokenID       UUID   `json:"token_id,omitzero"`
	Tool          string `json:"tool"`
	Outcome       string `json:"outcome"`
	AssetIDs      []UUID `json:"asset_ids"`
	CollectionIDs []UUID `json:"collection_ids"`
	Provider      Code   `json:"provider,omitzero"`
}

// Event returns the checked event for the call. An error is a [*schema.Error].
//
// An unknown tool's name is the client's own text, so it is cut to 64
// characters, with "?" for any that no name may have.
func (inv Invocation) Event(id UUID, at time.Time) (Event, error) {
	metadata, err := schema.Normalize(invocationMetadata{
		TokenID: TokenID(inv.TokenID).UUID(), Tool: inv.Tool.printable(), Outcome: string(cmp.Or(inv.Refusal, "ok")),
		AssetIDs: sortedIDs(inv.AssetIDs), CollectionIDs: sortedIDs(inv.CollectionIDs), Provider: inv.Provider,
	})
	if err != nil {
		return Event{}, err
	}
	data, err := schema.Marshal(metadata)
	if err != nil {
		return Event{}, err
	}
	return schema.Normalize(Event{ID: id, Type: EventToolInvoked, OccurredAt: TimeOf(at), ActorUserRef: inv.Actor, Metadata: json.RawMessage(data)})
}

func sortedIDs(ids []UUID) []UUID {
	sorted := make([]UUID, len(ids))
	for i, id := range ids {
		sorted[i] = id.lower()
	}
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// UUID returns the token_id under which the audit log knows the token. An id
// that is a UUID stands for itself. Any other is hashed into one, so that it can
// be queried and so that a secret passed by mistake is not stored.
func (t TokenID) UUID() UUID {
	if id, err := schema.Normalize(UUID(t)); err == nil || t == "" {
		return id
	}
	sum := sha256.Sum256([]byte("assetmcp:catalog:token:v1\x00" + t))
	return uuid.Format[UUID]([16]byte(sum[:]), 8)
}

// A toucher is an input that names ids, or an output that holds records.
type toucher interface{ touch(*Invocation) }

func (inv *Invocation) addAssets(ids ...UUID) { inv.AssetIDs = append(inv.AssetIDs, ids...) }

func (in SummariseInput) touch(inv *Invocation) { inv.addAssets(in.AssetIDs...) }

func (in ProposeInput) touch(inv *Invocation) { inv.addAssets(in.CandidateAssetIDs...) }

func (in FindSimilarInput) touch(inv *Invocation) {
	if in.AssetID != "" {
		inv.addAssets(in.AssetID)
	}
}

func (in GetAssetInput) touch(inv *Invocation) {
	_, id := splitURI(string(in.ID))
	inv.addAssets(UUID(id))
}

func (in GetCollectionInput) touch(inv *Invocation) {
	inv.CollectionIDs = append(inv.CollectionIDs, in.ID)
}

func (out FindByTagOutput) touch(inv *Invocation) {
	for _, card := range out.Items {
		inv.addAssets(card.ID)
	}
}

func (out FindSimilarOutput) touch(inv *Invocation) {
	for _, n := range out.Results {
		inv.addAssets(n.Asset.ID)
	}
}

func (out GetCollectionOutput) touch(inv *Invocation) {
	for _, m := range out.Assets {
		if m.Card != nil {
			inv.addAssets(m.Card.ID)
		} else {
			inv.addAssets(m.Withheld.ID)
		}
	}
}

func (out SearchCollectionsOutput) touch(inv *Invocation) {
	for _, c := range out.Items {
		inv.CollectionIDs = append(inv.CollectionIDs, c.ID)
	}
}
