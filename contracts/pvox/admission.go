package pvox

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Admission says whether a candidate may be confirmed.
type Admission string

// The two forms of a candidate.
const (
	AdmissionConfirmable Admission = "confirmable"
	AdmissionDiagnostic  Admission = "diagnostic" // kept only to show why it failed
)

// Constraint implements [schema.Constrained].
func (Admission) Constraint() schema.Constraint {
	return schema.Enum(AdmissionConfirmable, AdmissionDiagnostic)
}

// Confirmable reports whether c, which must have been parsed or normalized, may
// be confirmed. Low assurance and a duty to give credit do not prevent it.
func (c *Candidate) Confirmable() bool { return c.AdmissionStatus == AdmissionConfirmable }

func admissionConditions() []schema.Condition {
	confirmable := schema.Is("/admissionStatus", AdmissionConfirmable)
	return []schema.Condition{
		rule.OnlyWhen(confirmable, "/confirmationBinding", "/confirmationToken"),
		schema.If(confirmable).
			Then(schema.Is("/confirmationRequired", true), schema.Not(schema.Has("/blockingReasonCodes"))).
			Else(schema.Is("/confirmationRequired", false)),
	}
}

func (c *Candidate) checkAdmission(f *schema.Faults) {
	const path = "/blockingReasonCodes"
	blockers := c.blockers()
	if c.Confirmable() != (blockers == nil) {
		f.Add("/admissionStatus", schema.CodeMismatch,
			`must be "diagnostic" if the match, the rights, a required capability or a gate blocks the candidate, and "confirmable" if not`)
		return
	}
	f.Equal(c.BlockingReasonCodes == nil || slices.Equal(c.BlockingReasonCodes, blockers), path, "what blocks the candidate, in order, or be left out")
	f.Check(!slices.ContainsFunc(blockers, func(code contracts.ReasonCode) bool { return len(code) > maxNameLength }),
		"/hardGates", schema.CodeMaxLength, "must give reasons that fit in 128 characters with the gate's kind and a colon before them")
	c.BlockingReasonCodes = blockers
}

// blockers lists what keeps c from being confirmed. Its gates must be sorted.
func (c *Candidate) blockers() []contracts.ReasonCode {
	var codes []contracts.ReasonCode
	add := func(parts ...string) { codes = append(codes, contracts.ReasonCode(strings.Join(parts, ":"))) }

	if c.Match.Assurance == contracts.AssuranceNone {
		add("semantic-assurance-none")
	}
	if !c.Match.HardConstraintPass {
		add("semantic-hard-constraints-failed")
	}
	if s := c.Rights.Status; s == contracts.RightsQuarantined || s == contracts.RightsBlocked {
		add("rights", string(s))
	}
	for _, capability := range c.ProcessingManifest.RequiredCapabilities {
		if s := c.ProcessingManifest.status(capability); s != StatusSupported {
			add("capability", string(capability), string(s))
		}
	}
	for i := range c.HardGates {
		if gate := &c.HardGates[i]; gate.Outcome == OutcomeBlocked {
			for _, reason := range gate.ReasonCodes {
				add(string(gate.Kind), string(reason))
			}
		}
	}
	return codes
}
