package model_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// A hook may change what a backend's method is about to return, or fail it.
type hook[T any] func(*T) error

func (h hook[T]) apply(v T, err error) (T, error) {
	if h != nil && err == nil {
		err = h(&v)
	}
	return v, err
}

// A rigged backend is the in-memory one, which misbehaves on demand.
type rigged struct {
	*mcptest.Backend

	beforeWrite func(context.Context, model.Call) error
	onResolve   func(model.ResolveInput) error
	search      hook[model.SearchOutput]
	resolution  hook[model.ResolutionOutput] // of Resolve, Confirm and Retry
	record      hook[model.Record]
	cancel      hook[model.Resolution]
	rebuild     hook[model.RebuildOutput]
	previews    hook[review.Images]
	original    hook[[]byte]
	manifest    hook[model.Manifest]

	mu     sync.Mutex
	writes []model.Call
}

func (b *rigged) write(ctx context.Context, call model.Call) error {
	b.mu.Lock()
	b.writes = append(b.writes, call)
	b.mu.Unlock()
	if b.beforeWrite != nil {
		return b.beforeWrite(ctx, call)
	}
	return nil
}

func (b *rigged) Search(ctx context.Context, call model.Call, in model.SearchInput) (model.SearchOutput, error) {
	return b.search.apply(b.Backend.Search(ctx, call, in))
}

func (b *rigged) Resolve(ctx context.Context, call model.Call, in model.ResolveInput) (model.ResolutionOutput, error) {
	err := b.write(ctx, call)
	if err == nil && b.onResolve != nil {
		err = b.onResolve(in)
	}
	if err != nil {
		return model.ResolutionOutput{}, err
	}
	return b.resolution.apply(b.Backend.Resolve(ctx, call, in))
}

func (b *rigged) Record(ctx context.Context, call model.Call, id contracts.Segment) (model.Record, error) {
	return b.record.apply(b.Backend.Record(ctx, call, id))
}

func (b *rigged) Confirm(ctx context.Context, call model.Call, in model.ConfirmInput, seen model.Seen) (model.ResolutionOutput, error) {
	if err := b.write(ctx, call); err != nil {
		return model.ResolutionOutput{}, err
	}
	return b.resolution.apply(b.Backend.Confirm(ctx, call, in, seen))
}

func (b *rigged) Retry(ctx context.Context, call model.Call, in model.RetryInput, seen model.Seen) (model.ResolutionOutput, error) {
	if err := b.write(ctx, call); err != nil {
		return model.ResolutionOutput{}, err
	}
	return b.resolution.apply(b.Backend.Retry(ctx, call, in, seen))
}

func (b *rigged) Cancel(ctx context.Context, call model.Call, in model.CancelInput, seen model.Seen) (model.Resolution, error) {
	if err := b.write(ctx, call); err != nil {
		return model.Resolution{}, err
	}
	return b.cancel.apply(b.Backend.Cancel(ctx, call, in, seen))
}

func (b *rigged) Rebuild(ctx context.Context, call model.Call, in model.RebuildInput) (model.RebuildOutput, error) {
	if err := b.write(ctx, call); err != nil {
		return model.RebuildOutput{}, err
	}
	return b.rebuild.apply(b.Backend.Rebuild(ctx, call, in))
}

func (b *rigged) Previews(ctx context.Context, call model.Call, subject review.Subject) (review.Images, error) {
	return b.previews.apply(b.Backend.Previews(ctx, call, subject))
}

func (b *rigged) Original(ctx context.Context, call model.Call, uri contracts.ResourceURI) ([]byte, error) {
	return b.original.apply(b.Backend.Original(ctx, call, uri))
}

func (b *rigged) Manifest(ctx context.Context, call model.Call, uri contracts.ResourceURI) (model.Manifest, error) {
	return b.manifest.apply(b.Backend.Manifest(ctx, call, uri))
}

// A spyStore keeps every record that was written, and fails on demand.
type spyStore struct {
	idempotency.Store
	claimErr, swapErr error

	mu      sync.Mutex
	written [][]byte
}

func (s *spyStore) keep(record []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = append(s.written, record)
}

func (s *spyStore) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Entry, error) {
	if s.keep(c.Record); s.claimErr != nil {
		return idempotency.Entry{}, s.claimErr
	}
	return s.Store.Claim(ctx, c)
}

func (s *spyStore) Swap(ctx context.Context, key idempotency.Key, prev, next []byte) error {
	if s.keep(next); s.swapErr != nil {
		return s.swapErr
	}
	return s.Store.Swap(ctx, key, prev, next)
}

// A host is the model tools with all that they touch laid open.
type host struct {
	*mcp.Registry
	t       *testing.T
	backend *rigged
	store   *spyStore
	clock   mcptest.Clock
	caller  mcp.Caller
	off     map[string]bool  // flags
	broken  map[string]error // flags

	mu   sync.Mutex
	last mcp.Event
}

func newHost(t *testing.T, configure ...func(*model.Options, *mcp.Options)) *host {
	t.Helper()
	h := &host{t: t, caller: mcptest.Caller("ada"), off: map[string]bool{}, broken: map[string]error{}}
	h.backend = &rigged{Backend: mcptest.NewBackend(&mcptest.BackendOptions{Now: h.clock.Now})}
	h.store = &spyStore{Store: idempotency.NewMemoryStore(&idempotency.MemoryOptions{Now: h.clock.Now})}
	tools := model.Options{Replays: h.store, Flags: func(_ context.Context, _ mcp.Caller, flag string) (bool, error) {
		return !h.off[flag], h.broken[flag]
	}}
	registry := mcp.Options{Observe: func(_ context.Context, e mcp.Event) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.last = e
	}}
	for _, f := range configure {
		f(&tools, &registry)
	}
	var err error
	h.Registry, err = mcp.NewRegistry(&registry, model.Tools(h.backend, tools))
	require.NoError(t, err)
	return h
}

func (h *host) call(tool string, args []byte) mcp.Result {
	h.t.Helper()
	result, err := h.Call(h.t.Context(), h.caller, tool, args)
	require.NoError(h.t, err)
	return result
}

// code returns the code of the call's refusal, or "".
func (h *host) code(tool string, args []byte) mcp.Code {
	h.t.Helper()
	return codeOf(h.call(tool, args))
}

func codeOf(result mcp.Result) mcp.Code {
	if result.Refusal == nil {
		return ""
	}
	return result.Refusal.Code
}

func faultsOf(result mcp.Result) (faults []string) {
	if result.Refusal != nil {
		for _, f := range result.Refusal.Faults {
			faults = append(faults, f.Path+" "+string(f.Code))
		}
	}
	return faults
}

// resolution makes a call that must succeed with a resolution.
func (h *host) resolution(tool string, args []byte) model.ResolutionOutput {
	h.t.Helper()
	result := h.call(tool, args)
	require.Nil(h.t, result.Refusal, "%v", h.last.Cause)
	out, err := schema.Parse[model.ResolutionOutput](result.StructuredContent)
	require.NoError(h.t, err)
	return out
}

// offer returns a new resolution that awaits confirmation. The ranker may be empty.
func (h *host) offer(rankerID contracts.LaxID) model.ResolutionOutput {
	h.t.Helper()
	request := mcptest.Request()
	request.RankerID = rankerID
	return h.resolution(model.ToolResolve, mcptest.JSON(model.ResolveInput{Request: request, IdempotencyKey: newKey()}))
}

// argumentsFor returns valid arguments for a tool, on the resolution that was shown.
func argumentsFor(tool string, shown model.ResolutionOutput, key model.IdempotencyKey) []byte {
	id := shown.Resolution.ResolutionID
	switch tool {
	case model.ToolSearch:
		return mcptest.JSON(model.SearchInput{Request: mcptest.Request()})
	case model.ToolResolve:
		return mcptest.JSON(model.ResolveInput{Request: mcptest.Request(), IdempotencyKey: key})
	case model.ToolGet:
		return mcptest.JSON(model.GetInput{ResolutionID: id})
	case model.ToolConfirm:
		return mcptest.JSON(mcptest.ConfirmInput(shown, key))
	case model.ToolRetry:
		return mcptest.JSON(model.RetryInput{ResolutionID: id, RefinementAnswers: model.Answers{{QuestionID: "details", Answer: "wooden"}}, IdempotencyKey: key})
	case model.ToolCancel:
		return mcptest.JSON(model.CancelInput{ResolutionID: id, IdempotencyKey: key})
	case model.ToolRebuild:
		return mcptest.JSON(model.RebuildInput{Mode: model.RebuildFull, IdempotencyKey: key})
	}
	return nil
}

var mutatingTools = []string{model.ToolResolve, model.ToolConfirm, model.ToolRetry, model.ToolCancel, model.ToolRebuild}

func newKey() model.IdempotencyKey { return model.IdempotencyKey(rand.Text()) }

func wire[T any](t *testing.T, v T) string {
	t.Helper()
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}
