package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// resolutionFormat marks the stored form, which every later release must read.
// That form holds no download URL and no token.
const resolutionFormat = "assetmcp-resolution/1"

// A resolution is the Data of a [Record]. All revisions are in one record, so
// that a retry is one write, and loses cleanly to a confirm or a cancel.
type resolution struct {
	Format    string      `json:"format"`
	Caller    caller      `json:"caller"`
	Revisions []*revision `json:"revisions"`
	History   []Act       `json:"history"`

	record  Record                    // as it was read
	unsaved map[contracts.Hash][]byte // files for the next write to stage
}

// A caller is as much of an [mcp.Caller] as background work needs to read flags.
type caller struct {
	Subject      string         `json:"subject"`
	Kind         mcp.CallerKind `json:"kind,omitzero"`
	Scopes       []string       `json:"scopes,omitzero"`
	Capabilities []string       `json:"capabilities,omitzero"`
	Superuser    bool           `json:"superuser,omitzero"`
}

// A revision is one try at answering the request.
type revision struct {
	Request  contracts.RequestSpec `json:"request"`
	Answers  []model.Answer        `json:"answers,omitzero"`  // of the retry that began it
	Excluded []contracts.Segment   `json:"excluded,omitzero"` // likewise

	State    contracts.State      `json:"state"`
	Reason   contracts.ReasonCode `json:"reason,omitzero"`
	Failures int                  `json:"failures,omitzero"` // of all its stages
	Tries    int                  `json:"tries,omitzero"`    // failures of the present step

	Search search `json:"search,omitzero"`

	Shown     *candidate       `json:"shown,omitzero"` // what it offered for confirmation
	ShownAt   time.Time        `json:"shownAt,omitzero"`
	Questions []model.Question `json:"questions,omitzero"`

	Confirmation idempotency.OperationID `json:"confirmation,omitzero"`
	Final        *Ref                    `json:"final,omitzero"`
}

// A search is a revision's progress towards a candidate.
type search struct {
	CatalogDone bool                 `json:"catalogDone,omitzero"`
	Miss        contracts.ReasonCode `json:"miss,omitzero"` // why the first near miss would not do
	Kept        []*candidate         `json:"kept,omitzero"` // those that could be offered
	Import      *candidate           `json:"import,omitzero"`

	Asked      []contracts.ID            `json:"asked,omitzero"`      // providers, in order
	Leads      []contracts.SourceAssetID `json:"leads,omitzero"`      // of the last one, not yet fetched
	Fetches    int                       `json:"fetches,omitzero"`    // of all of them
	Authorized []contracts.ID            `json:"authorized,omitzero"` // those that have asked for it
}

// A candidate is a catalogue model if it has a Ref, and otherwise an import,
// whose contents are staged.
type candidate struct {
	ID         contracts.Segment `json:"id"`
	Ref        *Ref              `json:"ref,omitzero"`
	Model      Model             `json:"model"`
	Assessment review.Assessment `json:"assessment,omitzero"`

	Work        model.Work                   `json:"work,omitzero"` // the flag under which it was imported
	Source      Source                       `json:"source,omitzero"`
	Attestation *contracts.RightsAttestation `json:"attestation,omitzero"`
	Manifest    *records.ProcessingManifest  `json:"manifest,omitzero"`
}

func (r *resolution) id() contracts.Segment { return r.record.ID }

func (r *resolution) current() *revision { return r.Revisions[len(r.Revisions)-1] }

// shown returns the candidate with that id, if some revision offered it.
func (r *resolution) shown(id contracts.Segment) *candidate {
	for _, rev := range r.Revisions {
		if rev.Shown != nil && rev.Shown.ID == id {
			return rev.Shown
		}
	}
	return nil
}

// rejects reports whether the user has excluded a model with the same content,
// or an import of the same source. Catalogue models may share a source, such as
// a pack, and still differ.
func (r *resolution) rejects(c *candidate) bool {
	for _, rev := range r.Revisions {
		for _, id := range rev.Excluded {
			old := r.shown(id).Model
			if old.ContentHash == c.Model.ContentHash || c.Ref == nil && old.Provenance.ContentHash == c.Model.Provenance.ContentHash {
				return true
			}
		}
	}
	return false
}

// candidateID returns the id of the present revision's candidate with that key.
// No other revision or resolution has it.
func (r *resolution) candidateID(key string) contracts.Segment {
	return "cand-" + contracts.Segment(contracts.HashOf(fmt.Appendf(nil, "%s %d %s", r.id(), len(r.Revisions), key))[:24])
}

// stage has the next write keep data under the resolution.
func (r *resolution) stage(hash contracts.Hash, data []byte) {
	if r.unsaved == nil {
		r.unsaved = map[contracts.Hash][]byte{}
	}
	r.unsaved[hash] = data
}

// begin adds a revision, whose work is done on behalf of c.
func (r *resolution) begin(c mcp.Caller, rev *revision) {
	r.Caller = caller{c.Subject, c.Kind, c.Scopes, c.Capabilities, c.Superuser}
	r.Revisions = append(r.Revisions, rev)
}

// call returns the call on whose behalf the resolution's work is done.
func (e *Engine) call(r *resolution) model.Call {
	c := r.Caller
	return model.Call{
		Caller:    mcp.Caller{Subject: c.Subject, Kind: c.Kind, Scopes: c.Scopes, Capabilities: c.Capabilities, Superuser: c.Superuser},
		Requester: r.record.Owner,
		Flags:     e.cfg.Options.Flags,
	}
}

// move is the only way in which a revision changes its state.
func (rev *revision) move(to contracts.State, reason contracts.ReasonCode) error {
	if to != rev.State && !slices.Contains(Next(rev.State), to) {
		return fmt.Errorf("workflow: a revision cannot move from %s to %s", rev.State, to)
	}
	rev.State, rev.Reason, rev.Tries = to, reason, 0
	if to == awaitingConfirmation || isFinal(to) {
		rev.Search = search{}
	}
	return nil
}

// load returns a resolution, or [model.ErrNotFound].
func (e *Engine) load(ctx context.Context, id contracts.Segment) (*resolution, error) {
	record, err := e.cfg.Store.Get(ctx, id)
	if errors.Is(err, ErrNotStored) {
		return nil, model.ErrNotFound
	}
	if err != nil {
		return nil, fmt.Errorf("workflow: reading a resolution: %w", err)
	}
	return decode(record)
}

func decode(record Record) (*resolution, error) {
	r := &resolution{record: record}
	if jsonx.Unmarshal(record.Data, r) != nil || r.Format != resolutionFormat || len(r.Revisions) == 0 {
		return nil, fmt.Errorf("workflow: resolution %s is damaged, or from a later release", record.ID)
	}
	return r, nil
}

// deepCopy copies a part of a resolution, so that the host's code cannot change
// what is stored.
func deepCopy[T any](part T) (copied T) {
	data, _ := json.Marshal(part) // it has been stored or checked, so neither can fail
	_ = jsonx.Unmarshal(data, &copied)
	return copied
}

// save writes r, unless it has changed since it was read. A tool call passes its
// operation, which then gets a receipt.
func (e *Engine) save(ctx context.Context, r *resolution, op idempotency.OperationID) error {
	rev := r.current()
	w := Write{Record: r.record, Files: r.unsaved, Quota: e.cfg.Quota}
	w.Record.Version++
	w.Record.State, w.Record.Finished, w.Record.Written = rev.State, isFinal(rev.State), e.now()
	var err error
	if w.Record.Data, err = json.Marshal(r); err != nil {
		return unfit(err) // a stage has left a number that is not finite
	}
	if op != "" {
		w.Receipt = new(e.receipt(op, outcome{ResolutionID: r.id(), Revision: rev.Request.Revision}))
	}
	if e.stage(rev.State) != nil {
		w.Job = &Job{r.id(), backoff(rev.Tries)}
	}
	return e.cfg.Store.Commit(ctx, w)
}

// update applies change to the stored resolution and saves it. If another write
// comes between, it starts again.
func (e *Engine) update(ctx context.Context, id contracts.Segment, op idempotency.OperationID, change func(*resolution) error) (*resolution, error) {
	// A revision has only so many stages, so a write that stays stale has been shut out.
	const rounds = 16
	for range rounds {
		r, err := e.load(ctx, id)
		if err == nil {
			err = change(r)
		}
		if err != nil {
			return nil, unwritten(err)
		}
		if err := e.save(ctx, r, op); !errors.Is(err, ErrStale) {
			return r, refuseQuota(err)
		}
	}
	return nil, model.Down(ErrStale)
}

// unwritten marks a failure that came before any write, so that the call's
// idempotency key stays free.
func unwritten(err error) error {
	worded := mcp.Refusal(err)
	if !worded.IsFailure() {
		return err
	}
	down := mcp.Refusal(model.Down(err))
	if worded.Code == down.Code {
		down.Message, down.Hint, down.RetryAfter = worded.Message, worded.Hint, worded.RetryAfter
	}
	return down
}

func refuseQuota(err error) error {
	if !errors.Is(err, ErrQuota) {
		return err
	}
	return &mcp.Error{
		Code:    mcp.CodeRateLimited,
		Message: "The caller has too many unfinished resolutions, or has attached too much.",
		Hint:    "Confirm or cancel earlier resolutions, then repeat the call. Room for attached files returns only with time.",
		Cause:   err,
	}
}
