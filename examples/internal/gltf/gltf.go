// Package gltf reads glTF 2.0 models, as much of them as it takes to measure one
// and to draw it in its base colours, and writes plain ones.
//
// A file is not trusted. Every count and size is held against a limit before
// anything is allocated for it, and an error says in words what is wrong.
package gltf

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
)

// The limits of a model. The first four are those of the asset contract, so a
// model beyond them could never be offered.
const (
	MaxBytes        = 100 << 20 // of the model and the files that it refers to
	maxTextureBytes = 64 << 20
	maxTriangles    = 1_000_000
	maxTexturePx    = 4096

	maxObjects = 500_000   // in the JSON
	maxCommas  = 4_000_000 // likewise, which bounds its lists
	maxFiles   = 255
	maxParts   = 200_000
	maxNumbers = 48 << 20  // decoded from accessors, or computed from them
	maxDecoded = 256 << 20 // pixels of base colour images
	maxKept    = 64 << 20  // the same pixels, once large images are scaled down
)

// A Model is the default scene of a glTF file, in its rest pose.
type Model struct {
	Parts     []Part
	Triangles int
	Min, Max  Vec // the corners of its bounding box, in metres

	Files        []File // the other files that it refers to
	Bytes        int    // of the model and those files
	TextureBytes int    // of all its images, as they are encoded
	MaxTexturePx int    // the longest side of an image

	HasLines bool // whether the scene also has points or lines, which Parts leaves out
}

// A File is a buffer or an image that is kept beside a model.
type File struct {
	Path string // from the model's folder, with forward slashes
	Data []byte
}

// A Part is a list of triangles, placed in the scene. Parts share their slices.
type Part struct {
	Indices   []uint32  // three vertices to a triangle
	Positions []float32 // three numbers to a vertex
	Normals   []float32 // three, or nil
	UVs       []float32 // two, or nil; the set that the material's texture uses
	Colors    []float32 // three or four, or nil
	Transform Matrix
	Material  *Material
}

// Read reads a .glb or .gltf file. The files that it refers to are read from
// folder; if that is nil, the model must be complete in itself.
func Read(data []byte, folder fs.FS) (*Model, error) {
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	doc, bin, err := parse(data)
	if err != nil {
		return nil, err
	}
	r := &reader{
		document: doc, bin: bin, folder: folder,
		model:   &Model{Bytes: len(data)},
		parts:   budget{maxParts, "has too many parts"},
		numbers: budget{maxNumbers, "has too much vertex data"},
		headers: budget{MaxBytes, "is one image too many"},
		decoded: budget{maxDecoded, "has too many large textures"},
		kept:    budget{maxKept, "has too many textures"},

		floatsOf: map[*accessor][]float32{},
	}
	for _, step := range []func() error{r.loadBuffers, r.measureImages, r.readScene, r.model.measure} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r.model, nil
}

var errTooLarge = fmt.Errorf("is larger than %d MiB", MaxBytes>>20)

type reader struct {
	*document
	bin    []byte // the binary chunk of a GLB file
	folder fs.FS
	model  *Model

	parts, numbers, headers, decoded, kept budget

	floatsOf map[*accessor][]float32
}

// A budget is how much of something a model may still use.
type budget struct {
	left    int
	refusal string
}

func (b *budget) spend(n int) error {
	if b.left -= n; b.left < 0 {
		return errors.New(b.refusal)
	}
	return nil
}

// measure finds the bounding box of the vertices that triangles use.
func (m *Model) measure() error {
	if m.Triangles == 0 {
		return errors.New("has no triangles in its scene")
	}
	inf := math.Inf(1)
	m.Min, m.Max = Vec{inf, inf, inf}, Vec{-inf, -inf, -inf}
	for i := range m.Parts {
		part := &m.Parts[i]
		for _, vertex := range part.Indices {
			for axis, x := range part.Transform.Point(VecAt(part.Positions, vertex)) {
				m.Min[axis], m.Max[axis] = min(m.Min[axis], x), max(m.Max[axis], x)
			}
		}
	}
	// The comparison is false for NaN too.
	if reach := m.Min.Length() + m.Max.Length(); !(reach < 1e9) {
		return errors.New("has a position that is not a number, or is absurdly far away")
	}
	return nil
}
