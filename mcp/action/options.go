package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action/connection"
	"github.com/assetmcp/assetmcp/mcp/action/items"
	"github.com/assetmcp/assetmcp/mcp/internal/uuid"
)

// The defaults of the [Options] that have the same names.
const (
	Timeout     = 10 * time.Second
	Lifetime    = 20 * time.Minute
	MaxPerOwner = 32
	MaxDrafts   = 256
)

// Options are the host's part of a [Set]. Nil options mean the zero value, which
// serves actions that have no page, connection or items. A limit that is zero
// takes its default.
type Options struct {
	// Store keeps drafts and proposals. An action with a page or a connection
	// needs it. A host of one process can use a [MemoryStore].
	Store Store

	// Present shows the caller a card that opens a draft when clicked. It must
	// not open the draft by itself. An action with a page needs it.
	Present func(ctx context.Context, caller mcp.Caller, card Card) error

	// Items holds the host's collections. A plugin approved for items needs it.
	Items items.Store

	// Connections holds a provider for each name that an action declares.
	Connections map[string]connection.Provider

	// WriteScope, if set, is an OAuth scope that a caller needs in order to write.
	// Without it even a superuser cannot list or call an action that is not
	// read-only, open that action's drafts, or confirm a proposal. This holds over
	// HTTP too, so add the scope to the callers of the host's own sessions.
	WriteScope string

	// Timeout is how long a call may take; its context can end it sooner.
	// Sending a confirmed proposal has the same time again.
	Timeout time.Duration

	// Lifetime is how long a draft or a proposal lasts.
	Lifetime time.Duration

	// MaxPerOwner is how many unexpired drafts one caller may have. Counted
	// separately, it is also how many proposals they may have pending.
	MaxPerOwner int

	// MaxDrafts is how many unexpired drafts all callers together may have.
	MaxDrafts int

	// MaxProposalsKept is how many unexpired proposals one caller may have,
	// counting those that were confirmed or cancelled. The default is four times
	// MaxPerOwner. Replicas share this limit if the store is a [RecordCounter].
	MaxProposalsKept int

	// Observe hears of every HTTP request once, with the cause of any failure.
	// The event's Method names the method of the Set, such as "Post". MCP calls go
	// to the registry's observer instead.
	Observe func(context.Context, mcp.Event)

	// Now dates drafts and proposals. The default is [time.Now].
	Now func() time.Time

	// NewID returns the id of a new draft or proposal, which must be a UUID in
	// lower case. The default is a random one.
	NewID func() string
}

// withDefaults returns a copy of o that has its defaults filled in.
func (o Options) withDefaults() Options {
	o.Connections = maps.Clone(o.Connections)
	o.Timeout, o.Lifetime = cmp.Or(o.Timeout, Timeout), cmp.Or(o.Lifetime, Lifetime)
	o.MaxPerOwner, o.MaxDrafts = cmp.Or(o.MaxPerOwner, MaxPerOwner), cmp.Or(o.MaxDrafts, MaxDrafts)
	o.MaxProposalsKept = cmp.Or(o.MaxProposalsKept, 4*min(o.MaxPerOwner, math.MaxInt/4))
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.NewID == nil {
		o.NewID = uuid.Random[string]
	}
	return o
}

func (o *Options) check() error {
	switch {
	case min(o.Timeout, o.Lifetime) < time.Millisecond:
		return errors.New("action: Options.Timeout and Options.Lifetime must be at least a millisecond")
	case min(o.MaxPerOwner, o.MaxDrafts, o.MaxProposalsKept) < 0:
		return errors.New("action: Options.MaxPerOwner, MaxDrafts and MaxProposalsKept cannot be negative")
	case strings.ContainsFunc(o.WriteScope, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }):
		return errors.New("action: Options.WriteScope must be one scope: printable ASCII with no space, quote or backslash")
	}
	return nil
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
