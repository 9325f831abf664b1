package catalog

import "github.com/assetmcp/assetmcp/contracts/schema"

// A Sensitivity says who may read an asset. Any other value counts as restricted.
type Sensitivity string

// The sensitivities.
const (
	SensitivityPublic     Sensitivity = "public"
	SensitivityTeam       Sensitivity = "team"
	SensitivityRestricted Sensitivity = "restricted"
	SensitivityEmbargo    Sensitivity = "embargo"
)

// Constraint implements [schema.Constrained].
func (Sensitivity) Constraint() schema.Constraint {
	return schema.Enum(SensitivityPublic, SensitivityTeam, SensitivityRestricted, SensitivityEmbargo)
}

// A Status says whether an asset is in use.
type Status string

// The statuses.
const (
	StatusDraft    Status = "draft"
	StatusActive   Status = "active"
	StatusArchived Status = "archived"
)

// Constraint implements [schema.Constrained].
func (Status) Constraint() schema.Constraint {
	return schema.Enum(StatusDraft, StatusActive, StatusArchived)
}

// A Visibility is the audience of a collection or a post. The host applies it.
type Visibility string

// The visibilities.
const (
	VisibilityPublic        Visibility = "public"
	VisibilityOrgOnly       Visibility = "org-only"
	VisibilityFollowers     Visibility = "followers"
	VisibilityExplicitShare Visibility = "explicit-share"
	VisibilityPrivate       Visibility = "private"
)

// Constraint implements [schema.Constrained].
func (Visibility) Constraint() schema.Constraint {
	return schema.Enum(VisibilityPublic, VisibilityOrgOnly, VisibilityFollowers, VisibilityExplicitShare, VisibilityPrivate)
}

// A FieldType decides which value key a [Field] has.
type FieldType string

// The types of field.
const (
	FieldText        FieldType = "text"
	FieldLongText    FieldType = "longtext"
	FieldRichText    FieldType = "rich_text"
	FieldSelect      FieldType = "select"
	FieldTree        FieldType = "tree"
	FieldNumber      FieldType = "number"
	FieldBoolean     FieldType = "boolean"
	FieldDate        FieldType = "date"
	FieldDateTime    FieldType = "datetime"
	FieldMultiSelect FieldType = "multi_select"
	FieldReference   FieldType = "reference"
)

// Constraint implements [schema.Constrained].
func (FieldType) Constraint() schema.Constraint {
	return schema.Enum(FieldText, FieldLongText, FieldRichText, FieldSelect, FieldTree, FieldNumber,
		FieldBoolean, FieldDate, FieldDateTime, FieldMultiSelect, FieldReference)
}

// Processing says whether an asset's file has been ingested.
type Processing string

// The stages of processing.
const (
	ProcessingPending Processing = "pending"
	ProcessingReady   Processing = "ready"
	ProcessingFailed  Processing = "failed"
)

// Constraint implements [schema.Constrained].
func (Processing) Constraint() schema.Constraint {
	return schema.Enum(ProcessingPending, ProcessingReady, ProcessingFailed)
}

// A TagSource says who put a tag on an asset.
type TagSource string

// The sources of a tag.
const (
	SourceManual TagSource = "manual"
	SourceAI     TagSource = "ai"
	SourceImport TagSource = "import"
)

// Constraint implements [schema.Constrained].
func (TagSource) Constraint() schema.Constraint {
	return schema.Enum(SourceManual, SourceAI, SourceImport)
}

// Membership says how a collection gets its members.
type Membership string

// The kinds of membership.
const (
	MembershipManual Membership = "manual"
	MembershipQuery  Membership = "query"
	MembershipHybrid Membership = "hybrid"
)

// Constraint implements [schema.Constrained].
func (Membership) Constraint() schema.Constraint {
	return schema.Enum(MembershipManual, MembershipQuery, MembershipHybrid)
}

// A Relation is what a [Relationship] points to.
type Relation string

// The relations.
const (
	RelationPost       Relation = "post"
	RelationCollection Relation = "collection"
	RelationCoverAsset Relation = "cover_asset"
)

// Constraint implements [schema.Constrained].
func (Relation) Constraint() schema.Constraint {
	return schema.Enum(RelationPost, RelationCollection, RelationCoverAsset)
}

// A Match says how the tags of a search combine.
type Match string

// The ways to match.
const (
	MatchAll Match = "all"
	MatchAny Match = "any"
)

// Constraint implements [schema.Constrained].
func (Match) Constraint() schema.Constraint {
	return schema.Enum(MatchAll, MatchAny)
}

// A Reach says which providers may see the assets of a call.
type Reach string

// The reaches.
const (
	ReachAny       Reach = "any"
	ReachLocalOnly Reach = "local_only"
)

// Constraint implements [schema.Constrained].
func (Reach) Constraint() schema.Constraint {
	return schema.Enum(ReachAny, ReachLocalOnly)
}
