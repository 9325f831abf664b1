package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A draft is a private copy of one result, for the action's page to open.
type draft[In, Out any] struct {
	result[In, Out]
	draftLink
}

type draftLink struct {
	Title     string `json:"title"`
	PageID    string `json:"pageId"`
	DraftID   string `json:"draftId"`
	ExpiresAt string `json:"expiresAt"`
	Href      string `json:"href"`
}

// A storedDraft is the data of a draft's record. Hosts hold these bytes, so a
// change needs a new version and a reader for this one.
type storedDraft[In, Out any] struct {
	Version int            `json:"version" const:"1"`
	Turn    string         `json:"turn"`
	Draft   draft[In, Out] `json:"draft"`
}

// A rawDraft is a stored draft of any action.
type rawDraft = storedDraft[json.RawMessage, json.RawMessage]

func saveDraft[In, Out any](ctx context.Context, c *Call, of result[In, Out]) (draft[In, Out], error) {
	e, opts := c.endpoint, &c.set.opts
	now := opts.Now()
	r, stored, err := newRecord(c, KindDraft, now, func(r Record) storedDraft[In, Out] {
		return storedDraft[In, Out]{Turn: turnOf(ctx), Draft: draft[In, Out]{of, draftLink{
			Title: e.Title, PageID: e.Page, DraftID: r.ID, ExpiresAt: string(contracts.TimestampOf(r.ExpiresAt)),
			Href: "/extensions/" + e.namespace + "/" + e.Page + "?draft=" + r.ID,
		}}}
	})
	if err == nil {
		err = awaitError(ctx, func() error {
			return opts.Store.Insert(ctx, r, Quota{PerOwner: opts.MaxPerOwner, Total: opts.MaxDrafts}, now)
		})
	}
	if errors.Is(err, ErrQuota) {
		err = failure(errTooManyDrafts, fmt.Sprintf("Wait for one to expire, which takes up to %.0f minutes.", math.Ceil(opts.Lifetime.Minutes())), err)
	}
	return stored.Draft, err
}

// GetDraft answers GET /extensions/{namespace}/drafts/{id}. Anything but an
// unexpired draft of the caller's in that namespace gets the same 404. An owner who
// no longer passes the action's gate, or lacks a write scope that it needs, gets 403.
func (s *Set) GetDraft(ctx context.Context, caller mcp.Caller, namespace, id string) Response {
	return s.respond(ctx, "GetDraft", caller, func(*mcp.Event) ([]byte, error) {
		stored, err := s.openDraft(ctx, caller, id, func(stored rawDraft) bool { return stored.Draft.Namespace == namespace })
		if errors.Is(err, ErrNoRecord) {
			err = failure(errNoDraft, "Run the action again to make a new one.", err)
		}
		if err != nil {
			return nil, err
		}
		return schema.Marshal(stored.Draft)
	})
}

// openDraft returns a live draft of the caller's that fits, or ErrNoRecord, and
// checks again that the caller may use its action.
func (s *Set) openDraft(ctx context.Context, caller mcp.Caller, id string, fits func(rawDraft) bool) (rawDraft, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	stored, _, err := load[rawDraft](ctx, s, caller, KindDraft, id)
	if err != nil {
		return rawDraft{}, err
	}
	if !fits(stored) {
		return rawDraft{}, ErrNoRecord
	}
	d := stored.Draft
	i := slices.IndexFunc(s.endpoints, func(e *endpoint) bool { return e.namespace == d.Namespace && e.id == d.ActionID })
	if i < 0 {
		return rawDraft{}, unknownAction()
	}
	return stored, s.permit(ctx, caller, s.endpoints[i])
}
