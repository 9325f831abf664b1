package model

import (
	"context"

	"github.com/assetmcp/assetmcp/mcp"
)

func (ResolveInput) subject() mcp.Details  { return mcp.Details{} }
func (RebuildInput) subject() mcp.Details  { return mcp.Details{} }
func (in RetryInput) subject() mcp.Details { return mcp.Details{ResolutionID: string(in.ResolutionID)} }
func (in CancelInput) subject() mcp.Details {
	return mcp.Details{ResolutionID: string(in.ResolutionID)}
}

func (in ConfirmInput) subject() mcp.Details {
	return mcp.Details{ResolutionID: string(in.ResolutionID), CandidateID: string(in.CandidateID)}
}

// annotate tells the observer which resolution and candidate an output shows.
func annotate[Out any](ctx context.Context, out Out) {
	if shown, ok := any(out).(ResolutionOutput); ok {
		r := &shown.Resolution
		mcp.Annotate(ctx, mcp.Details{ResolutionID: string(r.ResolutionID), CandidateID: string(r.Seen().CandidateID)})
	}
}
