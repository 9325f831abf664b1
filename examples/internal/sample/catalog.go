package sample

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// watchSettings loads the named file, if any, and again on each SIGHUP until ctx ends.
func watchSettings(ctx context.Context, name string) (*catalog.Settings, error) {
	settings := new(catalog.Settings)
	if name == "" {
		return settings, nil
	}
	load := func() error {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := settings.Load(data); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	if err := load(); err != nil {
		return nil, err
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { signal.Stop(hangups); close(hangups) })
	go func() {
		for range hangups {
			if err := load(); err != nil {
				log.Print("keeping the configuration in force: ", err)
			} else {
				log.Print("reloaded ", name)
			}
		}
	}()
	return settings, nil
}

// catalogTools is [mcptest.CatalogTools] in bounded memory: the fakes keep all
// that they see, for a test to look at.
func catalogTools(settings *catalog.Settings) mcp.Family {
	data := mcptest.CatalogSample()
	c := &recentAudit{Catalog: mcptest.NewCatalog(data), events: data.Events}
	opts := c.Options()
	opts.Settings, opts.Audit, opts.Inference = settings, c, forgetfulInference{}
	return catalog.Tools(c, opts)
}

const maxEvents = 1000

// recentAudit is a catalogue whose audit log has only the latest events.
type recentAudit struct {
	*mcptest.Catalog
	mu     sync.Mutex
	events []catalog.Event
}

func (c *recentAudit) Record(_ context.Context, e catalog.Event) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events = append(c.events[max(0, len(c.events)+1-maxEvents):], e)
	return nil
}

func (c *recentAudit) QueryAudit(ctx context.Context, v catalog.Viewer, in catalog.QueryAuditInput) (catalog.Page[catalog.Event], catalog.Count, error) {
	c.mu.Lock()
	snapshot := mcptest.NewCatalog(mcptest.CatalogData{Events: c.events})
	c.mu.Unlock()
	return snapshot.QueryAudit(ctx, v, in)
}

type forgetfulInference struct{}

func (forgetfulInference) Providers(ctx context.Context, v catalog.Viewer, tool catalog.ToolName) ([]catalog.Code, error) {
	return new(mcptest.CatalogInference).Providers(ctx, v, tool)
}

func (forgetfulInference) Summarise(ctx context.Context, v catalog.Viewer, provider catalog.Code, in catalog.SummariseInput, assets []catalog.Asset) (catalog.Text, error) {
	return new(mcptest.CatalogInference).Summarise(ctx, v, provider, in, assets)
}

func (forgetfulInference) Propose(ctx context.Context, v catalog.Viewer, provider catalog.Code, in catalog.ProposeInput, candidates []catalog.Asset) (catalog.Proposal, error) {
	return new(mcptest.CatalogInference).Propose(ctx, v, provider, in, candidates)
}
