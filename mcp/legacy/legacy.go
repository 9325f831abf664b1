// Package legacy provides the nine asset.* tools that came before the model
// tools, for hosts whose clients still call them.
//
//	reg, err := mcp.NewRegistry(nil, legacy.Tools(handle, legacy.Options{Flags: flags}))
//
// The contract gives them an [Envelope] and access rules but no payload formats,
// so a payload reaches the [Handler] unchecked, and a repeated request id is the
// handler's to notice.
//
// A dot in one tool's name makes some clients hide every tool of the server.
// So these are listed as asset_create_job and so on; either spelling can be called.
package legacy

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Handler serves all nine tools. Its result is a JSON object.
// It refuses with an [*mcp.Error].
type Handler func(ctx context.Context, caller mcp.Caller, request Envelope) (json.RawMessage, error)

// Options configure [Tools]. Flags is required.
type Options struct {
	// Flags evaluates [contracts.FlagUnifiedAssets].
	Flags mcp.Flags

	// ListDottedNames lists the names as they are, unless the listing is portable.
	ListDottedNames bool
}

// Tools returns the nine tools, served by handle. Each needs the parent feature
// flag and [contracts.CapabilityManagePipeline].
func Tools(handle Handler, opts Options) mcp.Family {
	if handle == nil || opts.Flags == nil {
		return mcp.Family{Err: errors.New("legacy: Tools needs a handler and Options.Flags")}
	}
	family := mcp.Family{ListAliases: !opts.ListDottedNames}
	for _, name := range Names() {
		c := name.contract()
		family.Tools = append(family.Tools, mcp.NewTool(c, mcp.Steps[mcp.Caller, Arguments, output]{
			Access: func(ctx context.Context, caller mcp.Caller) (mcp.Caller, error) {
				return caller, c.Descriptor.Requires.Check(ctx, opts.Flags, caller)
			},
			Handle: func(ctx context.Context, caller mcp.Caller, in Arguments) (output, error) {
				data, err := handle(ctx, caller, Envelope{name, in})
				if err != nil {
					return nil, err
				}
				return parseOutput(data)
			},
		}))
	}
	return family
}

// Definitions returns the nine tools in the order that they are listed.
func Definitions() []*mcp.Definition {
	var definitions []*mcp.Definition
	for _, name := range Names() {
		definitions = append(definitions, name.contract().Definition())
	}
	return definitions
}

func (n Name) contract() mcp.Contract[Arguments, output] {
	c := mcp.Contract[Arguments, output]{Descriptor: mcp.Descriptor{
		Name:         string(n),
		OutputSchema: json.RawMessage(`{"type":"object"}`),
		Annotations:  mcp.Annotations{ReadOnly: !n.Mutates(), Destructive: n.Mutates(), Idempotent: !n.Mutates(), OpenWorld: n.Mutates()},
		Requires:     mcp.Requirements{Flag: contracts.FlagUnifiedAssets, Capability: contracts.CapabilityManagePipeline},
	}}
	c.Descriptor.Title, c.Descriptor.Description = n.words()
	c.Descriptor.Description += " For pipeline operators. The server defines the payload; do not guess it."
	c.Repair.Untouched = []string{"/payload"}
	return c
}
