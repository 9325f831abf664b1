package pvox

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A RootHeader holds what varies in the first [HeaderSize] bytes of a PVOX file.
type RootHeader struct {
	// SectionCount is the number of tables in the file; see [Section].
	SectionCount int `json:"sectionCount" minimum:"1" maximum:"64"`

	// ArtifactByteLength is the size of the file: PageCount times [PageSize].
	ArtifactByteLength int64 `json:"artifactByteLength"`

	// DirectoryByteOffset is where the directory, which lists the sections, starts
	// in the file.
	DirectoryByteOffset int64 `json:"directoryByteOffset" minimum:"256" multipleOf:"256"`

	// DirectoryByteLength is SectionCount times [DirectoryEntrySize].
	DirectoryByteLength int64 `json:"directoryByteLength"`

	PageCount int `json:"pageCount" minimum:"1" maximum:"2624"`

	// MaximumHierarchyDepth is the depth of the deepest tree of bricks.
	MaximumHierarchyDepth int `json:"maximumHierarchyDepth" minimum:"0" maximum:"8"`

	// GeometryMode says whether the voxels fill the model, cover only its surface,
	// or do some of each.
	GeometryMode GeometryMode `json:"geometryMode" enum:"solid,shell,mixed"`

	// FixedPointFractionBits is how many bits of each of QuantizedBounds lie after
	// the binary point.
	FixedPointFractionBits int `json:"fixedPointFractionBits" minimum:"0" maximum:"32"`

	// QuantizedBounds is the lowest x, y and z and then the highest, in fixed
	// point. The contract does not say how metres are rounded to them.
	QuantizedBounds [6]int64 `json:"quantizedBounds"`

	// DirectoryStartPage is the index of the page in which the directory starts.
	DirectoryStartPage int `json:"directoryStartPage"`

	// CompilationInputHash is the compiler's hash of its inputs. It cannot be
	// recomputed here.
	CompilationInputHash contracts.Hash `json:"compilationInputHash"`

	// RuntimeRequestProfileHash is the compiler's hash of the runtime profile that
	// it compiled for. It is never recomputed here.
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`

	// DirectoryHash covers the directory, which lists the file's sections; see
	// [DirectoryPreimage].
	DirectoryHash contracts.Hash `json:"directoryHash"`
}

// Rules implements [schema.Ruler].
func (h *RootHeader) Rules(f *schema.Faults) {
	f.Equal(h.ArtifactByteLength == int64(h.PageCount)*PageSize, "/artifactByteLength", "65536 times pageCount")
	f.Equal(h.DirectoryByteLength == int64(h.SectionCount)*DirectoryEntrySize, "/directoryByteLength", "128 times sectionCount")
	f.Equal(int64(h.DirectoryStartPage) == h.DirectoryByteOffset/PageSize, "/directoryStartPage", "the page at directoryByteOffset")
	checkAtMost(f, "/directoryByteOffset", h.DirectoryByteOffset, h.ArtifactByteLength-h.DirectoryByteLength, "artifactByteLength less directoryByteLength")

	limit := int64(MaxCoordinate) << h.FixedPointFractionBits
	for i, bound := range h.QuantizedBounds {
		f.InItem("/quantizedBounds", i, func() {
			checkAtMost(f, "", max(bound, -bound), limit, "1048576 metres in magnitude")
			f.Check(i < 3 || h.QuantizedBounds[i-3] < bound, "", schema.CodeOrder, "must be above the minimum on that axis")
		})
	}
}

// storedHeader is the header's layout: little-endian, with no padding.
type storedHeader struct {
	Magic                               [4]byte
	Major, Minor, HeaderSize, EntrySize uint16
	SectionCount, _                     uint16
	ArtifactLength                      int64
	DirectoryOffset, DirectoryLength    int64
	PageSize, PageCount                 uint32
	BrickEdge                           uint16
	Depth, GeometryMode                 uint8
	CoordinateSystem                    uint32
	FractionBits, _                     uint16
	Bounds                              [6]int64
	DirectoryStartPage                  uint32
	Input, Profile, Directory           [sha256.Size]byte
	_                                   [48]byte
}

var storedModes = [...]GeometryMode{1: GeometrySolid, 2: GeometryShell, 3: GeometryMixed}

// MarshalBinary checks h and returns the header as a file stores it.
// A refusal is a [*schema.Error].
func (h RootHeader) MarshalBinary() ([]byte, error) {
	h, err := schema.Normalize(h)
	if err != nil {
		return nil, err
	}
	return h.encode(), nil
}

func (h *RootHeader) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, storedHeader{ // fails only for a type of no fixed size
		Magic: [4]byte([]byte("PVOX")), Major: 1, HeaderSize: HeaderSize, EntrySize: DirectoryEntrySize,
		PageSize: PageSize, BrickEdge: BrickEdge, CoordinateSystem: 1,

		SectionCount:       uint16(h.SectionCount),
		ArtifactLength:     h.ArtifactByteLength,
		DirectoryOffset:    h.DirectoryByteOffset,
		DirectoryLength:    h.DirectoryByteLength,
		PageCount:          uint32(h.PageCount),
		Depth:              uint8(h.MaximumHierarchyDepth),
		GeometryMode:       uint8(slices.Index(storedModes[:], h.GeometryMode)),
		FractionBits:       uint16(h.FixedPointFractionBits),
		Bounds:             h.QuantizedBounds,
		DirectoryStartPage: uint32(h.DirectoryStartPage),
		Input:              rawHash(h.CompilationInputHash),
		Profile:            rawHash(h.RuntimeRequestProfileHash),
		Directory:          rawHash(h.DirectoryHash),
	})
	return data
}

// ParseRootHeader reads and checks exactly [HeaderSize] bytes, constants and
// reserved bytes included. A refusal is a [*schema.Error].
func ParseRootHeader(data []byte) (RootHeader, error) {
	var f schema.Faults
	var s storedHeader
	if n, _ := binary.Decode(data, binary.LittleEndian, &s); n != HeaderSize || len(data) != HeaderSize {
		f.Add("", schema.CodeSize, "must be exactly 256 bytes")
		return RootHeader{}, f.Err()
	}
	h := RootHeader{
		SectionCount:              int(s.SectionCount),
		ArtifactByteLength:        s.ArtifactLength,
		DirectoryByteOffset:       s.DirectoryOffset,
		DirectoryByteLength:       s.DirectoryLength,
		PageCount:                 int(s.PageCount),
		MaximumHierarchyDepth:     int(s.Depth),
		FixedPointFractionBits:    int(s.FractionBits),
		QuantizedBounds:           s.Bounds,
		DirectoryStartPage:        int(s.DirectoryStartPage),
		CompilationInputHash:      hexHash(s.Input),
		RuntimeRequestProfileHash: hexHash(s.Profile),
		DirectoryHash:             hexHash(s.Directory),
	}
	if int(s.GeometryMode) < len(storedModes) {
		h.GeometryMode = storedModes[s.GeometryMode]
	}
	encoded, err := h.MarshalBinary()
	if err != nil {
		return RootHeader{}, err
	}
	if !bytes.Equal(encoded, data) {
		f.Add("", schema.CodeConst, "must have the magic, version and sizes of PVOX 1.0, and zeros in its reserved bytes")
		return RootHeader{}, f.Err()
	}
	return h, nil
}

// rawHash returns the bytes of a valid hash.
func rawHash(h contracts.Hash) (raw [sha256.Size]byte) {
	_, _ = hex.AppendDecode(raw[:0], []byte(h))
	return raw
}

func hexHash(raw [sha256.Size]byte) contracts.Hash { return contracts.Hash(hex.EncodeToString(raw[:])) }
