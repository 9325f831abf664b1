package action

import (
	"context"
	"encoding/json"
	"errors"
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

type rawDraft = draft[json.RawMessage, json.RawMessage]

// A storedDraft is the data of a draft's record. Hosts hold these bytes, so a
// change needs a new version and a reader for this one.
type storedDraft struct {
	Version int      `json:"version" const:"1"`
	Turn    string   `json:"turn"`
	Draft   rawDraft `json:"draft"`
}

func (c *Call) saveDraft(ctx context.Context, x exchange[json.RawMessage, json.RawMessage]) (draftLink, error) {
	e := c.endpoint
	stored, err := insert(ctx, c, KindDraft, Quota{PerOwner: MaxPerOwner, Total: MaxDrafts}, func(r Record) storedDraft {
		return storedDraft{Turn: turnOf(ctx), Draft: rawDraft{
			result[json.RawMessage, json.RawMessage]{e.namespace, e.id, x},
			draftLink{
				Title: e.Title, PageID: e.Page, DraftID: r.ID, ExpiresAt: string(contracts.TimestampOf(r.ExpiresAt)),
				Href: "/extensions/" + e.namespace + "/" + e.Page + "?draft=" + r.ID,
			},
		}}
	})
	if errors.Is(err, ErrQuota) {
		err = failure(429, "There are too many drafts.", "Wait for one to expire, which takes up to 20 minutes.", err)
	}
	return stored.Draft.draftLink, err
}

// GetDraft answers GET /extensions/{namespace}/drafts/{id}. Anything but a live
// draft of the caller's in that namespace gets the same 404, and an owner who no
// longer passes the action's gate gets 403.
func (s *Set) GetDraft(ctx context.Context, caller mcp.Caller, namespace, id string) Response {
	return s.respond(ctx, &mcp.Event{Method: "GetDraft", Caller: caller}, func() ([]byte, error) {
		d, err := s.openDraft(ctx, caller, id, func(stored storedDraft) bool { return stored.Draft.Namespace == namespace })
		if errors.Is(err, ErrNoRecord) {
			err = failure(404, "There is no such draft.", "Run the action again to make a new one.", err)
		}
		if err != nil {
			return nil, err
		}
		return schema.Marshal(d)
	})
}

// openDraft returns a live draft of the caller's that fits, or ErrNoRecord, and
// checks the gate of its action again.
func (s *Set) openDraft(ctx context.Context, caller mcp.Caller, id string, fits func(storedDraft) bool) (rawDraft, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	stored, _, err := load[storedDraft](ctx, s, caller, KindDraft, id)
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
	return d, s.endpoints[i].Gate.check(caller)
}
