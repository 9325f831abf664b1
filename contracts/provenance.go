package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// Provenance says where a model's source came from.
type Provenance struct {
	Kind ProvenanceKind `json:"kind"`
	// SourceID names the catalogue, provider or generator.
	SourceID LaxID `json:"sourceId"`
	// SourceAssetID is that source's own name for the model.
	SourceAssetID SourceAssetID `json:"sourceAssetId"`
	SourcePageURI PublicURL     `json:"sourcePageUri,omitzero"`
	// ContentHash is the SHA-256 of the source file, before any processing.
	ContentHash Hash `json:"contentHash"`
	// CapturedAt is when the file was fetched or made.
	CapturedAt LaxTimestamp `json:"capturedAt"`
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
