package model

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/records"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Manifest is the body of a manifest resource. Exactly one field is set.
type Manifest struct {
	Processing *pvox.ProcessingManifest // a PVOX file with its evidence
	Asset      *pvox.AssetManifest      // a PVOX file alone

	// Vouched is a JSON object or array in a format of the host's own. The host
	// vouches that it is the one at the URI, and holds nothing private. The one
	// check is under a candidate's URI: a string at its top-level key
	// "resolutionId" or "candidateId" must be that of the URI.
	Vouched json.RawMessage

	// V1 is the manifest of a GLB model. It can be served only for a candidate,
	// since it names that candidate's staged files.
	V1 *records.ProcessingManifest
}

// Body checks that m is valid and is the manifest at uri, and returns its JSON.
//
// A processing manifest of either version belongs to the candidate whose ids it
// has. Otherwise a PVOX manifest belongs to the candidate or catalogue version in
// its artifact's URI.
func (m Manifest) Body(uri contracts.ResourceURI) (json.RawMessage, error) {
	var f schema.Faults
	var body []byte
	var err error
	ofCandidate := uri.Template == contracts.CandidateManifestTemplate
	switch {
	case !m.hasOneForm():
		f.Add("", schema.CodeAnyOf, "must have exactly one of V1, Processing, Asset and Vouched")
	case m.V1 != nil && !ofCandidate:
		f.Add("", schema.CodeForbidden, "must not be a version 1 manifest, which belongs under its candidate's URI")
	case m.V1 != nil:
		var v1 records.ProcessingManifest
		if v1, err = schema.Normalize(*m.V1); err == nil {
			checkManifestIDs(v1.ResolutionID, v1.CandidateID, uri, &f)
			body, err = schema.Marshal(v1)
		}
	case m.Processing != nil:
		body, err = normalJSON(*m.Processing)
		if ofCandidate {
			checkManifestIDs(m.Processing.ResolutionID, m.Processing.CandidateID, uri, &f)
		} else {
			f.In("/pvox", func() { checkArtifact(m.Processing.PVOX.Artifact, uri, &f) })
		}
	case m.Asset != nil:
		body, err = normalJSON(*m.Asset)
		checkArtifact(m.Asset.Artifact, uri, &f)
	default:
		if body, err = schema.Normalize(m.Vouched); err == nil {
			checkVouched(body, uri, &f)
		}
	}
	if f.Include("", err); f.Err() != nil {
		return nil, f.Err()
	}
	return body, nil
}

func (m Manifest) hasOneForm() bool {
	forms := 0
	for _, set := range [...]bool{m.V1 != nil, m.Processing != nil, m.Asset != nil, m.Vouched != nil} {
		if set {
			forms++
		}
	}
	return forms == 1
}

func checkManifestIDs[S ~string](resolution, candidate S, uri contracts.ResourceURI, f *schema.Faults) {
	f.Equal(contracts.Segment(resolution) == uri.ResolutionID, "/resolutionId", "that of the URI")
	f.Equal(contracts.Segment(candidate) == uri.CandidateID, "/candidateId", "that of the URI")
}

func checkArtifact(a pvox.Artifact, uri contracts.ResourceURI, f *schema.Faults) {
	want := pvox.CatalogArtifactURI(uri.AssetID, uri.Version, a.SHA256)
	if uri.Template == contracts.CandidateManifestTemplate {
		want = pvox.CandidateArtifactURI(pvox.Segment(uri.ResolutionID), pvox.Segment(uri.CandidateID), a.SHA256)
	}
	f.Check(a.URI == want, "/artifact/uri", schema.CodeMismatch, "must have the ids of the manifest's URI")
}

// checkVouched refuses what cannot be the manifest at uri in any format.
// The body is valid, compact JSON.
func checkVouched(body []byte, uri contracts.ResourceURI, f *schema.Faults) {
	f.Check(body[0] == '{' || body[0] == '[', "", schema.CodeType, "must be an object or an array")
	var members map[string]json.RawMessage
	if uri.Template != contracts.CandidateManifestTemplate || json.Unmarshal(body, &members) != nil {
		return
	}
	stated := func(key string, otherwise contracts.Segment) contracts.Segment {
		if id, err := schema.Parse[string](members[key]); err == nil && id != "" {
			return contracts.Segment(id)
		}
		return otherwise
	}
	checkManifestIDs(stated("resolutionId", uri.ResolutionID), stated("candidateId", uri.CandidateID), uri, f)
}
