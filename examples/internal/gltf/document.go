package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A document is the JSON of a glTF file. Its lists hold pointers, so that an
// item costs much memory only if it is an object, and those are counted.
type document struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsRequired []string

	Scene       integer
	Scenes      []*struct{ Nodes []integer }
	Nodes       []*node
	Skins       []*skin
	Meshes      []*mesh
	Materials   []*material
	Textures    []*texture
	Samplers    []*sampler
	Images      []*picture
	Accessors   []*accessor
	BufferViews []*bufferView
	Buffers     []*buffer
}

// An integer is an index, a count or an offset. glTF lets 2 be written as 2.0.
type integer int

func (n *integer) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Trunc(x) {
		return errInteger
	}
	*n = integer(x)
	return nil
}

var errInteger = errors.New("has an index, count or offset that is negative, too large or not a whole number")

// at follows a reference to the item of a list.
func at[T any](list []*T, i integer, kind string) (*T, error) {
	if int(i) >= len(list) || list[i] == nil {
		return nil, fmt.Errorf("refers to %s %d, which does not exist", kind, i)
	}
	return list[i], nil
}

const (
	glbMagic  = "glTF"
	jsonChunk = "JSON"
	binChunk  = "BIN\x00"
)

// parse returns the JSON of a file, and its binary chunk if it has one.
func parse(data []byte) (doc *document, bin []byte, err error) {
	text := data
	if IsBinary(data) {
		if text, bin, err = splitGLB(data); err != nil {
			return nil, nil, err
		}
	}
	text = bytes.Trim(bytes.TrimPrefix(text, []byte("\uFEFF")), " \t\r\n\x00")
	switch {
	case len(data) == 0:
		return nil, nil, errors.New("is empty")
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return nil, nil, errors.New("is a Git LFS pointer, not the model itself")
	case !bytes.HasPrefix(text, []byte("{")):
		return nil, nil, errors.New("is neither a GLB file nor glTF JSON in UTF-8")
	case bytes.Count(text, []byte("{")) > maxObjects || bytes.Count(text, []byte(",")) > maxCommas:
		return nil, nil, errors.New("has too many values in its JSON")
	}
	doc = new(document)
	if err := json.Unmarshal(text, doc); err != nil {
		// Version 1 has another structure altogether, and its version is the better explanation.
		var head struct{ Asset struct{ Version json.Number } }
		if json.Unmarshal(text, &head) == nil && strings.HasPrefix(string(head.Asset.Version), "1") {
			return nil, nil, errVersion
		}
		return nil, nil, describeJSON(err)
	}
	return doc, bin, doc.checkSupport()
}

// IsBinary reports whether data begins as a GLB file does.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte(glbMagic)) }

var errVersion = errors.New("is not glTF 2.0, the only version supported")

func splitGLB(data []byte) (text, bin []byte, err error) {
	errShort := errors.New("is cut short")
	if len(data) < 12 {
		return nil, nil, errShort
	}
	if binary.LittleEndian.Uint32(data[4:]) != 2 {
		return nil, nil, errVersion
	}
	length := int(binary.LittleEndian.Uint32(data[8:]))
	if length < 12 || length > len(data) {
		return nil, nil, errShort
	}
	for rest := data[12:length]; len(rest) >= 8; {
		size, kind := int(binary.LittleEndian.Uint32(rest)), string(rest[4:8])
		if rest = rest[8:]; size > len(rest) {
			return nil, nil, errShort
		}
		if kind == jsonChunk && text == nil {
			text = rest[:size]
		} else if kind == binChunk && bin == nil {
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	return text, bin, nil
}

// describeJSON words an error of encoding/json without quoting the file.
func describeJSON(err error) error {
	if errors.Is(err, errInteger) {
		return errInteger
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("has damaged JSON at byte %d", syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("has a value of the wrong type at byte %d of its JSON", mismatch.Offset)
	}
	return errors.New("has damaged JSON")
}

var (
	supported = map[string]bool{
		"EXT_mesh_gpu_instancing":             true,
		"KHR_lights_punctual":                 true, // views have their own lights
		"KHR_materials_pbrSpecularGlossiness": true,
		"KHR_materials_unlit":                 true,
		"KHR_mesh_quantization":               true,
		"KHR_texture_transform":               true,
	}
	commonNames = map[string]string{
		"KHR_draco_mesh_compression": "Draco compression",
		"EXT_meshopt_compression":    "meshopt compression",
		"KHR_meshopt_compression":    "meshopt compression",
		"KHR_texture_basisu":         "KTX2 textures",
		"EXT_texture_webp":           "WebP textures",
		"EXT_texture_avif":           "AVIF textures",
	}
	extensionName = regexp.MustCompile(`^\w{1,64}$`)
)

// checkSupport looks only at required extensions: a file that merely uses one
// must also hold plain data for readers like this.
func (d *document) checkSupport() error {
	if !strings.HasPrefix(d.Asset.Version, "2.") || d.Asset.MinVersion != "" && d.Asset.MinVersion != "2.0" {
		return errVersion
	}
	for _, name := range d.ExtensionsRequired {
		if !extensionName.MatchString(name) {
			return errors.New("needs an extension with a malformed name")
		}
		if !supported[name] {
			return &UnsupportedError{name}
		}
	}
	return nil
}

// An UnsupportedError names an extension that a model needs and this package lacks.
type UnsupportedError struct{ Extension string }

func (e *UnsupportedError) Error() string {
	if name, ok := commonNames[e.Extension]; ok {
		return fmt.Sprintf("needs %s (%s), which is not supported", name, e.Extension)
	}
	return fmt.Sprintf("needs the extension %s, which is not supported", e.Extension)
}
