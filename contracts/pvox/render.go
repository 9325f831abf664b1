package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// RenderEvidence says how the four views of a candidate were drawn, and from
// which file. Go code may leave the constants at zero.
type RenderEvidence struct {
	// RenderID names this run of the renderer.
	RenderID Token `json:"renderId"`

	// Representation names the kind of model. Go code may leave it at zero.
	Representation string `json:"representation" const:"pvox"`

	// LODLevel is 0, as views always show the finest level of detail.
	LODLevel int `json:"lodLevel" const:"0"`

	// TraversalBackend says that the voxels themselves were drawn, not a mesh made
	// from them.
	TraversalBackend string `json:"traversalBackend" const:"native-pvox"`

	RendererID      Token                      `json:"rendererId" const:"gpu-renderer"`
	RendererVersion contracts.ImmutableVersion `json:"rendererVersion"`

	// RendererQualificationHash is the host's own hash of its evidence that the
	// renderer is fit for review. It cannot be recomputed here.
	RendererQualificationHash contracts.Hash `json:"rendererQualificationHash"`

	// SettingsID and SettingsVersion name the settings with which the views were
	// drawn.
	SettingsID      Token                      `json:"settingsId" const:"pvox-review-v1"`
	SettingsVersion contracts.ImmutableVersion `json:"settingsVersion"`

	// CameraQualificationHash is like RendererQualificationHash, for the cameras.
	CameraQualificationHash contracts.Hash `json:"cameraQualificationHash"`

	// ProcessingManifestID is the ManifestID of the candidate's
	// [ProcessingManifest].
	ProcessingManifestID Token `json:"processingManifestId"`

	// ProcessingClosureHash repeats the hash of the same name in the candidate's
	// [ProcessingManifest].
	ProcessingClosureHash contracts.Hash `json:"processingClosureHash"`

	// PVOXContentHash is the SHA-256 of the file that was drawn.
	PVOXContentHash contracts.Hash `json:"pvoxContentHash"`

	// PVOXRootHash repeats the RootHash of the file's [AssetManifest].
	PVOXRootHash contracts.Hash `json:"pvoxRootHash"`

	// PVOXDirectoryHash repeats the DirectoryHash of the file's [AssetManifest].
	PVOXDirectoryHash contracts.Hash `json:"pvoxDirectoryHash"`

	// PVOXPageSetHash repeats the PageSetHash of the file's [AssetManifest].
	PVOXPageSetHash contracts.Hash `json:"pvoxPageSetHash"`

	// ViewSHA256s are the hashes of the front, left, top and isometric images, in
	// that order.
	ViewSHA256s [4]contracts.Hash `json:"viewSha256s"`

	// RenderedAt may not be before the manifest's ProcessedAt.
	RenderedAt contracts.Timestamp `json:"renderedAt"`

	// EvidenceHash covers every other field but its attestation.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	// EvidenceHashAttestation signs EvidenceHash.
	EvidenceHashAttestation Attestation `json:"evidenceHashAttestation"`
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
	// Kind is the side from which the model is seen.
	Kind contracts.ViewKind `json:"kind"`

	// ImageURI is the mcp:// address of the image, which follows from the
	// candidate's ids and Kind.
	ImageURI ImageURI `json:"imageUri"`

	// SHA256 is the hash of the PNG file.
	SHA256 contracts.Hash `json:"sha256"`

	ContentType string `json:"contentType" const:"image/png"`
	Width       int    `json:"width" const:"1024"`
	Height      int    `json:"height" const:"1024"`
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
