package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/mcp"
)

// The names of the tools.
const (
	ToolListRankers = "list_model_search_rankers"
	ToolSearch      = "search_model_catalog"
	ToolResolve     = "resolve_model_request"
	ToolGet         = "get_model_resolution"
	ToolConfirm     = "confirm_model_candidate"
	ToolRetry       = "retry_model_resolution"
	ToolCancel      = "cancel_model_resolution"
	ToolRebuild     = "rebuild_model_catalog_index"
)

// Definitions returns the eight tools in the order that they are listed.
func Definitions() []*mcp.Definition {
	return []*mcp.Definition{
		rankersContract().Definition(),
		searchContract().Definition(),
		resolveContract().Definition(),
		getContract().Definition(),
		confirmContract().Definition(),
		retryContract().Definition(),
		cancelContract().Definition(),
		rebuildContract().Definition(),
	}
}

func requires(capability string) mcp.Requirements {
	return mcp.Requirements{
		Flag:       contracts.FlagUnifiedAssets,
		Scopes:     []string{contracts.ScopeAccess, capability},
		Capability: capability,
	}
}

func sourcingFlags() []string {
	return []string{contracts.FlagPVOX, contracts.FlagHarvest, contracts.FlagGeneration}
}

// requestNarrowing lists the parts of a request without which it asks for more.
func requestNarrowing() []string {
	return []string{"/request/rankerId", "/request/hardConstraints", "/request/exclusions"}
}

const reviewAdvice = " A result with a review has four images (front, left, top, isometric): show them to the user." +
	" If you cannot, give the user each view's original.uri; delivery is no proof that anyone has seen them."

func rankersContract() mcp.Contract[RankersInput, RankersOutput] {
	return mcp.Contract[RankersInput, RankersOutput]{Descriptor: mcp.Descriptor{
		Name:  ToolListRankers,
		Title: "List model search rankers",
		Description: "Lists the rankers that can score 3D models against a request, what each looks at and whether it is ready." +
			" Call it only to choose a request.rankerId for " + ToolSearch + " or " + ToolResolve + "; without one they use the server's default.",
		Annotations: mcp.Annotations{ReadOnly: true, Idempotent: true},
		Requires:    requires(contracts.CapabilityRequest),
	}}
}

func searchContract() mcp.Contract[SearchInput, SearchOutput] {
	return mcp.Contract[SearchInput, SearchOutput]{
		Descriptor: mcp.Descriptor{
			Name:  ToolSearch,
			Title: "Search the model catalogue",
			Description: "Searches the catalogue of approved 3D models and returns at most 5 matches, each with its score, rights and size." +
				" It changes nothing and looks nowhere else. If nothing fits, or to obtain a model for use, call " + ToolResolve + "." +
				" If rankerSelection.status is unavailable, no search was made: ask the user before choosing another ranker." + reviewAdvice,
			Annotations: mcp.Annotations{ReadOnly: true, Idempotent: true},
			Requires:    requires(contracts.CapabilityRequest),
			Extensions:  reviewExtensions(contracts.CatalogOriginalTemplate),
		},
		Repair: repair.Options{Narrowing: append(requestNarrowing(), "/limit")},
	}
}

func resolveContract() mcp.Contract[ResolveInput, ResolutionOutput] {
	return mcp.Contract[ResolveInput, ResolutionOutput]{
		Descriptor: mcp.Descriptor{
			Name:  ToolResolve,
			Title: "Resolve a model request",
			Description: "Starts finding one 3D model for a request: in the catalogue, from a file that the user attached or, where enabled," +
				" from outside providers or by generation. It returns a resolution. While that is still working, poll " + ToolGet + "." +
				" At awaiting-confirmation, let the user choose between " + ToolConfirm + ", " + ToolRetry + " and " + ToolCancel + "." +
				" Nothing enters the catalogue unconfirmed. No text may hold a link, and boundsMetres and dimensionsMetres" +
				" mean exactly that size, not an upper limit." + reviewAdvice,
			Annotations:      mcp.Annotations{Idempotent: true, OpenWorld: true},
			Requires:         requires(contracts.CapabilityRequest),
			ConditionalFlags: sourcingFlags(),
			FileParams:       []string{"sourceFile"},
			Extensions:       reviewExtensions(contracts.CandidateOriginalTemplate),
		},
		// Nothing within a rights statement changes, but a null in its place states nothing.
		Repair: repair.Options{Untouched: []string{"/rightsAttestation/*"}, Narrowing: requestNarrowing()},
		Parse:  ParseResolveInput,
	}
}

func getContract() mcp.Contract[GetInput, ResolutionOutput] {
	return mcp.Contract[GetInput, ResolutionOutput]{Descriptor: mcp.Descriptor{
		Name:  ToolGet,
		Title: "Get a model resolution",
		Description: "Returns the present state of one of the user's own resolutions. Call it every few seconds until the state is" +
			" awaiting-confirmation, completed (use finalAssetRef), unresolved, failed or cancelled. It changes nothing." + reviewAdvice,
		Annotations: mcp.Annotations{ReadOnly: true, Idempotent: true},
		Requires:    requires(contracts.CapabilityRequest),
		Extensions:  reviewExtensions(contracts.CandidateOriginalTemplate),
	}}
}

func confirmContract() mcp.Contract[ConfirmInput, ResolutionOutput] {
	return mcp.Contract[ConfirmInput, ResolutionOutput]{
		Descriptor: mcp.Descriptor{
			Name:  ToolConfirm,
			Title: "Confirm a model candidate",
			Description: "Accepts the best candidate of a resolution that is awaiting-confirmation, and publishes it to the catalogue if it is new." +
				" Call it only after the user has seen the four views and said yes; it cannot be undone." +
				" Copy the ids, the token and the hashes from the latest result. If the state is then promoting, poll " + ToolGet + " until it is completed.",
			Annotations:      mcp.Annotations{Idempotent: true},
			Requires:         requires(contracts.CapabilityConfirm),
			ConditionalFlags: []string{contracts.FlagPVOX},
			Extensions:       reviewExtensions(contracts.CandidateOriginalTemplate),
		},
		Repair: repair.Options{Untouched: []string{"/semanticRiskAccepted"}},
	}
}

func retryContract() mcp.Contract[RetryInput, ResolutionOutput] {
	return mcp.Contract[RetryInput, ResolutionOutput]{
		Descriptor: mcp.Descriptor{
			Name:  ToolRetry,
			Title: "Retry a model resolution",
			Description: "Looks again with the user's refinements, when the candidate is not right or none was found. It starts the next revision;" +
				" revision 3 is the last. Go on with the resolutionId that it returns, as after " + ToolResolve + "." +
				" It is not for repeating a call that failed: for that, send the same call again." + reviewAdvice,
			Annotations:      mcp.Annotations{Idempotent: true, OpenWorld: true},
			Requires:         requires(contracts.CapabilityRequest),
			ConditionalFlags: sourcingFlags(),
			Extensions:       reviewExtensions(contracts.CandidateOriginalTemplate),
		},
		Repair: repair.Options{Narrowing: []string{"/excludedCandidateIds"}},
	}
}

func cancelContract() mcp.Contract[CancelInput, CancelOutput] {
	return mcp.Contract[CancelInput, CancelOutput]{Descriptor: mcp.Descriptor{
		Name:  ToolCancel,
		Title: "Cancel a model resolution",
		Description: "Stops one of the user's own resolutions for good; its candidate can then no longer be confirmed." +
			" Call it only when the user asks. A resolution that is promoting, completed or failed cannot be cancelled.",
		Annotations: mcp.Annotations{Destructive: true, Idempotent: true},
		Requires:    requires(contracts.CapabilityRequest),
	}}
}

func rebuildContract() mcp.Contract[RebuildInput, RebuildOutput] {
	return mcp.Contract[RebuildInput, RebuildOutput]{Descriptor: mcp.Descriptor{
		Name:  ToolRebuild,
		Title: "Rebuild the model catalogue index",
		Description: "For operators: starts rebuilding the search index of the model catalogue. It can be slow and costly, and changes no model." +
			" Call it only when asked to; it is no cure for a search that found nothing.",
		Annotations: mcp.Annotations{Idempotent: true},
		Requires:    requires(contracts.CapabilityManagePipeline),
	}}
}
