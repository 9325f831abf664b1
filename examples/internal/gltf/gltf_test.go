package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
)

// corners are the positions of the one triangle that file starts from.
var corners = []float32{0, 0, 0, 1, 0, 0, 0, 2, 3}

func pack(lists ...any) (data []byte) {
	for _, list := range lists {
		data, _ = binary.Append(data, binary.LittleEndian, list)
	}
	return data
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

func picture(width, height int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.Bytes()
}

// file returns a .gltf file of one triangle, with the given members in place of
// its own. Buffer view 0 holds corners, and each of more has a view after it.
func file(members string, more ...any) []byte {
	var bin []byte
	var views []string
	for _, list := range append([]any{corners}, more...) {
		views = append(views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(bin), len(pack(list))))
		bin = append(bin, pack(list)...)
	}
	var doc, changes map[string]json.RawMessage
	for text, into := range map[string]any{"{" + members + "}": &changes, fmt.Sprintf(`{
		"asset":{"version":"2.0"}, "scenes":[{"nodes":[0]}], "nodes":[{"mesh":0}], %s, "accessors":[%s],
		"bufferViews":[%s], "buffers":[{"uri":%q,"byteLength":%d}]}`, primitive(""), positions, strings.Join(views, ","), dataURI(bin), len(bin)): &doc} {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			panic(err)
		}
	}
	maps.Copy(doc, changes)
	data, _ := json.Marshal(doc)
	return data
}

const positions = `{"bufferView":0,"type":"VEC3","componentType":5126,"count":3}`

func primitive(more string) string {
	return `"meshes":[{"primitives":[{"attributes":{"POSITION":0}` + more + `}]}]`
}

func accessors(more ...string) string {
	return `"accessors":[` + positions + "," + strings.Join(more, ",") + "]"
}

func textured(uri string) []byte {
	return file(primitive(`,"material":0`) + `,"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
		"textures":[{"source":0}],"images":[{"uri":` + fmt.Sprintf("%q", uri) + `}]`)
}

type vec = gltf.Vec

var shapes = map[string]struct {
	data      []byte
	triangles int
	min, max  vec
}{
	"plain":                {file(""), 1, vec{}, vec{1, 2, 3}},
	"byte-order mark":      {append([]byte("\uFEFF\r\n"), file("")...), 1, vec{}, vec{1, 2, 3}},
	"integers as decimals": {file(`"nodes":[{"mesh":0.0}],"scene":0e0`), 1, vec{}, vec{1, 2, 3}},
	"no scenes":            {file(`"scenes":[]`), 1, vec{}, vec{1, 2, 3}},
	"optional Draco":       {file(`"extensionsUsed":["KHR_draco_mesh_compression"]`), 1, vec{}, vec{1, 2, 3}},
	"default scene": {
		file(`"scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}],"nodes":[{"mesh":0},{"mesh":0,"translation":[5,0,0]}]`), 1, vec{5, 0, 0}, vec{6, 2, 3}},
	"scale, then turn, then move": {
		file(`"nodes":[{"mesh":0,"scale":[2,1,1],"rotation":[0,0,0.70710678,0.70710678],"translation":[0,0,1]}]`), 1, vec{-2, 0, 1}, vec{0, 2, 4}},
	"matrix under a parent that comes later": {
		file(`"scenes":[{"nodes":[1]}],"nodes":[{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,1,1,1,1]},{"children":[0],"scale":[-2,1,1]}]`), 1, vec{-4, 1, 1}, vec{-2, 3, 4}},
	"one mesh twice": {
		file(`"nodes":[{"mesh":0,"children":[1]},{"mesh":0,"translation":[0,1,0]}]`), 2, vec{}, vec{1, 3, 3}},
	"instancing extension": {
		file(`"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}]`), 3, vec{}, vec{2, 4, 6}},
	"stride and offset": {
		file(`"bufferViews":[{"buffer":0,"byteOffset":36,"byteLength":48,"byteStride":16}],
			"accessors":[{"bufferView":0,"byteOffset":4,"type":"VEC3","componentType":5126,"count":3}]`,
			[]float32{9, 0, 0, 0, 9, 4, 0, 0, 9, 0, 5, 6}), 1, vec{}, vec{4, 5, 6}},
	"normalized": {
		file(`"accessors":[{"bufferView":1,"type":"VEC3","componentType":5122,"normalized":true,"count":3}]`,
			[]int16{-32768, 0, 0, 32767, 0, 0, 0, 32767, -32767}), 1, vec{-1, 0, -1}, vec{1, 1, 0}},
	"quantized": {
		file(`"extensionsRequired":["KHR_mesh_quantization"],"accessors":[{"bufferView":1,"type":"VEC3","componentType":5121,"count":3}]`,
			[]uint8{0, 0, 0, 200, 0, 0, 0, 7, 8}), 1, vec{}, vec{200, 7, 8}},
	"sparse": {
		file(`"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3,
			"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5125},"values":{"bufferView":2}}}]`,
			[]uint32{1}, []float32{7, 0, 0}), 1, vec{}, vec{7, 2, 3}},
	"sparse over zeros": {
		file(`"accessors":[{"type":"VEC3","componentType":5126,"count":3,
			"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5125},"values":{"bufferView":2}}}]`,
			[]uint32{2}, []float32{7, 8, 9}), 1, vec{}, vec{7, 8, 9}},
	"an unused vertex does not count": {
		file(primitive(`,"indices":1`)+","+accessors(`{"bufferView":1,"type":"SCALAR","componentType":5121,"count":3}`), []uint8{0, 1, 1}), 1, vec{}, vec{1, 0, 0}},
	"morph target": {
		file(`"meshes":[{"weights":[0.5],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}]`), 1, vec{}, vec{1.5, 3, 4.5}},
	"a skin's joints place it, and its node does not": {
		file(`"nodes":[{"mesh":0,"skin":0,"scale":[9,9,9]},{"translation":[0,4,0]}],"skins":[{"joints":[1],"inverseBindMatrices":3}],
			"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],`+accessors(
			`{"type":"VEC4","componentType":5121,"count":3}`,
			`{"bufferView":1,"type":"VEC4","componentType":5121,"normalized":true,"count":3}`,
			`{"bufferView":2,"type":"MAT4","componentType":5126,"count":1}`),
			[]uint8{255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, []float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}), 1, vec{0, 3, 0}, vec{1, 5, 3}},
}

func TestShapes(t *testing.T) {
	for name, want := range shapes {
		t.Run(name, func(t *testing.T) {
			m, err := gltf.Read(want.data, nil)
			require.NoError(t, err)
			assert.Equal(t, want.triangles, m.Triangles)
			assert.InDeltaSlice(t, want.min[:], m.Min[:], 1e-6)
			assert.InDeltaSlice(t, want.max[:], m.Max[:], 1e-6)
		})
	}
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, want := range map[int][]uint32{4: {0, 1, 2}, 5: {0, 1, 2, 1, 3, 2, 2, 3, 4}, 6: {1, 2, 0, 2, 3, 0, 3, 4, 0}} {
		m, err := gltf.Read(file(primitive(fmt.Sprint(`,"mode":`, mode))+`,"accessors":[{"type":"VEC3","componentType":5126,"count":5}]`), nil)
		require.NoError(t, err)
		assert.Equal(t, want, m.Parts[0].Indices)
	}
}

func TestMaterial(t *testing.T) {
	var photo bytes.Buffer
	red := image.NewPaletted(image.Rect(0, 0, 2048, 8), color.Palette{color.RGBA{R: 255, A: 255}})
	require.NoError(t, jpeg.Encode(&photo, red, nil))
	m, err := gltf.Read(file(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_1":1,"COLOR_0":0},"material":0}]}],
		"materials":[{"alphaMode":"MASK","doubleSided":true,"extensions":{"KHR_materials_unlit":{}},"pbrMetallicRoughness":{
			"baseColorFactor":[1,0.5,0,1],
			"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5],"texCoord":1}}}}}],
		"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728}],"images":[{"bufferView":2}],`+
		accessors(`{"bufferView":1,"type":"VEC2","componentType":5121,"normalized":true,"count":3}`), []uint8{0, 0, 255, 0, 0, 255}, photo.Bytes()), nil)
	require.NoError(t, err)
	part := m.Parts[0]
	texture := part.Material.Texture
	assert.Equal(t, &gltf.Material{Color: [4]float64{1, 0.5, 0, 1}, Texture: texture, Cutoff: 0.5, DoubleSided: true, Unlit: true}, part.Material)
	assert.Equal(t, []float32{0, 0, 1, 0, 0, 1}, part.UVs)
	assert.Equal(t, corners, part.Colors)
	assert.Equal(t, []any{gltf.Clamp, gltf.Mirror, true}, []any{texture.WrapU, texture.WrapV, texture.Nearest})
	assert.Equal(t, []int{2048, photo.Len(), 1024}, []int{m.MaxTexturePx, m.TextureBytes, texture.Image.Width})
	assert.InDeltaSlice(t, []byte{255, 0, 0, 255}, texture.Image.Pix[:4], 3)
	// This transform picks the lower left quarter of the image, turned by a right angle.
	far := texture.Transform.Point(vec{1, 1})
	assert.InDeltaSlice(t, []float64{0.5, 0.5}, far[:2], 1e-9)
}

func TestFilesBesideAModel(t *testing.T) {
	folder := fstest.MapFS{"maps/old oak.png": {Data: picture(4, 2)}, "100%.png": {Data: picture(4, 2)}}
	for uri, path := range map[string]string{
		"maps/old%20oak.png": "maps/old oak.png", "./maps/old oak.png": "maps/old oak.png", `maps\old oak.png`: "maps/old oak.png", "100%.png": "100%.png",
	} {
		data := textured(uri)
		m, err := gltf.Read(data, folder)
		require.NoError(t, err, uri)
		assert.Equal(t, []gltf.File{{Path: path, Data: folder[path].Data}}, m.Files)
		assert.Equal(t, len(data)+len(folder[path].Data), m.Bytes)

		_, err = gltf.Read(data, nil)
		assert.ErrorContains(t, err, "must be complete in itself")
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	dir := t.TempDir()
	outside := filepath.Join(dir, "outside.png")
	require.NoError(t, os.WriteFile(outside, picture(1, 1), 0o600))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "model", "folder.png"), 0o700))
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "model", "link.png")))
	root, err := os.OpenRoot(filepath.Join(dir, "model"))
	require.NoError(t, err)
	defer root.Close()
	for uri, cause := range map[string]string{
		"../outside.png": "outside its folder", "%2E%2E%2Foutside.png": "outside its folder", `..\outside.png`: "outside its folder",
		outside: "outside its folder", "file://" + outside: "outside its folder", "https://example.com/a.png": "outside its folder",
		"link.png": "escapes", "absent.png": `"absent.png", which cannot be read`, "folder.png": "not a regular file",
	} {
		_, err := gltf.Read(textured(uri), root.FS())
		assert.ErrorContains(t, err, cause, uri)
	}
}

func refusals() map[string][]byte {
	glb, _ := furniture.GLB("round_oak_table")
	requires := func(name string) []byte { return file(`"extensionsRequired":["` + name + `"]`) }
	zeros := func(count int) string {
		return fmt.Sprintf(`,"accessors":[{"type":"VEC3","componentType":5126,"count":%d}]`, count)
	}
	return map[string][]byte{
		"is empty":                          nil,
		"neither a GLB file nor glTF JSON":  []byte("solid cube"),
		"Git LFS pointer":                   []byte("version https://git-lfs.github.com/spec/v1\n"),
		"is cut short":                      glb[:len(glb)-1],
		"damaged JSON at byte 9":            []byte(`{"asset":`),
		"wrong type":                        file(`"nodes":"secret"`),
		"is not glTF 2.0":                   file(`"asset":{"version":"1.0"},"nodes":{},"accessors":{},"scene":"main"`),
		"needs Draco compression":           requires("KHR_draco_mesh_compression"),
		"needs meshopt compression":         requires("EXT_meshopt_compression"),
		"needs KTX2 textures":               requires("KHR_texture_basisu"),
		"needs the extension ACME_fur":      requires("ACME_fur"),
		"malformed name":                    requires(`a\nb`),
		"negative":                          file(`"nodes":[{"mesh":-1}]`),
		"mesh 4, which does not exist":      file(`"nodes":[{"mesh":4}]`),
		"its own ancestor":                  file(`"nodes":[{"children":[1]},{"children":[0]}]`),
		"node 1 has more than one parent":   file(`"nodes":[{"children":[1,1]},{"children":[2,2]},{"mesh":0}]`),
		"no triangles":                      file(primitive(`,"mode":1`)),
		"buffer 0 is missing":               file(`"buffers":[{"byteLength":36}]`),
		"not base64":                        file(`"buffers":[{"uri":"data:;base64,!","byteLength":36}]`),
		"view 0 reaches past its buffer":    file(`"bufferViews":[{"buffer":0,"byteOffset":1,"byteLength":36}]`),
		"reaches past its buffer view":      file(`"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":4}]`),
		"index past the end":                file(primitive(`,"indices":1`)+","+accessors(`{"bufferView":1,"type":"SCALAR","componentType":5121,"count":3}`), []uint8{0, 1, 3}),
		"wrong type or count":               file(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1}}]}],` + accessors(`{"type":"VEC3","componentType":5126,"count":2}`)),
		"not a number":                      file(`"accessors":[{"bufferView":1,"type":"VEC3","componentType":5126,"count":3}]`, slices.Repeat([]uint32{0x7fc00000}, 9)),
		"too much vertex data":              file(primitive("") + zeros(2e9)),
		"more than 1000000 triangles":       file(`"scenes":[],"nodes":[` + strings.Repeat(`{"mesh":0},`, 1000) + `{"mesh":0}]` + zeros(3000)),
		"too many parts":                    file(`"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}]` + zeros(200_001)),
		"too many values":                   []byte(`{"nodes":[` + strings.Repeat("{},", 500_000) + "{}]}"),
		"4097 by 1 pixels":                  textured(dataURI(picture(4097, 1))),
		"image 0 is damaged":                textured(dataURI(picture(8, 8)[:45])),
		"images, but none is a PNG or a JP": textured(dataURI([]byte("RIFF....WEBP"))),
	}
}

func TestRefusals(t *testing.T) {
	for cause, data := range refusals() {
		_, err := gltf.Read(data, nil)
		if assert.ErrorContains(t, err, cause) {
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	part := gltf.Part{
		Positions: corners, Normals: []float32{0, 0, 1, 0, 0, 1, 0, 0, 1}, Indices: []uint32{2, 0, 1},
		Material: &gltf.Material{Color: [4]float64{0.25, 0.5, 1, 1}}, Transform: gltf.Identity,
	}
	data, err := gltf.Write([]gltf.Part{part, part})
	require.NoError(t, err)
	m, err := gltf.Read(data, nil)
	require.NoError(t, err)
	assert.Equal(t, []gltf.Part{part, part}, m.Parts)
}

// FuzzRead checks that what is accepted keeps the promises that drawing relies on.
func FuzzRead(f *testing.F) {
	for _, shape := range shapes {
		f.Add(shape.data)
	}
	for _, data := range refusals() {
		if len(data) < 2000 {
			f.Add(data)
		}
	}
	glb, _ := gltf.Write([]gltf.Part{{Positions: corners, Indices: []uint32{0, 1, 2}, Material: &gltf.Material{}}})
	f.Add(glb)
	f.Add(textured("a.png"))
	f.Add(textured(dataURI(picture(3, 2))))
	folder := fstest.MapFS{"a.png": {Data: picture(2, 2)}}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := gltf.Read(data, folder)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		triangles := 0
		for _, p := range m.Parts {
			n := len(p.Positions) / 3
			triangles += len(p.Indices) / 3
			require.Zero(t, len(p.Indices)%3)
			require.Less(t, int(slices.Max(p.Indices)), n)
			require.True(t, p.Normals == nil || len(p.Normals) == 3*n)
			require.True(t, p.UVs == nil || len(p.UVs) == 2*n)
			require.True(t, p.Colors == nil || len(p.Colors) == 3*n || len(p.Colors) == 4*n)
			if texture := p.Material.Texture; texture != nil {
				require.Len(t, texture.Image.Pix, 4*texture.Image.Width*texture.Image.Height)
			}
		}
		require.Equal(t, m.Triangles, triangles)
	})
}
