package mcptest

import (
	"context"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

// CatalogHost is [catalogtest.Host].
const CatalogHost = catalogtest.Host

// CatalogID forwards to [catalogtest.ID].
func CatalogID(n int) catalog.UUID { return catalogtest.ID(n) }

// CatalogTools forwards to [catalogtest.Tools].
func CatalogTools(settings *catalog.Settings) mcp.Family { return catalogtest.Tools(settings) }

// CatalogCaller returns a [Caller] who is also a superuser with every
// capability of the catalogue tools.
func CatalogCaller(subject string) mcp.Caller {
	caller := Caller(subject)
	caller.Capabilities, caller.Superuser = slices.Concat(caller.Capabilities, catalog.Capabilities()), true
	return caller
}

// A CatalogStore is a [catalogtest.Store].
type CatalogStore catalogtest.Store

// TestCatalog forwards to [catalogtest.TestBackend].
func TestCatalog(ctx context.Context, load func(context.Context, CatalogData) (CatalogStore, error)) error {
	if load == nil {
		return catalogtest.TestBackend(ctx, nil)
	}
	return ownFindings(catalogtest.TestBackend(ctx, func(ctx context.Context, data catalogtest.Data) (catalogtest.Store, error) {
		return load(ctx, ownData(data))
	}))
}

// A Catalog is a [catalogtest.Catalog].
type Catalog struct{ *catalogtest.Catalog }

// NewCatalog forwards to [catalogtest.NewCatalog].
func NewCatalog(data CatalogData) *Catalog { return &Catalog{catalogtest.NewCatalog(data.forwarded())} }

// Options returns options that use c and a new [CatalogInference], on [CatalogHost].
func (c *Catalog) Options() catalog.Options {
	return catalog.Options{Audit: c, Remotes: c, Inference: new(CatalogInference), Host: CatalogHost}
}

// A CatalogDelivery is a [catalogtest.Delivery].
type CatalogDelivery catalogtest.Delivery

// A CatalogInference is a [catalogtest.Inference].
type CatalogInference catalogtest.Inference

// Providers implements [catalog.Inference].
func (m *CatalogInference) Providers(ctx context.Context, v catalog.Viewer, tool catalog.ToolName) ([]catalog.Code, error) {
	return (*catalogtest.Inference)(m).Providers(ctx, v, tool)
}

// Summarise implements [catalog.Inference].
func (m *CatalogInference) Summarise(ctx context.Context, v catalog.Viewer, provider catalog.Code, in catalog.SummariseInput, assets []catalog.Asset) (catalog.Text, error) {
	return (*catalogtest.Inference)(m).Summarise(ctx, v, provider, in, assets)
}

// Propose implements [catalog.Inference].
func (m *CatalogInference) Propose(ctx context.Context, v catalog.Viewer, provider catalog.Code, in catalog.ProposeInput, candidates []catalog.Asset) (catalog.Proposal, error) {
	return (*catalogtest.Inference)(m).Propose(ctx, v, provider, in, candidates)
}

// Sent returns every request so far, those that failed too.
func (m *CatalogInference) Sent() []CatalogDelivery {
	return convert((*catalogtest.Inference)(m).Sent(), func(d catalogtest.Delivery) CatalogDelivery { return CatalogDelivery(d) })
}
