package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// RenderEvidence says how the four views of a candidate were drawn, and from
// which file. Go code may leave the constants at zero.
type RenderEvidence struct {
	RenderID                  Token                      `json:"renderId"`
	Representation            string                     `json:"representation" const:"pvox"`
	LODLevel                  int                        `json:"lodLevel" const:"0"`
	TraversalBackend          string                     `json:"traversalBackend" const:"native-pvox"`
	RendererID                Token                      `json:"rendererId" const:"gpu-renderer"`
	RendererVersion           contracts.ImmutableVersion `json:"rendererVersion"`
	RendererQualificationHash contracts.Hash             `json:"rendererQualificationHash"`
	SettingsID                Token                      `json:"settingsId" const:"pvox-review-v1"`
	SettingsVersion           contracts.ImmutableVersion `json:"settingsVersion"`
	CameraQualificationHash   contracts.Hash             `json:"cameraQualificationHash"`
	ProcessingManifestID      Token                      `json:"processingManifestId"`
	ProcessingClosureHash     contracts.Hash             `json:"processingClosureHash"`
	PVOXContentHash           contracts.Hash             `json:"pvoxContentHash"`
	PVOXRootHash              contracts.Hash             `json:"pvoxRootHash"`
	PVOXDirectoryHash         contracts.Hash             `json:"pvoxDirectoryHash"`
	PVOXPageSetHash           contracts.Hash             `json:"pvoxPageSetHash"`
	ViewSHA256s               [4]contracts.Hash          `json:"viewSha256s"`
	RenderedAt                contracts.Timestamp        `json:"renderedAt"`
	EvidenceHash              contracts.Hash             `json:"evidenceHash"`
	EvidenceHashAttestation   Attestation                `json:"evidenceHashAttestation"`
}

// Conditions implements [schema.Conditional].
func (RenderEvidence) Conditions() []schema.Condition {
	return []schema.Condition{inDomain("/evidenceHashAttestation", DomainRenderEvidence)}
}

// Rules implements [schema.Ruler].
func (e *RenderEvidence) Rules(f *schema.Faults) {
	e.EvidenceHashAttestation.check(f, "/evidenceHashAttestation", e.EvidenceHash)
}

// copies ties e to the file and the views of its candidate.
func (e *RenderEvidence) copies(c copier, in *Candidate) {
	m := &in.ProcessingManifest
	mirror(c, "/processingManifestId", &e.ProcessingManifestID, m.ManifestID, "the manifest's manifestId")
	mirror(c, "/processingClosureHash", &e.ProcessingClosureHash, m.ProcessingClosureHash, "the manifest's")
	mirror(c, "/pvoxContentHash", &e.PVOXContentHash, m.ContentHash, "the manifest's contentHash")
	mirror(c, "/pvoxRootHash", &e.PVOXRootHash, m.PVOX.RootHash, "the manifest's pvox.rootHash")
	mirror(c, "/pvoxDirectoryHash", &e.PVOXDirectoryHash, m.PVOX.DirectoryHash, "the manifest's pvox.directoryHash")
	mirror(c, "/pvoxPageSetHash", &e.PVOXPageSetHash, m.PVOX.PageSetHash, "the manifest's pvox.pageSetHash")
	mirror(c, "/viewSha256s", &e.ViewSHA256s, in.ViewHashes(), "the hashes of the views, in order")
}

// A View is one rendered image of a candidate.
type View struct {
	Kind        contracts.ViewKind `json:"kind"`
	ImageURI    ImageURI           `json:"imageUri"`
	SHA256      contracts.Hash     `json:"sha256"`
	ContentType string             `json:"contentType" const:"image/png"`
	Width       int                `json:"width" const:"1024"`
	Height      int                `json:"height" const:"1024"`
}

// An ImageURI names the image of a [View]. The candidate checks that it is the
// right one, and [Seal] fills in an empty one.
type ImageURI string

// Constraint implements [schema.Constrained].
func (ImageURI) Constraint() schema.Constraint {
	return schema.String{MaxLength: 512, Match: schema.Pattern{
		Expr: "^" + candidateURIExpr() + `/[a-z]+\.png$`,
		Rule: "must have the form " + string(imageURI(candidateURI("{resolutionId}", "{candidateId}"), "{kind}")),
	}}
}

func imageURI(candidate string, kind contracts.ViewKind) ImageURI {
	return ImageURI(candidate + "/" + string(kind) + ".png")
}
