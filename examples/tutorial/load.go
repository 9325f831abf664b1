package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"golang.org/x/image/draw"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/model/workflow"
	"github.com/assetmcp/assetmcp/review"
)

// facts is the content of facts.json.
type facts struct {
	Version      contracts.ImmutableVersion `json:"version"`
	Title        contracts.Line             `json:"title"`
	Keywords     []string                   `json:"keywords"`
	Licence      contracts.ID               `json:"licence"`
	ReviewedAt   contracts.Timestamp        `json:"reviewedAt"`
	Size         [3]float64                 `json:"size"` // width, height and depth, in metres
	Triangles    int                        `json:"triangles"`
	TextureBytes int64                      `json:"textureBytes"`
	TextureSide  int                        `json:"textureSide"` // the longest, in pixels
}

// An entry is one model of the catalogue.
type entry struct {
	workflow.Bundle
	ref      workflow.Ref
	keywords []string
}

// load reads the folder of one model. The folder's name is the model's id.
func load(dir string) (e entry, _ error) {
	id, err := schema.Normalize(contracts.AssetID(filepath.Base(dir)))
	if err != nil {
		return e, fmt.Errorf("the folder's name: %w", err)
	}
	data, err := os.ReadFile(filepath.Join(dir, "facts.json"))
	if err != nil {
		return e, err
	}
	f, err := schema.Parse[facts](data)
	if err != nil {
		return e, err
	}
	glb, err := os.ReadFile(filepath.Join(dir, "model.glb"))
	if err != nil {
		return e, err
	}
	var previews, originals review.Images
	for i, side := range contracts.ViewKinds() {
		if originals[i], err = os.ReadFile(filepath.Join(dir, string(side)+".png")); err != nil {
			return e, err
		}
		if previews[i], err = preview(originals[i]); err != nil {
			return e, fmt.Errorf("%s.png: %w", side, err)
		}
	}

	hash := contracts.HashOf(glb)
	bounds := contracts.Bounds{Min: [3]float64{-f.Size[0] / 2, 0, -f.Size[2] / 2}, Max: [3]float64{f.Size[0] / 2, f.Size[1], f.Size[2] / 2}}
	passed := func(check contracts.ID) *workflow.Pass {
		return &workflow.Pass{Validator: check, Version: "1", At: f.ReviewedAt}
	}
	e.ref = workflow.Ref{AssetID: id, Version: f.Version}
	e.keywords = f.Keywords
	e.Model = workflow.Model{
		ContentHash: hash,
		Credit:      workflow.Credit{Title: f.Title},
		Provenance: review.Provenance{
			Kind: contracts.ProvenanceCatalog, SourceID: "own-library", SourceAssetID: contracts.SourceAssetID(id),
			ContentHash: hash, CapturedAt: f.ReviewedAt,
		},
		Rights: &workflow.Rights{
			Status: contracts.RightsAllowed, LicenseID: f.Licence,
			DecisionID: "own-work", PolicyID: "house-rules", PolicyVersion: "1", ReviewedAt: f.ReviewedAt,
		},
		Profile: contracts.TechnicalProfile{
			Bounds: bounds, Dimensions: bounds.Dimensions(), TriangleCount: f.Triangles,
			ByteLength: int64(len(glb)), TextureByteLength: f.TextureBytes, MaxTextureDimensionPx: f.TextureSide,
			LODCount: 1, PartitionCount: 1, PartitionCellMetres: contracts.Metres(max(f.Size[0], f.Size[2])),
		},
		Gates: workflow.Gates{
			MalwareScan: passed("made-in-house"), TechnicalValidation: passed("opens-in-our-engine"),
			HumanReview: passed("art-review"), AccessibilityReview: passed("has-a-title"),
		},
	}
	e.AddFile("model.glb", "model/gltf-binary", glb)
	e.SetViews(previews, originals)
	return e, e.Check()
}

// preview scales a picture down to the size that is sent with a result.
func preview(original []byte) ([]byte, error) {
	large, err := png.Decode(bytes.NewReader(original))
	if err != nil {
		return nil, err
	}
	if large.Bounds().Size() != image.Pt(review.OriginalSize, review.OriginalSize) {
		return nil, fmt.Errorf("must be %d pixels square", review.OriginalSize)
	}
	small := image.NewRGBA(image.Rect(0, 0, review.PreviewSize, review.PreviewSize))
	draw.ApproxBiLinear.Scale(small, small.Bounds(), large, large.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	err = png.Encode(&file, small)
	return file.Bytes(), err
}
