package model

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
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
			replay: func(ctx context.Context, call Call, in ResolveInput, out *ResolutionOutput) error {
				if err := in.Bind(*out); err != nil {
					return err
				}
				return s.stillOwns(ctx, call, out.Resolution.ResolutionID, &out.Resolution)
			},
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
			r, err := s.record(ctx, ss.Call, in.ResolutionID)
			return r.Output, err
		},
		Images: previews[ResolutionOutput](s),
	})
}

func (s *server) confirm() mcp.Tool {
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
			replay: func(ctx context.Context, call Call, in ConfirmInput, out *ResolutionOutput) error {
				return s.stillOwns(ctx, call, in.ResolutionID, &out.Resolution)
			},
		}.do,
		Handle: func(ctx context.Context, ss *session, in ConfirmInput) (_ ResolutionOutput, err error) {
			ss.before, err = s.record(ctx, ss.Call, in.ResolutionID)
			if err == nil && ss.before.isPVOX() { // it may have become so since the gate
				err = ss.Flags.Require(ctx, ss.Caller, contracts.FlagPVOX)
			}
			if err == nil {
				err = ss.before.CheckConfirm(in)
			}
			if err != nil {
				return ResolutionOutput{}, err
			}
			return s.backend.Confirm(ctx, ss.writing(), in, ss.before.Output.Resolution.Seen())
		},
		Bind:   func(ss *session, in ConfirmInput, out ResolutionOutput) error { return in.Bind(ss.before, out) },
		Images: previews[ResolutionOutput](s),
	})
}

func (s *server) retry() mcp.Tool {
	return newTool(s, retryContract(), mcp.Steps[*session, RetryInput, ResolutionOutput]{
		Around: once[RetryInput, ResolutionOutput]{
			server: s,
			replay: func(ctx context.Context, call Call, in RetryInput, out *ResolutionOutput) error {
				if _, err := s.record(ctx, call, in.ResolutionID); err != nil {
					return err
				}
				return s.stillOwns(ctx, call, out.Resolution.ResolutionID, &out.Resolution)
			},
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
			replay: func(ctx context.Context, call Call, in CancelInput, out *CancelOutput) error {
				return s.stillOwns(ctx, call, in.ResolutionID, &out.Resolution)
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
			replay: func(_ context.Context, _ Call, in RebuildInput, out *RebuildOutput) error {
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
