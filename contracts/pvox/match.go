package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A MatchAssessment is a version 1 assessment, with its version 1 request, that
// also names the [Request] for which it was made.
type MatchAssessment struct {
	contracts.MatchAssessment

	// RequestSemanticProfileHash is the hash of the [Request] that this answers.
	RequestSemanticProfileHash contracts.Hash `json:"requestSemanticProfileHash"`

	// RequestSemanticProfileCanonical is the text behind that hash; see
	// [Request.SemanticProfile].
	RequestSemanticProfileCanonical Text `json:"requestSemanticProfileCanonical" maxLength:"65536"`

	// EvidenceHash is the ranker's own hash of its findings. It cannot be recomputed
	// here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`
}

// copies ties m to the candidate that it assesses.
func (m *MatchAssessment) copies(c copier, in *Candidate) {
	r := &in.Request
	claim(c, "/candidateId", &m.CandidateID, contracts.LaxID(in.CandidateID), "the candidate's")
	claim(c, "/candidateContentHash", &m.CandidateContentHash, in.AssetRef.ContentHash, "assetRef.contentHash")
	mirror(c, "/requestSemanticProfileHash", &m.RequestSemanticProfileHash, r.RequestSemanticProfileHash, "the request's")
	mirror(c, "/requestSemanticProfileCanonical", &m.RequestSemanticProfileCanonical, r.semanticProfile(), "the request's semantic profile")
}

// checkRequest checks that m answers the question that r asks. Constraints and
// preferences may differ.
func (m *MatchAssessment) checkRequest(f *schema.Faults, r *Request) {
	const other = "that of the candidate's request"
	f.Equal(m.Request.Query == r.Query, "/request/query", other)
	f.Equal(m.Request.Revision == r.Revision, "/request/revision", other)
	f.Equal(m.Request.Locale == r.Locale, "/request/locale", other)
	f.Equal(m.Request.RankerID == r.RankerID, "/request/rankerId", other)
}

// v1Conditions narrows the match and rights of a candidate, or of its binding,
// which version 1 lets name a version that moves.
func v1Conditions() []schema.Condition {
	conditions := []schema.Condition{schema.Matches("/match/candidateId", rule.Of[Segment]().Match)}
	for _, path := range []string{"/match/ranker/version", "/match/ranker/calibrationVersion", "/rights/policyVersion"} {
		for _, moving := range rule.Of[contracts.ImmutableVersion]().Forbid {
			conditions = append(conditions, schema.Not(schema.Matches(path, moving)))
		}
	}
	return conditions
}
