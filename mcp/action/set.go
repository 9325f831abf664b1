package action

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
	"github.com/assetmcp/assetmcp/mcp/internal/uuid"
)

// Options are the host's part of a [Set]. Nil options mean the zero value, which
// serves actions that have no page, connection or items.
type Options struct {
	// Store keeps drafts and proposals. A page or a connection needs it.
	Store Store

	// Present shows the caller a card that opens a draft when clicked, and must
	// not open it by itself. A page needs it.
	Present func(ctx context.Context, caller mcp.Caller, card Card) error

	// Items holds the host's collections. A plugin approved for items needs it.
	Items items.Store

	// Connections holds a provider for each name that an action declares.
	Connections map[string]connection.Provider

	// Observe hears of every HTTP request once, with the cause of a failure.
	// The event's Method is that of the Set, such as "Post". MCP calls go to the
	// registry's observer.
	Observe func(context.Context, mcp.Event)

	// Now dates drafts and proposals. The default is [time.Now].
	Now func() time.Time

	// NewID returns a UUID in lower case. The default is a random one.
	NewID func() string
}

// A Set is all the actions of a host. It never changes, and is safe for
// concurrent use.
type Set struct {
	opts      Options
	endpoints []*endpoint
	routes    map[string]*endpoint
	web       *mcp.Registry // the same steps, for the HTTP channel
}

// NewSet checks the plugins and returns their set. Its error has a mistake of
// every action that is wrong.
func NewSet(opts *Options, plugins ...Plugin) (*Set, error) {
	s := &Set{routes: map[string]*endpoint{}}
	if opts != nil {
		s.opts = *opts
		s.opts.Connections = maps.Clone(opts.Connections)
	}
	if s.opts.Now == nil {
		s.opts.Now = time.Now
	}
	if s.opts.NewID == nil {
		s.opts.NewID = uuid.Random[string]
	}
	var errs []error
	for i, p := range plugins {
		if slices.ContainsFunc(plugins[:i], func(other Plugin) bool { return other.Namespace == p.Namespace }) {
			errs = append(errs, fmt.Errorf("action: plugin %q: another plugin has that namespace", p.Namespace))
		}
		endpoints, err := p.endpoints()
		errs, s.endpoints = append(errs, err), append(s.endpoints, endpoints...)
	}
	for _, e := range s.endpoints {
		if missing := s.opts.missing(e); missing != "" {
			errs = append(errs, fmt.Errorf("action %q: it needs Options.%s", e.Route, missing))
		}
		s.routes[e.Route] = e
		// A declared route comes before the short form of another.
		if short := strings.TrimSuffix(e.Route, "/index"); s.routes[short] == nil {
			s.routes[short] = e
		}
	}
	err := errors.Join(errs...)
	if err == nil {
		s.web, err = mcp.NewRegistry(nil, mcp.Family{Tools: s.tools(overHTTP)})
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// missing names an option that e needs and o lacks.
func (o *Options) missing(e *endpoint) string {
	switch {
	case o.Store == nil && (e.Page != "" || e.Connection != ""):
		return "Store"
	case o.Present == nil && e.Page != "":
		return "Present"
	case o.Items == nil && (e.may(ItemsRead) || e.may(ItemsWrite)):
		return "Items"
	case e.Connection != "" && o.Connections[e.Connection] == nil:
		return fmt.Sprintf("Connections[%q]", e.Connection)
	}
	return ""
}

// Tools returns the actions, and present_plugin_result beside them, for
// [mcp.NewRegistry]. A registry takes one set.
func (s *Set) Tools() mcp.Family {
	tools := s.tools(overMCP)
	if len(tools) > 0 {
		tools = append(tools, s.presentTool())
	}
	return mcp.Family{Tools: tools}
}

func (s *Set) tools(ch channel) []mcp.Tool {
	var tools []mcp.Tool
	for _, e := range s.endpoints {
		tools = append(tools, e.typed.tool(s, e, ch))
	}
	return tools
}
