package render_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/furniture"
	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/examples/internal/render"
	"github.com/assetmcp/assetmcp/review"
)

var (
	red, green, blue = color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}, color.RGBA{0, 0, 255, 255}
	background       = color.RGBA{0xe8, 0xea, 0xee, 255}
)

func unlit(r, g, b float64) *gltf.Material {
	return &gltf.Material{Color: [4]float64{r, g, b, 1}, Unlit: true}
}

// square returns a unit square that faces +Z, with its lower left corner at (x, 0, z).
func square(x, z float64, material *gltf.Material) gltf.Part {
	return gltf.Part{
		Positions: []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, Indices: []uint32{0, 1, 2, 0, 2, 3},
		UVs:       []float32{0, 1, 1, 1, 1, 0, 0, 0},
		Transform: gltf.Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, 0, z}}, Material: material,
	}
}

func previews(t *testing.T, parts ...gltf.Part) (views [4]image.Image) {
	_, files, err := render.Views(t.Context(), &gltf.Model{Parts: parts})
	require.NoError(t, err)
	for i, file := range files {
		views[i], err = png.Decode(bytes.NewReader(file))
		require.NoError(t, err)
	}
	return views
}

// assertAt checks the colour at a point, in shares of the model's span from the upper left.
func assertAt(t *testing.T, want color.RGBA, view image.Image, x, y float64, name string) {
	t.Helper()
	got := view.At(int(36+440*x), int(36+440*y)).(color.RGBA)
	assert.InDeltaSlice(t, []uint8{want.R, want.G, want.B}, []uint8{got.R, got.G, got.B}, 3, name)
}

func TestCameras(t *testing.T) {
	// Three sides of a cube, each red at its upper left as its own camera sees it.
	texture := &gltf.Texture{Transform: gltf.Identity, Nearest: true, Image: &gltf.Image{Width: 2, Height: 2, Pix: []byte{
		255, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}}}
	front, left, top := square(0, 1, unlit(1, 0, 0)), square(0, 0, unlit(0, 1, 0)), square(0, 0, unlit(0, 0, 1))
	left.Transform = gltf.Matrix{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {1, 0, 1}}
	top.Transform = gltf.Matrix{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 1, 1}}
	left.Material.Texture, top.Material.Texture = texture, texture
	views := previews(t, front, left, top)
	for i, want := range []color.RGBA{red, green, blue} {
		assertAt(t, want, views[i], 0.75, 0.25, "the side that faces the camera")
		assertAt(t, want, views[i], 0.25, 0.75, "the side that faces the camera")
		assertAt(t, background, views[i], -0.02, 0.5, "the margin")
	}
	assertAt(t, color.RGBA{}, views[1], 0.25, 0.25, "a red texel on green")
	assertAt(t, color.RGBA{}, views[2], 0.25, 0.25, "a red texel on blue")
	assertAt(t, red, views[3], 0.3, 0.6, "isometric front")
	assertAt(t, green, views[3], 0.7, 0.7, "isometric left")
	assertAt(t, blue, views[3], 0.5, 0.4, "isometric top")
}

func TestSurfaces(t *testing.T) {
	stripes := func(wrap gltf.Wrap) *gltf.Texture { // red then green, moved on by a whole width
		return &gltf.Texture{Transform: gltf.Matrix{{}, {}, {}, {1.25, 0.5}}, WrapU: wrap, Image: &gltf.Image{Width: 2, Height: 1, Pix: []byte{255, 0, 0, 255, 0, 255, 0, 255}}}
	}
	turned := gltf.Matrix{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 0, 0}}
	cases := []struct {
		name   string
		want   color.RGBA
		change func(*gltf.Part)
	}{
		{"linear to sRGB", color.RGBA{188, 188, 188, 255}, func(p *gltf.Part) { p.Material = unlit(0.5, 0.5, 0.5) }},
		{"vertex colours", green, func(p *gltf.Part) { p.Colors = slices.Repeat([]float32{0, 1, 0}, 4) }},
		{"hidden", blue, func(p *gltf.Part) { p.Transform[3][2] = -2 }},
		{"a back is not drawn", blue, func(p *gltf.Part) { p.Transform = turned }},
		{"unless it is double-sided", red, func(p *gltf.Part) { p.Transform, p.Material = turned, unlit(1, 0, 0); p.Material.DoubleSided = true }},
		{"a mirror keeps the front", red, func(p *gltf.Part) { p.Transform, p.Material = turned, unlit(1, 0, 0); p.Transform[2][2] = 1 }},
		{"opaque ignores alpha", red, func(p *gltf.Part) { p.Material.Color = [4]float64{1, 0, 0, 0} }},
		{"masked", blue, func(p *gltf.Part) { p.Material.Color[3], p.Material.Cutoff = 0.4, 0.5 }},
		{"not masked", red, func(p *gltf.Part) { p.Material.Color, p.Material.Cutoff = [4]float64{1, 0, 0, 0.6}, 0.5 }},
		{"blended", color.RGBA{128, 0, 128, 255}, func(p *gltf.Part) { p.Material.Color, p.Material.Blend = [4]float64{1, 0, 0, 0.5}, true }},
		{"repeat", red, func(p *gltf.Part) { p.Material.Texture = stripes(0) }},
		{"clamp", green, func(p *gltf.Part) { p.Material.Texture = stripes(gltf.Clamp) }},
		{"mirror", green, func(p *gltf.Part) { p.Material.Texture = stripes(gltf.Mirror) }},
		{"a fine pattern blurs", color.RGBA{128, 128, 0, 255}, func(p *gltf.Part) {
			p.Material.Texture = stripes(0)
			p.Material.Texture.Transform = gltf.Matrix{{9000, 0, 0}, {0, 9000, 0}}
		}},
		{"coordinates that are not numbers", red, func(p *gltf.Part) {
			p.Material, p.UVs[0] = unlit(1, 0, 0), float32(math.NaN())
			p.Material.Texture = &gltf.Texture{Transform: gltf.Identity, Image: &gltf.Image{Width: 3, Height: 1, Pix: bytes.Repeat([]byte{255}, 12)}}
		}},
	}
	// The cases stand in a row, each before a blue square, so that one drawing does for all.
	var parts []gltf.Part
	for i, c := range cases {
		part := square(0, 0, unlit(1, 1, 1))
		c.change(&part)
		part.Transform[3][0] += float64(i)
		parts = append(parts, part, square(float64(i), -1, unlit(0, 0, 1)))
	}
	front := previews(t, parts...)[0]
	for i, c := range cases {
		// The centre is on the seam between two triangles, where neither a gap nor an overlap may show.
		assertAt(t, c.want, front, (float64(i)+0.5)/float64(len(cases)), 0.5, c.name)
	}
}

func TestEdgesAreSmooth(t *testing.T) {
	wedge := square(0, 0, unlit(0, 0, 0))
	wedge.Positions, wedge.Indices = []float32{0, 0, 0, 1, 0, 0, 1, 0.3, 0}, []uint32{0, 1, 2}
	front, greys := previews(t, wedge)[0], map[color.Color]bool{}
	for x := 100; x < 400; x++ {
		greys[front.At(x, 256)] = true
	}
	assert.Greater(t, len(greys), 4)
}

func TestAModelOfTheBackgroundsColourHasAnOutline(t *testing.T) {
	front, darkest := previews(t, square(0, 0, unlit(0.807, 0.823, 0.855)))[0], uint8(255)
	assertAt(t, background, front, 0.5, 0.5, "the model")
	for x := range 60 {
		darkest = min(darkest, front.At(x, 256).(color.RGBA).R)
	}
	assert.Less(t, darkest, uint8(200))
}

func chair(t testing.TB) *gltf.Model {
	data, err := furniture.GLB("oak_dining_chair")
	require.NoError(t, err)
	m, err := gltf.Read(data, nil)
	require.NoError(t, err)
	return m
}

func TestViewsFitTheContractAndRepeat(t *testing.T) {
	originals, _, err := render.Views(t.Context(), chair(t))
	require.NoError(t, err)
	for _, file := range originals {
		require.NoError(t, review.CheckOriginal(file, &review.PNGOptions{Inflate: true}))
	}
	again, _, err := render.Views(t.Context(), chair(t))
	require.NoError(t, err)
	assert.True(t, slices.EqualFunc(originals[:], again[:], bytes.Equal))
}

func TestWorkIsBounded(t *testing.T) {
	_, _, err := render.Views(t.Context(), &gltf.Model{Parts: slices.Repeat([]gltf.Part{square(0, 0, unlit(1, 1, 1))}, 300)})
	assert.ErrorIs(t, err, render.ErrTooDeep)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err = render.Views(ctx, chair(t))
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkViews(b *testing.B) {
	m := chair(b)
	for b.Loop() {
		_, _, err := render.Views(b.Context(), m)
		require.NoError(b, err)
	}
}
