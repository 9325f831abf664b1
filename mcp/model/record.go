package model

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// A Record is what a backend has stored of one resolution.
type Record struct {
	Owner   string                // the Requester of the call that made it
	Request contracts.RequestSpec // of its present revision; outputs are held to its ranker and hard constraints
	Output  ResolutionOutput      // as ToolGet returns it
	PVOX    bool                  // whether its best candidate is a PVOX model

	// V2, if set, is the PVOX record behind Output, and implies PVOX. The two must
	// pass [CheckAgreement], and V2 is then what the resolution's resource serves.
	V2 *pvox.Resolution

	// V2Requester is the requester id that V2 must have. Leave it empty if that is
	// [PVOXRequesterID] of Owner; set it if you have a mapping of your own.
	V2Requester pvox.Token

	// AcceptsToken is for a backend that replaces the best candidate's confirmation
	// token over time. It reports whether an earlier one is still good for that
	// candidate. If it is nil, only the token in Output confirms.
	AcceptsToken func(contracts.SignedToken) bool `json:"-"`
}

// Check returns the record normalized, if it is the requester's.
//
// Someone else's record is [ErrNotFound], like one that does not exist. A record
// that is not valid, or is not the one with that id, is the backend's failure.
// The other methods of Record expect one that has passed Check.
func (r Record) Check(id contracts.Segment, requester string) (Record, error) {
	if requester == "" || r.Owner != requester {
		return Record{}, ErrNotFound
	}
	var f schema.Faults
	var err error
	r.Request, err = schema.Normalize(r.Request)
	f.Include("/request", err)
	r.Output, err = schema.Normalize(r.Output)
	f.Include("", err)
	if r.V2 != nil {
		v2, err := schema.Normalize(*r.V2)
		f.Include("/record", err)
		if r.V2 = &v2; f.Err() == nil {
			r.Output.checkAgreement(r.V2, &f)
			f.Equal(r.ownsV2(), "/record/requesterId", "the owner, as PVOXRequesterID or Record.V2Requester gives it")
		}
	}
	if f.Err() == nil {
		r.Output.Resolution.checkID(id, &f)
		r.Output.Resolution.checkRequest(r.Request, &f)
	}
	if err := f.Err(); err != nil {
		return Record{}, fmt.Errorf("model: the backend's record is not valid: %w", err)
	}
	return r, nil
}

// Seen is what the workflow rules saw of a resolution when they let a call
// through. A backend writes only if the stored resolution still gives the same
// Seen, and otherwise returns [ErrChanged].
type Seen struct {
	State    contracts.State
	Revision contracts.Revision

	// Of the best candidate, if there is one.
	CandidateID       contracts.Segment
	ContentHash       contracts.Hash
	ConfirmationToken contracts.SignedToken
}

// Seen returns what the workflow rules look at in r. Compare it with ==.
func (r Resolution) Seen() Seen {
	seen := Seen{State: r.State, Revision: r.RequestRevision}
	if c := r.BestCandidate; c != nil {
		seen.CandidateID, seen.ContentHash, seen.ConfirmationToken = c.CandidateID, c.Assessment.CandidateContentHash, c.ConfirmationToken
	}
	return seen
}

// Refusals for a backend to return.
var (
	// ErrNotFound says that a resolution or a resource does not exist.
	ErrNotFound error = &mcp.Error{Code: mcp.CodeNotFound}

	// ErrChanged says that a resolution is no longer as [Seen], so nothing was written.
	ErrChanged = conflict("The resolution changed while the call was being checked.")
)

func conflict(message string) error {
	return &mcp.Error{Code: mcp.CodeConflict, Message: message, Hint: "Call " + ToolGet + ", then decide again."}
}
