package model

import (
	"cmp"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review"
)

// A Presentation holds what a tool's output shows and a full resolution lacks.
type Presentation struct {
	// ModelIdentifier is the host's name for the best candidate's model.
	// It is needed only if that candidate is confirmable.
	ModelIdentifier contracts.ID

	// PreviewHashes are the hashes of that candidate's four previews, in the order
	// of [contracts.ViewKinds]. If they are left empty the output has no review,
	// which is refused only while the resolution awaits confirmation.
	PreviewHashes [4]contracts.Hash

	// QuestionIDs name the refinement questions, in order. One that is left empty
	// is numbered by its place, as in "question-1".
	QuestionIDs [3]contracts.ID
}

// OutputOf returns the checked output that the tools show for a full resolution.
// It leaves out a best candidate that is not confirmable, and everything that is
// for the host alone: other candidates, manifests, page URLs and evidence tokens.
//
// A refusal is a [*schema.Error]. Faults in r itself are under /record, and the
// others have the output's paths. A valid record is refused if it has text that
// an output may not have: a capital letter in its state's or its match's reason
// codes, an asset id of over 128 characters, or a question with "www." right
// after a long s or a kelvin sign.
func OutputOf(r records.Resolution, p Presentation) (ResolutionOutput, error) {
	var f schema.Faults
	r, err := schema.Normalize(r)
	if f.Include("/record", err); err != nil {
		return ResolutionOutput{}, f.Err()
	}
	out := ResolutionOutput{Resolution: Resolution{
		ResolutionID:    contracts.Segment(r.ResolutionID),
		RequestRevision: r.Request.Revision,
		State:           r.State,
		Attempts:        r.Attempts,
		FinalAssetRef:   projectAsset(r.FinalAssetRef),
		StateReasonCode: contracts.ReasonCode(r.StateReasonCode),
	}}
	for i, prompt := range r.RefinementQuestions {
		id := cmp.Or(p.QuestionIDs[i], contracts.ID("question-"+strconv.Itoa(i+1)))
		out.Resolution.RefinementQuestions = append(out.Resolution.RefinementQuestions, Question{id, contracts.Prose(prompt)})
	}
	if best := r.BestCandidate; best != nil && best.Confirmable() {
		ref := &best.AssetRef
		out.offer(&Candidate{
			ResolutionID:      contracts.Segment(best.ResolutionID),
			CandidateID:       contracts.Segment(best.CandidateID),
			ModelIdentifier:   p.ModelIdentifier,
			AssetRef:          projectRef(ref.Asset, contracts.ID(ref.ProposalID), ref.Kind, ref.ContentHash),
			Evidence:          projectEvidence(best, &f),
			ConfirmationToken: best.ConfirmationToken,
		}, p.PreviewHashes, best.ViewHashes())
	}
	return out.projected(&f)
}

func projectEvidence(c *records.Candidate, f *schema.Faults) review.Evidence {
	e := projectMatchAndSource(c.Match, c.Provenance, c.Rights, f)
	e.TechnicalProfile = c.TechnicalProfile
	e.ProcessingClosureHash = c.ProcessingManifest.ClosureHash
	e.FidelityGateOutcome = review.Fidelity(c.ProcessingManifest.FidelityGate.Outcome)
	for i, g := range c.HardGates {
		e.HardGates[i] = review.Gate{
			Kind: g.Kind, Outcome: string(g.Outcome), ValidatorID: contracts.ID(g.ValidatorID), ValidatorVersion: g.ValidatorVersion,
			SubjectContentHash: g.SubjectContentHash, EvaluatedAt: contracts.Timestamp(g.EvaluatedAt),
		}
	}
	return e
}

// projectMatchAndSource returns the evidence that candidates of both versions
// keep in the same records.
func projectMatchAndSource(m contracts.MatchAssessment, p contracts.Provenance, r contracts.RightsAssessment, f *schema.Faults) review.Evidence {
	const best = "/resolution/bestCandidate"
	assessment, err := review.AssessmentOf(m)
	f.Include(best+"/assessment", err)
	provenance, err := review.ProvenanceOf(p)
	f.Include(best+"/provenance", err)
	rights, err := review.RightsOf(r)
	f.Include(best+"/rights", err)
	return review.Evidence{Assessment: assessment, Provenance: provenance, Rights: rights}
}

func projectRef(existing *contracts.AssetRef, proposal contracts.ID, kind contracts.AssetKind, content contracts.Hash) CandidateAsset {
	if existing != nil {
		return CandidateAsset{Existing: &ExistingAsset{Asset: review.AssetOf(*existing)}}
	}
	return CandidateAsset{Proposed: &ProposedAsset{ProposalID: proposal, Kind: kind, ContentHash: content}}
}

func projectAsset(ref *contracts.AssetRef) *review.Asset {
	if ref == nil {
		return nil
	}
	return new(review.AssetOf(*ref))
}

// offer makes c the best candidate of o, with a review if there are previews.
func (o *ResolutionOutput) offer(c *Candidate, previews, originals [4]contracts.Hash) {
	o.Resolution.BestCandidate = c
	if previews == [4]contracts.Hash{} {
		return
	}
	o.Review = &review.Envelope{Subject: c.Subject(), Evidence: c.Evidence}
	for i, kind := range contracts.ViewKinds() {
		o.Review.Views[i] = review.View{
			Kind:     kind,
			Preview:  review.Preview{ContentIndex: i, SHA256: previews[i]},
			Original: review.Original{URI: contracts.OriginalURI(o.Review.Subject.OriginalURI(kind).String()), SHA256: originals[i]},
		}
	}
}

// projected returns o normalized, unless building it has recorded a fault.
func (o *ResolutionOutput) projected(f *schema.Faults) (ResolutionOutput, error) {
	if err := f.Err(); err != nil {
		return ResolutionOutput{}, err
	}
	return schema.Normalize(*o)
}
