package model

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/review"
)

// Whose a model resource is.
const (
	RequesterOwned  mcp.Ownership = "requester-owned"  // only the resolution's owner may read it
	PromotedCatalog mcp.Ownership = "promoted-catalog" // it exists only for a promoted version
)

const jsonType = "application/json"

// ResourceTemplates returns the five templates in the order that they are listed.
func ResourceTemplates() []mcp.ResourceTemplate {
	templates := []mcp.ResourceTemplate{{
		Name: "model_resolution", Title: "Model resolution",
		Description: "The present state of one of the user's own resolutions.",
		URITemplate: string(contracts.ResolutionTemplate), MIMEType: jsonType, Ownership: RequesterOwned,
	}, {
		Name: "model_candidate_manifest", Title: "Candidate manifest",
		Description: "How a candidate of one of the user's own resolutions was processed.",
		URITemplate: string(contracts.CandidateManifestTemplate), MIMEType: jsonType, Ownership: RequesterOwned,
	}, {
		Name: "model_confirmation_original", Title: "Candidate view",
		Description: "A full-size picture of a candidate of one of the user's own resolutions. viewKind is front, left, top or isometric.",
		URITemplate: string(contracts.CandidateOriginalTemplate), MIMEType: review.MIMEType, Ownership: RequesterOwned,
	}, {
		Name: "model_catalog_confirmation_original", Title: "Catalogue model view",
		Description: "A full-size picture of one exact version of a catalogue model. viewKind is front, left, top or isometric.",
		URITemplate: string(contracts.CatalogOriginalTemplate), MIMEType: review.MIMEType, Ownership: PromotedCatalog,
	}, {
		Name: "model_catalog_manifest", Title: "Catalogue model manifest",
		Description: "What a runtime needs to load one exact version of a catalogue model. Aliases such as latest are refused.",
		URITemplate: string(contracts.CatalogManifestTemplate), MIMEType: jsonType, Ownership: PromotedCatalog,
	}}
	for i := range templates {
		t, needs := &templates[i], readRequirements()
		t.RequiredScopes, t.RequiredCapability, t.Authenticated = needs.Scopes, needs.Capability, true
		if t.MIMEType == review.MIMEType {
			t.Width, t.Height = review.OriginalSize, review.OriginalSize
		}
	}
	return templates
}

// readRequirements are those of [ToolGet].
func readRequirements() mcp.Requirements { return requires(contracts.CapabilityRequest) }
