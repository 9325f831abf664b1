package model

import (
	"cmp"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// A PVOXPresentation holds what a tool's output shows and a PVOX resolution
// lacks. It is used only if the best candidate is confirmable.
type PVOXPresentation struct {
	// ModelIdentifier and PreviewHashes are as in [Presentation].
	ModelIdentifier contracts.ID
	PreviewHashes   [4]contracts.Hash

	// TriangleCount is that of the mesh from which the voxels were compiled. The
	// registry holds it to the request's maxTriangles, like any other model's.
	TriangleCount int

	// HumanReview is the host's record that a person has passed the candidate,
	// for which PVOX has no gate. Its Kind and SubjectContentHash may be left empty.
	HumanReview review.Gate
}

// OutputOfPVOX is like [OutputOf] for a PVOX resolution. Its result passes
// [CheckAgreement]. It recomputes no hash: for that, see [pvox.Verify].
//
// The output has four gates where the record has seven. The malware scan and the
// accessibility review keep their names. The other five become the technical
// validation, which names the validator of [pvox.GatePVOXValidation] and has the
// time of the last of them. The human review comes from p.
//
// Besides the reason codes and asset ids that OutputOf refuses, an output cannot
// have a question that holds a link, or a partition over 1,000,000 metres wide.
func OutputOfPVOX(r pvox.Resolution, p PVOXPresentation) (ResolutionOutput, error) {
	var f schema.Faults
	r, err := schema.Normalize(r)
	if f.Include("/record", err); err != nil {
		return ResolutionOutput{}, f.Err()
	}
	out := ResolutionOutput{Resolution: Resolution{
		ResolutionID:    contracts.Segment(r.ResolutionID),
		RequestRevision: r.Request.Revision,
		State:           r.State.V1(),
		Attempts:        r.Attempts,
		FinalAssetRef:   projectAsset(r.FinalAssetRef),
		StateReasonCode: r.StateReasonCode,
	}}
	for _, q := range r.RefinementQuestions {
		out.Resolution.RefinementQuestions = append(out.Resolution.RefinementQuestions, Question{contracts.ID(q.QuestionID), contracts.Prose(q.Prompt)})
	}
	if best := r.BestCandidate; best != nil && best.Confirmable() {
		ref := &best.AssetRef
		out.offer(&Candidate{
			ResolutionID:      contracts.Segment(best.ResolutionID),
			CandidateID:       contracts.Segment(best.CandidateID),
			ModelIdentifier:   p.ModelIdentifier,
			AssetRef:          projectRef(ref.Asset, contracts.ID(ref.ProposalID), ref.Kind, ref.ContentHash),
			Evidence:          p.evidence(best, &f),
			ConfirmationToken: best.ConfirmationToken,
		}, p.PreviewHashes, best.ViewHashes())
	}
	return out.projected(&f)
}

// evidence returns what the tools show of a confirmable candidate.
func (p *PVOXPresentation) evidence(c *pvox.Candidate, f *schema.Faults) review.Evidence {
	m, profile := &c.ProcessingManifest, &c.ProcessingManifest.TechnicalProfile
	e := projectMatchAndSource(c.Match.MatchAssessment, c.Provenance, c.Rights, f)
	e.FidelityGateOutcome = review.FidelityPassed // PVOX has no outcome between that and blocked

	// A PVOX file keeps its colours in its voxels, so it has no textures.
	e.TechnicalProfile = contracts.TechnicalProfile{
		Bounds: profile.Bounds.V1(), Dimensions: profile.Dimensions,
		TriangleCount: p.TriangleCount, ByteLength: int64(profile.ArtifactByteLength),
		LODCount: profile.LODCount, HasCollision: profile.HasCollision,
		PartitionCount: profile.PartitionCount, PartitionCellMetres: profile.MaximumPartitionExtentMetres,
	}

	// In an output, the closure covers a model and its parts, and that of a leaf
	// must be its content. The PVOX hash of the same name is neither.
	e.ProcessingClosureHash = m.AssemblyClosureHash
	if m.Kind == contracts.KindLeaf {
		e.ProcessingClosureHash = m.ContentHash
	}
	e.HardGates = p.gates(c, e.ProcessingClosureHash)
	return e
}

// gates maps the seven gates of c onto the four of an output.
func (p *PVOXPresentation) gates(c *pvox.Candidate, closure contracts.Hash) [4]review.Gate {
	var malware, technical, accessibility review.Gate
	var lastTechnical contracts.Timestamp
	for _, g := range c.HardGates {
		shownAs := func(kind contracts.GateKind, subject contracts.Hash) review.Gate {
			return review.Gate{
				Kind: kind, Outcome: string(g.Outcome), ValidatorID: contracts.ID(g.ValidatorID),
				ValidatorVersion: contracts.Version(g.ValidatorVersion), SubjectContentHash: subject, EvaluatedAt: g.EvaluatedAt,
			}
		}
		switch g.Kind {
		case pvox.GateMalwareScan:
			malware = shownAs(contracts.GateMalwareScan, g.SubjectContentHash)
		case pvox.GateAccessibilityReview:
			accessibility = shownAs(contracts.GateAccessibilityReview, closure)
		case pvox.GatePVOXValidation:
			technical = shownAs(contracts.GateTechnicalValidation, closure)
			fallthrough
		default:
			lastTechnical = max(lastTechnical, g.EvaluatedAt)
		}
	}
	technical.EvaluatedAt = lastTechnical

	human := p.HumanReview
	human.Kind = cmp.Or(human.Kind, contracts.GateHumanReview)
	human.SubjectContentHash = cmp.Or(human.SubjectContentHash, closure)
	return [...]review.Gate{malware, technical, human, accessibility}
}
