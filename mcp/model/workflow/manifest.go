package workflow

import (
	"context"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// A Manifest is the resource that tells an agent which files a model has, and
// whom to credit. A Go client can read one with [schema.Parse].
type Manifest struct {
	Format string `json:"format" const:"assetmcp-manifest/1"`

	// A catalogue version has the first two ids, and a candidate the other two.
	AssetID      contracts.AssetID          `json:"assetId,omitzero"`
	Version      contracts.ImmutableVersion `json:"version,omitzero"`
	ResolutionID contracts.Segment          `json:"resolutionId,omitzero"`
	CandidateID  contracts.Segment          `json:"candidateId,omitzero"`

	Kind        contracts.AssetKind        `json:"kind"`
	ContentHash contracts.Hash             `json:"contentHash"`
	Profile     contracts.TechnicalProfile `json:"technicalProfile"`
	Files       []ManifestFile             `json:"files"` // the first is the one to open
	Credit      ManifestCredit             `json:"credit"`
}

// A ManifestFile is a file with the resource from which it can be read.
type ManifestFile struct {
	URI string `json:"uri,omitempty"` // absent if the host serves no files
	File
}

// A ManifestCredit is a model's credit with its licence.
type ManifestCredit struct {
	LicenseID           contracts.ID `json:"licenseId"`
	AttributionRequired bool         `json:"attributionRequired"`
	Credit
}

func (b backend) Manifest(ctx context.Context, call model.Call, uri contracts.ResourceURI) (model.Manifest, error) {
	c, err := b.at(ctx, call, uri)
	if err != nil {
		return model.Manifest{}, err
	}
	if c.Manifest != nil {
		return model.Manifest{V1: c.Manifest}, nil
	}
	m := &c.Model
	manifest := Manifest{
		AssetID: uri.AssetID, Version: uri.Version, ResolutionID: uri.ResolutionID, CandidateID: uri.CandidateID,
		Kind: m.Kind, ContentHash: m.ContentHash, Profile: m.Profile,
		Credit: ManifestCredit{m.Rights.LicenseID, m.Rights.Status == contracts.RightsAttributionRequired, m.Credit},
	}
	for _, file := range m.Files {
		entry := ManifestFile{File: file}
		if b.cfg.MaxFileBytes > 0 {
			entry.URI = fileURI(uri.String(), string(file.SHA256))
		}
		manifest.Files = append(manifest.Files, entry)
	}
	if manifest, err = schema.Normalize(manifest); err != nil {
		return model.Manifest{}, err
	}
	body, err := schema.Marshal(manifest)
	return model.Manifest{Vouched: body}, err
}

// checkManifest checks that a pipeline's own manifest is about its normalized import.
func checkManifest(in *Import) error {
	m, err := schema.Normalize(*in.Manifest)
	var f schema.Faults
	if f.Include("/manifest", err); err != nil {
		return f.Err()
	}
	f.In("/manifest", func() {
		const other = "that of the import"
		f.Equal(contracts.Segment(m.ResolutionID) == in.ResolutionID, "/resolutionId", other)
		f.Equal(contracts.Segment(m.CandidateID) == in.CandidateID, "/candidateId", other)
		f.Equal(m.Kind == in.Kind, "/kind", other)
		f.Equal(m.ContentHash == in.ContentHash, "/contentHash", other)
		f.Equal(m.ClosureHash == in.closure(), "/closureHash", other)
		f.Equal(m.TechnicalProfile == in.Profile, "/technicalProfile", other)
		f.Equal(m.Converter.SourceContentHash == in.Provenance.ContentHash, "/converter/sourceContentHash", other)
		f.Equal(string(m.FidelityGate.Outcome) == string(in.fidelity()), "/fidelityGate/outcome", other)
	})
	return f.Err()
}
