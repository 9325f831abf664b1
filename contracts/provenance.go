package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// Provenance says where a model's source came from.
type Provenance struct {
	Kind          ProvenanceKind `json:"kind"`
	SourceID      LaxID          `json:"sourceId"`
	SourceAssetID SourceAssetID  `json:"sourceAssetId"`
	SourcePageURI PublicURL      `json:"sourcePageUri,omitzero"`
	ContentHash   Hash           `json:"contentHash"`
	CapturedAt    LaxTimestamp   `json:"capturedAt"`
}

// Conditions implements [schema.Conditional].
func (Provenance) Conditions() []schema.Condition {
	hasPage := schema.Has("/sourcePageUri")
	return []schema.Condition{
		schema.If(schema.Is("/kind", ProvenanceProvider)).Then(hasPage),
		schema.If(schema.Is("/kind", ProvenanceGenerated)).Then(schema.Not(hasPage)),
	}
}

// A ProvenanceKind is the sort of place that a source came from.
type ProvenanceKind string

// The kinds of provenance.
const (
	ProvenanceCatalog   ProvenanceKind = "catalog"
	ProvenanceProvider  ProvenanceKind = "provider"
	ProvenanceGenerated ProvenanceKind = "generated"
)

// Constraint implements [schema.Constrained].
func (ProvenanceKind) Constraint() schema.Constraint {
	return schema.Enum(ProvenanceCatalog, ProvenanceProvider, ProvenanceGenerated)
}
