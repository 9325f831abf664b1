package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// Config configures an [Engine]. The first four fields are required, and any
// other that is zero takes its default. Replicas must agree on all of them.
type Config struct {
	Catalog Catalog
	Store   Store
	Signer  *review.Signer // signs confirmation tokens

	// Options are those of [model.Tools], and need Flags and Replays. Leave
	// ReplayOptions.Recover nil: the engine supplies it.
	Options model.Options

	// Importer handles attached files and providers' sources. Without one, an
	// attachment is refused.
	Importer Importer

	// Providers are asked in order when the catalogue has no match of high
	// assurance, while [contracts.FlagHarvest] is on. Generators are asked after
	// them, while [contracts.FlagGeneration] is on. A revision asks at most five
	// in all, and fetches at most three of their results.
	Providers, Generators []Provider

	// MaxFileBytes, if positive, lets agents read a model's files of up to that
	// size as resources. By default no files are served.
	MaxFileBytes int64

	// Questions returns up to three questions for the user, to go with a
	// candidate of low assurance. By default there is one plain question.
	Questions func(q Query, candidate Model) []model.Question

	// SelfReview lets a reviewer decide on an import that they asked for themselves.
	SelfReview bool

	// Quota bounds each requester. The defaults are 256 resolutions and 1 GiB.
	Quota Quota

	// MaxAttempts is how often a stage is tried before the engine gives up on it.
	// The waits between attempts grow from 1 second to 5 minutes. The default is 6.
	MaxAttempts int

	// TokenLifetime is how long a confirmation token lasts. Once it is half over,
	// getting the resolution gives the next token, so none is handed out just before
	// it expires. The default is 24 hours.
	TokenLifetime time.Duration

	// Report hears of the problems that no tool call can report: a catalogue
	// model or a reviewer's case that was skipped, and each error of a background stage.
	Report func(ctx context.Context, err error)

	// Now is the clock. The default is [time.Now].
	Now func() time.Time
}

// An Engine runs resolutions. It keeps nothing outside its store, so any number
// of replicas may share one, and it is safe for concurrent use.
type Engine struct {
	cfg       Config
	providers []provider
}

// New returns an engine, or an error that names what is wrong with cfg.
func New(cfg Config) (*Engine, error) {
	e := &Engine{cfg: cfg.withDefaults()}
	for _, p := range cfg.Providers {
		e.providers = append(e.providers, provider{p, model.WorkHarvest, contracts.ProvenanceProvider})
	}
	for _, p := range cfg.Generators {
		e.providers = append(e.providers, provider{p, model.WorkGeneration, contracts.ProvenanceGenerated})
	}
	if err := cmp.Or(e.cfg.check(), e.checkProviders()); err != nil {
		return nil, fmt.Errorf("workflow: %w", err)
	}
	if memory, ok := cfg.Store.(interface{ attach(*Engine) }); ok {
		memory.attach(e)
	}
	return e, nil
}

func (c Config) withDefaults() Config {
	c.Quota = Quota{cmp.Or(c.Quota.Unfinished, 256), cmp.Or(c.Quota.StagedBytes, 1<<30)}
	c.MaxAttempts = cmp.Or(c.MaxAttempts, 6)
	c.TokenLifetime = cmp.Or(c.TokenLifetime, 24*time.Hour).Truncate(time.Second)
	if c.Options.Requester == nil {
		c.Options.Requester = model.RequesterID
	}
	if c.Report == nil {
		c.Report = func(context.Context, error) {}
	}
	if c.Now == nil {
		c.Now = time.Now
	}
	return c
}

func (c *Config) check() error {
	_, publishes := c.Catalog.(Publisher)
	switch {
	case c.Catalog == nil || c.Store == nil || c.Signer == nil || c.Options.Flags == nil || c.Options.Replays == nil:
		return errors.New("an engine needs a Catalog, a Store, a Signer, Options.Flags and Options.Replays")
	case c.Options.ReplayOptions.Recover != nil:
		return errors.New("leave Options.ReplayOptions.Recover nil, since the engine supplies it")
	case c.Importer != nil && !publishes:
		return errors.New("with an Importer, the Catalog must be a Publisher")
	case c.Importer == nil && len(c.Providers)+len(c.Generators) > 0:
		return errors.New("providers and generators need an Importer")
	case c.Quota.Unfinished < 0 || c.Quota.StagedBytes < 0 || c.MaxAttempts < 0 || c.MaxFileBytes < 0 || c.TokenLifetime <= 0:
		return errors.New("no limit may be negative, and TokenLifetime must be a second or more")
	}
	return nil
}

func (e *Engine) checkProviders() error {
	ids := []contracts.ID{attachmentSource}
	for _, p := range e.providers {
		if p.Provider == nil {
			return errors.New("a provider is nil")
		}
		if _, err := schema.Normalize(p.ID()); err != nil {
			return fmt.Errorf("a provider's id: %w", err)
		}
		if slices.Contains(ids, p.ID()) {
			return fmt.Errorf("the provider id %q is taken", p.ID())
		}
		ids = append(ids, p.ID())
	}
	return nil
}

// Tools returns the model tools and their resources, served by the engine.
func (e *Engine) Tools() mcp.Family {
	opts := e.cfg.Options
	opts.ReplayOptions.Recover = e.Recover
	family := model.Tools(e.Backend(), opts)
	if e.cfg.MaxFileBytes > 0 {
		e.serveFiles(&family)
	}
	return family
}

// Backend returns the engine as a [model.Backend], for the suite that tests
// one. Serve it with [Engine.Tools], which adds crash recovery and files.
func (e *Engine) Backend() model.Backend { return backend{e} }

// Prune deletes each resolution that nothing has changed for the given time,
// whether it was finished or abandoned, with its staged files. It returns how
// many it deleted. Call it regularly, from any replica.
//
// However short keep is, a resolution stays while a replay may need it: for the
// retention of [idempotency.Options], and an hour more in case clocks differ.
func (e *Engine) Prune(ctx context.Context, keep time.Duration) (int, error) {
	retention := cmp.Or(e.cfg.Options.ReplayOptions.Retention, idempotency.DefaultRetention)
	return e.cfg.Store.Prune(ctx, e.now().Add(-max(keep, retention+time.Hour)))
}

func (e *Engine) now() time.Time { return e.cfg.Now().UTC().Truncate(time.Millisecond) }
