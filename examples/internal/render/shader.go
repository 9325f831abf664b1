package render

import (
	"encoding/binary"
	"math"

	"github.com/assetmcp/assetmcp/examples/internal/gltf"
)

// A slope is a quantity that changes evenly across a triangle, as all do under
// an orthographic camera.
type slope struct{ start, perX, perY float32 }

func (s *slope) at(dx, dy float32) float32 { return s.start + s.perX*dx + s.perY*dy }

func (f *face) slope(a, b, c float64) slope {
	e1, e2 := f.corners[1].Sub(f.corners[0]), f.corners[2].Sub(f.corners[0])
	k := 0.5 / f.area
	return slope{float32(a), float32(k * ((b-a)*e2[1] - (c-a)*e1[1])), float32(k * ((c-a)*e1[0] - (b-a)*e2[0]))}
}

// A shader gives the colour of each point of a triangle, by its offset from the origin.
type shader struct {
	originX, originY float64
	z                slope
	tint             [4]slope // linear, with the light in it

	texture *gltf.Texture
	image   *gltf.Image // the texture's, or a smaller copy of it
	u, v    slope       // in its pixels

	blend, solid bool
	cutoff       uint32 // out of 255
}

func newShader(f *face, depth float64) shader {
	s := shader{
		originX: f.corners[0][0], originY: f.corners[0][1],
		z:      f.slope(f.corners[0][2], f.corners[1][2], f.corners[2][2]),
		blend:  f.Material.Blend,
		cutoff: uint32(math.Ceil(255 * min(max(f.Material.Cutoff, 0), 2))),
	}
	s.solid = !s.blend && s.cutoff == 0
	a, b, c := f.tint(0, depth), f.tint(1, depth), f.tint(2, depth)
	for i := range s.tint {
		s.tint[i] = f.slope(a[i], b[i], c[i])
	}
	if f.Material.Texture != nil {
		s.layTexture(f)
	}
	return s
}

// tint returns the colour of a corner, but for its texture.
func (f *face) tint(corner int, depth float64) [4]float64 {
	tint, vertex := f.Material.Color, f.vertices[corner]
	if f.Colors != nil {
		width := 3 * len(f.Colors) / len(f.Positions)
		for i, x := range f.Colors[width*int(vertex):][:width] {
			tint[i] *= float64(x)
		}
	}
	if f.Material.Unlit {
		return tint
	}
	var normal gltf.Vec
	if f.Normals != nil {
		if normal = f.normals.Direction(gltf.VecAt(f.Normals, vertex)).Unit(); f.showsBack() {
			normal = normal.Scale(-1)
		}
	}
	if normal == (gltf.Vec{}) {
		normal = f.normal().Scale(f.area).Unit() // flat, and towards the camera
	}
	// What is farther is dimmer. Nothing else would tell parallel surfaces apart.
	brightness := light(normal) * (1 + 0.4*f.corners[corner][2]/depth)
	return [4]float64{tint[0] * brightness, tint[1] * brightness, tint[2] * brightness, tint[3]}
}

var (
	keyLight  = gltf.Vec{-0.45, 0.65, 0.62}.Unit() // over the camera's left shoulder
	fillLight = gltf.Vec{0.7, -0.1, 0.7}.Unit()
)

func light(normal gltf.Vec) float64 {
	return 0.24 + 0.06*normal[1] + 0.82*max(0, normal.Dot(keyLight)) + 0.2*max(0, normal.Dot(fillLight))
}

// layTexture picks the size of the image whose pixels are nearest in size to the
// picture's, so that a fine pattern blurs and does not sparkle.
func (s *shader) layTexture(f *face) {
	s.texture = f.Material.Texture
	var uv [3]gltf.Vec
	for i, vertex := range f.vertices {
		if f.UVs != nil {
			uv[i] = gltf.Vec{float64(f.UVs[2*int(vertex)]), float64(f.UVs[2*int(vertex)+1])}
		}
		uv[i] = s.texture.Transform.Point(uv[i])
	}
	for s.image = s.texture.Image; ; s.image = s.image.Half() {
		w, h := float64(s.image.Width), float64(s.image.Height)
		s.u, s.v = f.slope(w*uv[0][0], w*uv[1][0], w*uv[2][0]), f.slope(h*uv[0][1], h*uv[1][1], h*uv[2][1])
		// The lesser of the two steps, lest a surface seen edge on blur into its neighbours in the image.
		step := min(s.u.perX*s.u.perX+s.v.perX*s.v.perX, s.u.perY*s.u.perY+s.v.perY*s.v.perY)
		if !(step > 3) || w*h == 1 {
			return
		}
	}
}

// toSRGB takes a linear level out of 4,095 to an sRGB one out of 256.
var toSRGB = func() (table [4096]uint16) {
	for i := range table {
		x := float64(i) / 4095
		if x > 0.0031308 {
			x = 1.055*math.Pow(x, 1/2.4) - 0.055
		} else {
			x *= 12.92
		}
		table[i] = uint16(math.Round(256 * x))
	}
	return table
}()

func level(linear float32) color { return color(toSRGB[min(max(int(linear*4095), 0), 4095)]) }

// shade multiplies in sRGB, which is near enough a power law for a product to
// come out as it would in linear light.
func (s *shader) shade(dx, dy float32) color {
	base := color(math.MaxUint32)
	if s.image != nil {
		base = s.sample(s.u.at(dx, dy), s.v.at(dx, dy))
	}
	r := base & 0xff * level(s.tint[0].at(dx, dy)) >> 8
	g := base >> 8 & 0xff * level(s.tint[1].at(dx, dy)) >> 8
	b := base >> 16 & 0xff * level(s.tint[2].at(dx, dy)) >> 8
	if s.solid {
		return r | g<<8 | b<<16
	}
	a := base >> 24 * color(min(max(int(s.tint[3].at(dx, dy)*256+0.5), 0), 256)) >> 8
	return r | g<<8 | b<<16 | a<<24
}

func (s *shader) sample(u, v float32) color {
	w, h := s.image.Width, s.image.Height
	texel := func(x, y int) color { return color(binary.LittleEndian.Uint32(s.image.Pix[4*(y*w+x):])) }
	x, y := int(u*256), int(v*256)
	if s.texture.Nearest {
		return texel(wrap(x>>8, w, s.texture.WrapU), wrap(y>>8, h, s.texture.WrapV))
	}
	x, y = x-128, y-128 // a pixel's colour is that of its centre
	x0, x1, y0, y1 := x>>8, x>>8+1, y>>8, y>>8+1
	if x0 < 0 || x1 >= w || y0 < 0 || y1 >= h {
		x0, x1 = wrap(x0, w, s.texture.WrapU), wrap(x1, w, s.texture.WrapU)
		y0, y1 = wrap(y0, h, s.texture.WrapV), wrap(y1, h, s.texture.WrapV)
	}
	across := uint32(x & 0xff)
	return mix(mix(texel(x0, y0), texel(x1, y0), across), mix(texel(x0, y1), texel(x1, y1), across), uint32(y&0xff))
}

func wrap(i, n int, mode gltf.Wrap) int {
	switch mode {
	case gltf.Clamp:
		return min(max(i, 0), n-1)
	case gltf.Mirror:
		i = (i%(2*n) + 2*n) % (2 * n)
		return min(i, 2*n-1-i)
	}
	return (i%n + n) % n
}
