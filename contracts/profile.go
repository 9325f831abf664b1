package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// A TechnicalProfile holds the measurements of a model.
type TechnicalProfile struct {
	Bounds        Bounds     `json:"boundsMetres"`
	Dimensions    Dimensions `json:"dimensionsMetres"`
	TriangleCount int        `json:"triangleCount" minimum:"1" maximum:"1000000000"`
	ByteLength    int64      `json:"byteLength" minimum:"1" maximum:"9007199254740991" description:"Textures included."`
	// TextureByteLength is the part of ByteLength that textures take up.
	TextureByteLength     int64 `json:"textureByteLength" minimum:"0" maximum:"9007199254740991"`
	MaxTextureDimensionPx int   `json:"maxTextureDimensionPx" minimum:"0" maximum:"32768" description:"0 without textures."`
	LODCount              int   `json:"lodCount" minimum:"1" maximum:"4" description:"Levels of detail."`
	// HasCollision says that the model has geometry for collision tests.
	HasCollision bool `json:"hasCollision"`
	// PartitionCount is how many cells the model is split into; 1 if it is whole.
	PartitionCount int `json:"partitionCount" minimum:"1" maximum:"10000"`
	// PartitionCellMetres is the size of the largest cell.
	PartitionCellMetres Metres `json:"partitionCellMetres" maximum:"1000000"`
}

// Rules implements [schema.Ruler].
func (p *TechnicalProfile) Rules(f *schema.Faults) {
	checkDimensions(p.Dimensions, p.Bounds, f)
	f.Check(p.TextureByteLength <= p.ByteLength, "/textureByteLength", schema.CodeMaximum, "must be at most byteLength")
	f.Check((p.TextureByteLength == 0) == (p.MaxTextureDimensionPx == 0),
		"/maxTextureDimensionPx", schema.CodeMismatch, "must be 0 exactly when textureByteLength is 0")
}

// An Evaluation says whether a model meets a request's hard constraints.
type Evaluation struct {
	Pass        bool        `json:"pass"`
	ReasonCodes ReasonCodes `json:"reasonCodes"` // one for each constraint missed
}

// Evaluate holds profile against the hard constraints of request. It normalizes
// both first, so defaults apply; their faults are under /request and /profile.
func Evaluate(request RequestSpec, profile TechnicalProfile) (Evaluation, error) {
	in, err := schema.Normalize(struct {
		Request RequestSpec      `json:"request"`
		Profile TechnicalProfile `json:"profile"`
	}{request, profile})
	if err != nil {
		return Evaluation{}, err
	}
	c, p := in.Request.HardConstraints, in.Profile
	missed := ReasonCodes{}
	require := func(met bool, code string) {
		if !met {
			missed = append(missed, code)
		}
	}
	require(c.Bounds == nil || allClose(c.Bounds.Min, p.Bounds.Min) && allClose(c.Bounds.Max, p.Bounds.Max), "bounds-mismatch")
	require(c.Dimensions == nil || allClose(c.Dimensions.axes(), p.Dimensions.axes()), "dimensions-mismatch")
	require(p.TriangleCount <= c.MaxTriangles, "triangle-budget-exceeded")
	require(p.ByteLength <= int64(c.MaxBytes), "model-byte-budget-exceeded")
	require(p.TextureByteLength <= int64(c.MaxTextureBytes), "texture-byte-budget-exceeded")
	require(p.MaxTextureDimensionPx <= c.MaxTextureDimensionPx, "texture-dimension-budget-exceeded")
	require(p.PartitionCellMetres <= c.MaxPartitionCellMetres, "partition-cell-budget-exceeded")
	require(c.LOD.Admits(p.LODCount > 1), "lod-policy-failed")
	require(c.Collision.Admits(p.HasCollision), "collision-policy-failed")
	require(c.Partition.Admits(p.PartitionCount), "partition-policy-failed")
	return Evaluation{Pass: len(missed) == 0, ReasonCodes: missed}, nil
}
