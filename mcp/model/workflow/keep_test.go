package workflow_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/enginetest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

func TestQuotas(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"), func(c *workflow.Config) { c.Quota = workflow.Quota{Unfinished: 1, StagedBytes: 100} })
	first := h.Must(h.Resolve(asking("chair")))
	tool, args := h.Attach("desk", "desk")
	refused(t, mcp.CodeRateLimited)(h.Try(tool, args))
	h.Must(h.Cancel(first))
	assert.Equal(t, "failed staging-quota-exceeded", standing(h.Rest(h.Must(tool, args))))
	refused(t, mcp.CodeRateLimited)(h.Try(h.Attach("desk", strings.Repeat("a", 100))))
}

func TestPruningSparesWhatAReplayNeeds(t *testing.T) {
	h := newHost(t, enginetest.NewStudio("oak chair"))
	pruneAfter := func(wait, keep time.Duration) int {
		h.Clock.Advance(wait)
		n, err := h.Prune(t.Context(), keep)
		require.NoError(t, err)
		return n
	}
	tool, args := h.Resolve(asking("chair"))
	abandoned, cancelled := h.Must(tool, args), h.Must(h.Cancel(h.Must(h.Attach("desk", "desk"))))
	assert.Zero(t, pruneAfter(23*time.Hour, 0))
	assert.Equal(t, abandoned, h.Must(tool, args))

	tool, args = h.Cancel(cancelled) // changes nothing, but leaves a replay record
	h.Must(tool, args)
	assert.Zero(t, pruneAfter(23*time.Hour, 48*time.Hour))
	assert.Equal(t, 1, pruneAfter(0, 0))
	refused(t, mcp.CodeNotFound)(h.Try(h.Get(abandoned)))
	h.Must(tool, args)
	assert.Equal(t, 1, pruneAfter(3*time.Hour, 0))
}

// A recording store notes the data of each write.
type recording struct {
	workflow.Store
	lines *[]string
}

func (s recording) Commit(ctx context.Context, w workflow.Write) error {
	*s.lines = append(*s.lines, string(w.Record.Data))
	if w.Receipt != nil {
		*s.lines = append(*s.lines, string(w.Receipt.Data))
	}
	return s.Store.Commit(ctx, w)
}

// The writes are those of an attachment that is reviewed and excluded, and then
// of a provider's model that is published.
func TestStoredFormat(t *testing.T) {
	var lines []string
	studio := enginetest.NewStudio("oak desk")
	h := newHost(t, studio, with(studio.Provider("shop", "blue desk", "vase")), func(c *workflow.Config) { c.Store = recording{c.Store, &lines} })
	counting(studio, failing("shop.Search", 1, workflow.ErrAuthorization))
	out, c := held(t, h)
	require.NoError(t, h.Approve(t.Context(), rex, c.ResolutionID, c.CandidateID, enginetest.Approval()))
	first := h.Must(h.Get(out))
	h.Rest(h.Must(h.Retry(first, "blue", c.CandidateID)))
	require.NoError(t, h.Resume(t.Context(), c.ResolutionID))
	second := h.Rest(out)
	require.Equal(t, "completed", standing(h.Rest(h.Must(h.Confirm(second)))))

	written := strings.Join(lines, "\n") + "\n"
	for _, secret := range []string{"files.example.com", h.Caller.TokenID, string(first.Resolution.Seen().ConfirmationToken)} {
		assert.NotContains(t, written, secret)
	}
	// Ids are random, and the pictures' bytes depend on the toolchain's compressor.
	written = strings.NewReplacer(
		string(c.ResolutionID), "res-1", string(c.CandidateID), "cand-1", string(second.Resolution.Seen().CandidateID), "cand-2",
		string(studio.Publications()[0].Operation), "OP",
	).Replace(written)
	written = regexp.MustCompile(`("preview":"|"original":")\w{64}`).ReplaceAllString(written, "${1}"+strings.Repeat("0", 64))
	written = regexp.MustCompile(`cand-\w{24}`).ReplaceAllString(written, "cand-3")
	want, err := os.ReadFile("testdata/format-1.jsonl")
	require.NoError(t, err)
	assert.Equal(t, string(want), written, "a change to the stored form needs a new version, and this file must still open")
}

func TestStoredResolutionsOpen(t *testing.T) {
	file, err := os.ReadFile("testdata/format-1.jsonl")
	require.NoError(t, err)
	open := func(data string) (model.Record, error) {
		h := newHost(t, enginetest.NewStudio())
		record := workflow.Record{ID: "res-1", Version: 1, Owner: "ada", Finished: true, Data: []byte(data)}
		require.NoError(t, h.Store.Commit(t.Context(), workflow.Write{Record: record}))
		r, err := h.Backend().Record(t.Context(), model.Call{}, record.ID)
		if err != nil {
			return r, err
		}
		return r.Check(record.ID, record.Owner)
	}
	states := map[contracts.State]bool{}
	for line := range strings.Lines(string(file)) {
		if strings.Contains(line, "assetmcp-resolution/1") {
			r, err := open(line)
			require.NoError(t, err)
			states[r.Output.Resolution.State] = true
			_, err = open(strings.Replace(line, "resolution/1", "resolution/2", 1))
			require.ErrorContains(t, err, "later release")
		}
	}
	assert.Len(t, states, 10)
}

// A rebuilt catalogue notes each rebuild, and fails the first.
type rebuilt struct {
	*enginetest.Studio
	ops []idempotency.OperationID
}

func (c *rebuilt) Rebuild(_ context.Context, op idempotency.OperationID, _ model.RebuildMode) (model.RebuildState, error) {
	if c.ops = append(c.ops, op); len(c.ops) == 1 {
		return "", errDown
	}
	return model.RebuildAccepted, nil
}

func TestARebuildIsRepeatedUnderItsOperation(t *testing.T) {
	catalog := &rebuilt{Studio: enginetest.NewStudio()}
	h := newHost(t, catalog.Studio, func(c *workflow.Config) { c.Catalog = catalog })
	for attempt := range 3 {
		result, err := h.Registry.Call(t.Context(), h.Caller, model.ToolRebuild, []byte(`{"mode":"full","idempotencyKey":"k"}`))
		require.NoError(t, err)
		assert.Equal(t, attempt == 0, result.IsError)
	}
	require.Len(t, catalog.ops, 2)
	assert.Equal(t, catalog.ops[0], catalog.ops[1])
}

func TestMistakesInSettingUp(t *testing.T) {
	studio := enginetest.NewStudio()
	for want, edit := range map[string]func(*workflow.Config){
		"needs a Catalog": func(c *workflow.Config) { c.Signer = nil },
		"Recover":         func(c *workflow.Config) { c.Options.ReplayOptions.Recover = new(workflow.Engine).Recover },
		"Publisher":       func(c *workflow.Config) { c.Catalog = struct{ workflow.Catalog }{studio} },
		"an Importer":     func(c *workflow.Config) { c.Importer, c.Providers = nil, []workflow.Provider{studio.Provider("a")} },
		"is taken":        with(studio.Provider("a"), studio.Provider("a")),
		"a provider's id": with(studio.Provider("a b")),
		"is nil":          with(nil),
		"TokenLifetime":   func(c *workflow.Config) { c.TokenLifetime = time.Millisecond },
	} {
		cfg := workflow.Config{Catalog: studio, Importer: studio, Store: workflow.NewMemoryStore(nil), Signer: enginetest.Signer(), Options: modeltest.Options()}
		edit(&cfg)
		_, err := workflow.New(cfg)
		assert.ErrorContains(t, err, want)
	}
}
