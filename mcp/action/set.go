package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// A Set is all the actions of a host. It is safe for concurrent use.
type Set struct {
	opts      Options
	endpoints []*endpoint
	routes    map[string]*endpoint
	web       *mcp.Registry // the same steps, for the HTTP channel

	// proposed has a stub of each proposal made here, which stays Pending, so that
	// MaxProposalsKept holds even if the store is no RecordCounter.
	proposed MemoryStore
}

// NewSet checks the options and the plugins, and returns their set. Its error
// names the first mistake in each action that has one.
func NewSet(opts *Options, plugins ...Plugin) (*Set, error) {
	s := &Set{
		opts:     cmp.Or(opts, &Options{}).withDefaults(),
		routes:   map[string]*endpoint{},
		proposed: MemoryStore{MaxBytes: math.MaxInt},
	}
	errs := []error{s.opts.check()}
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
		s.web, err = mcp.NewRegistry(s.webOptions(), mcp.Family{Tools: s.tools(overHTTP)})
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Set) webOptions() *mcp.Options {
	opts := &mcp.Options{Now: s.opts.Now}
	if s.opts.Observe != nil {
		opts.Observe = func(ctx context.Context, event mcp.Event) {
			event.Method = "Post"
			s.opts.Observe(ctx, event)
		}
	}
	return opts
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
