package workflow

import (
	"context"
	"time"

	"github.com/assetmcp/assetmcp/contracts"
)

// An Act is something that a requester or a reviewer did to a resolution.
type Act struct {
	Kind        ActKind            `json:"kind"`
	By          string             `json:"by"` // their requester id
	At          time.Time          `json:"at"`
	Revision    contracts.Revision `json:"revision"`
	CandidateID contracts.Segment  `json:"candidateId,omitzero"` // the one that was approved, rejected or confirmed

	// InPerson says of a confirmation that the client put the question to a
	// person, who accepted. See [model.Call].Approved.
	InPerson bool `json:"inPerson,omitzero"`
}

// An ActKind says what was done.
type ActKind string

// The kinds of act. Approving and rejecting are a reviewer's.
const (
	Requested ActKind = "requested"
	Retried   ActKind = "retried"
	Approved  ActKind = "approved"
	Rejected  ActKind = "rejected"
	Confirmed ActKind = "confirmed"
	Cancelled ActKind = "cancelled"
)

// History returns who did what to a resolution, oldest first, or
// [model.ErrNotFound]. It is for the host's own audit, and checks no access.
func (e *Engine) History(ctx context.Context, id contracts.Segment) ([]Act, error) {
	r, err := e.load(ctx, id)
	if err != nil {
		return nil, err
	}
	return r.History, nil
}

// note adds an act to the present revision's history.
func (e *Engine) note(r *resolution, act Act) {
	act.At, act.Revision = e.now(), r.current().Request.Revision
	r.History = append(r.History, act)
}
