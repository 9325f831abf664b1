// Package boxes draws models that are made of axis-aligned boxes.
package boxes

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/review"
)

// A Model is boxes of one colour. It stands on y = 0 and faces -z.
type Model struct {
	Colour color.RGBA
	Boxes  []contracts.Bounds
}

// Bounds returns the box around the whole model.
func (m Model) Bounds() contracts.Bounds {
	all := m.Boxes[0]
	for _, b := range m.Boxes {
		for axis := range b.Min {
			all.Min[axis], all.Max[axis] = min(all.Min[axis], b.Min[axis]), max(all.Max[axis], b.Max[axis])
		}
	}
	return all
}

// Draw renders the four views.
func (m Model) Draw() (previews, originals review.Images) {
	for i, kind := range contracts.ViewKinds() {
		previews[i], originals[i] = m.draw(kind, review.PreviewSize), m.draw(kind, review.OriginalSize)
	}
	return previews, originals
}

type vector [3]float64

func (v vector) dot(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// camera returns the directions that are right, down and away in a view.
func camera(kind contracts.ViewKind) [3]vector {
	switch kind {
	case contracts.ViewFront:
		return [3]vector{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}
	case contracts.ViewLeft:
		return [3]vector{{0, 0, 1}, {0, -1, 0}, {1, 0, 0}}
	case contracts.ViewTop:
		return [3]vector{{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}}
	}
	a, b, c := 1/math.Sqrt(2), 1/math.Sqrt(6), 1/math.Sqrt(3)
	return [3]vector{{-a, 0, a}, {-b, -2 * b, -b}, {c, -c, c}}
}

// The palette holds these, then the shade of the faces across each axis.
const (
	background = iota
	outline
	firstShade
)

func (m Model) palette() color.Palette {
	shade := func(percent int) color.Color {
		dim := func(c uint8) uint8 { return uint8(int(c) * percent / 100) }
		return color.RGBA{dim(m.Colour.R), dim(m.Colour.G), dim(m.Colour.B), 0xff}
	}
	return color.Palette{color.Gray{0xf2}, shade(35), shade(68), shade(100), shade(84)}
}

func (m Model) draw(kind contracts.ViewKind, size int) []byte {
	all, axes := m.Bounds(), camera(kind)
	var centre, extent vector
	for axis := range centre {
		centre[axis], extent[axis] = (all.Min[axis]+all.Max[axis])/2, all.Max[axis]-all.Min[axis]
	}
	scale := 0.92 * float64(size) / math.Sqrt(extent.dot(extent))
	project := func(p vector) (q vector) {
		for i, direction := range axes {
			q[i] = (p.dot(direction)-centre.dot(direction))*scale + float64(size)/2
		}
		return q
	}

	c := canvas{image.NewPaletted(image.Rect(0, 0, size, size), m.palette()), make([]float32, size*size)}
	for _, box := range m.Boxes {
		for axis, away := range axes[2] {
			corner := vector(box.Min) // of the face across this axis that is nearer
			if away < 0 {
				corner[axis] = box.Max[axis]
			}
			u, v := corner, corner
			u[(axis+1)%3], v[(axis+2)%3] = box.Max[(axis+1)%3], box.Max[(axis+2)%3]
			c.face(project(corner), project(u), project(v), uint8(firstShade+axis))
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, c.Paletted); err != nil {
		panic(err) // a buffer takes any image that is not empty
	}
	return file.Bytes()
}

// A canvas remembers how near each pixel is, so faces can come in any order.
type canvas struct {
	*image.Paletted
	nearness []float32
}

// face fills the parallelogram whose sides run from o to u and to v.
func (c canvas) face(o, u, v vector, shade uint8) {
	for i := range o {
		u[i], v[i] = u[i]-o[i], v[i]-o[i]
	}
	area := u[0]*v[1] - u[1]*v[0]
	if math.Abs(area) < 1 {
		return // seen edge on
	}
	size := float64(c.Stride)
	edgeU, edgeV := size/512/math.Hypot(u[0], u[1]), size/512/math.Hypot(v[0], v[1])
	span := func(i int) (int, int) {
		return int(o[i] + min(u[i], 0) + min(v[i], 0)), int(o[i] + max(u[i], 0) + max(v[i], 0))
	}
	left, right := span(0)
	top, bottom := span(1)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			dx, dy := float64(x)+0.5-o[0], float64(y)+0.5-o[1]
			s, t := (dx*v[1]-dy*v[0])/area, (dy*u[0]-dx*u[1])/area
			nearness, at := float32(2*size-o[2]-s*u[2]-t*v[2]), y*c.Stride+x
			if s < 0 || s > 1 || t < 0 || t > 1 || nearness < c.nearness[at] {
				continue
			}
			c.nearness[at], c.Pix[at] = nearness, shade
			if min(s, 1-s) < edgeU || min(t, 1-t) < edgeV {
				c.Pix[at] = outline
			}
		}
	}
}
