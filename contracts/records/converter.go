package records

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Converter is the program that turned a source into GLB, and what it reported.
type Converter struct {
	ID                contracts.LaxID   `json:"id"`
	Version           contracts.Version `json:"version"`
	SourceFormat      contracts.LaxID   `json:"sourceFormat"` // such as "fbx"
	TargetFormat      contracts.LaxID   `json:"targetFormat" const:"glb"`
	SourceContentHash contracts.Hash    `json:"sourceContentHash"`
	OutputContentHash contracts.Hash    `json:"outputContentHash"`          // the manifest's ContentHash
	Diagnostics       []Finding         `json:"diagnostics" maxItems:"100"` // what it noticed
	Losses            []Finding         `json:"losses" maxItems:"100"`      // what it could not carry over
}

// A Finding is one thing that a converter reported.
type Finding struct {
	Severity Severity        `json:"severity"`
	Code     contracts.LaxID `json:"code"`
	Message  contracts.Text  `json:"message" maxLength:"1024"`
}

// A Severity says how much a [Finding] matters.
type Severity string

// The severities, least first.
const (
	SeverityInfo     Severity = "info"
	SeverityWarning  Severity = "warning"
	SeverityBlocking Severity = "blocking"
)

// Constraint implements [schema.Constrained].
func (Severity) Constraint() schema.Constraint {
	return schema.Enum(SeverityInfo, SeverityWarning, SeverityBlocking)
}

func (s Severity) isIn(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == s })
}
