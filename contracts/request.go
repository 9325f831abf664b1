package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// A RequestSpec says what model is wanted. Only Query and Revision have no
// default. The order of its fields is hashed into idempotency fingerprints.
type RequestSpec struct {
	ContractVersion ContractVersion `json:"contractVersion,omitzero" description:"Leave out."`
	PolicyProfileID string          `json:"policyProfileId,omitzero" const:"static-world-v1" description:"Leave out."`
	Query           Phrase          `json:"query" maxLength:"512" description:"The object wanted, in plain words, such as 'tall walnut bookcase'. No links."`
	Revision        Revision        `json:"revision" description:"0 for a new request. The server counts it up on each retry."`
	Locale          Locale          `json:"locale,omitzero" description:"BCP 47 language of the query, such as en-GB."`
	RankerID        LaxID           `json:"rankerId,omitzero" description:"Use exactly this ranker, from list_model_search_rankers; no other is substituted. Leave out for the default."`
	HardConstraints HardConstraints `json:"hardConstraints" default:"{}" description:"Limits that a model must meet. Set only those that the user stated."`
	SoftPreferences SoftPreferences `json:"softPreferences" default:"{}" description:"Wishes that affect ranking but exclude nothing. No links."`
	Exclusions      Phrases         `json:"exclusions,omitzero" default:"[]" description:"What the model must not have or be, such as 'glass doors'."`
}

// A Revision counts how often a request has been refined, from 0 to [MaxRevision].
type Revision int

// MaxRevision is the last revision; a request that has reached it cannot be retried.
const MaxRevision Revision = 3

// Constraint implements [schema.Constrained].
func (Revision) Constraint() schema.Constraint { return schema.Range(0, float64(MaxRevision)) }

// HardConstraints are the limits that a model must meet. The defaults are the
// ceilings of the policy static-world-v1. Bounds and dimensions mean "equal
// to", not "fits within".
type HardConstraints struct {
	MaxTriangles           int             `json:"maxTriangles,omitzero" minimum:"1" maximum:"1000000" default:"1000000" description:"Most triangles."`
	MaxBytes               int             `json:"maxBytes,omitzero" minimum:"1" maximum:"104857600" default:"104857600" description:"Most bytes, textures included."`
	MaxTextureBytes        int             `json:"maxTextureBytes,omitzero" minimum:"1" maximum:"67108864" description:"Most bytes of textures; not above maxBytes. By default, the most allowed."`
	MaxTextureDimensionPx  int             `json:"maxTextureDimensionPx,omitzero" minimum:"1" maximum:"4096" default:"4096" description:"Longest texture edge."`
	MaxPartitionCellMetres Metres          `json:"maxPartitionCellMetres,omitzero" maximum:"32" default:"32" description:"Largest cell of a partitioned model."`
	LOD                    Policy          `json:"lod,omitzero" default:"optional" description:"Whether it has several levels of detail."`
	Collision              Policy          `json:"collision,omitzero" default:"optional" description:"Whether it has collision geometry."`
	Partition              PartitionPolicy `json:"partition,omitzero" default:"allowed" description:"Whether it is split into cells."`
	Bounds                 *Bounds         `json:"boundsMetres,omitzero" description:"Its exact bounding box, not an upper limit."`
	Dimensions             *Dimensions     `json:"dimensionsMetres,omitzero" description:"Its exact size, not an upper limit. Must agree with boundsMetres."`
}

// Rules implements [schema.Ruler].
func (c *HardConstraints) Rules(f *schema.Faults) {
	const textureCeiling = 64 << 20
	if c.MaxTextureBytes == 0 {
		c.MaxTextureBytes = min(textureCeiling, c.MaxBytes)
	}
	f.Check(c.MaxTextureBytes <= c.MaxBytes, "/maxTextureBytes", schema.CodeMaximum, "must be at most maxBytes")
	if c.Bounds != nil && c.Dimensions != nil {
		checkDimensions(*c.Dimensions, *c.Bounds, f)
	}
}

// A Policy says whether a model must have a feature.
type Policy string

// The policies for levels of detail and collision.
const (
	PolicyRequired  Policy = "required"
	PolicyOptional  Policy = "optional"
	PolicyForbidden Policy = "forbidden"
)

// Constraint implements [schema.Constrained].
func (Policy) Constraint() schema.Constraint {
	return schema.Enum(PolicyRequired, PolicyOptional, PolicyForbidden)
}

// Admits reports whether p admits a model that has the feature, or lacks it.
func (p Policy) Admits(has bool) bool {
	return p == PolicyOptional || p == PolicyRequired && has || p == PolicyForbidden && !has
}

// A PartitionPolicy says whether a model may be split into cells.
type PartitionPolicy string

// The policies for partitions.
const (
	PartitionSingle   PartitionPolicy = "single"
	PartitionAllowed  PartitionPolicy = "allowed"
	PartitionRequired PartitionPolicy = "required"
)

// Constraint implements [schema.Constrained].
func (PartitionPolicy) Constraint() schema.Constraint {
	return schema.Enum(PartitionSingle, PartitionAllowed, PartitionRequired)
}

// Admits reports whether p admits a model with that many partitions.
func (p PartitionPolicy) Admits(count int) bool {
	return p == PartitionAllowed || p == PartitionRequired && count > 1 || p == PartitionSingle && count == 1
}

// SoftPreferences affect ranking and exclude nothing. An empty list and a nil
// one are different requests.
type SoftPreferences struct {
	Category  Phrase  `json:"category,omitzero" maxLength:"80" description:"Such as 'seating'."`
	Style     Phrase  `json:"style,omitzero" maxLength:"80" description:"Such as 'art deco'."`
	Era       Phrase  `json:"era,omitzero" maxLength:"80" description:"Such as '1960s'."`
	Condition Phrase  `json:"condition,omitzero" maxLength:"80" description:"Such as 'weathered'."`
	Materials Phrases `json:"materials,omitzero" description:"Such as 'oak'."`
	Colors    Phrases `json:"colors,omitzero" description:"Such as 'dark green'."`
	Tags      Phrases `json:"tags,omitzero" description:"Other keywords."`
}
