package contracts

// The feature flags of the pipeline. A host evaluates them.
const (
	FlagUnifiedAssets = "asset.pipeline.unified-ai-assets.enabled"      // gates every call
	FlagPVOX          = "asset.pipeline.pvox-models.enabled"            // attachments and PVOX candidates
	FlagHarvest       = "asset.pipeline.external-model-harvest.enabled" // fetching from providers
	FlagGeneration    = "asset.pipeline.ai-model-generation.enabled"    // generating models
)

// The capabilities of the pipeline. Each is also the name of an OAuth scope.
const (
	CapabilityRequest        = "asset.catalog.request"
	CapabilityConfirm        = "asset.catalog.confirm"
	CapabilityReview         = "asset.catalog.review"
	CapabilityManageSources  = "asset.source.manage"
	CapabilityManagePipeline = "asset.pipeline.mcp.manage"
)

// ScopeAccess is the OAuth scope that every model tool needs beside its own.
const ScopeAccess = "mcp:access"
