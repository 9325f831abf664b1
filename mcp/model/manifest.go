package model

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Manifest is the body of a manifest resource. Exactly one field is set.
type Manifest struct {
	Processing *pvox.ProcessingManifest
	Asset      *pvox.AssetManifest

	// Vouched is JSON in a format of the host's own. Only its syntax is checked:
	// the host vouches that it is the one at the URI, and holds nothing private.
	Vouched json.RawMessage
}

// Body checks that m is valid and is the manifest at uri, and returns its JSON.
//
// A processing manifest belongs to the candidate whose ids it has. Otherwise a
// manifest belongs to the candidate or catalogue version in its artifact's URI.
func (m Manifest) Body(uri contracts.ResourceURI) (json.RawMessage, error) {
	var f schema.Faults
	var body []byte
	var err error
	switch {
	case m.Processing != nil && m.Asset == nil && m.Vouched == nil:
		body, err = normalJSON(*m.Processing)
		if uri.Template == contracts.CandidateManifestTemplate {
			f.Equal(m.Processing.ResolutionID == pvox.Segment(uri.ResolutionID), "/resolutionId", "that of the URI")
			f.Equal(m.Processing.CandidateID == pvox.Segment(uri.CandidateID), "/candidateId", "that of the URI")
		} else {
			f.In("/pvox", func() { checkArtifact(m.Processing.PVOX.Artifact, uri, &f) })
		}
	case m.Processing == nil && m.Asset != nil && m.Vouched == nil:
		body, err = normalJSON(*m.Asset)
		checkArtifact(m.Asset.Artifact, uri, &f)
	case m.Processing == nil && m.Asset == nil && m.Vouched != nil:
		body, err = schema.Normalize(m.Vouched)
	default:
		f.Add("", schema.CodeAnyOf, "must have exactly one of Processing, Asset and Vouched")
	}
	if f.Include("", err); f.Err() != nil {
		return nil, f.Err()
	}
	return body, nil
}

func checkArtifact(a pvox.Artifact, uri contracts.ResourceURI, f *schema.Faults) {
	want := pvox.CatalogArtifactURI(uri.AssetID, uri.Version, a.SHA256)
	if uri.Template == contracts.CandidateManifestTemplate {
		want = pvox.CandidateArtifactURI(pvox.Segment(uri.ResolutionID), pvox.Segment(uri.CandidateID), a.SHA256)
	}
	f.Check(a.URI == want, "/artifact/uri", schema.CodeMismatch, "must have the ids of the manifest's URI")
}
