package model

import (
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// ResolveInput is the input of [ToolResolve].
//
// Its portable schema has room for only the first sentence of each description.
type ResolveInput struct {
	Request           contracts.RequestSpec        `json:"request" description:"The model wanted."`
	IdempotencyKey    IdempotencyKey               `json:"idempotencyKey"`
	SourceFile        *contracts.SourceFile        `json:"sourceFile,omitzero" description:"A model file that the user attached. Needs rightsAttestation."`
	RightsAttestation *contracts.RightsAttestation `json:"rightsAttestation,omitzero" description:"The user's own statement about sourceFile: ask for it, never assume it."`
}

// Conditions implements [schema.Conditional].
func (ResolveInput) Conditions() []schema.Condition {
	hasFile, hasRights := schema.Has("/sourceFile"), schema.Has("/rightsAttestation")
	return []schema.Condition{schema.If(hasFile).Then(hasRights), schema.If(hasRights).Then(hasFile)}
}

// CodeAttachment is the fault of a sourceFile that is not an object. ChatGPT
// sometimes sends a bare name, which the model cannot mend by itself.
const CodeAttachment schema.Code = "attachment"

// ParseResolveInput is [mcp.ParseArguments], with [CodeAttachment].
func ParseResolveInput(args []byte) (ResolveInput, error) {
	in, err := mcp.ParseArguments[ResolveInput](args)
	if refusal, ok := errors.AsType[*schema.Error](err); ok {
		for i, f := range refusal.Faults {
			if f.Path == "/sourceFile" && f.Code == schema.CodeType {
				refusal.Faults[i].Code = CodeAttachment
				refusal.Faults[i].Rule = "must be an object with download_url and file_id; ask the user to attach the file again, or leave the key out"
			}
		}
	}
	return in, err
}

// Bind checks that a normalized output answers in: it has the request's
// revision, and its candidate meets the hard constraints and was assessed by the
// ranker asked for. It cannot tell whose resolution that is: read the [Record].
func (in ResolveInput) Bind(out ResolutionOutput) error {
	var f schema.Faults
	f.Equal(out.Resolution.RequestRevision == in.Request.Revision, "/resolution/requestRevision", "the revision of the request")
	out.Resolution.checkRequest(in.Request, &f)
	return f.Err()
}

func (in ResolveInput) scrub(text string) string {
	if in.SourceFile == nil {
		return text
	}
	return in.SourceFile.DownloadURL.Scrub(text)
}

// GetInput is the input of [ToolGet].
type GetInput struct {
	ResolutionID contracts.Segment `json:"resolutionId" description:"From resolve_model_request or retry_model_resolution."`
}
