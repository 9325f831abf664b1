package catalog

import (
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// Paging asks for one page of a list.
type Paging struct {
	Limit  int    `json:"limit,omitzero" minimum:"1" maximum:"200" default:"50" description:"The most items to return."`
	Cursor Cursor `json:"cursor,omitzero" description:"The next_cursor of the previous page, with the other arguments unchanged. Leave out for the first page."`
}

// FindByTagInput is the input of [ToolFindByTag].
type FindByTagInput struct {
	Tags   SearchTags `json:"tags" description:"Tags to look for. They match exactly, letter case included."`
	Match  Match      `json:"match,omitzero" default:"all" description:"Whether an asset needs all of the tags, or any one."`
	Status Status     `json:"status,omitzero" description:"Only assets with this status."`
	State  Code       `json:"state,omitzero" description:"Only assets at this workflow step, such as draft, pending_review, published or archived."`
	Paging
}

// Rules implements [schema.Ruler].
func (in *FindByTagInput) Rules(*schema.Faults) { in.Tags = distinct(in.Tags) }

// FindSimilarInput is the input of [ToolFindSimilar]. It has an AssetID or a
// Description, not both.
type FindSimilarInput struct {
	AssetID     UUID  `json:"asset_id,omitzero" description:"Find assets that look like this one, which must not have an origin. Give this or description, not both."`
	Description Query `json:"description,omitzero" maxLength:"1000" description:"Find assets that look like this, such as 'mossy stone wall'. Give this or asset_id, not both."`
	Limit       int   `json:"limit,omitzero" minimum:"1" maximum:"50" default:"12" description:"The most results to return."`
}

// Conditions implements [schema.Conditional].
func (FindSimilarInput) Conditions() []schema.Condition {
	description := schema.Has("/description")
	return []schema.Condition{schema.If(schema.Has("/asset_id")).Then(schema.Not(description)).Else(description)}
}

// GetAssetInput is the input of [ToolGetAsset].
type GetAssetInput struct {
	ID       Locator  `json:"id" description:"The asset's UUID, or its address in the form https://HOST/assets/UUID."`
	ActorURI ActorURI `json:"actor_uri,omitzero" description:"The asset's owner, as https://HOST/users/NAME. For an asset on another server, pass its origin.actor_uri. Allowed only when id is a UUID."`
}

// Conditions implements [schema.Conditional].
func (GetAssetInput) Conditions() []schema.Condition {
	isAddress := schema.Matches("/id", schema.Pattern{Expr: "^https:"})
	return []schema.Condition{schema.If(isAddress).Then(schema.Not(schema.Has("/actor_uri")))}
}

// GetCollectionInput is the input of [ToolGetCollection]. Paging is over its assets.
type GetCollectionInput struct {
	ID UUID `json:"id" description:"The collection's UUID, from a collection search."`
	Paging
}

// SearchCollectionsInput is the input of [ToolSearchCollections].
type SearchCollectionsInput struct {
	Name        Query       `json:"name,omitzero" maxLength:"200" description:"Only collections whose name contains this text, in any letter case."`
	Sensitivity Sensitivity `json:"sensitivity,omitzero" description:"Only collections marked with this sensitivity."`
	TeamID      UUID        `json:"team_id,omitzero" description:"Only collections of the team with this UUID."`
	Paging
}

// FindPostsInput is the input of [ToolFindPosts].
type FindPostsInput struct {
	Tags          SearchTags `json:"tags,omitzero" description:"Tags to look for. They match exactly, letter case included."`
	Match         Match      `json:"match,omitzero" default:"all" description:"Whether a post needs all of the tags, or any one."`
	State         Code       `json:"state,omitzero" description:"Only posts at this workflow step, such as wip or published."`
	AuthorUserRef Ref        `json:"author_user_ref,omitzero" description:"Only posts by the user with this number."`
	Paging
}

// Rules implements [schema.Ruler].
func (in *FindPostsInput) Rules(*schema.Faults) { in.Tags = distinct(in.Tags) }

// SummariseInput is the input of [ToolSummarise].
type SummariseInput struct {
	AssetIDs []UUID `json:"asset_ids" minItems:"1" maxItems:"50" description:"The UUIDs of the assets to summarise."`
	Focus    Query  `json:"focus,omitzero" maxLength:"1000" description:"What the summary should dwell on, such as 'colour palette'."` // what the summary should dwell on
}

// Rules implements [schema.Ruler].
func (in *SummariseInput) Rules(*schema.Faults) { in.AssetIDs = distinct(in.AssetIDs) }

// ProposeInput is the input of [ToolPropose].
type ProposeInput struct {
	Brief             Query  `json:"brief" maxLength:"4000" description:"What the collection is for and what belongs in it."` // what the collection is for
	CandidateAssetIDs []UUID `json:"candidate_asset_ids" minItems:"1" maxItems:"200" description:"The UUIDs of the assets to choose from. Find them with a search first."`
	MaxAssets         int    `json:"max_assets,omitzero" minimum:"1" maximum:"200" default:"20" description:"The most assets to choose."`
}

// Rules implements [schema.Ruler].
func (in *ProposeInput) Rules(*schema.Faults) { in.CandidateAssetIDs = distinct(in.CandidateAssetIDs) }

// QueryAuditInput is the input of [ToolQueryAudit].
type QueryAuditInput struct {
	EventType      string `json:"event_type,omitzero" minLength:"1" maxLength:"128" description:"Only events of exactly this type. A call to a catalogue tool is mcp.tool.invoked."`
	ActorUserRef   Ref    `json:"actor_user_ref,omitzero" description:"Only what the user with this number did."`
	SubjectUserRef Ref    `json:"subject_user_ref,omitzero" description:"Only what was done to the user with this number."`
	TokenID        UUID   `json:"token_id,omitzero" description:"Only events with this metadata.token_id. It is a UUID, never the token itself."`
	Tool           Code   `json:"tool,omitzero" description:"Only events with this metadata.tool, such as asset.get."`
	Since          Time   `json:"since,omitzero" description:"Only events at or after this RFC 3339 time, such as 2026-03-04T00:00:00Z."`
	Until          Time   `json:"until,omitzero" description:"Only events at or before this RFC 3339 time, which must not be before since."`
	Limit          int    `json:"limit,omitzero" minimum:"1" maximum:"500" default:"100" description:"The most events to return."`
	Cursor         Cursor `json:"cursor,omitzero" description:"The next_cursor of the previous page, with the other arguments unchanged."`
}

// Rules implements [schema.Ruler].
func (in *QueryAuditInput) Rules(f *schema.Faults) {
	if in.Since != "" && in.Until != "" {
		f.Check(!in.Until.Time().Before(in.Since.Time()), "/until", schema.CodeOrder, "must not be before since")
	}
	// Events hold the dotted name, which a portable listing never shows.
	for _, t := range builtin() {
		if toolname.Alias(t.name) == string(in.Tool) {
			in.Tool = Code(t.name)
		}
	}
}
