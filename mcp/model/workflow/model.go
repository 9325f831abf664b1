package workflow

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// A Model is what a host knows for a fact about one 3D model. It names its
// pictures and files by their hashes, so it is small, and a host may store it
// with encoding/json. A [Bundle] helps to build one.
type Model struct {
	Kind        contracts.AssetKind `json:"kind,omitzero" default:"leaf"`
	ContentHash contracts.Hash      `json:"contentHash"` // of the processed model; it identifies the model

	// ClosureHash covers an assembly and all of its parts. A leaf leaves it empty.
	ClosureHash contracts.Hash `json:"closureHash,omitzero"`

	Provenance review.Provenance          `json:"provenance"`
	Rights     *Rights                    `json:"rights,omitzero"` // nil while undecided
	Credit     Credit                     `json:"credit" default:"{}"`
	Profile    contracts.TechnicalProfile `json:"technicalProfile"`
	Gates      Gates                      `json:"gates" default:"{}"`

	// FidelityWarnings tell the user what processing lost. LowFidelity says that
	// it lost so much that the model is only ever offered with low assurance.
	FidelityWarnings contracts.Lines `json:"fidelityWarnings,omitzero"`
	LowFidelity      bool            `json:"lowFidelity,omitempty"`

	// PVOX marks a PVOX model, which is offered only while that flag is on.
	PVOX bool `json:"pvox,omitempty"`

	Views [4]View `json:"views"` // in the order of [contracts.ViewKinds]
	Files []File  `json:"files,omitzero" maxItems:"1000" uniqueBy:"name"`
}

// Rights is a decision on whether a model's source may be used.
type Rights struct {
	// Status is allowed or attribution-required for a model that may be offered.
	// An import that is quarantined waits for a reviewer, and a blocked one is dropped.
	Status    contracts.RightsStatus `json:"status"`
	LicenseID contracts.ID           `json:"licenseId"` // such as CC-BY-4.0

	DecisionID    contracts.ID        `json:"decisionId"` // names the decision in the host's own records
	PolicyID      contracts.ID        `json:"policyId"`   // the rules by which it was made
	PolicyVersion contracts.Version   `json:"policyVersion"`
	ReviewedAt    contracts.Timestamp `json:"reviewedAt"`
}

// Credit says whose work a model is. If its rights require attribution, it
// needs a creator or a notice.
type Credit struct {
	Title   contracts.Line `json:"title,omitzero" maxLength:"256"`
	Creator contracts.Line `json:"creator,omitzero" maxLength:"256"`
	Notice  contracts.Line `json:"notice,omitzero" maxLength:"512"` // the words to show with the model
	Page    contracts.URL  `json:"page,omitzero"`                   // where the work is published
}

// Gates are the four checks that a model must pass before it is offered.
// One that is nil has not been decided.
type Gates struct {
	MalwareScan         *Pass `json:"malwareScan,omitzero"`         // of the source
	TechnicalValidation *Pass `json:"technicalValidation,omitzero"` // of the processed model, like the rest
	HumanReview         *Pass `json:"humanReview,omitzero"`
	AccessibilityReview *Pass `json:"accessibilityReview,omitzero"`
}

// inOrder returns the gates in the order of [contracts.GateKinds].
func (g Gates) inOrder() []*Pass {
	return []*Pass{g.MalwareScan, g.TechnicalValidation, g.HumanReview, g.AccessibilityReview}
}

// A Pass says that a model passed a gate.
type Pass struct {
	Validator contracts.ID        `json:"validator"` // name it for what it really checks
	Version   contracts.Version   `json:"version"`   // of the validator
	At        contracts.Timestamp `json:"at"`
}

// A View holds the hashes of the two PNG files that show a model from one side.
type View struct {
	Preview  contracts.Hash `json:"preview"`  // 512 pixels square
	Original contracts.Hash `json:"original"` // 1024 pixels square
}

// A File is one of the files that a program needs in order to load a model.
type File struct {
	Name      contracts.Line     `json:"name" maxLength:"512"` // a relative path, such as textures/oak.png
	MediaType contracts.MIMEType `json:"mediaType"`
	Size      int64              `json:"byteLength" minimum:"1"`
	SHA256    contracts.Hash     `json:"sha256"`
}

// Rules implements [schema.Ruler].
func (file *File) Rules(f *schema.Faults) {
	// Agents save files under these names, so none may lead out of a folder.
	name := string(file.Name)
	f.Check(fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, `\:`), "/name", schema.CodeFormat,
		`must be a relative path with no "." or ".." step, backslash or colon`)
}

// Rules implements [schema.Ruler].
func (m *Model) Rules(f *schema.Faults) {
	if m.Kind == contracts.KindLeaf {
		f.Equal(m.closure() == m.ContentHash, "/closureHash", "the contentHash of a leaf")
	} else {
		f.Check(m.ClosureHash != "", "/closureHash", schema.CodeRequired, "is required for an assembly")
	}
	f.Check(!m.LowFidelity || len(m.FidelityWarnings) > 0, "/fidelityWarnings", schema.CodeMinItems, "must say what was lost when fidelity is low")
	if m.Rights != nil && m.Rights.Status == contracts.RightsAttributionRequired {
		f.Check(m.Credit.Creator != "" || m.Credit.Notice != "", "/credit", schema.CodeRequired, "must have a creator or a notice when attribution is required")
	}
}

// Check returns a [*schema.Error] if the engine could never offer m: a fact is
// missing or outside the contract, or m is beyond the limits that apply to
// every request. A host can call it before it adds a model to its catalogue.
func (m Model) Check() error {
	m, err := m.offerable()
	if err != nil {
		return err
	}
	evaluation, err := contracts.Evaluate(contracts.RequestSpec{Query: "anything"}, m.Profile)
	var f schema.Faults
	f.Include("", err)
	for _, code := range evaluation.ReasonCodes {
		f.Add("/technicalProfile", schema.CodeMaximum, "must be within the limits of every request: "+code)
	}
	return f.Err()
}

// offerable returns m normalized, if it is valid and nothing about it is undecided.
func (m Model) offerable() (Model, error) {
	m, err := schema.Normalize(m)
	if err != nil {
		return m, err
	}
	var f schema.Faults
	f.Check(m.mayBeUsed(), "/rights", schema.CodeRequired, "must have the status allowed or attribution-required")
	for i, pass := range m.Gates.inOrder() {
		if pass == nil {
			f.Add("/gates", schema.CodeRequired, fmt.Sprintf("must have a pass for %s", contracts.GateKinds()[i]))
		}
	}
	return m, f.Err()
}

func (m *Model) mayBeUsed() bool {
	return m.Rights != nil && (m.Rights.Status == contracts.RightsAllowed || m.Rights.Status == contracts.RightsAttributionRequired)
}

func (m *Model) isBlocked() bool {
	return m.Rights != nil && m.Rights.Status == contracts.RightsBlocked
}

func (m *Model) needsReview() bool { return !m.mayBeUsed() || slices.Contains(m.Gates.inOrder(), nil) }

func (m *Model) fidelity() review.Fidelity {
	if m.LowFidelity {
		return review.FidelityLowOnly
	}
	return review.FidelityPassed
}

func (m *Model) closure() contracts.Hash { return cmp.Or(m.ClosureHash, m.ContentHash) }
