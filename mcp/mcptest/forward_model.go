package mcptest

import (
	"context"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/pvox/pvoxtest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/review"
)

// The rankers of a [Backend].
const (
	RankerDefault  = modeltest.RankerDefault
	RankerTextOnly = modeltest.RankerTextOnly
	RankerNotReady = modeltest.RankerNotReady
)

// A Backend is a [modeltest.Backend].
type Backend struct{ *modeltest.Backend }

// BackendOptions are [modeltest.BackendOptions].
type BackendOptions modeltest.BackendOptions

// NewBackend forwards to [modeltest.NewBackend].
func NewBackend(opts *BackendOptions) *Backend {
	return &Backend{modeltest.NewBackend((*modeltest.BackendOptions)(opts))}
}

// An UnpromotedVersion is a [modeltest.UnpromotedVersion].
type UnpromotedVersion modeltest.UnpromotedVersion

// A BackendScenario has some of the fields of a [modeltest.Scenario], which
// explains them. The checks that need its other fields are left out.
type BackendScenario struct {
	Request         contracts.RequestSpec
	Unpromoted      UnpromotedVersion
	Attachment      *model.ResolveInput
	Owner, Stranger mcp.Caller
	Flags           mcp.Flags
	Requester       func(mcp.Caller) string
	Timeout         time.Duration
}

// TestBackend forwards to [modeltest.TestBackend].
func TestBackend(ctx context.Context, backend model.Backend, scenario BackendScenario) error {
	s := scenario
	return ownFindings(modeltest.TestBackend(ctx, backend, modeltest.Scenario{
		Request: s.Request, Unpromoted: modeltest.UnpromotedVersion(s.Unpromoted), Attachment: s.Attachment,
		Owner: s.Owner, Stranger: s.Stranger, Flags: s.Flags, Requester: s.Requester, Timeout: s.Timeout,
	}))
}

// Caller forwards to [modeltest.Caller].
func Caller(subject string) mcp.Caller { return modeltest.Caller(subject) }

// ModelOptions forwards to [modeltest.Options].
func ModelOptions() model.Options { return modeltest.Options() }

// NewRegistry forwards to [modeltest.NewRegistry].
func NewRegistry(opts *mcp.Options) *mcp.Registry { return modeltest.NewRegistry(opts) }

// JSON forwards to [modeltest.JSON].
func JSON[T any](v T) []byte { return modeltest.JSON(v) }

// Request forwards to [modeltest.Request].
func Request() contracts.RequestSpec { return modeltest.Request() }

// ResolveInput forwards to [modeltest.ResolveInput].
func ResolveInput() model.ResolveInput { return modeltest.ResolveInput() }

// SearchOutput forwards to [modeltest.SearchOutput].
func SearchOutput() (model.SearchOutput, review.Images) { return modeltest.SearchOutput() }

// ResolutionOutput forwards to [modeltest.ResolutionOutput].
func ResolutionOutput() (model.ResolutionOutput, review.Images) { return modeltest.ResolutionOutput() }

// ConfirmInput forwards to [modeltest.ConfirmInput].
func ConfirmInput(out model.ResolutionOutput, key model.IdempotencyKey) model.ConfirmInput {
	return modeltest.ConfirmInput(out, key)
}

// PVOXResolution forwards to [pvoxtest.Resolution].
func PVOXResolution(state pvox.State) pvox.Resolution { return pvoxtest.Resolution(state) }

// PVOXSign forwards to [pvoxtest.Sign].
func PVOXSign(domain pvox.Domain, digest contracts.Hash) (contracts.SignedToken, error) {
	return pvoxtest.Sign(domain, digest)
}
