package action

import (
	"context"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// A Spec declares all of an action but its types and handler.
type Spec struct {
	// Route is the static POST path, which starts with the plugin's namespace.
	// The other segments, joined with hyphens, are the action's id; a final "index"
	// is dropped. So /props/price/quote has the id price-quote, and its tool is
	// plugin_props__price_quote.
	Route string

	// Title and Description tell people and models what the action does, and Gate
	// says who may call it. All three are required.
	Title, Description string
	Gate               Gate

	// ReadOnly refuses the handler any write, and tells clients so.
	ReadOnly bool

	// Page, if set, names a page of the plugin's UI. Each MCP call then saves a
	// draft: a private copy of its result, which that page can open.
	Page string

	// Connection, if set, names a provider in [Options.Connections]. Only a user
	// who has connected their account there may call the action.
	Connection string
}

// Union marks the struct that embeds it as a choice. Its other fields are
// pointers, one for each alternative. Input sets the first that fits, and output
// must set exactly one.
type Union = schema.Union

// A Handler does an action's work. It should stop when ctx ends, since nobody
// waits for it after that.
type Handler[In, Out any] func(ctx context.Context, call *Call, in In) (Out, error)

// An Action is a [Spec] with its handler. It is served as part of a [Plugin].
type Action struct {
	spec  Spec
	typed typed
}

// New declares an action. [NewSet] reports any mistake in it.
func New[In, Out any](spec Spec, handle Handler[In, Out]) Action { return Action{spec, handle} }

// typed is a Handler with its types hidden.
type typed interface {
	check() error
	shapes() shapes
	tool(*Set, *endpoint, channel) mcp.Tool
}

func (h Handler[In, Out]) check() error {
	var errs []error
	if h == nil {
		errs = append(errs, errors.New("its handler is nil"))
	}
	if err := shape.Check[In](); err != nil {
		errs = append(errs, fmt.Errorf("input: %w", err))
	}
	if err := shape.Check[Out](); err != nil {
		errs = append(errs, fmt.Errorf("output: %w", err))
	}
	return errors.Join(errs...)
}

// shapes are the schemas of one action.
type shapes struct{ input, output, result, draft *shape.Schema }

func (Handler[In, Out]) shapes() shapes {
	return shapes{shape.Of[In](), shape.Of[Out](), shape.Of[result[In, Out]](), shape.Of[draft[In, Out]]()}
}
