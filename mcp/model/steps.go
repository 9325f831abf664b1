package model

import (
	"cmp"
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

func (s *server) rankers() mcp.Tool {
	return newTool(s, rankersContract(), mcp.Steps[*session, RankersInput, RankersOutput]{
		Handle: func(ctx context.Context, ss *session, _ RankersInput) (RankersOutput, error) {
			rankers, err := s.backend.Rankers(ctx, ss.Call)
			return RankersOutput{Rankers: rankers}, err
		},
	})
}

func (s *server) search() mcp.Tool {
	return newTool(s, searchContract(), mcp.Steps[*session, SearchInput, SearchOutput]{
		Handle: func(ctx context.Context, ss *session, in SearchInput) (SearchOutput, error) {
			return s.backend.Search(ctx, ss.Call, in)
		},
		Bind:   func(_ *session, in SearchInput, out SearchOutput) error { return in.Bind(out) },
		Images: previews[SearchOutput](s),
	})
}

func (s *server) resolve() mcp.Tool {
	return newTool(s, resolveContract(), mcp.Steps[*session, ResolveInput, ResolutionOutput]{
		Around: once[ResolveInput, ResolutionOutput]{
			server: s,
			gate: func(ctx context.Context, call Call, in ResolveInput) error {
				if in.SourceFile == nil {
					return nil
				}
				return call.Flags.Require(ctx, call.Caller, contracts.FlagPVOX)
			},
			check: func(ctx context.Context, call Call, in ResolveInput, out *ResolutionOutput) error {
				if err := in.Bind(*out); err != nil {
					return err
				}
				return s.owns(ctx, call, out.Resolution.ResolutionID, &out.Resolution)
			},
			checkFirst: true,
		}.do,
		Handle: func(ctx context.Context, ss *session, in ResolveInput) (ResolutionOutput, error) {
			if in.SourceFile != nil {
				in.SourceFile = new(*in.SourceFile) // Scrub needs the URL, whatever the backend does to it
			}
			return s.backend.Resolve(ctx, ss.writing(), in)
		},
		Bind:   func(_ *session, in ResolveInput, out ResolutionOutput) error { return in.Bind(out) },
		Images: previews[ResolutionOutput](s),
		Scrub:  ResolveInput.scrub,
	})
}

func (s *server) get() mcp.Tool {
	return newTool(s, getContract(), mcp.Steps[*session, GetInput, ResolutionOutput]{
		Handle: func(ctx context.Context, ss *session, in GetInput) (ResolutionOutput, error) {
			mcp.Annotate(ctx, mcp.Details{ResolutionID: string(in.ResolutionID)})
			r, err := s.record(ctx, ss.Call, in.ResolutionID)
			annotate(ctx, r.Output)
			return r.Output, err
		},
		Images: previews[ResolutionOutput](s),
	})
}

func (s *server) confirm() mcp.Tool {
	var permit func(context.Context, *session, ConfirmInput) error
	if s.opts.Approval != nil {
		permit = s.approve
	}
	return newTool(s, confirmContract(), mcp.Steps[*session, ConfirmInput, ResolutionOutput]{
		Around: once[ConfirmInput, ResolutionOutput]{
			server: s,
			gate: func(ctx context.Context, call Call, in ConfirmInput) error {
				// With the flag on, the record does not matter this early.
				notOn := call.Flags.Require(ctx, call.Caller, contracts.FlagPVOX)
				if notOn == nil {
					return nil
				}
				if r, err := s.record(ctx, call, in.ResolutionID); err != nil || !r.isPVOX() {
					return err
				}
				return notOn
			},
			permit: permit,
			check: func(ctx context.Context, call Call, in ConfirmInput, out *ResolutionOutput) error {
				var f schema.Faults
				in.checkOutcome(&out.Resolution, &f)
				return cmp.Or(s.owns(ctx, call, in.ResolutionID, &out.Resolution), f.Err())
			},
		}.do,
		Handle: func(ctx context.Context, ss *session, in ConfirmInput) (_ ResolutionOutput, err error) {
			if ss.before, err = s.confirmable(ctx, ss.Call, in); err != nil {
				return ResolutionOutput{}, err
			}
			if s.opts.Approval != nil {
				if err := ss.checkApproved(); err != nil {
					return ResolutionOutput{}, err
				}
				ss.Approved = true
				mcp.Annotate(ctx, mcp.Details{Approved: true})
			}
			return s.backend.Confirm(ctx, ss.writing(), in, ss.before.Output.Resolution.Seen())
		},
		Bind:   func(ss *session, in ConfirmInput, out ResolutionOutput) error { return in.Bind(ss.before, out) },
		Images: previews[ResolutionOutput](s),
	})
}

// confirmable returns the record that in may confirm.
func (s *server) confirmable(ctx context.Context, call Call, in ConfirmInput) (Record, error) {
	r, err := s.record(ctx, call, in.ResolutionID)
	if err == nil && r.isPVOX() { // it may have become so since the gate
		err = call.Flags.Require(ctx, call.Caller, contracts.FlagPVOX)
	}
	if err == nil {
		err = r.CheckConfirm(in)
	}
	return r, err
}

func (s *server) retry() mcp.Tool {
	return newTool(s, retryContract(), mcp.Steps[*session, RetryInput, ResolutionOutput]{
		Around: once[RetryInput, ResolutionOutput]{
			server: s,
			check: func(ctx context.Context, call Call, in RetryInput, out *ResolutionOutput) error {
				var f schema.Faults
				f.Check(out.Resolution.RequestRevision > 0, "/resolution/requestRevision", schema.CodeMinimum, "must be at least 1 after a retry")
				if out.Resolution.ResolutionID != in.ResolutionID {
					earlier, err := s.record(ctx, call, in.ResolutionID)
					if err != nil {
						return err
					}
					out.Resolution.checkRequest(earlier.Request, &f)
				}
				return cmp.Or(s.owns(ctx, call, out.Resolution.ResolutionID, &out.Resolution), f.Err())
			},
			checkFirst: true,
		}.do,
		Handle: func(ctx context.Context, ss *session, in RetryInput) (_ ResolutionOutput, err error) {
			if ss.before, err = s.record(ctx, ss.Call, in.ResolutionID); err == nil {
				err = ss.before.CheckRetry(in)
			}
			if err != nil {
				return ResolutionOutput{}, err
			}
			return s.backend.Retry(ctx, ss.writing(), in, ss.before.Output.Resolution.Seen())
		},
		Bind:   func(ss *session, in RetryInput, out ResolutionOutput) error { return in.Bind(ss.before, out) },
		Images: previews[ResolutionOutput](s),
	})
}

func (s *server) cancel() mcp.Tool {
	return newTool(s, cancelContract(), mcp.Steps[*session, CancelInput, CancelOutput]{
		Around: once[CancelInput, CancelOutput]{
			server: s,
			check: func(ctx context.Context, call Call, in CancelInput, out *CancelOutput) error {
				var f schema.Faults
				in.checkOutcome(&out.Resolution, &f)
				return cmp.Or(s.owns(ctx, call, in.ResolutionID, &out.Resolution), f.Err())
			},
		}.do,
		Handle: func(ctx context.Context, ss *session, in CancelInput) (out CancelOutput, err error) {
			if ss.before, err = s.record(ctx, ss.Call, in.ResolutionID); err != nil {
				return out, err
			}
			out.Resolution = ss.before.Output.Resolution
			if done, err := ss.before.CheckCancel(); done || err != nil {
				return out, err
			}
			out.Resolution, err = s.backend.Cancel(ctx, ss.writing(), in, out.Resolution.Seen())
			return out, err
		},
		Bind: func(ss *session, in CancelInput, out CancelOutput) error { return in.Bind(ss.before, out) },
	})
}

func (s *server) rebuild() mcp.Tool {
	return newTool(s, rebuildContract(), mcp.Steps[*session, RebuildInput, RebuildOutput]{
		Around: once[RebuildInput, RebuildOutput]{
			server: s,
			check: func(_ context.Context, _ Call, in RebuildInput, out *RebuildOutput) error {
				out.IdempotentReplay = true
				return in.Bind(*out)
			},
		}.do,
		Handle: func(ctx context.Context, ss *session, in RebuildInput) (RebuildOutput, error) {
			return s.backend.Rebuild(ctx, ss.writing(), in)
		},
		Bind: func(_ *session, in RebuildInput, out RebuildOutput) error { return in.Bind(out) },
	})
}
