package catalog

// Truncation is part of every output.
type Truncation struct {
	Truncated bool `json:"truncated,omitzero" enum:"true" description:"Present if some text, list or metadata was too long and has been cut."`
}

func (t *Truncation) markTruncated() { t.Truncated = true }

// Continuation is part of every output that is a page.
type Continuation struct {
	NextCursor Cursor `json:"next_cursor,omitzero" description:"Pass it as cursor to get the next page. Absent on the last page."`
	Truncation
}

// FindByTagOutput is the output of [ToolFindByTag].
type FindByTagOutput struct {
	Items []Card `json:"items" maxItems:"200" description:"Matching assets, newest first."`
	Continuation
}

// FindSimilarOutput is the output of [ToolFindSimilar].
type FindSimilarOutput struct {
	Results            []Neighbour `json:"results" maxItems:"50" description:"Similar assets, nearest first."`
	AnchorHasEmbedding bool        `json:"anchor_has_embedding" description:"False if the given asset is not indexed yet, so that nothing could be compared."` // false if the input's asset is not indexed yet
	Truncation
}

// A Neighbour is one result of a similarity search.
type Neighbour struct {
	Asset    Card    `json:"asset"`
	Distance float64 `json:"distance" minimum:"0" maximum:"2" description:"Cosine distance: 0 is alike, 2 is opposite."`
}

// GetAssetOutput is the output of [ToolGetAsset].
type GetAssetOutput struct {
	Asset AssetView `json:"asset" description:"The asset, or a stub with restricted true if the user may not read it."`
	Truncation
}

// GetCollectionOutput is the output of [ToolGetCollection].
type GetCollectionOutput struct {
	Collection    Collection     `json:"collection"`
	Fields        []Field        `json:"fields" maxItems:"200" description:"The collection's custom fields."`
	Assets        []Member       `json:"assets" maxItems:"200" description:"One page of members, in the curator's order."`
	Relationships []Relationship `json:"relationships" maxItems:"200" description:"Linked posts and collections, and the cover."`
	Continuation
}

// SearchCollectionsOutput is the output of [ToolSearchCollections].
type SearchCollectionsOutput struct {
	Items []Collection `json:"items" maxItems:"200" description:"Matching collections, newest first."`
	Continuation
}

// FindPostsOutput is the output of [ToolFindPosts].
type FindPostsOutput struct {
	Items []Post `json:"items" maxItems:"200" description:"Matching posts, newest first."`
	Continuation
}

// Routing says which provider answered, and which ones were allowed to.
type Routing struct {
	Provider Code  `json:"provider"`
	Privacy  Reach `json:"privacy" description:"local_only if the assets could go only to the studio's own models."`
}

// SummariseOutput is the output of [ToolSummarise].
type SummariseOutput struct {
	Summary  Text    `json:"summary" minLength:"1" maxLength:"8000"`
	AssetIDs []UUID  `json:"asset_ids" minItems:"1" maxItems:"50"`
	Routing  Routing `json:"routing"`
	Truncation
}

// A Proposal is a suggested collection. Nothing is saved.
type Proposal struct {
	Name      Text   `json:"name" minLength:"1" maxLength:"200"`
	Rationale Text   `json:"rationale" minLength:"1" maxLength:"4000"`
	Items     []Pick `json:"items" maxItems:"200" uniqueBy:"asset_id" description:"The candidates that were chosen."`
}

// A Pick is one asset of a [Proposal].
type Pick struct {
	AssetID UUID `json:"asset_id"`
	Reason  Text `json:"reason" maxLength:"500"`
}

// ProposeOutput is the output of [ToolPropose].
type ProposeOutput struct {
	Proposal
	Routing Routing `json:"routing"`
	Truncation
}

// QueryAuditOutput is the output of [ToolQueryAudit].
type QueryAuditOutput struct {
	Items []Event `json:"items" maxItems:"500" description:"Matching events, newest first."`
	Total Count   `json:"total" description:"How many events match, over all pages."`
	Continuation
}
