package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Outcome is the result of a check.
type Outcome string

// The outcomes of a check.
const (
	OutcomePassed  Outcome = "passed"
	OutcomeBlocked Outcome = "blocked"
)

// Constraint implements [schema.Constrained].
func (Outcome) Constraint() schema.Constraint { return schema.Enum(OutcomePassed, OutcomeBlocked) }

// A GateKind names a check that a candidate must pass to be confirmable.
type GateKind string

// The hard gates.
const (
	GateMalwareScan                GateKind = "malware-scan"
	GateSourceFormatValidation     GateKind = "source-format-validation"
	GatePVOXValidation             GateKind = "pvox-validation"
	GateFidelityValidation         GateKind = "fidelity-validation"
	GatePhysicalPropertyValidation GateKind = "physical-property-validation"
	GateRendererValidation         GateKind = "renderer-validation"
	GateAccessibilityReview        GateKind = "accessibility-review"
)

// GateKinds returns the hard gates in the order that records list them.
func GateKinds() [7]GateKind {
	return [...]GateKind{
		GateMalwareScan, GateSourceFormatValidation, GatePVOXValidation, GateFidelityValidation,
		GatePhysicalPropertyValidation, GateRendererValidation, GateAccessibilityReview,
	}
}

// Constraint implements [schema.Constrained].
func (GateKind) Constraint() schema.Constraint {
	kinds := GateKinds()
	return schema.Enum(kinds[:]...)
}

// GateEvidence is one validator's verdict at one gate. A blocked gate gives reasons.
type GateEvidence struct {
	// Kind names the check, such as the scan for malware.
	Kind GateKind `json:"kind"`

	Outcome          Outcome                    `json:"outcome"`
	ValidatorID      Token                      `json:"validatorId"`
	ValidatorVersion contracts.ImmutableVersion `json:"validatorVersion"`

	// SubjectContentHash names what was checked: the source file's SHA-256 for the
	// malware and source format gates, and the compiled file's BinaryClosureHash for
	// the rest.
	SubjectContentHash contracts.Hash `json:"subjectContentHash"`

	// EvidenceHash repeats the hash of the evidence that the gate judged. For the
	// malware and accessibility gates it is the validator's own.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	// ReasonCodes say why the gate is blocked. A gate that passed may have some too.
	ReasonCodes ReasonCodes `json:"reasonCodes"`

	EvaluatedAt contracts.Timestamp `json:"evaluatedAt"`

	// AttestationToken is the validator's signature, which only the host can verify.
	AttestationToken contracts.SignedToken `json:"attestationToken"`
}

// Conditions implements [schema.Conditional].
func (GateEvidence) Conditions() []schema.Condition {
	return []schema.Condition{schema.If(schema.Is("/outcome", OutcomeBlocked)).Then(schema.NonEmpty("/reasonCodes"))}
}

// copies ties g to what it examined in the candidate.
func (g *GateEvidence) copies(c copier, in *Candidate) {
	const subject, evidence = "/subjectContentHash", "/evidenceHash"
	m := &in.ProcessingManifest
	if g.Kind == GateMalwareScan || g.Kind == GateSourceFormatValidation {
		claim(c, subject, &g.SubjectContentHash, in.Provenance.ContentHash, "provenance.contentHash")
	} else {
		mirror(c, subject, &g.SubjectContentHash, m.BinaryClosureHash, "the manifest's binaryClosureHash")
	}
	switch g.Kind {
	case GateSourceFormatValidation:
		claim(c, evidence, &g.EvidenceHash, m.Converter.EvidenceHash, "the manifest's converter.evidenceHash")
	case GatePVOXValidation:
		claim(c, evidence, &g.EvidenceHash, m.PVOX.ValidationEvidenceHash, "the manifest's pvox.validationEvidenceHash")
	case GateFidelityValidation:
		claim(c, evidence, &g.EvidenceHash, m.Fidelity.EvidenceHash, "the manifest's fidelity.evidenceHash")
		claim(c, "/outcome", &g.Outcome, m.Fidelity.Outcome, "the manifest's fidelity.outcome")
	case GatePhysicalPropertyValidation:
		mirror(c, evidence, &g.EvidenceHash, m.PhysicalEvidenceHash, "the manifest's physicalEvidenceHash")
	case GateRendererValidation:
		mirror(c, evidence, &g.EvidenceHash, in.RenderEvidence.EvidenceHash, "renderEvidence.evidenceHash")
	}
}

func sortGates(gates *[7]GateEvidence) {
	order := GateKinds()
	rule.SortByKind(gates[:], order[:], func(g GateEvidence) GateKind { return g.Kind })
}
