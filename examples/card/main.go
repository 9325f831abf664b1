// Command card is the host against which .ci/steps/card.sh runs the review card.
// It serves the quickstart's furniture through the workflow engine, and lets its
// user decide when things happen, so that the card can be seen in every state:
//
//	POST /step      runs the background stages that are due, one for each resolution
//	POST /tomorrow  sets the clock a day ahead, so that confirmation tokens expire
//
// Those routes need a bearer token, like the protocol's own.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/mcp/model/card"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

func main() {
	s := new(stage)
	host.Program{
		SDK: gosdkhost.New("assetmcp-card"), Local: modeltest.Caller("local"),
		Review: &s.review, Families: s.families, Routes: s.routes,
	}.Main()
}

// A stage is the engine with a queue and a clock that move only when told to.
type stage struct {
	review host.Review
	engine *workflow.Engine

	mu    sync.Mutex
	jobs  []workflow.Job
	ahead time.Duration
}

func (s *stage) families(ctx context.Context) ([]mcp.Family, error) {
	shop, err := newShop(ctx)
	if err != nil {
		return nil, err
	}
	signer, err := review.NewSigner([]byte(rand.Text() + rand.Text()))
	if err != nil {
		return nil, err
	}
	opts := model.Options{Flags: flags, Replays: idempotency.NewMemoryStore(nil)}
	if s.review.Approval {
		opts.Approval = &model.ApprovalOptions{Signer: signer}
	}
	s.engine, err = workflow.New(workflow.Config{
		Catalog: shop, Importer: importer{}, Providers: []workflow.Provider{lampMaker{}}, Questions: questions,
		Store: workflow.NewMemoryStore(s.enqueue), Signer: signer, Options: opts, Now: s.now,
		Report: func(_ context.Context, err error) { log.Print(err) },
	})
	if err != nil {
		return nil, err
	}
	tools := s.engine.Tools()
	if s.review.Card {
		tools = card.Add(tools)
	}
	return []mcp.Family{tools}, nil
}

// flags lets only the subject "explorer" search outside the catalogue. Everyone
// else is answered at once.
func flags(_ context.Context, caller mcp.Caller, flag string) (bool, error) {
	return flag == contracts.FlagUnifiedAssets || flag == contracts.FlagHarvest && caller.Subject == "explorer", nil
}

func (s *stage) enqueue(job workflow.Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs = append(s.jobs, job)
}

func (s *stage) now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Now().Add(s.ahead)
}

func (s *stage) step(ctx context.Context) (err error) {
	s.mu.Lock()
	due := s.jobs
	s.jobs = nil
	s.mu.Unlock()
	for _, job := range due {
		err = errors.Join(err, s.engine.Advance(ctx, job.ResolutionID))
	}
	return err
}

func (s *stage) routes(mux *http.ServeMux, gate *mcphttp.Gate) {
	mux.Handle("POST /step", gate.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.step(r.Context()); err != nil {
			log.Print(err)
			w.WriteHeader(http.StatusInternalServerError)
		}
	})))
	mux.Handle("POST /tomorrow", gate.Protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ahead += 25 * time.Hour
	})))
}
