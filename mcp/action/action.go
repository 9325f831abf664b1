package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// A Spec declares all of an action but its types and handler.
type Spec struct {
	// Route is the static POST path, which starts with the plugin's namespace.
	// The rest, joined with hyphens and less a final "index", is the action's id:
	// /props/price/quote is price-quote, and the tool plugin_props__price_quote.
	Route string

	Title, Description string // both needed
	Gate               Gate   // needed

	// ReadOnly refuses the handler any write, and tells clients so.
	ReadOnly bool

	// Page names the page of the plugin's UI that opens the action's drafts.
	Page string

	// Connection names the provider at which the caller must have an account.
	Connection string
}

// A Gate says who may call an action. Passing it grants no access to data.
type Gate string

// The gates.
const (
	Authenticated Gate = "authenticated" // any user or service
	Superuser     Gate = "superuser"
)

func (g Gate) check(caller mcp.Caller) error {
	if err := authenticate(caller); err != nil {
		return err
	}
	if g == Superuser && !caller.Superuser {
		return &mcp.Error{Code: mcp.CodePermissionDenied, Message: "Only a superuser may use this action."}
	}
	return nil
}

func authenticate(caller mcp.Caller) error {
	if !caller.IsUser() && (caller.IsAnonymous() || caller.Kind != mcp.CallerService) {
		return &mcp.Error{Code: mcp.CodeUnauthenticated, Challenge: &mcp.Challenge{}}
	}
	return nil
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
	schemas() (input, output json.RawMessage)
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

func (Handler[In, Out]) schemas() (input, output json.RawMessage) {
	return shape.Of[In]().JSON(), shape.Of[Out]().JSON()
}
