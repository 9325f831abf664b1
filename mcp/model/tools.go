package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/review"
)

// Options configure [Tools]. Flags and Replays are required.
type Options struct {
	// Flags evaluates the feature flags, such as [contracts.FlagUnifiedAssets].
	Flags mcp.Flags

	// Replays remembers each operation, so that it runs at most once. Replicas
	// must share it; [idempotency.NewMemoryStore] suits a single process.
	Replays idempotency.Store

	// ReplayOptions tune that protocol. A result that their Recover returns is the
	// tool's output as JSON. It is normalized and checked like any other.
	ReplayOptions idempotency.Options

	// Requester returns the id under which a caller owns resolutions and replay
	// records: one line of up to 256 characters with no link, and no other
	// caller's. The default is [RequesterID]. Supply your own if subjects come
	// from several issuers, or ids are already stored.
	Requester func(mcp.Caller) string

	// Images says how closely previews and originals are checked.
	Images review.PNGOptions

	// Approval, if set, requires a person's yes before each confirmation.
	Approval *ApprovalOptions
}

// Tools returns the eight tools and five resource templates, served by backend.
func Tools(backend Backend, opts Options) mcp.Family {
	if backend == nil || opts.Flags == nil || opts.Replays == nil {
		return mcp.Family{Err: errors.New("model: Tools needs a backend, Options.Flags and Options.Replays")}
	}
	if opts.Requester == nil {
		opts.Requester = RequesterID
	}
	if _, err := idempotency.NewGuard(opts.Replays, &opts.ReplayOptions); err != nil {
		return mcp.Family{Err: err}
	}
	if opts.Approval != nil {
		var err error
		if opts.Approval, err = opts.Approval.withDefaults(); err != nil {
			return mcp.Family{Err: err}
		}
	}
	s := &server{backend: backend, opts: opts}
	return mcp.Family{
		Tools:     []mcp.Tool{s.rankers(), s.search(), s.resolve(), s.get(), s.confirm(), s.retry(), s.cancel(), s.rebuild()},
		Resources: []mcp.Resources{s.resources()},
	}
}

// A server puts the rules around a backend.
type server struct {
	backend Backend
	opts    Options
}

// A session is the state of one call.
type session struct {
	Call
	before   Record         // what the workflow rules saw
	entered  bool           // whether the backend's writing method has been called
	approved contracts.Hash // the candidateHash of what a person accepted
}

// writing returns the Call for the backend's writing method. Until then, no
// failure can have changed anything.
func (ss *session) writing() Call {
	ss.entered, ss.writeBegun = true, new(atomic.Bool)
	return ss.Call
}

// newTool adds the steps that all the tools share.
func newTool[In, Out any](s *server, c mcp.Contract[In, Out], steps mcp.Steps[*session, In, Out]) mcp.Tool {
	steps.Access = func(ctx context.Context, caller mcp.Caller) (*session, error) {
		if err := c.Descriptor.Requires.Check(ctx, s.opts.Flags, caller); err != nil {
			return nil, err
		}
		call, err := s.newCall(caller)
		return &session{Call: call}, err
	}
	return mcp.NewTool(c, steps)
}

func (s *server) newCall(caller mcp.Caller) (Call, error) {
	// A host may use one Caller for many requests, so the backend gets a copy.
	caller.Scopes, caller.Capabilities = slices.Clone(caller.Scopes), slices.Clone(caller.Capabilities)
	call := Call{Caller: caller, Requester: s.opts.Requester(caller), Flags: s.opts.Flags}
	if _, err := schema.Normalize(requesterID{contracts.Prose(call.Requester)}); err != nil {
		return Call{}, fmt.Errorf("model: Options.Requester: %w", err)
	}
	return call, nil
}

// record returns a resolution of the requester's.
func (s *server) record(ctx context.Context, call Call, id contracts.Segment) (Record, error) {
	r, err := s.backend.Record(ctx, call, id)
	if err != nil {
		return Record{}, plainNotFound(err)
	}
	return r.Check(id, call.Requester)
}

// owns checks that an output shows the resolution with that id, and that this is
// the requester's today.
func (s *server) owns(ctx context.Context, call Call, id contracts.Segment, shown *Resolution) error {
	r, err := s.record(ctx, call, id)
	if err != nil {
		return err
	}
	var f schema.Faults
	if shown.RequestRevision < r.Output.Resolution.RequestRevision {
		r.Request.HardConstraints = contracts.HardConstraints{} // a retry may have tightened them since
	}
	shown.checkID(id, &f)
	shown.checkRequest(r.Request, &f)
	return f.Err()
}

// plainNotFound drops a backend's own words for what is missing, which would
// tell it from what is someone else's. The observer still hears of their cause.
func plainNotFound(err error) error {
	if hasCode(err, mcp.CodeNotFound) {
		return &mcp.Error{Code: mcp.CodeNotFound, Cause: mcp.Refusal(err).Cause}
	}
	return err
}

func previews[Out reviewed](s *server) func(context.Context, *session, Out) ([]mcp.Content, error) {
	return func(ctx context.Context, ss *session, out Out) (blocks []mcp.Content, err error) {
		if out.envelope() == nil {
			return nil, nil
		}
		// The backend gets a copy, since the output has been checked.
		subject, err := schema.Normalize(out.envelope().Subject)
		var images review.Images
		if err == nil {
			images, err = s.backend.Previews(ctx, ss.Call, subject)
		}
		for i := range images {
			images[i] = bytes.Clone(images[i]) // what is checked is what is sent
		}
		if err == nil {
			blocks, err = imageBlocks(out.envelope(), images, &s.opts.Images)
		}
		if err != nil {
			// Even a refusal cannot promise that nothing changed: the handler has run.
			return nil, &mcp.Error{Code: mcp.CodeUnavailable, Cause: fmt.Errorf("model: the previews: %w", withCause(err))}
		}
		return blocks, nil
	}
}
