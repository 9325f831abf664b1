package action

import (
	"context"
	"errors"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// ToolPresent is the tool with which a model offers a draft to the user.
const ToolPresent = "present_plugin_result"

// A Card is an offer to open a draft. [Set.GetDraft] gives the page's address.
type Card struct {
	DraftID   string              `json:"draftId"`
	Namespace string              `json:"namespace"`
	Title     string              `json:"title"`
	ExpiresAt contracts.Timestamp `json:"expiresAt"`
}

type turnKey struct{}

// WithTurn marks the calls made with the returned context as one turn of an
// assistant. A draft can be presented only in the turn that made it. MCP itself
// has no turns, so if a host marks none, all its calls count as one turn.
func WithTurn(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, turnKey{}, id)
}

func turnOf(ctx context.Context) string {
	id, _ := ctx.Value(turnKey{}).(string)
	return id
}

type presentInput struct {
	ResultID string `json:"resultId" description:"The prepared.draftId that an action returned."`
}

type presentOutput struct {
	Presented         bool `json:"presented" const:"true"`
	RequiresUserClick bool `json:"requiresUserClick" const:"true"`
}

func presentContract() mcp.Contract[presentInput, presentOutput] {
	return mcp.Contract[presentInput, presentOutput]{MaxArguments: MaxInput, Descriptor: mcp.Descriptor{
		Name:  ToolPresent,
		Title: "Present a plugin result",
		Description: "Shows the user a card for a draft that a plugin action has just prepared. " +
			"The page opens only if the user clicks the card, so do not say that it is open or that anything was saved.",
		Annotations: mcp.Annotations{ReadOnly: true},
	}}
}

// Definitions returns the tools of this family that are known without a host:
// present_plugin_result.
func Definitions() []*mcp.Definition { return []*mcp.Definition{presentContract().Definition()} }

func (s *Set) presentTool() mcp.Tool {
	return mcp.NewTool(presentContract(), mcp.Steps[mcp.Caller, presentInput, presentOutput]{Access: s.admitToAny, Handle: s.present})
}

func (s *Set) present(ctx context.Context, caller mcp.Caller, in presentInput) (presentOutput, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	stored, err := s.openDraft(ctx, caller, in.ResultID, func(stored rawDraft) bool { return stored.Turn == turnOf(ctx) })
	if errors.Is(err, ErrNoRecord) || hasCode(err, mcp.CodeUnknownTool) {
		err = &mcp.Error{Code: mcp.CodeInvalidArguments, Faults: []schema.Fault{{
			Path: "/resultId", Code: schema.CodeMismatch, Rule: "must be the draftId of a live draft that the caller made in this turn",
		}}}
	}
	if err != nil {
		return presentOutput{}, err
	}
	return presentOutput{}, awaitError(ctx, func() error {
		if s.opts.Present == nil { // the draft is from a replica that still has the page
			return errors.New("action: there is no Options.Present")
		}
		d := stored.Draft
		return s.opts.Present(ctx, caller, Card{d.DraftID, d.Namespace, d.Title, contracts.Timestamp(d.ExpiresAt)})
	})
}
