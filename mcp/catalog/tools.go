package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/uuid"
)

// Options configure [Tools]. Only Audit is required.
type Options struct {
	// Audit gets one event for every call, refused or not. That includes a call
	// to a name that no family of the registry has.
	Audit AuditSink

	// Settings hold the operator's configuration. Nil means the defaults.
	Settings *Settings

	// Inference serves the two AI tools. Without it they do not exist.
	Inference Inference

	// Remotes finds other servers' assets. Without it none is found.
	Remotes Remotes

	// Host is this server's DNS name, with its port if it has one. A URI on it is local.
	Host string

	// Limiter counts calls. The default is a new [MemoryLimiter].
	Limiter Limiter

	// Extra are up to three read-only tools of the host's own.
	Extra []Extra

	// Now and NewID stamp audit events, and Now drives the default limiter.
	// The defaults are [time.Now] and random UUIDs.
	Now   func() time.Time
	NewID func() UUID
}

// MaxTools is the most tools that the family may have, [Extra] ones included.
const MaxTools = 12

// Tools returns the catalogue tools, served by backend.
func Tools(backend Backend, opts Options) mcp.Family {
	if backend == nil || opts.Audit == nil {
		return mcp.Family{Err: errors.New("catalog: Tools needs a backend and Options.Audit")}
	}
	s := newService(backend, opts)
	if err := s.check(); err != nil {
		return mcp.Family{Err: fmt.Errorf("catalog: %w", err)}
	}
	tools := slices.DeleteFunc(s.builtinTools(), func(t mcp.Tool) bool {
		return s.Inference == nil && ToolName(t.Name()).Capability() == CapabilityUseAI
	})
	for _, extra := range s.Extra {
		tools = append(tools, extra.bind(s))
	}
	return mcp.Family{Tools: tools, Unknown: func(ctx context.Context, caller mcp.Caller, name string) error {
		return s.begin(caller, ToolName(name)).audit(ctx, mcp.CodeUnknownTool)
	}}
}

type service struct {
	backend Backend
	Options
}

func newService(backend Backend, opts Options) *service {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.NewID == nil {
		opts.NewID = uuid.Random[UUID]
	}
	if opts.Limiter == nil {
		opts.Limiter = NewMemoryLimiter(opts.Now)
	}
	var extra []ToolName
	for _, e := range opts.Extra {
		extra = append(extra, ToolName(e.descriptor.Name))
	}
	opts.Settings = cmp.Or(opts.Settings, NewSettings(extra...))
	return &service{backend, opts}
}

func (s *service) check() error {
	if s.Host != "" {
		if _, err := schema.Normalize(ActorURI(scheme + s.Host + "/users/a")); err != nil {
			return errors.New("Options.Host must be a DNS name with an optional port, such as art.example.com")
		}
	}
	if len(builtin())+len(s.Extra) > MaxTools {
		return fmt.Errorf("the family holds at most %d tools", MaxTools)
	}
	taken := ToolNames()
	for _, extra := range s.Extra {
		if err := extra.check(taken, s.Settings); err != nil {
			return fmt.Errorf("extra tool %q: %w", extra.descriptor.Name, err)
		}
		taken = append(taken, ToolName(extra.descriptor.Name))
	}
	return nil
}

func (s *service) builtinTools() []mcp.Tool {
	return []mcp.Tool{
		builtinTool(s, ToolFindByTag, (*call).findByTag),
		builtinTool(s, ToolFindSimilar, (*call).findSimilar),
		builtinTool(s, ToolGetAsset, (*call).getAsset),
		builtinTool(s, ToolGetCollection, (*call).getCollection),
		builtinTool(s, ToolSearchCollections, (*call).searchCollections),
		builtinTool(s, ToolFindPosts, (*call).findPosts),
		builtinTool(s, ToolSummarise, (*call).summarise),
		builtinTool(s, ToolPropose, (*call).propose),
		builtinTool(s, ToolQueryAudit, (*call).queryAudit),
	}
}

func builtinTool[In, Out any](s *service, name ToolName, handle func(*call, context.Context, In) (Out, error)) mcp.Tool {
	return newTool(s, contract[In, Out](name), func(c *call, ctx context.Context, in In) (Out, error) {
		out, err := handle(c, ctx, in)
		return truncate(out), err
	})
}
