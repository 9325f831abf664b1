package records

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Gate is one validator's verdict on a candidate.
//
// The gate [contracts.GateHumanReview] must pass before the requester may
// confirm, so it is a studio's own review and not that confirmation.
type Gate struct {
	Kind             contracts.GateKind `json:"kind"`
	Outcome          Outcome            `json:"outcome"`
	ValidatorID      contracts.LaxID    `json:"validatorId"`
	ValidatorVersion contracts.Version  `json:"validatorVersion"`

	// SubjectContentHash says what was examined: the source for the malware scan,
	// and the manifest's ClosureHash for the other gates.
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	ReasonCodes      contracts.LaxIDs       `json:"reasonCodes,omitzero" default:"[]" null:"absent"` // a blocked gate needs one
	EvaluatedAt      contracts.LaxTimestamp `json:"evaluatedAt"`
	AttestationToken contracts.SignedToken  `json:"attestationToken"` // the validator's signature, unlike that of any other gate
}

// Rules implements [schema.Ruler].
func (g *Gate) Rules(f *schema.Faults) {
	f.Check(g.Outcome != OutcomeBlocked || len(g.ReasonCodes) > 0, "/reasonCodes", schema.CodeMinItems, `must not be empty when outcome is "blocked"`)
}

// An Outcome is the verdict of a [Gate].
type Outcome string

// The verdicts of a gate.
const (
	OutcomePassed  Outcome = "passed"
	OutcomeBlocked Outcome = "blocked"
)

// Constraint implements [schema.Constrained].
func (Outcome) Constraint() schema.Constraint { return schema.Enum(OutcomePassed, OutcomeBlocked) }

// checkAndSortGates sorts last, so that a fault has the path of the input.
func (c *Candidate) checkAndSortGates(f *schema.Faults) {
	for i, gate := range c.HardGates {
		subject, name := c.ProcessingManifest.ClosureHash, "the manifest's closureHash"
		if gate.Kind == contracts.GateMalwareScan {
			subject, name = c.Provenance.ContentHash, "provenance.contentHash"
		}
		reused := slices.ContainsFunc(c.HardGates[:i], func(g Gate) bool { return g.AttestationToken == gate.AttestationToken })
		f.InItem("/hardGates", i, func() {
			f.Equal(gate.SubjectContentHash == subject, "/subjectContentHash", name)
			f.Check(!reused, "/attestationToken", schema.CodeUniqueItems, "must differ from that of every earlier gate")
		})
	}
	order := contracts.GateKinds()
	rule.SortByKind(c.HardGates[:], order[:], func(g Gate) contracts.GateKind { return g.Kind })
}
