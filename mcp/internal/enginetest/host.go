package enginetest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// A Queue holds a store's jobs until the test runs them.
type Queue struct {
	mu   sync.Mutex
	jobs []workflow.Job
}

// Add adds a job.
func (q *Queue) Add(job workflow.Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
}

// Take removes the oldest job.
func (q *Queue) Take() (job workflow.Job, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if ok = len(q.jobs) > 0; ok {
		job, q.jobs = q.jobs[0], q.jobs[1:]
	}
	return job, ok
}

// NewStore makes a store that hands each job to enqueue once its write is made.
type NewStore func(enqueue func(workflow.Job)) workflow.Store

// Memory is the NewStore of the memory store.
func Memory(enqueue func(workflow.Job)) workflow.Store { return workflow.NewMemoryStore(enqueue) }

// A Host is an engine behind a registry, with a clock, flags and jobs that the test controls.
type Host struct {
	*workflow.Engine
	Registry *mcp.Registry
	Store    workflow.Store
	Queue    Queue
	Clock    suite.Clock
	Caller   mcp.Caller
	Off      []string // the flags that are off
	Reports  []error
	Cause    error // of the last request

	tb   testing.TB
	keys int
}

// NewHost returns a host whose configuration the edits have had their way with.
func NewHost(tb testing.TB, studio *Studio, newStore NewStore, edits ...func(*workflow.Config)) *Host {
	h := &Host{tb: tb, Caller: modeltest.Caller("ada")}
	h.Store = newStore(h.Queue.Add)
	cfg := workflow.Config{
		Catalog: studio, Importer: studio, Store: h.Store, Signer: Signer(), Now: h.Clock.Now, MaxFileBytes: 1 << 20,
		Report: func(_ context.Context, err error) { h.Reports = append(h.Reports, err) },
		Options: model.Options{
			Replays: idempotency.NewMemoryStore(&idempotency.MemoryOptions{Now: h.Clock.Now}),
			Flags: func(_ context.Context, _ mcp.Caller, flag string) (bool, error) {
				return !slices.Contains(h.Off, flag), nil
			},
		},
	}
	for _, edit := range edits {
		edit(&cfg)
	}
	var err error
	h.Engine, err = workflow.New(cfg)
	require.NoError(tb, err)
	h.Registry, err = mcp.NewRegistry(&mcp.Options{Observe: func(_ context.Context, e mcp.Event) { h.Cause = e.Cause }}, h.Tools())
	require.NoError(tb, err)
	return h
}

// Key returns a new idempotency key.
func (h *Host) Key() model.IdempotencyKey {
	h.keys++
	return model.IdempotencyKey(fmt.Sprint("key-", h.keys))
}

// Try calls a tool that returns a resolution.
func (h *Host) Try(tool string, args []byte) (model.ResolutionOutput, *mcp.Error) {
	result, err := h.Registry.Call(h.tb.Context(), h.Caller, tool, args)
	require.NoError(h.tb, err)
	if result.Refusal != nil {
		return model.ResolutionOutput{}, result.Refusal
	}
	if tool == model.ToolCancel {
		return model.ResolutionOutput{Resolution: suite.Must(schema.Parse[model.CancelOutput](result.StructuredContent)).Resolution}, nil
	}
	return suite.Must(schema.Parse[model.ResolutionOutput](result.StructuredContent)), nil
}

// Must is Try for a call that has to succeed.
func (h *Host) Must(tool string, args []byte) model.ResolutionOutput {
	h.tb.Helper()
	out, refusal := h.Try(tool, args)
	require.Nil(h.tb, refusal, "%v", h.Cause)
	return out
}

// Resolve returns a call that resolves a request. Like the other such methods, it uses a new key.
func (h *Host) Resolve(request contracts.RequestSpec) (string, []byte) {
	return model.ToolResolve, modeltest.JSON(model.ResolveInput{Request: suite.Must(schema.Normalize(request)), IdempotencyKey: h.Key()})
}

// Attachment returns an input whose attached file is the described model.
func Attachment(query, words string) model.ResolveInput {
	in := modeltest.ResolveInput()
	in.Request.Query, in.SourceFile.FileID = contracts.Phrase(query), contracts.Prose(words)
	return in
}

// Attach returns a call that resolves an [Attachment].
func (h *Host) Attach(query, words string) (string, []byte) {
	in := Attachment(query, words)
	in.IdempotencyKey = h.Key()
	return model.ToolResolve, modeltest.JSON(in)
}

// Get returns a call that gets the resolution of out.
func (h *Host) Get(out model.ResolutionOutput) (string, []byte) {
	return model.ToolGet, modeltest.JSON(model.GetInput{ResolutionID: out.Resolution.ResolutionID})
}

// Confirm returns a call that confirms the candidate of out.
func (h *Host) Confirm(out model.ResolutionOutput) (string, []byte) {
	return model.ToolConfirm, modeltest.JSON(modeltest.ConfirmInput(out, h.Key()))
}

// Retry returns a call that retries the resolution of out with one answer.
func (h *Host) Retry(out model.ResolutionOutput, answer contracts.Prose, excluded ...contracts.Segment) (string, []byte) {
	question := contracts.ID("free")
	if asked := out.Resolution.RefinementQuestions; len(asked) > 0 {
		question = asked[0].QuestionID
	}
	return model.ToolRetry, modeltest.JSON(model.RetryInput{
		ResolutionID: out.Resolution.ResolutionID, RefinementAnswers: model.Answers{{QuestionID: question, Answer: answer}},
		ExcludedCandidateIDs: excluded, IdempotencyKey: h.Key(),
	})
}

// Cancel returns a call that cancels the resolution of out.
func (h *Host) Cancel(out model.ResolutionOutput) (string, []byte) {
	return model.ToolCancel, modeltest.JSON(model.CancelInput{ResolutionID: out.Resolution.ResolutionID, IdempotencyKey: h.Key()})
}

// Step runs the oldest job, and reports whether there was one.
func (h *Host) Step() bool {
	job, ok := h.Queue.Take()
	if ok {
		require.NoError(h.tb, h.Advance(h.tb.Context(), job.ResolutionID))
	}
	return ok
}

// Rest runs jobs until none is left, and returns the resolution of out as it then is.
func (h *Host) Rest(out model.ResolutionOutput) model.ResolutionOutput {
	h.tb.Helper()
	for steps := 0; h.Step(); steps++ {
		require.Less(h.tb, steps, 1000, "the jobs never end")
	}
	return h.Must(h.Get(out))
}

// Reviewer returns a caller who may review.
func Reviewer(subject string) mcp.Caller {
	return mcp.Caller{Subject: subject, Capabilities: []string{contracts.CapabilityReview}}
}

// Approval decides all that an unreviewed model lacks.
func Approval() workflow.Approval {
	return workflow.Approval{Rights: Rights(contracts.RightsAllowed), HumanReview: Pass(), AccessibilityReview: Pass()}
}
