package model

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/review"
)

// A PVOXContract points clients to the PVOX records behind a candidate.
// The tools' own outputs stay at version 1.
type PVOXContract struct {
	Representation             string       `json:"representation"`
	ContractVersion            string       `json:"contractVersion"`
	ResolutionStates           []pvox.State `json:"resolutionStates"`
	ResolutionSchemaID         string       `json:"resolutionSchemaId"`
	CandidateSchemaID          string       `json:"candidateSchemaId"`
	ProcessingManifestSchemaID string       `json:"processingManifestSchemaId"`
	ContentType                string       `json:"contentType"`
	FileExtension              string       `json:"fileExtension"`
	RequiredFeatureFlag        string       `json:"requiredFeatureFlag"`
}

// PVOXResultContract returns the pvoxResultContract of the tools that give reviews.
func PVOXResultContract() PVOXContract {
	return PVOXContract{
		Representation:             pvox.Representation,
		ContractVersion:            string(pvox.V2),
		ResolutionStates:           pvox.States(),
		ResolutionSchemaID:         pvox.ResolutionSchemaID,
		CandidateSchemaID:          pvox.CandidateSchemaID,
		ProcessingManifestSchemaID: pvox.ProcessingManifestSchemaID,
		ContentType:                pvox.ContentType,
		FileExtension:              pvox.FileExtension,
		RequiredFeatureFlag:        contracts.FlagPVOX,
	}
}

type reviewContract struct {
	InlineImageCount  int                      `json:"inlineImageCount"`
	MaxInlineSubjects int                      `json:"maximumInlineReviewSubjects"`
	ViewOrder         [4]contracts.ViewKind    `json:"viewOrder"`
	PreviewSize       int                      `json:"previewSizePx"`
	OriginalSize      int                      `json:"originalSizePx"`
	MIMEType          string                   `json:"mimeType"`
	OriginalTemplate  contracts.URITemplate    `json:"originalResourceTemplate"`
	OriginalTemplates [2]contracts.URITemplate `json:"originalResourceTemplates"`
}

// reviewExtensions returns the descriptor keys of a tool that gives reviews,
// whose originals are read under the given template.
func reviewExtensions(originals contracts.URITemplate) []mcp.Extension {
	// Strings and integers cannot fail to encode.
	reviewJSON, _ := json.Marshal(reviewContract{
		InlineImageCount:  len(review.Images{}),
		MaxInlineSubjects: 1,
		ViewOrder:         contracts.ViewKinds(),
		PreviewSize:       review.PreviewSize,
		OriginalSize:      review.OriginalSize,
		MIMEType:          review.MIMEType,
		OriginalTemplate:  originals,
		OriginalTemplates: [...]contracts.URITemplate{contracts.CandidateOriginalTemplate, contracts.CatalogOriginalTemplate},
	})
	pvoxJSON, _ := json.Marshal(PVOXResultContract())
	return []mcp.Extension{{Key: "reviewResult", Value: reviewJSON}, {Key: "pvoxResultContract", Value: pvoxJSON}}
}
