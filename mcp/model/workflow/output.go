package workflow

import (
	"time"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// output returns a revision as the tools show it. It reads no picture.
func (e *Engine) output(r *resolution, rev *revision) model.ResolutionOutput {
	const maxAttempts = 100 // that the contract can show
	out := model.ResolutionOutput{Resolution: model.Resolution{
		ResolutionID: r.id(), RequestRevision: rev.Request.Revision, Attempts: min(1+rev.Failures, maxAttempts),
		State: rev.State, StateReasonCode: rev.Reason,
	}}
	if rev.State != awaitingConfirmation && rev.State != promoting && rev.State != completed {
		return out
	}
	c := rev.Shown
	best := &model.Candidate{
		ResolutionID: r.id(), CandidateID: c.ID, ModelIdentifier: c.identifier(), AssetRef: c.asset(), Evidence: c.evidence(),
		ConfirmationToken: e.cfg.Signer.Sign(r.claims(rev), e.tokenExpiry(rev)),
	}
	out.Resolution.BestCandidate = best
	switch rev.State {
	case awaitingConfirmation:
		out.Resolution.RefinementQuestions, out.Review = rev.Questions, c.Model.envelope(best.Subject(), best.Evidence)
	case completed:
		out.Resolution.FinalAssetRef = new(c.Model.asset(*rev.Final))
	}
	return out
}

// tokenExpiry returns when the revision's present token expires. A new one begins
// every half lifetime from the time of the offer, so every replica derives the same
// token without storing it.
func (e *Engine) tokenExpiry(rev *revision) time.Time {
	start, lifetime := rev.ShownAt.Truncate(time.Second), e.cfg.TokenLifetime
	if rev.State == awaitingConfirmation {
		start = start.Add(max(e.now().Sub(start), 0).Truncate(lifetime / 2))
	}
	return start.Add(lifetime)
}

// verify checks a token for the candidate of the present revision, under any of the signer's keys.
func (e *Engine) verify(r *resolution, token contracts.SignedToken) error {
	rev := r.current()
	if rev.Shown == nil {
		return review.ErrTokenInvalid
	}
	return e.cfg.Signer.Verify(token, r.claims(rev), e.now())
}

func (r *resolution) claims(rev *revision) review.Claims {
	claims := review.Claims{Requester: r.record.Owner, ResolutionID: r.id(), Revision: rev.Request.Revision, CandidateID: rev.Shown.ID}
	for i, view := range rev.Shown.Model.Views {
		claims.Originals[i] = view.Original
	}
	return claims
}

func (c *candidate) identifier() contracts.ID {
	const maxLength = 128
	if c.Ref == nil {
		return "import:" + contracts.ID(c.Model.ContentHash)
	}
	id := contracts.ID(c.Ref.AssetID) + ":" + contracts.ID(c.Ref.Version)
	if len(id) > maxLength {
		return "catalog:" + contracts.ID(contracts.HashOf([]byte(id)))
	}
	return id
}

func (c *candidate) asset() model.CandidateAsset {
	if c.Ref != nil {
		return model.CandidateAsset{Existing: &model.ExistingAsset{Asset: c.Model.asset(*c.Ref)}}
	}
	return model.CandidateAsset{Proposed: &model.ProposedAsset{ProposalID: contracts.ID(c.ID), Kind: c.Model.Kind, ContentHash: c.Model.ContentHash}}
}

func (m *Model) asset(ref Ref) review.Asset {
	return review.AssetOf(contracts.NewAssetRef(ref.AssetID, ref.Version, m.Kind, m.ContentHash))
}

// evidence binds the host's decisions to the source and the content that they were about.
func (c *candidate) evidence() review.Evidence {
	m := &c.Model
	source, rights := m.Provenance, m.Rights
	e := review.Evidence{
		Assessment: c.Assessment, Provenance: source, TechnicalProfile: m.Profile, ProcessingClosureHash: m.closure(),
		FidelityGateOutcome: m.fidelity(),
		Rights: review.Rights{
			DecisionID: rights.DecisionID, PolicyID: rights.PolicyID, PolicyVersion: rights.PolicyVersion,
			SourceID: source.SourceID, SourceAssetID: source.SourceAssetID, SourceContentHash: source.ContentHash,
			Status: rights.Status, LicenseID: rights.LicenseID, ReviewedAt: rights.ReviewedAt,
			AttributionRequired: rights.Status == contracts.RightsAttributionRequired,
		},
	}
	for i, pass := range m.Gates.inOrder() {
		gate := review.Gate{
			Kind: contracts.GateKinds()[i], Outcome: review.GatePassed, SubjectContentHash: m.closure(),
			ValidatorID: pass.Validator, ValidatorVersion: pass.Version, EvaluatedAt: pass.At,
		}
		if gate.Kind == contracts.GateMalwareScan {
			gate.SubjectContentHash = source.ContentHash
		}
		e.HardGates[i] = gate
	}
	return e
}

// envelope is like [review.NewEnvelope], from the stored hashes.
func (m *Model) envelope(subject review.Subject, evidence review.Evidence) *review.Envelope {
	e := &review.Envelope{Subject: subject, Evidence: evidence}
	for i, kind := range contracts.ViewKinds() {
		e.Views[i] = review.View{
			Kind:     kind,
			Preview:  review.Preview{ContentIndex: i, SHA256: m.Views[i].Preview},
			Original: review.Original{URI: contracts.OriginalURI(subject.OriginalURI(kind).String()), SHA256: m.Views[i].Original},
		}
	}
	return e
}
