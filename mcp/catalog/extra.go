package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// An Extra is a read-only tool of the host's own that joins the family. It gets
// the same access checks and rate limits, and leaves an audit event that lists no
// ids. Its output is not filtered, so it should pass assets through [Viewer.View].
type Extra struct {
	descriptor mcp.Descriptor
	bind       func(*service) mcp.Tool
}

// NewExtra returns a tool for [Options.Extra]. Its descriptor must be read-only
// and require a capability, and nothing else. Give its name to [NewSettings] too.
func NewExtra[In, Out any](c mcp.Contract[In, Out], handle func(context.Context, Viewer, In) (Out, error)) Extra {
	e := Extra{descriptor: c.Descriptor}
	if handle != nil {
		e.bind = func(s *service) mcp.Tool {
			return newTool(s, c, func(c *call, ctx context.Context, in In) (Out, error) { return handle(ctx, c.viewer, in) })
		}
	}
	return e
}

func (e Extra) check(taken []ToolName, settings *Settings) error {
	d := e.descriptor
	name, err := schema.Normalize(ToolName(d.Name))
	same := func(other ToolName) bool { return toolname.Alias(other) == toolname.Alias(name) }
	switch {
	case e.bind == nil:
		return errors.New("it must come from NewExtra, with a handler")
	case err != nil:
		return err
	case slices.ContainsFunc(taken, same):
		return errors.New("the name is taken")
	case slices.ContainsFunc([]ToolName{"asset.tag", "asset.set_sensitivity", "collection.create"}, same):
		return errors.New("the name is reserved for a tool that writes")
	case !d.Annotations.ReadOnly || d.Annotations.Destructive:
		return errors.New("it must be read-only")
	case d.Requires.Capability == "" || d.Requires.Flag != "" || len(d.Requires.Scopes) > 0:
		return errors.New("it must require a capability, and no flag or scope")
	case !slices.Contains(settings.extra, name):
		return errors.New("the settings do not know it; pass its name to NewSettings")
	}
	return nil
}
