package enginetest

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/internal/suite"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
)

// BackendSuite runs the suite for model backends on the engine. Each job runs
// twice at once, as it may on two replicas.
func BackendSuite(t *testing.T, newStore NewStore) {
	var engine *workflow.Engine
	var workers sync.WaitGroup
	defer workers.Wait()
	store := newStore(func(job workflow.Job) {
		for range 2 {
			workers.Go(func() { assert.NoError(t, engine.Advance(context.Background(), job.ResolutionID)) })
		}
	})
	studio := NewStudio("tall walnut bookcase", "tall bookcase pale painted", "oak chair")
	var clock suite.Clock
	engine, err := workflow.New(workflow.Config{
		Catalog: studio, Importer: studio, Store: store, Signer: Signer(), Options: modeltest.Options(), Now: clock.Now,
	})
	require.NoError(t, err)
	require.NoError(t, modeltest.TestBackend(t.Context(), engine.Backend(), modeltest.Scenario{
		Request:    contracts.RequestSpec{Query: "tall walnut bookcase"},
		Unpromoted: modeltest.UnpromotedVersion{AssetID: "oak-chair", Version: "2", Query: "oak chair"},
		Exclusion:  "walnut",
		Refinement: modeltest.Refinement{Answer: "pale painted", AssetID: "tall-bookcase-pale-painted"},
		Attachment: new(Attachment("blue writing desk", "blue writing desk unreviewed")),
		DeadURL:    contracts.NewDownloadURL("https://files.example.com/expired"),
		ApproveRights: func(ctx context.Context, id contracts.Segment) error {
			c, err := engine.Inspect(ctx, Reviewer("rex"), id)
			if err != nil {
				return err
			}
			return engine.Approve(ctx, Reviewer("rex"), id, c.CandidateID, Approval())
		},
		ExpireTokens: func() { clock.Advance(24 * time.Hour) },
		Recover:      engine.Recover,
		Logf:         t.Errorf, // no check may be left out
	}))
}
