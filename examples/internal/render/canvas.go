package render

import (
	"math"

	"github.com/assetmcp/assetmcp/examples/internal/gltf"
)

// A color is sRGB red, green and blue, and alpha, from the lowest byte up.
type color uint32

const (
	background color = 0xff_ee_ea_e8
	ink        color = 0xff_20_18_14
)

// mix returns a with a share of b, which is out of 256.
func mix(a, b color, share uint32) color {
	const even = 0x00ff00ff
	x, y := uint32(a), uint32(b)
	low := (x&even*(256-share) + y&even*share) >> 8 & even
	high := (x>>8&even*(256-share) + y>>8&even*share) &^ even
	return color(low | high)
}

// mean returns the average of four colours.
func mean(a, b, c, d color) color {
	const even, round = 0x00ff00ff, 0x00020002
	low := (a&even + b&even + c&even + d&even + round) >> 2 & even
	high := (a>>8&even + b>>8&even + c>>8&even + d>>8&even + round) >> 2 & even
	return low | high<<8
}

// Edges are smoothed by testing four points of each pixel, no two in the same
// row or column. A triangle is shaded only once for a pixel.
var (
	sampleX = [4]float64{0.375, 0.875, 0.125, 0.625}
	sampleY = [4]float64{0.125, 0.375, 0.625, 0.875}
)

type pixel struct {
	z     [4]float32
	color [4]color
}

var blank = pixel{
	[4]float32{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32},
	[4]color{background, background, background, background},
}

// A canvas is a picture being painted. Row 0 is its lowest.
type canvas struct {
	pixels  [][size]pixel
	painted [size]span // the part of each row that may not be blank

	original, preview encoder
}

// A span is the columns from lo up to, but not including, hi.
type span struct{ lo, hi int }

var noSpan = span{size, 0}

func (s span) with(t span) span {
	if t.lo >= t.hi {
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}

func newCanvas() *canvas {
	c := &canvas{pixels: make([][size]pixel, size)}
	for y := range c.pixels {
		c.painted[y] = noSpan
		for x := range size {
			c.pixels[y][x] = blank
		}
	}
	return c
}

// develop returns the picture as two PNG files, and leaves the canvas blank.
func (c *canvas) develop() (original, preview []byte) {
	c.original.begin(size)
	c.preview.begin(size / 2)
	var rows [2][size]color
	var half [size / 2]color
	for y := size - 1; y > 0; y -= 2 {
		for i := range rows {
			c.lift(y-i, &rows[i])
			c.original.addRow(rows[i][:])
		}
		for x := range half {
			half[x] = mean(rows[0][2*x], rows[0][2*x+1], rows[1][2*x], rows[1][2*x+1])
		}
		c.preview.addRow(half[:])
	}
	return c.original.end(), c.preview.end()
}

// lift takes a row off the canvas, from the top down. It draws a fine line where
// the depth jumps, so that a white model shows against the background, and a
// part against another of its colour.
func (c *canvas) lift(y int, row *[size]color) {
	for x := range row {
		row[x] = background
	}
	below := max(y-1, 0)
	columns := c.painted[y].with(c.painted[below])
	for x := max(columns.lo-1, 0); x < columns.hi; x++ {
		p, right, under := &c.pixels[y][x], &c.pixels[y][min(x+1, size-1)], &c.pixels[below][x]
		var edges uint32
		for i := range p.z {
			const jump = 14 // pixels of depth, for one pixel across
			if across, down := p.z[i]-right.z[i], p.z[i]-under.z[i]; across*across+down*down > jump*jump {
				edges++
			}
		}
		if row[x] = mean(p.color[0], p.color[1], p.color[2], p.color[3]); edges > 0 {
			row[x] = mix(row[x], ink, 30*edges)
		}
		*p = blank
	}
	c.painted[y] = noSpan
}

// An outline is the corners of a triangle, from the lowest to the highest.
type outline [3]gltf.Vec

func outlineOf(o [3]gltf.Vec) outline {
	for _, i := range [...]int{0, 1, 0} {
		if o[i][1] > o[i+1][1] {
			o[i], o[i+1] = o[i+1], o[i]
		}
	}
	return o
}

// cover returns the pixels of row y whose sample s is inside the triangle. Two
// triangles compute a shared edge alike, so they leave no gap and do not overlap.
func (o *outline) cover(y, s int) span {
	at := float64(y) + sampleY[s]
	if at < o[0][1] || at >= o[2][1] {
		return span{}
	}
	cross := func(a, b *gltf.Vec) int {
		x := a[0] + (at-a[1])*(b[0]-a[0])/(b[1]-a[1])
		return min(max(int(math.Ceil(x-sampleX[s])), 0), size)
	}
	short := 0
	if at >= o[1][1] {
		short = 1
	}
	a, b := cross(&o[0], &o[2]), cross(&o[short], &o[short+1])
	return span{min(a, b), max(a, b)}
}

// paint draws a triangle of a model that is depth pixels deep.
func (c *canvas) paint(f *face, depth float64) {
	o := outlineOf(f.corners)
	var s shader
	ready := false // many triangles of a fine mesh cover no sample
	for y := max(int(o[0][1]), 0); y <= min(int(o[2][1]), size-1); y++ {
		var covers [4]span
		all := noSpan
		for i := range covers {
			covers[i] = o.cover(y, i)
			all = all.with(covers[i])
		}
		if all == noSpan {
			continue
		}
		if !ready {
			s, ready = newShader(f, depth), true
		}
		c.painted[y] = c.painted[y].with(all)
		s.paintRow(&c.pixels[y], y, all, &covers)
	}
}

func (s *shader) paintRow(row *[size]pixel, y int, all span, covers *[4]span) {
	dy := float32(float64(y) - s.originY)
	var offsets [4]float32
	for i := range offsets {
		offsets[i] = s.z.at(float32(sampleX[i]), dy+float32(sampleY[i]))
	}
	inner := span{max(covers[0].lo, covers[1].lo, covers[2].lo, covers[3].lo), min(covers[0].hi, covers[1].hi, covers[2].hi, covers[3].hi)}
	for x := all.lo; x < all.hi; x++ {
		p, dx := &row[x], float32(float64(x)-s.originX)
		step := s.z.perX * dx
		z0, z1, z2, z3 := offsets[0]+step, offsets[1]+step, offsets[2]+step, offsets[3]+step
		if z0 < p.z[0] && z1 < p.z[1] && z2 < p.z[2] && z3 < p.z[3] {
			continue
		}
		// Most pixels are wholly covered by something opaque, and in front.
		if s.solid && inner.lo <= x && x < inner.hi && z0 >= p.z[0] && z1 >= p.z[1] && z2 >= p.z[2] && z3 >= p.z[3] {
			shade := s.shade(dx+0.5, dy+0.5)
			p.z[0], p.z[1], p.z[2], p.z[3] = z0, z1, z2, z3
			p.color[0], p.color[1], p.color[2], p.color[3] = shade, shade, shade, shade
			continue
		}
		var shade color
		shaded := false
		for i := range offsets {
			z := offsets[i] + step
			if x < covers[i].lo || x >= covers[i].hi || z < p.z[i] {
				continue
			}
			if !shaded {
				// The pixel's centre may be outside the triangle, and so outside its part of a texture.
				shade, shaded = s.shade(dx+float32(sampleX[i]), dy+float32(sampleY[i])), true
			}
			s.put(p, i, z, shade)
		}
	}
}

// put paints one sample of a pixel.
func (s *shader) put(p *pixel, i int, z float32, shade color) {
	if alpha := uint32(shade >> 24); s.blend {
		p.color[i] = mix(p.color[i], shade, alpha+alpha>>7)
	} else if alpha >= s.cutoff {
		p.z[i], p.color[i] = z, shade
	}
}
