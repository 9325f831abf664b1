// Package render draws the four review views of a model, without a GPU.
//
// The cameras are orthographic, and the lights move with them. A surface shows
// its base colour: its material's colour, times its texture, times its vertex
// colours. The same model always gives the same files on the same platform.
package render

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/assetmcp/assetmcp/examples/internal/gltf"
	"github.com/assetmcp/assetmcp/review"
)

const (
	size = review.OriginalSize
	fill = 0.86 // the share of a view's side that the model spans

	// maxWork bounds the pixels that one view's triangles may touch, to the
	// cost of painting the whole view this many times over.
	maxWork = 200 * size * size
)

// cameras are in the order of the contract's views. Each has the direction from
// the model to the camera, and the one that is up in the picture. In glTF a model
// faces +Z, so its own left is +X.
var cameras = [4]struct{ from, up gltf.Vec }{
	{gltf.Vec{0, 0, 1}, gltf.Vec{0, 1, 0}},  // front
	{gltf.Vec{1, 0, 0}, gltf.Vec{0, 1, 0}},  // left
	{gltf.Vec{0, 1, 0}, gltf.Vec{0, 0, -1}}, // top
	{gltf.Vec{1, 1, 1}, gltf.Vec{0, 1, 0}},  // isometric
}

// ErrTooDeep is the error for a model that would take too long to draw.
var ErrTooDeep = errors.New("has too many large triangles behind one another to be drawn")

// spare holds blank canvases, of 32 MiB each. A sync.Pool would keep one for each
// processor, however few models are drawn at once.
var spare = make(chan *canvas, 2)

// Views draws m from the front, its left, the top and an isometric corner, as
// PNG files of the contract's two sizes. It fails only with [ErrTooDeep] or the
// error of ctx.
func Views(ctx context.Context, m *gltf.Model) (originals, previews review.Images, err error) {
	var views [4]view
	for i, camera := range cameras {
		if views[i] = aim(m, camera.from, camera.up); !(views[i].work(m) <= maxWork) {
			return originals, previews, ErrTooDeep
		}
	}
	var c *canvas
	select {
	case c = <-spare:
	default:
		c = newCanvas()
	}
	for i := range views {
		if err := views[i].draw(ctx, c, m); err != nil {
			return review.Images{}, review.Images{}, err // c is half painted, so it is not put back
		}
		originals[i], previews[i] = c.develop()
	}
	select {
	case spare <- c:
	default:
	}
	return originals, previews, nil
}

// A view takes the scene to the picture: X to the right, Y up and Z towards the
// camera, in pixels, with the picture's lower left corner at the origin.
type view struct {
	transform gltf.Matrix
	depth     float64 // the model lies between Z = -depth and 0
}

// aim centres the model. No view is at a larger scale than fits the model's
// longest side, so front, left and top share one.
func aim(m *gltf.Model, from, up gltf.Vec) view {
	z := from.Unit()
	x := up.Cross(z).Unit()
	y := z.Cross(x)
	turn := gltf.Matrix{{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}}

	inf := math.Inf(1)
	low, high := gltf.Vec{inf, inf, inf}, gltf.Vec{-inf, -inf, -inf}
	for i := range m.Parts {
		part := &m.Parts[i]
		transform := turn.Mul(part.Transform)
		for _, vertex := range part.Indices {
			for axis, at := range transform.Point(gltf.VecAt(part.Positions, vertex)) {
				low[axis], high[axis] = min(low[axis], at), max(high[axis], at)
			}
		}
	}
	box, seen, centre := m.Max.Sub(m.Min), high.Sub(low), high.Add(low).Scale(0.5)
	k := fill * size / max(box[0], box[1], box[2], seen[0], seen[1], 1e-12)
	frame := gltf.Matrix{{k, 0, 0}, {0, k, 0}, {0, 0, k}, {size/2 - k*centre[0], size/2 - k*centre[1], -k * high[2]}}
	return view{frame.Mul(turn), max(k*seen[2], size/4)}
}

// A placement is a part as one view sees it.
type placement struct {
	*gltf.Part
	points, normals gltf.Matrix
	mirrored        bool
}

// A face is one triangle of a placement.
type face struct {
	*placement
	vertices [3]uint32
	corners  [3]gltf.Vec
	area     float64 // negative if the corners run clockwise in the picture
}

func (p *placement) face(first int) face {
	f := face{placement: p, vertices: [3]uint32(p.Indices[first:])}
	for i, vertex := range f.vertices {
		f.corners[i] = p.points.Point(gltf.VecAt(p.Positions, vertex))
	}
	f.area = f.normal()[2] / 2
	return f
}

func (f *face) normal() gltf.Vec {
	return f.corners[1].Sub(f.corners[0]).Cross(f.corners[2].Sub(f.corners[0]))
}

func (f *face) showsBack() bool { return f.area < 0 != f.mirrored }

// faces yields the triangles that can be seen, each with its place in Indices.
func (v *view) faces(m *gltf.Model) iter.Seq2[int, face] {
	return func(yield func(int, face) bool) {
		for i := range m.Parts {
			p := &placement{Part: &m.Parts[i], points: v.transform.Mul(m.Parts[i].Transform)}
			p.normals, p.mirrored = p.points.ForNormals(), p.points.Mirrors()
			for first := 0; first < len(p.Indices); first += 3 {
				f := p.face(first)
				if math.Abs(f.area) > 1e-9 && (p.Material.DoubleSided || !f.showsBack()) && !yield(first, f) {
					return
				}
			}
		}
	}
}

// work estimates how many pixels drawing will visit: those inside each
// triangle, and those along its edges.
func (v *view) work(m *gltf.Model) (pixels float64) {
	for _, f := range v.faces(m) {
		a, b, c := f.corners[0], f.corners[1], f.corners[2]
		width, height := max(a[0], b[0], c[0])-min(a[0], b[0], c[0]), max(a[1], b[1], c[1])-min(a[1], b[1], c[1])
		pixels += math.Abs(f.area) + width + 2*height
	}
	return pixels
}

// draw paints what is opaque, and then what is translucent from back to front.
func (v *view) draw(ctx context.Context, c *canvas, m *gltf.Model) error {
	type postponed struct {
		*placement
		first int
		z     float64
	}
	var translucent []postponed
	for first, f := range v.faces(m) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.Material.Blend {
			translucent = append(translucent, postponed{f.placement, first, f.corners[0][2] + f.corners[1][2] + f.corners[2][2]})
		} else {
			c.paint(&f, v.depth)
		}
	}
	slices.SortStableFunc(translucent, func(a, b postponed) int { return cmp.Compare(a.z, b.z) })
	for _, t := range translucent {
		if err := ctx.Err(); err != nil {
			return err
		}
		f := t.face(t.first)
		c.paint(&f, v.depth)
	}
	return nil
}
