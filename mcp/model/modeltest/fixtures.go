package modeltest

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// Caller returns a user who has every scope and capability of the model and
// legacy tools.
func Caller(subject string) mcp.Caller {
	capabilities := []string{contracts.CapabilityRequest, contracts.CapabilityConfirm, contracts.CapabilityManagePipeline}
	return mcp.Caller{
		Subject: subject, Kind: mcp.CallerUser, TokenID: "token-of-" + subject,
		Scopes: append([]string{contracts.ScopeAccess}, capabilities...), Capabilities: capabilities,
	}
}

// Options returns options with every flag on and a new memory store.
func Options() model.Options {
	return model.Options{
		Flags:   mcp.FlagsOn(contracts.FlagUnifiedAssets, contracts.FlagPVOX, contracts.FlagHarvest, contracts.FlagGeneration),
		Replays: idempotency.NewMemoryStore(nil),
	}
}

// NewRegistry returns the model tools on a new [Backend], under [Options].
func NewRegistry(opts *mcp.Options) *mcp.Registry {
	return suite.Must(mcp.NewRegistry(opts, model.Tools(NewBackend(nil), Options())))
}

// JSON returns v as a call's arguments, with any secret in the clear.
func JSON[T any](v T) []byte { return suite.Must(schema.MarshalRevealed(v)) }

// Request returns a normalized request that the walnut bookcase of a [Backend]
// matches with high assurance.
func Request() contracts.RequestSpec {
	return suite.Must(schema.Normalize(contracts.RequestSpec{Query: "tall walnut bookcase"}))
}

// ResolveInput returns a normalized input with an attachment and its rights
// attestation. The download URL leads nowhere.
func ResolveInput() model.ResolveInput {
	return suite.Must(schema.Normalize(model.ResolveInput{
		Request:        contracts.RequestSpec{Query: "blue writing desk"},
		IdempotencyKey: "desk-1",
		SourceFile: &contracts.SourceFile{
			DownloadURL: contracts.NewDownloadURL("https://files.example.com/uploads/7c1f04?signature=c2lnbmVkLXNlY3JldA"),
			FileID:      "file-7c1f04", MIMEType: "model/gltf-binary", FileName: "desk.glb",
		},
		RightsAttestation: &contracts.RightsAttestation{
			Basis:                           contracts.BasisRequesterOwned,
			PublicDemoRedistributionAllowed: true, DerivativeWorksAllowed: true, CommercialUseAllowed: true,
		},
	}))
}

// SearchOutput returns a normalized output with five matches and a review, and
// the previews of that review.
func SearchOutput() (model.SearchOutput, review.Images) {
	ctx, b := context.Background(), NewBackend(nil)
	request := suite.Must(schema.Normalize(contracts.RequestSpec{Query: "wooden furniture"}))
	out := suite.Must(schema.Normalize(suite.Must(b.Search(ctx, model.Call{}, model.SearchInput{Request: request}))))
	return out, suite.Must(b.Previews(ctx, model.Call{}, out.Review.Subject))
}

// ResolutionOutput returns a normalized answer to [ResolveInput] that awaits
// confirmation, and the previews of its review.
func ResolutionOutput() (model.ResolutionOutput, review.Images) {
	ctx, b := context.Background(), NewBackend(nil)
	out := suite.Must(b.Resolve(ctx, model.Call{Requester: "requester"}, ResolveInput()))
	return out, suite.Must(b.Previews(ctx, model.Call{}, out.Review.Subject))
}

// ConfirmInput returns the input that confirms an output which awaits
// confirmation, accepting the risk if its assurance is low.
func ConfirmInput(out model.ResolutionOutput, key model.IdempotencyKey) model.ConfirmInput {
	best := out.Resolution.BestCandidate
	return model.ConfirmInput{
		ResolutionID: best.ResolutionID, CandidateID: best.CandidateID, ConfirmationToken: best.ConfirmationToken,
		ViewSHA256s:          out.Review.OriginalHashes(),
		SemanticRiskAccepted: best.Assessment.Assurance == contracts.AssuranceLow,
		IdempotencyKey:       key,
	}
}
