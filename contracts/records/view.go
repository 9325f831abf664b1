package records

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A View is one rendered image of a candidate. Go code may leave the last three
// fields at zero.
type View struct {
	Kind        contracts.ViewKind `json:"kind"`
	ImageURI    URI                `json:"imageUri"` // the manifest's FileURI("{kind}.png")
	SHA256      contracts.Hash     `json:"sha256"`
	ContentType string             `json:"contentType" const:"image/png"`
	Width       int                `json:"width" const:"1024"`
	Height      int                `json:"height" const:"1024"`
}

// ViewHashes returns the hashes of the views, in order.
func (c *Candidate) ViewHashes() (hashes [4]contracts.Hash) {
	for i := range c.Views {
		hashes[i] = c.Views[i].SHA256
	}
	return hashes
}

const ofViews = "the hashes of the candidate's views, in the order front, left, top, isometric"

// checkAndSortViews sorts last, so that a fault has the path of the input.
func (c *Candidate) checkAndSortViews(f *schema.Faults) {
	for i, view := range c.Views {
		f.InItem("/views", i, func() {
			f.Equal(view.ImageURI == c.ProcessingManifest.FileURI(string(view.Kind)+".png"), "/imageUri", "the candidate's URI followed by /{kind}.png")
		})
	}
	order := contracts.ViewKinds()
	rule.SortByKind(c.Views[:], order[:], func(v View) contracts.ViewKind { return v.Kind })
}

// RenderEvidence says how the four views of a candidate were drawn, and from
// which model.
type RenderEvidence struct {
	RenderID             contracts.LaxID        `json:"renderId"`
	RendererID           contracts.LaxID        `json:"rendererId"`
	RendererVersion      contracts.Version      `json:"rendererVersion"`
	SettingsID           contracts.LaxID        `json:"settingsId"` // names the renderer's settings
	SettingsVersion      contracts.Version      `json:"settingsVersion"`
	ProcessingManifestID contracts.ID           `json:"processingManifestId"`
	SourceContentHash    contracts.Hash         `json:"sourceContentHash"` // of what was drawn: the manifest's ContentHash
	ViewSHA256s          [4]contracts.Hash      `json:"viewSha256s"`       // in the order of [contracts.ViewKinds]
	RenderedAt           contracts.LaxTimestamp `json:"renderedAt"`
	AttestationToken     contracts.SignedToken  `json:"attestationToken"` // the renderer's signature
}

// check ties e to its candidate, whose views are sorted.
func (e *RenderEvidence) check(f *schema.Faults, of *Candidate) {
	m := &of.ProcessingManifest
	f.Equal(e.ProcessingManifestID == contracts.ID(m.ManifestID), "/processingManifestId", "the manifest's manifestId")
	f.Equal(e.SourceContentHash == m.ContentHash, "/sourceContentHash", "the manifest's contentHash")
	f.Equal(e.ViewSHA256s == of.ViewHashes(), "/viewSha256s", ofViews)
	rule.NotBefore(f, "/renderedAt", e.RenderedAt, m.ProcessedAt, "the manifest's processedAt")
}
